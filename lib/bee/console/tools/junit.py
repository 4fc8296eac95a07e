"""JUnit's own runners: JUnitCore of 4, and the console launcher of 5."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.findings.result import Result

_LAUNCHER_END = r"Test run finished after \d+ ms$"
# The launcher leaves out the `at`.
_BARE_FRAME = r"(?m)^ +(?=[^\s(]+\([^()]*\)$)"


def _launched(title: str, body: list[str]) -> Result:
    source = re.search(r"className = '(.+?)'(?:, methodName = '(.+?)')?", body[0])
    class_name, method = source.groups("") if source else ("", "")
    said = re.sub(r"(?m)^ +(?=Caused by: )", "", "\n".join(body).partition("=> ")[2])
    # The title is the path of display names, from the engine down.
    name = title.split(":", 2)[-1]
    rerun = "#".join(filter(None, [class_name, method]))
    return Result(name, class_name=class_name, trace=re.sub(_BARE_FRAME, "\tat ", said), rerun=rerun)


class JUnit(Reader):
    name = "junit"

    def __init__(self) -> None:
        super().__init__()
        self._is_running = self._is_launched = False

    @rule(r"JUnit version \d\S*$")
    def start(self, _found: re.Match[str], _lines: Lines) -> None:
        self._is_running = True
        self.begin()

    @rule(r"There (?:was|were) \d+ failures?:$")
    def failures(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if not self._is_running:
            return NOT_MINE
        number = 1
        while title := re.match(rf"{number}\) (?:(.+)\(([\w.$]+)\)|(.+))$", lines.peek() or ""):
            number += 1
            trace = "\n".join(lines.take() + lines.take_until(rf"{number}\) |FAILURES!!!")).partition("\n")[2]
            class_name = title[2] or title[3]
            name = title[1] or class_name.rpartition(".")[2]
            self.test(Result(name, class_name=class_name, trace=trace, rerun=title[3] or ""))
        lines.take_while("FAILURES!!!")
        return None

    @rule(r"OK \((\d+) tests?\)()$")
    @rule(r"Tests run: (\d+),  Failures: (\d+)$")
    def figures(self, found: re.Match[str], _lines: Lines) -> None:
        failed = int(found[2] or 0)
        self._is_running = False
        self.totals(max(int(found[1]) - failed, 0), failed)

    @rule(r"Thanks for using JUnit! Support its development ")
    def launcher_starts(self, _found: re.Match[str], _lines: Lines) -> None:
        """It says so before its help too."""
        self._is_launched = True
        self.running()

    @rule(r"(?:[│|] +| +)*+(?:[├└]─|[+']--) .* (?:✘|\[X\])(?: |$)")
    def marked_in_tree(self, _found: re.Match[str], _lines: Lines) -> bool | None:
        """The list of failures and the totals must follow."""
        if self._is_launched:
            self.running(sure=True)
        return self._is_launched

    @rule(r"Failures \(\d+\):$")
    def launcher_failures(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if not re.match(r"    \w+Source \[|    => ", lines.peek(1) or ""):
            return NOT_MINE
        title = re.escape((lines.peek() or "").partition(":")[0])
        while re.match(r"  \S", lines.peek() or ""):
            name, *body = lines.take() + lines.take_until(rf"{title}:|  JUnit \w+:|{_LAUNCHER_END}")
            self.test(_launched(name.strip(), body or [""]))
        return None

    @rule(_LAUNCHER_END)
    def launcher_figures(self, _found: re.Match[str], lines: Lines) -> bool | None:
        rows = "\n".join(lines.take_while(r"\[ *\d+ (?:containers|tests) "))
        figures = {name: int(number) for number, name in re.findall(r"\b(\d+) (\w+ \w+)", rows)}
        if "tests failed" not in figures:
            return NOT_MINE
        skipped = figures.get("tests skipped", 0) + figures.get("tests aborted", 0)
        ok = not figures.get("containers failed") and figures.get("tests found") != 0
        self._is_launched = False
        self.totals(figures.get("tests successful"), figures["tests failed"], skipped, ok=ok)
        return None


READER = JUnit
