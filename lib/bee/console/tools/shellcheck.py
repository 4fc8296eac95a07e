"""ShellCheck, in its tty and gcc formats. It fails on any finding."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, level_of, rule
from bee.findings.result import Result

# Before 0.8, the level showed only in the colour.
_MARK = r"(?P<before>\s*)\^[-^]* (?P<rule>SC\d+)(?: \((?P<level>\w+)\))?: (?P<message>.*)"


class ShellCheck(Reader):
    name = "shellcheck"

    @rule(r"In (?P<path>.+) line (?P<line>\d+):$")
    def source_line(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not re.match(_MARK, lines.peek(1) or ""):
            return NOT_MINE
        marks = [re.match(_MARK, text) for text in lines.take() and lines.take_while(_MARK)]
        if lines.take_while(r"Did you mean:$", blanks=True):
            lines.take_while(".")
        lines.take_while(r"For more information:$|  https://www\.shellcheck\.net/wiki/", blanks=True)
        block = lines.block()
        for mark in filter(None, marks):
            level, place = level_of(mark["level"] or "warning"), (found["path"], found["line"], len(mark["before"]) + 1)
            self.diagnostic(level, mark["message"], *place, mark["rule"], block=block, fails=True)
        return None

    @rule(
        r"(?P<path>(?:[A-Za-z]:)?[^:]++):(?P<line>\d+):(?P<column>\d+): (?P<level>error|warning|note): "
        r"(?P<message>.*) \[(?P<rule>SC\d+)\]$"
    )
    def one_line(self, found: re.Match[str], _lines: Lines) -> None:
        level = level_of(found["level"])
        self.diagnostic(level, *found.group("message", "path", "line", "column", "rule"), fails=True)

    @rule(r"[^:]++: (?P<message>[^:]++: open(?:Binary)?File: .*)")
    def unreadable(self, found: re.Match[str], _lines: Lines) -> None:
        self.run_error(Result(self.name, message=found["message"]))


READER = ShellCheck
