"""A change in pieces that each lie in one declaration. git's hunks join what is merely close."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from msgspec import Struct

from bee.code.declarations.nesting import declarations_in
from bee.code.graph.suite import Suite
from bee.code.graph.walks import TOP, Name, Node, Part
from bee.code.sources.languages import language_of
from bee.code.syntax.parsing import parse
from bee.diffs.declarations import indent_of
from bee.diffs.records import HunkRecord
from bee.impact.change import ChangedFile

# `none` is for comments and layout.
Effect = Literal["code", "docstring", "none"]

_STRING = r'''"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|`(?:\\.|[^`\\])*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\''''
# White space matters in a regular expression, and after JavaScript's `return`.
_SPACED = r"(?:[(=,:!&|?~]|\breturn)\s*/(?![/*])(?:\\.|[^/\\\n])+/|\breturn[ \t]*\n"
# Comments that a tool obeys are code.
_DIRECTIVE = r"(?!!|go:|\s*\+build|\s*@(?:ts|jest|vitest|jsx)|.*coding[:=]|\s*frozen_string|/ <reference)"
_HASH_TOKEN = re.compile(rf"\s*(?<!\S)#{_DIRECTIVE}.*|({_STRING}|{_SPACED}|\n[ \t]*(?=[^\s#])|\w+|\S)")
_SLASH_TOKEN = re.compile(rf"(?<!\S)(?://{_DIRECTIVE}.*|/\*(?s:.*?)\*/)|({_STRING}|{_SPACED}|(?m:^#.*)|\w+|\S)")
_WORD = re.compile(r"[\w$]+")


class Edit(Struct, eq=False):
    """`text` has its changed lines with their marks. `part` is None in a file that the graph does not hold.

    `lost` are names that it no longer declares or imports. It is `misplaced` if the file does not have its lines.
    """

    path: str
    line: int | None = None
    end_line: int | None = None
    text: str = ""
    part: Part | None = None
    lost: frozenset[str] = frozenset()
    effect: Effect = "code"
    is_misplaced: bool = False

    def targets(self) -> list[Node]:
        return [*filter(None, [self.part]), *map(Name, sorted(self.lost))]


class _ChangedLine(Struct):
    """A removed line has the number of the line that now follows it."""

    mark: str
    text: str
    number: int


def edits_of(file: ChangedFile, suite: Suite) -> Iterator[Edit]:
    diff, path = file.diff, file.diff.path
    is_known = path in suite.project.paths
    if diff.status == "renamed" and diff.old_path:
        part = Part(path) if is_known else None
        yield Edit(path, text=f"renamed from {diff.old_path}", part=part, lost=_names_of_module(diff.old_path))
    hunks = [_lines_of(hunk) for hunk in file.hunks]
    if is_known and (file.is_untracked or diff.status == "copied" or (diff.kind and not hunks)):
        hunks = [[_ChangedLine("+", text, number) for number, text in enumerate(suite.lines(path), 1)]]
    if diff.status == "deleted":
        lines = [it for lines in hunks for it in lines]
        lost = _names_of_module(path) | _declared_in(path, [it.text for it in lines])
        yield Edit(path, text=_text_of(lines) or "deleted", lost=lost if language_of(path) else frozenset())
    elif not hunks and diff.status != "renamed":
        yield Edit(
            path,
            text=diff.kind or (f"mode {diff.mode}" if diff.mode else diff.status),
            part=Part(path) if is_known else None,
        )
    else:
        for lines in hunks:
            yield from _split(path, lines, suite) if is_known else [_edit(path, lines)]


def _lines_of(hunk: HunkRecord) -> list[_ChangedLine]:
    """With the context between its changes, and none around them."""
    marked = [("-" if "-" in it[: hunk.parents] else "+" if "+" in it[: hunk.parents] else " ", it[hunk.parents :])
              for it in hunk.text.split("\n") if not it.startswith("\\")]  # fmt: skip
    marks = "".join(mark for mark, _ in marked)
    before = len(marks) - len(marks.lstrip())
    # The `line` of a hunk that only removes is the one before.
    is_after_line = not marks.strip().strip("-") and (before > 0 or (hunk.line or 1) > 1)
    number, lines = (hunk.line or 1) + is_after_line, []
    for mark, text in marked[before : len(marks.rstrip())]:
        lines.append(_ChangedLine(mark, text.removesuffix("\r").removeprefix("\ufeff"), number))
        number += mark != "-"
    return lines


def _text_of(lines: list[_ChangedLine]) -> str:
    return "\n".join(it.mark + it.text for it in lines)


def _edit(path: str, lines: list[_ChangedLine]) -> Edit:
    kept = [it.number for it in lines if it.mark != "-"] or [max(lines[0].number - 1, 1)]
    return Edit(path, kept[0], kept[-1], _text_of(lines))


def _split(path: str, lines: list[_ChangedLine], suite: Suite) -> Iterator[Edit]:
    source = suite.lines(path)
    if any(
        it.mark != "-" and [it.text.strip()] != [now.strip() for now in source[it.number - 1 : it.number]]
        for it in lines
    ):
        edit = _edit(path, lines)
        edit.part, edit.is_misplaced = suite.part_at(path, edit.line or 1), True
        yield edit
        return
    for part, group in groupby(_with_owners(path, lines, suite), lambda it: it[0]):
        indexes = [index for _, index in group]
        own = lines[indexes[0] : indexes[-1] + 1]
        edit = _edit(path, own)
        edit.part, edit.effect = part, _effect(part, own, suite)
        if edit.effect == "code":
            edit.lost = _lost_in(part, own, suite)
        yield edit


def _with_owners(path: str, lines: list[_ChangedLine], suite: Suite) -> Iterator[tuple[Part, int]]:
    """The index of each changed line. Removed lines go with those that replace them, and blank ones with none."""
    for is_changed, group in groupby(range(len(lines)), lambda index: lines[index].mark != " "):
        run = list(group)
        filled = [index for index in run if lines[index].text.strip()] or run
        added = {index: suite.part_at(path, lines[index].number) for index in filled if lines[index].mark == "+"}
        removed = [index for index in filled if index not in added]
        if not is_changed:
            continue
        owners = dict(added)
        if removed:
            former = _former_owner(path, lines[removed[0]], suite)
            first = next(iter(added), None)
            is_replaced = first is not None and indent_of(lines[first].text) >= indent_of(lines[removed[0]].text)
            owners |= dict.fromkeys(removed, added[first] if first is not None and is_replaced else former)
        yield from ((owners[index], index) for index in filled)


def _former_owner(path: str, removed: _ChangedLine, suite: Suite) -> Part:
    """Of a line that is gone: the declaration before it, if it was indented as a part of that."""
    source, declarations = suite.lines(path), suite.project.file(path).facts.declarations
    if removed.text.lstrip().startswith(("@", "#[")):
        return suite.part_at(path, removed.number)
    before = next((at for at in range(min(removed.number - 1, len(source)), 0, -1) if source[at - 1].strip()), 0)
    part = suite.part_at(path, before)
    while part.declaration != TOP:
        it = declarations[part.declaration]
        if removed.number <= it.end_line or indent_of(source[it.line - 1]) < indent_of(removed.text):
            break
        is_top = it.parent is None or declarations[it.parent].kind == "namespace"
        part = Part(path, TOP if it.parent is None or is_top else it.parent)
    return part


def _before_and_after(part: Part, lines: list[_ChangedLine], suite: Suite) -> tuple[str, str]:
    """The declaration around an edit or, at the top level, the file."""
    source = suite.lines(part.path)
    first, last = suite.span_of(part)
    start, end = lines[0].number - 1, lines[-1].number - (lines[-1].mark == "-")
    above, below = source[first - 1 : start], source[end:last]
    old, new = ([it.text for it in lines if it.mark != mark] for mark in "+-")
    return "\n".join([*above, *old, *below]), "\n".join([*above, *new, *below])


def _effect(part: Part, lines: list[_ChangedLine], suite: Suite) -> Effect:
    family = suite.project.file(part.path).family
    token = _HASH_TOKEN if family in ("python", "ruby") else _SLASH_TOKEN
    texts = _before_and_after(part, lines, suite)
    # Go compares what an example prints with a comment, and a here-document's lines may look like comments.
    if re.search(r"(?i)// (?:unordered )?output:|<<[<~-]['\"]?\w", texts[1]):
        return "code"
    old, new = ([it for it in token.findall("\n" + text.replace("\r", "")) if it] for text in texts)
    if old == new:
        return "none"
    return "docstring" if family == "python" and _without_docstrings(old) == _without_docstrings(new) else "code"


def _without_docstrings(tokens: list[str]) -> list[str]:
    kept: list[str] = []
    for token in tokens:
        opens_block = kept[-2:-1] in ([], [":"]) and kept[-1:] and kept[-1].startswith("\n")
        if opens_block and token.startswith(('"""', "'''")):
            kept.pop()
        else:
            kept.append(token)
    return kept


def _lost_in(part: Part, lines: list[_ChangedLine], suite: Suite) -> frozenset[str]:
    """What the removed lines declared, unless it still is."""
    removed = set(_WORD.findall("\n".join(it.text for it in lines if it.mark == "-")))
    declarations = suite.project.file(part.path).facts.declarations
    if not removed - set(_WORD.findall("\n".join(it.text for it in lines if it.mark == "+"))):
        return frozenset()
    source = suite.lines(part.path)
    start, end = lines[0].number - 1, lines[-1].number - (lines[-1].mark == "-")
    old = _declared(part.path, [*source[:start], *(it.text for it in lines if it.mark != "+"), *source[end:]])
    return frozenset(old[it] for it in old.keys() - {it.qualified for it in declarations} if old[it] in removed)


def _declared(path: str, lines: list[str]) -> dict[str, str]:
    """Names by their qualified ones."""
    language = language_of(path)
    found = declarations_in(parse(language, "\n".join(lines).encode())) if language else []
    return {it.declaration.qualified: it.declaration.name for it in found}


def _declared_in(path: str, lines: list[str]) -> frozenset[str]:
    """What a deleted file declared at its top level, or on types that are declared elsewhere."""
    declared = _declared(path, lines)
    return frozenset(name for qualified, name in declared.items() if qualified.rpartition(".")[0] not in declared)


def _names_of_module(path: str) -> frozenset[str]:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return frozenset(folders[-1:] if stem in ("__init__", "index", "mod") else [stem])
