"""MSBuild's form of a diagnostic, which the C#, F# and MSVC compilers and NuGet share."""

import re

from bee.console.lines import Lines
from bee.console.reader import Reader, level_of, rule
from bee.findings.result import Result

# Before it may stand the number of the node, or GitHub's mark. The same form with `TS` is TypeScript's.
_DIAGNOSTIC = (
    r"\s*+(?:\d+(?::\d+)?>|##\[\w+\])?(?P<origin>(?:[A-Za-z]:)?[^\s:][^:]*+): (?:fatal |Command line )?"
    r"(?P<level>error|warning) (?P<code>(?!TS\d)[A-Za-z]+\d{3,}|) ?:(?: |$)(?P<message>.*)"
)
_PROJECT = r" \[[^\[\]]+\.(?:\w*proj|slnx?|targets)(?:::[^\]]*)?\]$"
_ORIGIN = r"(.*?)(?:\((\d+)(?:-\d+)?(?:,(\d+)[-,\d]*)?\))? ?"
_REMEMBERED = 20_000


class MsBuild(Reader):
    name = "msbuild"
    routine = (r"  (?:Determining projects to restore|Restored \S|All projects are up-to-date|[\w.]++ -> \S)",)

    def __init__(self) -> None:
        super().__init__()
        # Each is printed again in the summary, and for each target framework.
        self._told: set[int] = set()
        self._has_failed = False

    @rule(_DIAGNOSTIC)
    def finding(self, found: re.Match[str], lines: Lines) -> None:
        head = lines.text[: found.start("message")]
        origin = re.fullmatch(_ORIGIN, found["origin"])
        assert origin
        said = [found["message"]]
        if not found["message"]:
            # The terminal logger indents a message of several lines below.
            said = lines.take_while(r" {6}")
        elif not found["code"] or not origin[2] or found["code"].startswith(("MSB", "NETSDK")):
            # Each line of a long message has the same head.
            said += [line[len(head) :] for line in lines.take_while(lambda text: text.startswith(head.rstrip()))]
        # MSVC's notes and template arguments.
        lines.take_while(r"\s*+(?:\d+>)?(?:\S.*\(\d+(?:,\d+)?\): (?:note|message ?):| *+(?<= )(?:with|\[|\]|\w+=.*)$)")
        message = "\n".join(dict.fromkeys(re.sub(_PROJECT, "", line).strip() for line in said))
        message = re.sub(r" \(https://\S+\)$", "", message)
        key = hash((found["origin"], found["level"], found["code"], message))
        if key in self._told:
            return
        if len(self._told) < _REMEMBERED:
            self._told.add(key)
        # A tool such as CSC or LINK names itself there.
        path = origin[1] if re.search(r"[./\\]", origin[1]) else None
        self.diagnostic(level_of(found["level"]), message, path, origin[2], origin[3], found["code"])

    @rule(r"Build FAILED\.$")
    def summary(self, _found: re.Match[str], _lines: Lines) -> None:
        """The errors that follow may be told nowhere else, so the verdict waits for them."""
        self._has_failed = True

    def finish(self) -> None:
        if self._has_failed:
            self.run_error(Result(self.name, message="Build FAILED."), echo=True)

    @rule(r"(?:Build|Restore) failed with \d+ error\(s\)")
    @rule(r"The build failed\. Fix the build errors and run again\.$")
    def failed(self, _found: re.Match[str], lines: Lines) -> None:
        self.run_error(Result(self.name, message=lines.text), echo=True)

    @rule(r"Build succeeded(?:\.$| in \d| with \d+ warning)")
    def succeeded(self, _found: re.Match[str], _lines: Lines) -> None:
        self.end(ok=True)

    @rule(r" {4}\d+ Warning\(s\)$")
    def counts(self, _found: re.Match[str], lines: Lines) -> None:
        counted = lines.take_while(r" {4}\d+ Error\(s\)$|Time Elapsed ", blanks=True)
        if self._has_failed:
            self.run_error(Result(self.name, message=f"Build FAILED. {''.join(counted[:1]).strip()}"), echo=True)
        self._has_failed = False
        self._told.clear()


READER = MsBuild
