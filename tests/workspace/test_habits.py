"""What people type out of habit from cat, grep and sed."""

import json
import os
from pathlib import Path

import pytest

from support import spawn, units, write

NUMBERS = "".join(f"line {n}\n" for n in range(1, 31))
WORDS = "cat\nconcat cat\ncats\n\n-x cat-like\nCAT dog dog\r\néclat écat\nno end"


@pytest.mark.parametrize(
    ("place", "lines"),
    [("a:3-5", (3, 5)), ("a:3-5:", (3, 5)), ("a:28-", (28, 30)), ("a:7", (7, 7)), ("a:7:12:", (7, 7))],
)
def test_read_takes_a_place(bee, place, lines):
    write("a", NUMBERS)
    (source,) = bee("read", place).assert_valid().records
    assert (source["path"], source["line"], source["endLine"]) == ("a", *lines)


def test_a_file_that_is_named_like_a_place_is_that_file(bee):
    write("a", NUMBERS)
    assert bee("read", write("a:3", "own\n")).records[0]["text"] == "own\n"


@pytest.mark.parametrize("words", [["a:5-3"], ["a:0"], ["a:1-2", "--range", "3"], ["a", "a:2", "--column", 2]])
def test_read_refuses_lines_that_make_no_sense(bee, words):
    write("a", NUMBERS)
    assert bee("read", *words).exit_code == 4


def test_read_takes_several_files_and_goes_on_after_a_missing_one(bee):
    write("a", NUMBERS), write("b", "bee\n")
    result = bee("read", "a:1-2", "absent", "b", "a:9").assert_valid()
    assert [it["text"] for it in result.of("source")] == ["line 1\nline 2\n", "bee\n", "line 9\n"]
    assert (result.exit_code, result.summary["counts"]["lines"], len(result.of("input"))) == (5, 31, 2)


def test_several_files_share_a_budget(bee):
    result = bee("read", write("a", NUMBERS * 99), write("b", NUMBERS * 99), write("c", "short\n"), "--budget", 2000)
    a, b, c = result.assert_valid().of("source")
    assert (a["endLine"], c["text"], units(result.stdout) <= 2000) == (b["endLine"], "short\n", True)
    assert bee("recall", result.summary["output"]["recall"]).records[1]["text"] == NUMBERS * 99


def test_the_tool_takes_a_place_too(bee):
    write("a", NUMBERS)
    call = json.dumps({"id": "1", "name": "read_file", "arguments": {"path": "a:3-4"}})
    assert bee("tools", "--tools", "read_file", stdin=call).of("tool-result")[0]["content"].startswith("a:3-4:")


@pytest.mark.parametrize(
    "words",
    [
        ["-w", "cat"],
        ["-wi", "cat|dog"],
        ["-wF", "-e", "-x"],
        ["-v", "cat"],
        ["-vw", "-e", "cat", "-e", "dog"],
        ["-v", "."],
        ["-o", "dog|cat"],
        ["-ow", "c[a-z]*"],
        ["-o", "x*"],
        ["-oF", "-e", "cat", "-e", "cats"],
        ["-e", r"(d)og \1", "-e", r"(c)on\1"],
    ],
)
def test_grep_agrees_with_grep(bee, words):
    write("a.txt", WORDS)
    theirs = spawn(
        "grep", "-n", *["-E"] * ("F" not in words[0]), *words, "a.txt", env=os.environ | {"LC_ALL": "C.UTF-8"}
    )
    ours = [f"{it['line']}:{it['text']}" for it in bee("grep", *words, "a.txt").assert_valid().records]
    assert ours == theirs.stdout.splitlines()


def test_grep_takes_several_types(bee):
    for name in ("a.py", "b.ts", "c.go"):
        write(name, "cat\n")
    assert [it["path"] for it in bee("grep", "-tpy", "-t", "go", "-e", "cat").records] == ["a.py", "c.go"]


@pytest.mark.parametrize("words", [[], ["-v", "-o", "a"], ["-e", "a", "-e", "("]])
def test_grep_refuses(bee, words):
    assert bee("grep", *words).exit_code == 4


def test_edit_changes_every_file_once(bee):
    write("a", "x = 1\n"), write("b", "x = 1\r\nx = 1\r\n"), os.symlink("a", "link")
    result = bee("edit", "a", "b", "./a", "link", "--old", "1", "--new", "1 + 1", "--all").assert_valid()
    assert (Path("a").read_bytes(), Path("b").read_bytes()) == (b"x = 1 + 1\n", b"x = 1 + 1\r\n" * 2)
    assert (result.summary["counts"]["files"], result.summary["counts"]["replacements"]) == (2, 3)


@pytest.mark.parametrize("last", ["y\n", "x x\n", None])
def test_edit_changes_no_file_if_one_refuses(bee, last):
    write("a", "x\n")
    if last:
        write("b", last)
    result = bee("edit", "a", "b", "--old", "x", "--new", "z").assert_valid()
    assert (result.exit_code, result.summary["issues"][0]["path"], Path("a").read_text()) == (5, "b", "x\n")
