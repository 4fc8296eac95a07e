"""RSpec's progress and documentation formats, which end alike."""

import re
import textwrap

from bee.console.lines import Block, Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._ruby import CLASS, without_hints
from bee.findings.result import Result

_ENTRY = r"  (?P<number>\d+)\) (?P<name>.*)"
_FINISHED = r"Finished in \d.* seconds?(?: \(files took |$)"
_TOTALS = (
    r"(?P<all>\d+) examples?, (?P<failed>\d+) failures?(?:, (?P<pending>\d+) pending)?(?:, (?P<errors>\d+) err.*)?$"
)
_OUTSIDE = r"An error occurred (?:while loading|in an? `)|While loading \S+ a"
_AFTER_ENTRY = rf"{_ENTRY}|Failures:$|Finished in \d|Top \d+ slowest|Deprecation Warnings:|{_TOTALS}"
_FRAME = r"\s*# +(?P<path>\S[^:]*):(?P<line>\d+)(?::in |$)"
_MOST_HELD = 2000


class RSpec(Reader):
    name = "rspec"

    def __init__(self) -> None:
        super().__init__()
        # The selectors come after the totals, in the order of the failures.
        self._failed: list[tuple[int, Result, Block]] = []
        self._is_listing = self._was_interrupted = self._has_ended = self._has_totals = False

    @rule(r"Run options:(?: (?:include|exclude) \{|$)")
    @rule(r"  ++\S.* \(FAILED - \d+\)$")
    def progress(self, _found: re.Match[str], _lines: Lines) -> None:
        self.running(sure=True)

    @rule(r"[.F*]{5,}+(?:Killed|Terminated)?$")
    def dots(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """The progress format prints no start, so only a log that stops at its marks shows a killed run."""
        last = lines.peek()
        if lines.peek(1) is not None or not (last is None or re.search(r"Killed|Terminated|signal", last)):
            return NOT_MINE
        # Other runners print such dots too.
        self.name = "rspec" if "*" in lines.text else "test"
        self.running(sure=True)
        return None

    @rule(r"Randomized with seed \d+$")
    def seed(self, _found: re.Match[str], lines: Lines) -> bool | None:
        # It comes before the run and again after it. Jasmine says the same before its start or after its end.
        above = "".join(lines.before(3))
        if lines.peek() == "Started" or re.search(r"Jasmine|Finished in ", above) or (not above and lines.number > 2):
            self._has_ended = False
            return NOT_MINE
        if not self._has_ended:
            self.running(sure=True)
        self._has_ended = False
        return None

    @rule(r"[.F*]*+RSpec is shutting down and will print the summary")
    def interrupted(self, _found: re.Match[str], _lines: Lines) -> None:
        self._was_interrupted = True
        self.running(sure=True)

    @rule(r"Pending: \(Failures listed here are expected")
    def pending(self, _found: re.Match[str], lines: Lines) -> None:
        self.running(sure=True)
        lines.take_until(rf"Failures:$|Finished in \d|{_TOTALS}")

    @rule(r"Failures:$")
    def failures(self, _found: re.Match[str], lines: Lines) -> bool | None:
        below = "\n".join(lines.peek(at) or "" for at in range(2, 8))
        if not re.match(_ENTRY, lines.peek(1) or "") or not re.search(
            r"Failure/Error|Got \d+ fail|Expected pend|# \S+:\d", below
        ):
            return NOT_MINE
        self.running(sure=True)
        self._is_listing = True
        return None

    @rule(_ENTRY)
    def entry(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not self._is_listing:
            return NOT_MINE
        body = lines.take_until(_AFTER_ENTRY)
        block = lines.block()
        # Each expectation of an aggregate is a failure with its own place.
        parts = re.split(rf"(?m)^ +{found['number']}(?:\.\d+)+\) ", "\n".join(body))
        for part in [it for it in parts if not re.match(r"\s*Got \d+ fail", it)] or parts:
            result = _failure(part.split("\n"))
            result.name = found["name"].removesuffix(" FIXED")
            if len(self._failed) < _MOST_HELD:
                self._failed.append((int(found["number"]), result, block))
            else:
                self.test(result, block)
        return None

    @rule(rf"[.F*]*+(?P<said>(?:{_OUTSIDE}).*)")
    def outside_of_examples(self, found: re.Match[str], lines: Lines) -> bool | None:
        body = lines.take_while(rf"\s|Failure/Error:|{CLASS}:$|#", blanks=True)
        start = next((at for at, text in enumerate(body) if re.match(rf"Failure/Error:|{CLASS}:$", text)), None)
        if start is None and not lines.ends_within(1):
            return NOT_MINE
        self.running(sure=True)
        if start is None:
            return None
        result = _failure(body[start:])
        where = found["said"].removeprefix("An error occurred ").removesuffix(" - Did you mean?").rstrip(".")
        result.name, result.message = self.name, f"{result.message}\n{where}"
        self.run_error(result)
        return None

    @rule(_FINISHED)
    def finished(self, _found: re.Match[str], lines: Lines) -> bool | None:
        return bool(re.match(_TOTALS, lines.peek() or ""))

    @rule(_TOTALS)
    def result(self, found: re.Match[str], lines: Lines) -> bool | None:
        # parallel_tests adds up the totals of its processes, and says so in the same words.
        if self._has_totals and lines.before(1) and not self._is_listing:
            return NOT_MINE
        listed = _selectors_ahead(lines)
        for number, result, _ in self._failed:
            result.rerun = "".join(listed[number - 1 : number])
        self.finish()
        self._is_listing, self._has_ended, self._has_totals = False, True, True
        if not self._was_interrupted:
            self._count(found)
        lines.take_while(r"Failed examples:$|rspec \S+ # ", blanks=True)
        self._was_interrupted = False
        return None

    @rule(r'\{"version":"\d[\w.]*",.*"examples":\[')
    def json(self, _found: re.Match[str], lines: Lines) -> None:
        """Only the verdict of this format is read. A line too long to show it leaves the run unfinished."""
        self.running(sure=True)
        if totals := re.search(rf'"summary_line":"{_TOTALS}', lines.text.removesuffix('"}')):
            self._count(totals)

    def _count(self, totals: re.Match[str]) -> None:
        total, failed, pending, errors = (int(number or 0) for number in totals.groups())
        self.totals(total - failed - pending, failed, pending, ok=not errors)

    def finish(self) -> None:
        for _, result, block in self._failed:
            self.test(result, block)
        self._failed = []


def _selectors_ahead(lines: Lines) -> list[str]:
    selectors: list[str] = []
    if lines.peek(1) == "Failed examples:":
        while found := re.match(r"rspec (.+?) # ", lines.peek(3 + len(selectors)) or ""):
            selectors.append(found[1].strip("'\""))
    return selectors


def _failure(body: list[str]) -> Result:
    start = next((at for at, text in enumerate(body) if re.match(_FRAME, text)), len(body))
    source, said = _source_apart([text for text in body[:start] if "Shared Example Group: " not in text])
    said = textwrap.dedent("\n".join(without_hints(said))).split("\n")
    result = Result(message="\n".join(said) or source)
    if re.fullmatch(rf"{CLASS}:", said[0]):
        result.message = f"{said[0]} " + textwrap.dedent("\n".join(said[1:]))
    own, *causes = re.split(r"# --- Caused by: ---\n", "\n".join(body[start:]))
    result.trace = own
    if causes and (root := re.match(r"\s*# (\S+:)\n\s*# +(.*)", causes[-1])):
        result.trace += f"\nCaused by: {root[1]} {root[2]}"
    if syntax := re.match(r"SyntaxError: (\S+):(\d+): ((?s:.*))", result.message):
        return Result(message=f"SyntaxError: {syntax[3]}", file=syntax[1], line=syntax[2])
    if frame := re.match(_FRAME, own):
        result.file, result.line = frame.groups()
    return result


def _source_apart(body: list[str]) -> tuple[str, list[str]]:
    """The failing statement stands after `Failure/Error:`, or under it up to an empty line or a message of one line."""
    if not body or "Failure/Error:" not in body[0]:
        return "", body
    if source := body[0].partition("Failure/Error:")[2].strip():
        return source, body[1:]
    end = body.index("") if "" in body[:-1] else len(body) - 1
    return " ".join(map(str.strip, body[1:end])), body[end:]


READER = RSpec
