import subprocess
import sys

import pytest

from logs import captured, causes, leaders, read, totals
from support import run

CART = "tests/test_cart.py"
SAVED, RATE, SUM = f"{CART}::test_saved", f"{CART}::test_rate", f"{CART}::TestTotal::test_sum[a - b.c]"
PLACED = {
    SAVED: ("shop/cart.py:21", "ConnectionError: no database"),
    RATE: ("shop/cart.py:17", "KeyError: 'CHF'"),
    SUM: (f"{CART}:19", "assert 6 == 5"),
}


def by_node_id(result):
    told = zip(leaders(result), causes(result), strict=True)
    return {it.get("rerun"): (place.removeprefix("/srv/shop/"), message) for it, (place, message) in told}


@pytest.mark.parametrize("mode", ["default", "xdist", "instafail", "sugar"])
def test_each_failure_is_told_once_with_its_node_id(mode):
    result = read(f"pytest/fails-{mode}")
    assert by_node_id(result) == PLACED
    assert [it["type"] for it in result.records if it["type"] != "text"] == ["test"] * 3
    assert (totals(result), result.summary["counts"]["skipped"]) == ((1, 3), 2)


def test_names_are_those_of_the_xml_report():
    test = leaders(read("pytest/fails-x"))[0]
    assert (test["class"], test["name"]) == ("tests.test_cart.TestTotal", "test_sum[a - b.c]")


def test_qq_has_no_totals():
    result = read("pytest/fails-qq")
    assert (by_node_id(result), totals(result)) == (PLACED, (None, None))


@pytest.mark.parametrize("mode", ["tb-line", "tb-line-version-7"])
def test_one_line_traces_get_their_names_from_the_summary(mode):
    assert by_node_id(read(f"pytest/fails-{mode}")) == PLACED | {SAVED: (f"{CART}:None", PLACED[SAVED][1])}


def test_without_traces_the_summary_or_the_progress_tells():
    assert by_node_id(read("pytest/fails-tb-no")) == {it: (f"{CART}:None", said) for it, (_, said) in PLACED.items()}
    assert by_node_id(read("pytest/fails-verbose-only")).keys() == PLACED.keys()
    assert by_node_id(read("pytest/fails-verbose-times")).keys() == PLACED.keys()


def test_without_a_summary_a_node_id_is_given_only_where_the_trace_shows_it():
    assert by_node_id(read("pytest/fails-version-4")) == {None: PLACED[SAVED], RATE: PLACED[RATE], SUM: PLACED[SUM]}


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("tb-native", {RATE: PLACED[RATE]}),
        (
            "odd",
            {
                "more/test_odd.py::test_teardown": ("more/test_odd.py:9", "OSError: till is stuck"),
                "more/test_odd.py::test_fixture": ("more/test_odd.py:16", "fixture 'basket' not found"),
                "more/test_odd.py::test_strict": ("more/test_odd.py:None", "[XPASS(strict)] rounding"),
                "more/test_odd.py::test_chained": ("more/test_odd.py:29", "ValueError: no price"),
                "more/test_odd.py::test_raises": ("more/test_odd.py:33", "Failed: DID NOT RAISE KeyError"),
                "more/test_odd.py::test_bare": ("more/test_odd.py:None", "not written"),
                "more/test_odd.py::test_group": ("shop/cart.py:17", "KeyError: 'USD'"),
            },
        ),
        (
            "doctest",
            {
                "shop/cart.py::shop.cart.rate": ("shop/cart.py:17", "KeyError: 'CHF'"),
                "shop/cart.py::shop.cart.total": ("shop/cart.py:6", "Expected: 5"),
            },
        ),
        (
            "subtests",
            {
                "more/test_sub.py::test_each": ("more/test_sub.py:9", "assert 2 == 1"),
                "more/test_sub.py::Sums::test_sums": ("more/test_sub.py:15", "AssertionError: 5 != 4"),
            },
        ),
    ],
)
def test_other_kinds_of_failure(mode, expected):
    assert by_node_id(read(f"pytest/fails-{mode}")) == expected


def test_a_file_that_cannot_be_collected_stands_for_its_tests():
    result = read("pytest/fails-collection")
    assert by_node_id(result)["more/test_syntax.py"] == ("more/test_syntax.py:1", "SyntaxError: invalid syntax")
    assert by_node_id(result)["more/test_import.py"][1].startswith("ImportError: cannot import name 'discount'")
    assert totals(result) == (0, 2)


@pytest.mark.parametrize(
    ("name", "place", "message"),
    [
        ("fails-conftest", "conf/conftest.py:1", "ModuleNotFoundError: No module named 'shop.settings'"),
        ("fails-internal", "/srv/shop/hook/conftest.py:2", "NameError: name 'order' is not defined"),
        ("fails-interrupted", "/srv/shop/more/test_slow.py:9", "KeyboardInterrupt"),
        ("unfinished-timeout", "/srv/shop/more/test_slow.py:9", "Timeout: a test took too long"),
        ("fails-exit", "None:None", "Exit: no licence"),
        ("fails-usage", "None:None", "unrecognized arguments: --fast"),
        ("fails-no-tests", "None:None", "no tests ran: 6 deselected"),
        ("fails-coverage", "None:None", "Required test coverage of 95% not reached. Total coverage: 71.43%"),
    ],
)
def test_a_failure_of_the_run_itself(name, place, message):
    result = read(f"pytest/{name}")
    assert causes(result) == [(place, message)]
    assert (leaders(result)[0]["type"], leaders(result)[0]["name"]) == ("run-error", "pytest")


def test_a_run_in_captured_output_does_not_count():
    result = read("pytest/fails-nested")
    assert ([it["name"] for it in leaders(result)], totals(result)) == (["test_wrong", "test_last"], (1, 2))


def test_a_log_that_starts_in_the_middle_of_a_failure():
    log = captured("pytest/fails-default")
    result = run("log", stdin=log[log.index(b"    def test_sum") :])
    assert by_node_id(result) == PLACED | {SAVED: (f"{CART}:None", PLACED[SAVED][1])}


@pytest.mark.parametrize("log", [b"." * 72 + b" [ 40%]\n...", captured("pytest/fails-default").rsplit(b"\n", 2)[0]])
def test_a_run_that_stops_short_is_incomplete(log):
    assert run("log", stdin=log).issue_codes == ["unfinished-run"]


def test_a_run_without_totals_hides_nothing_that_follows():
    result = run("log", stdin=captured("pytest/passes-qq") + b"cart.c:3: error: no such type\n")
    assert (result.exit_code, causes(result)) == (1, [("cart.c:3", "no such type")])


def test_the_installed_pytest_takes_the_node_ids_back(tmp_path):
    (tmp_path / "test_a.py").write_text(
        "import pytest\n@pytest.mark.parametrize('n', ['x::y', 'p] - q', 'ok'])\n"
        "def test_n(n):\n    assert n != 'x::y'\n    assert n == 'ok'\n"
    )

    def log(*arguments):
        command = [sys.executable, "-m", "pytest", "--color=yes", *arguments]
        return run("log", stdin=subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).stdout)

    node_ids = [it["rerun"] for it in leaders(log())]
    assert node_ids == ["test_a.py::test_n[x::y]", "test_a.py::test_n[p] - q]"]
    assert totals(log(*node_ids)) == (0, 2)


def test_a_message_that_is_cut_to_a_few_letters_is_none():
    result = run("log", stdin=b"FAILED test_a.py::test_a - As...\nFAILED test_a.py::test_b - KeyError: 'C...\n")
    assert sorted(message for _, message in causes(result)) == ["", "KeyError: 'C..."]
