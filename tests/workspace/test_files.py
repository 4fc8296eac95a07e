"""Reading, writing and editing one file."""

import hashlib
import os
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.budget.output import render
from bee.stream.context import Context
from bee.stream.forms import FORMS
from bee.workspace.changes.plan import carry_out
from bee.workspace.records import WriteSummary
from mutations import as_people_save_it, damaged
from support import run, shell, spawn, units, write
from workspace_support import content, edit, places, tree

NUMBERED = "".join(f"line {number}\n" for number in range(1, 501))


@pytest.mark.parametrize(
    ("lines", "text", "following"),
    [("2-3", "b\r\n\n", {"line": 4}), ("4-", "d", None), ("1", "a\n", {"line": 2}), ("3-99", "\nd", None)],
)
def test_a_range_gives_exact_lines_and_where_to_go_on(lines, text, following, bee):
    result = bee("read", write("f", "a\nb\r\n\nd"), "--range", lines).assert_valid()
    assert ([record["text"] for record in result.records], result.summary["next"]) == ([text], following)
    assert result.summary["counts"] == {"lines": 4, "bytes": 7}
    assert result.summary["rawSha256"] == hashlib.sha256(content("f")).hexdigest()


def test_an_empty_file_and_a_range_past_the_end(bee):
    assert bee("read", write("empty")).summary["counts"]["lines"] == 0
    result = bee("read", write("f", "a\n"), "--range", "5-")
    assert (result.records, result.warning_codes, result.exit_code) == ([], ["past-the-end"], 0)


@given(st.text('ab\n\n\r"é🐝', max_size=900), st.integers(1000, 1300))
def test_pages_join_to_the_file(text, budget):
    write("f", text)
    read, place = "", {"line": 1}
    while place:
        page = run("read", "f", "--range", f"{place['line']}-", "--column", place.get("column", 1), "--budget", budget)
        assert page.exit_code == 0
        for record in page.records:
            assert record["line"] == read.count("\n") + 1
            read += record["text"]
        place = page.summary["next"]
    assert read == text


@pytest.mark.parametrize("form", FORMS)
def test_a_page_fills_its_budget_in_every_form(form, bee):
    result = bee("read", write("f", NUMBERED), "--budget", 2000, "--as", form)
    assert 1700 < units(result.stdout) <= 2000


def test_the_pages_that_were_not_printed_can_be_recalled(bee):
    first = bee("read", write("f", NUMBERED), "--budget", 1500)
    rest = bee("recall", first.summary["output"]["recall"], "--omitted")
    assert "".join(record["text"] for record in first.records + rest.records) == NUMBERED
    assert bee("read", "f", "--limit", 0).summary["next"] == {"line": 1}


def test_a_fault_far_into_the_file_does_not_displace_the_first_page(bee):
    result = bee("read", write("f", NUMBERED.encode() * 9 + b"\xff"), "--budget", 1500)
    assert (places(result), result.issue_codes) == ([("f", 1)], ["undecodable"])
    assert result.summary["next"] == {"line": result.records[0]["endLine"] + 1}


def test_what_cannot_be_read_says_why(bee):
    os.mkfifo("pipe")
    os.symlink("loop", "loop")
    faults = {"missing": "not-found", ".": "not-a-file", "pipe": "not-a-file", "loop": "unreadable"}
    faults |= {write("a.docx", b"PK\3\4\0"): "binary", write("a.pdf", "%PDF-1.7\n"): "binary", "": "invalid-usage"}
    assert {path: bee("read", path).assert_valid().issue_codes[0] for path in faults} == faults


def test_another_encoding_is_named_and_can_be_given(bee):
    write("f", b"caf\xe9\n")
    assert "--encoding" in bee("read", "f").summary["issues"][0]["message"]
    assert bee("read", "f", "--encoding", "latin1").records[0]["text"] == "café\n"
    assert edit("f", "caf", "thé").issue_codes == ["undecodable"]
    assert edit("f", "café", "🐝", "--encoding", "latin1").issue_codes == ["unencodable"]
    edit("f", "café", "thé", "--encoding", "latin1")
    assert content("f") == b"th\xe9\n"


def test_relative_paths_start_at_the_workspace(bee):
    write("project/f", "inner\n")
    write("f", "outer\n")
    assert bee("read", "f", "--workspace", "project").records[0] == {
        "type": "source", "path": "f", "line": 1, "endLine": 1, "text": "inner\n"
    }  # fmt: skip
    assert bee("read", "../f", "--workspace", "project").records[0]["text"] == "outer\n"


@pytest.mark.parametrize("path", ["../outside/f", "link/f", "file-link", "link/../outside/f", "{top}/outside/f"])
def test_confined_tools_stay_inside(path, bee, folder):
    write("outside/f", "a\n")
    os.mkdir("project")
    os.symlink("../outside", "project/link")
    os.symlink("../outside/f", "project/file-link")
    path, flags = path.format(top=folder), ("--workspace", "project", "--confine")
    moving = f"*** Begin Patch\n*** Update File: own\n*** Move to: {path}\n+b\n*** End Patch"
    write("project/own", "a\n")
    results = [
        bee("read", path, *flags),
        bee("write", path, *flags, stdin="b"),
        bee("edit", path, "--old", "a", "--new", "b", *flags),
        bee("patch", "--force", *flags, stdin=moving),
        bee("grep", "a", path, *flags),
        bee("ls", path, *flags),
        bee("find", "*", path, *flags),
        bee("exec", "--working-dir", path, *flags, "--", "true"),
    ]
    assert [result.issue_codes for result in results] == [["forbidden-path"]] * 8
    assert tree("outside") == {"outside/f": b"a\n"}
    assert bee("read", "own", *flags).exit_code == 0


def test_a_new_file_gets_its_folders_and_its_very_bytes(bee):
    result = bee("write", "a/b/f", stdin=b"\xff\0\r\n\n").assert_valid()
    assert (content("a/b/f"), result.records[0]["action"]) == (b"\xff\0\r\n\n", "added")
    assert shell("umask 027; echo x | bee-write g").exit_code == 0
    assert stat.S_IMODE(os.stat("g").st_mode) == 0o640


@pytest.mark.parametrize("index", range(4))
def test_writes_and_edits_keep_the_manner_of_the_file(index, bee):
    write("f", as_people_save_it("one\ntwo\n")[index])
    bee("write", "f", stdin="één\ntwo\nthree\n")
    edit("f", "two\nthree", "2\n2½\n3")
    assert content("f") == as_people_save_it("één\n2\n2½\n3\n")[index]
    bee("write", "f", "--exact", stdin="plain\n")
    assert content("f") == b"plain\n"


def test_hard_links_and_dangling_links_stay(bee):
    os.link(write("f", "a long line\n"), "other")
    edit("f", "a long", "one")
    os.symlink("later", "link")
    bee("write", "link", stdin="x")
    assert tree() == {"f": b"one line\n", "other": b"one line\n", "link": b"x", "later": b"x"}
    assert os.path.islink("link")


def test_a_dead_upstream_does_not_empty_a_file(bee):
    assert bee("write", write("f", "work\n")).issue_codes == ["empty-input"]
    assert content("f") == b"work\n"
    assert (bee("write", "f", "--partial").exit_code, bee("write", "new").exit_code) == (0, 0)
    assert tree() == {"f": b"", "new": b""}


def test_the_same_content_leaves_the_file_alone(bee):
    before = os.stat(write("f", "a\n")).st_ino
    assert bee("write", "f", stdin="a\n").records[0]["action"] == "unchanged"
    assert os.stat("f").st_ino == before


def test_a_full_disk_leaves_the_original():
    write("f", "old\n")
    result = spawn("sh", "-c", "ulimit -f 8; bee-write f", stdin="x" * 100_000)
    assert (result.issue_codes, tree()) == (["unwritable"], {"f": b"old\n"})


def test_a_hash_guards_against_a_change_since_the_read(bee):
    digits = bee("read", write("f", "a\n")).summary["rawSha256"]
    changed = edit("f", "a", "b", "--if-sha256", digits[:12].upper())
    assert edit("f", "a", "c", "--if-sha256", digits).issue_codes == ["conflict"]
    assert bee("write", "f", "--if-sha256", digits, stdin="c").issue_codes == ["conflict"]
    assert bee("write", "gone", "--if-sha256", digits, stdin="c").issue_codes == ["conflict"]
    assert edit("f", "b", "c", "--if-sha256", "").exit_code == 4
    assert edit("f", "b", "d", "--if-sha256", changed.records[0]["rawSha256"]).exit_code == 0
    assert tree() == {"f": b"d\n"}


def test_a_change_by_another_program_is_a_conflict():
    def steps(plan):
        plan.target(write("f", "a\n")).after = b"ours\n"
        write("f", "theirs\n")

    _, summary = render(carry_out(Context(), WriteSummary(), steps, confine=False, hashes={}))
    assert (summary.issues[0].code, tree()) == ("conflict", {"f": b"theirs\n"})


def test_a_budget_too_small_for_the_summary_changes_nothing():
    assert edit(write("f", "a\n"), "a", "b", "--budget", 256).exit_code == 4
    assert edit("f", "a", "b", "--dry-run").summary["dryRun"]
    assert content("f") == b"a\n"


@pytest.mark.parametrize(
    ("flags", "after"),
    [
        (["--all"], "y\n-\ny\n-\n-\ny\n"),
        (["--expected-replacements", 3], "y\n-\ny\n-\n-\ny\n"),
        (["--occurrence", 2], "x\n-\ny\n-\n-\nx\n"),
        (["--line-hint", 5], "x\n-\nx\n-\n-\ny\n"),
        (["--line-hint", 2], None),
        (["--occurrence", 4], None),
        (["--all", "--expected-replacements", 2], None),
        (["--all", "--occurrence", 1], None),
    ],
)
def test_choosing_among_matches(flags, after):
    before = "x\n-\nx\n-\n-\nx\n"
    result = edit(write("f", before), "x", "y", *flags)
    assert (content("f").decode(), result.exit_code == 0) == (after or before, after is not None)


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("a\r\nb\nc\r\n", "a\nb\nc", "a\nB\nc", "a\r\nB\nc\r\n"),
        ("a\r\nb\r\n", "\nb", "", "a\r\n"),
        ("a\r\nb\r\n", "a\n", "", "b\r\n"),
        ("a\r\nb", "b", "b\nc", "a\r\nb\r\nc"),
        ("a\nb", "b\n", "c\n", "a\nc"),
        ("a\n\t\tb\n\t\tc\n", "b\nc", "b\nb2\nc", "a\n\t\tb\n\t\tb2\n\t\tc\n"),
        ("if a:\n  b\n", "if a:\n    b", "if a:\n    if c:\n        b", "if a:\n  if c:\n    b\n"),
        ("if a:\n    b\n", "if a:\n\tb", "if a:\n\tif c:\n\t\tb", "if a:\n    if c:\n        b\n"),
        ("a \nb \nc\n", "a\nb\n", "", "c\n"),
    ],
)
def test_edits_across_lines(before, old, new, after):
    assert edit(write("f", before), old, new).exit_code == 0
    assert content("f").decode() == after


@given(st.text("ab \n", max_size=30), st.text("ab \n", min_size=1, max_size=4), st.text("ab \n", max_size=6))
def test_an_exact_edit_is_a_plain_replacement_with_either_line_end(text, old, new):
    text = f"\n{text}{old}"
    for end in ("\n", "\r\n"):
        edit(write("f", text.replace("\n", end)), old, new, "--all")
        assert content("f").decode() == text.replace(old, new).replace("\n", end)


@given(damaged("\ufeffdef größe():\r\n\treturn 1\r\n\r\nlast".encode()), st.sampled_from(["return 1", "  return 1\n"]))
def test_any_bytes_are_edited_in_place_or_left(data, old):
    result = edit(write("f", data), old, old.replace("1", "2"), "--occurrence", 1)
    changed = [(was, now) for was, now in zip(data, content("f"), strict=True) if was != now]
    assert changed == ([] if result.exit_code else [(ord("1"), ord("2"))])
    run("read", "f").assert_valid()


def test_a_missing_match_shows_the_nearest_lines():
    write("f", NUMBERED + "def total(self):\n    return sum(self.prices)\n" + NUMBERED)
    result = edit("f", "def total(self):\n    return sum(prices)", "x")
    assert (result.issue_codes, places(result), result.records[0]["focusLine"]) == (["no-match"], [("f", 501)], 502)
    assert places(edit("f", "def totl(self)", "x")) == [("f", 501)]


def test_empty_old_text_only_creates():
    assert edit("new/f", "", "a\n").exit_code == 0
    assert edit("new/f", "", "b\n").issue_codes == ["exists"]
    assert content("new/f") == b"a\n"


def test_texts_may_come_from_files(bee):
    write("f", "a\nb\n")
    bee("edit", "f", "--old-file", write("old", "\ufeffa\r\n"), "--new-file", "-", stdin="-x\n")
    assert content("f") == b"-x\nb\n"
    assert bee("edit", "f", "--old", "b").exit_code == 4


def test_the_budget_that_a_refused_read_names_is_enough(bee):
    needed = bee("read", write("long.txt", "x" * 21000), "--budget", 256).stderr.split()[-1]
    assert bee("read", "long.txt", "--budget", needed).summary["next"]["column"] > 100
