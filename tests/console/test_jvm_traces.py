import pytest

from logs import causes, leaders, read
from support import run

TRACE = "java.lang.IllegalStateException: no till\n\tat com.shop.Till.open(Till.java:4) ~[classes/:na]\n"


def test_an_uncaught_exception_is_placed_at_its_cause_and_not_at_what_it_suppressed():
    [exception] = leaders(read("jvm_traces/fails-uncaught"))
    assert (exception["path"], exception["line"]) == ("Cart.java", 9)
    assert exception["message"].split("\n") == [
        "java.lang.IllegalStateException: bad price list",
        'caused by java.lang.NumberFormatException: For input string: "x"',
    ]


def test_logged_exceptions_group_and_leave_no_text():
    result = read("jvm_traces/fails-logged")
    assert sorted(causes(result)) == [
        ("Cart.java:5", "java.lang.ArithmeticException: / by zero"),
        ("Main.java:14", "java.lang.RuntimeException: query failed"),
    ]
    assert not [it for it in result.records if it["type"] == "text"]


@pytest.mark.parametrize(
    "entry",
    [
        "10:11:12.345 [main] {} com.shop.Till - failed\n",
        "2026-03-04 10:11 {} 7 --- [main] : failed\n\n",
        "[{}] failed: ",
    ],
)
@pytest.mark.parametrize(("level", "exit_code"), [("ERROR", 1), ("WARN", 0)])
def test_the_loggers_level_decides(entry, level, exit_code):
    result = run("log", stdin=(entry.format(level) + TRACE).encode())
    assert causes(result) == [("Till.java:4", "java.lang.IllegalStateException: no till")]
    assert result.exit_code == exit_code


def test_an_uncaught_exception_fails_whatever_was_logged_before_it():
    assert run("log", stdin=f'INFO started\nException in thread "main" {TRACE}'.encode()).exit_code == 1
    assert run("log", stdin=b'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space\n').exit_code == 1


def test_a_printed_trace_is_not_taken_for_part_of_the_entry_above():
    assert run("log", stdin=f"INFO order 7 paid\n{TRACE}".encode()).exit_code == 1
    assert run("log", stdin=f"INFO order 7 failed, will retry\n{TRACE}".encode()).exit_code == 0


def test_a_thread_dump_is_no_exception():
    dump = b'"main" #1 prio=5\n   java.lang.Thread.State: WAITING\n\tat com.shop.Till.open(Till.java:4)\n'
    assert causes(run("log", stdin=dump)) == []
