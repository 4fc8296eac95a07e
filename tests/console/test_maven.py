import pytest

from logs import captured, causes, read, totals
from support import run

BAD = "/srv/shop/cart/src/main/java/com/shop/Bad.java"


@pytest.mark.parametrize("name", ["fails-compile", "fails-compile-forked"])
def test_compiler_errors_count_once_and_group_by_the_missing_name(name):
    result = read(f"maven/{name}")
    assert (f"{BAD}:5", "cannot find symbol: method totl(int,int)") in causes(result)
    assert (f"{BAD}:7", "cannot find symbol: variable cont") in causes(result)
    assert (result.summary["counts"]["errors"], result.summary["counts"]["causes"]) == (7, 6)
    assert totals(result) == (None, None)


def test_the_repeated_errors_stand_in_where_only_the_end_was_kept():
    result = run("log", stdin=captured("maven/fails-compile").partition(b"BUILD FAILURE\n")[2])
    assert (result.summary["counts"]["errors"], result.summary["counts"]["causes"]) == (7, 6)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("fails-crashed-fork", "crashed or called System.exit in com.shop.CrashTest (exit code 3)"),
        ("fails-timeout", "surefire:test in cart: There was a timeout"),
        ("fails-no-tests", "No tests were executed!"),
        ("fails-dependency", "com.shop:tax:jar:2 has not been downloaded"),
        ("fails-pom", "'dependencies.dependency.version' for com.shop:tax:jar is missing."),
    ],
)
def test_why_the_build_failed(name, said):
    [(_, message)] = causes(read(f"maven/{name}"))
    assert said in message


def test_a_build_that_is_cut_off_is_never_green():
    log = captured("maven/fails-timeout")
    assert run("log", stdin=log.partition(b"[INFO]  T E S T S")[0]).exit_code == 5
    assert run("log", stdin=log.partition(b"[ERROR] Failed to")[0]).exit_code == 1


def test_a_goal_that_only_points_to_the_reports_is_no_cause():
    log = captured("surefire/fails-junit4").replace(b"There are test failures.", b"")
    assert causes(run("log", stdin=log)) == causes(read("surefire/fails-junit4"))


def test_findings_of_checkstyle_and_kotlin():
    log = (
        b"[ERROR] /srv/shop/Cart.java:3:5: Missing a Javadoc comment. [MissingJavadocMethod]\n"
        b"[ERROR] src/Cart.java:[12] (sizes) LineLength: Line is longer than 80 characters.\n"
        b"[ERROR] /srv/shop/Till.kt: (4, 9) Unresolved reference: totl\n"
    )
    assert sorted(place for place, _ in causes(run("log", stdin=log))) == [
        "/srv/shop/Cart.java:3",
        "/srv/shop/Till.kt:4",
        "src/Cart.java:12",
    ]
