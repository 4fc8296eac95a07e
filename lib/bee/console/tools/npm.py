"""npm's errors. Those of a script only repeat that it failed."""

import re

from bee.console.lines import Lines
from bee.console.reader import Reader, rule
from bee.findings.result import Result

_ERROR = r"npm (?:error|ERR!)(?: |$)"
_FIELD = r"(code|errno|syscall|path|signal|workspace|location|command|argv|node|npm|Linux|Darwin|Windows_NT) +(.*)"
_ADVICE = (
    r"A complete log of this run|Log files were not written|Please include the following|To see a list of scripts"
    r"|Fix the upstream dependency|Note that you can also install|Clean install a project|For a full report"
)
_FAILED_SCRIPT = r"Lifecycle script `(.+)` failed|Failed at the \S+ (\S+) script|(Test) failed\. "
_TELLING = r"\b(?:\w*Error|error|ERR! stack \w+)(?: \[\w+\])?: \S|: not found$"
_SHOWN_LINES = 12


class Npm(Reader):
    name = "npm"
    routine = (
        r"npm (?:warn|WARN|notice|http|info|timing) ",
        r"> \S+@\S+ \S+(?: /\S*)?$",
        r"(?:added|removed|changed|audited|up to date)\b.* in [\d.]+m?s$",
    )

    @rule(_ERROR)
    def error(self, _found: re.Match[str], lines: Lines) -> None:
        block = [re.sub(f"^{_ERROR}", "", line) for line in [lines.text, *lines.take_while(_ERROR)]]
        end = next((at for at, line in enumerate(block) if re.match(_ADVICE, line)), len(block))
        fields = {found[1]: found[2] for line in block[:end] if (found := re.match(_FIELD, line))}
        said = [line for line in block[:end] if line and not re.match(_FIELD, line)]
        code = fields.get("code", "")
        script = re.search(_FAILED_SCRIPT, "\n".join(block))
        if script and not any(line.startswith("Missing script") for line in said):
            where = f" of {fields['workspace']}" if "workspace" in fields else ""
            how = fields.get("signal") or (code if code.isdecimal() else fields.get("errno"))
            message = f"script {script[1] or script[2] or 'test'}{where} failed" + (f" ({how})" if how else "")
            self.run_error(Result(self.name, message=message), echo=True)
        elif "command" in fields:
            command = f"`{fields['command'].removeprefix('sh -c ')}` failed in {fields.get('path', '.')}"
            cause = [line for line in said if re.search(_TELLING, line)][:1] or said[-1:]
            message = "\n".join([*cause, command]) if cause else f"{command} ({fields.get('signal', code)})"
            self.run_error(Result(self.name, message=message, trace="\n".join(said)), echo=not said)
        elif said or code:
            self.run_error(Result(self.name, message=_message(code, said)))


def _message(code: str, said: list[str]) -> str:
    if code == "ERESOLVE" and "Could not resolve dependency:" in said[:-1]:
        wanted = said[said.index("Could not resolve dependency:") + 1]
        found = "".join([f", but found {line[7:]}" for line in said if line.startswith("Found: ")][:1])
        return f"ERESOLVE: could not resolve {wanted}{found}"
    # Each line of most errors starts with the same word, such as `notarget` or `404`.
    topic = said[0].partition(" ")[0] if said else ""
    if len(said) > 1 and topic.isalnum() and all(line.partition(" ")[0] == topic for line in said):
        said = [line[len(topic) :].strip() for line in said if line != topic]
    # With a lock file that is out of date, the packages come after a paragraph of advice.
    said.sort(key=lambda line: not line.startswith(("Missing: ", "Invalid: ")))
    text = "\n".join(said[:_SHOWN_LINES])
    return text if code in text else f"{code}: {text}".strip(": ")


READER = Npm
