from logs import leaders, read
from support import run


def test_the_rule_is_taken_from_the_last_line():
    result = read("pyright/fails-default")
    told = {it["rule"]: (it["line"], it["column"], it["message"]) for it in leaders(result)}
    assert told["reportUndefinedVariable"] == (5, 19, '"deu" is not defined')
    assert told["reportReturnType"][2].endswith('return type "str"\n"int" is not assignable to "str"')
    assert (len(told), result.summary["counts"]["errors"]) == (5, 5)


def test_the_count_alone_fails():
    assert run("log", stdin=b"5 errors, 0 warnings, 1 information\n").exit_code == 1
