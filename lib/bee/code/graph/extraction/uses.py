"""Where one file uses names.

The query's captures: `@use` is a name, `@member` a member access, `@call` a call and `@callee` what is called
without one. `@property` is a key in a literal of some type, `@tokens` the unparsed arguments of a Rust macro,
and `@skip` a name that is no use.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from bee.code.graph.extraction.bindings import Bindings
from bee.code.graph.extraction.expressions import (
    MOST_STEPS,
    expression_of,
    member_name,
    member_of,
    parts_of,
    type_of,
    written_type,
)
from bee.code.graph.extraction.imports import rust_path
from bee.code.graph.extraction.words import Word, words_in_text, words_in_tree
from bee.code.graph.facts import (
    CALL,
    EXPORT,
    IMPORT,
    MAPPING_OF,
    OPAQUE,
    SEQUENCE_OF,
    THIS,
    TYPE,
    WILDCARD,
    Expression,
    Use,
)
from bee.code.sources.languages import MATCHED_BY_NAME, cursor, text_of
from bee.code.syntax.nodes import NAMES
from bee.code.syntax.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

_CALLED_FIELDS = ("function", "constructor", "macro", "name", "type")
_LITERALS = {"composite_literal": "type", "object_creation_expression": "type", "struct_expression": "name"}


def uses_in(parsed: Parsed, bindings: Bindings) -> dict[str, list[Use]]:
    """By name. Reading a local variable is left out, since no query could mean it."""
    uses = _Uses(parsed, bindings)
    captures = cursor(parsed.language, "uses").captures(parsed.root)
    if parsed.language.family in MATCHED_BY_NAME:
        uses.take_words(words_in_tree(captures, parsed.code))
    else:
        uses.take_expressions(captures)
    uses.take_words(words_in_text(parsed.code, parsed.loose + [it.byte_range for it in captures.get("loose", ())]))
    uses.take_imported_names()
    return uses.by_name


class _Uses:
    def __init__(self, parsed: Parsed, bindings: Bindings) -> None:
        self._family, self._code, self._bindings = parsed.language.family, parsed.code, bindings
        self._scopes = bindings.scopes
        self.by_name: defaultdict[str, list[Use]] = defaultdict(list)
        # By the position of a name: the arguments that it is called with, and its whole expression.
        self._calls: dict[int, tuple[str, ...] | None] = {}
        self._qualified: dict[int, tuple[Node, Expression]] = {}
        self._locals: dict[tuple[int, str], bool] = {}
        statements = sorted(bindings.statements)
        self._statement_starts, self._statement_ends = [it[0] for it in statements], [it[1] for it in statements]

    def take_words(self, words: Iterable[Word]) -> None:
        bindings, scopes = self._bindings, self._scopes
        # A template of Vue reaches the component's methods without `this`.
        members = {it.name for it in bindings.facts.declarations if not it.top_level and self._family == "javascript"}
        for word in words:
            expression, scope = word.expression, scopes.innermost(word.position)
            if len(expression) == 1:
                name = expression[0]
                if (word.may_be_variable or not word.is_call) and self._is_local(scope, name):
                    continue
                is_member = name in members and name not in bindings.facts.scopes[0].names
                expression = (OPAQUE, name) if is_member else (bindings.aliases.get(name, name),)
            if word.position not in bindings.binders and not self._is_in_import(word.position):
                around = bindings.facts.scopes[scope].declaration
                self.by_name[expression[-1]].append(
                    Use(expression, word.line, word.position, scope, around, word.is_call)
                )

    def take_expressions(self, captures: dict[str, list["Node"]]) -> None:
        for node in captures.get("call", ()):
            self._take_call(node)
        self._calls |= {name.start_byte: None for node in captures.get("callee", ()) if (name := member_name(node))}
        for node in captures.get("member", ()):
            self._take_member(node)
        for node in captures.get("property", ()):
            self._take_property(node)
        for node in captures.get("tokens", ()):
            self._take_tokens(node)
        skipped = self._bindings.binders | {node.start_byte for node in captures.get("skip", ())}
        for position, (name, expression) in self._qualified.items():
            if position not in skipped:
                self._add(name, position, expression)
        skipped |= self._qualified.keys()
        code = self._code
        for node in captures.get("use", ()):
            start, end = node.byte_range
            if start not in skipped:
                text = code[start:end].decode()
                self._add(node, start, (TYPE, text) if node.type == "type_identifier" else (text,))

    def _take_call(self, node: "Node") -> None:
        arguments = tuple(self._argument_types(node)) if self._family in ("csharp", "java") else None
        if node.type == "implicit_object_creation_expression":
            if (made := _target_type(node))[0] == TYPE and made[-1].isidentifier():
                self._calls[node.start_byte] = arguments
                self._qualified[node.start_byte] = node, made
            return
        called = next(filter(None, map(node.child_by_field_name, _CALLED_FIELDS)), None)
        if called and (name := member_name(called)):
            self._calls[name.start_byte] = arguments
            if node.type in ("object_creation_expression", "attribute"):
                self._qualified[name.start_byte] = name, (TYPE, *expression_of(called))
            if node.type == "attribute":
                # `[Fact]` means FactAttribute.
                self._add(name, name.start_byte + 1, (TYPE, f"{text_of(name)}Attribute"))

    def _argument_types(self, call: "Node") -> Iterator[str]:
        for arguments in (
            child for child in call.children if child.type in ("argument_list", "attribute_argument_list")
        ):
            for argument in parts_of(arguments):
                # C# wraps each argument, and a named one may stand anywhere.
                value, *more = parts_of(argument) or [argument] if argument.type == "argument" else [argument]
                if more:
                    yield ""
                else:
                    yield (
                        self._bindings.written_type_of(text_of(value), value.start_byte)
                        if value.type in NAMES
                        else written_type(value)
                    )

    def _take_member(self, node: "Node") -> None:
        if name := member_name(node):
            is_path = self._family == "rust" and node.type.startswith("scoped_")
            self._qualified.setdefault(name.start_byte, (name, rust_path(node) if is_path else member_of(node, name)))

    def _take_property(self, name: "Node") -> None:
        literal = name.parent
        while literal and literal.type not in (*_LITERALS, "block", "implicit_object_creation_expression"):
            literal = literal.parent
        made = (
            type_of(literal.child_by_field_name(_LITERALS[literal.type]))
            if literal and literal.type in _LITERALS
            else ()
        )
        if made[-1:] != (MAPPING_OF,):
            is_plain = made[:1] in ((TYPE,), (THIS,)) and made[-1] != SEQUENCE_OF
            self._qualified[name.start_byte] = name, (*(made if is_plain else (OPAQUE,)), text_of(name))

    def _take_tokens(self, tree: "Node") -> None:
        """Most of a Rust test is inside `assert!`, so read paths and calls from the bare tokens."""
        tokens = tree.children
        path: Expression = ()
        for index, token in enumerate(tokens):
            joint = tokens[index - 1].type if index else ""
            if token.type in ("identifier", "self", "super", "crate"):
                is_value = token.type == "self" and index + 1 < len(tokens) and tokens[index + 1].type != "::"
                name = THIS if is_value else text_of(token)
                path = (*(path if 0 < len(path) < MOST_STEPS else (OPAQUE,)), name) if joint in (".", "::") else (name,)
                if token.type == "identifier" and len(path) > 1:
                    self._qualified[token.start_byte] = token, path
            elif token.type == "token_tree" and joint == "identifier" and self._code[token.start_byte] == ord("("):
                self._calls[tokens[index - 1].start_byte] = None
                path = (*path, CALL)
            elif token.type not in (".", "::"):
                path = ()

    def _add(self, node: "Node", position: int, expression: Expression) -> None:
        name, is_call = expression[-1], position in self._calls
        innermost = self._scopes.innermost(position)
        scope = self._scopes.seen_from(innermost, position)
        if not is_call and len(expression) == 1 and self._is_local(scope, name):
            return
        if not self._is_in_import(position):
            around = self._bindings.facts.scopes[innermost].declaration
            self.by_name[name].append(
                Use(expression, node.start_point[0] + 1, position, scope, around, is_call, self._calls.get(position))
            )

    def _is_in_import(self, position: int) -> bool:
        statement = bisect_right(self._statement_starts, position) - 1
        return statement >= 0 and position < self._statement_ends[statement]

    def _is_local(self, start: int, name: str) -> bool:
        known = self._locals.get((start, name))
        if known is None:
            scopes, scope = self._bindings.facts.scopes, start
            while scope > 0 and (name not in scopes[scope].names or scopes[scope].kind == "shape"):
                scope = scopes[scope].parent
            holder = scopes[scope]
            # A member may be inherited, and a name that is not bound yet may mean another.
            is_code = scope > 0 and (holder.kind != "declaration" or self._is_callable(holder.declaration))
            known = is_code and all(it.kind in ("value", "type") and not it.visible for it in holder.names[name])
            self._locals[start, name] = known
        return known

    def _is_callable(self, index: int) -> bool:
        return self._bindings.facts.declarations[index].kind in ("function", "method", "constructor")

    def take_imported_names(self) -> None:
        for link in self._bindings.links:
            value = link.value
            names_a_module = (value[0] == IMPORT and len(value) == 2) or link.name == WILDCARD
            if link.module and not names_a_module:
                scope = 0 if (link.name or "").startswith(EXPORT) else self._scopes.innermost(link.node.start_byte)
                around = self._bindings.facts.scopes[scope].declaration
                line = link.node.start_point[0] + 1
                self.by_name[value[-1]].append(Use(value, line, link.node.start_byte, scope, around, is_import=True))


def _target_type(creation: "Node") -> Expression:
    """The type of C#'s `new()`, where a declaration gives it."""
    holder = creation.parent
    if holder and holder.type == "variable_declarator":
        holder = holder.parent
    is_declared = holder and holder.type in ("variable_declaration", "property_declaration")
    return type_of(holder.child_by_field_name("type")) if holder and is_declared else (OPAQUE,)
