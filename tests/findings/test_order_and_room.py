"""Which failures come first, and what a budget leaves of them."""

import sys

import pytest

from bee.findings import causes
from reports import case, failure, junit, pytest_failure
from support import spawn, write

WORDS = [
    f"{colour}_{tree}" for colour in ("red", "grey", "pale", "dark") for tree in ("ash", "elm", "fir", "oak", "yew")
]


def wrong_value(name, file, line, message):
    return case(
        name, failure(f"AssertionError: {message}", f"E   AssertionError: {message}\n\n{file}:{line}: AssertionError")
    )


def look_alikes(count):
    return [wrong_value(f"test_total_{n}", "tests/test_cart.py", n + 1, f"assert {n} == {n + 1}") for n in range(count)]


def distinct(count):
    return [pytest_failure(f"test_{it}", "KeyError", f"'{it}'", f"shop/{it}.py", 12) for it in WORDS[:count]]


def test_an_exception_leads_and_the_odd_assertion_comes_early(bee):
    odd = wrong_value("test_greeting", "tests/test_mail.py", 4, "assert 'Hi' == 'Hello'")
    result = bee("trx", stdin=junit(*look_alikes(30), odd, *look_alikes(60)[30:], *distinct(1)))
    names = [it["name"] for it in result.records]
    assert names[0] == "test_red_ash" and "test_greeting" in names[1:3]
    assert (result.summary["counts"]["causes"], result.summary["counts"]["unsure"]) == (62, 61)


def test_assertions_are_not_called_causes(bee):
    assert "5 failed in 5 ways" in bee("trx", "--as", "text", stdin=junit(*look_alikes(5))).stdout
    assert "5 failed from 5 causes" in bee("trx", "--as", "text", stdin=junit(*distinct(5))).stdout


def test_many_like_exceptions_do_not_bury_an_assertion(bee):
    alike = [
        pytest_failure(f"test_total_{n}", "TypeError", "no length", "tests/test_cart.py", n + 1) for n in range(40)
    ]
    odd = wrong_value("test_greeting", "tests/test_mail.py", 4, "assert 'Hi' == 'Hello'")
    assert bee("trx", stdin=junit(*alike, odd)).records[1]["name"] == "test_greeting"


def test_two_bugs_in_one_assertion_helper_stay_apart(bee):
    def through_helper(name, line):
        frames = [
            "org.junit.Assert.fail(Assert.java:89)",
            "shop.Same.check(Same.java:7)",
            f"shop.CartTest.{name}(CartTest.java:{line})",
        ]
        trace = "java.lang.AssertionError: differ" + "".join(f"\n\tat {frame}" for frame in frames)
        return case(name, failure("differ", trace, type="java.lang.AssertionError"), classname="shop.CartTest")

    records = bee("trx", stdin=junit(through_helper("sums", 10), through_helper("rounds", 20), attributes="")).records
    assert [(it["path"], it["line"], it["causeSize"]) for it in records] == [
        ("CartTest.java", 10, 1),
        ("CartTest.java", 20, 1),
    ]


def test_an_assertion_in_the_code_under_test_is_one_cause(bee):
    report = junit(*(pytest_failure(name, "AssertionError", "closed", "shop/till.py", 3) for name in "ab"))
    assert [(it["path"], it.get("causeSize")) for it in bee("trx", stdin=report).records] == [
        ("shop/till.py", 2),
        ("shop/till.py", None),
    ]


def test_go_files_of_one_name_in_two_packages_are_two_causes(bee):
    report = junit(
        *(
            case("TestIt", failure("Failed", "    a_test.go:4: wrong"), classname=it)
            for it in ("shop/cart", "shop/mail")
        ),
        attributes="",
    )
    assert bee("trx", stdin=report).summary["counts"]["causes"] == 2


@pytest.mark.parametrize(
    "address", ["webpack:///./", "webpack://shop/./", "webpack://@acme/shop/", "webpack-internal:///(rsc)/./"]
)
def test_a_bundlers_address_gives_the_file(bee, address):
    report = junit(case("t", failure("no", f"Error: no\n    at pay ({address}src/pay.js:7:9)")), attributes="")
    assert bee("trx", stdin=report).records[0]["path"] == "src/pay.js"


def test_captured_output_stands_in_for_an_empty_message(bee):
    output = "[ RUN      ] Tax.Adds\ntax_test.cc:5: Failure\nValue of: Free()\n  Actual: false\n[  FAILED  ] Tax.Adds"
    [record] = bee("trx", stdin=junit(case("t", f"<failure/><system-out>{output}</system-out>"), attributes="")).records
    assert (record["path"], record["line"], record["message"]) == (
        "tax_test.cc",
        5,
        "Value of: Free()\n  Actual: false",
    )


@pytest.mark.parametrize(("form", "count"), [("text", 20), ("jsonl", 6)])
def test_every_cause_gets_its_line_before_any_gets_a_second(bee, form, count):
    printed = bee(
        "truncate", "--budget", 2048, "--as", form, stdin=bee("trx", stdin=junit(*distinct(count))).raw
    ).stdout
    for word in WORDS[:count]:
        assert f"shop/{word}.py" in printed and f"KeyError: '{word}'" in printed and f"test_{word}" in printed


def test_the_leading_causes_get_their_source_before_sixty_look_alikes_get_a_line(bee):
    write("shop/red_ash.py", "\n" * 10 + "def price():\n    return PRICES['red_ash']\n")
    write("tests/test_cart.py", "assert total()\n" * 70)
    packed = bee("pack", stdin=bee("trx", stdin=junit(*look_alikes(60), *distinct(1))).raw).raw
    for budget in (2048, 5000):
        assert (
            "12>    return PRICES['red_ash']"
            in bee("truncate", "--budget", budget, "--as", "text", stdin=packed).stdout
        )


def test_leaders_that_are_not_held_are_printed_all_the_same(bee, monkeypatch):
    monkeypatch.setattr(causes, "_HELD", 3)
    old = write("old.xml", junit(*look_alikes(20)))
    fresh = wrong_value("test_fresh", "tests/test_cart.py", 20, "assert 1 == 2")
    records = bee("trx", "--baseline", old, stdin=junit(*look_alikes(20), *look_alikes(20), fresh, *distinct(1))).of(
        "test"
    )
    assert sorted(it["name"] for it in records[:2]) == ["test_fresh", "test_red_ash"]
    assert sum(it.get("causeSize", 0) for it in records) == len(records) == 42
    assert [bool(it.get("minor")) for it in records] == [False] * 21 + [True] * 21


def test_memory_follows_the_budget_and_not_the_failures():
    measure = "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); print(resource.getrusage(-1).ru_maxrss)"

    def kilobytes(count):
        report = junit(*(pytest_failure(f"t{n}", "KeyError", "k" * 900, "a.py", n % 50 + 1) for n in range(count)))
        words = ["bee-trx", write("r.xml", report), "--budget", 2000, "--no-save"]
        return int(spawn(sys.executable, "-c", measure, *words).stdout.split()[-1])

    assert kilobytes(12_000) - kilobytes(2_000) < 8_000


def test_the_leading_cause_gets_its_source_if_not_all_causes_fit_anyway(bee):
    write(f"shop/{WORDS[0]}.py", "\n" * 10 + "def price():\n    return PRICES[key]\n")
    packed = bee("pack", stdin=bee("trx", stdin=junit(*distinct(18))).raw).raw
    assert "12>    return PRICES[key]" in bee("truncate", "--budget", 1000, "--as", "text", stdin=packed).stdout
