"""The tests that both passed and failed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from bee.comparison.records import Flaky, Totals
from bee.comparison.run import DIGEST_BYTES, ComparedRun, digest_of

Test = tuple[str, str]


class Outcomes(Struct):
    """One run's tests. `code` is equal for runs of the same code, and None if that is unknown."""

    code: str | None
    totals: Totals | None
    failed: list[Test]
    # Digests, joined. Unless the run `names_all`, there may be other passes.
    passed: bytes
    skipped: bytes
    names_all: bool

    @classmethod
    def of(cls, run: ComparedRun, code: str | None) -> "Outcomes":
        failed = [(it.group, it.name) for it in run.findings if it.kind == "test"]
        totals = run.totals if run.is_sound() else None
        return cls(code, totals, failed, b"".join(run.passed), b"".join(run.skipped), run.names_all)


def _split(digests: bytes) -> set[bytes]:
    return {digests[at : at + DIGEST_BYTES] for at in range(0, len(digests), DIGEST_BYTES)}


def _failures(runs: Sequence[Outcomes], largest: int) -> dict[Test, list[bool]]:
    """For each test that both passed and failed in these runs: whether it failed, in each run that it was in."""
    failed = [set(run.failed) for run in runs]
    if all(it == failed[0] for it in failed):
        return {}
    digests = {test: digest_of(*test) for run in runs for test in run.failed if not all(test in it for it in failed)}
    # A log names no passes, so only runs with the same totals are taken to be of the same tests.
    sizes = [
        (it.totals.executed, it.totals.skipped) if it.totals and it.totals.executed == largest else None for it in runs
    ]
    series: defaultdict[Test, list[bool]] = defaultdict(list)
    for run, size, failures in zip(runs, sizes, failed, strict=True):
        passed, skipped = _split(run.passed), _split(run.skipped)
        alike = [it for it, other in zip(failed, sizes, strict=True) if size and other == size and not run.names_all]
        for test, digest in digests.items():
            if test in failures:
                series[test].append(True)
            elif digest in passed or (digest not in skipped and any(test in it for it in alike)):
                series[test].append(False)
    return {test: it for test, it in series.items() if not all(it)}


def flaky_tests(runs: Sequence[Outcomes], moved: set[Test], least_turns: int) -> Iterator[Flaky]:
    """Over runs from the oldest to the newest, the most often failing first.

    What earlier code has shown is told only of the tests that have `moved` in the newest run. Where the code is
    unknown, a test must have turned `least_turns` times, since one turn is what an edit does.
    """
    largest = max((run.totals.executed for run in runs if run.totals), default=0)
    by_code: defaultdict[str | None, list[Outcomes]] = defaultdict(list)
    for run in runs:
        by_code[run.code].append(run)
    sure: defaultdict[Test, list[bool]] = defaultdict(list)
    told = set(moved)
    for code, alike in by_code.items():
        for test, series in _failures(alike, largest).items() if code else ():
            sure[test] += series
            told.update([test] * (code == runs[-1].code))
    for test in sorted(told & sure.keys(), key=lambda it: (-sum(sure[it]), it)):
        yield Flaky(
            name=test[1], class_name=test[0] or None, runs=len(sure[test]), failed=sum(sure[test]), same_code=True
        )
    for test, series in _failures(by_code[None], largest).items() if runs[-1].code is None and len(runs) > 2 else ():
        turns = sum(one != other for one, other in pairwise(series))
        if test not in sure and turns >= least_turns and (least_turns == 1 or test in moved):
            yield Flaky(name=test[1], class_name=test[0] or None, runs=len(series), failed=sum(series), same_code=None)
