"""Large input is handled within a cap on memory and processor time, or refused within it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bee.workspace.changes import limits
from bee.workspace.edits.occurrences import occurrences
from support import shell, write
from workspace_support import content, edit, envelope, tree


def capped(line, megabytes=500):
    """What is quadratic in these inputs takes many minutes."""
    # glibc reserves 64 MB of addresses for each thread that overlaps another. That is no memory, but the cap counts it.
    return shell(f"export MALLOC_ARENA_MAX=1; ulimit -v {megabytes * 1000}; ulimit -t 60; {line}").assert_valid()


@pytest.mark.parametrize(
    "line",
    [
        "yes | bee-patch",
        "{ echo '*** Begin Patch'; tr '\\0' x </dev/zero; } | bee-patch",
        "yes | bee-edit f --old a --new-file -",
        "yes | bee-write f",
        'yes | head -c 3000000 >big; bee-edit big --old y --new "$(seq 100)" --all',
    ],
)
def test_endless_input_is_refused(line):
    write("f", "a\n")
    result = capped(line)
    assert (result.issue_codes, content("f")) == (["too-large"], b"a\n")
    assert "memory" not in result.summary["issues"][0]["message"]


def test_json_that_holds_no_edits_is_refused_at_its_start():
    write("p", "[" + "{}," * 8_000_000 + "{}]")
    assert capped("bee-patch p", 200).issue_codes == ["invalid-patch"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_lines_that_repeat(end):
    write("f", f"x = 1{end}" * 300_000)
    write("old", "x = 1\n" * 100_000)
    write("missing", "x = 1\n" * 100_000 + "q\n")
    assert capped("bee-edit f --old-file missing --new z").issue_codes == ["no-match"]
    assert capped("bee-edit f --old-file old --new z").issue_codes == ["ambiguous-match"]
    assert capped("bee-edit f --old-file old --new-file missing --occurrence 2").exit_code == 0
    assert content("f").decode() == f"x = 1{end}" * 100_001 + f"q{end}" + f"x = 1{end}" * 199_999


def test_many_loose_matches_and_many_chunks():
    write("f", "\ta\n\tb\n" * 30_000)
    write("p", envelope("*** Update File: f", *["@@", "     a", "-    c", "+    d"] * 30_000))
    assert capped("bee-edit f --old '    b' --new '    c' --all").summary["counts"]["replacements"] == 30_000
    assert (capped("bee-patch p").exit_code, content("f")) == (0, b"\ta\n\td\n" * 30_000)


def test_a_patch_may_not_come_back_to_a_file_for_ever(bee, monkeypatch):
    monkeypatch.setattr(limits, "REREAD_BYTES", 1000)
    edits = json.dumps([{"path": write("f", "x" * 100), "action": "add", "new_text": "y"}] * 20)
    assert (bee("patch", stdin=edits).issue_codes, tree()) == (["too-large"], {"f": b"x" * 100})


def test_a_file_of_too_many_lines_takes_only_exact_edits(monkeypatch):
    monkeypatch.setattr("bee.workspace.changes.textfile.COMPARED_LINES", 2)
    write("f", "a\nb\nc\n")
    assert (edit("f", "  b", "x").issue_codes, edit("f", "b", "x").exit_code) == (["no-match"], 0)


@given(st.text("ab", max_size=40), st.text("ab", min_size=1, max_size=6), st.integers(1, 6))
def test_every_occurrence_is_found(text, unit, times):
    text, sought = text + unit * 8 + text, unit * times
    assert list(occurrences(text, sought)) == [at for at in range(len(text)) if text.startswith(sought, at)]
