import json
import os
import stat
from pathlib import Path

import pytest

from bee.stream.entries import TextChunk
from bee.stream.output import render
from bee.stream.records import Violation
from bee.stream.summary import Summary
from support import write

LOG = "".join(f"line {n}\n" for n in range(1, 2001))


@pytest.fixture
def cut(bee):
    return bee("truncate", "--budget", 1000, stdin=LOG)


@pytest.fixture
def recall(cut):
    return cut.summary["output"]["recall"]


def cached_files():
    return sorted(Path(os.environ["BEE_CACHE_DIR"], "cuts").iterdir())


def lines_of(result):
    return [line for record in result.of("text") for line in record["text"].split("\n")]


def test_an_exact_recall_keeps_bom_line_ends_and_damage(bee):
    raw = b"\xef\xbb\xbf" + LOG.replace("\n", "\r\n").encode() + b"\xff no end"
    assert bee("recall", bee("truncate", "--budget", 1000, stdin=raw).summary["output"]["recall"]).raw == raw


def test_match_and_range_select(bee, recall):
    assert lines_of(bee("recall", recall, "--match", r"^line 77\d?$", "--range", "700-771")) == ["line 770", "line 771"]


def test_paging_text_ends_and_misses_nothing(bee, cut):
    page, seen = cut, lines_of(cut)
    while recall := page.summary["output"]["recall"]:
        page = bee("recall", recall, "--omitted", "--budget", 4000)
        seen += lines_of(page)
    assert sorted(seen) == sorted(LOG.splitlines())


def test_a_page_that_cannot_advance_names_the_budget(bee):
    record = {"type": "violation", "line": 1, "message": "x" * 3000}
    recall = bee("truncate", "--budget", 1000, "--partial", stdin=json.dumps(record)).summary["output"]["recall"]
    stuck = bee("recall", recall, "--omitted", "--budget", 1000)
    assert stuck.exit_code == 4
    needed = stuck.summary["issues"][0]["message"].split()[-1]
    assert bee("recall", recall, "--omitted", "--budget", needed).records == [record]


@pytest.mark.parametrize(
    "line", ['x "é🐝" \\' * 900, json.dumps([{"id": n} for n in range(700)])], ids=["text", "json"]
)
def test_paging_goes_through_one_very_long_line(bee, line):
    recall, pieces = bee("truncate", "--budget", 1000, stdin=line).summary["output"]["recall"], []
    while recall:
        page = bee("recall", recall, "--omitted", "--budget", 1500).assert_valid()
        recall, pieces = page.summary["output"]["recall"], pieces + page.records
    assert "".join(it["text"] for it in pieces) == line
    assert all(line[it["column"] - 1 :].startswith(it["text"]) for it in pieces)


def test_a_match_in_a_very_long_line_gives_its_piece(bee):
    recall = bee("truncate", "--budget", 1000, stdin="hay " * 9000 + "needle " + "hay " * 9000).summary["output"][
        "recall"
    ]
    [piece] = bee("recall", recall, "--match", "needle", "--budget", 1500).records
    assert "needle" in piece["text"]


def test_the_cache_is_private_and_expires(bee, recall):
    assert {stat.S_IMODE(path.stat().st_mode) for path in cached_files()} == {0o600}
    assert stat.S_IMODE(cached_files()[0].parent.stat().st_mode) == 0o700
    for path in cached_files():
        os.utime(path, (0, path.stat().st_mtime - 24 * 3600 - 1))
    result = bee("recall", recall)
    assert (result.exit_code, result.issue_codes) == (5, ["expired"])


def test_altered_bytes_are_refused(bee, recall):
    next(path for path in cached_files() if path.suffix == ".stream").write_text("other")
    assert bee("recall", recall).issue_codes == ["damaged"]


def test_a_newer_format_is_refused(bee, recall):
    description = next(path for path in cached_files() if path.suffix == ".json")
    description.write_text(json.dumps({"version": 3}))
    assert bee("recall", recall).issue_codes == ["newer-format"]


def test_an_id_is_no_path_and_a_pattern_must_be_one(bee, recall):
    assert bee("recall", "../x").exit_code == 4
    assert bee("recall", recall, "--match", "(").exit_code == 4


@pytest.mark.parametrize("obstacle", ["--no-save", "cap", "unwritable"])
def test_without_a_cache_the_cut_works_and_recall_is_null(bee, obstacle, monkeypatch):
    if obstacle == "cap":
        monkeypatch.setenv("BEE_CACHE_MAX_BYTES", "1000")
    if obstacle == "unwritable":
        monkeypatch.setenv("BEE_CACHE_DIR", write("a-file"))
    result = bee("truncate", "--budget", 1000, *[obstacle] * obstacle.startswith("-"), stdin=LOG)
    assert (result.exit_code, result.summary["output"]["recall"]) == (0, None)
    assert result.summary["output"]["omittedLines"] > 1800


def test_the_oldest_stream_makes_room(bee, recall, monkeypatch):
    monkeypatch.setenv("BEE_CACHE_MAX_BYTES", str(len(LOG) + 400))
    newer = bee("truncate", "--budget", 1000, stdin=LOG.upper()).summary["output"]["recall"]
    assert (bee("recall", recall).exit_code, bee("recall", newer).stdout) == (5, LOG.upper())


def test_a_selection_reaches_what_an_earlier_cut_left_out(bee):
    twice = bee("truncate", "--budget", 900, stdin=bee("truncate", "--budget", 4000, stdin=LOG).raw)
    assert lines_of(bee("recall", twice.summary["output"]["recall"], "--match", "^line 1000$")) == ["line 1000"]


def test_a_cut_of_version_1_opens_whole(bee):
    saved = Path(__file__).with_name("version_1")
    for file in saved.iterdir():
        write(Path(os.environ["BEE_CACHE_DIR"], "cuts", file.name), file.read_bytes())
    [recall], [stream] = [it.stem for it in saved.glob("*.json")], saved.glob("*.stream")
    assert bee("recall", recall).raw == stream.read_bytes()
    assert [(it["line"], it["endLine"]) for it in bee("recall", recall, "--omitted").records] == [(5, 58)]
    # The program printed a line that looks like a record, which stays its text.
    assert bee("recall", recall, "--range", "61-61").records[0]["text"].startswith('{"type":"text"')


def test_records_may_follow_raw_text(bee):
    raw = LOG.encode() + b'{"type":"text","line":1,"endLine":1,"text":"x"}\nno line end'
    records = [Violation(number, "after the text") for number in range(1, 60)]
    printed, summary = render([TextChunk(raw, 1), *records, Summary()], budget=2000)
    omitted = bee("recall", summary.output.recall, "--omitted").assert_valid()
    assert printed.count('"type":"violation"') + len(omitted.of("violation")) == 59
    assert sum(it["endLine"] - it["line"] + 1 for it in omitted.of("text")) == summary.output.omitted_lines
    assert bee("recall", summary.output.recall).raw.startswith(raw)


def test_the_way_to_the_next_page_can_be_followed_as_it_stands(bee):
    text = "".join(f"line {n}\n" for n in range(300))
    page = bee("truncate", "--as", "text", "--budget", 600, stdin=text).stdout
    page = bee("recall", *page.partition("see bee-recall ")[2].split()[:2], "--as", "text", "--budget", 600).stdout
    following = bee("recall", *page.partition("see bee-recall ")[2].splitlines()[0].split()).stdout
    assert following.startswith("[from line ") and len(following) <= 600
