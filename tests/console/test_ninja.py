import pytest

from logs import causes, read
from support import run


@pytest.mark.parametrize("name", ["fails-code", "fails-compiler"])
def test_the_compilers_error_leads(name):
    assert causes(read(f"ninja/{name}"))[0] == (
        "/srv/till/cm/d/main.c:1",
        "‘totl’ undeclared (first use in this function)",
    )


@pytest.mark.parametrize("ending", [b"", b"ninja: build stopped: subcommand failed.\n"])
def test_a_step_that_nothing_explains_is_named_with_its_output(ending):
    result = run("log", stdin=b"[1/2] Generating a.h\nFAILED: a.h \n./generate\nno template\n" + ending)
    assert (result.exit_code, causes(result)) == (1, [("None:None", "a.h failed")])
    assert any("no template" in it.get("text", "") for it in result.records)


def test_ninjas_own_error():
    assert causes(read("ninja/fails-target")) == [("None:None", "unknown target 'nope', did you mean 'fee'?")]
