"""Kinds of node that the grammars have in common."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

NAMES = frozenset({
    "identifier", "type_identifier", "field_identifier", "property_identifier", "private_property_identifier",
    "package_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern",
    "shorthand_field_identifier", "implicit_parameter",
})  # fmt: skip
# Nodes that name a member. Its owner is their first child.
MEMBERS = frozenset({
    "attribute", "member_expression", "nested_type_identifier", "member_access_expression", "qualified_name",
    "field_access", "method_reference", "scoped_type_identifier", "scoped_identifier", "selector_expression",
    "qualified_type", "field_expression", "nested_identifier",
})  # fmt: skip
INDEXINGS = frozenset(
    {"subscript", "subscript_expression", "element_access_expression", "array_access", "index_expression"}
)


def bound_names(pattern: "Node") -> Iterator["Node"]:
    """The names that a pattern such as `(a, {b: c})` binds."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in NAMES:
            yield node
        elif node.type not in MEMBERS and node.type not in INDEXINGS:
            is_default = node.type.endswith("assignment_pattern")
            for index, child in enumerate(node.children):
                field = node.field_name_for_child(index)
                if (
                    child.is_named
                    and field not in ("type", "key", "parameters", "size")
                    and not (is_default and field == "right")
                ):
                    pending.append(child)
