"""Where to look, and how to run the test again, for each runner's traces."""

import pytest

from reports import case, failure, junit

TRACES = {
    "spanish": ("  en System.A.B()\n  en Shop.Cart.Total() en d:\\a b\\Cart.cs:línea 12", "d:\\a b\\Cart.cs"),
    "german": ("   bei Shop.Cart.Total(Int32 n) in /src/Cart.fs:Zeile 12.", "/src/Cart.fs"),
    "chinese": ("   在 Shop.Cart.Total() 位置 C:\\src\\Cart.vb:行号 12", "C:\\src\\Cart.vb"),
    "japanese": ("   場所 Shop.Cart.Total() 場所 C:\\src\\Cart.cs:行 12", "C:\\src\\Cart.cs"),
    "mono": ("  at Shop.Cart.Total () [0x00001] in /src/Cart.cs:12 ", "/src/Cart.cs"),
    "pytest": ("tests/t.py:3: in t\nshop/cart.py:12: in total\n/v/site-packages/x/y.py:9: KeyError", "shop/cart.py"),
    "unittest": (
        'Traceback (most recent call last):\n  File "t.py", line 3, in t\n  File "cart.py", line 12, in total\n'
        '  File "/usr/lib/python3.11/json/decoder.py", line 337, in decode\nValueError: x',
        "cart.py",
    ),
    "jvm": (
        "java.lang.AssertionError\n\tat org.junit.Assert.fail(Assert.java:89)\n"
        "\tat java.base/java.util.List.get(List.java:5)\n\tat com.shop.Cart.total(Cart.java:12)",
        "Cart.java",
    ),
    "jvm-cause": ("E\n\tat com.shop.T.t(T.kt:3)\nCaused by: F\n\tat com.shop.Cart.total(Cart.kt:12)", "Cart.kt"),
    "jest": ("Error: x\n    at f (/p/node_modules/a/i.js:1:2)\n    at total (/p/cart.ts:12:5)", "/p/cart.ts"),
    "node": ("Error: x\n    at node:internal/timers:5:1\n    at async file:///p/cart.mjs:12:5", "/p/cart.mjs"),
    "vitest": ("AssertionError: x\n ❯ total src/cart.ts:12:5", "src/cart.ts"),
    "vitest-getter": ("Error: x\n ❯ Cart.get total [as total] src/cart.ts:12:5", "src/cart.ts"),
    "vitest-new": ("Error: x\n ❯ new Cart src/cart.ts:12:5", "src/cart.ts"),
    "go": ("=== RUN   TestTotal\n    cart_test.go:12: got 1, want 2\n--- FAIL: TestTotal", "cart_test.go"),
    "go-panic": (
        "panic: boom\n\ngoroutine 6 [running]:\npanic({0x1})\n\t/usr/local/go/src/runtime/panic.go:770 +0x132\n"
        "shop.Total()\n\t/p/cart.go:12 +0x1d",
        "/p/cart.go",
    ),
    "rust": ("thread 'total' panicked at src/cart.rs:12:5:\nboom", "src/cart.rs"),
    "php": ("Failed.\n\n/p/vendor/phpunit/Assert.php:9\n/p/src/Cart.php:12\n/p/tests/T.php:3", "/p/src/Cart.php"),
}  # fmt: skip


@pytest.mark.parametrize("runner", TRACES)
def test_the_innermost_frame_of_the_project(bee, runner):
    trace, path = TRACES[runner]
    [record] = bee("trx", stdin=junit(case("t", failure("m", trace), "com.shop.T"), attributes="")).records
    assert (record["path"], record["line"]) == (path, 12)


def test_a_path_below_the_root_is_relative_to_it(bee, folder):
    report = junit(case("t", failure("m", f"at f ({folder}/src/cart.js:1:1)")))
    assert bee("trx", stdin=report).records[0]["path"] == "src/cart.js"
    assert bee("trx", "--root", "..", stdin=report).records[0]["path"] == "work/src/cart.js"


@pytest.mark.parametrize(
    ("runner", "suite", "class_name", "name", "selector"),
    [
        ("jvm", "", "com.shop.CartTest", "totals(int)[1]", "com.shop.CartTest#totals"),
        ("go", "", "shop", "TestTotal/a+b", r"^TestTotal$/^a\+b$"),
        ("rust", "nextest-run", "shop", "cart::total", "test(=cart::total)"),
        ("jest", "jest tests", "Cart", "Cart sums (twice)", r"Cart sums \(twice\)"),
        ("vitest", "vitest tests", "test/a.test.js", "test/a.test.js", None),
        ("php", "", "Shop.CartTest", "testTotal with data set #1", "CartTest::testTotal"),
        ("unittest", "", "tests.cart.CartTest", "test_total", "tests.cart.CartTest.test_total"),
        ("jvm", "", "Cart rules", "sums it up", None),
    ],
)
def test_rerun(bee, runner, suite, class_name, name, selector):
    report = junit(case(name, failure("m", TRACES[runner][0]), class_name), attributes=f'name="{suite}"')
    assert bee("trx", stdin=report).records[0].get("rerun") == selector


def test_the_frames_of_a_handled_exception_are_left_out(bee):
    trace = "a.py:1: in f\nDuring handling of the above exception, another exception occurred:\nb.py:2: in g"
    assert bee("trx", stdin=junit(case("t", failure("m", trace)))).records[0]["stack"] == "b.py:2: in g"
