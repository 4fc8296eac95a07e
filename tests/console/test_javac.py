from logs import captured, causes, read
from support import run

BAD = "src/main/java/com/shop/Bad.java"


def test_each_first_line_tells_its_cause_and_nothing_is_left_over():
    result = read("javac/fails-errors")
    assert {
        (f"{BAD}:5", "cannot find symbol: method totl(int,int)"),
        (f"{BAD}:7", "cannot find symbol: variable cont"),
        (f"{BAD}:8", "incompatible types: int cannot be converted to boolean"),
        (f"{BAD}:10", "method total in class Cart cannot be applied to given types: required: int,int; found: int"),
    } < set(causes(result))
    assert [it["line"] for it in result.records if it.get("rule") == "rawtypes"] == [4]
    assert (result.summary["counts"]["errors"], result.summary["counts"]["causes"]) == (7, 6)
    assert not [it for it in result.records if it["type"] == "text"]


def test_under_ant():
    lines = captured("javac/fails-errors").splitlines(keepends=True)
    result = run("log", stdin=b"".join(b"    [javac] " + line for line in lines))
    assert causes(result) == causes(read("javac/fails-errors"))


def test_warnings_fail_only_with_werror():
    warning = captured("javac/fails-errors").partition(f"{BAD}:5".encode())[0]
    assert run("log", stdin=warning).exit_code == 0
    assert run("log", stdin=warning + b"error: warnings found and -Werror specified\n").exit_code == 1
