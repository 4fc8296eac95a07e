import pytest

from logs import causes, leaders, read
from support import run

HERE = "/srv/till/ld"


@pytest.mark.parametrize("name", ["fails-gnu", "fails-gnu-sections"])
def test_each_symbol_is_a_cause_at_its_source_line(name):
    result = read(f"ld/{name}")
    assert sorted(causes(result)) == [
        (f"{HERE}/fee.c:1", "multiple definition of `level'"),
        (f"{HERE}/fee.c:3", "undefined reference to `rate'"),
        (f"{HERE}/main.c:4", "undefined reference to `tax'"),
    ]
    assert leaders(result)[0]["message"].endswith(f"\nfirst defined in {HERE}/main.c:2")


def test_without_debug_information_the_file_is_named():
    found = causes(read("ld/fails-no-debug-info"))
    assert found[0] == ("None:None", "cannot find -lnope: No such file or directory")
    assert ("main.c:None", "undefined reference to `tax'") in found


def test_gold():
    result = read("ld/fails-gold")
    assert leaders(result)[0]["message"] == "multiple definition of 'level'\nin fee.o\nfirst defined in main.o"
    assert (f"{HERE}/fee.c:3", "undefined reference to 'rate'") in causes(result)
    assert result.summary["tools"] == ["ld"]


def test_lld():
    assert causes(read("ld/fails-lld-undefined")) == [(f"{HERE}/main.c:4", "undefined symbol: tax")]
    assert causes(read("ld/fails-lld-duplicate")) == [(f"{HERE}/fee.c:1", "duplicate symbol: level")]


def test_apples():
    log = b"""Undefined symbols for architecture arm64:
  "_rate", referenced from:
      _fee in fee.o
  "tax(int)", referenced from:
      _main in main.o
ld: symbol(s) not found for architecture arm64
duplicate symbol '_level' in:
    main.o
    fee.o
ld: 1 duplicate symbols
clang: error: linker command failed with exit code 1 (use -v to see invocation)
"""
    assert sorted(it["message"] for it in leaders(run("log", stdin=log))) == [
        "duplicate symbol: _level\nin main.o, fee.o",
        "undefined symbol: _rate\nreferenced from _fee in fee.o",
        "undefined symbol: tax(int)\nreferenced from _main in main.o",
    ]


def test_warnings_and_notes_fail_nothing():
    log = b"""/usr/bin/ld: warning: a.o: missing .note.GNU-stack section implies executable stack
/usr/bin/ld: NOTE: This behaviour is deprecated and will be removed in a future version of the linker
/usr/bin/ld: skipping incompatible /usr/lib32/libm.so when searching for -lm
/usr/bin/ld: a.o: in function `main':
a.c:(.text+0x15): warning: the `gets' function is dangerous and should not be used.
"""
    assert run("log", stdin=log).exit_code == 0
