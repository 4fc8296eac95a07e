"""ESLint's stylish, unix and compact formats, and its own failures."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, level_of, rule
from bee.console.tools._javascript import failure
from bee.findings.result import Result

_PLACE = r"(?P<line>\d+):(?P<column>\d+)"
_ROW = rf" *{_PLACE}  +(?P<level>error |warning |Error:|Warning:) +(?P<message>\S.*)"
_RULE = r"(?<! )  ++(\()?(@?[a-z][\w@/-]*)\)?$"
_PATH = r"(?:[A-Za-z]:)?[^\s:][^:]*\.\w+$|<text>$"
_LONGEST_MESSAGE = 40


class Eslint(Reader):
    name = "eslint"

    def __init__(self) -> None:
        super().__init__()
        self._path = ""

    @rule(_ROW)
    def stylish(self, found: re.Match[str], lines: Lines) -> bool | None:
        if re.match(_PATH, "".join(lines.before(1)).strip()):
            self._path = lines.take_before(1)[0].strip()
        if not self._path:
            return NOT_MINE
        message = found["message"]
        if not re.search(_RULE, message) and (length := _rest_of_message(lines)):
            message = "\n".join([message, *lines.take(length)])
        named = re.search(_RULE, message)
        message, name = (message[: named.start()], named[2]) if named else (message, None)
        # yamllint has the same rows, with its rules in brackets.
        self.name = "yamllint" if named and named[1] else Eslint.name
        self.diagnostic(level_of(found["level"]), message, self._path, found["line"], found["column"], name)
        return None

    @rule(
        rf"(?P<path>(?:[A-Za-z]:)?[^\s:]++):{_PLACE}: (?P<message>.+) \[(?P<level>Error|Warning)(?:/(?P<rule>\S+))?\]$"
    )
    @rule(
        r"(?P<path>(?:[A-Za-z]:)?[^\s:]++): line (?P<line>\d+), col (?P<column>\d+), (?P<level>Error|Warning) - "
        r"(?P<message>.+?)(?: \((?P<rule>[\w@/-]+)\))?$"
    )
    def one_line(self, found: re.Match[str], _lines: Lines) -> None:
        self.diagnostic(level_of(found["level"]), *found.group("message", "path", "line", "column", "rule"))

    @rule(r"✖ (?P<said>\d+ problems? \((?P<errors>\d+) errors?, \d+ warnings?\))$")
    def summary(self, found: re.Match[str], lines: Lines) -> None:
        lines.take_while(r"  \d+ errors?(?: and|,) \d+ warnings? potentially fixable")
        if int(found["errors"]) and not self._path:
            self.run_error(Result(self.name, message=found["said"]), echo=True)
        self._path = ""

    @rule(r"ESLint found too many warnings")
    def too_many_warnings(self, _found: re.Match[str], lines: Lines) -> None:
        self.run_error(Result(self.name, message=lines.text))

    @rule(r"Oops! Something went wrong! :\($")
    def crashed(self, _found: re.Match[str], lines: Lines) -> None:
        lines.take_while(r"$|ESLint: \d")
        self.run_error(failure(self.name, lines.take_while(r"(?!npm |error Command|g?make\b).") or [lines.text]))


def _rest_of_message(lines: Lines) -> int:
    """The rule's name stands after the last line of a message."""
    for offset in range(_LONGEST_MESSAGE):
        if (line := lines.peek(offset)) is None or re.match(rf"{_ROW}|✖ ", line):
            break
        if re.search(rf"\S{_RULE}", line):
            return offset + 1
    return 0


READER = Eslint
