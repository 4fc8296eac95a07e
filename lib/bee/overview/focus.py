"""The declarations around named places and around failures."""

import os
from collections.abc import Iterator, Sequence

from bee.code.graph.links import Links
from bee.code.graph.project import Entity, Project
from bee.code.graph.relations import Relations
from bee.code.graph.resolution.resolver import Resolver
from bee.code.graph.suite import Suite
from bee.code.graph.targets import entities_named, files_named
from bee.code.graph.walks import TOP, Node, Part, Strengths, StrongestPaths, part_of, strongest
from bee.findings.records import FindingRecord
from bee.impact.failures import Locator, Place
from bee.overview.ranking import named
from bee.stream.context import Context

_FAINTEST = 0.15
_MOST_NODES = 1500
_MOST_ASKED_FOR_USERS = 40
_USER, _NEIGHBOUR = 0.7, 0.2


class Focus:
    def __init__(self, context: Context, project: Project) -> None:
        self._context, self._project = context, project
        self._links = Links(project)
        self._starts: list[tuple[Node, float]] = []

    def add_targets(self, targets: Sequence[str]) -> None:
        for target in targets:
            parts = list(self._parts_named(target))
            if not parts and not os.path.lexists(os.path.join(self._context.root, target)):
                self._context.issue("not-found", f"--focus {target} is no file and no name below the root")
            elif not parts:
                self._context.warn("no-focus", "it has no code that Bee parses, so it is no focus", target)
            self._starts += [(part, 1) for part in parts]

    def _parts_named(self, target: str) -> Iterator[Part]:
        project = self._project
        folder = os.path.relpath(os.path.join(project.root, target), project.root).replace(os.sep, "/") + "/"
        below = sorted(path for path in project.paths if path.startswith(folder.removeprefix("./")))
        for path in files_named(project, target) + below:
            yield Part(path)
            yield from map(part_of, project.file(path).entities())
        path, _, lines = target.rpartition(":")
        if lines.replace("-", "").isdecimal() and (paths := files_named(project, path)):
            first, _, last = lines.partition("-")
            yield from (self._links.part_at(paths[0], int(line)) for line in (first, last) if line)
        elif target.strip() and "\0" not in target:
            for it in entities_named(project, target, callable_first=False):
                yield part_of(it)
                yield from (part_of(member) for member in it.file.entities() if member.parent == it)

    def add_findings(self, findings: list[FindingRecord], others: list[Place]) -> None:
        """`others` are the places of records that are no failures, such as matches."""
        suite = Suite(self._context, self._links)
        locator = Locator(self._context, suite)
        places = [(path, line) for reported, line in others if (path := locator.file(reported))]
        for failure in locator.failures(findings):
            places += failure.places
            self._starts += [(failure.case.part, 0.9)] if failure.case else []
        known = (place for place in dict.fromkeys(places) if place[0] in self._project.paths)
        self._starts += [(self._links.part_at(*place), 1) for place in known]

    def nearness(self) -> dict[tuple[str, str, str], float]:
        """From 0 to 1, by file and name: the focus, what it runs, what uses it, and what stands beside it."""
        starts = strongest(self._starts)
        around = strongest(
            [*StrongestPaths(starts, self._links.of, _FAINTEST, _MOST_NODES).strengths.items(), *self._users(starts)]
        )
        homes = {it.path for it in starts if isinstance(it, Part)}
        near: dict[tuple[str, str, str], float] = {}
        for path in homes | {it.path for it in around if isinstance(it, Part)}:
            declarations = self._project.file(path).facts.declarations
            strengths = {id(it): around.get(Part(path, index), 0) for index, it in enumerate(declarations)}
            for it, names in named(declarations):
                if strength := max(strengths[id(it)], _NEIGHBOUR * (path in homes)):
                    near[path, *names] = max(near.get((path, *names), 0), strength)
        return near

    def _users(self, starts: Strengths) -> Iterator[tuple[Node, float]]:
        relations = Relations(Resolver(self._project))
        declared = [it for it in starts if isinstance(it, Part) and it.declaration != TOP]
        for part in declared[:_MOST_ASKED_FOR_USERS]:
            for edge in relations.references(Entity(self._project.file(part.path), part.declaration)):
                strength = _USER if edge.relation.resolution == "resolved" else _NEIGHBOUR
                yield from ((part_of(it), strength) for it in edge.onward if isinstance(it, Entity))
