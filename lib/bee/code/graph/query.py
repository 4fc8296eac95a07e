"""Building the graph, and asking it."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Literal

from bee.code.graph.gaps import report_gaps
from bee.code.graph.project import Entity, Project
from bee.code.graph.relations import Edge, Node, Relations
from bee.code.graph.resolution.resolver import Resolver
from bee.code.graph.store import GraphStore, has_graph, open_store
from bee.code.graph.targets import entities_named, files_named, last_name, path_named
from bee.code.records import GraphCounts, GraphSummary, Relation, Symbol
from bee.code.sources.files import read_source
from bee.code.sources.languages import language_of
from bee.stream.context import Context
from bee.stream.problems import BeeError, UsageError
from bee.stream.records import Record
from bee.stream.summary import Summary
from bee.stream.units import abridged, counted

Question = Literal["callers", "callees", "references", "imports", "importers"]

_LONGEST_TEXT = 200
_RANKS = {"resolved": 0, "name-only": 1, "external": 2}


def build_graph(context: Context) -> Iterator[Record | Summary]:
    """Parse the files that changed since the last time, or all of them."""
    with open_store(context, to_keep=True) as store:
        summary = brought_up_to_date(context, store, refresh=True)
        for issue in store.problems().values():
            context.issue(issue.code, issue.message, issue.path, issue.line)
    yield from context.finish(summary)


def graph_status(context: Context) -> Iterator[Record | Summary]:
    """Compare the graph with the files, and change nothing."""
    summary = GraphSummary(freshness="stale")
    if has_graph(context):
        with open_store(context) as store:
            summary = brought_up_to_date(context, store, refresh=False)
            for issue in store.problems().values():
                context.warn(issue.code, issue.message, issue.path, issue.line)
    else:
        context.warn("no-graph", "there is no graph yet; bee-graph build or any query makes it")
    yield from context.finish(summary)


def query_graph(
    context: Context, question: Question, target: str, *, depth: int = 1, brief: bool = False, refresh: bool = True
) -> Iterator[Record | Summary]:
    """Relations, the nearest and surest first; for an ambiguous target, its candidates as symbols."""
    if not target.strip() or "\0" in target:
        raise UsageError("expected a name, an id or a path as the target")
    if not (refresh or has_graph(context)):
        raise BeeError("no-graph", "there is no graph yet; run bee-graph build, or leave out --no-refresh")
    records: list[Relation] | list[Symbol] = []
    with open_store(context) as store:
        summary = brought_up_to_date(context, store, refresh)
        project = Project(context.root, store)
        relations = Relations(Resolver(project))
        starts = _starts(context, project, question, target)
        if isinstance(starts[0], str) and question != "importers":
            relations.using(last_name(target))
        if len(starts) == 1:
            start = starts[0]
            summary.target = start.id if isinstance(start, Entity) else start if isinstance(start, str) else start.path
            records = found = _follow(getattr(relations, question), start, depth)
            _count(summary.counts, found)
            if not brief:
                _add_text(context, store, found)
            report_gaps(context, relations, question, start, found_any=any(not it.minor for it in found))
        if len(starts) > 1:
            records = [it.symbol() for it in starts if isinstance(it, Entity)]
            context.fail(_ambiguity(target, starts))
        elif isinstance(starts[0], str):
            _report_undeclared(context, question, target, bool(records))
    yield from records
    yield from context.finish(summary)


def brought_up_to_date(context: Context, store: GraphStore, refresh: bool) -> GraphSummary:
    changes = store.changes()
    if refresh:
        store.refresh(changes)
    elif changes:
        first = (changes.changed or changes.removed)[0]
        context.warn(
            "stale-graph", f"{counted(len(changes), 'file')} changed, such as this; run bee-graph build", first
        )
    store.hold_still()
    counts = GraphCounts(len(store.paths), store.symbol_count, len(changes))
    return GraphSummary(counts=counts, freshness="stale" if changes and not refresh else "fresh")


def _starts(context: Context, project: Project, question: Question, target: str) -> list[Node]:
    """What the target can mean. If that is nothing in the project, the bare name."""
    if question in ("imports", "importers") and (paths := files_named(project, target)):
        return [*map(project.file, paths)]
    if path := path_named(project, target):
        if question != "callees":
            raise UsageError(f"{question} takes a symbol, not a file; see importers, or bee-outline for its ids")
        return [project.file(path)]
    if question == "importers" and os.path.isdir(folder := os.path.join(context.root, target)):
        return [context.display_path(folder)]
    if question == "importers" and "#" not in target and project.declaring(f"{target}."):
        return [target]
    entities = entities_named(project, target, callable_first=question in ("callers", "callees"))
    return [*entities] or [target]


def _ambiguity(target: str, starts: list[Node]) -> BeeError:
    names = [it.id if isinstance(it, Entity) else it if isinstance(it, str) else it.path for it in starts]
    listed = ", ".join(names[:5]) + f" and {len(names) - 5} more" * (len(names) > 5)
    return UsageError(f"{target} is ambiguous; name one of {listed}", "ambiguous-target")


def _report_undeclared(context: Context, question: Question, target: str, is_used: bool) -> None:
    if not is_used:
        context.issue("not-found", f"nothing below the root declares {target}; bee-outline gives the ids")
    elif question != "importers":
        context.warn("undeclared-target", f"nothing below the root declares {target}, so these only share its name")


def _follow(step: Callable[[Node], Iterable[Edge]], start: Node, depth: int) -> list[Relation]:
    """Breadth first. What is reached through a match by name is no surer than that match."""

    def key(node: Node) -> object:
        return node.identity if isinstance(node, Entity) else node

    found: dict[object, Relation] = {}
    seen, frontier = {key(start)}, [(start, True)]
    for level in range(1, depth + 1):
        reached: list[tuple[Node, bool]] = []
        for node, is_sure in frontier:
            for edge in step(node):
                it = edge.relation
                it.depth = level
                if not is_sure and it.resolution == "resolved":
                    it.resolution = "name-only"
                place = it.path, it.line, it.kind, it.origin, it.to, it.name
                if place not in found or _order(it) < _order(found[place]):
                    found[place] = it
                reached += [(onward, it.resolution == "resolved") for onward in edge.onward]
        frontier = []
        for node, is_sure in sorted(reached, key=lambda pair: not pair[1]):
            if key(node) not in seen:
                seen.add(key(node))
                frontier.append((node, is_sure))
        if not frontier:
            break
    return sorted(found.values(), key=_order)


def _order(it: Relation) -> tuple[bool, int, int, str, int]:
    return it.minor, it.depth, _RANKS[it.resolution], it.path, it.line


def _count(counts: GraphCounts, relations: list[Relation]) -> None:
    tally = Counter(it.resolution for it in relations)
    counts.relations, counts.resolved, counts.name_only = len(relations), tally["resolved"], tally["name-only"]
    if tally["external"]:
        counts.external = tally["external"]


def _add_text(context: Context, store: GraphStore, relations: list[Relation]) -> None:
    @lru_cache(1)
    def lines_of(path: str) -> list[bytes]:
        try:
            source = read_source(context, os.path.join(context.root, path), language_of(path))
        except BeeError:
            return []
        # In a file that has changed, the line is some other.
        return source.code.split(b"\n") if source.raw_sha256 == store.sha256(path) else []

    for it in sorted(relations, key=lambda it: it.path):
        if lines := lines_of(it.path)[it.line - 1 : it.line]:
            text = lines[0].decode().strip()
            it.text = abridged(text, _LONGEST_TEXT)
            it.shortened = ["text"] if it.text != text else []
