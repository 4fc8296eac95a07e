"""The counting rules for opencode's database and its exports."""

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from agent_logs import OpencodeSession, store_sessions
from support import run, write


def changed(statement):
    path = store_sessions("opencode.db", OpencodeSession().turn().request(10, 0, 0, 1).request(20, 0, 0, 2))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)
    return run("rollout", path).assert_valid()


@pytest.mark.parametrize(("total", "output"), [(None, 12), (1122, 12), (1119, 9)])
def test_input_holds_the_cache_and_output_the_reasoning(total, output):
    log = OpencodeSession().turn().request(10, 100, 1000, 9, reasoning=3, total=total)
    stored = run("rollout", store_sessions("opencode.db", log)).assert_valid()
    consumed = stored.summary["consumed"]
    assert [consumed[it] for it in ("input", "cachedInput", "output", "reasoning")] == [1110, 1000, output, 3]
    assert stored.summary["rawSha256"] == hashlib.sha256(Path("opencode.db").read_bytes()).hexdigest()
    assert run("rollout", stdin=log.text).of("thread") == [stored.of("thread")[0] | {"path": "-"}]


def test_a_fork_and_an_export_do_not_count_their_copies(folder):
    first, fork = (
        OpencodeSession().turn().request(100, 0, 0, 10).shell("ls", "a"),
        OpencodeSession("ses_0", 5000, str(folder)),
    )
    fork.messages = list(first.messages)
    write("data/first.json", first.text)
    store_sessions("data/opencode.db", first, fork.turn().request(7, 0, 0, 1))
    with closing(sqlite3.connect("data/other.db")) as database:
        database.execute("CREATE TABLE session (id)")
    result = run("rollout", "data", "--by", "tool").assert_valid()
    totals = [(it["id"], it["consumed"]["total"]) for it in result.of("thread")]
    assert (result.exit_code, totals) == (0, [("ses_1", 110), ("ses_0", 8), ("ses_1", 0)])
    assert result.of("attribution")[0]["calls"] == 1
    assert [it["id"] for it in run("rollout", "data", "--latest").of("thread")] == ["ses_0"]


def test_a_database_in_use_is_read_with_its_log_and_left_as_it_is():
    path = store_sessions("opencode.db", OpencodeSession().request(10, 0, 0, 1))
    with closing(sqlite3.connect(path, isolation_level=None)) as writer:
        writer.execute("PRAGMA journal_mode = WAL")
        writer.execute("UPDATE part SET data = json_set(data, '$.tokens.input', 500)")
        writer.execute("BEGIN IMMEDIATE")
        writer.execute("DELETE FROM message")
        before = Path(path).read_bytes()
        assert run("rollout", path).summary["consumed"]["total"] == 501
        assert Path(path).read_bytes() == before


def test_a_compaction_is_a_request_like_any_other():
    thread = run("rollout", stdin=OpencodeSession().request(10, 0, 0, 1, summary=True).text).of("thread")[0]
    assert (thread["compactions"], thread["consumed"]["lowerBound"], thread["context"]) == (1, False, None)


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("UPDATE session SET tokens_input = 31", "unknown-usage"),
        ("UPDATE part SET data = json_remove(data, '$.tokens.output')", "unknown-usage"),
        ("UPDATE part SET data = json_set(data, '$.type', 'novelty')", "unknown-usage"),
        ("UPDATE message SET data = 'SECRET' WHERE rowid = 2", "damaged-line"),
        ("DROP TABLE part", "unsupported"),
    ],
)
def test_what_cannot_be_counted_makes_it_incomplete(statement, code):
    result = changed(statement)
    assert (result.exit_code, result.issue_codes, "SECRET" in result.stdout) == (5, [code], False)


def test_a_database_that_is_cut_off_or_piped_is_refused():
    data = Path(store_sessions("whole.db", OpencodeSession().request(10, 0, 0, 1))).read_bytes()
    assert run("rollout", write("cut.db", data[:5000])).issue_codes == ["database-error"]
    assert run("rollout", stdin=data).issue_codes == ["unsupported"]


def test_a_database_without_sessions_has_no_usage():
    result = run("rollout", store_sessions("opencode.db")).assert_valid()
    assert (result.exit_code, result.summary["consumed"], result.of("thread")) == (0, None, [])
