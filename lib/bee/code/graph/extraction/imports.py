"""What each language's import and export statements bind."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from bee.code.graph.extraction.expressions import expression_of, loaded_module, member_name, parts_of
from bee.code.graph.facts import EXPORT, IMPORT, SUPER, THIS, WILDCARD, Expression
from bee.code.sources.languages import Family, text_of
from bee.code.syntax.nodes import NAMES

if TYPE_CHECKING:
    from tree_sitter import Node


class Link(Struct):
    """`name` stands for `value`. `module` is what is imported, as written; an export of the file's own has none."""

    name: str | None
    value: Expression
    node: "Node"
    module: str | None = None
    is_global: bool = False


def _python(node: "Node") -> Iterator[Link]:
    source = node.child_by_field_name("module_name")
    module = "".join(text_of(source).split()) if source else ""
    if any(child.type == "wildcard_import" for child in node.children):
        yield Link(WILDCARD, (IMPORT, module), node, module)
    for item in node.children_by_field_name("name"):
        alias = item.child_by_field_name("alias")
        name = text_of(item.child_by_field_name("name") or item)
        if source:
            yield Link(text_of(alias) if alias else name, (IMPORT, module, name), item, module)
        elif alias or "." not in name:
            yield Link(text_of(alias or item), (IMPORT, name), item, name)
        else:
            package = name.partition(".")[0]
            yield Link(package, (IMPORT, package), item)
            yield Link(None, (IMPORT, name), item, name)


def _javascript(node: "Node") -> Iterator[Link]:
    if node.type == "call_expression":
        function = node.child_by_field_name("function")
        if loaded := function and loaded_module(node, function):
            yield Link(None, (IMPORT, loaded), node, loaded)
        return
    if node.type == "assignment_expression":
        yield from _commonjs_export(node)
        return
    clauses = [
        part for child in parts_of(node) for part in (parts_of(child) if child.type == "import_clause" else [child])
    ]
    holder = next((clause for clause in clauses if clause.type == "import_require_clause"), node)
    source = holder.child_by_field_name("source")
    module = text_of(source)[1:-1] if source else None
    start: Expression = () if module is None else (IMPORT, module)
    prefix = EXPORT if node.type == "export_statement" else ""
    if prefix and any(child.type in ("default", "=") for child in node.children):
        exported = node.child_by_field_name("declaration") or clauses[-1]
        name = exported.child_by_field_name("name")
        yield Link(f"{EXPORT}default", expression_of(name or exported), exported)
        return
    for clause in clauses:
        if clause.type in ("named_imports", "export_clause"):
            for item in parts_of(clause):
                if name := item.child_by_field_name("name"):
                    alias = text_of(item.child_by_field_name("alias") or name)
                    yield Link(prefix + alias, (*start, text_of(name)), item, module)
        elif clause.type in ("namespace_import", "namespace_export") and clause.named_children:
            yield Link(prefix + text_of(clause.named_children[0]), start, clause, module)
        elif module and clause.type in ("identifier", "import_require_clause"):
            yield Link(text_of(next(iter(clause.children), clause)), (*start, "default"), clause, module)
    if module:
        exports_all = prefix and any(child.type == "*" for child in node.children)
        yield Link(WILDCARD if exports_all else None, start, node, module)


def _commonjs_export(node: "Node") -> Iterator[Link]:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if not (left and right):
        return
    if text_of(left) != "module.exports":
        if (name := member_name(left)) and right.type in (*NAMES, "member_expression"):
            yield Link(EXPORT + text_of(name), expression_of(right), right)
    elif right.type != "object":
        yield Link(f"{EXPORT}default", expression_of(right.child_by_field_name("name") or right), right)
    else:
        for item in parts_of(right):
            key, value = item.child_by_field_name("key"), item.child_by_field_name("value")
            if item.type == "shorthand_property_identifier":
                key = value = item
            if key and value and value.type in (*NAMES, "member_expression"):
                yield Link(EXPORT + text_of(key).strip("\"'"), expression_of(value), value)


def _csharp(node: "Node") -> Iterator[Link]:
    if parts := parts_of(node):
        alias, names = node.child_by_field_name("name"), expression_of(parts[-1])
        is_global = any(child.type == "global" for child in node.children)
        yield Link(text_of(alias) if alias else WILDCARD, (IMPORT, "", *names), node, ".".join(names), is_global)


def _java(node: "Node") -> Iterator[Link]:
    if parts := parts_of(node):
        names = expression_of(parts[0])
        yield Link(WILDCARD if parts[-1].type == "asterisk" else names[-1], (IMPORT, "", *names), node, ".".join(names))


def _go(node: "Node") -> Iterator[Link]:
    if path := node.child_by_field_name("path"):
        module, alias = text_of(path)[1:-1], node.child_by_field_name("name")
        name = text_of(alias) if alias else re.sub(r"[/.]v\d+$", "", module).rpartition("/")[2].removeprefix("go-")
        yield Link({".": WILDCARD, "_": None}.get(name, name), (IMPORT, module), node, module)


def _rust(node: "Node") -> Iterator[Link]:
    if node.type == "mod_item":
        if name := node.child_by_field_name("name"):
            yield Link(text_of(name), (IMPORT, text_of(name)), node, text_of(name))
        return
    pending: list[tuple[Expression, Node | None]] = [((), node.child_by_field_name("argument"))]
    while pending:
        start, tree = pending.pop()
        if tree is None:
            continue
        path = tree.child_by_field_name("path")
        if tree.type == "use_list":
            pending += [(start, item) for item in reversed(parts_of(tree))]
        elif tree.type == "scoped_use_list":
            pending.append((start + (rust_path(path) if path else ()), tree.child_by_field_name("list")))
        elif tree.type == "use_wildcard":
            value = start + tuple(step for part in parts_of(tree) for step in rust_path(part))
            yield from [Link(WILDCARD, value, tree, "::".join(value))] if value else []
        else:
            alias = tree.child_by_field_name("alias")
            steps = rust_path(path if alias and path else tree)
            value = start if start and steps == ("self",) else start + steps
            yield Link(text_of(alias) if alias else value[-1], value, tree, "::".join(value))


def rust_path(node: "Node") -> Expression:
    """In a path, `self` and `super` are modules."""
    return tuple({THIS: "self", SUPER: "super"}.get(step, step) for step in expression_of(node))


LINKS: dict[Family, Callable[["Node"], Iterator[Link]]] = {
    "csharp": _csharp, "go": _go, "java": _java, "javascript": _javascript, "python": _python, "rust": _rust,
}  # fmt: skip
