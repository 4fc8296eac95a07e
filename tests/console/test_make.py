import pytest

from logs import causes, read
from support import run


def test_nested_makes_only_repeat_the_compiler():
    assert causes(read("make/fails-nested"))[0][0] == "/srv/till/cm/d/main.c:1"


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("Makefile:4: *** missing separator.  Stop.", ("Makefile:4", "missing separator.")),
        ("make: *** [Makefile:2: run] Killed", ("None:None", "[Makefile:2: run] Killed")),
        (
            "make: protoc: No such file or directory\nmake: *** [Makefile:2: all] Error 127",
            ("None:None", "protoc: No such file or directory"),
        ),
        ("Makefile:2: recipe for target 'all' failed\nmake: *** [all] Error 1", ("None:None", "[all] Error 1")),
    ],
)
def test_makes_own_failures(log, cause):
    result = run("log", stdin=log.encode())
    assert (result.exit_code, causes(result)) == (1, [cause])


@pytest.mark.parametrize(
    "log",
    [
        "Makefile:7: warning: overriding recipe for target 'all'",
        "Makefile:3: deps.mk: No such file or directory",
        "make[1]: warning: jobserver unavailable: using -j1.  Add '+' to parent make rule.",
        "make: Circular a <- a dependency dropped.",
        "rules.mk:2: no compiler cache found",
        "make: [clean] Error 1 (ignored)",
    ],
)
def test_what_make_goes_on_after(log):
    assert run("log", stdin=log.encode()).exit_code == 0
