"""bee-suspect: the edits of a change, ranked by the evidence that they caused the failures."""

import operator
from collections.abc import Iterator

from msgspec import Struct

from bee.code.graph.links import Links
from bee.code.graph.project import Project
from bee.code.graph.query import brought_up_to_date
from bee.code.graph.store import open_store
from bee.code.graph.suite import Suite
from bee.code.graph.walks import TOP, StrongestPaths
from bee.code.sources.roles import role_of
from bee.diffs.shortening import shorter
from bee.impact.change import read_change
from bee.impact.edits import Edit, edits_of
from bee.impact.evidence import Evidence, Signs, Tie, measures
from bee.impact.failures import FailingTest, Locator, TestOutcomes
from bee.impact.records import Suspect, SuspectCounts, SuspectSummary
from bee.impact.words import as_written
from bee.stream.context import Context
from bee.stream.entries import Entry, Item
from bee.stream.reading import StreamReader
from bee.stream.units import clip, counted

# What each sign adds to the logarithm of an edit's odds.
_WEIGHTS = Signs(
    reached=4, by_graph=4.5, by_words=2.5, by_both=3.5, named=2, quoted=4, framed=2.5, innermost=1.5, on_the_line=2
)
# Code that is documentation, or a test, is seldom what broke.
_DOCSTRING, _TEST = -4, -3
# A suspect is minor if it is this much less likely than one before it, and explains nothing new.
_FAR_BEHIND = 4
_MAIN_SUSPECTS = 3
_MOST_EDITS = 150
_MOST_FAILURES = 300
_NAMED_FAILURES = 5
_TEXT_CAP = 400
_NAME_UNITS = 100


class _Candidate(Struct, eq=False):
    edit: Edit
    walk: StrongestPaths
    ties: list[Tie]

    def score(self, failures: set[FailingTest]) -> float:
        signs, edit = measures([it for it in self.ties if it.failure in failures]), self.edit
        prior = _DOCSTRING * (edit.effect == "docstring")
        if edit.part and role_of(edit.path) == "test":
            # A test has its own name and its own frame whether or not it is at fault.
            signs, prior = (
                signs._replace(by_words=0, by_both=0, named=0, framed=0, innermost=0, quoted=0),
                prior + _TEST,
            )
        return prior + float(sum(map(operator.mul, signs, _WEIGHTS)))

    def explained(self) -> set[FailingTest]:
        return {it.failure for it in self.ties if it.is_evidence}


def suspect(context: Context, path: str = "-", *, diff: str | None = None) -> Iterator[Item]:
    """The stream, then Suspects and a SuspectSummary. Without `diff`, the change is the working tree against HEAD."""
    outcomes, summary = TestOutcomes(), SuspectSummary()
    with context.open(path) as stream:
        for item in StreamReader(context, stream):
            if isinstance(item, Entry):
                outcomes.add(item)
            yield from [item] if isinstance(item, Entry) else item.records()
    if not (context.upstream_summaries or context.issue_count or context.partial):
        context.warn("no-verdict", "the input has no summary; put bee-log or bee-trx before bee-suspect")
    if findings := outcomes.to_explain():
        summary.counts.failures = summary.counts.unexplained = len(findings)
        with context.tolerating_faults():
            yield from _suspects(context, outcomes, diff, summary.counts)
    yield from context.finish(summary)


def _suspects(context: Context, outcomes: TestOutcomes, diff: str | None, counts: SuspectCounts) -> list[Suspect]:
    files = read_change(context, diff, may_be_empty=True)
    with open_store(context) as store:
        brought_up_to_date(context, store, refresh=True)
        suite = Suite(context, Links(Project(context.root, store)))
        locator = Locator(context, suite)
        failures = locator.failures(outcomes.to_explain())
        # An untracked file that is no source is mostly the run's own report.
        edits = [
            it
            for file in files
            if file.diff.path in suite.project.paths or not file.is_untracked
            for it in edits_of(file, suite)
        ]
        counts.edits, counts.failures = len(edits), sum(it.count for it in failures)
        if misplaced := next((it for it in edits if it.is_misplaced), None):
            message = "the file does not have the lines that the diff gives it, so the ranking may be off"
            context.warn("diff-not-applied", message, misplaced.path, misplaced.line)
        edits = [it for it in edits if it.effect != "none"]
        suite.links.lost.update(name for it in edits for name in it.lost)
        if len(failures) > _MOST_FAILURES:
            failures = _sample(failures)
        records: list[Suspect] = []
        unexplained = set(failures)
        if edits:
            evidence = Evidence(suite, failures, locator.others(outcomes, failures))
            for candidate, is_main in _ranked(_candidates(context, evidence, edits, failures), failures):
                records.append(_record(len(records) + 1, candidate, suite, evidence.other_count))
                records[-1].minor = not is_main
                unexplained -= candidate.explained()
    counts.suspects, counts.unexplained = len(records), sum(it.count for it in unexplained)
    return records


def _sample(failures: list[FailingTest]) -> list[FailingTest]:
    """The first of each cause and some of the others, which then stand for those left out."""
    kept: list[FailingTest] = []
    latest: dict[str | None, FailingTest] = {}
    step = len(failures) // _MOST_FAILURES + 1
    for at, failure in enumerate(failures):
        if at % step and failure.cause in latest:
            latest[failure.cause].count += failure.count
        else:
            kept.append(failure)
            latest[failure.cause] = failure
    return kept


def _candidates(
    context: Context, evidence: Evidence, edits: list[Edit], failures: list[FailingTest]
) -> list[_Candidate]:
    if len(edits) > _MOST_EDITS:
        framed = {path for it in failures for path, _ in it.places}

        def nearness(edit: Edit) -> float:
            return (edit.path in framed) + max((evidence.reached.get(it, 0) for it in edit.targets()), default=0)

        context.warn("large-change", f"only the {_MOST_EDITS} edits nearest to the failures were weighed")
        edits = sorted(edits, key=nearness, reverse=True)[:_MOST_EDITS]
    walks = ((edit, evidence.walk_from(edit)) for edit in edits)
    candidates = (_Candidate(edit, walk, evidence.ties(edit, walk)) for edit, walk in walks)
    return [it for it in candidates if it.explained()]


def _ranked(candidates: list[_Candidate], failures: list[FailingTest]) -> Iterator[tuple[_Candidate, bool]]:
    """With whether it is a main one. There may be several faults, so what the best leaves open chooses the next."""
    scores = {it: it.score(set(failures)) for it in candidates}
    waiting, still_open, given = sorted(candidates, key=scores.__getitem__, reverse=True), set(failures), 0
    least = min(scores.values(), default=0)
    while fitting := [it for it in waiting if it.explained() & still_open]:
        best = max(fitting, key=lambda it: it.score(still_open))
        least, given = max(least, scores[best] - _FAR_BEHIND), given + 1
        waiting.remove(best)
        still_open -= best.explained()
        yield best, True
    for rank, it in enumerate(waiting, given):
        yield it, rank < _MAIN_SUSPECTS and scores[it] >= least


def _record(rank: int, candidate: _Candidate, suite: Suite, other_count: int) -> Suspect:
    edit = candidate.edit
    ties = [it for it in candidate.ties if it.is_evidence]
    ties.sort(key=lambda it: -sum(map(operator.mul, it.signs, _WEIGHTS)))
    text = shorter(edit.text, 1, _TEXT_CAP)
    return Suspect(
        rank,
        edit.path,
        text,
        sum(it.failure.count for it in ties),
        [*dict.fromkeys(clip(it.failure.name, _NAME_UNITS) for it in ties)][:_NAMED_FAILURES],
        list(_reasons(candidate, ties[0], suite, other_count)),
        edit.line,
        edit.end_line,
        suite.links.label(edit.part) if edit.part and edit.part.declaration != TOP else None,
        [*dict.fromkeys(it.failure.cause for it in ties if it.failure.cause)][:_NAMED_FAILURES],
        shortened=["text"] * (text != edit.text),
    )


def _reasons(candidate: _Candidate, tie: Tie, suite: Suite, other_count: int) -> Iterator[str]:
    """For the failure that it explains best."""
    case, edit = tie.failure.case, candidate.edit
    if case and case.part == edit.part:
        yield "the test itself is changed"
        return
    if tie.frame:
        where = "this line" if tie.signs.on_the_line else f"line {tie.frame[1]}" if tie.frame[1] else "this file"
        yield f"the failure passes through {where}"
    if tie.quoted:
        yield f"the message has {', '.join(tie.quoted[:3])}, which this changes"
    if tie.frame:
        return
    if tie.start:
        path = candidate.walk.path_to(tie.start)[::-1]
        via = suite.links.spelled(path[bool(case and case.part == path[0]) :]) + [edit.path] * (not edit.targets())
        yield f"the {'test' if case else 'failure'} reaches {' > '.join(via)}"
        if other_count:
            yield f"{tie.rivals} of {counted(other_count, 'other test')} {'is' if tie.rivals == 1 else 'are'} as near"
    elif tie.is_named:
        yield "the failure has its name"
    if tie.shared and case:
        text = f"{case.name} {case.part.path} {suite.text_of(case.part.path, case.first_line, case.end_line)}"
        yield f"both say {', '.join(as_written(tie.shared[:3], text))}"
