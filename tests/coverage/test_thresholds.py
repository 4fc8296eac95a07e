"""What is said where a threshold is met by default, or cannot be judged."""

from coverage_reports import cobertura, cobertura_class, diff_of, lcov, line
from support import write


def test_a_branch_threshold_over_no_branches_is_warned_of(bee):
    none, some = lcov("a.py", "DA:1,1", "BRF:0", "BRH:0"), lcov("a.py", "DA:1,1", "BRDA:1,0,0,1")
    told = [bee("lcov", "--fail-under-branches", 50, stdin=it) for it in (none, some)]
    assert [(it.exit_code, it.warning_codes) for it in told] == [(0, ["no-branches"]), (0, [])]
    changed = bee("lcov", "--fail-under-branches", 50, "--diff", write("a.diff", diff_of("a.py")), stdin=none)
    assert (changed.exit_code, changed.warning_codes) == (0, [])


def test_branches_that_are_not_measured_meet_no_threshold(bee):
    result = bee("lcov", "--fail-under-branches", 0, stdin=lcov("a.py", "DA:1,1"))
    assert (result.exit_code, result.issue_codes) == (5, ["unknown-measure"])
    assert "does not measure branches" in result.summary["issues"][0]["message"]


def test_branches_of_some_files_meet_no_threshold(bee):
    reports = write("a.info", lcov("a.py", "DA:1,1", "BRDA:1,0,0,1")), write("b.info", lcov("b.py", "DA:1,1"))
    result = bee("lcov", *reports, "--fail-under-branches", 50)
    assert (result.exit_code, result.issue_codes) == (5, ["unknown-measure"])


def test_branches_that_may_or_may_not_reach_it_leave_the_threshold_open(bee):
    halves = [write(f"{n}.xml", cobertura(cobertura_class("a.py", line(1, n, "1/2")))) for n in (1, 2)]
    result = bee("lcov", *halves, "--fail-under-branches", 100).assert_valid()
    assert (result.issue_codes, result.summary["thresholds"][0]["met"]) == (["inexact-branches"], None)
    assert "from 1 to 2 of 2" in result.summary["issues"][0]["message"]
