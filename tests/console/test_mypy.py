from logs import causes, leaders, read
from support import run


def told(name):
    return [(it["line"], it["rule"], it["message"]) for it in leaders(read(f"mypy/fails-{name}"))]


def test_a_note_belongs_to_its_error():
    message = 'Unsupported operand types for + ("None" and "int")\nLeft operand is of type "int | None"'
    assert (10, "operator", message) in told("default")
    assert (5, "name-defined", 'Name "deu" is not defined') in told("default")
    assert read("mypy/fails-default").summary["counts"]["errors"] == 6


def test_pretty_messages_are_unwrapped():
    assert told("pretty") == told("default")


def test_an_error_without_a_line():
    assert causes(read("mypy/fails-missing")) == [("nope.py:None", "Cannot read file: No such file or directory")]


def test_the_count_alone_fails():
    assert run("log", stdin=b"Found 6 errors in 1 file (checked 2 source files)\n").exit_code == 1
