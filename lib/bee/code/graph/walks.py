"""The nodes of a walk through the code, and the strongest paths between them. `links` says which nodes are linked."""

import heapq
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from bee.code.graph.project import Entity

TOP = -1
_STEP = 0.8


class Part(NamedTuple):
    """A declaration or a file's top level. With `lines`, a piece of a file that has no name, such as a callback."""

    path: str
    declaration: int = TOP
    lines: tuple[int, int] = (0, 0)


class Name(NamedTuple):
    """Whatever has this name. It stands between the uses that could not be resolved and the declarations that fit."""

    name: str
    family: str = ""
    is_bare: bool = False


Node = Part | Name
Strengths = dict[Node, float]


def part_of(entity: Entity) -> Part:
    return Part(entity.file.path, entity.index)


def strongest(pairs: Iterable[tuple[Node, float]]) -> Strengths:
    found: Strengths = {}
    for node, strength in pairs:
        if strength > found.get(node, 0):
            found[node] = strength
    return found


class StrongestPaths:
    """The strongest path from any start to each node. Each step weakens a path, so that near beats far."""

    def __init__(
        self,
        starts: Mapping[Node, float],
        onward: Callable[[Node], Mapping[Node, float]],
        least: float = 0,
        most_nodes: float = float("inf"),
    ) -> None:
        self.strengths: Strengths = {}
        self._before: dict[Node, Node] = {}
        best = dict(starts)
        queue = [(-strength, turn, node) for turn, (node, strength) in enumerate(starts.items())]
        heapq.heapify(queue)
        turn = len(queue)
        while queue and len(self.strengths) < most_nodes:
            node = heapq.heappop(queue)[2]
            if node in self.strengths:
                continue
            self.strengths[node] = best[node]
            here = best[node] * (_STEP if isinstance(node, Part) else 1)
            for other, link in onward(node).items():
                if (strength := here * link) > best.get(other, -1) and strength >= least:
                    best[other], self._before[other], turn = strength, node, turn + 1
                    heapq.heappush(queue, (-strength, turn, other))

    def path_to(self, node: Node) -> list[Node]:
        """From a start."""
        path = [node]
        while path[-1] in self._before:
            path.append(self._before[path[-1]])
        return path[::-1]
