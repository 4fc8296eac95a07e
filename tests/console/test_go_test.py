"""go test in its three formats, and gotestsum."""

import pytest

from logs import captured, causes, leaders, read, totals
from support import run

TESTS = {
    "TestTotal": ("cart_test.go:11", "cart_test.go:11: Total() = 6, want 5"),
    "TestLabel/green_tea": ("cart_test.go:20", "cart_test.go:20: wrong label"),
    "TestSilent": ("None:None", ""),
    "ExampleLabel": ("None:None", "got: item tea"),
    "TestFirst": ("price_test.go:7", "price_test.go:7: got 7, want 4"),
    "TestNth/last": ("/srv/shop/price/price.go:4", "panic: runtime error: index out of range [2] with length 2"),
}
FORMATS = [f"go-test/fails-{name}" for name in ("plain", "verbose", "json")]
SUMMARIES = [f"gotestsum/fails-{name}" for name in ("pkgname", "testname", "verbose", "dots")]


def by_name(result):
    pairs = zip(leaders(result), causes(result), strict=True)
    return {record["name"]: cause for record, cause in pairs if record["type"] == "test"}


@pytest.mark.parametrize("name", FORMATS + SUMMARIES)
def test_every_format_gives_each_failed_test_once_and_no_parent(name):
    result = read(name)
    assert by_name(result) == TESTS
    assert sum(record["type"] == "test" for record in result.records) == len(TESTS)
    assert totals(result) == ((None, None) if name in FORMATS else (4, 9))


@pytest.mark.parametrize("name", FORMATS)
def test_a_test_has_its_package_and_selector_and_a_build_its_errors(name):
    result = read(name)
    label = next(it for it in leaders(result) if it.get("name") == "TestLabel/green_tea")
    assert (label["class"], label["rerun"]) == ("example.com/shop/cart", "^TestLabel$/^green_tea$")
    assert label["message"].endswith(' got: "item green tea"\nwant: "green tea"')
    assert ("broken/b.go:7", "undefined: missing") in causes(result)
    assert len(leaders(result)) == len(TESTS) + 3


@pytest.mark.parametrize("name", ["go-test/fails-timeout", "go-test/fails-crashes-json", "gotestsum/fails-crashes"])
def test_a_timeout_is_placed_where_the_test_waits(name):
    assert by_name(read(name))["TestWait"] == ("/srv/shop/slow/slow.go:5", "panic: test timed out after 1s")


@pytest.mark.parametrize(
    "name", ["go-test/fails-exit-verbose", "go-test/fails-crashes-json", "gotestsum/fails-crashes"]
)
def test_a_program_that_dies_fails_the_test_that_was_running(name):
    tests = by_name(read(name))
    assert tests["TestWorker"] == ("/srv/shop/initp/e_test.go:7", "panic: assignment to entry in nil map")
    assert tests["TestOpen"][1].endswith("cannot open shop.db")


def test_without_verbose_a_death_is_the_packages():
    left, crashed = leaders(read("go-test/fails-exit"))
    assert (left["type"], crashed["type"], crashed["line"]) == ("run-error", "exception", 7)
    assert left["message"].startswith("example.com/shop/exits: ")
    assert left["message"].endswith("cannot open shop.db")


@pytest.mark.parametrize("name", ["race", "race-verbose"])
def test_a_race_is_its_tests_failure(name):
    result = read(f"go-test/fails-{name}")
    said = "data race: read in example.com/shop/race.Count.func1(), previous write in example.com/shop/race.Count()"
    assert (by_name(result), len(leaders(result))) == ({"TestCount": ("/srv/shop/race/race.go:5", said)}, 1)


def test_testifys_table_gives_the_values_and_the_whole_path():
    records = {it["name"]: it for it in leaders(read("go-test/fails-testify"))}
    assert records["TestTotal"]["message"].startswith("cart_test.go:5: Not equal:\nexpected: 5\nactual  : 6\n")
    assert (records["TestOpen"]["path"], records["TestOpen"]["line"]) == ("/srv/shop/cart/cart_test.go", 7)
    assert records["TestParent"]["message"] == "cart_test.go:9: got 3 carts, want 4"


def test_fuzz_tests_benchmarks_and_vet_fail_once():
    assert causes(read("go-test/fails-fuzz")) == [("s_test.go:7", "s_test.go:7: too many: 97")]
    assert causes(read("go-test/fails-benchmark")) == [("s_test.go:6", "s_test.go:6: no stock")]
    assert [place for place, _ in causes(read("go-test/fails-vet"))] == ["main/v.go:5"]


def test_before_go_1_14_a_tests_lines_follow_its_outcome():
    log = b"=== RUN   TestA\n--- FAIL: TestA (0.00s)\n\ta_test.go:4: got 1\n\t\twant 2\nFAIL\nFAIL\tshop\t0.002s\n"
    assert [it["message"] for it in leaders(run("log", stdin=log))] == ["a_test.go:4: got 1\nwant 2"]


def test_a_package_that_fails_after_its_tests_passed_fails():
    log = b"=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS\nfound unexpected goroutines\nFAIL\tshop\t0.002s\n"
    result = run("log", stdin=log)
    assert (result.exit_code, causes(result)) == (1, [("None:None", "shop: found unexpected goroutines")])


def test_a_test_program_run_by_itself_ends_at_its_verdict():
    assert run("log", stdin=b"=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS\n").exit_code == 0


def test_events_that_stop_are_incomplete():
    events = captured("go-test/passes-noisy-json").splitlines(keepends=True)
    assert run("log", stdin=b"".join(events[:-1])).exit_code == 5


def test_a_rerun_counts_once_and_a_test_that_then_passes_is_flaky():
    assert totals(read("gotestsum/fails-rerun")) == (0, 2)
    start, _, _ = captured("gotestsum/fails-rerun").rpartition(b"=== FAIL")
    result = run("log", stdin=start + b"DONE 2 runs, 2 tests, 1 failure in 4.212s\n")
    assert (result.exit_code, [it["flaky"] for it in result.records if it["type"] == "test"]) == (0, [True])
