"""git's wildcards as regular expressions: pathspec is slow to import, and differs from git on brackets."""

import re

_CLASSES = {
    "alnum": "a-zA-Z0-9", "alpha": "a-zA-Z", "blank": r" \t", "cntrl": r"\x00-\x1f\x7f", "digit": "0-9",
    "graph": "!-~", "lower": "a-z", "print": " -~", "punct": r"!-/:-@\[-`{-~", "space": r" \t\n\r", "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}  # fmt: skip
_PIECE = (
    r"(?s)(?P<folders>(?:(?<![^/])\*\*+/)+)|(?P<everything>(?<![^/])\*\*+\Z)|(?P<name>\*+)|(?P<one>\?)"
    r"|\[(?P<negated>[!^]?+)(?P<members>\]?+(?:\[:\w+:\]|\\.|[^]\\])*+)\]|\\(?P<escaped>.)|(?P<plain>[^*?[\\]+)|."
)
_WILDCARDS = {"folders": "(?:.*/)?", "everything": ".+", "name": "[^/]*", "one": "[^/]"}


def expression_of(pattern: str) -> str:
    """For a pattern without its leading `!` and its outer slashes. Raises ValueError if it is malformed."""
    return f"(?s:{re.sub(_PIECE, _translated, pattern)})"


def _translated(piece: re.Match[str]) -> str:
    if piece.lastgroup is None:
        raise ValueError("a bracket or an escape is not closed")
    if piece.lastgroup == "members":
        members = re.sub(r"(?s)\[:(\w+):\]|\\?(.)(?:-\\?(.))?", _member, piece["members"])
        return f"(?!/)[{'^' * bool(piece['negated'])}{members}]"
    return _WILDCARDS.get(piece.lastgroup) or re.escape(piece[piece.lastgroup])


def _member(found: re.Match[str]) -> str:
    name, first, last = found.groups()
    if (name and name not in _CLASSES) or (last and last < first):
        raise ValueError(f"{found[0]} is no class or range")
    return _CLASSES[name] if name else re.escape(first) + (f"-{re.escape(last)}" if last else "")
