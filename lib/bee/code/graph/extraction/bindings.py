"""The names that each scope of one file binds.

The query's captures: `@shorthand` is a member of a shape. `@bind` and `@parameter` are patterns that bind, to a
`@type`, a `@value`, what is `@entered` or one of the `@elements`, and take effect after `@whole`. `@attribute`
binds a member of the type around, `@assigned` gives a known name another value, and `@outer` leaves a name to
the scopes outside. `@returns` is a function's type and `@result` a value that it gives. `@receiver`, `@generic`,
`@base` and `@import` are what they say. A language without a resolver has `@module` for what it imports, perhaps
with a `@prefix` and an `@alias`, and `@package`.
"""

import re
from typing import TYPE_CHECKING

from bee.code.declarations.nesting import CALLABLES, TYPES, VARIABLES, Located
from bee.code.graph.extraction.expressions import expected_of, expression_of, parts_of, type_of, written_type
from bee.code.graph.extraction.imports import LINKS, Link
from bee.code.graph.extraction.scopes import OPENERS, Captures, Scopes
from bee.code.graph.facts import (
    BASES,
    CALL,
    CONSTRUCTOR,
    EACH,
    ENTER,
    EXPORT,
    IMPORT,
    INDEX,
    OPAQUE,
    PARAMETER,
    RESULT,
    THIS,
    TYPE,
    Binding,
    Facts,
    Import,
    Scope,
)
from bee.code.sources.languages import cursor, text_of
from bee.code.syntax.nodes import NAMES, bound_names
from bee.code.syntax.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

_MEMBER_KINDS = ("method", "constructor", "property", "field")
_WORTH = {"value": 1, "import": 2, "type": 3}
_MANY = 1 << 16


class Bindings:
    """Builds `facts`."""

    def __init__(self, parsed: Parsed, located: list[Located]) -> None:
        language, root, code = parsed.language, parsed.root, parsed.code
        self.facts = Facts([it.declaration for it in located], [Scope("file", -1, -1)], [0] * len(located), [])
        self.links: list[Link] = []
        # What the imports of a language without a resolver call a name, and the name.
        self.aliases: dict[str, str] = {}
        # Where names are declared, and where import statements lie: no uses are there.
        self.binders = {it.name.start_byte for it in located}
        self.statements: list[tuple[int, int]] = []
        self._family, self._code, self._located = language.family, code, located
        self._declared_at = {it.name.start_byte: index for index, it in enumerate(located)}
        self._bound_at: dict[int, Binding] = {}
        self._written_types: dict[int, str] = {}
        self._outer: set[tuple[int, str]] = set()
        matches = [captures for _, captures in cursor(language, "bindings").matches(root)]
        self.scopes = Scopes(self.facts, parsed, located, matches)
        for index, it in enumerate(located):
            self._declare(index, it)
        for captures in matches:
            self._take(captures)

    def written_type_of(self, name: str, position: int) -> str:
        """The type that a variable of this file is declared with, or empty."""
        scope = self.scopes.innermost(position)
        while scope >= 0 and name not in self.facts.scopes[scope].names:
            scope = self.facts.scopes[scope].parent
        if scope < 0:
            return ""
        it = self.facts.scopes[scope].names[name][0]
        return self._written_types.get(
            self._located[it.declaration].name.start_byte if it.declaration >= 0 else it.position, ""
        )

    def _add(self, scope: int, name: str, binding: Binding) -> None:
        bindings = self.facts.scopes[scope].names.setdefault(name, [])
        declared = bindings[0].declaration if bindings and binding.kind in ("value", "type") else -1
        if declared >= 0 and self._located[declared].declaration.kind in VARIABLES and not binding.visible:
            # All that a declared variable is given is kept in its own scope.
            bindings = self.facts.scopes[self.facts.scope_of[declared]].names.setdefault(RESULT, [])
        bindings.append(binding)

    def _declare(self, index: int, it: Located) -> None:
        declaration, own = it.declaration, self.facts.scopes[self.facts.scope_of[index]]
        if self._family in ("csharp", "java") and declaration.kind in CALLABLES:
            own.arity = _arity(it.node)
        if self._family == "python" and it.start < it.node.start_byte:
            own.is_property = bool(
                re.search(rb"(?m)^\s*@[\w.]*property\s*$", self._code[it.start : it.node.start_byte])
            )
        own.is_arrow = it.node.type == "pair" and it.node.named_children[-1].type == "arrow_function"
        around = self.scopes.kind_of(own.parent)
        is_loose_member = declaration.kind in _MEMBER_KINDS and around not in (*TYPES, *VARIABLES, "shape")
        if declaration.owner or is_loose_member or declaration.kind == "impl":
            return
        if declaration.kind == "namespace" and (
            self._family == "csharp" or it.node.child_by_field_name("body") is None
        ):
            return
        binding = Binding("declaration", declaration=index)
        if declaration.kind == "constructor" or (declaration.name == "__init__" and around == "class"):
            self._add(own.parent, CONSTRUCTOR, binding)
        if declaration.kind != "constructor":
            self._add(own.parent, declaration.name, binding)

    def _take(self, captures: Captures) -> None:
        if nodes := captures.get("bind") or captures.get("parameter"):
            self._bind_pattern(nodes[0], captures)
            return
        if "module" in captures:
            self._import_by_name(captures)
            return
        if "package" in captures:
            self.facts.package = text_of(captures["package"][0]).replace("\\", ".")
            self.statements.append(captures["package"][0].byte_range)
            return
        role = next((key for key in captures if key not in ("type", "value", "object") and key[0] != "_"), "scope")
        if role in OPENERS:
            return
        node = captures[role][0]
        position = node.start_byte
        scope = self.scopes.innermost(position)
        if role == "import":
            self._link(node, scope)
        elif role in ("attribute", "assigned"):
            self._assign(node, scope, captures)
        elif role == "outer":
            self._outer.add((scope, text_of(node)))
        elif role == "generic":
            self.binders.add(position)
            bound = type_of(captures["type"][0]) if "type" in captures else (OPAQUE,)
            self._add(scope, text_of(node), Binding("generic", bound, scope, position))
        elif role == "shorthand":
            self._add(
                scope, text_of(node), Binding("import", (text_of(node),), self.facts.scopes[scope].parent, position)
            )
        elif role == "receiver":
            self._bind_receiver(node, scope)
        elif role == "base":
            base = type_of(node)
            scope = self.facts.scopes[scope].parent if str(position) in self.facts.shapes else scope
            # Where a class is a value like any other, a base may be a variable.
            base = base[1:] if base[0] == TYPE and self._family in ("python", "javascript") else base
            self._add(scope, BASES, Binding("type", base, self.facts.scopes[scope].parent, position))
        elif role == "returns":
            scope = self.facts.scopes[scope].parent if str(position) in self.facts.shapes else scope
            self._add(scope, RESULT, Binding("type", type_of(node), self.scopes.seen_from(scope, position), position))
        elif role == "result":
            holder = scope
            while self.facts.scopes[holder].kind in ("block", "shape"):
                holder = self.facts.scopes[holder].parent
            if self.facts.scopes[holder].kind == "declaration" and self.scopes.kind_of(holder) not in VARIABLES:
                self._add(holder, RESULT, Binding("value", expression_of(node), scope, position))

    def _binding(self, captures: Captures, scope: int, position: int) -> Binding:
        declared = type_of(captures["type"][0]) if "type" in captures else (OPAQUE,)
        if "type" in captures and (declared != (OPAQUE,) or not ("value" in captures or "elements" in captures)):
            return Binding(
                "value" if declared == (OPAQUE,) else "type", declared, self.scopes.seen_from(scope, position), position
            )
        if "elements" in captures:
            step = INDEX if self._family == "go" else EACH
            return Binding("value", (*expression_of(captures["elements"][0]), step), scope, position)
        if "entered" in captures:
            return Binding("value", (*expression_of(captures["entered"][0]), ENTER), scope, position)
        value = expression_of(captures["value"][0]) if "value" in captures else (OPAQUE,)
        return Binding("import" if value[0] == IMPORT and CALL not in value else "value", value, scope, position)

    def _bind_pattern(self, pattern: "Node", captures: Captures) -> None:
        position = pattern.start_byte
        scope = self.scopes.innermost(position)
        binding = self._binding(captures, scope, position)
        if "parameter" in captures and self._family == "javascript":
            self._take_parameter(pattern, scope, binding, "type" in captures)
        if "parameter" not in captures and self._family in ("go", "rust"):
            binding.visible = max(nodes[0].end_byte for nodes in captures.values())
        if self._family in ("csharp", "java"):
            declared = text_of(captures["type"][0]) if "type" in captures else "var"
            if declared != "var" or "value" in captures:
                self._written_types[position] = written_type(captures["value"][0]) if declared == "var" else declared
        if pattern.type in NAMES:
            if binding.kind == "import":
                self.links.append(Link(None, binding.value, pattern, binding.value[1]))
            self._bind(pattern, scope, binding)
            return
        for name in bound_names(pattern):
            part = Binding("value", (OPAQUE,), scope, position, binding.visible)
            entry = name.parent
            if pattern.type == "object_pattern" and entry and pattern in (entry, entry.parent):
                key = entry.child_by_field_name("key") or name
                part.kind, part.value = (
                    "import" if binding.kind == "import" else "value",
                    (*binding.value, text_of(key)),
                )
                if part.kind == "import":
                    self.links.append(Link(None, part.value, name, part.value[1]))
            self._bind(name, scope, part)

    def _take_parameter(self, pattern: "Node", scope: int, binding: Binding, is_typed: bool) -> None:
        """A typed parameter gives its type to the callback that is passed for it, and so to the parameters of that."""
        parameter = pattern.parent if pattern.parent and pattern.parent.type.endswith("_parameter") else pattern
        holder, place = parameter.parent, 0
        if holder and holder.type == "formal_parameters":
            others = [it for it in parts_of(holder) if it.child_count == 0 or it.children[0].type != "this"]
            holder, place = holder.parent, others.index(parameter) if parameter in others else -1
        elif holder is None or holder.type != "arrow_function":
            return
        if is_typed:
            self._add(scope, THIS if place < 0 else f"{PARAMETER}{place}", binding)
        elif holder and pattern.type != "rest_pattern" and (expected := expected_of(holder))[0] != OPAQUE:
            binding.value, binding.scope = (*expected, f"{PARAMETER}{place}"), self.facts.scopes[scope].parent

    def _bind(self, node: "Node", scope: int, binding: Binding) -> None:
        position, name = node.start_byte, text_of(node)
        if (scope, name) in self._outer or (
            self._family == "rust" and name[:1].isupper() and position not in self.binders
        ):
            return  # in a Rust pattern, that is a constant or a variant
        if known := self._bound_at.get(position):
            known.visible = max(known.visible, binding.visible)
            if known.value == (OPAQUE,) or _WORTH[binding.kind] > _WORTH[known.kind]:
                known.kind, known.value, known.scope = binding.kind, binding.value, binding.scope
            return
        self._bound_at[position] = binding
        self.binders.add(position)
        if position in self._declared_at:
            index = self._declared_at[position]
            if self._located[index].declaration.kind in (*VARIABLES, "property"):
                self._add(self.facts.scope_of[index], RESULT, binding)
            return
        while self.scopes.kind_of(scope) in VARIABLES:
            scope = self.facts.scopes[scope].parent
        self._add(scope, name, binding)

    def _bind_receiver(self, node: "Node", scope: int) -> None:
        if self.scopes.kind_of(scope) == "method":
            it = self._located[self.facts.scopes[scope].declaration]
            if b"@staticmethod" not in self._code[it.start : it.node.start_byte]:
                self._bind(node, scope, Binding("type", (THIS,), scope, node.start_byte))

    def _assign(self, node: "Node", scope: int, captures: Captures) -> None:
        name, holder = text_of(node), scope
        binding = self._binding(captures, scope, node.start_byte)
        if "assigned" in captures:
            while holder > 0 and name not in self.facts.scopes[holder].names:
                holder = self.facts.scopes[holder].parent
            if name in self.facts.scopes[holder].names:
                self._add(holder, name, binding)
            return
        if self._family == "python":
            receiver = self.facts.scopes[scope].names.get(text_of(captures["object"][0]))
            if not (receiver and receiver[0].value == (THIS,)):
                return
        while holder > 0 and self.scopes.kind_of(holder) not in TYPES:
            holder = self.facts.scopes[holder].parent
        if holder > 0:
            self._add(holder, name, binding)

    def _import_by_name(self, captures: Captures) -> None:
        node = captures["module"][0]
        written = "\\".join(text_of(it) for it in (*captures.get("prefix", ()), node)).strip("\"'").lstrip("\\")
        self.facts.imports.append(Import((IMPORT, written), written, node.start_point[0] + 1, 0))
        self.statements.append((node.start_byte, captures.get("alias", [node])[0].end_byte))
        if self._family in ("kotlin", "php") and (names := re.fullmatch(r"(?:\w+[.\\])*(\w+)(?<!\.php)", written)):
            self.links.append(Link(None, (IMPORT, written, names[1]), node, written))
            self.aliases |= {text_of(alias): names[1] for alias in captures.get("alias", ())}

    def _link(self, node: "Node", scope: int) -> None:
        if node.type in ("package_clause", "package_declaration"):
            self.facts.package = "".join(text_of(part) for part in parts_of(node)[-1:])
            self.statements.append((node.start_byte, node.end_byte))
            return
        links = list(LINKS[self._family](node))
        if any(link.module for link in links) and node.type != "call_expression":
            self.statements.append((node.start_byte, node.end_byte))
        if node.type == "mod_item":
            scope = max(self.facts.scopes[scope].parent, 0)
        self.links += links
        for link in links:
            if link.is_global:
                self.facts.global_imports.append(link.value)
            if link.name:
                home = 0 if link.name.startswith(EXPORT) else scope
                self._add(home, link.name, Binding("import", link.value, home, node.end_byte))
            if link.module:
                self.facts.imports.append(Import(link.value, link.module, link.node.start_point[0] + 1, scope))


def _arity(node: "Node") -> tuple[int, int] | None:
    parameters = node.child_by_field_name("parameters")
    if parameters is None:
        return None
    named = [child for child in parameters.children if child.type in ("parameter", "formal_parameter")]
    has_rest = any(child.type in ("params", "spread_parameter") for child in parameters.children)
    required = sum(all(part.type != "=" for part in parameter.children) for parameter in named)
    return required, _MANY if has_rest else len(named)
