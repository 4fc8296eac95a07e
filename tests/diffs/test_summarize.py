import difflib
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.diffs.reading import DiffReader
from bee.diffs.summarize import summarize_diff
from bee.stream.context import Context
from mutations import as_people_save_it, damaged
from support import run, units


def diff_of(path, old, new, context=3):
    lines = difflib.unified_diff(old.splitlines(True), new.splitlines(True), f"a/{path}", f"b/{path}", n=context)
    return f"diff --git a/{path} b/{path}\nindex 1111111..2222222 100644\n{''.join(lines)}"


def summarized(diff, *flags):
    return run("diff", *flags, stdin=diff).assert_valid()


def module(number, changed=False):
    word = f"new_{number}" if changed else "old"
    body = "".join(f"    step_{step} = compute({step})\n" for step in range(8))
    return "".join(f"def task_{it}():\n{body}    return {word}({it})\n\n\n" for it in range(12))


PATHS = [f"src/shop/checkout/payments/module_{number}.py" for number in range(39)]
LARGE = diff_of("package-lock.json", "a\n" * 900, "b\n" * 900) + "".join(
    diff_of(path, module(number), module(number, True)) for number, path in enumerate(PATHS)
)
SMALL = diff_of("a.py", "a\nb\n", "a\nc\n") + diff_of("b.py", "x\n", "y\nz\n")
COMMIT = f"commit {'a' * 40}\nAuthor: A <a@example.com>\nDate:   today\n\n    Subject\n\n{SMALL}"
MAIL = f"From {'a' * 40} Mon Sep 17 00:00:00 2001\nSubject: [PATCH] =?UTF-8?q?=C3=A4?=\n\n---\n{SMALL}-- \n2.39.5\n"
MERGE = "diff --cc f\nindex 1,2..3\n--- a/f\n+++ b/f\n@@@ -1,2 -1,2 +1,2 @@@\n  a\n- b\n -c\n++d\n"


@pytest.mark.parametrize("form", ["text", "jsonl"])
def test_4000_units_name_all_40_files(form):
    flags = ["--as", form, "--budget", 4000]
    for result in (run("diff", *flags, stdin=LARGE), run("truncate", *flags, stdin=summarized(LARGE).raw)):
        assert (result.exit_code, units(result.stdout) <= 4000) == (0, True)
        assert [path for path in [*PATHS, "package-lock.json"] if path not in result.stdout] == []


def test_every_file_gets_a_hunk_before_any_gets_its_rest():
    text = run("diff", "--as", "text", "--budget", 12000, stdin=LARGE).stdout
    assert [number for number in range(39) if f"+    return new_{number}(" not in text] == []
    assert "@@ package-lock.json" not in text


def test_a_large_change_leads_and_a_repeated_one_follows_the_others():
    old = "import a\n" + "pass\n" * 9 + "x = 1\n"
    new = old.replace("import a", "import b")
    diff = diff_of("README.md", "a\n", "b\n") + diff_of("a.py", old, new + "y = compute(x)\n" * 30)
    diff += diff_of("b.py", old, new) + diff_of("c.py", "1\n", "2\n")
    assert [(it["path"], it["line"]) for it in summarized(diff).of("hunk")] == [
        ("a.py", 12), ("c.py", 1), ("README.md", 1), ("a.py", 1), ("b.py", 1)
    ]  # fmt: skip


def test_the_text_form():
    diff = "diff --git a/o b/n\nsimilarity index 90%\nrename from o\nrename to n\n--- a/o\n+++ b/n\n"
    assert run("diff", "--as", "text", stdin=f"{diff}@@ -7,2 +7,3 @@ def f():\n  a\n- b\n+ c\n+ d\n").stdout == (
        "R o -> n +2 -1\n@@ n:8-9 def f():\n  a\n- b\n+ c\n+ d\nbee-diff: 1 file, 1 hunk, +2 -1 (exit 0)\n"
    )


def test_a_budget_keeps_both_sides_of_a_hunk_and_counts_the_rest():
    old, new = ("".join(f"{word} line {number}\n" for number in range(200)) for word in ("old", "new"))
    text = run("diff", "--as", "text", "--budget", 600, stdin=diff_of("f", f"top\n{old}", f"top\n{new}")).stdout
    shown = sum(line.startswith(("-old", "+new")) for line in text.split("\n"))
    assert all(part in text for part in ("-old line 0\n", "+new line 0\n", f"[{400 - shown} more changed lines]"))
    assert "top" not in text


def test_a_long_new_file_is_cut_to_its_declarations_and_a_long_line_to_its_start():
    text = run("diff", "--as", "text", "--budget", 700, stdin=diff_of("a.py", "", module(0))).stdout
    assert "+def task_11():" in text
    text = run("diff", "--as", "text", "--budget", 700, stdin=diff_of("a", "x" * 9000 + "\n", "y" * 9000 + "\n")).stdout
    assert ("xxx...\n+yyy" in text, "yyy...\n" in text) == (True, True)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("-10,3 +20,3 @@ def f():\n     a\n-    b\n+    c\n     d", (21, 21, "def f():")),
        ("-10,3 +20,2 @@ def f():\n     a\n-    b\n     d", (20, 20, "def f():")),
        ("-10 +9,0 @@\n-    b", (9, 9, None)),
        ("-1,2 +1 @@\n-a\n b", (1, 1, None)),
        ("-1 +0,0 @@\n-a", (None, None, None)),
        ("-5,3 +5,4 @@ def f():\n     a\n \n def g():\n+    b", (8, 8, "def g():")),
        ("-5,2 +5,3 @@ class A:\n     def m(self):\n         if a:\n+            b", (7, 7, "def m(self):")),
        ("-5,2 +5,3 @@ class A {\n   public int m()\n   {\n+    b();", (7, 7, "public int m()")),
        ("-5,2 +5,3 @@ def f():\n     a\n \n+LIMIT = 3", (7, 7, None)),
        ("-5,2 +5,3 @@ def f():\n     a\n \n+func (c *Cart) Total() int {", (7, 7, "func (c *Cart) Total() int")),
    ],
)
def test_where_a_hunk_is(body, expected):
    [hunk] = summarized(f"--- a/f\n+++ b/f\n@@ {body}\n").of("hunk")
    assert tuple(map(hunk.get, ["line", "endLine", "declaration"])) == expected


@pytest.mark.parametrize(
    ("path", "old", "new", "kind"),
    [
        ("web/yarn.lock", "a\n", "b\n", "lock"),
        ("go.sum", "a\n", "b\n", "lock"),
        ("src/lock.py", "a\n", "b\n", None),
        ("app.min.js", "a\n", "b\n", "generated"),
        ("a.go", "", "// Code generated by stringer. DO NOT EDIT.\na\n", "generated"),
        ("a.cs", "// <auto-generated>\na\n", "// <auto-generated>\nb\n", "generated"),
        ("a.go", "a\n", "// @generated\nb\n", None),
        ("a.py", "", "# Reads what was generated.\n", None),
        ("a.c", "f(a,b);\n", "f(\n  a, b\n); \n\n", "white-space"),
        ("a.c", "int a;\n", "inta;\n", None),
        ("a.c", "a();\nb();\nc();\n", "b();\nc();\na();\n", None),
        ("a.py", "if a:\n\tb\n\tc\n", "if a:\n    b\n    c\n", "white-space"),
        ("a.py", "if a:\n    b\n    c\n", "if a:\n    b\nc\n", None),
        ("Makefile", "a:\n\tb\n", "a:\n  b\n", None),
        ("a.txt", "a\r\nb\r\n", "a\nb\n", "white-space"),
    ],
)
def test_what_is_minor(path, old, new, kind):
    file, hunk = summarized(diff_of(path, old, new)).records
    assert (file.get("kind"), file.get("minor"), hunk.get("minor", False)) == (kind, None, bool(kind))


def test_an_empty_diff_is_incomplete_unless_partial():
    assert (summarized("\n").issue_codes, summarized("", "--partial").exit_code) == (["empty-input"], 0)


@pytest.mark.parametrize("diff", [SMALL, COMMIT, MAIL, MERGE])
def test_a_diff_as_people_save_it(diff):
    clean = summarized(diff)
    for saved in as_people_save_it(diff):
        result = summarized(saved)
        assert (result.exit_code, result.records) == (0, clean.records)


def test_padded_lines_are_read_and_lone_carriage_returns_named():
    moved = "diff --git a/o b/n\nsimilarity index 100%\nrename from o\nrename to n\n"
    assert summarized(moved.replace("\n", " \n")).records == summarized(moved).records
    assert "CR alone" in summarized(SMALL.replace("\n", "\r")).summary["issues"][0]["message"]


@pytest.mark.parametrize("diff", [SMALL, COMMIT, MERGE])
def test_a_cut_is_told_unless_it_falls_between_files(diff):
    for length in range(len(diff)):
        *_, summary = summarize_diff(Context(stdin=io.BytesIO(diff[:length].encode())))
        if summary.exit_code == 0 and not summary.warnings:
            assert diff[length:].lstrip("\n").startswith("diff --git"), diff[:length]


def test_files_after_damage_are_still_named():
    for broken in (SMALL.replace("+1,2 @@", "+1,9 @@", 1), SMALL.replace("+c\n", "+c\n+d\n"), f"+tail\n{SMALL}"):
        result = summarized(broken)
        assert (result.issue_codes, [it["path"] for it in result.of("diff")]) == (["damaged"], ["a.py", "b.py"])
    assert summarized(f"{SMALL}fatal: unable to read 1234567\n").issue_codes == ["upstream"]


@given(st.sampled_from([COMMIT, MAIL, MERGE]).flatmap(lambda diff: damaged(diff.encode())))
def test_a_damaged_diff_gives_a_valid_answer(diff):
    assert summarized(diff, "--budget", 1500).exit_code in (0, 5)


@pytest.mark.parametrize("diff", [MAIL, MERGE, SMALL + "\\ No newline at end of file\n"])
def test_blocks_may_end_at_any_line(diff):
    assert list(DiffReader(diff.splitlines(True))) == list(DiffReader([diff]))


def test_a_hunk_of_megabytes_comes_in_parts_that_join():
    lines = [f"+{number:0100}" for number in range(20_000)]
    result = summarized("--- /dev/null\n+++ b/f\n@@ -0,0 +1,20000 @@\n" + "\n".join(lines) + "\n")
    parts = sorted(result.of("hunk"), key=lambda it: it["line"])
    assert (result.exit_code, len(parts) > 1, result.of("diff")[0]["added"]) == (0, True, 20_000)
    assert [it["text"] for it in parts] == ["\n".join(lines[it["line"] - 1 : it["endLine"]]) for it in parts]
    assert sum(it["added"] for it in parts) == 20_000
