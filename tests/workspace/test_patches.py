import difflib
import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mutations import as_people_save_it, cut_off, damaged
from support import run, shell, write
from workspace_support import content, envelope, patch, places, tree, update

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not on PATH")
BEFORE, AFTER = "one\ntwo\nthree\n", "one\nzwei\n2½\nthree\n"
DIFF = "--- a/f\n+++ b/f\n@@ -1,3 +1,4 @@\n one\n-two\n+zwei\n+2½\n three\n"
PATCHES = {
    "envelope": envelope("*** Update File: f", "@@ one", "-two", "+zwei", "+2½"),
    "diff": DIFF,
    "edits": json.dumps([{"path": "f", "action": "replace", "old_text": "two", "new_text": "zwei\n2½"}], indent=1),
}
every_form = pytest.mark.parametrize("text", PATCHES.values(), ids=PATCHES)


def applied(text, *flags):
    return run("patch", *flags, stdin=text).assert_valid()


@every_form
def test_a_patch_as_people_save_it_fits_a_file_as_people_save_it(text):
    for saved in [*as_people_save_it(text), f"```diff\n{text}\n```\n", f"apply_patch <<'EOF'\n{text}\nEOF\n"]:
        for before, after in list(zip(as_people_save_it(BEFORE), as_people_save_it(AFTER), strict=True))[:3]:
            write("f", before)
            assert (applied(saved).exit_code, content("f")) == (0, after)


@every_form
def test_a_dry_run_tells_what_would_change(text, bee):
    write("project/f", BEFORE)
    write("project/fix", text)
    record = bee("patch", "fix", "--dry-run", "--workspace", "project").records[0]
    assert [record[key] for key in ("line", "endLine", "addedLines", "removedLines")] == [2, 3, 2, 1]
    assert content("project/f").decode() == BEFORE


@every_form
@given(data=st.data())
def test_a_cut_off_patch_changes_nothing(text, data):
    write("f", BEFORE)
    assert applied(data.draw(cut_off(text.encode()))).exit_code == 5
    assert tree() == {"f": BEFORE.encode()}


@every_form
@given(data=st.data())
def test_a_damaged_patch_applies_or_changes_nothing(text, data):
    write("f", BEFORE)
    before = tree()
    assert applied(data.draw(damaged(text.encode())), "--confine").exit_code == 0 or tree() == before


def test_sections_see_those_before_them():
    os.chmod(write("a", "1\n"), 0o755)
    write("d", "file\n")
    result = patch(
        "*** Update File: a", "*** Move to: x/b", "-1", "+2", "*** Update File: x/b", "-2", "+3",
        "*** Add File: empty", "", "*** Delete File: d", "*** Add File: d/e", "+e",
    )  # fmt: skip
    assert tree() == {"x": None, "x/b": b"3\n", "empty": b"", "d": None, "d/e": b"e\n"}
    assert os.access("x/b", os.X_OK)
    assert [(it["path"], it["action"]) for it in result.records] == [
        ("x/b", "moved"), ("empty", "added"), ("d", "deleted"), ("d/e", "added")
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("before", "lines", "after"),
    [
        ("A\nf\nx\nB\nf\nx\n", ["@@ B", "@@ f", "-x", "+y"], "A\nf\nx\nB\nf\ny\n"),
        ("x\ny\nx\n", ["-x", "+z", "*** End of File"], "x\ny\nz\n"),
        ("x \nx\n", ["-x", "+z"], "x \nz\n"),
        ("a\nb\n", ["@@", "+z", "@@", "-a", "+A"], "A\nb\nz\n"),
        ("a\nb\n", ["-b", "+B", ""], "a\nB\n"),
        ("a\nb\n", ["-b", "-", "+B", "+"], "a\nB\n"),
        ("a\n\nb\n", [" a", "", "-b", "+B"], "a\n\nB\n"),
        ("a\nb", ["-b", "+B"], "a\nB"),
        ("a", ["-a", "+A"], "A"),
        ("a\r\nb", ["+c"], "a\r\nb\r\nc"),
        ("a", ["-a", "+b", "+c"], "b\nc\n"),
        ("", ["+a"], "a\n"),
        ("if a:\n\tb\n", [" if a:", "-    b", "+    c", "+        d"], "if a:\n\tc\n\t\td\n"),
        ("*** Delete File: f\nx\n", [" *** Delete File: f", "-x", "+y"], "*** Delete File: f\ny\n"),
    ],
)
def test_locating_chunks(before, lines, after):
    assert update(write("f", before), *lines).exit_code == 0
    assert content("f").decode() == after


def test_the_first_of_several_places_is_taken_with_a_warning():
    assert update(write("f", "x\nx\n"), "-x", "+y").warning_codes == ["ambiguous-match"]
    assert content("f") == b"y\nx\n"


@pytest.mark.parametrize(
    "lines",
    [
        [],
        ["*** Update File: f"],
        ["*** Update File: f", "@@", "@@", "-a"],
        ["*** Update File: f", "-a", "b"],
        ["*** Update File: f", "-a", "*** Move to: g"],
        ["*** Update File: f", "-a", "*** End Patch", "*** Begin Patch"],
        ["*** Add File: g", "+a", "", "+b"],
        ["*** Add File:"],
        ["*** Delete File: f", "-a"],
        ["*** Rename File: f"],
    ],
)
def test_a_malformed_envelope_is_refused(lines):
    write("f", "a\n")
    assert (patch(*lines).issue_codes, tree()) == (["invalid-patch"], {"f": b"a\n"})


def test_a_chunk_that_does_not_fit_says_why():
    write("f", "alpha = 1\nbeta = 2\n")
    assert places(update("f", "-beta = 3", "+x")) == [("f", 2)]
    assert "order" in update("f", "-beta = 2", "@@", "-alpha = 1").summary["issues"][0]["message"]
    assert "@@ line" in update("f", "@@ gamma", "+x").summary["issues"][0]["message"]


def test_force_overwrites_and_a_deleted_link_spares_its_target():
    write("a", "a\n")
    os.symlink(write("b", "b\n"), "link")
    patch("*** Add File: a", "+new", "*** Delete File: link", flags=["--force"])
    assert tree() == {"a": b"new\n", "b": b"b\n"}


def test_a_fault_while_files_are_replaced_restores_them():
    write("a", "a\n")
    write("b", "b\n")
    before = tree()
    result = patch("*** Update File: a", "-a", "+A", "*** Delete File: b", f"*** Add File: new/{'n' * 300}", "+x")
    assert (result.issue_codes, tree()) == (["unwritable"], before)


def test_hashes_name_their_files(bee):
    digits = bee("read", write("f", BEFORE)).summary["rawSha256"]
    assert applied(DIFF, "--if-sha256", "0" * 8).issue_codes == ["conflict"]
    assert applied(DIFF, "--if-sha256", digits, "--dry-run").exit_code == 0
    assert applied(DIFF, "--if-sha256", f"f={digits}").exit_code == 0
    assert applied(DIFF, "--if-sha256", digits).issue_codes == ["conflict"]


def test_json_edits_append_and_need_one_exact_match():
    write("f", "a \r\n")
    edits = [{"path": name, "action": "add", "new_text": "b\n"} for name in "fg"]
    assert applied(json.dumps({"edits": edits, "dry_run": True})).summary["dryRun"]
    applied(json.dumps({"edits": edits}))
    loose = {"path": "f", "action": "replace", "old_text": "a\n", "new_text": ""}
    assert applied(json.dumps([*edits, loose])).issue_codes == ["no-match"]
    assert applied(json.dumps([loose | {"all": True}])).issue_codes == ["invalid-patch"]
    assert tree() == {"f": b"a \r\nb\r\n", "g": b"b\n"}


_LINES = st.lists(st.sampled_from(["a\n", "b\n", "\n", "-- a\n", "++ b\n", " a\n"]), max_size=14)


@given(_LINES, _LINES, st.integers(0, 3))
def test_any_diff_gives_the_file_that_it_was_made_from(old, new, context):
    write("f", "".join(old))
    applied("".join(difflib.unified_diff(old, new, "f.orig", "f", n=context)))
    assert content("f").decode() == "".join(new)


def test_a_diff_may_have_drifted_but_not_to_two_places():
    write("f", f"new\n{BEFORE}")
    assert (applied(DIFF).exit_code, content("f").decode()) == (0, f"new\n{AFTER}")
    write("f", f"new\n{BEFORE}{BEFORE}")
    assert applied(DIFF).issue_codes == ["ambiguous-match"]


@pytest.mark.parametrize(
    "text",
    [
        DIFF.replace("-1,3 +1,4", "-1,2 +1,2"),
        DIFF.replace("-1,3 +1,4", "-1,5 +1,6"),
        DIFF + "@@ ... @@\n-three\n",
        DIFF + "@P -3 +4 @@\n-three\n+drei\n",
        DIFF + "\\ e\n",
        DIFF + "--- a/g\n",
        DIFF + "--- a/g\n+++ b/g\n",
        DIFF + "diff --git a/g b/g\nnew file mode 100644\nindex 0000000..7898192\n",
        "--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-one\n",
    ],
)
def test_a_diff_that_would_apply_only_in_part_is_refused(text):
    write("f", BEFORE)
    assert (applied(text).exit_code, tree()) == (5, {"f": BEFORE.encode()})


def test_a_diff_that_stops_within_a_line_is_refused_unless_that_is_its_last_context():
    write("f", BEFORE)
    result = applied("--- a/f\n+++ b/f\n@@ -2 +2 @@\n-two\n+zw")
    assert ("cut off" in result.summary["issues"][0]["message"], tree()) == (True, {"f": BEFORE.encode()})
    assert applied(DIFF.removesuffix("\n")).warning_codes == ["unended-line"]


@needs_git
@pytest.mark.parametrize("making", ["diff HEAD~ -M -C", "format-patch -1 --stdout", "diff HEAD~ -U0 --no-renames"])
def test_what_git_writes(making):
    long = "".join(f"{number}\n" for number in range(40))
    old = {"größe ü": "a\n", "two words": "a", "gone": "x\n", "old": long, "crlf": "a\r\nb\r\n", "ends": "a\r\n"}
    new = {"größe ü": "b", "two words": "a\n", "new/name": f"{long}z\n", "crlf": "a\r\nc\r\n", "ends": "a\n"}
    old, new = old | {"run": "r\n", "was-empty": ""}, new | {"run": "r\n", "empty": "", "added": "n\r\nm"}
    git = "git -C repo -c user.name=Test -c user.email=test@example.com -c core.autocrlf=false"
    for name, text in old.items():
        write(f"repo/{name}", text)
        write(f"copy/{name}", text)
    shell(f"{git} init -q && {git} add . && {git} commit -qm old && {git} rm -qr .")
    for name, text in new.items():
        write(f"repo/{name}", text)
    result = shell(f"chmod +x repo/run; {git} add . && {git} commit -qm new && {git} {making} | bee-patch --root copy")
    assert result.summary["issues"] == []
    assert tree("copy") == {f"copy/{name}": text.encode() for name, text in new.items()} | {"copy/new": None}
    assert os.access("copy/run", os.X_OK)


@pytest.mark.parametrize("nowhere", ["/dev/null", "nul", "a/dev/null"])
def test_a_new_file_loses_its_prefix_whatever_stands_for_nowhere(nowhere):
    applied(f"--- {nowhere}\n+++ b/f\n@@ -0,0 +1 @@\n+a\n")
    assert tree() == {"f": b"a\n"}


def test_lone_carriage_returns_are_named_as_the_cause():
    assert "CR alone" in applied(DIFF.replace("\n", "\r")).summary["issues"][0]["message"]


def test_a_binary_diff_is_refused():
    text = "diff --git a/p b/p\nindex 1111111..2222222 100644\nBinary files a/p and b/p differ\n"
    assert applied(text).issue_codes == ["unsupported"]


def test_a_diff_of_the_line_that_holds_the_bom(bee):
    write("a.cs", "\ufeffone\ntwo\n")
    assert bee("patch", stdin="--- a/a.cs\n+++ b/a.cs\n@@ -1,2 +1,2 @@\n-\ufeffone\n+\ufeff1\n two\n").exit_code == 0
    assert Path("a.cs").read_text(encoding="utf-8") == "\ufeff1\ntwo\n"
