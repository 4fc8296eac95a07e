"""Uses that are found by their names alone: in languages without a resolver, and in code that is not in the tree.

The query's captures: `@use` is a name, `@callee` what is called, and `@invoked` a name that is a call unless it is a
variable. `@setter` is called with `=` after its name, `@member` is a use in spite of `@skip`, and `@loose` is text in
which every word may be a name.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from bee.code.graph.facts import OPAQUE, THIS, Expression

if TYPE_CHECKING:
    from tree_sitter import Node

_WORDS = re.compile(
    rb"""(?s)"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|/\*.*?\*/|//[^\n]*|(?<![\w$])([A-Za-z_$\x80-\xff][\w$\x80-\xff]*)"""
)
_IS_CALLED = re.compile(rb"\s*(?:\?\.)?\(").match
# Matched backwards, on the reversed text before a name.
_JOINT = re.compile(rb"\$?\s*(?:\.(?!\.)[?&]?|>-\??|::(?:>[^<>]*<)?|\\)\s*([\w$]*)").match
_SELF = (b"this", b"$this", b"self", b"static")
_NOT_THE_NAME = ("template_argument_list", "type_arguments")
_HANDLER = re.compile(rb"""\s(?:@|v-on:|on)[\w.:|-]+=["'{]$""").search


class Word(Struct, gc=False):
    position: int
    line: int
    expression: Expression
    is_call: bool
    # A call only if no variable has its name.
    may_be_variable: bool = False


def words_in_tree(captures: dict[str, list["Node"]], code: bytes) -> Iterator[Word]:
    def positions(role: str) -> set[int]:
        return {_last_name(node).start_byte for node in captures.get(role, ())}

    called, invoked, setters = positions("callee"), positions("invoked"), positions("setter")
    skipped = positions("skip") - positions("member")
    for node in (*captures.get("use", ()), *captures.get("invoked", ())):
        start, end = node.byte_range
        if start not in skipped and end > start:
            name = code[start:end].decode(errors="replace").strip(":`")
            expression = _with_receiver(code, start, name)
            is_call = start in called or start in invoked
            yield Word(start, node.start_point[0] + 1, expression, is_call, start not in called)
            if start in setters:
                yield Word(start, node.start_point[0] + 1, (*expression[:-1], f"{name}="), True)


def words_in_text(code: bytes, spans: list[tuple[int, int]]) -> Iterator[Word]:
    line, counted = 1, 0
    for start, end in sorted(spans):
        line, counted = line + code.count(b"\n", counted, start), start
        if code[start - 1 : start] == b"<":
            # A component's tag, in which `my-list` means MyList.
            name = re.sub(r"(?:^|-)(\w)", lambda it: it[1].upper(), code[start:end].decode(errors="replace"))
            yield Word(start, line, tuple(name.split(".")), True)
            continue
        is_handler = bool(_HANDLER(code[max(start - 40, 0) : start]))
        for word in (it for it in _WORDS.finditer(code, start, end) if it[1]):
            line, counted = line + code.count(b"\n", counted, word.start()), word.start()
            is_call = bool(_IS_CALLED(code, word.end())) or (is_handler and word.span() == (start, end))
            yield Word(
                word.start(), line, _with_receiver(code, word.start(), word[1].decode(errors="replace")), is_call
            )


def _last_name(node: "Node") -> "Node":
    while inner := [it for it in node.named_children if it.type not in _NOT_THE_NAME and not it.is_extra]:
        node = inner[-1]
    return node


def _with_receiver(code: bytes, position: int, name: str) -> Expression:
    """The name, after the word that stands before its `.`, `->` or `::`."""
    before = code[max(position - 120, 0) : position][::-1]
    joint = _JOINT(before)
    if joint is None:
        return (name,)
    receiver = joint[1][::-1]
    if not receiver and joint[0].strip() in (b"::", b"\\") and before[joint.end() : joint.end() + 1] != b">":
        return (name,)
    if receiver in _SELF:
        return THIS, name
    is_first = receiver and not (before[joint.end() :].startswith((b".", b">-")) and _JOINT(before, joint.end()))
    return (receiver.decode(), name) if is_first else (OPAQUE, name)
