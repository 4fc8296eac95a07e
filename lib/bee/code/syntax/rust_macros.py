"""Items that are written out inside a call of a Rust macro, such as `cfg_if!` or `lazy_static!`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bee.code.sources.languages import parser_of
from bee.code.syntax.draft import Draft, Span, Substitution

if TYPE_CHECKING:
    from tree_sitter import Node

_CALLS = re.compile(rb"(?m)^[ \t]*[\w:]+(!)\s*[{(\[]").finditer
_HAS_ITEM = re.compile(
    rb"(?m)(?:^|[{(;\]])\s*(?:pub\b\S*\s+)?(?:(?:async|unsafe|extern \S+)\s+)*"
    rb"(?:fn|struct|enum|union|trait|type|mod|use|static|const|impl)[ <]+\w"
).search
_STATIC_REF = re.compile(rb"(?<=\bstatic )ref ")
_DEEPEST = 4


def with_items_of_macros(draft: Draft) -> tuple[Draft, list[Span]]:
    """The text with such items outside their macros, and the lines of the calls whose items are not plain Rust."""
    unexpanded: set[Span] = set()
    for _ in range(_DEEPEST):
        edits: list[Substitution] = []
        for call, tokens in _calls_with_items(draft):
            if bodies := _bodies(draft, tokens):
                edits += _unwrapped(draft, call, tokens, bodies)
            else:
                unexpanded.add((call.start_point[0] + 1, call.end_point[0] + 1))
        if not edits:
            break
        draft = draft.edited(edits)
    return draft, sorted(unexpanded)


def _calls_with_items(draft: Draft) -> Iterator[tuple["Node", "Node"]]:
    for found in _CALLS(draft.spelled):
        sign = draft.root.descendant_for_byte_range(*found.span(1))
        call = sign and sign.parent
        if call and call.type == "macro_invocation" and call.parent:
            holder = call.parent.parent if call.parent.type == "expression_statement" else call.parent
            tokens = call.children[-1]
            is_item = holder and holder.type in ("source_file", "declaration_list")
            if is_item and _HAS_ITEM(draft.spelled, *tokens.byte_range):
                yield call, tokens


def _bodies(draft: Draft, tokens: "Node") -> list[Span]:
    """All that is between the brackets or else, after a leading `if`, what is in each branch."""
    start, end = tokens.start_byte + 1, tokens.end_byte - 1
    text = _STATIC_REF.sub(b"", draft.spelled[start:end])
    if [it.text for it in tokens.children[1:] if not it.is_extra][:1] == [b"if"]:
        branches = [_bodies(draft, it) for it in tokens.children[1:] if draft.spelled.startswith(b"{", it.start_byte)]
        return [body for branch in branches for body in branch] if all(branches) else []
    # A `thread_local!` may leave out its last semicolon.
    return [] if parser_of(draft.language).parse(text + b"\n;").root_node.has_error else [(start, end)]


def _unwrapped(draft: Draft, call: "Node", tokens: "Node", bodies: list[Span]) -> Iterator[Substitution]:
    """The call stays, with nothing in it, and the items follow."""
    done, text = tokens.start_byte, b"{}"
    for start, end in bodies:
        yield from (Substitution(done, done, text), Substitution(done, start))
        yield from (Substitution(*it.span()) for it in _STATIC_REF.finditer(draft.spelled, start, end))
        done, text = end, b";"
    yield Substitution(done, call.end_byte, b";")
