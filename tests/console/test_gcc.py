import subprocess

import pytest

from logs import captured, causes, leaders, read
from support import run


def test_an_error_in_a_macro_names_its_use():
    result = read("gcc/fails-macros")
    assert sorted(causes(result)) == [
        ("cart.c:11", "‘count’ undeclared (first use in this function)"),
        ("cart.c:13", "too many arguments to function ‘strlen’"),
        ("cart.c:7", "‘limit’ undeclared (first use in this function)"),
        ("money.h:2", "‘struct money’ has no member named ‘cent’; did you mean ‘cents’?"),
    ]
    in_macro = next(it for it in leaders(result) if it["path"] == "money.h")
    assert in_macro["message"].endswith("\ncart.c:8: in expansion of macro ‘CENTS’")
    assert (result.summary["tools"], result.summary["counts"]["warnings"]) == (["gcc"], 3)


@pytest.mark.parametrize(
    ("name", "tool", "said"),
    [
        ("fails-templates", "gcc", "no match for ‘operator==’"),
        ("fails-nested-notes", "gcc", "no match for call to"),
        ("fails-clang-templates", "clang", "invalid operands to binary expression ('Item' and 'const int')"),
    ],
)
def test_an_error_in_a_system_header_is_at_the_projects_line(name, tool, said):
    result = read(f"gcc/{name}")
    found = dict(causes(result))
    assert found.keys() == {"stock.cpp:6", "stock.cpp:9"}
    assert found["stock.cpp:9"].startswith(said)
    assert result.summary["tools"] == [tool]
    assert {it["type"] for it in result.records} == {"diagnostic"}


@pytest.mark.parametrize("name", ["fails-macros", "fails-nested-notes", "fails-clang-macros", "fails-clang-templates"])
def test_indented_as_under_pip_it_is_the_same(name):
    indented = b"".join(b"      " + line for line in captured(f"gcc/{name}").splitlines(keepends=True))
    result = run("log", stdin=indented)
    assert causes(result) == causes(read(f"gcc/{name}"))
    assert "text" not in {it["type"] for it in result.records}


def test_a_cascade_in_the_library_is_one_error():
    header = "/usr/include/c++/12/bits/hashtable.h"
    log = (
        f"{header}: In instantiation of ‘struct Table<Key>’:\n"
        "till.cpp:6:3:   required from here\n"
        f"{header}:10:7: error: use of deleted function ‘hash()’\n"
        f"{header}:20:7: error: static assertion failed\n"
        "In file included from till.cpp:1:\n"
        f"{header}:30:7: error: no match for call\n"
    )
    assert causes(run("log", stdin=log.encode())) == [("till.cpp:6", "use of deleted function ‘hash()’")]


@pytest.mark.parametrize("name", ["fails-driver", "fails-clang-driver"])
def test_the_drivers_errors_and_a_warning_made_an_error(name):
    found = leaders(read(f"gcc/{name}"))
    assert [it["type"] for it in found] == ["run-error", "run-error", "diagnostic", "diagnostic"]
    assert {it["path"]: it["rule"] for it in found[2:]} == {"missing.c": None, "warn.c": "-Wunused-variable"}
    assert "nothing.c" in found[0]["message"]


def test_this_machines_compiler(tmp_path):
    (tmp_path / "a.c").write_text("int half\n#include <stdio.h>\n")
    done = subprocess.run(["gcc", "-fsyntax-only", "a.c"], cwd=tmp_path, capture_output=True, check=False)
    result = run("log", stdin=done.stderr)
    assert result.exit_code == 1
    assert {it["path"] for it in leaders(result)} == {"a.c"}


def test_errors_that_follow_in_the_next_lines_come_after_first_errors():
    log = b"""a.c:3:5: error: expected ';' before 'return'
a.c:4:1: error: stray token at end of input
b.c:9:1: error: expected ';' before 'while'
"""
    assert [place for place, _ in causes(run("log", stdin=log))] == ["a.c:3", "b.c:9", "a.c:4"]
