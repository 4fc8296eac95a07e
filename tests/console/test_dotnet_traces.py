import pytest

from logs import causes, leaders, read
from support import run

DIVIDED = ("/srv/shop/App/Cart.cs:5", "System.DivideByZeroException: Attempted to divide by zero.")
WRAPPED = ("/srv/shop/App/Cart.cs:8", "System.InvalidOperationException: bad price list")


def test_the_innermost_exception_gives_the_place():
    result = read("dotnet_traces/fails-inner")
    assert causes(result) == [WRAPPED]
    assert "caused by System.FormatException" in leaders(result)[0]["message"]


def test_each_exception_of_an_aggregate_is_a_cause():
    assert sorted(causes(read("dotnet_traces/fails-aggregate"))) == [DIVIDED, WRAPPED]


def test_a_logged_exception():
    assert causes(read("dotnet_traces/fails-logged")) == [DIVIDED]


def test_a_stack_overflow_names_its_method():
    assert "Deep" in causes(read("dotnet_traces/fails-overflow"))[0][1]


@pytest.mark.parametrize(("level", "exit_code"), [("ERR", 1), ("WRN", 0)])
def test_serilogs_level_decides(level, exit_code):
    log = f"[10:11:12 {level}] not paid\n{DIVIDED[1]}\n   at Shop.Cart.Share() in /srv/shop/App/Cart.cs:line 5\n"
    result = run("log", stdin=log.encode())
    assert (result.exit_code, causes(result)) == (exit_code, [DIVIDED])


def test_a_printed_trace_is_not_taken_for_part_of_the_entry_above():
    log = f"info: Shop.Till[0]\n      paid\n{DIVIDED[1]}\n   at Shop.Cart.Share() in /srv/shop/App/Cart.cs:line 5\n"
    assert run("log", stdin=log.encode()).exit_code == 1


def test_an_unhandled_exception_without_frames():
    log = b"Unhandled exception. System.IO.FileNotFoundException: Could not load file or assembly 'Tax'.\n"
    assert run("log", stdin=log).exit_code == 1
