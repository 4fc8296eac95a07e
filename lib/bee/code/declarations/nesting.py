"""The declarations in a syntax tree, nested and given their ids.

A query names each with `@name`, and captures the whole under its kind, such as `@class`. `@body` is
where the signature ends if the node has no such field, and `@owner` the type that a method is declared
outside of. In place of `@name` there can be a `@pattern` that binds several, or a `@declarator` of C.
Of several patterns that capture one name, the first counts.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, takewhile
from typing import TYPE_CHECKING, cast

from msgspec import Struct

from bee.code.declarations.declarators import parameter_types, read_declarator
from bee.code.declarations.headers import distinction, extent_of, signature_of
from bee.code.records import Symbol, SymbolKind
from bee.code.sources.languages import LANGUAGES, Language, cursor, text_of
from bee.code.syntax.nodes import bound_names
from bee.code.syntax.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

TYPES = frozenset({"class", "struct", "record", "interface", "trait", "enum", "impl", "type"})
CALLABLES = frozenset({"function", "method", "constructor", "macro"})
VARIABLES = frozenset({"variable", "constant", "field", "event"})
_PARTS = ("name", "body", "owner", "pattern", "declarator")
# They can be reopened, so what they hold is named without telling one opening from another.
_REOPENED = ("namespace", "impl")


class Declaration(Struct, array_like=True, gc=False):
    kind: SymbolKind
    name: str
    line: int
    end_line: int
    # Where its decorators or attributes begin.
    first_line: int
    signature: str
    # Its id without the path, and the same without what tells overloads apart.
    local_id: str = ""
    qualified: str = ""
    # The index of the declaration that it belongs to.
    parent: int | None = None
    top_level: bool = True
    owner: str | None = None
    # A function of C or C++ that is defined elsewhere.
    is_prototype: bool = False

    def id_in(self, path: str) -> str:
        return f"{path}#{self.local_id}"


class Located(Struct, gc=False):
    """A declaration with its nodes. `start` and `end` are bytes, and take in decorators."""

    declaration: Declaration
    node: "Node"
    name: "Node"
    start: int
    end: int
    distinction: str


def symbol_of(path: str, declarations: list[Declaration], it: Declaration) -> Symbol:
    parent = None if it.parent is None else declarations[it.parent].id_in(path)
    return Symbol(it.id_in(path), it.kind, it.name, path, it.line, it.end_line, it.signature or None, parent)


def declarations_in(parsed: Parsed) -> list[Located]:
    """In the order of the text, so that a parent precedes what it encloses."""
    language, root, code = parsed.language, parsed.root, parsed.code
    by_name: dict[int, tuple[int, dict[str, list[Node]]]] = {}
    for pattern, captures in _matches(language, root, code):
        for name in _names_in(captures):
            if not name.is_missing and pattern <= by_name.get(name.start_byte, (pattern,))[0]:
                by_name[name.start_byte] = pattern, captures | {"name": [name]}
    found = [_located(language, captures, root, code) for _, captures in by_name.values()]
    found.sort(key=lambda it: (it.start, -it.end, it.name.start_byte))
    nested = _nest(found)
    if language.family == "c":
        nested = _as_c_has_them(nested)
    elif language.family == "kotlin":
        _take_in_annotations(nested, parsed)
    _adopt(nested)
    return nested


def damage_that_may_hide(parsed: Parsed, declarations: list[Declaration]) -> list[tuple[int, int]]:
    """The damaged lines. In C, macros make many a sound function unreadable, and nothing is declared inside one."""
    if parsed.language.family != "c" or not parsed.damaged:
        return parsed.damaged
    from bee.code.syntax.preprocessor import MACRO

    functions = [it for it in declarations if it.kind in CALLABLES and not it.is_prototype]
    inside = {line for it in functions for line in range(it.line + 1, it.end_line)}
    lines = parsed.code.split(b"\n")
    return [
        (first, last)
        for first, last in parsed.damaged
        if not inside.issuperset(range(first, last + 1))
        or not re.search(rb"#|\b" + MACRO, b" ".join(lines[first - 2 : last + 1]))
    ]


def _names_in(captures: dict[str, list["Node"]]) -> Iterable["Node"]:
    if "pattern" in captures:
        return bound_names(captures["pattern"][0])
    if "declarator" not in captures:
        return captures["name"][:1]
    declarator = captures["declarator"][0]
    name = read_declarator(declarator).name
    # A struct that a typedef names goes by that name, and a friend is no member.
    holder = declarator.parent and declarator.parent.parent
    is_other = holder and holder.type == ("friend_declaration" if "variable" in captures else "type_definition")
    is_other = is_other and "type" not in captures
    is_local = holder and holder.type in ("compound_statement", "for_statement") and "variable" in captures
    return [] if is_other or is_local else [name]


def _matches(language: Language, root: "Node", code: bytes) -> Iterator[tuple[int, dict[str, list["Node"]]]]:
    query = cursor(language, "declarations")
    if language.keywords:
        # Looking for the words takes a fraction of the time that visiting every node does.
        query.set_max_start_depth(0)
        for word in chain.from_iterable(re.finditer(keyword + rb"\b", code) for keyword in language.keywords):
            token = root.descendant_for_byte_range(*word.span())
            if token and not token.is_named and (node := token.parent):
                yield from query.matches(node)
    yield from query.matches(root)


@cache
def _kind_among(*captured: str) -> SymbolKind:
    return cast(SymbolKind, next(key for key in captured if key not in _PARTS and key[0] != "_"))


def _located(language: Language, captures: dict[str, list["Node"]], root: "Node", code: bytes) -> Located:
    kind = _kind_among(*captures)
    node, name = captures[kind][0], captures["name"][0]
    extent = extent_of(node, root, code)
    body = captures["body"][0] if "body" in captures else None
    declaration = Declaration(
        kind,
        _name(node, name),
        extent.header.start_point[0] + 1,
        extent.last.end_point[0] + (extent.last.end_point[1] > 0),
        extent.first.start_point[0] + 1,
        signature_of(node, extent, body, code),
        owner=text_of(captures["owner"][0]).replace("::", ".").strip(".") if "owner" in captures else None,
    )
    declaration.end_line = max(declaration.end_line, declaration.line)
    apart = distinction(language.family, node, code[extent.first.start_byte : name.start_byte])
    if "pattern" in captures or (node.type == "assignment" and node.start_byte != name.start_byte):
        keywords = takewhile(("export", "declare", "const", "let", "var").__contains__, declaration.signature.split())
        declaration.signature = " ".join([*keywords, declaration.name])
    elif name.type == "simple_symbol" and kind == "property":
        declaration.signature = f"{declaration.signature.partition(':')[0]}:{declaration.name}"
    elif "declarator" in captures:
        declaration.signature += f" {declaration.name}" * (body is not None and body.end_byte <= name.start_byte)
        declarator = read_declarator(captures["declarator"][0])
        declaration.owner = declarator.owner
        if declarator.parameters and kind in ("function", "variable", "field"):
            declaration.kind, declaration.is_prototype = "function", kind != "function"
            apart = parameter_types(declarator.parameters) if language != LANGUAGES["c"] else ""
    return Located(declaration, node, name, extent.first.start_byte, extent.last.end_byte, apart)


def _name(node: "Node", name: "Node") -> str:
    text = text_of(name)
    if text.startswith("`"):
        return text.strip("`")
    if name.type == "operator_cast":
        return " ".join(text.partition("(")[0].split())
    text = "".join(text.split()).strip("\"'").lstrip(":")
    if name.type in ("nested_namespace_specifier", "namespace_name"):
        return re.sub(r"::|\\", ".", text)
    if node.type in ("operator_declaration", "conversion_operator_declaration"):
        return f"operator {text}" if text[:1].isalpha() else f"operator{text}"
    return f"~{text}" if node.type == "destructor_declaration" else text


def _nest(found: list[Located]) -> list[Located]:
    kept: list[Located] = []
    around: list[int] = []
    prefixes: list[str] = []
    seen: dict[str, int] = {}
    for it in found:
        while around and not _encloses(kept[around[-1]], it):
            around.pop()
        declaration = it.declaration
        name = qualified = f"{declaration.owner}.{declaration.name}" if declaration.owner else declaration.name
        if around:
            parent = kept[around[-1]].declaration
            if parent.kind in CALLABLES and it.node.type == "declaration":
                continue
            declaration.parent, declaration.top_level = around[-1], parent.top_level and parent.kind == "namespace"
            if declaration.kind == "function" and (
                parent.kind in TYPES or (kept[around[-1]].node.type == "module" and it.node.type == "method")
            ):
                declaration.kind = "method"
            name, qualified = f"{prefixes[around[-1]]}.{name}", f"{parent.qualified}.{name}"
        local_id = name + it.distinction
        if local_id in seen and it.node.type == "assignment":
            continue
        seen[local_id] = seen.get(local_id, 0) + 1
        declaration.local_id = local_id if seen[local_id] == 1 else f"{local_id}~{seen[local_id]}"
        declaration.qualified = qualified
        prefixes.append(local_id.removesuffix("(impl)") if declaration.kind in _REOPENED else declaration.local_id)
        around.append(len(kept))
        kept.append(it)
    return kept


def _as_c_has_them(nested: list[Located]) -> list[Located]:
    """Without the prototypes of what the file defines, and with constructors and methods told by their names."""
    defined = {re.sub(r"~\d+$", "", it.declaration.local_id) for it in nested if not it.declaration.is_prototype}
    repeated = [it.declaration.is_prototype and it.declaration.local_id in defined for it in nested]
    nested = _nest([it for it, is_repeated in zip(nested, repeated, strict=True) if not is_repeated])
    for member in (it.declaration for it in nested if it.declaration.kind in ("function", "method")):
        is_constructor = f".{member.qualified}".endswith(f".{member.name}.{member.name}")
        if member.owner or member.kind == "method":
            member.kind = "constructor" if is_constructor else "method"
    return nested


def _take_in_annotations(found: list[Located], parsed: Parsed) -> None:
    """Those that were hidden from the grammar."""
    starts = {end: start for start, end in parsed.loose}
    for it in (it for it in found if it.start in starts):
        it.declaration.first_line -= parsed.code[starts[it.start] : it.start].lstrip().count(b"\n")


def _encloses(outer: Located, inner: Located) -> bool:
    return inner.end <= outer.end and (outer.start, outer.end) != (inner.start, inner.end)


def _adopt(found: list[Located]) -> None:
    """Make a method that stands outside its type a member of it, if the file declares both."""
    orphans = [it.declaration for it in found if it.declaration.owner and it.declaration.parent is None]
    if orphans:
        owners = {it.declaration.local_id: index for index, it in enumerate(found)}
        for orphan in orphans:
            orphan.parent = owners.get(orphan.owner or "")
            orphan.top_level = orphan.parent is None
