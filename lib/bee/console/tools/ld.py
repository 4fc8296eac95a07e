"""Linkers: GNU ld, gold, lld, mold and Apple's."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.findings.libraries import is_library_path
from bee.findings.result import Result

_LINKER = r"\s*+(?:\S*[/\\-])?(?:ld(?:\d\d)?(?:\.(?:bfd|gold|lld))?|lld(?:-link)?|mold)(?:\.exe)?: "
_SYMBOL = r"(?:more )?(?:undefined references? to|multiple definition of) "
_SOURCE = (
    r"(?<![^\s:(])(?P<path>(?:[A-Za-z]:[\\/])?[^\s:()]+\.(?!(?:o|obj|a|so|lib)\b)[A-Za-z+]+)"
    r"(?![^:)\s])(?::(?P<line>\d+))?"
)
_HARMLESS = r"(?i:note: )|skipping incompatible|DWARF error|(?:\S+ ){1,2}(?:in function|previous definition here)"
_CLOSING = r"symbol\(s\) not found|\d+ duplicate symbols?|final link failed|(?:error: )?too many errors"


def _place_in(text: str) -> tuple[str | None, str | None]:
    """The source file among the names of objects and sections. lld gives the full path last."""
    places = [it for it in re.finditer(_SOURCE, text[:1000]) if not is_library_path(it["path"])]
    best = max(reversed(places), key=lambda it: bool(it["line"]), default=None)
    return (best["path"], best["line"]) if best else (None, None)


def _told(place: tuple[str | None, str | None]) -> str:
    return ":".join(filter(None, place))


class Linker(Reader):
    name = "ld"

    @rule(rf"{_LINKER}(?P<where>(?:\S++ ){{1,2}}?)(?P<message>{_SYMBOL}.*)")
    @rule(rf"\s*+(?P<where>[^\s:]*+:\S*+ (?:error: )?|\S+:function .*: error: )(?P<message>{_SYMBOL}[`'‘].*)")
    def symbol(self, found: re.Match[str], lines: Lines) -> None:
        message, _, first = found["message"].partition("; ")
        if message.startswith("more "):
            return
        if re.search(r"(?:first defined|previous definition) here$", lines.peek() or "") and not first:
            first = re.sub(f"^{_LINKER}", "", lines.take()[0])
        path, line = _place_in(found["where"])
        if not path and (holder := re.search(r"(?<!\S)(\S+\.o(?:bj)?\)?):", found["where"])):
            message += f"\nin {holder[1]}"
        if first:
            message += f"\nfirst defined in {_told(_place_in(first)) or first.partition(':')[0]}"
        self.diagnostic("error", message, path, line)

    @rule(rf"{_LINKER}error: (?P<message>(?:undefined|duplicate) (?:\w+ )?symbol: .*)")
    def listed_symbol(self, found: re.Match[str], lines: Lines) -> None:
        details = [text.strip()[3:].strip() for text in lines.take_while(r"\s*>>>")]
        places = [_place_in(text) for text in details if text.startswith(("referenced by", "defined at"))]
        message = found["message"] + "".join(f"\n{text}" for text in details if text.startswith("did you mean"))
        if message.startswith("duplicate") and len(places) > 1 and places[0][0]:
            message += f"\nfirst defined in {_told(places.pop(0))}"
        self.diagnostic("error", message, *(places[0] if places else ()))

    @rule(r"\s*+(?:ld: )?Undefined symbols(?: for architecture \w+)?:$")
    def apple_undefined(self, _found: re.Match[str], lines: Lines) -> bool | None:
        heading = r'(\s+)"?(.+?)"?, referenced from:$'
        if not re.match(heading, lines.peek() or ""):
            return NOT_MINE
        while symbol := re.match(heading, lines.peek() or ""):
            users = [text.strip() for text in (lines.take() and lines.take_while(symbol[1] + " "))]
            self.diagnostic("error", "\nreferenced from ".join([f"undefined symbol: {symbol[2]}", *users[:1]]))
        return None

    @rule(r"\s*+duplicate symbol '?(?P<symbol>.+?)'? in:$")
    def apple_duplicate(self, found: re.Match[str], lines: Lines) -> None:
        objects = [text.strip() for text in lines.take_while(r"\s+\S.*\.o\)?$")]
        self.diagnostic("error", f"duplicate symbol: {found['symbol']}\nin {', '.join(objects)}")

    @rule(r"\s*+collect\d(?:\.exe)?: (?:(?:fatal )?error: )?(?P<message>.+)")
    def collect(self, found: re.Match[str], _lines: Lines) -> None:
        self.run_error(Result(self.name, message=found["message"]), echo=found["message"].startswith("ld returned"))

    @rule(r"\s*+\S+\.o\)?: In function [`‘]")
    def function(self, _found: re.Match[str], _lines: Lines) -> None:
        """Before binutils 2.31, this line lacked the linker's name."""

    @rule(rf"{_LINKER}(?P<message>\S++ .+)")
    def other(self, found: re.Match[str], lines: Lines) -> None:
        message = found["message"]
        lines.take_while(r"\s*>>>")
        if warning := re.match(r"((?:\S++ )?)warning: (.+)", message):
            self.diagnostic("warning", warning[2], *_place_in(warning[1]))
        elif not re.match(_HARMLESS, message):
            result = Result(self.name, message=re.sub("^(?:fatal )?error: ", "", message))
            self.run_error(result, echo=bool(re.match(_CLOSING, message)))


READER = Linker
