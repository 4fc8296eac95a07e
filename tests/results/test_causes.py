from reports import case, failure, junit, pytest_failure, three_causes
from support import write


def test_the_first_of_each_cause_leads_and_the_rest_is_minor(bee):
    records = bee("trx", "--include-passed", stdin=three_causes()).records
    assert [it.get("causeSize") for it in records[:4]] == [40, 2, 1, None]
    assert all(it["minor"] and "stack" not in it for it in records[3:])
    assert [it["outcome"] for it in records[-3:]] == ["failed", "skipped", "passed"]


def test_one_place_with_two_kinds_of_error_is_two_causes(bee):
    report = junit(pytest_failure("a", "KeyError", "k", "x.py", 1), pytest_failure("b", "TypeError", "k", "x.py", 1))
    assert bee("trx", stdin=report).summary["counts"]["causes"] == 2


def test_without_a_place_the_normalised_message_decides(bee):
    messages = ["timed out after 30 ms at 0x7f3a", "timed out after 512 ms at 0x11", "refused"]
    report = junit(*(case("t", failure(message)) for message in messages))
    assert [it.get("causeSize") for it in bee("trx", stdin=report).records] == [2, 1, None]


def test_failures_that_say_nothing_are_not_taken_for_one(bee):
    assert bee("trx", stdin=junit(case("a", "<failure/>"), case("b", "<failure/>"))).summary["counts"]["causes"] == 2


def test_long_texts_are_bounded_and_marked_unless_full(bee):
    trace = "at g (/p/node_modules/x.js:1:1)\n" * 300 + "at f (/p/own.js:2:1)"
    report = junit(case("t", failure("m" * 9000, trace)))
    [bounded], [full] = bee("trx", stdin=report).records, bee("trx", "--full", stdin=report).records
    assert len(bounded["message"]) == 1000 and "message" in bounded["shortened"]
    assert bounded["stack"].startswith("at f (/p/own.js")
    assert (full["message"], full["stack"], full.get("shortened")) == ("m" * 9000, trace, None)


def test_a_baseline_puts_new_failures_first_and_counts_the_fixed(bee):
    old = [pytest_failure(name, "KeyError", "k", "x.py", 1) for name in ("a", "b", "mended", "deleted")]
    now = junit(*old[:2], case("mended"), pytest_failure("fresh", "OSError", "o", "y.py", 2))
    result = bee("trx", "--baseline", write("old.xml", junit(*old)), stdin=now)
    assert [(it["name"], it.get("new")) for it in result.of("test")] == [("fresh", True), ("a", None), ("b", None)]
    assert (result.summary["counts"]["new"], result.summary["counts"]["fixed"]) == (1, 1)


def test_known_failures_still_fail_and_a_missing_baseline_is_said(bee):
    assert bee("trx", write("r.xml", three_causes()), "--baseline", "r.xml").exit_code == 1
    assert bee("trx", "--baseline", "absent.xml", stdin=junit(case("a"))).exit_code == 5


def test_a_trace_given_as_the_message_is_told_by_its_last_line(bee):
    trace = 'Traceback (most recent call last):\n  File "a.py", line 3, in f\n    g()\nOSError: full'
    [record] = bee("trx", stdin=junit(case("t", failure(trace)))).records
    assert (record["message"], record["path"], record["line"]) == ("OSError: full", "a.py", 3)


def test_as_text_repeats_take_a_name_each(bee):
    lines = bee("trx", "--as", "text", stdin=three_causes(3)).stdout.splitlines()
    assert lines[-5:-3] == ["shop/prices.py:12: failed tests.test_cart.test_price[1]", "  and test_price[2]"]


def test_jvm_files_of_one_name_in_two_packages_are_two_causes(bee):
    traces = [f"java.lang.IllegalStateException\n\tat shop.{package}.Util.run(Util.java:7)" for package in "aab"]
    report = junit(*(case("t", failure("", trace), classname="AllTests") for trace in traces), attributes="")
    assert [it.get("causeSize") for it in bee("trx", stdin=report).records] == [2, 1, None]


def test_a_test_that_both_passes_and_fails_is_not_fixed(bee):
    failing = case("t", failure("wrong"))
    now = junit(case("t"), case("other"), failing, attributes="")
    assert bee("trx", "--baseline", write("old.xml", junit(failing)), stdin=now).summary["counts"]["fixed"] == 0
