import json
import os
import sys

import pytest
import regex
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bee.stream.entries import entry_of, parse_entry
from bee.workspace.search.patterns import LineMatcher
from mutations import as_people_save_it, damaged
from support import run, spawn, write
from workspace_support import call, paths, places


def test_each_files_first_match_leads_and_the_rest_are_minor(bee):
    write("a", "x1\nx2\nx3\n")
    write("b", "-\nx4\n")
    result = bee("grep", r"x\d").assert_valid()
    assert places(result) == [("a", 1), ("b", 2), ("a", 2), ("a", 3)]
    assert [(it.get("matches"), it.get("minor")) for it in result.records[:3]] == [
        (3, None),
        (None, None),
        (None, True),
    ]
    assert result.summary["counts"] == {"matches": 4, "files": 2, "searched": 2}
    assert places(bee("grep", "x", "-l")) == [("a", 1), ("b", 2)]
    assert [(it["path"], it["matches"]) for it in bee("grep", "x", "-c").records] == [("a", 3), ("b", 1)]
    assert call("grep", pattern="x", output_mode="content", offset=2, head_limit=1).content.startswith("a:2: x2\ncut")


def test_no_match_is_a_complete_answer(bee):
    write("a", "x\n")
    result = bee("grep", "y")
    assert (result.exit_code, result.records, result.summary["counts"]["matches"]) == (0, [], 0)


def test_one_bad_path_does_not_stop_the_others_and_none_counts_twice(bee):
    result = bee("grep", "x", "missing", write("a", "x\n"), ".", "-", stdin="x\n")
    assert (paths(result), result.issue_codes) == (["a", "-"], ["not-found"])


def test_what_is_skipped_is_named_and_searched_when_named(bee):
    write(".gitignore", "*.log\n")
    write("a.log", "x\n")
    write("blob", b"x\0")
    os.symlink("a.log", "link")
    os.mkfifo("pipe")
    skipped = {it["reason"]: it["paths"] for it in bee("grep", "x").summary["skipped"]}
    assert skipped == {"binary": ["blob"], "link": ["link"], "special": ["pipe"], "ignored": ["a.log"]}
    assert paths(bee("grep", "x", "a.log", "blob", "link")) == ["a.log", "blob", "link"]
    assert paths(bee("grep", "x", "--no-ignore")) == ["a.log"]


def test_a_runaway_pattern_is_timed_out_and_other_files_are_searched(bee):
    write("a", "a" * 60 + "!\n")
    write("b", "aa\n")
    result = bee("grep", "^(a|aa)+$").assert_valid()
    assert (paths(result), result.exit_code, result.summary["issues"][0]["path"]) == (["b"], 5, "a")


@pytest.mark.parametrize("pattern", ["(", "a\nb", "[a", "a{2,1}", "\\"])
def test_a_bad_pattern_is_invalid_usage(pattern, bee):
    assert bee("grep", pattern).assert_valid().exit_code == 4


@pytest.mark.parametrize("pattern", ["größe", "^größe$", r"^\w+ß\w$", r"^[^\d]{5}\Z", "(?i)GRÖ"])
def test_files_as_people_save_them_match_alike(pattern, bee):
    for saved in as_people_save_it("größe\n1\n"):
        write("f", saved)
        assert [it["text"] for it in bee("grep", pattern).records] == ["größe"]


_PIECES = [*"abks.*+?|()^$ é", "(?:", "[ab]", "[^a]", r"\b", r"\s", r"\w", r"\.", "{2}", "{0,1}", "(?!b)", r"\Z", "ab"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(_PIECES), max_size=6), st.text("aabbABſKéÉ. \n", min_size=1), st.booleans())
def test_every_shortcut_finds_what_matching_each_line_finds(pieces, text, ignore_case):
    pattern = "".join(pieces)
    try:
        plain = regex.compile(pattern, regex.IGNORECASE * ignore_case)
    except regex.error:
        assume(False)
    lines = text.removesuffix("\n").split("\n")
    expected = [(index, line, found.start()) for index, line in enumerate(lines) if (found := plain.search(line))]
    for end in ("\n", "\r\n"):
        assert LineMatcher([pattern], False, ignore_case, False).hits(text.replace("\n", end).encode()) == expected


@given(damaged("één\r\nneedle 🐝\n".encode("utf-16") + b"needle\n" * 3), st.sampled_from(["needle", r"\w+", "^"]))
def test_any_bytes_can_be_searched(data, pattern):
    assert run("grep", pattern, write("f", data), "-C", 1).assert_valid().exit_code == 0


def test_line_numbers_and_context_hold_across_blocks_and_on_disk(bee, monkeypatch):
    monkeypatch.setattr("bee.workspace.search.grep._HELD_BYTES", 1_000_000)
    write("f", "".join(f"row {number}\n" for number in range(1, 25_001)))
    records = bee("grep", "row", "-B", 2, "-A", 1).records
    assert [it["line"] for it in records] == list(range(1, 25_001))
    for record in records[2:-1]:
        around = [*record["before"], record["text"], *record["after"]]
        assert around == [f"row {record['line'] + offset}" for offset in (-2, -1, 0, 1)]


def test_a_repeat_is_written_as_any_match_is(bee):
    write("a", "x\n" + 'x "é" ##[ \x85\n' + "-" * 310 + "x\n" + "-" * 900 + "x\n")
    lines = bee("grep", "x").assert_valid().raw.split(b"\n")[:4]
    assert lines == [entry_of(parse_entry(line).value).line for line in lines]
    assert [json.loads(line).get("column") for line in lines] == [None, None, None, 841]


def test_an_offset_may_end_anywhere(bee):
    for number in range(5):
        write(f"f{number}", "x\n" * 3)
    whole = bee("grep", "x").records
    assert all(bee("grep", "x", "--offset", offset).records == whole[offset:] for offset in range(17))


def test_a_binary_file_that_is_also_named_is_searched_and_not_called_skipped(bee):
    write("blob", b"x\0")
    for words in ([".", "blob"], ["blob", "."]):
        result = bee("grep", "x", *words)
        assert (paths(result), result.summary["skipped"]) == (["blob"], [])


def on_cores(cores, *words, change=""):
    program = f"""
import os, sys
from bee.launch import grep as main
from bee.stream import parallel
from bee.workspace.search import grep, searcher
parallel._cores, grep._ALONE_SECONDS = lambda: {cores}, 0
{change}
sys.exit(main())
"""
    return spawn(sys.executable, "-c", program, *words)


@pytest.mark.parametrize("flags", [[], ["-C", 1, "--budget", 3000, "--as", "text"], ["-c", "--offset", 7]])
def test_workers_give_the_bytes_that_one_process_gives(flags):
    for number in range(150):
        write(f"d{number % 3}/f{number}", "\0" * (number % 20 == 0) + "x é\n-\n" * (number % 7) ** 4)
    words = ["x", "d0", "missing", "d1", "/dev/null", "d2", "d0", "absent", *flags]
    alone, together = on_cores(1, *words), on_cores(3, *words)
    assert (together.raw, together.exit_code) == (alone.raw, 5)
    assert b"d2/f" in alone.raw and 0 < alone.raw.index(b"missing") < alone.raw.index(b"/dev/null")


def test_a_worker_that_dies_leaves_the_search_incomplete():
    write("a", "x\n")
    write("b", "x\nx\n")
    change = "import time; searcher._repeats = lambda *_: time.sleep(1) or os._exit(0)"
    result = on_cores(2, "x", change=change).assert_valid()
    assert (result.exit_code, result.issue_codes) == (5, ["worker-died"])
    assert result.summary["counts"]["matches"] == len(result.records) < 3


def test_a_pattern_is_utf8_in_any_locale():
    write("f", "größe\n")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert paths(spawn("bee-grep", "größe", env=ascii_only)) == ["f"]


def test_fixed_strings_and_letter_case(bee):
    write("f", "A.b(\naxb(\n")
    assert places(bee("grep", "-F", "-i", "a.B(")) == [("f", 1)]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        (["*.py", "src"], ["src/deep/b.py", "src/test_a.py"]),
        (["deep/*.py", "src"], ["src/deep/b.py"]),
        (["src/*.py", "src"], ["src/test_a.py"]),
        (["!src"], [".hidden", "c.ts"]),
        (["--type", "typescript"], ["c.ts"]),
        (["--query", "A TEST"], ["src/test_a.py"]),
        (["deep", "--include-dirs"], ["src/deep", "src/deep/b.py"]),
        (["{top}/src/*.py"], ["src/test_a.py"]),
        (["*.{{py,ts}}", "--sort", "modified"], ["c.ts", "src/test_a.py", "src/deep/b.py"]),
    ],
)
def test_finding(words, found, bee, folder):
    for age, name in enumerate([".git/config", ".hidden", "src/deep/b.py", "src/test_a.py", "c.ts"]):
        os.utime(write(name, "x"), (age, age))
    assert paths(bee("find", *(word.format(top=folder) for word in words)).assert_valid()) == found


def test_grep_takes_globs_and_types(bee):
    for name in ("a.py", "a_test.py", "b.md"):
        write(name, "x")
    assert paths(bee("grep", "x", "--type", "py", "-g", "!*_test.py")) == ["a.py"]


def test_a_listing_labels_what_is_ignored_and_a_limit_keeps_the_top_level(bee):
    write(".gitignore", "out/\n")
    for name in ("a/1", "a/2", "out/3", "z"):
        write(name, "12")
    assert [(it["path"], it.get("ignored"), it.get("bytes")) for it in bee("ls").records[1:]] == [
        ("a", None, None), ("out", True, None), ("z", None, 2)
    ]  # fmt: skip
    assert paths(bee("ls", "--recursive", "--limit", 3)) == [".gitignore", "a", "z"]
    assert bee("ls", "z").issue_codes == ["not-a-folder"]


def test_a_search_of_no_file_is_said_and_a_dot_finds_everything(bee):
    write("only/a.py", "needle")
    assert bee("grep", "-r", "-n", "needle", "only", "--type", "pyhton").warning_codes == ["no-files"]
    assert [entry["path"] for entry in bee("find", ".", "only").records] == ["only/a.py"]


def test_a_pattern_whose_counts_multiply_is_refused(bee):
    write("f", "a" * 2000)
    patterns = ["(?:a{1000}){1000}", "((a{99}){99,}){99}", "a{1000}a{1000}", "(a{0,1000}){0,1000}", r"[(]a{999}\){999}"]
    assert [bee("grep", pattern, "f").exit_code for pattern in patterns] == [4, 4, 0, 0, 0]
