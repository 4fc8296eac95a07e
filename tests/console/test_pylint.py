import pytest

from logs import causes, leaders, read
from support import run


@pytest.mark.parametrize("form", ["default", "parseable"])
def test_errors_come_before_conventions(form):
    result = read(f"pylint/fails-{form}")
    rules = [it["rule"] for it in leaders(result)]
    assert rules.index("too-many-function-args") < rules.index("missing-module-docstring")
    assert ("lint/till.py:5", "Undefined variable 'deu'") in causes(result)


def test_a_convention_alone_fails_as_it_does_in_pylint():
    result = run("log", stdin=b"till.py:1:0: C0114: Missing module docstring (missing-module-docstring)\n")
    assert (result.exit_code, leaders(result)[0]["level"], leaders(result)[0]["column"]) == (1, "note", 1)
