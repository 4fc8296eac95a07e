"""cargo test and nextest."""

import pytest

from logs import captured, causes, leaders, read, totals
from support import run

ADDS = ("src/lib.rs:13", "assertion `left == right` failed")


@pytest.mark.parametrize("name", ["lib", "nocapture", "nocapture-serial"])
def test_each_kind_of_failure_is_told_with_or_without_capture(name):
    result = read(f"cargo-test/fails-{name}")
    assert set(causes(result)) == {
        ADDS,
        ("src/lib.rs:8", "index out of bounds: the len is 0 but the index is 1"),
        ("src/lib.rs:15", "test did not panic as expected"),
        ("None:None", "Error: ParseIntError { kind: InvalidDigit }"),
    }
    assert sum(record["type"] == "test" for record in result.records) == 5
    assert totals(result) == (1, 5)


@pytest.mark.parametrize(
    ("name", "rerun"),
    [
        ("cargo-test/fails-quiet", "tests::adds"),
        ("nextest/fails-retried", "test(=tests::adds)"),
        ("nextest/fails-no-capture", "test(=tests::adds)"),
    ],
)
def test_one_failure_is_counted_once_with_its_values(name, rerun):
    result = read(name)
    [test] = [record for record in result.records if record["type"] == "test"]
    assert (test["message"], test["rerun"]) == (f"{ADDS[1]}\n  left: 6\n right: 5", rerun)
    assert totals(result) == (0, 1)


def test_doc_tests_are_placed_in_the_comment():
    assert sorted(causes(read("cargo-test/fails-doc"))) == [
        ("src/lib.rs:1", ADDS[1]),
        ("src/lib.rs:7", "mismatched types: expected `usize`, found `&str`"),
    ]


def test_a_crashed_program_keeps_its_failures_and_has_no_totals():
    result = read("cargo-test/fails-crash")
    assert {record["name"] for record in leaders(result)} == {"cargo test", "deeply", "a_wrong"}
    assert "SIGABRT" in leaders(result)[0]["message"]
    assert totals(result) == (None, None)


def test_nextest_reads_a_crash_and_keeps_its_own_totals():
    result = read("nextest/fails-default")
    assert ("None:None", "thread 'deeply' has overflowed its stack") in causes(result)
    assert (len(leaders(result)), totals(result)) == (3, (1, 3))
    assert totals(read("nextest/passes-noisy")) == (2, 0)


def test_a_retry_that_passes_is_no_failure():
    log = """\
    Starting 1 test across 1 binary
  TRY 1 FAIL [   0.015s] shop tests::adds
  TRY 2 PASS [   0.011s] shop tests::adds
     Summary [   0.030s] 1 test run: 1 passed (1 flaky), 0 skipped
   FLAKY 2/2 [   0.011s] shop tests::adds
"""
    result = run("log", stdin=log.encode())
    assert (result.exit_code, totals(result)) == (0, (1, 0))


def test_a_backtrace_has_neither_the_place_again_nor_the_harness():
    [test] = leaders(read("cargo-test/fails-backtrace"))
    assert [line.rpartition("src/")[2] for line in test["stack"].split("\n")] == ["lib.rs:8:47", "lib.rs:14:25"]


def test_the_closing_list_of_failed_programs_is_no_further_failure():
    log = captured("cargo-test/fails-no-fail-fast").replace(b"\nrunning 0 tests\n", b"\nrunning 0 tests" + b"\n" * 20)
    assert [it["name"] for it in leaders(run("log", stdin=log))] == ["adds", "later"]
