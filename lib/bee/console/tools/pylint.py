"""Pylint, which fails on a message of any category but information."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.findings.records import SarifLevel

_PLACE = r"(?P<path>(?:[A-Za-z]:)?[^\s:]++):(?P<line>\d+):"
_CODE = r"(?P<category>[FEWCRI])\d{4}"
_LEVELS: dict[str, SarifLevel] = {"F": "error", "E": "error", "W": "warning"}
# These quote source below the message, and name themselves only at its end.
_QUOTING = r"Similar lines in \d+ files|.*:$"
_SYMBOL = r" \(([a-z][a-z-]+)\)$"


class Pylint(Reader):
    name = "pylint"

    def __init__(self) -> None:
        super().__init__()
        self._module_path = ""

    @rule(r"\*{13} Module (\S+)$")
    def heading(self, found: re.Match[str], _lines: Lines) -> None:
        self._module_path = found[1].replace(".", "/") + ".py"

    @rule(rf"{_PLACE}(?P<column>\d+): {_CODE}: (?P<message>.+)")
    @rule(rf"{_PLACE} \[{_CODE}(?:\((?P<symbol>[\w-]+)\))?, [^\]]*\] (?P<message>.+)")
    @rule(r"(?P<category>[FEWCRI]): *(?P<line>\d+), *(?P<column>\d+): (?P<message>.+)")
    def finding(self, found: re.Match[str], lines: Lines) -> bool | None:
        """The last is the form of Pylint 1, which names only the module."""
        groups = found.groupdict("")
        if not (path := groups.get("path", self._module_path)):
            return NOT_MINE
        said = [found["message"]]
        if re.match(_QUOTING, said[0]):
            end = next((at for at in range(200) if re.search(_SYMBOL, lines.peek(at) or "")), None)
            said += [] if end is None or re.match(_PLACE, lines.peek(end) or "") else lines.take(end + 1)
        message = "\n".join(said)
        symbol = re.search(_SYMBOL, message)
        self.diagnostic(
            _LEVELS.get(found["category"], "note"),
            message[: symbol.start()] if symbol else message,
            path,
            found["line"],
            int(groups["column"]) + 1 if "column" in groups else None,
            symbol[1] if symbol else groups.get("symbol"),
            fails=found["category"] != "I",
        )
        return None

    @rule(r"Your code has been rated at -?\d")
    def rating(self, _found: re.Match[str], lines: Lines) -> None:
        lines.take_before("".join(lines.before(1)).startswith("---"))


READER = Pylint
