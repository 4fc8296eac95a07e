"""Maven's Surefire and Failsafe.

Each class's failures come with their traces, and again in short before the totals. Only then is it known which of
them passed on a rerun, so they are held until then.
"""

import re
from collections.abc import Iterator

from bee.console.lines import Block, Lines
from bee.console.reader import NOT_MINE, Reader, Told, rule
from bee.console.tools._jvm import FRAME
from bee.files.spool import Spool
from bee.findings.result import Result

# Before 2.20 the lines have no level.
_LEVEL = r"(?:\[(?:INFO|WARN(?:ING)?|ERROR)\] )?"
_FIGURES = rf"{_LEVEL}Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)"
_TOTALS = rf"{_FIGURES}(?:, Flakes: \d+)?$"
_ELAPSED = r" +(?:-- )?Time elapsed: (\S+) s(?:ec)? +<<< (?:FAILURE|ERROR)!$"
_SECTION = rf"{_LEVEL}(Failures|Errors|Flakes|Failed tests|Tests in error|Flaked tests):"
_OWN_LINE = rf"{_FIGURES}|{_LEVEL}(?:Running [\w.$]+|Results ?:)$|\[INFO\]$|{_SECTION}$|.*<<< (?:FAILURE|ERROR)!$"
# `Class.method:line->helper:line message`, where `Sub>Base.method` is a method that the class inherits.
_ENTRY = (
    r"(?:\[ERROR\])? {2,3}(?:Run 1: )?(?:([\w$]+)>)?([\w$]+)(?:\.([\w$]+):(\d+)(?:->\S+)?(?: |$)| (?=»))(?:» )?(.*)"
)
_LINES_OF_ENTRY = 20
_OLD_ENTRY = r"  +([\w$]+(?:\[.*?\])?)\(([\w.$]+)\)(?:: (.*))?$"


def _names(title: str, running: str) -> tuple[str, str]:
    """The class and the test, from `test(Class)`, `Class.test`, `Class` or `test`."""
    found = re.fullmatch(r"([^.(]+?(?:\[.*\])?)\(((?:[\w$]+\.)*[A-Z][\w$]*)\)", title)
    if found and ("." in found[2] or found[2] == running):
        return found[2], found[1]
    if title == running or re.fullmatch(r"(?:[a-z][\w$]*\.)+[A-Z][\w$]*", title):
        return title, ""
    found = re.fullmatch(r"([\w.$]+)\.([\w$].*)", title)
    return (found[1], found[2]) if found else (running, title)


def _method(name: str) -> str:
    return re.split(r"[^\w$]", name, maxsplit=1)[0]


class Surefire(Reader):
    name = "surefire"
    routine = (rf"{_FIGURES}, Time elapsed", r"Running [a-z]+\.[\w.$]+$")

    def __init__(self) -> None:
        super().__init__()
        self._class = ""
        # With -T, several modules test at once, and one's totals may follow the failures of another.
        self._open = self._told_early = 0
        self._held = Spool(Told)

    @rule(r"(?:\[INFO\] )? T E S T S$")
    def start(self, _found: re.Match[str], _lines: Lines) -> None:
        self._open += 1
        self.running(sure=True)

    @rule(rf"{_FIGURES}, Time elapsed: .*<<< FAILURE!(?: --? in (.+))?$")
    def failed_class(self, found: re.Match[str], _lines: Lines) -> None:
        self._class = found[5] or ""
        self.running(sure=True)

    @rule(rf"\[ERROR\] (\S.*?)(?<! ){_ELAPSED}")
    @rule(rf"([\w.$]++(?:\[.*\])?(?:\([\w.$]++\))?){_ELAPSED}")
    def failure(self, found: re.Match[str], lines: Lines) -> None:
        has_frames = False

        def belongs(text: str) -> bool:
            nonlocal has_frames
            is_over = (has_frames and not text) or re.match(_OWN_LINE, text)
            has_frames = (has_frames or bool(re.match(FRAME, text))) and not text.startswith("Caused by:")
            return not is_over

        class_name, name = _names(found[1], self._class)
        result = Result(name, class_name=class_name, trace="\n".join(lines.take_while(belongs)), runner="jvm")
        if not name:
            result.name, result.class_name, result.rerun = class_name.rpartition(".")[2], class_name, class_name
        self.running(sure=True)
        self._held.append(Told("test", lines.block(), result))

    @rule(r"\[ERROR\]   [\w$>]+\.[\w$]+:\d+[ -]")
    def end_of_summary(self, found: re.Match[str], lines: Lines) -> bool | None:
        """As `tail` leaves it."""
        return NOT_MINE if any(map(self._entry, lines.before(_LINES_OF_ENTRY))) else self.summary(found, lines)

    @rule(r"\[(?:ERROR|WARNING)\] (?:Failures|Errors|Flakes):$|(?:Failed tests|Tests in error|Flaked tests):")
    def summary(self, _found: re.Match[str], lines: Lines) -> bool | None:
        count = 0
        while (text := lines.peek(count)) is not None and not re.match(_FIGURES, text):
            if re.match(_SECTION, text) and text[:13] == lines.text[:13]:
                return NOT_MINE
            count += 1
        totals = re.match(_TOTALS, text or "")
        if not totals:
            return NOT_MINE
        entries: list[tuple[Result, Block]] = []
        flaky: set[str] = set()
        section, has_reruns, text = "", False, lines.text
        for _ in range(count + 1):
            if heading := re.match(_SECTION, text):
                section, text = heading[1], text[heading.end() :]
            has_reruns |= " Run 2: " in text
            if section.startswith("Flake"):
                flaky.add(re.sub(rf"^{_LEVEL}|\([\w.$]+\)$", "", text))
            elif result := self._entry(text):
                entries.append((result, lines.block()))
            elif entries and not re.match(r"\[[A-Z]+\]|  Run \d", text):
                entries[-1][0].message += f"\n{text}"
            lines.block()
            text = lines.take()[0]
        self._end(totals, entries, flaky, has_reruns)
        return None

    @staticmethod
    def _entry(text: str) -> Result | None:
        if found := re.match(_ENTRY, text):
            result = Result(found[3] or found[2], class_name=found[1] or found[2], message=found[5], runner="jvm")
            if found[4]:
                result.file, result.line = f"{found[2].partition('$')[0]}.java", found[4]
            return result
        found = re.match(_OLD_ENTRY, text)
        return Result(found[1], class_name=found[2], message=found[3] or "", runner="jvm") if found else None

    @rule(_TOTALS)
    def figures(self, found: re.Match[str], _lines: Lines) -> None:
        self._end(found, [], set(), has_reruns=False)

    def _end(
        self, totals: re.Match[str], entries: list[tuple[Result, Block]], flaky: set[str], has_reruns: bool
    ) -> None:
        run, failed, skipped = int(totals[1]), int(totals[2]) + int(totals[3]), int(totals[4])
        listed, told, count = {result.name for result, _ in entries}, set(), 0
        self._open = max(self._open - 1, 0)
        for held in self._release() if failed or flaky or not self._open else ():
            assert held.result
            name = f"{held.result.class_name}.{held.result.name}"
            is_flaky = (
                not (failed or self._open)
                or name in flaky
                or f"{held.result.class_name}.{_method(held.result.name)}" in flaky
            )
            if not is_flaky and name not in told:
                self.test(held.result, held.block)
                count += 1
                listed.discard(_method(held.result.name))
                told |= {name} if has_reruns else set()
        # The traces went to files, or the log is only the end of the output.
        for result, block in entries if count + self._told_early < failed else ():
            if result.name in listed:
                self.test(result, block)
        self.totals(max(run - failed - skipped, 0), failed, skipped)
        self._told_early = max(count + self._told_early - failed, 0) if self._open else 0
        if self._open:
            self.running(sure=True)

    def _release(self) -> Iterator[Told]:
        held, self._held = self._held, Spool(Told)
        return held.drain()

    def finish(self) -> None:
        for held in self._release():
            assert held.result
            self.test(held.result, held.block)


READER = Surefire
