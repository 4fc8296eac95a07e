""".NET's exceptions, unhandled or logged."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._dotnet import FRAME
from bee.console.tools._log_entry import heading_of, is_harmless
from bee.findings.result import Result

_NAMED = r"(?<![\w.])(?:[A-Z]\w*\.)*\w*Exception(?:`\d\S*)?(?: \(\w+\))?(?=: |$)"
_UNHANDLED = r"Unhandled [Ee]xception[.:] ?"
_OF_TRACE = r"\s+at \S|\s*--- End of |\s*<---"
_INNER = r"\s*---> "
_LINES_ABOVE = 30


def _start(above: list[str]) -> tuple[int, int] | None:
    """The line and the column at which the outermost exception is named."""
    for at in reversed(range(len(above))):
        if re.match(FRAME, above[at]):
            break
        if not re.match(_INNER, above[at]) and (found := re.search(_NAMED, above[at][:2000])):
            return at, found.start()
    return None


def _entry_above(above: list[str]) -> int:
    """How far up the log entry starts. Microsoft's logger indents all but its first line."""
    back = 1
    while back < len(above) and above[-back].startswith("      "):
        back += 1
    return back


class DotnetTraces(Reader):
    name = "dotnet"
    is_fallback = True

    @rule(r"\s+at [^\s(]++ ?\((?:[^():]*+)\)(?:\+\w+\(\))?(?: \[0x\w+\])?(?: in \S.*)?$")
    def first_frame(self, _found: re.Match[str], lines: Lines) -> bool | None:
        if not (heading := heading_of(lines, FRAME, _LINES_ABOVE, _start)):
            return NOT_MINE
        above, at, prefix, said = heading
        is_handled = False
        if not re.search(_UNHANDLED, prefix):
            back = 0 if prefix.strip() or not at else _entry_above(above[:at]) if prefix else 1
            if (harmless := is_harmless(above[at - back] if back else prefix, is_above=back > 0)) is not None:
                is_handled, at = harmless, at - back
        lines.take_before(len(above) - at)
        trace = [*said, lines.text, *lines.take_while(rf"{_OF_TRACE}|{_INNER}")]
        while lines.peek() == "" and re.match(_INNER, lines.peek(1) or ""):
            trace += lines.take(2) + lines.take_while(rf"{_OF_TRACE}|{_INNER}")
        block = lines.block()
        # An AggregateException tells its further exceptions after its own frames, and each is a failure.
        for part in re.split(r"\n\s*---> \(Inner Exception #[1-9]\d*\) ", "\n".join(trace)):
            message = re.split(r"---> |\n\s+at ", part, maxsplit=1)[0].rstrip()
            part = re.sub(r"(?<!\s)\s*+---> (?!\()", "\n ---> ", part.replace("<---", ""))
            if message.startswith("System.AggregateException") and "\n ---> " in part:
                part = part.partition("\n ---> ")[2]
                message = re.split(r"\n ---> |\n\s+at ", part, maxsplit=1)[0]
            self.exception(Result(message=message, trace=part), block, handled=is_handled)
        return None

    @rule(r"Stack overflow\.$")
    def stack_overflow(self, _found: re.Match[str], lines: Lines) -> bool | None:
        frames = [line.strip() for line in lines.take_while(r"Repeat(?:ed)? \d+ times:|-{8}|\s+at ") if " at " in line]
        if not frames and not lines.ends_within(0):
            return NOT_MINE
        self.exception(Result(message=" ".join(["Stack overflow", *frames[:1]])))
        return None

    @rule(rf"(?:{_UNHANDLED}|Process terminated\. ?|Fatal error\. )(\S.*)")
    def without_frames(self, found: re.Match[str], lines: Lines) -> bool | None:
        """A missing assembly at the start, `FailFast`, or a failed `Debug.Assert`."""
        is_named = re.match(_NAMED, found[1])
        has_frames = any(re.match(FRAME, lines.peek(at) or "") for at in range(_LINES_ABOVE if is_named else 3))
        if bool(is_named) == has_frames:
            return NOT_MINE
        said = [found[1], *(lines.take_until(FRAME) if has_frames else ())]
        self.exception(Result(message="\n".join(said), trace="\n".join(lines.take_while(_OF_TRACE))))
        return None


READER = DotnetTraces
