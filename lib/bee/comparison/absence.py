"""What became of the findings that the new run does not have."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from bee.comparison.records import GoneReason, Totals
from bee.comparison.run import BriefFinding, ComparedRun

Fate = Literal["fixed", "inferred"] | GoneReason

_CROWD = 10


def is_most_of(size: int, largest: int) -> bool:
    """Two small runs of one size may be of different tests. Two that are most of the suite hardly are."""
    return 2 * size > largest


def fates(absent: Sequence[BriefFinding], run: ComparedRun, largest: int) -> Iterator[Fate]:
    """`largest` is the most tests that a recent run has executed."""
    is_sound = run.is_sound()
    has_tests = run.shows("tests") or (run.has_read_text and not (run.has_failed or run.is_unknown_text))
    shows = {origin: run.shows("lint") if origin == "lint" else run.has_read_text for origin in ("lint", "log")}
    shows["tests"] = has_tests
    failing = {it.digest() for it in run.findings if it.kind == "test"} if absent and run.passed else set()
    unnamed = Counter(it.among for it in absent if it.kind == "test" and it.digest() not in run.skipped)
    causes = Counter(it.cause for it in absent)
    for finding in absent:
        if finding.kind != "test":
            is_checked = shows[finding.origin] or (finding.kind == "diagnostic" and "lint" in run.checks)
            yield "fixed" if is_sound and is_checked else "not-checked"
        elif (digest := finding.digest()) in run.skipped:
            yield "skipped"
        elif digest in run.passed and (digest not in failing or run.names_all):
            yield "fixed"
        elif not (run.is_whole and has_tests):
            yield "not-checked"
        elif run.names_all:
            yield "absent"
        else:
            tests, alike = unnamed[finding.among], causes[finding.cause]
            yield "inferred" if is_sound and _have_passed(tests, alike, finding.among, run, largest) else "not-named"


def _have_passed(tests: int, alike: int, then: Totals | None, run: ComparedRun, largest: int) -> bool:
    """A log names no passes. But if no fewer tests ran, and the passes rose by these failures, they are among them.

    Where they rose by less, others may have broken, or these were replaced. That is open for a few, not for a crowd.
    """
    now = run.totals
    if then is None or now is None or not is_most_of(now.executed, largest):
        return False
    if now.executed < then.executed or (not run.names_skipped and now.skipped > then.skipped):
        return False
    short = tests - (now.passed - then.passed)
    return short <= 0 or (now.executed == then.executed and alike >= _CROWD * short)


def stays_known(finding: BriefFinding, fate: Fate, run: ComparedRun) -> bool:
    """Only what the run has left out. One that may have passed is forgotten, so that it is new if it comes back."""
    if fate in ("absent", "not-named"):
        return bool(run.totals and finding.among and run.totals.executed < finding.among.executed)
    return fate in ("skipped", "not-checked")


def has_come_back(finding: BriefFinding, run: ComparedRun, largest: int) -> bool:
    """Whether a run of the same tests went without it, so that it had been fixed."""
    size = run.totals.executed if run.totals else 0
    return size > 0 and finding.unseen_among == size and is_most_of(size, largest)
