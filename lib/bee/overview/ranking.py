"""Which declarations matter most: those that many other files use.

Resolving every use would take longer than building the graph. So a use counts in full if its file also names the module
or something that only the module declares, and otherwise is shared among all declarations of its name.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from bee.code.declarations.nesting import CALLABLES, VARIABLES, Declaration
from bee.code.graph.store import GraphStore
from bee.code.sources.roles import Role, role_of
from bee.diffs.model import Hunk
from bee.diffs.relevance import says_it_is_generated

# Minus its score, so that it sorts first; its file; its name or its type's; and its name if it is a member.
Ranked = tuple[float, str, str, str]

_BY_NAME_ALONE, _PRIVATE, _DATA, _REPEATED, _LEAST_FACTOR = 0.5, 0.25, 0.6, 0.05, 0.001
# Each role comes after all of the one before.
_ROLE_WEIGHTS: dict[Role, float] = {"source": 1, "example": 1e-9, "test": 1e-18, "vendored": 1e-27, "generated": 1e-36}
_OF_BUILT_IN_TYPES = frozenset(
    {*dir(str), *dir(list), *dir(dict), *dir(set), "length", "push", "map", "filter", "toString", "then", "has", "size"}
)
_UNNAMED = re.compile(r"__\w+__|constructor|default|_|init|main").fullmatch
_IS_PRIVATE = re.compile(r"(?:private|protected) ").match
_NOTICE_BYTES = 1500
_NOTICES_READ = 400


class Ranking:
    def __init__(self, root: str, store: GraphStore) -> None:
        self._root = root
        self.declarations: dict[str, list[Declaration]] = {}
        self._users: defaultdict[str, set[int]] = defaultdict(set)
        for number, (path, declarations, used) in enumerate(store.outlines()):
            self.declarations[path] = declarations
            for name in used:
                self._users[name].add(number)
        self._declaring = Counter(name for file in self.declarations.values() for name in {it.name for it in file})

    def of(self, paths: set[str]) -> list[Ranked]:
        """The best first."""
        scored = {path: self._scores(number, path) for number, path in enumerate(self.declarations) if path in paths}
        roles = {path: role_of(path) for path in scored}
        leading = sorted(
            (it for it in scored if roles[it] == "source"), key=lambda it: -max(scored[it].values(), default=0)
        )
        roles |= {path: "generated" for path in leading[:_NOTICES_READ] if self._is_generated(path)}
        ranked = [
            (-score * weight, path, *names)
            for path, scores in scored.items()
            for weight in [_ROLE_WEIGHTS[roles[path]]]
            for names, score in scores.items()
        ]
        ranked.sort(key=lambda it: it[0])
        return sorted(_discounted(ranked), key=lambda it: it[0])

    def _scores(self, number: int, path: str) -> dict[tuple[str, str], float]:
        declarations, users, declaring = self.declarations[path], self._users, self._declaring
        *folders, stem = os.path.splitext(path)[0].split("/")
        own = {it.name for it in declarations if it.top_level and declaring[it.name] == 1} - _OF_BUILT_IN_TYPES
        module = folders[-1] if folders and stem in ("__init__", "index", "mod", "lib") else stem
        dependents = set().union(*(users.get(name, ()) for name in (module, *own))) - {number}
        prior, is_go = (1 + len(dependents)) ** 0.25, path.endswith(".go")
        scores: dict[tuple[str, str], float] = {}
        for it, names in named(declarations):
            name, score = it.name, 0.3
            if using := users.get(name):
                is_own, sure = number in using, len(using & dependents)
                by_name = _BY_NAME_ALONE * (len(using) - sure - is_own) / declaring[name]
                score += 0.2 * is_own + (sure + by_name) * (_PRIVATE if name in _OF_BUILT_IN_TYPES else 1)
            if name[0] in "_#" or (is_go and name[0].islower()) or _IS_PRIVATE(it.signature):
                score *= _PRIVATE
            if it.kind in VARIABLES:
                score *= _DATA
            if it.kind == "constructor" or _UNNAMED(name):
                score = 0.02
            # A member matters less if little uses its type, whatever else goes by its name.
            if (of_type := scores.get((names[0], ""), score * prior) / prior) < score:
                score = (score * of_type) ** 0.5
            scores[names] = score * prior
        return scores

    def _is_generated(self, path: str) -> bool:
        with suppress(OSError), open(os.path.join(self._root, path), "rb") as file:
            lines = [f" {line}" for line in file.read(_NOTICE_BYTES).decode("utf-8-sig", "replace").split("\n")]
            return says_it_is_generated(Hunk(1, 1, 1, lines=lines, marks=" " * len(lines)))
        return False


def named(declarations: list[Declaration]) -> Iterator[tuple[Declaration, tuple[str, str]]]:
    """Each as a map names it. What a function declares for itself is left out."""
    holders: list[str | None] = []
    for it in declarations:
        holder = it.owner or "" if it.parent is None or it.owner else holders[it.parent]
        if it.kind == "namespace" or holder is None:
            holders.append(holder)
            continue
        holders.append(None if it.kind in CALLABLES else f"{holder}.{it.name}" if holder else it.name)
        yield it, (holder, it.name) if holder else (it.name, "")


def _discounted(ranked: list[Ranked]) -> Iterator[Ranked]:
    """The tenth class that has `convert` says less than a name not yet seen."""
    factors: dict[str, float] = {}
    for it in ranked:
        name = it[3] or it[2]
        factor = factors.get(name, 1)
        yield (it[0] * factor, *it[1:]) if factor < 1 else it
        factors[name] = max(factor * (_REPEATED if it[3] else _PRIVATE), _LEAST_FACTOR)
