"""From Codex's running counter to the requests that moved it."""

from array import array
from bisect import bisect_left

from bee.usage.codex_lines import CodexUsage

_NOTHING = CodexUsage(0, 0, reasoning_output_tokens=0)


def _difference(now: CodexUsage, before: CodexUsage) -> CodexUsage:
    """What a counter has grown by; all of it, if it has started again."""
    uncached = (now.input_tokens - now.cached_input_tokens) - (before.input_tokens - before.cached_input_tokens)
    cached, output = now.cached_input_tokens - before.cached_input_tokens, now.output_tokens - before.output_tokens
    if min(uncached, cached, output) < 0:
        return now
    written = max(now.cache_write_input_tokens - before.cache_write_input_tokens, 0)
    reasoning = now.reasoning_output_tokens
    reasoning = reasoning and max(reasoning - (before.reasoning_output_tokens or 0), 0)
    return CodexUsage(uncached + cached, output, cached, written, reasoning)


def fingerprint(cumulative: CodexUsage) -> int:
    return hash((cumulative.input_tokens, cumulative.cached_input_tokens, cumulative.output_tokens))


class RunningCounter:
    """A snapshot is a request if its cumulative figures have not been seen since the counter last started."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self.value = _NOTHING
        # Nearly every value is higher than the last, and arrays hold those in a fifth of a set's memory.
        self._rising_inputs, self._rising = array("q", [0]), array("q", [0])
        self._others: set[int] = set()

    def advance(self, now: CodexUsage, last: CodexUsage | None) -> CodexUsage | None:
        """The usage that this snapshot adds, if any."""
        if not (now.input_tokens or now.output_tokens):
            # An overflow has erased the counter, so its earlier values may come again.
            self.restart()
            return None
        mark = fingerprint(now)
        if now.input_tokens > self._rising_inputs[-1]:
            self._rising_inputs.append(now.input_tokens)
            self._rising.append(mark)
        elif mark in self._others or mark == self._rising[bisect_left(self._rising_inputs, now.input_tokens)]:
            return None
        else:
            self._others.add(mark)
        before, self.value = self.value, now
        spent = last or _difference(now, before)
        return spent if spent.input_tokens or spent.output_tokens else None
