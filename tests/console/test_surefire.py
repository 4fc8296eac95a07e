from logs import captured, causes, leaders, read, totals
from support import run

# Surefire 3 cannot be installed without Maven Central, so this follows its published logs.
VERSION_3 = b"""\
[INFO]  T E S T S
[INFO] Running com.shop.TillTest
[ERROR] Tests run: 3, Failures: 1, Errors: 1, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE! -- in com.shop.TillTest
[ERROR] com.shop.TillTest.doubles(int, String)[2] -- Time elapsed: 0.003 s <<< FAILURE!
org.opentest4j.AssertionFailedError:

expected: 6
 but was: 5
\tat com.shop.TillTest.doubles(TillTest.java:7)

[ERROR] com.shop.TillTest.settles -- Time elapsed: 0.001 s <<< ERROR!
java.net.ConnectException: refused
\tat com.shop.TillTest.settles(TillTest.java:9)

[INFO]
[INFO] Results:
[INFO]
[ERROR] Failures:
[ERROR]   TillTest.doubles:7
expected: 6
 but was: 5
[WARNING] Flakes:
[WARNING] com.shop.TillTest.settles
[ERROR]   Run 1: TillTest.settles:9 Connect refused
[INFO]   Run 2: PASS
[INFO]
[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0, Flakes: 1
"""


def reruns(result):
    return sorted(it["rerun"] for it in leaders(result))


def test_junit_4_failures_are_told_once_with_their_places():
    result = read("surefire/fails-junit4")
    assert sorted(causes(result)) == [
        ("CartTest.java:6", "java.lang.AssertionError: expected:<6> but was:<5>"),
        ("CartTest.java:7", "java.lang.ArithmeticException: / by zero"),
        ("CartTest.java:8", "org.junit.ComparisonFailure: expected:<[TEA]> but was:<[tea]>"),
        ("StockTest.java:4", "java.lang.IllegalStateException: bad price list"),
    ]
    assert reruns(result)[-2:] == ["com.shop.CartTest#shares", "com.shop.StockTest"]
    assert totals(result) == (1, 4)


def test_junit_5_takes_its_class_from_the_line_above():
    result = read("surefire/fails-junit5")
    assert reruns(result) == [f"com.shop.TillTest#{name}" for name in ("both", "doubles", "loads", "shares")]


def test_version_3_with_a_flake_beside_a_failure():
    result = run("log", stdin=VERSION_3)
    [test] = leaders(result)
    assert (test["name"], test["rerun"], test["line"]) == ("doubles(int, String)[2]", "com.shop.TillTest#doubles", 7)
    assert "but was: 5" in test["message"]
    assert totals(result) == (2, 1)


def test_a_test_that_fails_on_every_rerun_is_one_failure():
    result = read("surefire/fails-quiet-rerun")
    assert [it["name"] for it in result.records if it["type"] == "test"] == ["multiplies"]


def test_modules_add_up_and_what_a_passing_one_logged_is_no_cause():
    result = read("surefire/fails-modules")
    assert causes(result) == [("TillTest.java:8", "java.lang.ArithmeticException: / by zero")]
    assert totals(result) == (1, 1)


def test_modules_that_test_at_once():
    other_starts, other_ends = b"[INFO]  T E S T S\n", b"[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0\n"
    result = run("log", stdin=other_starts + VERSION_3.replace(b"[INFO] Results:", other_ends + b"[INFO] Results:"))
    assert (result.exit_code, totals(result), reruns(result)) == (1, (6, 1), ["com.shop.TillTest#doubles"])


def test_the_summary_stands_in_where_only_the_end_was_kept():
    log = captured("surefire/fails-junit4")
    result = run("log", stdin=log[log.index(b"[ERROR]   CartTest.multiplies") :])
    assert sorted(causes(result)) == [
        ("CartTest.java:6", "expected:<6> but was:<5>"),
        ("CartTest.java:7", "Arithmetic / by zero"),
        ("StockTest.java:4", "IllegalState bad price list"),
    ]


def test_versions_before_2_20_print_no_levels():
    log = captured("surefire/fails-junit4")
    log = log[log.index(b"[INFO]  T E S T S") : log.index(b"[INFO] BUILD")]
    old = log.replace(b"[INFO] ", b"").replace(b"[ERROR] ", b"").replace(b" s  <<<", b" sec  <<<")
    old = old.replace(b"\nFailures:", b"\nFailed tests:").replace(b"\nErrors:", b"\nTests in error:")
    assert causes(run("log", stdin=old)) == causes(read("surefire/fails-junit4"))


def test_a_killed_run_keeps_the_failures_so_far():
    result = run("log", stdin=captured("surefire/fails-junit4").partition(b"[INFO] Results:")[0])
    assert (result.exit_code, len(causes(result)), totals(result)) == (5, 4, (None, None))
