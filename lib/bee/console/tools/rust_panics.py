"""A Rust program's panics."""

import re

from bee.console.lines import Lines
from bee.console.reader import Reader, rule
from bee.console.tools._rust import PANIC, panic, take_panic


class RustPanics(Reader):
    name = "rust"
    is_fallback = True

    # A panic may break into a line that was being written.
    @rule(rf"(?:[^'t]++|t(?!hread '))*+(?P<panic>{PANIC})")
    def panicked(self, found: re.Match[str], lines: Lines) -> None:
        result = panic(take_panic(lines, lines.text[found.start("panic") :]))
        assert result
        self.exception(result)


READER = RustPanics
