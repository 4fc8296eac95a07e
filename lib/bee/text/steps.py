"""The steps of a job on Travis CI, GitHub Actions or GitLab."""

import re
from bisect import bisect
from collections.abc import Iterator

STEP_SIGNS = (
    b"travis_",
    b"##[",
    b"section_",
    b"exited with",
    b"Job failed",
    b"Post job",
    b"No output has",
    b"The job exceeded",
)
_STARTS = rb"travis_time:start:|##\[group\]Run |Post job cleanup\.|section_start:\d+:(?=step_|build_script|after_)"
_FAILURES = (
    rb'" (?:failed and )?exited with [1-9]\d*(?:\.| during)|No output has been received in the last'
    rb"|The job exceeded the|##\[error\]|section_end:\d+:(?:step_script|build_script)"
)
_JOB_FAILED = b"ERROR: Job failed"
_REMEMBERED = 20_000

# The time with which a runner starts each line, after the job and the step that `gh run view --log` adds.
STAMP = r"(?:[^\t]{1,120}\t[^\t]{1,120}\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:]{8}\.(?:\d{7}Z ?|\d{6}Z \d\d[OE][ +])"


def has_step_sign(data: bytes) -> bool:
    return any(sign in data for sign in STEP_SIGNS)


class Steps:
    def __init__(self) -> None:
        self.is_ci = False
        self._starts: list[int] = []
        self._ends: list[int] = []
        # GitLab marks the end of the script, and says only later whether it failed.
        self._script_end: int | None = None

    def read(self, data: bytes, first_line: int) -> Iterator[int]:
        """Gives each line at which a step may have failed."""
        if len(self._starts) + len(self._ends) > _REMEMBERED:
            return
        number, counted_to = first_line, 0
        for found in re.finditer(rb"(%s)|%s|%s" % (_STARTS, _FAILURES, _JOB_FAILED), data):
            number, counted_to = number + data.count(b"\n", counted_to, found.start()), found.start()
            if found[1]:
                self.is_ci = True
                self._starts.append(number)
            elif found[0].startswith(b"section_end"):
                self._script_end = number
                yield number
            else:
                self._ends += filter(None, [self._script_end if found[0] == _JOB_FAILED else None, number])
                yield number

    def failed(self) -> list[range]:
        """Each failing step's lines, up to the last that says so. The first failure comes first."""
        ends = {bisect(self._starts, end): end for end in sorted(self._ends)} if self.is_ci else {}
        return [range(self._starts[at - 1] if at else 1, end + 1) for at, end in ends.items()]
