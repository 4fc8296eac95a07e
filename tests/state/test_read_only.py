"""State is private, and can be read where it cannot be written."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bee.state.database import open_database
from support import run, spawn, write

# Modes bind root too, once it has given these up.
BOUND_BY_MODES = ["setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner"] if os.geteuid() == 0 else []
MIGRATIONS = [["CREATE TABLE t (a)"]]


@pytest.fixture
def project():
    write("a.py", "def f(): pass\ndef g(): f()\n")
    for words in (["store", "init"], ["store", "add", "rule", "Be brief"], ["graph", "build"]):
        assert run(*words).exit_code == 0


def read_only(*words):
    subprocess.run(["chmod", "-R", "a-w", "."], check=True)
    try:
        return spawn(*BOUND_BY_MODES, *words)
    finally:
        subprocess.run(["chmod", "-R", "u+w", "."], check=True)


def open_to_others():
    return [str(path) for path in [Path(".bee"), *Path(".bee").iterdir()] if path.stat().st_mode & 0o077]


def test_state_is_private_under_any_umask():
    write("a.py", "def f(): pass\n")
    assert spawn("sh", "-ec", "umask 0; bee init; bee deliver x; bee graph build").exit_code == 0
    assert open_to_others() == []


def test_state_that_was_open_to_others_is_closed(project):
    subprocess.run("chmod 755 .bee; chmod 644 .bee/*", shell=True, check=True)
    assert (run("budget", "x").exit_code, run("graph", "status").exit_code, open_to_others()) == (0, 0, [])


def test_state_that_cannot_be_entered_is_not_taken_for_none(project):
    os.chmod(".bee", 0)
    result = spawn(*BOUND_BY_MODES, "bee-budget", "x")
    os.chmod(".bee", 0o700)
    assert (result.exit_code, result.issue_codes) == (5, ["unreadable"])


@pytest.mark.parametrize("words", [["store", "list"], ["budget", "x"], ["graph", "status"], ["graph", "callers", "f"]])
def test_reading_gives_the_same_answer(project, words):
    result = read_only(f"bee-{words[0]}", *words[1:])
    assert (result.exit_code, result.stdout) == (0, run(*words).stdout)


def test_a_delivery_says_that_it_is_not_logged(project):
    result = read_only("bee-deliver", "x")
    assert (result.exit_code, result.warning_codes) == (0, ["not-logged"])
    assert "Be brief" in result.of("context")[0]["text"]


@pytest.mark.parametrize("lost", [None, ".bee/graph.sqlite", ".bee"])
def test_a_graph_query_sees_changes_that_it_cannot_store(project, lost):
    write("b.py", "from a import f\ndef h(): f()\n")
    if lost:
        (shutil.rmtree if os.path.isdir(lost) else os.remove)(lost)
    result = read_only("bee-graph", "callers", "f")
    assert (result.exit_code, [it["path"] for it in result.records]) == (0, ["a.py", "b.py"])


@pytest.mark.parametrize("words", [["bee-store", "add", "rule", "More"], ["bee-graph", "build"]])
def test_a_change_fails_and_names_the_cause(project, words):
    write("b.py", "def h(): pass\n")
    result = read_only(*words)
    assert result.exit_code == 5
    assert "read-only" in result.summary["issues"][0]["message"]


def python(body):
    opening = f"import os\nfrom bee.state.database import open_database\nwith open_database('d?#%', {MIGRATIONS}) as d:"
    return sys.executable, "-c", f"{opening} {body}"


@pytest.mark.parametrize("keeps_index", [True, False])
def test_what_a_killed_command_committed_is_read(keeps_index):
    spawn(*python("d.execute('INSERT INTO t VALUES (7)'); os._exit(1)"))
    assert os.path.getsize("d?#%-wal")
    if not keeps_index:
        os.remove("d?#%-shm")
    assert read_only(*python("print(d.execute('SELECT a FROM t').fetchall())")).stdout == "[(7,)]\n"


def test_a_database_that_changes_under_a_reader_without_locks_is_not_trusted():
    with open_database("d?#%", MIGRATIONS):
        pass
    result = read_only(*python("os.chmod('d?#%', 0o600); os.truncate('d?#%', 1 << 16)"))
    assert "another command wrote it" in result.stderr


@pytest.mark.parametrize("cache_exists", [False, True])
def test_recall_works_where_the_home_folder_is_read_only(cache_exists, folder, monkeypatch):
    monkeypatch.delenv("BEE_CACHE_DIR")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder.parent))
    if cache_exists:
        outside = run("exec", "--budget", 800, "--", "seq 8000").summary["output"]["recall"]
        assert read_only("bee-recall", outside).stdout.endswith("\n8000\n")
    inside = read_only("bee-exec", "--budget", 800, "--", "seq 9000").summary["output"]["recall"]
    assert read_only("bee-recall", inside).stdout == run("recall", inside).stdout != ""
    assert run("recall", inside).stdout.endswith("\n9000\n")
    assert (folder.parent / f"bee-cache-{os.getuid()}").stat().st_mode & 0o077 == 0


def test_a_link_in_place_of_the_stand_in_cache_is_not_used(folder, monkeypatch):
    monkeypatch.setenv("BEE_CACHE_DIR", "cache")
    monkeypatch.setenv("TMPDIR", str(folder.parent))
    (folder.parent / f"bee-cache-{os.getuid()}").symlink_to(folder.parent)
    assert read_only("bee-exec", "--budget", 800, "--", "seq 9000").summary["output"]["recall"] is None
