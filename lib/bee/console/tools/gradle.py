"""Gradle: its tests, and what went wrong. It prints totals only for a test task that fails."""

import re
import textwrap

from bee.console.lines import Block, Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.findings.result import Result

_TEST = r"([^\s>][^>]*+)(?<= )> "
_SECTION = r"\* (?:Try|Exception is|Get more help|What went wrong|Where)|BUILD FAILED|={20}"
_ONLY_REPEATS = (
    r"(?m)^ *> (?:There were failing tests|Compilation (?:failed|error)|Process 'command .*non-zero exit value"
    r"|Checkstyle rule violations)"
)


def _trace(lines: list[str], class_name: str) -> str:
    """As the JVM would print it. The short format has only a class and a place for each exception."""
    text = re.sub(r"\n+ +Caused by:\s+", "\nCaused by: ", textwrap.dedent("\n".join(lines)))
    return re.sub(r"(?m)^((?:Caused by: )?[\w.$]+) at ([\w$-]+\.\w+:\d+)$", rf"\1\n\tat {class_name}(\2)", text)


class Gradle(Reader):
    name = "gradle"
    routine = (rf"{_TEST}.* (?:PASSED|SKIPPED)$", r"Starting a Gradle Daemon")

    def __init__(self) -> None:
        super().__init__()
        self._is_running = False
        self._announced: tuple[str, Block] | None = None
        self._where = ("", "")
        self._figures: list[int] | None = None

    @rule(r"> Task :[\w:.-]+(?: UP-TO-DATE| NO-SOURCE| FROM-CACHE| SKIPPED)?$")
    @rule(r":(?:[\w.-]++:)*(?:compile[A-Z]\w+|\w+ (?:UP-TO-DATE|NO-SOURCE))$")
    def task(self, _found: re.Match[str], _lines: Lines) -> None:
        self._is_running = True
        self.running(sure=True)

    @rule(r"(?:> Task )?:[\w:.-]+ FAILED$")
    @rule(r"FAILURE: Build (?:failed with an exception|completed with \d+ failures)\.$")
    def announcement(self, _found: re.Match[str], lines: Lines) -> None:
        """The reason follows, unless the log is cut off."""
        self._announced = self._announced or (lines.text.removeprefix("> "), lines.block())

    def finish(self) -> None:
        if self._announced:
            self.run_error(Result(self.name, message=self._announced[0]), self._announced[1], echo=True)

    @rule(rf"{_TEST}.* STANDARD_(?:OUT|ERROR)$")
    def test_output(self, _found: re.Match[str], lines: Lines) -> None:
        lines.take_while("    ", blanks=True)

    @rule(rf"{_TEST}(.+) FAILED$")
    def failure(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not re.match(r"$|    ", lines.peek() or ""):
            return NOT_MINE
        # A lower `displayGranularity` starts with the task and its worker.
        path = re.sub(r"^(?:Gradle Test (?:Run|Executor) [^>]+> )+", "", f"{found[1]}> {found[2]}")
        class_name, _, name = path.partition(" > ")
        is_class = bool(re.fullmatch(r"[\w.$]+", class_name))
        trace = _trace(lines.take_while("    ", blanks=True), class_name if is_class else "test")
        result = Result(name or class_name, class_name=class_name, trace=trace)
        method = re.fullmatch(r"([\w$]+)(?:[(\[].*)?", name)
        is_method = method and method[1] not in ("classMethod", "initializationError", "executionError")
        result.rerun = (f"{class_name}.{method[1]}" if method and is_method else f"{class_name}*") * is_class
        self.test(result)
        return None

    @rule(r"(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?$")
    def figures(self, found: re.Match[str], _lines: Lines) -> None:
        before = self._figures or [0, 0, 0]
        self._figures = [old + int(new) for old, new in zip(before, found.groups("0"), strict=True)]

    @rule(r"\* Where:$")
    def where(self, _found: re.Match[str], lines: Lines) -> bool | None:
        place = re.match(r"[\w ]+ '(.+)'(?: line: (\d+))?$", lines.peek() or "")
        if not place:
            return NOT_MINE
        lines.take()
        self._where = place[1], place[2] or ""
        return None

    @rule(r"\* What went wrong:$")
    def went_wrong(self, _found: re.Match[str], lines: Lines) -> None:
        said = lines.take_until(_SECTION)
        text = "\n".join(said).strip()
        # Each cause is a level deeper, and the deepest tells most.
        causes = [line.lstrip(" >") for line in said if re.match(r" *> ", line)]
        task = re.match(r"Execution failed for task '(.+?)'", text)
        headline = " ".join([f"{task[1]}:" if task else "", *causes[-1:]])
        rest = [line for line in text.split("\n")[bool(task) :] if not causes or line.lstrip(" >") != causes[-1]]
        result = Result(
            self.name, message="\n".join([headline, *rest]).strip(), file=self._where[0], line=self._where[1]
        )
        self._where, self._announced = ("", ""), None
        self.run_error(result, echo=bool(re.search(_ONLY_REPEATS, text)))
        while re.match(r"\* (?:Try|Exception is|Get more help)", lines.peek() or ""):
            lines.take()
            lines.take_until(rf"{_SECTION}|Deprecated Gradle")

    @rule(r"BUILD (SUCCESSFUL|FAILED)( in \d|$)")
    def verdict(self, found: re.Match[str], lines: Lines) -> bool | None:
        # Without the time it is an old Gradle's, or Ant's.
        if not (found[2] or self._is_running or self._figures):
            return NOT_MINE
        lines.take_while(r"\d+ actionable tasks?: ")
        if self._figures:
            completed, failed, skipped = self._figures
            self.totals(completed - failed - skipped, failed, skipped, ok=found[1] == "SUCCESSFUL")
        else:
            self.end(ok=found[1] == "SUCCESSFUL")
        self._figures, self._announced, self._is_running = None, None, False
        return None


READER = Gradle
