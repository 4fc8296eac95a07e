"""The figures of a summary, and the counters of a report."""

import pytest

from reports import case, failure, junit, three_causes


def test_each_outcome_is_counted(bee):
    wrong = [case(name, failure(f"assert {name}")) for name in ("a", "b")]
    counts = bee("trx", stdin=junit(*wrong, case("c", status="odd"), case("d"))).summary["counts"]
    assert [counts[name] for name in ("failed", "unknown", "passed", "unsure")] == [2, 1, 1, 2]
    assert "unsure" not in bee("trx", stdin=junit(wrong[0])).summary["counts"]


@pytest.mark.parametrize(("flags", "excluded"), [((), 2), (("--include-passed",), 0)])
def test_passes_without_a_record_are_counted(bee, flags, excluded):
    report = junit(case("a"), case("b"), case("c", failure("no", element="flakyFailure")))
    assert bee("trx", *flags, stdin=report).summary["excludedPassed"] == excluded


@pytest.mark.parametrize("written", ["1.0", "1,000", " 1 "])
def test_a_failure_counter_is_heeded_however_it_is_written(bee, written):
    result = bee("trx", stdin=junit(case("a"), attributes=f'failures="{written}"'))
    assert (result.exit_code, result.issue_codes) == (5, ["unexplained-failure"])


def test_a_counter_above_the_failures_shown_is_only_a_warning(bee):
    result = bee("trx", stdin=three_causes(1).replace('name="pytest"', 'name="pytest" failures="9"'))
    assert (result.exit_code, result.warning_codes) == (1, ["counters-differ"])
    assert "declare 9 failed" in result.summary["warnings"][0]["message"]


def test_a_go_failure_that_passed_on_a_rerun_is_flaky_and_still_fails(bee):
    def go_test(name, inner=""):
        return case(name, inner, classname="example.com/shop")

    version = '<properties><property name="go.version" value="go1.22"/></properties>'
    cases = go_test("TestA", failure("one")), go_test("TestB", failure("two")), go_test("TestA")
    result = bee("trx", stdin=junit(version, *cases, attributes='name="example.com/shop"'))
    assert [(it["name"], it.get("flaky")) for it in result.records] == [("TestA", True), ("TestB", None)]
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("written", "milliseconds"), [("0", 0), ("1.250,5", 1250500), ("1 250,5", 1250500), ("1\xa0250,5", 1250500)]
)
def test_a_duration_in_any_locale(bee, written, milliseconds):
    assert bee("trx", stdin=junit(case("a", failure("no"), time=written))).records[0]["durationMs"] == milliseconds
