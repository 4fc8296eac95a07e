"""What ties an edit to the failures.

Each test is near an edit or far from it, in the graph and in its words. Being near says little where all tests are, so
what counts is how few of the tests that passed are as near as those that failed.
"""

import math
import os
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct

from bee.code.declarations.nesting import TYPES
from bee.code.graph.links import REMOTE
from bee.code.graph.project import Entity
from bee.code.graph.suite import Case, Suite
from bee.code.graph.walks import TOP, Node, Part, Strengths, StrongestPaths, part_of, strongest
from bee.code.sources.roles import is_prose, role_of
from bee.impact.edits import Edit
from bee.impact.failures import FailingTest, Place
from bee.impact.words import Bag, Rarity, bag_of, changed_tokens, likeness, stems, surroundings, tokens

_FAINTEST, _FAINT, _PLAIN = 0.0005, 0.002, 0.012
_MOST_NODES = 12_000
_MOST_CALLERS = 25
# In a file that is not parsed, a frame this many lines away is taken to be in the same function.
_NEARBY_LINES = 10


class Signs(NamedTuple):
    """Each from 0 to 1, for one failure."""

    reached: float = 0
    # How few of the tests that passed are as near: in the graph, in words, and in both.
    by_graph: float = 0
    by_words: float = 0
    by_both: float = 0
    # The message has the declaration's name, or words that the edit changes.
    named: float = 0
    quoted: float = 0
    # A frame is in the same declaration, is the innermost, or is on a changed line.
    framed: float = 0
    innermost: float = 0
    on_the_line: float = 0


class Tie(Struct):
    """One failure and one edit. Without one of the last four, there is no evidence."""

    failure: FailingTest
    signs: Signs
    # How many of the other tests reach the edit as directly.
    rivals: int
    shared: list[str]
    start: Node | None
    frame: Place | None
    quoted: list[str]
    is_named: bool

    @property
    def is_evidence(self) -> bool:
        return bool(self.start or self.frame or self.quoted or self.is_named)


class _Test(Struct):
    starts: Strengths
    words: Bag


class Evidence:
    def __init__(self, suite: Suite, failures: list[FailingTest], others: list[Case]) -> None:
        self.other_count = len(others)
        self._suite, self._links, self._failures = suite, suite.links, failures
        self._failed = [_Test(self._starts_of(it), self._words_of(it.case, it.title)) for it in failures]
        self._others = [_Test(suite.starts_of(it), self._words_of(it)) for it in others]
        self.reached = self._explore(self._failed)
        self._explore(self._others)
        self._sources = self._links.backwards(stronger_than=REMOTE)
        self._rarity = Rarity([it.words for it in self._others])

    def _explore(self, tests: list[_Test]) -> Strengths:
        starts = strongest(pair for it in tests for pair in it.starts.items())
        return StrongestPaths(starts, self._links.of, _FAINTEST, _MOST_NODES).strengths

    def _starts_of(self, failure: FailingTest) -> Strengths:
        """What a frame calls may have given it the wrong value."""
        frames = (self._links.part_at(*place) for place in failure.places if place[0] in self._suite.project.paths)
        starts = self._suite.starts_of(failure.case) if failure.case else {}
        return starts | {it: 1 for it in frames if it.declaration != TOP or not failure.case}

    def _words_of(self, case: Case | None, title: str = "") -> Bag:
        if case is None:
            return bag_of([(title, 1)])
        body = self._suite.text_of(case.part.path, case.first_line, case.end_line)
        return bag_of([(f"{case.name} {_stem_of(case.part.path)}", 1), (body, 0.5)])

    def walk_from(self, edit: Edit) -> StrongestPaths:
        """Backwards, to all that may run it."""
        targets = edit.targets() if edit.part or edit.lost else list(self._naming(edit.path))
        return StrongestPaths(dict.fromkeys(targets, 1), self._sources, _FAINTEST)

    def _naming(self, path: str) -> Iterator[Node]:
        """A file of data is run by the code that has its name."""
        name = os.path.basename(path)
        for source in self._reached_paths:
            numbers = (number for number, line in enumerate(self._suite.lines(source), 1) if name in line)
            yield from (self._suite.part_at(source, number) for number in numbers)

    @cached_property
    def _reached_paths(self) -> list[str]:
        return sorted({it.path for it in self.reached if isinstance(it, Part)})

    def ties(self, edit: Edit, walk: StrongestPaths) -> list[Tie]:
        tests, count = [*self._failed, *self._others], len(self._failed)
        reach = [_reach(it, walk) for it in tests]
        # A method is likelier to run for a test that is near its class.
        owner = self._type_around(edit)
        to_type = StrongestPaths({owner: 1}, self._sources, _FAINTEST) if owner else walk
        by_graph = [math.sqrt(own * _reach(it, to_type)) for it, own in zip(tests, reach, strict=True)]
        words = {word: weight * self._rarity.of(word) for word, weight in self._words_around(edit, walk).items()}
        by_words = [likeness(words, it.words) for it in tests]
        by_both = [(alike + 0.2) * math.sqrt(near) for alike, near in zip(by_words, by_graph, strict=True)]
        plain, graph, wording, both = (_PassingMeasure(it[count:]) for it in (reach, by_graph, by_words, by_both))
        name = self._links.label(edit.part) if edit.part and edit.part.declaration != TOP else ""
        changed = set() if is_prose(edit.path) else changed_tokens(edit.text)
        is_unique = self._is_only_one_called(name, walk)
        ties = []
        for at, (failure, test) in enumerate(zip(self._failures, self._failed, strict=True)):
            frames = [it for it in failure.places if self._is_around(edit, it)]
            quoted = sorted(changed & tokens(failure.message))
            signs = Signs(
                min(math.log1p(reach[at] / _FAINT) / math.log1p(_PLAIN / _FAINT), 1),
                (plain.surprise(reach[at]) + graph.surprise(by_graph[at])) / 2,
                wording.surprise(by_words[at]),
                both.surprise(by_both[at]),
                max(map(self._rarity.of, stems(name) & stems(failure.message)), default=0),
                min(len(quoted) / math.sqrt(len(changed) or 1), 1),
                bool(frames),
                frames[:1] == failure.places[:1] != [],
                any(_is_on(edit, it) for it in frames),
            )
            shared = sorted(words.keys() & test.words.keys(), key=lambda it: (-words[it] * test.words[it], it))
            own_name = name.rpartition(".")[2]
            ties.append(
                Tie(
                    failure,
                    signs,
                    plain.at_least(reach[at]),
                    [it for it in shared if words[it] * test.words[it] >= 0.25],
                    max(test.starts, key=lambda it: test.starts[it] * walk.strengths.get(it, 0)) if reach[at] else None,
                    next((it for it in frames if _is_on(edit, it)), frames[0] if frames else None),
                    quoted,
                    is_unique and self._names(failure, own_name),
                )
            )
        return ties

    def _is_only_one_called(self, qualified: str, walk: StrongestPaths) -> bool:
        """A name is no evidence if the failures reach something else that has it."""
        namesakes = map(part_of, self._suite.project.named(qualified.rpartition(".")[2]) if qualified else ())
        return bool(qualified) and not any(it in self.reached and it not in walk.strengths for it in namesakes)

    def _names(self, failure: FailingTest, name: str) -> bool:
        parts = Counter(stem for part in name.split("_") for stem in stems(part))
        return bool(parts) and parts.keys() <= stems(f"{failure.name} {failure.message}")

    def _type_around(self, edit: Edit) -> Part | None:
        if edit.part is None or edit.part.declaration == TOP:
            return None
        entity: Entity | None = Entity(self._suite.project.file(edit.path), edit.part.declaration)
        while entity and entity.declaration.kind not in TYPES:
            entity = entity.parent
        return part_of(entity) if entity else None

    def _words_around(self, edit: Edit, walk: StrongestPaths) -> Bag:
        weighted = [(edit.text, 0.8), (_stem_of(edit.path), 0.5)]
        callers = [
            (self._links.label(it).rpartition(".")[2], 0.6 * math.sqrt(strength))
            for it, strength in walk.strengths.items()
            if isinstance(it, Part) and it.declaration != TOP and role_of(it.path) == "source"
        ]
        if edit.part and edit.part.declaration != TOP and edit.line and edit.end_line:
            first, last = self._suite.span_of(edit.part)
            lines = self._suite.lines(edit.path)[first - 1 : last]
            owner, _, name = self._links.label(edit.part).rpartition(".")
            near = surroundings(lines, max(edit.line - first, 0), edit.end_line - first)
            weighted += [(name, 1), (owner, 0.8), (near, 0.6), ("\n".join(lines), 0.2)]
        return bag_of(weighted + callers[:_MOST_CALLERS])

    def _is_around(self, edit: Edit, frame: Place) -> bool:
        path, line = frame
        if path != edit.path or _is_on(edit, frame):
            return path == edit.path
        if edit.part and not edit.is_misplaced:
            return self._suite.part_at(path, line) == edit.part
        return not (line and edit.line and edit.end_line) or (
            edit.line - _NEARBY_LINES <= line <= edit.end_line + _NEARBY_LINES
        )


class _PassingMeasure:
    """A measure over the tests that passed."""

    def __init__(self, values: list[float]) -> None:
        self._values = sorted(values)

    def at_least(self, value: float) -> int:
        return len(self._values) - bisect_left(self._values, value * 0.999)

    def surprise(self, value: float) -> float:
        """0 if all have as much, and nearly 1 if none has."""
        total = len(self._values)
        if not total:
            return min(value, 1) / 2
        return math.log((total + 1) / (self.at_least(value) + 1)) / math.log(total + 2)


def _reach(test: _Test, walk: StrongestPaths) -> float:
    return max((strength * walk.strengths.get(node, 0) for node, strength in test.starts.items()), default=0)


def _is_on(edit: Edit, frame: Place) -> bool:
    return (edit.line or 1) <= frame[1] <= (edit.end_line or 0)


def _stem_of(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def measures(ties: list[Tie]) -> Signs:
    """Over several failures. The fault must be reached by all of them, but may be in the trace of only one."""
    columns = Signs(*zip(*(it.signs for it in ties), strict=True))._asdict()  # type: ignore[arg-type]
    means = Signs(*map(fmean, columns.values()))
    of_any = {
        name: (max(columns[name]) + fmean(columns[name])) / 2
        for name in ("quoted", "framed", "innermost", "on_the_line")
    }
    return means._replace(reached=(min(columns["reached"]) + means.reached) / 2, **of_any)
