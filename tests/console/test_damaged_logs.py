"""Logs that are cut off, that lack a line, or that hold two commands' output."""

import pytest

from logs import captured
from support import run


def log(text):
    result = run("log", "--no-save", stdin=text)
    assert not {"reader-failed", "internal-error"} & set(result.issue_codes)
    return result


@pytest.mark.parametrize(
    ("name", "sign"),
    [
        ("bats/fails-pretty", "✗"),
        ("doctest/fails-default", "Failed example:"),
        ("dotnet_traces/fails-overflow", "Stack overflow."),
        ("go-test/fails-race", "DATA RACE"),
        ("go-traces/fails-http", "[running]:"),
        ("go-traces/fails-overflow", "stack exceeds"),
        ("junit/fails-5", "✘"),
        ("jvm_traces/fails-logged", "ArithmeticException"),
        ("node_test/fails-dot", "✖"),
        ("node_traces/fails-syntax", "^"),
        ("node_traces/fails-uncaught", "^"),
        ("python_traces/fails-chained", "Traceback"),
        ("python_traces/fails-group", "Traceback"),
        ("rspec/fails-load", "An error occurred"),
        ("unittest/fails-no-tests", "Ran 0 tests"),
    ],
)
def test_a_log_cut_off_after_a_failures_first_sign_is_no_success(name, sign):
    lines = captured(name).splitlines(keepends=True)
    first = next(number for number, line in enumerate(lines, 1) if sign.encode() in line)
    for count in range(first, first + 15):
        assert log(b"".join(lines[:count])).exit_code in (1, 5), count


@pytest.mark.parametrize(
    ("passing", "failing"),
    [
        ("nextest/passes-noisy", "pytest/fails-tb-native"),
        ("nextest/passes-noisy", "ruff/fails-preview"),
        ("dotnet_test/passes-plain", "dotnet_test/fails-no-tests"),
    ],
)
def test_a_passing_command_does_not_hide_its_neighbours_failure(passing, failing):
    assert log(captured(passing) + captured(failing)).exit_code == 1
    assert log(captured(failing) + captured(passing)).exit_code == 1


def test_nextests_last_output_ends_though_it_is_not_indented():
    passing = (
        "    Starting 1 test across 1 binary\n     Summary [   0.019s] 1 test run: 1 passed, 0 skipped\n"
        "        PASS [   0.017s] shop::ok logs\n\n--- STDOUT:              shop::ok logs ---\n\nrunning 1 test\n"
        "test logs ... ok\n\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n\n"
    )
    assert (log(passing).exit_code, log(passing).summary["counts"]["passed"]) == (0, 1)
    assert log(passing + "till.c:3:5: error: expected ';'\n").exit_code == 1


@pytest.mark.parametrize("row", [b"tests skipped", b"tests successful", b"containers failed"])
def test_junits_totals_may_lack_a_row(row):
    lines = captured("junit/fails-5").splitlines(keepends=True)
    assert log(b"".join(line for line in lines if row not in line)).exit_code == 1


@pytest.mark.parametrize(
    "trace",
    [
        "{} panic: no till\ngoroutine 7 [running]:\nmain.pay()\n\t/srv/shop/till.go:5 +0x1d\n",
        "{} RuntimeException: no till in /srv/shop/till.php:5\nStack trace:\n#0 {{main}}\n",
        "{} no till (RuntimeError)\n/srv/shop/till.rb:5:in `pay'\n/srv/shop/till.rb:9:in `<main>'\n",
    ],
    ids=["go", "php", "ruby"],
)
def test_the_first_level_in_a_log_entry_decides(trace):
    assert log(trace.format("app WARNING on ERROR page")).exit_code == 0
    assert log(trace.format("app ERROR on DEBUG page")).exit_code == 1


@pytest.mark.parametrize("totals", ["0 examples, 1 failure", "1 example, 0 failures, 2 pending"])
def test_totals_that_contradict_each_other_are_no_success(totals):
    result = log(f"Finished in 0.4 seconds (files took 0.2 seconds to load)\n{totals}\n")
    assert (result.exit_code, result.summary["counts"]["passed"]) == (1, None)


def test_another_programs_line_may_stand_in_pips_box():
    assert log("error: invalid-egg-fragment\nretrying\n× The fragment is invalid\n").exit_code == 1
