"""One run set against a baseline: the records that tell it, its counts, and what is known afterwards."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from bee.comparison.absence import Fate, fates, has_come_back, is_most_of, stays_known
from bee.comparison.coverage import loss_in
from bee.comparison.matching import has_changed, partners, renamed_paths
from bee.comparison.records import CompareCounts, Fixed, Flaky, Gone
from bee.comparison.run import Baseline, BriefFinding, ComparedRun, Told
from bee.console.records import Event
from bee.files.spool import Spool
from bee.findings.records import Diagnostic, TestRecord
from bee.stream.records import USEFUL_START, Record
from bee.stream.summary import Check
from bee.stream.units import clip

# A finding that so many runs in a row have left out is forgotten.
_REMEMBERED_RUNS = 50
_NEW, _CHANGED, _KNOWN = _STANDINGS = range(3)
_LEADING_FLAKY = 10
# Known causes are a reminder. The rest are there for programs, and in the counts.
_TOLD_KNOWN = 5


class Difference:
    """`largest` is the most tests that a recent run has executed."""

    def __init__(self, baseline: Baseline, run: ComparedRun, largest: int) -> None:
        self._baseline, self._run = baseline, run
        old = baseline.findings
        found = [None if at is None else old[at] for at in partners(old, run.findings)]
        matched = set(map(id, found))
        self._partners = [it and (None if has_come_back(it, run, largest) else it) for it in found]
        self._standings = bytes(map(_standing, self._partners, run.findings))
        absent = [it for it in old if id(it) not in matched]
        self._absent = list(zip(absent, fates(absent, run, largest), strict=True))
        # What has been told as gone is not told again.
        self._fixed = [it for it in self._absent if it[1] in ("fixed", "inferred")]
        self._gone = [it for it in self._absent if it[1] not in ("fixed", "inferred") and not it[0].unseen]
        renamed = renamed_paths(baseline.coverage, run.coverage)
        before = {renamed.get(path, path): lines for path, lines in baseline.coverage.items()}
        self.has_common_files = not before.keys().isdisjoint(run.coverage)
        losses = (loss_in(path, before[path], lines) for path, lines in run.coverage.items() if path in before)
        self._losses = [it for it in losses if it]
        self._unmeasured = [it for it in before if run.coverage and it not in run.coverage and before[it].lines.covered]

    def counts(self) -> CompareCounts:
        new, changed, known = map(self._standings.count, _STANDINGS)
        gone = len(self._gone) + len(self._unmeasured)
        return CompareCounts(new + len(self._losses), len(self._fixed), known + changed, gone, changed or UNSET)

    def checks(self) -> list[Check]:
        checks = self._run.checks

        def check_of(finding: BriefFinding) -> str:
            names = (finding.origin, "lint" if finding.kind == "diagnostic" else "tests", "log", *checks)
            return next((name for name in names if name in checks), "")

        pairs = zip(self._run.findings, self._standings, strict=True)
        now = Counter((check_of(finding), standing == _NEW) for finding, standing in pairs)
        now["coverage", True] += len(self._losses)
        fixed = Counter(check_of(finding) for finding, _ in self._fixed)
        return [
            replace(it, new=now[name, True], fixed=fixed[name], known=now[name, False]) for name, it in checks.items()
        ]

    def moved_tests(self) -> set[tuple[str, str]]:
        new = (it for it, standing in zip(self._run.findings, self._standings, strict=True) if standing == _NEW)
        return {(it.group, it.name) for it in (*new, *(it for it, _ in self._fixed)) if it.kind == "test"}

    def records(self, flaky: Sequence[Flaky]) -> Iterator[Record]:
        """The first of each new cause, the other news, and then what is minor. Once."""
        surely_flaky = {(it.class_name or "", it.name) for it in flaky if it.same_code}
        sizes = Counter(zip(self._standings, (it.cause for it in self._run.findings), strict=True))
        leaders: list[Spool[Told]] = [Spool(Told) for _ in _STANDINGS]  # type: ignore[arg-type]
        repeats: Spool[Told] = Spool(Told)  # type: ignore[arg-type]
        new_repeats: Spool[Told] = Spool(Told)  # type: ignore[arg-type]
        told = zip(self._run.records.drain(), self._run.findings, self._partners, self._standings, strict=True)
        for record, finding, partner, standing in told:
            size = sizes.pop((standing, finding.cause), None)
            if standing == _KNOWN and leaders[_KNOWN].count >= _TOLD_KNOWN:
                size = None
            _mark(record, partner, standing, size)
            if isinstance(record, TestRecord):
                record.flaky |= (finding.group, finding.name) in surely_flaky
            (leaders[standing] if size else new_repeats if standing == _NEW else repeats).append(record)
        yield from leaders[_NEW].drain()
        yield from self._losses
        yield from flaky[:_LEADING_FLAKY]
        yield from _former(self._fixed + self._gone, leading=True)
        yield from (Gone(kind="coverage", path=path, reason="absent") for path in self._unmeasured)
        for spool in (leaders[_CHANGED], leaders[_KNOWN], new_repeats):
            yield from spool.drain()
        yield from (replace(it, minor=True) for it in flaky[_LEADING_FLAKY:])
        yield from _former(self._fixed + self._gone, leading=False)
        yield from repeats.drain()

    def next_baseline(self) -> Baseline:
        """This run, and what it has left out of the earlier ones."""
        run, before = self._run, self._baseline
        size = run.totals.executed if run.totals else 0
        for finding, partner in zip(run.findings, self._partners, strict=True):
            if partner and partner.among and not is_most_of(size, partner.among.executed):
                finding.among = partner.among
        after = Baseline.of(run)
        left_out = [
            replace(it, unseen=it.unseen + 1, unseen_among=max(it.unseen_among, size * (fate == "not-named")))
            for it, fate in self._absent
            if it.unseen < _REMEMBERED_RUNS and stays_known(it, fate, run)
        ]
        subjects = sorted({*before.subjects, *after.subjects})
        return Baseline(after.findings + left_out, run.coverage or before.coverage, subjects, run.totals)


def _standing(partner: BriefFinding | None, finding: BriefFinding) -> int:
    return _NEW if partner is None else _CHANGED if has_changed(partner, finding) else _KNOWN


def _mark(record: Told, partner: BriefFinding | None, standing: int, size: int | None) -> None:
    """`size` is given for the first of its cause and standing."""
    record.new, record.known, record.minor = standing == _NEW, standing != _NEW, standing != _NEW or not size
    if isinstance(record, Event):
        return
    record.cause_size, record.changed = size, standing == _CHANGED
    record.previous_message = partner.headline() or None if partner and record.changed else None
    if isinstance(record, Diagnostic):
        record.rule_size = None
    elif record.minor and record.stack:
        record.stack, record.shortened = None, sorted({*record.shortened, "stack"})


def _former(absent: Sequence[tuple[BriefFinding, Fate]], leading: bool) -> Iterator[Fixed | Gone]:
    sizes = Counter((fate, finding.cause) for finding, fate in absent)
    for finding, fate in absent:
        size = sizes.pop((fate, finding.cause), None)
        if bool(size) != leading:
            continue
        is_test = finding.kind == "test"
        record = (
            Fixed(kind=finding.kind, inferred=fate == "inferred")
            if fate == "fixed" or fate == "inferred"
            else Gone(kind=finding.kind, reason=fate)
        )
        record.name, record.minor, record.cause_size = finding.name or None, not size, size
        record.class_name, record.path = (finding.group or None, None) if is_test else (None, finding.path or None)
        record.message = clip(finding.headline(), USEFUL_START) or None if size else None
        yield record
