"""The scopes of one file, and which of them a byte lies in.

Each declaration opens one. So do the query's captures `@scope` and `@block`, and `@shape`, whose names are members.
"""

from bisect import bisect_right
from typing import TYPE_CHECKING

from bee.code.declarations.nesting import VARIABLES, Located
from bee.code.graph.facts import Facts, Scope, ScopeKind
from bee.code.syntax.parsing import Parsed

if TYPE_CHECKING:
    from tree_sitter import Node

Captures = dict[str, list["Node"]]
# In place of the index of a declaration.
OPENERS = {"scope": -1, "block": -2, "shape": -3}
_KINDS: dict[int, ScopeKind] = {-1: "lambda", -2: "block", -3: "shape"}
_END = -4


class Scopes:
    """Adds the scopes to `facts`, without their names."""

    def __init__(self, facts: Facts, parsed: Parsed, located: list[Located], matches: list[Captures]) -> None:
        self._facts, self._scopes, self._located = facts, facts.scopes, located
        self._family, self._code = parsed.language.family, parsed.code
        self._starts, self._owners, self._bodies = [0], [0], [0]
        self._open_scopes(matches)

    def innermost(self, position: int) -> int:
        return self._owners[bisect_right(self._starts, position) - 1]

    def seen_from(self, scope: int, position: int) -> int:
        """Python reads decorators, defaults and annotations in the scope outside."""
        return self._scopes[scope].parent if position < self._bodies[scope] else scope

    def kind_of(self, scope: int) -> str:
        it = self._scopes[scope]
        return self._located[it.declaration].declaration.kind if it.kind == "declaration" else it.kind

    def _open_scopes(self, matches: list[Captures]) -> None:
        spans = [(it.start, -it.end, 0, index) for index, it in enumerate(self._located)]
        for captures in matches:
            if role := next((it for it in OPENERS if it in captures), None):
                spans.append((captures[role][0].start_byte, -captures[role][0].end_byte, 1, OPENERS[role]))
        around = [(len(self._code) + 1, 0)]
        for start, negative_end, _, index in [*sorted(spans), (len(self._code), 0, 0, _END)]:
            while around[-1][0] <= start or (index >= 0 and self._is_sibling(around[-1][1], index)):
                self._mark(min(around.pop()[0], start), around[-1][1])
            parent = around[-1][1]
            if index == _END or (index < 0 and index != OPENERS["shape"] and self._is_body(parent, -negative_end)):
                continue
            kind: ScopeKind = "declaration" if index >= 0 else _KINDS[index]
            self._scopes.append(Scope(kind, parent, index if index >= 0 else self._scopes[parent].declaration, {}))
            scope = len(self._scopes) - 1
            body = self._located[index].node.child_by_field_name("body") if index >= 0 else None
            self._bodies.append(body.start_byte if body and self._family == "python" else 0)
            if index >= 0:
                self._facts.scope_of[index] = scope
            elif kind == "shape":
                self._facts.shapes[str(start)] = scope
            self._mark(start, scope)
            around.append((-negative_end, scope))

    def _is_sibling(self, scope: int, index: int) -> bool:
        """Whether two names are declared by one node, as in Go's `a, b int`."""
        other = self._scopes[scope].declaration
        return other >= 0 and self._located[other].node == self._located[index].node

    def _is_body(self, scope: int, end: int) -> bool:
        if self._scopes[scope].kind != "declaration":
            return False
        it = self._located[self._scopes[scope].declaration]
        return it.node.end_byte == end and it.declaration.kind not in VARIABLES

    def _mark(self, position: int, scope: int) -> None:
        self._starts.append(position)
        self._owners.append(scope)
