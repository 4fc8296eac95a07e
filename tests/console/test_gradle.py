from logs import causes, leaders, read, totals
from support import run

# Only Gradle 4 can be installed, so this follows the published logs of 8.
VERSION_8 = b"""\
> Task :cart:compileKotlin
w: file:///srv/shop/cart/src/Cart.kt:3:9 Variable 'tax' is never used
> Task :cart:test

TillTest > Prices > loads a list FAILED
    java.lang.NullPointerException at TillTest.kt:10

TillTest > shares() FAILED
    java.lang.NullPointerException at TillTest.kt:20

5 tests completed, 2 failed

> Task :cart:test FAILED
> Task :till:compileKotlin FAILED
e: file:///srv/shop/till/src/Till.kt:4:9 Unresolved reference 'totl'.

FAILURE: Build completed with 2 failures.

1: Task failed with an exception.
-----------
* What went wrong:
Execution failed for task ':cart:test'.
> There were failing tests. See the report at: file:///srv/shop/cart/build/reports/tests/test/index.html

* Try:
> Run with --scan to get full insights.
==============================================================================

2: Task failed with an exception.
-----------
* What went wrong:
Execution failed for task ':till:compileKotlin'.
> A failure occurred while executing GradleKotlinCompilerWorkAction
   > Compilation error. See log for more details

* Try:
> Run with --scan to get full insights.
==============================================================================

BUILD FAILED in 9s
4 actionable tasks: 4 executed
"""


def test_the_short_format_gives_a_class_and_a_place():
    result = read("gradle/fails-short")
    assert sorted(causes(result)) == [
        ("CartTest.java:6", "java.lang.AssertionError"),
        ("CartTest.java:7", "java.lang.ArithmeticException"),
        ("CartTest.java:8", "org.junit.ComparisonFailure"),
        ("StockTest.java:4", "java.lang.IllegalStateException"),
    ]
    assert {"com.shop.CartTest.shares", "com.shop.StockTest*"} < {it["rerun"] for it in leaders(result)}
    assert totals(result) == (1, 4)


def test_the_full_format_leads_to_the_first_cause_and_leaves_out_what_tests_logged():
    assert sorted(causes(read("gradle/fails-full"))) == [
        ("Cart.java:5", "java.lang.ArithmeticException: / by zero"),
        ("Cart.java:9", "java.lang.IllegalStateException: bad price list"),
        ("CartTest.java:6", "java.lang.AssertionError: expected:<6> but was:<5>"),
        ("CartTest.java:8", "org.junit.ComparisonFailure: expected:<[TEA]> but was:<[tea]>"),
    ]


def test_compiler_errors_are_the_only_causes():
    found = causes(read("gradle/fails-compile"))
    assert len(found) == 6
    assert all(place.startswith("/srv/shop/cart/src/main/java/com/shop/Bad.java:") for place, _ in found)


def test_a_fault_in_the_script_has_its_line():
    [(place, message)] = causes(read("gradle/fails-script"))
    assert place == "/srv/shop/cart/build.gradle:4"
    assert message.startswith("Could not get unknown property 'nope'")


def test_a_passing_build_has_no_totals():
    assert totals(read("gradle/passes-noisy")) == (None, None)


def test_version_8_with_two_failed_tasks():
    result = run("log", stdin=VERSION_8)
    assert {place for place, _ in causes(result)} == {
        "TillTest.kt:10",
        "TillTest.kt:20",
        "/srv/shop/till/src/Till.kt:4",
    }
    assert (result.exit_code, totals(result), result.summary["counts"]["causes"]) == (1, (3, 2), 3)


def test_a_build_that_is_cut_off_is_never_green():
    assert run("log", stdin=b"> Task :compileJava\n> Task :test\n").exit_code == 5
    assert run("log", stdin=b"> Task :test FAILED\n").exit_code == 1
