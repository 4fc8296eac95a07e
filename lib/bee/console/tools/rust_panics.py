"""A Rust program's panics, and the errors that end it."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._rust import PANIC, panic, take_panic
from bee.findings.result import Result


class RustPanics(Reader):
    name = "rust"
    is_fallback = True

    # A panic may break into a line that was being written.
    @rule(rf"[^']*+(?<=thread ){PANIC.removeprefix('thread ')}")
    def panicked(self, found: re.Match[str], lines: Lines) -> None:
        result = panic(take_panic(lines, lines.text[found.start("thread") - len("thread '") :]))
        assert result
        self.exception(result)

    @rule(r"Error: \S")
    def returned(self, _found: re.Match[str], lines: Lines) -> bool | None:
        """An error that `main` returned, with its chain as anyhow and eyre print it."""
        if (lines.peek(), lines.peek(1)) != ("", "Caused by:") or not re.match(r"   +\S", lines.peek(2) or ""):
            return NOT_MINE
        root = (lines.take(2) + lines.take_while(r"   +\S"))[-1]
        self.exception(Result(message=f"{lines.text}: {re.sub(r'^ +(?:[0-9]+: )?', '', root)}"))
        return None


READER = RustPanics
