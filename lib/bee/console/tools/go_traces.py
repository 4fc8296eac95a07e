"""Go's panics, fatal errors and data races, and the stack of a panic that was recovered and logged."""

import re

import msgspec

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._go import CRASH, GOROUTINE, crash, crash_length, from_the_panic, stacks_end
from bee.console.tools._log_entry import is_harmless
from bee.findings.result import Result

_GRAVE = r"(?i)\b(?:error|fatal|panic)"
_STAMP = r"^\d{4}[/-]\d\d[/-]\d\d[ T][\d:.]\S* "


class GoTraces(Reader):
    name = "go"
    is_fallback = True

    @rule(CRASH)
    def crashed(self, _found: re.Match[str], lines: Lines) -> bool | None:
        length = crash_length(lines.text, lines.peek)
        # GOTRACEBACK=none prints no stack.
        if not length and not lines.text.startswith(("panic: ", "WARNING: DATA RACE", "runtime: goroutine")):
            return NOT_MINE
        self.exception(crash([lines.text, *(lines.take(length) if length else [])]))
        lines.take_while(r"exit status \d+$")
        return None

    # The stack may start on the logger's line, or stand in one of its fields.
    @rule(r"(?:[^g]++|g(?!oroutine \d))*+goroutine \d+ \[running\]:")
    def logged(self, found: re.Match[str], lines: Lines) -> bool | None:
        said, rest = lines.text[: found.group().rindex("goroutine ")], lines.text[found.end() :]
        if rest:
            stack = rest.partition('"')[0].replace("\\n", "\n").replace("\\t", "\t").strip("\n").split("\n")
        else:
            length = stacks_end(lines.peek, 0)
            stack = lines.take(length) if length else []
            stack = stack[: stack.index("")] if "" in stack else stack
        frames = from_the_panic(stack)
        if not said.strip():
            above = lines.before(3)
            distance = next((at for at, text in enumerate(reversed(above), 1) if text.strip()), 0)
            said = lines.take_before(distance)[0] if distance else ""
        is_cut_off = lines.ends_within(1) and not rest
        if not (stack or is_cut_off) or (len(frames) == len(stack) and not re.search(_GRAVE, said)):
            # Without a panic or an error, a stack says only where the program was.
            return NOT_MINE
        # Within a test, the test's outcome decides.
        handled = bool(is_harmless(said)) or any(text.startswith("testing.tRunner") for text in stack)
        message = _fields(lines.text) or re.sub(_STAMP, "", said).strip() or "panic"
        self.exception(Result(message=message, trace="\n".join(frames)), handled=handled)
        return None


def _fields(text: str) -> str:
    """What a logger's line of JSON says beside the stack."""
    try:
        fields = msgspec.json.decode(text, type=dict[str, object])
    except msgspec.DecodeError:
        return ""
    values = (fields.get(name) for name in ("msg", "message", "err", "error", "panic"))
    return ": ".join(it.partition("\n")[0] for it in values if isinstance(it, str) and not re.match(GOROUTINE[:-1], it))


READER = GoTraces
