"""The syntax tree of a file, and which of its lines could not be read."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct

from bee.code.sources.languages import Language, cursor
from bee.code.syntax.draft import Draft, Span
from bee.stream.problems import Issue

if TYPE_CHECKING:
    from tree_sitter import Node


class Parsed(Struct):
    # That of the tree, which a component's script may name.
    language: Language
    root: "Node"
    # The text that the tree's bytes count in. It has the file's lines, perhaps with more spaces.
    code: bytes
    # Lines, counted from 1: those with syntax errors, and those of macros whose declarations are not in the tree.
    damaged: list[Span] = []
    unexpanded: list[Span] = []
    # Bytes that are code but not in the tree, such as the expressions in a template.
    loose: list[Span] = []

    def syntax_error(self, path: str, damaged: list[Span] | None = None) -> Issue | None:
        spans = self.damaged if damaged is None else damaged
        if not spans:
            return None
        listed = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in spans[:3])
        more = f" and {len(spans) - 3} more" * (len(spans) > 3)
        where = "this line" if len(spans) == 1 and spans[0][0] == spans[0][1] else f"lines {listed}{more}"
        return Issue(
            "syntax-error", f"a syntax error, or syntax unknown to the parser; read {where}", path, spans[0][0]
        )

    def macro_items(self, path: str) -> Issue | None:
        message = "what this macro declares is not listed, for it is not written as plain Rust"
        return Issue("unexpanded-macro", message, path, self.unexpanded[0][0]) if self.unexpanded else None


def parse(language: Language, code: bytes) -> Parsed:
    draft = Draft(language, code)
    loose: list[Span] = []
    unexpanded: list[Span] = []
    if language.is_component:
        from bee.code.syntax.components import scripts_of

        draft = scripts_of(draft)
    elif language.family == "rust":
        from bee.code.syntax.rust_macros import with_items_of_macros

        draft, unexpanded = with_items_of_macros(draft)
    if language.family in ("c", "kotlin") or draft.root.has_error:
        from bee.code.syntax.respellings import respelled

        draft = respelled(draft)
    damaged: list[Span] = []
    if draft.root.has_error:
        draft, damaged = _with_errors_isolated(draft)
    if language.is_component:
        from bee.code.syntax.components import template_code

        loose = list(template_code(language, draft.written))
    elif language.family in ("c", "kotlin"):
        loose = list(draft.blanks())
    return Parsed(draft.language, draft.root, draft.written, damaged, unexpanded, loose)


def _with_errors_isolated(draft: Draft) -> tuple[Draft, list[Span]]:
    from bee.code.syntax.isolation import isolated

    repaired, damaged = isolated(draft)
    # Indentation can mislead too. Each repair may cost the one declaration that it is in.
    if (
        repaired.errors
        and repaired.harm > draft.harm
        and _declaration_count(repaired) + len(damaged) < _declaration_count(draft)
    ):
        repaired, damaged = draft, []
    last_line = draft.written.rstrip().count(b"\n") + 1
    for error in repaired.errors:
        first = min(error.start_point[0] + 1, last_line)
        damaged.append((first, max(first, min(error.end_point[0] + (error.end_point[1] > 0), last_line))))
    return repaired, _merged(damaged)


def _declaration_count(draft: Draft) -> int:
    names = cursor(draft.language, "declarations").captures(draft.root).get("name", [])
    return len({name.start_byte for name in names})


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return merged
