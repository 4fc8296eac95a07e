"""Where a declaration begins and ends, its signature, and what tells it from others of its name."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from bee.code.sources.languages import Family, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_COMMENTS = frozenset({"comment", "line_comment", "block_comment", "line_continuation"})
_DECORATIONS = frozenset({"decorator", "attribute_list", "attribute_item", "annotation", "marker_annotation"})
# Nodes that add only keywords, a type or decorators to the one declaration inside them.
_WRAPPERS = frozenset({
    "decorated_definition", "export_statement", "ambient_declaration", "lexical_declaration", "variable_declaration",
    "field_declaration", "event_field_declaration", "constant_declaration", "type_declaration", "const_declaration",
    "var_declaration", "template_declaration", "property_declaration",
})  # fmt: skip
_DECORATED_FROM_OUTSIDE = ("_item", "method_definition", "macro_definition", "enum_variant")
_SIGNATURE_ENDS = frozenset({
    "=", "{", ";", "accessor_list", "arrow_expression_clause", "constructor_initializer", "field_initializer_list",
    "property_delegate", "getter", "setter", "end", "property_hook_list",
})  # fmt: skip
_TYPESCRIPT_OVERLOADS = ("function_signature", "method_signature", "abstract_method_signature")
_COMMENT_SIGN = re.compile(rb"#|//|/\*|\\\r?\n").search
_LOOSE_BRACKETS = re.compile(r"(?<=[(\[]) |,? (?=[)\]])").sub


class Extent(Struct, gc=False):
    """The node with its wrappers, and those with which its decorations begin, its header begins, and it ends."""

    whole: "Node"
    first: "Node"
    header: "Node"
    last: "Node"


def extent_of(node: "Node", root: "Node", code: bytes) -> Extent:
    whole = node
    # Finding a parent takes a walk from the root, and an assignment has no wrapper.
    while (
        node.type != "assignment" and (parent := whole.parent) and parent.type in _WRAPPERS and _is_alone(whole, parent)
    ):
        whole = parent
    first = whole
    if node.type.endswith(_DECORATED_FROM_OUTSIDE):
        while (before := first.prev_sibling) and before.type in _DECORATIONS:
            first = before
    last = root if node.type == "file_scoped_namespace_declaration" else _last_code(whole, code)
    if node.type == "namespace_definition" and node.child_by_field_name("body") is None:
        # PHP's `namespace Shop;` holds until the next.
        while (following := last.next_sibling) and following.type != node.type:
            last = following
    return Extent(whole, first, _after_decorations(whole) or node, last)


def _is_alone(node: "Node", parent: "Node") -> bool:
    if parent.type == "decorated_definition":
        return True
    if node.type.endswith(("_spec", "_alias")):
        return parent.child_count == 2
    return not any(sibling and sibling.type == "," for sibling in (node.prev_sibling, node.next_sibling))


def _after_decorations(node: "Node") -> "Node | None":
    start = node.child(0) if node.child_count else None
    if start and not start.is_named:
        return start
    for child in node.children:
        first = _after_decorations(child) if child.type == "modifiers" else child
        if first and first.type not in _DECORATIONS and first.type not in _COMMENTS:
            return first
    return None


def _last_code(node: "Node", code: bytes) -> "Node":
    """Python's blocks swallow the comments below them."""
    end = node.end_byte
    if code.find(b"#", code.rfind(b"\n", 0, end) + 1, end) >= 0 and node.type.endswith("_definition"):
        while child := next((child for child in reversed(node.children) if child.type not in _COMMENTS), None):
            node = child
    return node


def signature_of(node: "Node", extent: Extent, body: "Node | None", code: bytes) -> str:
    """The header on one line, without comments, decorations, body or value."""
    if body is None:
        own = node.child_by_field_name("body")
        body = next((child for child in node.children if child == own or _ends_signature(child)), None)
    if (
        (body is None or body.type == ";")
        and (declarator := node.child_by_field_name("declarator"))
        and declarator.type == "init_declarator"
    ):
        body = declarator.child(1)
    start, end = extent.header.start_byte, body.start_byte if body else node.end_byte
    pieces = []
    if _COMMENT_SIGN(code, start, end):
        for comment in _comments(extent.whole, start, end):
            pieces.append(code[start : comment.start_byte])
            start = comment.end_byte
    text = b" ".join([*pieces, code[start:end]]).decode(errors="replace").strip()
    if pieces or "\n" in text:
        text = _LOOSE_BRACKETS("", " ".join(text.split()))
    return text.rstrip(":;, ").removesuffix("=>").rstrip(" \\")


def _ends_signature(node: "Node") -> bool:
    # Ruby's `name=` is a setter too.
    return node.type in _SIGNATURE_ENDS and not (node.type == "setter" and node.child_by_field_name("name"))


def _comments(node: "Node", start: int, end: int) -> Iterator["Node"]:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.start_byte < end and node.end_byte > start:
            if node.type in _COMMENTS:
                yield node
            else:
                pending += reversed(node.children)


def distinction(family: Family, node: "Node", before_name: bytes) -> str:
    """What follows the name in an id. It depends on this declaration alone, so a new overload changes no id."""
    if family == "python":
        if b"@" not in before_name:
            return ""
        if accessor := re.search(rb"(?m)^\s*@[\w.]+\.(set|get|delete)t?e?r\b", before_name):
            return f"({accessor[1].decode()})"
        is_overload = re.search(rb"(?m)^\s*@(?:[\w.]+\.)?(?:overload|register)\b", before_name)
        return _parameter_types(node) if is_overload else ""
    if family == "javascript":
        if node.type.endswith(("method_definition", "method_signature")) and before_name.split()[-1:] == [b"set"]:
            return "(set)"
        return _parameter_types(node) if node.type in _TYPESCRIPT_OVERLOADS else ""
    if node.type == "impl_item":
        trait = node.child_by_field_name("trait")
        return f"({_squeezed(trait) if trait else 'impl'})"
    if family == "kotlin":
        parameters = next((child for child in node.children if child.type == "function_value_parameters"), None)
        types = (it.named_children[-1] for it in (parameters.children if parameters else ()) if it.type == "parameter")
        return f"({','.join(map(_squeezed, types))})" if parameters else ""
    if family in ("csharp", "java"):
        generic = next((child for child in node.children if child.type == "type_parameter_list"), None)
        has_parameters = node.type != "record_declaration" and node.child_by_field_name("parameters")
        return (_squeezed(generic) if generic else "") + (_parameter_types(node) if has_parameters else "")
    return ""


def _squeezed(node: "Node") -> str:
    return "".join(text_of(node).split())


def _parameter_types(node: "Node") -> str:
    parameters = node.child_by_field_name("parameters")
    types = []
    for index, parameter in enumerate(parameters.children if parameters else ()):
        if parameters and parameters.field_name_for_child(index) == "type":
            types.append(_squeezed(parameter))  # C#'s `params` has no node of its own
        elif parameter.type.endswith("parameter"):
            types.append(_type_of(parameter))
    return f"({','.join(types)})"


def _type_of(parameter: "Node") -> str:
    if parameter.type == "spread_parameter":
        types = [child for child in parameter.named_children if child.type != "modifiers"]
        return f"{_squeezed(types[0])}..." if types else "..."
    declared = parameter.child_by_field_name("type")
    dimensions = parameter.child_by_field_name("dimensions")
    by_reference = any(
        child.type == "modifier" and child.text in (b"ref", b"out", b"in") for child in parameter.children
    )
    name = _squeezed(declared).lstrip(":") if declared else "_"
    return name + (_squeezed(dimensions) if dimensions else "") + "&" * by_reference
