import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bee.comparison import history
from runs_to_compare import counts, pytest_log, report
from support import run, shell, write


def last(*flags, name="tests", **outcomes):
    return run(
        "compare", "--last", name, "--fail-on", "new", *flags, stdin=Path(report("r.xml", **outcomes)).read_bytes()
    )


def last_log(*arguments):
    return run("compare", "--last", "tests", "--fail-on", "new", stdin=pytest_log(*arguments))


def flaky(result):
    return [(it["name"], it["failed"], it["runs"], it["sameCode"]) for it in result.assert_valid().of("flaky")]


@pytest.fixture
def checkout():
    write("a.py", "1")
    report("r.xml")
    shell("git init -q && git add .")


def test_the_first_run_says_so_and_names_are_apart():
    for name in ("tests", "other"):
        first = last(name=name, a="no")
        assert (first.exit_code, first.warning_codes, counts(first)) == (1, ["no-previous-run"], {"new": 1})
    assert (last(a="no").exit_code, counts(last(a="ok")), counts(last(a="no"))) == (0, {"fixed": 1}, {"new": 1})


def test_a_run_of_fewer_tests_keeps_what_is_known_of_the_others():
    last(a="no", b="no", c="ok")
    assert (counts(last(a="ok")), counts(last(a="ok"))) == ({"fixed": 1, "gone": 1}, {})
    assert counts(last(a="no", b="no", c="ok")) == {"new": 1, "known": 1}


def test_so_does_a_log_of_fewer_tests_or_of_a_broken_build(bee):
    last_log(8, "test_a", "test_b")
    assert counts(last_log(1)) == {"gone": 2}
    for _ in range(2):
        assert bee("compare", "--last", "tests", "--fail-on", "new", stdin="a.c:1:1: error: oops\n").exit_code == 1
    assert counts(last_log(9, "test_b")) == {"fixed": 2, "known": 1}


@pytest.mark.parametrize(("between", "back"), [((8, "test_b"), (8, "test_a")), ((7,), (6, "test_a"))])
def test_a_failure_that_a_log_went_without_is_new_when_it_returns(between, back):
    last_log(8, "test_a")
    assert counts(last_log(*between))["gone"] == 1
    assert last_log(*back).exit_code == 1


def test_a_run_that_was_incomplete_or_never_shown_is_not_kept(bee):
    last(a="ok")
    cut = Path(report("r.xml", a="no", b="ok")).read_bytes()[:-20]
    assert "not-kept" in bee("compare", "--last", "tests", stdin=cut).warning_codes
    assert last("--budget", 256, a="no").exit_code == 4
    assert counts(last(a="no")) == {"new": 1}


def test_flaky_with_the_same_code(checkout):
    last(a="ok", b="no")
    turned = last(a="no", b="no")
    assert (turned.exit_code, flaky(turned), turned.records[0]["flaky"]) == (1, [("a", 1, 2, True)], True)
    assert flaky(last(a="ok", b="no")) == [("a", 1, 3, True)]
    write("a.py", "2")
    assert flaky(last(a="ok", b="ok")) == []
    write("new.py", "3")
    assert flaky(last(a="no", b="no")) == [("a", 1, 3, True)]


def test_flaky_in_logs_of_the_same_size(checkout):
    last_log(5), last_log(2)
    assert flaky(last_log(4, "test_a")) == [("test_a", 1, 2, True)]


def test_a_report_that_is_older_than_an_edit_is_of_unknown_code(bee, checkout):
    last(a="ok")
    stale = report("stale.xml", a="no")
    shell("touch -d '1 hour ago' stale.xml")
    assert flaky(bee("compare", "--last", "tests", stale)) == []


def test_without_git_it_says_that_the_code_is_unknown():
    assert [flaky(last(a=said)) for said in ("no", "no", "ok", "no")] == [[], [], [], [("a", 3, 4, None)]]


def test_several_named_runs(bee):
    runs = [report(f"{n}.xml", a=said, b="no") for n, said in enumerate(("ok", "no", "ok"))]
    unknown, same = bee("compare", *runs), bee("compare", *runs, "--same-code")
    assert (flaky(unknown), counts(unknown).get("flaky")) == ([("a", 1, 3, None)], None)
    assert (flaky(same), counts(same)["flaky"]) == ([("a", 1, 3, True)], 1)
    assert flaky(bee("compare", *runs[:2])) == []


def test_the_history_is_bounded_and_has_a_version(monkeypatch):
    monkeypatch.setattr(history, "KEPT_RUNS", 2)
    monkeypatch.setattr(history, "KEPT_NAMES", 2)
    for name in "abbbc":
        last(name=name, a="ok")
    assert [len(history.load(".", name).runs) for name in "abc"] == [0, 2, 1]
    with closing(sqlite3.connect(".bee/comparisons.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    newer = last(a="no")
    assert (newer.exit_code, newer.issue_codes, len(newer.of("test"))) == (5, ["newer-format"], 1)
