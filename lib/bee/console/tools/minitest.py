"""minitest, also as Rails and minitest-reporters print it, and test-unit, whose totals look alike."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._ruby import FRAME, without_hints
from bee.findings.result import Result

_ENTRY = r"(?: *+\d+\) )?(?P<word>Failure|Error|Skipped):$"
_TITLE = r"(?P<class>\S.*?)#(?P<name>test_.*?)(?::| \[(?P<path>.+):(?P<line>\d+)\]:?)$"
# minitest-reporters: the progress reporter, new and old, and the spec reporter.
_PROGRESS = r"(?: ?FAIL|ERROR) (?P<class>[A-Z][^#]*+)#(?P<name>test_.*) \([\d.]+s\)$"
_OLD_PROGRESS = r" (?P<name>test_[^#]*+)#(?P<class>\S.*) \([\d.]+s\)$"
_SPEC = r"  (?P<name>test_.*\S) ++(?:FAIL|ERROR) \([\d.]+s\)$"
_TOTALS = (
    r"(?P<all>\d+) (?:runs|tests), \d+ assertions, (?P<failed>\d+) failures, (?P<errors>\d+) errors, "
    r"(?P<skipped>\d+) (?:skips|pendings, (?P<omitted>\d+) omissions)"
)
_RAILS_RERUN = r"(?:bin/)?(?:rails )?test (\S+:\d+)$"
_AFTER_ENTRY = rf"{_ENTRY}|{_RAILS_RERUN}|Finished in \d|[.FES]+$|\d+ (?:runs|tests), \d+ assertions"
_RULE = r"={40,}$"


class Minitest(Reader):
    name = "minitest"
    routine = (r"\S[^#]*+#test_.* = \d+\.\d+ s = [.S]$", r"Finished in [\d.]+s, [\d.]+ (?:runs|tests)/s")

    @rule(r"Run options: .*--seed[ =]\d|(?:Started|# Running tests) with run options .*--seed")
    def start(self, _found: re.Match[str], lines: Lines) -> None:
        self.name = "minitest"
        self.running(sure=True)
        lines.take_while(r"# Running(?: tests)?:$", blanks=True)

    @rule(_ENTRY)
    def entry(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not (title := re.match(_TITLE, lines.peek() or "")):
            return NOT_MINE
        body = lines.take_until(_AFTER_ENTRY)[1:]
        rerun = re.match(_RAILS_RERUN, lines.peek() or "")
        lines.take_while(_RAILS_RERUN)
        if found["word"] != "Skipped":
            result = _failure(title, body)
            if title["path"]:
                result.file, result.line = title["path"], title["line"]
            result.rerun = rerun[1] if rerun else result.rerun
            self.running(sure=True)
            self.test(result)
        return None

    @rule(_PROGRESS)
    @rule(_OLD_PROGRESS)
    @rule(_SPEC)
    def reported(self, found: re.Match[str], lines: Lines) -> None:
        body = lines.take_while(r"[\w:]+:  | {8}", blanks=True)
        self.running(sure=True)
        self.test(_failure(found, [re.sub(r"^(?:[\w:]+: )? {8}", "", text) for text in body]))

    @rule(r"Loaded suite \S")
    def unit_start(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if lines.peek() != "Started":
            return NOT_MINE
        self.name = "test-unit"
        self.begin()
        return None

    @rule(r"(?:Failure|Error): (?P<name>test[_:].*?)\((?P<class>[A-Z][^()]*+)\)(?::(?P<said>.*))?$")
    def unit_entry(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not re.match(_RULE, "".join(lines.before(1))):
            return NOT_MINE
        body = [text for text in lines.take_until(_RULE) if not re.match(r" +(?:=> +)?\d+:(?: |$)", text)]
        self.name = "test-unit"
        result = _failure(found, [found["said"] or "", *body])
        result.rerun = result.name
        self.test(result)
        return None

    @rule(_TOTALS)
    def result(self, found: re.Match[str], _lines: Lines) -> None:
        total, failed, errors, *skipped = (int(number or 0) for number in found.groups())
        self.totals(max(total - failed - errors - sum(skipped), 0), failed + errors, sum(skipped))


def _failure(title: re.Match[str], body: list[str]) -> Result:
    frames = [text for text in body if re.match(rf"\s*{FRAME}", text)]
    said = [text for text in body if not re.match(rf"\s*{FRAME}|---Backtrace---$|-{{15}}$", text)]
    message = "\n".join(without_hints(said)).removeprefix("Minitest::Assertion: ")
    name, class_name = title["name"], title.groupdict().get("class", "").replace("Minitest::Result", "")
    rerun = f"{class_name}#{name}".lstrip("#")
    return Result(name, class_name=class_name, message=message, trace="\n".join(frames), rerun=rerun)


READER = Minitest
