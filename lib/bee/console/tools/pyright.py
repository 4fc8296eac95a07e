"""Pyright. The rule's name ends the last line of a message."""

import re

from bee.console.lines import Lines
from bee.console.reader import Reader, level_of, rule
from bee.findings.result import Result

_SAID = r" *+((?:[A-Za-z]:)?[^\s:][^:]*+)(?::(\d+):(\d+) -|(?<=\.py):) (error|warning|information): (.+)"


class Pyright(Reader):
    name = "pyright"

    def __init__(self) -> None:
        super().__init__()
        self._has_errors = False

    @rule(rf"(?=  |\S++(?<=\d) - ){_SAID}")
    def finding(self, found: re.Match[str], lines: Lines) -> None:
        path, line, column, level, start = found.groups()
        lines.take_before([text.strip() for text in lines.before(1)] == [path])
        details = lines.take_while(lambda text: re.match(r"\s{3}|\xa0", text) and not re.match(_SAID, text))
        message = "\n".join([start, *(text.strip() for text in details)])
        name = re.search(r" \((report\w+)\)$", message)
        self._has_errors |= level == "error"
        self.diagnostic(
            level_of(level), message[: name.start()] if name else message, path, line, column, name and name[1]
        )

    @rule(r"(\d+) errors?, \d+ warnings?, \d+ (?:informations?|notes?)$")
    def count(self, found: re.Match[str], lines: Lines) -> None:
        if int(found[1]) and not self._has_errors:
            self.run_error(Result(self.name, message=lines.text), echo=True)
        self._has_errors = False


READER = Pyright
