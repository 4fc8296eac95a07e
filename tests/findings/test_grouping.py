"""Which failures are one cause, and in which order the causes come."""

import pytest

from bee.findings import causes
from logs import leaders
from reports import case, failure, junit, pytest_failure
from runs_to_compare import sarif
from support import run


def read(*cases, flags=()):
    return run("trx", *flags, stdin=junit(*cases)).assert_valid()


def first_names(*cases):
    return [it["name"] for it in leaders(read(*cases))]


def asserted(name, message, place="tests/test_cart.py:7", classname="tests.test_cart"):
    return case(name, failure(message, f"E   {message}\n\n{place}: AssertionError"), classname)


def go_panic(name, message, package):
    trace = f"panic: {message}\n\ngoroutine 7 [running]:\nshop/price.Of(...)\n\t/src/shop/price/of.go:9 +0x1d"
    return case(name, failure("Failed", trace), package)


def rust_panic(name, message):
    return case(name, failure(message, f"thread '{name}' panicked at src/price.rs:9:5:\n{message}"))


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        ("assert price('tea') == 3", "assert price('jam') == 41", 1),
        ("assert price('tea') == 3", "assert weight('tea') == 3", 2),
        ("assert total == 3\n + where tea\n + more", "assert total == 4\n + where jam\n + more", 1),
    ],
)
def test_assertions_at_one_place_are_one_cause_if_only_their_values_differ(one, other, count):
    assert len(first_names(asserted("a", one), asserted("b", other))) == count


@pytest.mark.parametrize(
    "cases",
    [
        [rust_panic("a", "no tea"), rust_panic("b", "out of jam")],
        [go_panic("TestA", "no tea", "shop/cart"), go_panic("TestB", "out of jam", "shop/till")],
        [case(name, failure(f"SIGSEGV in {name}", "    at price (src/price.js:9:5)")) for name in ("tea", "jam")],
    ],
    ids=["rust", "go", "signal"],
)
def test_crashes_at_one_place_are_one_cause_whatever_they_say(cases):
    assert len(first_names(*cases)) == 1


def test_an_exception_is_one_cause_whoever_called():
    def through(caller):
        trace = f"TypeError: no price\n    at price (test/tools.js:9:5)\n    at {caller} (test/{caller}.test.js:3:1)"
        return case(caller, failure("no price", trace, type="TypeError"))

    assert [(it["path"], it["causeSize"]) for it in leaders(read(through("cart"), through("till")))] == [
        ("test/tools.js", 2)
    ]


@pytest.mark.parametrize("said", ["assert {} == 0", "Expected {}, got 0", "Error: expect({}).toBe(0)"])
def test_without_a_trace_wrong_values_are_one_cause_only_within_a_test(said):
    wrong = [case(name, failure(said.format(n))) for n, name in enumerate(("sum[1]", "sum[2]", "tax"), 1)]
    assert first_names(*wrong) == ["sum[1]", "tax"]


def test_without_a_trace_other_failures_in_the_same_words_are_one_cause():
    assert first_names(case("sum", failure("no database")), case("tax", failure("no database"))) == ["sum"]


@pytest.mark.parametrize("start", ["", "=== RUN   Test\n"], ids=["go-junit-report", "gotestsum"])
def test_go_tests_that_log_the_same_line_first_are_placed_at_their_failures(start):
    logs = [f"{start}    setup_test.go:5: ready\n    cart_test.go:{line}: got 3, want 4" for line in (7, 21)]
    result = read(*(case(f"Test{n}", failure("Failed", log)) for n, log in enumerate(logs)))
    assert [(it["path"], it["line"]) for it in leaders(result)] == [("cart_test.go", 7), ("cart_test.go", 21)]


@pytest.mark.parametrize(("message", "count"), [("wrong total", 2), ("OSError: no database", 1)])
def test_the_line_of_a_test_tells_apart_all_but_exceptions(message, count):
    assert len(first_names(*(case(f"t{n}", failure(message), file="cart.py", line=n) for n in (3, 9)))) == count


def test_an_unknown_outcome_is_no_cause_until_a_test_fails_by_it():
    unknown = case("a", "<system-out>OSError: no database</system-out>", status="odd")
    failed = [case(name, failure("OSError: no database")) for name in "bc"]
    assert [read(*it).summary["counts"]["causes"] for it in ([unknown], [unknown, *failed])] == [0, 1]


def test_a_diagnostics_cause_is_its_first_line(bee):
    said = ["unused 'a'\nsee one\nand more", "unused 'a'\nsee other\nand more", "unused 'b'"]
    result = bee("sarif", sarif("lint.sarif", *((None, it, "a.py", n) for n, it in enumerate(said, 1))))
    assert [(it["line"], it.get("causeSize"), it.get("ruleSize")) for it in leaders(result)] == [
        (1, 2, 2),
        (3, None, None),
    ]


def test_of_two_causes_the_exception_leads_and_else_the_larger():
    many = [asserted(f"many{n}", "assert 1 == 2") for n in range(2)]
    assert first_names(*many, pytest_failure("raises", "KeyError", "'a'", "cart.py", 1)) == ["raises", "many0"]
    assert first_names(asserted("one", "assert 1 == 2", "tests/test_cart.py:3"), *many) == ["many0", "one"]


@pytest.mark.parametrize(
    "odd",
    [
        asserted("test_greeting", "assert 1 == 2", "tests/test_cart.py:3"),
        asserted("test_total", "assert 1 == 2", "tests/test_cart.py:3", "tests.test_mail"),
        asserted("test_total", "assert 1 is None", "tests/test_cart.py:3"),
        asserted("test_total", "assert 1 == 2", "tests/test_mail.py:3"),
    ],
    ids=["name", "class", "message", "file"],
)
def test_the_assertion_that_is_least_like_the_first_comes_second(odd):
    alike = [asserted("test_total", "assert 1 == 2", f"tests/test_cart.py:{line}") for line in (1, 2)]
    assert [it["line"] for it in read(*alike, odd).records] == [1, 3, 2]


def test_exceptions_that_differ_all_come_before_an_assertion():
    tea = pytest_failure("test_tea", "KeyError", "no such leaf", "shop/tea.py", 1)
    jam = pytest_failure("test_jam", "OSError", "the jar is full", "shop/jam.py", 1)
    wrong = asserted("test_greeting", "assert 1 == 2", classname="mail")
    assert first_names(wrong, tea, jam) == ["test_tea", "test_jam", "test_greeting"]


def test_a_new_kind_of_failure_after_a_flood_still_gets_an_early_place(bee, monkeypatch):
    monkeypatch.setattr(causes, "_HELD", 4)
    flood = [asserted("test_total", "assert 1 == 2", f"tests/test_cart.py:{line}") for line in range(1, 20)]
    other_file = asserted("test_greeting", "assert 'Hi' == 'Ho'", "tests/test_mail.py:1")
    assert first_names(*flood, other_file)[1] == "test_greeting"
    names = [(None, f"no name '{'x' * n}'", "a.py", n) for n in range(1, 20)]
    result = bee("sarif", sarif("lint.sarif", *names, (None, "too deep", "a.py", 99)))
    assert result.records[1]["line"] == 99


def test_repeats_of_one_cause_stand_together_the_largest_first():
    cases = [pytest_failure(f"{it}{n}", "KeyError", "'a'", f"{it}.py", 1) for n, it in enumerate("ababbab")]
    assert [it["name"] for it in read(*cases).records] == ["b1", "a0", "b3", "b4", "b6", "a2", "a5"]


def test_values_that_differ_in_another_key_are_another_cause():
    said = "Error: expect(received).toEqual(expected)\n\n  Object {{\n-   {0}: 1,\n+   {0}: {1},\n  }}"
    differences = {"a": ("price", 3), "b": ("price", 4), "c": ("tax", 3)}
    cases = [case(name, failure(said.format(*it), "    at sum (cart.js:3:1)")) for name, it in differences.items()]
    assert first_names(*cases) == ["a", "c"]


def test_a_compilers_first_error_leads_its_commonest(bee):
    result = bee("sarif", sarif("lint.sarif", ("E1", "first", "a.c", 1), *(("E2", "often", "a.c", n) for n in (2, 3))))
    assert [(it["message"], it.get("causeSize")) for it in leaders(result)] == [("first", None), ("often", 2)]


def test_a_pass_on_a_retry_comes_before_the_skips():
    result = read(case("skipped", "<skipped/>"), case("retried", failure("no", element="flakyFailure")))
    assert [it["name"] for it in result.records] == ["retried", "skipped"]
