"""Maven: what its compilers and checkers find, and why the build failed. Its tests are Surefire's."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, level_of, rule
from bee.console.tools._jvm import compiler_message
from bee.findings.result import Result

_SOURCE = r"(?:file://)?(?P<path>/?(?:[A-Za-z]:)?[^\s:][^:]*+)"
# javac's `[line,column]`, Checkstyle's `[line]`, and Kotlin's `(line, column)`.
_DIAGNOSTIC = (
    rf"\[(?P<level>ERROR|WARN(?:ING)?)\] {_SOURCE}:(?:\[| \()(?P<line>\d+)(?:, ?(?P<column>\d+))?[\])]:? "
    r"(?:error: |warning: )?(?P<message>.+)"
)
_HELP = r"(?: ?-> \[Help \d+\])"
_ADVICE = (
    r"\[ERROR\](?:$| +(?:To see the full stack|Re-run Maven|For more information about|\[Help \d|After correcting"
    r"|mvn <\w+> -rf))"
)
_OWN_ERROR = r"\[ERROR\] (?:Failed to execute goal|To see the full stack)"
_FORK_CRASHED = "The forked VM terminated without properly saying goodbye"
_ONLY_REPEATS = (
    r"Compilation failure|There (?:are|were) test failures|You have \d+ \w+ violation|Command execution failed"
    r"|Please refer to |See \S+ for the individual|Failed to run task|Failed during checkstyle execution: There"
)


class Maven(Reader):
    name = "maven"
    routine = (r"\[INFO\](?: |$)", r"Download(?:ing|ed)(?: from [\w.-]+)?: http", r"Progress \(\d+\): ")

    def __init__(self) -> None:
        super().__init__()
        self._is_running = self._has_failed = self._has_errors = False

    @rule(r"\[INFO\] Scanning for projects\.\.\.$")
    def start(self, _found: re.Match[str], _lines: Lines) -> None:
        self.finish()
        self.begin()
        self._is_running, self._has_errors = True, False

    @rule(r"\[INFO\] BUILD (SUCCESS|FAILURE)$")
    def verdict(self, found: re.Match[str], lines: Lines) -> None:
        lines.take_while(r"\[INFO\] (?:-+$|Total time: |Finished at: |Final Memory: )")
        if found[1] == "SUCCESS":
            self._is_running = False
            self.end(ok=True)
        else:
            # The reason follows.
            self._has_failed = True

    def finish(self) -> None:
        if self._has_failed:
            self._fail(Result(self.name, message="BUILD FAILURE"), echo=True)

    def _fail(self, result: Result, *, echo: bool) -> None:
        self.run_error(result, echo=echo)
        if self._is_running:
            self.end(ok=False)
        self._is_running = self._has_failed = False

    @rule(_DIAGNOSTIC)
    @rule(
        rf"\[(?P<level>ERROR|WARN(?:ING)?)\] {_SOURCE}(?:(?<=\.java)|(?<=\.kt)|(?<=\.scala)):(?P<line>\d+)"
        r"(?::(?P<column>\d+))?:? (?:error: |warning: )?(?P<message>.+)"
    )
    def finding(self, found: re.Match[str], lines: Lines) -> None:
        details = [line.removeprefix("[ERROR]") for line in lines.take_while(r"(?:\[ERROR\] )?\s+\S")]
        self._report(found, details)
        self._has_errors |= found["level"] == "ERROR"

    def _report(self, found: re.Match[str], details: list[str]) -> None:
        name, message = compiler_message(found["message"], details)
        self.diagnostic(level_of(found["level"]), message, found["path"], found["line"], found["column"], name)

    @rule(r"\[(?:ERROR|WARNING)\] COMPILATION (?:ERROR|WARNING) :$")
    def banner(self, _found: re.Match[str], _lines: Lines) -> None:
        pass

    @rule(r"\[ERROR\] Failed to execute goal (?:([^\s:]++:\S++) (?:\(.*?\) )?)?(?:on project ([^\s:]+): ?)?(.*)")
    def goal_failed(self, found: re.Match[str], lines: Lines) -> None:
        said = [found[3]]
        while not re.search(rf"{_HELP}$", said[-1]) and self._goes_on(lines.peek()):
            said.append(lines.take()[0].removeprefix("[ERROR]").removeprefix(" "))
            if not self._has_errors and (finding := re.match(_DIAGNOSTIC, f"[ERROR] {said[-1]}")):
                # The log is only the end of the output.
                details = lines.take_while(r"\[ERROR\] \s+\S")
                self._report(finding, [line.removeprefix("[ERROR]") for line in details])
        lines.take_while(_ADVICE)
        text = re.sub(rf"{_HELP}$", "", "\n".join(said)).strip()
        is_echo = not text or bool(re.match(_ONLY_REPEATS, text))
        if _FORK_CRASHED in text:
            code = re.search(r"Process Exit Code: (\d+)", text)
            tests = re.search(r"Crashed tests:\n([\w.$]+)$", text, re.MULTILINE)
            text = f"the forked VM crashed or called System.exit{f' in {tests[1]}' if tests else ''}"
            text, is_echo = text + (f" (exit code {code[1]})" if code else ""), False
        elif timeout := re.search(r"There was a timeout.*", text):
            text, is_echo = timeout[0], False
        text = re.sub(r"(?m)^(?:\s+at |Please refer to |See \S+ for the individual|See dump files).*\n?", "", text)
        text = text.partition("\n")[0] if is_echo else text
        goal = re.sub(r"^[^:]+:(?:maven-)?([^:]+?)(?:-maven)?(?:-plugin)?:[^:]+:", r"\1:", found[1] or "")
        where = " in ".join(filter(None, [goal, found[2]]))
        self._fail(Result(self.name, message=f"{where}: {text}" if where else text), echo=is_echo)

    @staticmethod
    def _goes_on(text: str | None) -> bool:
        return text is not None and text.startswith("[ERROR]") and not re.match(_OWN_ERROR, text)

    @rule(r"\[ERROR\] (?:\[ERROR\] )?Some problems were encountered while processing the POMs:")
    def pom_problems(self, _found: re.Match[str], lines: Lines) -> None:
        """They are told again below."""
        lines.take_while(r"\[(?:ERROR|FATAL|WARNING)\] (?!The build could not read)| @$")

    @rule(r"\[ERROR\] The build could not read \d+ projects?")
    def unreadable_pom(self, _found: re.Match[str], lines: Lines) -> None:
        pom = ""
        while self._goes_on(lines.peek()):
            text = re.sub(rf"^\[ERROR\]\s*|{_HELP}$", "", lines.take()[0])
            if project := re.match(r"The project .*\((.+)\) has \d+ error", text):
                pom = project[1]
            elif text:
                place = re.search(r" @ (?:(.*?), )?line (\d+), column (\d+)$", text)
                line, column = place.group(2, 3) if place else (None, None)
                self.diagnostic("error", text[: place.start()] if place else text, pom, line, column)
        lines.take_while(_ADVICE)
        self._fail(Result(self.name, message="the build could not read its projects"), echo=True)

    @rule(rf"\[ERROR\] (\S.*){_HELP}$")
    def other_failure(self, found: re.Match[str], lines: Lines) -> None:
        lines.take_while(_ADVICE)
        self._fail(Result(self.name, message=found[1].strip()), echo=False)

    @rule(r"org\.apache\.maven\.[\w.]+Exception: ")
    def own_trace(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """What -e adds to a failure that is already told."""
        count = 0
        while (text := lines.peek(count)) is not None and not text.startswith("["):
            count += 1
        if not (count and re.match(_ADVICE, text or "")):
            return NOT_MINE
        lines.take(count)
        lines.take_while(_ADVICE)
        return None


READER = Maven
