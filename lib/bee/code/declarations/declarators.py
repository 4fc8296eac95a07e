"""The declarators of C and C++, such as `*Cart::lines(int)`, which hold a name among parts of its type."""

import re
from typing import TYPE_CHECKING

from msgspec import Struct

from bee.code.sources.languages import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_INNER_IS_LAST = ("reference_declarator", "parenthesized_declarator", "variadic_declarator")


class Declarator(Struct, gc=False):
    name: "Node"
    # What stands before the last `::`, with dots.
    owner: str | None = None
    # Those of a function. A pointer to one has none.
    parameters: "Node | None" = None


def read_declarator(node: "Node") -> Declarator:
    it, owners = Declarator(node), []
    while True:
        node, kind = it.name, it.name.type
        if kind == "qualified_identifier" and (scope := node.child_by_field_name("scope")):
            owners.append(text_of(scope.child_by_field_name("name") or scope))
        elif kind in ("pointer_declarator", "reference_declarator", "array_declarator"):
            it.parameters = None
        elif kind == "function_declarator":
            it.parameters = node.child_by_field_name("parameters")
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        if kind == "operator_cast":
            it.parameters, inner = inner and inner.child_by_field_name("parameters"), None
        elif kind in _INNER_IS_LAST and node.named_children:
            inner = node.named_children[-1]
        elif kind == "attributed_declarator":
            inner = node.named_child(0)
        if inner is None:
            it.owner = ".".join(owners) or None
            return it
        it.name = inner


def parameter_types(parameters: "Node") -> str:
    """Such as `(const Cart&,int)`: the parameters without their names and defaults."""
    types = []
    for parameter in (it for it in parameters.children if it.type.endswith("declaration") or it.type == "..."):
        text, start = parameter.text or b"", parameter.start_byte
        if default := next((it for it in parameter.children if it.type == "="), None):
            text = text[: default.start_byte - start]
        declarator = parameter.child_by_field_name("declarator")
        if declarator and (name := read_declarator(declarator).name).type == "identifier":
            text = text[: name.start_byte - start] + text[name.end_byte - start :]
        types.append(re.sub(r" ?([^\w ]) ?", r"\1", " ".join(text.decode(errors="replace").split())))
    return f"({','.join(types)})".replace("(void)", "()")
