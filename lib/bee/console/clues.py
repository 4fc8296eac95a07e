"""Writing `clues.json`: for each rule, a few texts of which every line that it matches has at least one.

Compiling the rules takes longer than reading most logs, and trying them all on a line takes ten times as long as
looking for their clues. `make generate` runs this; nothing does when a log is read.
"""

import json
import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from bee.console.registry import load_reader, reader_files
from bee.console.rules import LINE_START

# One element of a pattern, as the standard library parses it: the name of its kind, and its parts.
_Node = tuple[str, Any]

_MOST_STARTS = 60
_LONGEST_CLUE = 16


def clues_file() -> str:
    readers = {name: load_reader(name) for name in reader_files()}
    # The patterns for any tool's lines are the loosest of all.
    names = sorted(readers, key=lambda it: (readers[it].is_fallback, readers[it].is_fallback and not readers[it].name))
    rows = [[name, at, False, clues_of(it.pattern)] for name in names for at, it in enumerate(readers[name].rules())]
    rows += [[name, at, True, clues_of(it)] for name in names for at, it in enumerate(readers[name].routine)]
    return "[\n" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) + "\n]\n"


def clues_of(pattern: str) -> list[str]:
    """All digits are 0. A clue that starts with LINE_START stands first in its line, after any indentation."""
    clues = _cheapest(import_module("re._parser").parse(pattern), at_start=True)
    return sorted(clue for clue in clues if not any(other != clue and other in clue for other in clues))


def _cheapest(parsed: Any, at_start: bool = False) -> set[str]:
    nodes = list(_nodes(parsed))
    choices = [{LINE_START + start for start in _starts(nodes)} if at_start else {""}]
    text = ""
    for index, (kind, parts) in enumerate(nodes):
        letters = _letters(kind, parts)
        text = text + letters[0] if len(letters) == 1 else ""
        choices.append({text[-_LONGEST_CLUE:]})
        if kind == "BRANCH":
            choices.append({clue for branch in parts[1] for clue in _cheapest(branch, at_start and index == 0)})
        elif kind == "ASSERT":
            choices.append(_cheapest(parts[1]))
        elif len(letters) > 1:
            choices.append(set(letters))
    return min(choices, key=lambda clues: sum(sorted(map(_cost, clues))))


def _cost(clue: str) -> float:
    """That of searching for it, and of the lines that have it by chance. Digits and spaces are everywhere."""
    said = sum(1 if letter in "0 " else 2 if letter.isascii() else 8 for letter in clue.removeprefix(LINE_START))
    return 0.01 + 200 / 2**said if clue.startswith(LINE_START) else 1 + 400 / 1.6**said


def _nodes(parsed: Any) -> Iterator[_Node]:
    """Without groups, and with `a+` as `aa*a`, in which one `a` may stand for both."""
    for kind, parts in parsed:
        if kind.name == "ATOMIC_GROUP":
            yield from _nodes(parts)
        elif kind.name == "SUBPATTERN" and not parts[1] & re.IGNORECASE:
            yield from _nodes(parts[3])
        elif kind.name.endswith("_REPEAT") and parts[0] > 0:
            yield from (*_nodes(parts[2]), ("MORE", None), *_nodes(parts[2]))
        elif kind.name.endswith("_REPEAT"):
            yield "OPTIONAL" if parts[1] == 1 else "ANY_NUMBER", parts[2]
        elif kind.name not in ("ASSERT_NOT", "AT"):
            yield kind.name, parts


def _letters(kind: str, parts: Any) -> list[str]:
    """The characters that it matches, if it matches one of a few."""
    if kind == "LITERAL":
        return [re.sub("[1-9]", "0", chr(parts))]
    if kind == "CATEGORY" and parts.name == "CATEGORY_DIGIT":
        return ["0"]
    members = [_letters(member.name, it) for member, it in parts] if kind == "IN" else []
    return [letter for letters in members for letter in letters] if all(members) else []


def _starts(nodes: list[_Node], start: str = "") -> set[str]:
    """How a line that matches may begin, after its indentation."""
    if not nodes or len(start) >= _LONGEST_CLUE:
        return {start}
    (kind, parts), *rest = nodes
    if not start and _is_space(kind, parts):
        return _starts(rest[1:] if rest[:1] == [("MORE", None)] else rest)
    if kind in ("BRANCH", "OPTIONAL"):
        branches = parts[1] if kind == "BRANCH" else [parts, []]
        starts = {it for branch in branches for it in _starts([*_nodes(branch), *rest], start)}
    else:
        starts = {it for letter in _letters(kind, parts) for it in _starts(rest, (start + letter).lstrip())}
    return starts if 0 < len(starts) <= _MOST_STARTS else {start}


def _is_space(kind: str, parts: Any) -> bool:
    if kind == "ANY_NUMBER":
        return all(_is_space(*node) for node in _nodes(parts))
    if kind == "IN":
        return all(_is_space(member.name, it) for member, it in parts)
    return chr(parts).isspace() if kind == "LITERAL" else kind == "CATEGORY" and parts.name == "CATEGORY_SPACE"
