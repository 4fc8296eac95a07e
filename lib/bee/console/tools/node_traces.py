"""Node's stack traces: uncaught, logged, or inside a JSON log line."""

import re
from collections.abc import Iterator

import msgspec

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._javascript import ERROR_NAME, FRAME, failure
from bee.findings.result import Result

# Unlike those of other languages, a frame has a column, or else no place at all.
_FIRST_FRAME = r"\s+at (?:\S.*:\d+:\d+\)?|\S+(?: \S+)? \((?:<anonymous>|native)\))(?: \{)?$"
_FOOTER = r"Node\.js v\d+\.\d+\.\d+$"
_NAMED = rf"(?<![\w$]){ERROR_NAME}"
_NO_ERROR = r"\s*(?:\(node:\d+\) (?:\[\w+\] )?)?(?:Trace|(?!Unhandled)\w*Warning)(?::|$)"
_LEVEL = r"(?i)\b(?:(warn(?:ing)?|info|debug|trace|verbose|notice|deprecat\w+)|error|err|fatal|crit(?:ical)?)\b"
_PINO_ERROR = 50
_RUNNER = r" ?(?:PASS|FAIL) .*\.[cm]?[jt]sx?\b|Test Suites: |  \d+ passing \(|ℹ tests \d| *[✔✖] .*\dms\)$"
_NEXT_COMMAND = r"[>$+] \S|##\[|npm (?:error|ERR!)|g?make\b"
_LONGEST_MESSAGE = 50
_MESSAGE_LINES_AT_END = 10
_LINES_TO_RUNNER = 1000
_SEARCHES = 20


class NodeTraces(Reader):
    name = "node"
    is_fallback = True

    def __init__(self) -> None:
        super().__init__()
        self._vain_searches = 0

    @rule(r"(?:node:|file:|[A-Za-z]:\\|/|\[(?:eval|stdin)\]|internal/|\w+\.js(?=:))[^:]*+:\d+$")
    def uncaught(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """Its place, the statement and a caret come first."""
        if set((lines.peek(1) or "").strip()) != {"^"}:
            return NOT_MINE
        ends = rf"{_FIRST_FRAME}|{_FOOTER}|\(Use `node --trace-uncaught"
        length = next((at for at in range(2, _LONGEST_MESSAGE) if re.match(ends, lines.peek(at) or "")), 0)
        # A log that is cut off may end before the stack.
        if not length and not lines.ends_within(_MESSAGE_LINES_AT_END):
            return NOT_MINE
        length = length or _MESSAGE_LINES_AT_END
        said = [line for line in lines.take(length) if not line.startswith("Emitted 'error' event")]
        result = failure("", [lines.text, *said, *_take_frames(lines, "")])
        lines.take_while(rf"{_FOOTER}|\(Use `node --trace-uncaught", blanks=True)
        self.exception(_with_requirer(result))
        return None

    @rule(rf"\s*(?:Uncaught )?{ERROR_NAME}")
    def named(self, _found: re.Match[str], lines: Lines) -> bool | None:
        required = lines.take_while(r"\s*Require stack:$|\s*- \S+$")
        if not re.match(_FIRST_FRAME, lines.peek() or ""):
            return NOT_MINE
        self._logged("", [lines.text, *required, *_take_frames(lines, "")], lines)
        return None

    @rule(_FIRST_FRAME)
    def frame(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """The error's first line is above, perhaps after a logger's prefix."""
        above = lines.before(_LONGEST_MESSAGE)
        heads = (at for at in reversed(range(len(above))) if re.search(f"{_NAMED}|^{_NO_ERROR}", above[at]))
        start = next(heads, len(above) - 1)
        if not above or re.match(FRAME, above[-1]) or not re.search(rf"\w: |{_NAMED}|^{_NO_ERROR}", above[start]):
            return NOT_MINE
        head, *rest = lines.take_before(len(above) - start)
        names = list(re.finditer(_NAMED, head))
        # In `Error: TypeError: ...`, the first is the logger's word.
        name = next((it for it in names if it[0] != "Error:"), names[0] if names else None)
        prefix = head[: name.start()] if name else head.partition(": ")[0]
        error = [head[len(prefix) if name else 0 :], *rest, lines.text, *_take_frames(lines, lines.text)]
        if re.match(_NO_ERROR, head):
            self.exception(failure("", error), handled=True)
        else:
            self._logged(prefix, error, lines)
        return None

    @rule(r'\{".*\\n    at ')
    def json_line(self, _found: re.Match[str], lines: Lines) -> bool | None:
        try:
            entry = msgspec.json.decode(lines.text, type=dict[str, object])
        except (msgspec.DecodeError, RecursionError):
            return NOT_MINE
        if not (stack := next(_stacks(entry), None)):
            return NOT_MINE
        level = entry.get("level", entry.get("severity", ""))
        self._logged("info" if isinstance(level, int) and level < _PINO_ERROR else str(level), stack.split("\n"), lines)
        return None

    def _logged(self, prefix: str, error: list[str], lines: Lines) -> None:
        level = re.search(_LEVEL, prefix)
        is_uncaught = lines.take_while(_FOOTER, blanks=True)
        is_handled = not is_uncaught and (bool(level and level[1]) or self._is_from_a_test(lines))
        self.exception(_with_requirer(failure("", error)), handled=is_handled)

    def _is_from_a_test(self, lines: Lines) -> bool:
        """Jest, Mocha and Node's runner print no start, so a test may log before anything shows that they run."""
        for offset in range(_LINES_TO_RUNNER if self._vain_searches < _SEARCHES else 0):
            if (line := lines.peek(offset)) is None or re.match(_NEXT_COMMAND, line):
                break
            if re.match(_RUNNER, line):
                return True
        self._vain_searches += 1
        return False

    @rule(r"FATAL ERROR: (?P<said>.*(?:JavaScript heap|process) out of memory)")
    def out_of_memory(self, found: re.Match[str], lines: Lines) -> None:
        lines.take_while(r"-+ Native stack trace| ?\d+: (?:0x)?[\dA-Fa-f]+ ", blanks=True)
        self.exception(Result(message=found["said"]))

    @rule(r"(?:\S*/)?node: (?P<said>bad option: .+|\S+ (?:is not allowed in NODE_OPTIONS|requires an argument))")
    def refused(self, found: re.Match[str], _lines: Lines) -> None:
        self.run_error(Result(self.name, message=found["said"]))

    @rule(_FOOTER)
    def footer(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """Node's last line after a crash. `node --version` and banners give it without an empty line above."""
        above = lines.before(2)
        if len(above) < 2 or above[1] or not re.match(r"\s+at |[}\]]$", above[0]):
            return NOT_MINE
        self.run_error(Result(self.name, message="ended with an uncaught error"), echo=True)
        return None


def _take_frames(lines: Lines, last: str) -> list[str]:
    """The frames, and the error's properties, which hold its causes."""
    taken = lines.take_while(r"\s+(?:at \S|\.\.\. \d+ lines? matching|-{5,}$)|Emitted 'error' event|\s*[Cc]aused by: ")
    last = taken[-1] if taken else last
    if last.endswith(" {"):
        indent = " " * max(len(last) - len(last.lstrip()) - 4, 0)
        taken += lines.take_while(rf"{indent} ", blanks=True)
        taken += lines.take() if (lines.peek() or "").startswith(f"{indent}}}") else []
    return taken


def _with_requirer(result: Result) -> Result:
    """A missing module's frames may all be Node's own."""
    if found := re.search(r"(?m)Require stack:\n\s*- (.+)|imported from (.+)", result.message):
        result.file = found[1] or found[2]
    return result


def _stacks(entry: dict[str, object]) -> Iterator[str]:
    for value in entry.values():
        if isinstance(value, dict):
            yield from _stacks(value)
        elif isinstance(value, str) and re.search(rf"(?m)^{_FIRST_FRAME}", value):
            yield value


READER = NodeTraces
