"""The captures are of the real `dotnet test`, with a small adapter that words its failures as xUnit does.

The frameworks need NuGet, so the texts here follow their source and their published logs.
"""

import pytest

from logs import captured, causes, leaders, read, totals
from support import run

NUNIT_AND_MSTEST = b"""\
Test run for /srv/shop/Tests/bin/Tests.dll (.NETCoreApp,Version=v8.0)
  Failed Multiplies(2,3) [25 ms]
  Error Message:
     Assert.That(Cart.Total(2, 3), Is.EqualTo(6))
  Expected: 6
  But was:  5

  Stack Trace:
     at Shop.Tests.CartTests.Multiplies(Int32 price, Int32 count) in /srv/shop/Tests/CartTests.cs:line 6

1)    at Shop.Tests.CartTests.Multiplies(Int32 price, Int32 count) in /srv/shop/Tests/CartTests.cs:line 6

  Failed Shares [< 1 ms]
  Error Message:
   Test method Shop.Tests.CartTests.Shares threw exception:
System.DivideByZeroException: Attempted to divide by zero.
  Stack Trace:
      at Shop.Cart.Share(Int32 sum, Int32 people) in /srv/shop/App/Cart.cs:line 5
   at Shop.Tests.CartTests.Shares() in /srv/shop/Tests/CartTests.cs:line 7

Failed!  - Failed:     2, Passed:     1, Skipped:     0, Total:     3, Duration: 59 ms - Tests.dll (net8.0)
"""
TESTING_PLATFORM = b"""\
Running tests from /srv/shop/Tests/bin/Tests.dll (net10.0|x64)
failed Multiplies (12ms)
  from /srv/shop/Tests/bin/Tests.dll (net10.0|x64)
  Assert.AreEqual failed. Expected:<6>. Actual:<5>.
    at Shop.Tests.CartTests.Multiplies() in /srv/shop/Tests/CartTests.cs:6
/srv/shop/Tests/bin/Tests.dll (net10.0|x64) failed with 1 error(s) (1s 204ms)

Test run summary: Failed!
  total: 3
  failed: 1
  succeeded: 2
  skipped: 0
  duration: 1s 420ms
"""


@pytest.mark.parametrize("name", ["fails-default", "fails-normal", "fails-terminal"])
def test_each_logger_gives_the_same_failures(name):
    result = read(f"dotnet_test/{name}")
    tests = {it["rerun"].rpartition(".")[2]: it for it in leaders(result) if it["type"] == "test"}
    assert {name: (it["path"], it["line"]) for name, it in tests.items()} == {
        "Multiplies": ("/srv/shop/Tests/CartTests.cs", 6),
        "Shares": ("/srv/shop/App/Cart.cs", 5),
        "Loads": ("/srv/shop/App/Cart.cs", 8),
    }
    assert tests["Multiplies"]["message"].endswith("Expected: 6\nActual:   5")
    assert (totals(result), result.summary["counts"]["causes"]) == ((1, 3), 3)


def test_a_quiet_run_gives_the_names():
    names = sorted(it["name"] for it in leaders(read("dotnet_test/fails-quiet")))
    assert names == ["Loads", "Multiplies(price: 2.5, count: 3)", "Shares"]


def test_a_crashed_host_fails_though_the_totals_say_passed():
    [(place, message)] = causes(read("dotnet_test/fails-crashed"))
    assert place == "/srv/shop/App/Cart.cs:5"
    assert "DivideByZeroException" in message


def test_nunit_and_mstest_name_only_the_method():
    result = run("log", stdin=NUNIT_AND_MSTEST)
    assert [(it["rerun"], it["line"]) for it in leaders(result)] == [
        ("FullyQualifiedName=Shop.Tests.CartTests.Shares", 5),
        ("FullyQualifiedName~Shop.Tests.CartTests.Multiplies", 6),
    ]
    assert causes(result)[0][1] == "System.DivideByZeroException: Attempted to divide by zero."


def test_the_testing_platform():
    result = run("log", stdin=TESTING_PLATFORM)
    assert causes(result) == [("/srv/shop/Tests/CartTests.cs:6", "Assert.AreEqual failed. Expected:<6>. Actual:<5>.")]
    assert (result.exit_code, totals(result)) == (1, (2, 1))


def test_xunits_own_runner():
    log = b"""\
    Shop.Tests.CartTests.Multiplies [FAIL]
      Assert.Equal() Failure: Values differ
      Expected: 6
      Actual:   5
      Stack Trace:
        Tests/CartTests.cs(6,0): at Shop.Tests.CartTests.Multiplies()
=== TEST EXECUTION SUMMARY ===
   Shop.Tests  Total: 3, Errors: 0, Failed: 1, Skipped: 0, Not Run: 0, Time: 0.051s
"""
    result = run("log", stdin=log)
    assert causes(result) == [("Tests/CartTests.cs:6", "Assert.Equal() Failure: Values differ")]
    assert (result.exit_code, totals(result)) == (1, (2, 1))


def test_the_projects_of_a_solution_run_at_once():
    start, _, rest = captured("dotnet_test/passes-plain").partition(b"\n")
    both = run("log", stdin=b"\n".join([start, start, rest, rest]))
    assert (both.exit_code, totals(both)) == (0, (2, 0))
    assert run("log", stdin=b"\n".join([start, start, rest])).exit_code == 5
    assert run("log", stdin=b"\n".join([start, captured("dotnet_test/fails-no-tests"), rest])).exit_code == 0
    error = b"/srv/shop/App/Bad.cs(6,16): error CS0103: The name 'cont' does not exist [/srv/shop/App/App.csproj]"
    assert run("log", stdin=b"\n".join([start, error, rest])).exit_code == 1
