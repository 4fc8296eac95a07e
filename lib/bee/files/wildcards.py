"""git's wildcards as regular expressions: pathspec is slow to import, and differs from git on brackets.

Nothing here backtracks from one star into another. What stands between two stars has a fixed length, in characters
or in names, so its first place is as good as any later one, and an atomic group commits to it.
"""

import re

_CLASSES = {
    "alnum": "a-zA-Z0-9", "alpha": "a-zA-Z", "blank": r" \t", "cntrl": r"\x00-\x1f\x7f", "digit": "0-9",
    "graph": "!-~", "lower": "a-z", "print": " -~", "punct": r"!-/:-@\[-`{-~", "space": r" \t\n\r", "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}  # fmt: skip
_CLASS = r"\[:([^]]{0,32}):\]"
_MEMBER = rf"(?s){_CLASS}|\\?(.)(?:-\\?(.))?"
_RANGE_END = r"(?:-(?:\\.|[^]\\]))?+"
_MEMBERS = rf"(?:\]{_RANGE_END})?+(?:{_CLASS}|(?:\\.|[^]\\]){_RANGE_END})*+"
_PIECE = (
    rf"(?s)(?P<slash>\\?/)|(?P<stars>\*+)|(?P<one>\?)|\[(?P<negated>[!^]?+)(?P<members>{_MEMBERS})\]"
    r"|\\(?P<escaped>.)|(?P<plain>[^*?[\\/]+)|."
)
_FOLDERS = "(?:[^/]*+/)*?"


def expression_of(pattern: str, *, spelled: bool = False) -> str:
    """For a pattern without its leading `!` and its outer slashes. Raises ValueError if it is malformed.

    With `spelled`, a name with brackets also matches itself, as the folder `[id]` of a web application.
    """
    names: list[list[re.Match[str]]] = [[]]
    for piece in re.finditer(_PIECE, pattern):
        if piece.lastgroup is None:
            raise ValueError("a bracket or an escape is not closed")
        if piece.lastgroup == "slash":
            names.append([])
        else:
            names[-1].append(piece)
    # The names between one `**` and the next, each with its slash.
    runs: list[list[str]] = [[]]
    for name in names:
        if len(name) == 1 and name[0][0].startswith("**"):
            runs.append([])
        elif spelled and any(piece.lastgroup == "members" for piece in name):
            runs[-1] += [rf"(?>(?:{_name(name, spelled=True)}|{_name(name)})(?![^/]))", "/"]
        else:
            runs[-1] += [_name(name), "/"]
    *earlier, last = runs
    ending = "".join(last[:-1]) if last else ".+"
    if earlier:
        middle = "".join(f"(?>{_FOLDERS}{''.join(run)})" for run in earlier[1:] if run)
        ending = "".join(earlier[0]) + middle + _FOLDERS * bool(last) + ending
    return f"(?s:{ending})"


def _name(pieces: list[re.Match[str]], spelled: bool = False) -> str:
    runs: list[list[str]] = [[]]
    for piece in pieces:
        if piece.lastgroup == "stars":
            runs.append([])
        elif piece.lastgroup == "one":
            runs[-1].append("[^/]")
        elif piece.lastgroup != "members":
            runs[-1].append(re.escape(piece["escaped"] or piece[0]))
        elif not spelled:
            runs[-1].append(f"(?!/)[{'^' * bool(piece['negated'])}{re.sub(_MEMBER, _member, piece['members'])}]")
        elif re.fullmatch(r".-.", piece["members"]) and piece["members"][0] > piece["members"][2]:
            raise ValueError(f"{piece[0]} runs backwards")
        else:
            runs[-1].append(re.escape(piece[0]))
    first, *others = map("".join, runs)
    return first + "".join(f"(?>[^/]*?{run})" for run in others[:-1]) + "".join(f"[^/]*{run}" for run in others[-1:])


def _member(found: re.Match[str]) -> str:
    name, first, last = found.groups()
    if name is None:
        # To git, a range that runs backwards is its first character.
        return re.escape(first) + (f"-{re.escape(last)}" if last and last > first else "")
    if name not in _CLASSES:
        raise ValueError(f"{found[0]} is no class")
    return _CLASSES[name]
