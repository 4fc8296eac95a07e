"""Texts of which a pattern's every match holds one. Looking for those is far quicker than matching."""

import re
from collections.abc import Iterator

_MOST_LITERALS = 8
# Only syntax that is known here: any other leaves a gap between tokens, and the pattern goes unfiltered.
_TOKEN = re.compile(
    r"""(?P<literal>[^\\\[(){|.^$*+?\n]|\\[^0-9A-Za-z\n])
      | (?P<any>[.^$]|\\[AbBdDsStwWZ]|\[\^?(?:[^\\\[\]]|\\.)+\])
      | (?P<repeat>(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?)
      | (?P<open>\((?:\?:|(?![?*])))
      | (?P<close>\))
      | (?P<bar>\|)""",
    re.VERBOSE,
)
Token = tuple[str, str]


def _tokens(pattern: str) -> list[Token] | None:
    tokens = [(found.lastgroup or "", found[0]) for found in _TOKEN.finditer(pattern)]
    return tokens if sum(len(text) for _, text in tokens) == len(pattern) else None


def plain_texts(pattern: str) -> list[str]:
    """The texts, if the pattern is no more than one text or a choice of some."""
    tokens = _tokens(pattern)
    if not tokens or any(kind not in ("literal", "bar") for kind, _ in tokens):
        return []
    return required_literals(pattern)


def required_literals(pattern: str) -> list[str]:
    """Empty if none are known."""
    tokens = _tokens(pattern)
    if tokens is None or sum(kind == "open" for kind, _ in tokens) > 50:
        return []
    return _of_group(iter(tokens))


def _of_group(tokens: Iterator[Token]) -> list[str]:
    """Takes the tokens up to the group's end."""
    # For each branch, its parts: a character, the literals of a group, or nothing known.
    branches: list[list[str | list[str]]] = [[]]
    for kind, text in tokens:
        parts = branches[-1]
        if kind == "close":
            break
        if kind == "bar":
            branches.append([])
        elif kind == "repeat":
            if parts and not re.match(r"\+|\{0*[1-9]", text):
                parts.pop()
            parts.append([])
        else:
            parts.append(text[-1] if kind == "literal" else _of_group(tokens) if kind == "open" else [])
    chosen = [_best_of(parts) for parts in branches]
    literals = list(dict.fromkeys(literal for choice in chosen for literal in choice))
    return literals if all(chosen) and len(literals) <= _MOST_LITERALS else []


def _best_of(parts: list[str | list[str]]) -> list[str]:
    choices, run = [], ""
    for part in [*parts, []]:
        if isinstance(part, str):
            run += part
        else:
            choices += [[run] if run else [], part]
            run = ""
    return max(choices, key=lambda choice: (min(map(len, choice), default=0), -len(choice)))
