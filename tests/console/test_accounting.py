"""How runs, echoes and the texts of a stream add up to one answer."""

import pytest

from logs import causes, leaders
from runs_to_compare import pytest_log

ERROR = "cart.c:1:1: error: no such type\n"
STARTS = "=== test session starts ===\ncollected 2 items\n"


def echo(target):
    return f"make: *** [Makefile:3: {target}] Error 1\n"


def steps(count):
    return "".join(f"step {n}\n" for n in range(count))


def test_a_run_that_fails_without_a_finding_is_not_explained_by_an_earlier_one(bee):
    result = bee("log", stdin=f"{ERROR}{STARTS}=== 1 failed, 1 passed in 0.10s ===\n")
    assert [(it["type"], it["message"]) for it in leaders(result)] == [
        ("run-error", "1 failed, 1 passed in 0.10s"),
        ("diagnostic", "no such type"),
    ]
    assert result.summary["counts"]["errors"] == 2


def test_what_a_failing_run_prints_comes_after_its_failures(bee):
    result = bee("log", stdin=pytest_log(1, "test_a").replace("===\n", f"===\n{ERROR}", 1))
    assert [it["type"] for it in leaders(result)] == ["test", "diagnostic"]


def test_what_a_passing_run_prints_is_not_counted(bee):
    trace = 'Traceback (most recent call last):\n  File "a.py", line 1, in go\n    go()\nKeyError: 1\n'
    result = bee("log", stdin=f"{STARTS}{trace}{ERROR}{echo('inner')}=== 2 passed in 0.10s ===\n")
    counts = result.summary["counts"]
    assert (result.exit_code, counts["errors"], counts["exceptions"], counts["skipped"]) == (0, 0, 0, 0)


def test_skips_add_up_and_one_run_that_stopped_early_is_told(bee):
    stopped = pytest_log(1, "test_a", skipped=2).replace("=== 1 f", "!!!! stopping after 1 failures !!!!\n=== 1 f")
    summary = bee("log", stdin=stopped + pytest_log(3, skipped=1)).summary
    assert (summary["counts"]["skipped"], summary["stoppedEarly"]) == (3, True)
    assert "stoppedEarly" not in bee("log", stdin=pytest_log(3)).summary


@pytest.mark.parametrize(("between", "found"), [(11, 1), (12, 2)])
@pytest.mark.parametrize("before", ["", ERROR], ids=["alone", "after an error"])
def test_an_echo_far_below_the_last_is_a_failure_of_its_own(bee, before, between, found):
    result = bee("log", stdin=before + echo("cart") + steps(between) + echo("docs"))
    assert (result.exit_code, len(causes(result))) == (1, found)


def test_the_lines_above_each_unexplained_echo_survive_a_cut(bee):
    failures = [f"the {it} step gave up\n{echo(it)}" for it in ("docs", "cart")]
    text = bee("truncate", "--as", "text", "--budget", 600, stdin=steps(300).join(["", *failures, ""])).stdout
    assert "the docs step gave up" in text and "the cart step gave up" in text


def test_lines_keep_their_numbers_across_the_texts_of_a_stream(bee):
    summary = bee("truncate", "--partial").stdout
    log = f"{steps(2)}{summary}{ERROR}{summary}till.c:2:1: error: no such name\n"
    result = bee("log", stdin=log)
    assert [it["logLines"] for it in leaders(result)] == [[4, 4], [6, 6]]
    assert bee("recall", result.summary["logRecall"], "--range", "4-4").records[0]["text"] == ERROR.strip()


def test_a_log_is_kept_only_if_it_was_piped_and_is_not_all_shown(bee, folder):
    (folder / "build.log").write_text(ERROR)
    calls = bee("log", stdin=ERROR), bee("log", "--no-save", stdin=ERROR), bee("log", "build.log")
    shown = bee("log", stdin="one\ntwo\nthree\n")
    assert [bool(it.summary.get("logRecall")) for it in (*calls, shown)] == [True, False, False, False]
