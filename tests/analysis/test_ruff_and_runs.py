import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from reports import three_causes
from support import run, shell, spawn, units, write

UNUSED = "import os\nimport re\n"


@pytest.fixture(autouse=True)
def rules(folder):
    write("ruff.toml", 'fix = true\nfix-only = true\nlint.select = ["F", "E902"]\n')


def ruff(*words, **settings):
    return run("analyze", "--engine", "ruff", *words, **settings).assert_valid()


def test_ruff_reports_and_changes_nothing_whatever_the_project_asks(monkeypatch):
    monkeypatch.setenv("RUFF_OUTPUT_FILE", "elsewhere.txt")
    write("src/a é.py", UNUSED)
    found = ruff()
    assert [(it["rule"], it["path"], it["line"]) for it in found.records] == [("F401", "src/a é.py", n) for n in (1, 2)]
    assert (found.exit_code, found.summary["runId"], found.summary["producerExitCode"]) == (1, None, 1)
    assert (Path("src/a é.py").read_text(), sorted(os.listdir())) == (UNUSED, ["ruff.toml", "src"])


def test_clean_code_passes_and_a_syntax_error_does_not():
    assert ruff(write("a.py", "x = 1\n")).exit_code == 0
    assert ruff("--", write("-b.py", "def f(:\n")).exit_code == 1


def test_what_ruff_could_not_check_is_incomplete(monkeypatch):
    assert ruff().issue_codes == ["no-files"]
    assert ruff("absent").issue_codes == ["not-found"]
    assert ruff(write("latin.py", b"x = '\xe9'\n")).issue_codes == ["unreadable"]
    write("ruff.toml", 'lint.select = ["F"]')
    assert ruff("latin.py").exit_code == 5
    write("ruff.toml", "not toml")
    assert ruff(write("a.py")).issue_codes == ["tool-failed"]
    monkeypatch.setenv("PATH", "")
    assert ruff("a.py").issue_codes == ["missing-tool"]


def test_a_budget_too_small_is_refused_before_anything_is_saved():
    assert ruff(write("a.py", UNUSED), "--save-run", "--budget", 256).exit_code == 4
    assert not os.path.exists(".bee")


def test_a_saved_run_is_uncut_and_reads_with_exit_zero_in_a_pipe():
    whole = ruff(write("a.py", UNUSED))
    run_id = ruff("a.py", "--save-run", "--limit", 0).summary["runId"]
    os.remove("a.py")
    shown = shell(f"bee-runs show {run_id} | bee-truncate").assert_valid()
    assert (shown.exit_code, shown.records) == (0, whole.records)
    assert shown.summary.items() >= {"analysisExitCode": 1, "integrity": "verified", "runId": run_id}.items()


def test_runs_list_newest_first_whatever_their_exit_code():
    ids = [ruff(it, "--save-run").summary["runId"] for it in (write("a.py", UNUSED), write("b.py"), "absent.py")]
    listed = run("runs", "list").assert_valid()
    assert [(it["runId"], it["analysisExitCode"]) for it in listed.records] == [(ids[2], 5), (ids[1], 0), (ids[0], 1)]
    failed = run("runs", "show", ids[2]).assert_valid()
    assert (listed.exit_code, failed.exit_code, failed.summary["analysisIssues"][0]["code"]) == (0, 0, "not-found")
    assert "analysis exit 5" in run("runs", "show", ids[2], "--as", "text").stdout


def test_a_chained_verdict_is_no_part_of_the_saved_run():
    found = ruff(write("a.py"), "--save-run", "--chain", stdin=run("trx", stdin=three_causes(1)).raw)
    assert (found.exit_code, run("runs", "list").records[0]["analysisExitCode"]) == (1, 0)


def test_reading_creates_nothing():
    assert (run("runs", "list").exit_code, run("runs", "show", "' OR 1=1").issue_codes) == (0, ["not-found"])
    assert not os.path.exists(".bee")


@pytest.mark.parametrize(
    ("old", "new"), [(b"F401", b"F402"), (b'"exitCode":1', b'"exitCode":0'), (b"ruff", b"r\xffff")]
)
def test_altered_bytes_are_refused(old, new):
    run_id = ruff(write("a.py", UNUSED), "--save-run").summary["runId"]
    store = Path(".bee/runs.sqlite")
    store.write_bytes(store.read_bytes().replace(old, new))
    shown, listed = run("runs", "show", run_id).assert_valid(), run("runs", "list").assert_valid()
    assert (shown.exit_code, shown.records, shown.summary["integrity"]) == (5, [], "altered")
    assert (listed.exit_code, listed.records[0]["integrity"]) == (5, "altered")


def test_a_newer_or_damaged_store_is_refused_and_the_findings_still_come():
    ruff(write("a.py", UNUSED), "--save-run")
    with closing(sqlite3.connect(".bee/runs.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    found = ruff("a.py", "--save-run")
    assert (found.issue_codes, len(found.records), found.summary["runId"]) == (["newer-format"], 2, None)
    write(".bee/runs.sqlite", "no database" * 100)
    assert run("runs", "list").assert_valid().issue_codes == ["database-error"]


def test_runs_saved_at_once_are_all_kept():
    words = ["bee-analyze", "--engine", "ruff", write("a.py", UNUSED), "--save-run"]
    processes = [subprocess.Popen(words, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [process.wait(120) for process in processes] == [1] * 4
    assert len({it["runId"] for it in run("runs", "list").records}) == 4


def test_the_long_spellings_have_their_budget():
    write("a.py", "".join(f"import module{number}\n" for number in range(300)))
    analyzed = spawn("bee", "code", "analyze", "--engine", "ruff", "a.py", "--save-run", "--json")
    shown = spawn("bee", "code", "runs", "show", analyzed.document["runId"], "--json")
    assert (analyzed.exit_code, shown.exit_code) == (1, 0)
    for it in (analyzed, shown):
        assert units(it.stdout) <= it.document["output"]["budget"] == 16000
        assert len(it.document["diagnostics"]) + it.document["output"]["omittedItems"] == 300
    assert len(spawn("bee", "code", "runs", "list", "--json").document["runs"]) == 1
    assert spawn("bee", "code", "runs", "list", "--budget", 2047).exit_code == 4


def test_a_timeout_changes_no_answer_that_comes_in_time():
    write("a.py", UNUSED)
    assert ruff("a.py", "--timeout", 60).stdout == ruff("a.py").stdout


def test_a_timeout_also_ends_what_left_the_tool_s_session(monkeypatch):
    os.chmod(write("bin/ruff", "#!/bin/sh\nsetsid sh -c 'echo $$ > pid; exec sleep 60' &\nwait\n"), 0o755)
    monkeypatch.setenv("PATH", f"{os.path.abspath('bin')}:{os.environ['PATH']}")
    assert ruff("--timeout", 2).issue_codes == ["timeout"]
    state = subprocess.run(["ps", "-o", "stat=", "-p", Path("pid").read_text().strip()], capture_output=True).stdout
    assert state.strip()[:1] in (b"", b"Z")
