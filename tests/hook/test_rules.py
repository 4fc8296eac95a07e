"""What the model reads, without a client."""

import io
import re
import shutil
import subprocess
import sys

import pytest

from bee.hook.asking import asks_to_see
from bee.hook.cuts import CLIENTS, own_cut
from bee.hook.rules import Rules, model_reads
from clients.runs import CAUSES, failing_run, numbered
from support import CHECKOUT, units

every_client = pytest.mark.parametrize("client", CLIENTS)


@pytest.mark.parametrize(
    "command",
    [
        "cat a.log",
        "cd src && sed -n 1,400p a.py",
        "git -C shop --no-pager diff",
        "pytest 2>&1 | tail -200",
        "make |& grep error",
        "make |\n  head",
        "make > log || cat log",
        "cat notes.md; pytest",
        "cat a 2>/dev/null",
        "LC_ALL=C timeout 5 /bin/grep -r x .",
        "git ls-files -z | xargs -0 cat",
        "bash -lc 'cat a'",
        "for f in *.py; do cat $f; done",
        "python -m pytest -xs",
        "pytest --collect-only",
        "cargo test -- --nocapture",
        "bee-recall 3f9c01ab77d2",
        "echo 'unclosed",
    ],
)
def test_a_command_that_asks_to_see(command):
    assert asks_to_see(command)


@pytest.mark.parametrize(
    "command",
    [
        "pytest -k cat",
        "make -s",
        "pytest 2>&1 | tee log",
        "pytest | cat",
        "cat input | ./run-tests",
        "cat > test_a.py <<'END'\ngrep = 1\nEND\npytest",
        "grep x a 1>found; make",
        "pytest $(git ls-files | grep test)",
        "make > log; code=$?; cat log; exit $code",
        "git commit -m 'the diff'",
        "timeout 60 go test ./...",
        "",
    ],
)
def test_a_command_that_only_runs(command):
    assert not asks_to_see(command)


@every_client
def test_a_failing_run_gives_every_cause_its_exit_code_and_a_recall(client, bee):
    run = failing_run(3000).encode()
    answer = Rules(client).condensed("pytest", io.BytesIO(run), 2)
    assert [cause for cause in CAUSES if cause not in answer] == []
    assert units(answer) <= 4000
    assert answer.endswith("\nbee-hook: the command exited 2\n")
    assert bee("recall", re.search(r"bee-recall (\w+)", answer)[1]).raw == run
    assert not all(cause in own_cut(run.decode(), 2, client) for cause in CAUSES)


@every_client
def test_small_asked_and_unknown_output_pass_as_they_are(client):
    small, run, unknown = failing_run(1), failing_run(60), numbered(9000)
    assert units(small) < 4000 < units(run) < 9000
    assert model_reads("pytest", small, 1, client) == small
    assert model_reads("cat run.log", run, 0, client) == run
    assert model_reads("./report", unknown, 1, client) == unknown
    assert "bee-hook" in model_reads("pytest", run, 1, client)


@every_client
@pytest.mark.parametrize("exit_code", [0, 1])
@pytest.mark.parametrize("output", [numbered(300_000), numbered(300_000).replace("line", "行" * 40), "a\nb\n" * 60_000])
def test_no_budget_takes_the_answer_over_the_clients_own_cut(client, exit_code, output):
    answer = model_reads("cat big", output, exit_code, client, budget=100_000)
    assert "bee-recall" in answer
    assert own_cut(answer, exit_code, client) == answer


def test_the_budget_moves_the_threshold_too():
    run = failing_run(60)
    assert model_reads("pytest", run, 1, "codex", budget=9000) == run
    assert units(model_reads("pytest", run, 1, "codex", budget=700)) <= 700


def test_an_unknown_exit_code_is_no_success():
    assert model_reads("./serve", numbered(60_000), None, "codex").endswith("may not have finished\n")


def test_what_cannot_be_saved_is_cut_only_where_the_client_would_cut(monkeypatch):
    monkeypatch.setenv("BEE_CACHE_MAX_BYTES", "10")
    assert Rules("codex").condensed("pytest", io.BytesIO(failing_run(60).encode()), 1) is None
    assert "not saved" in Rules("codex").condensed("pytest", io.BytesIO(failing_run(3000).encode()), 1)


def test_the_tests_of_one_cause_do_not_fill_the_answer():
    shutil.copytree(CHECKOUT / "examples" / "shop", "shop")
    log = subprocess.run([sys.executable, "-m", "pytest"], cwd="shop", capture_output=True).stdout
    answer = Rules("claude").condensed("pytest", io.BytesIO(log), 1)
    assert len(set(re.findall(r"test_total\[\d+\]", answer))) == 11 and "test_zone[D-20095-2]" in answer
    assert "left out 109 test records" in answer and units(answer) < 2000


def test_each_place_of_a_compiler_s_error_is_worth_its_line():
    log = "".join(f"src/part{n}.c:7:1: error: unknown type name 'cents'\n" for n in range(300))
    assert len(re.findall(r"part\d+\.c", Rules("claude").condensed("make", io.BytesIO(log.encode()), 2))) > 40
