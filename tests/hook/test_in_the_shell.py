"""The parts that run in the agent's own shell, with real shells and without a client."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from bee.hook.light import GATE, quoted
from clients.runs import CAUSES, failing_run
from support import spawn, write

RUN = failing_run(400)
has_zsh = pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
every_shell = pytest.mark.parametrize("shell", ["bash", pytest.param("zsh", marks=has_zsh)])


@pytest.fixture(autouse=True)
def run_log(folder):
    write("run.log", RUN)


def answer(client, name, **event):
    done = spawn(*GATE, client, stdin=json.dumps(event | {"hook_event_name": name}))
    assert (done.exit_code, done.stderr) == (0, "")
    return done.raw and done.document["hookSpecificOutput"]


def for_codex(command, **event):
    rewrite = answer("codex", "PreToolUse", tool_input={"command": command}, **event)
    return rewrite["updatedInput"]["command"] if rewrite else None


def for_claude(command, monkeypatch):
    monkeypatch.setenv("CLAUDE_ENV_FILE", write("lines"))
    answer("claude", "SessionStart")
    write("tasks/a.output")
    return f"exec >>tasks/a.output 2>&1\n{Path('lines').read_text()}eval {quoted(command)} && pwd -P >| cwd"


def printed(shell, script):
    done = spawn(shell, "-c", script, start_new_session=True)
    shown = Path("tasks/a.output").read_text() if os.path.exists("tasks") else done.stdout + done.stderr
    return shown, done.exit_code


@every_shell
@pytest.mark.parametrize("client", ["claude", "codex"])
@pytest.mark.parametrize("command", ["cat run.log; exit 2", "set -eux; sh -c 'cat run.log; exit 2'"])
def test_a_run_is_condensed_with_its_exit_code(shell, client, command, monkeypatch):
    text, exit_code = printed(shell, for_codex(command) if client == "codex" else for_claude(command, monkeypatch))
    assert all(cause in text for cause in CAUSES)
    assert (text.endswith("bee-hook: the command exited 2\n"), exit_code) == (True, 2)


@pytest.mark.parametrize(
    "command",
    [
        "echo a\nno-such-program\necho $LINENO $#",
        r"printf 'no end\0\r'; exit 255",
        "ls /proc/self/fd",
        "echo early; sleep 0.4; printf late",
        "printf 'é\\1\\177\\\\ %%s \\n\\n'",
        *(f"head -c {size} run.log" for size in range(3962, 4003, 4)),
        "echo a; echo b > /dev/stderr",
        "cat <<'END'\n$a \\\nEND",
        "read line; echo $?",
        "echo first; (sleep 0.3; echo later) &",
        "yes | head -1 # a comment",
    ],
)
def test_the_relay_changes_no_byte_of_small_output(command):
    assert printed("bash", for_codex(command)) == printed("bash", f"exec 2>&1; {command}")


@every_shell
@pytest.mark.parametrize("command", ["exec sh -c 'cat run.log; exit 2'", "trap 'kill 0' EXIT; sh -c 'cat run.log'"])
def test_the_relay_outlasts_exec_and_a_signal_to_the_group(shell, command):
    text, exit_code = printed(shell, for_codex(command))
    assert all(cause in text for cause in CAUSES)
    assert text.endswith(f"exited {exit_code}\n") and exit_code


def test_the_relay_does_not_wait_for_the_background():
    with subprocess.Popen(
        ["bash", "-c", for_codex("sleep 600 & echo up")], stdout=subprocess.PIPE, process_group=0
    ) as it:
        assert (it.wait(120), it.stdout.readline()) == (0, b"up\n")
        os.killpg(it.pid, signal.SIGKILL)


def test_a_relay_that_cannot_start_passes_the_output_on():
    script = for_codex("cat run.log; exit 2").replace(GATE[-1], write("broken.py", "raise ImportError"))
    text, exit_code = printed("bash", script)
    assert (text.startswith(RUN), exit_code) == (True, 2)


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_a_fault_in_bee_leaves_the_raw_output(client, monkeypatch):
    command = "cat run.log; exit 2"
    script = for_codex(command) if client == "codex" else for_claude(command, monkeypatch)
    gate = Path(GATE[-1]).read_text().replace("__file__", repr(GATE[-1]))
    broken = write("broken.py", f"import sys; sys.modules['msgspec'] = None\n{gate}")
    assert printed("bash", script.replace(GATE[-1], broken)) == (RUN, 2)


def test_a_shell_that_is_ended_by_a_signal_reports_no_success(monkeypatch):
    text, _ = printed("bash", for_claude("sh -c 'cat run.log'; kill $$; sleep 1", monkeypatch))
    assert text.endswith("may not have finished\n")


def test_no_module_of_the_project_is_imported(monkeypatch):
    for name in ("json", "msgspec", "bee", "sitecustomize"):
        write(f"{name}.py", "open('imported', 'w')")
    monkeypatch.setenv("PYTHONPATH", ".")
    answer("codex", "SessionStart")
    assert not os.path.exists("imported")


@pytest.mark.parametrize(
    "rule, left_alone",
    [
        ('prefix_rule(pattern=["npm", "test"])', ["npm test", "cd a&&/bin/npm 'te'st -x"]),
        ('# mine\nprefix_rule([["yarn", "pnpm"], "test"], "forbidden")', ["pnpm test"]),
        ('prefix_rule(pattern=["/bin/zsh", "-lc", "make -j 2>&1"])', ["make -j 2>&1"]),
        ("", ["apply_patch <<END\nEND", "pkill -f serve", "BEE_HOOK=off make", ""]),
    ],
)
def test_codex_keeps_a_command_that_a_rule_could_be_about(rule, left_alone, home):
    write(home / ".codex/rules/default.rules", rule)
    assert [command for command in left_alone if for_codex(command)] == []
    assert for_codex("npm run build").endswith("\nnpm run build")


@pytest.mark.parametrize("rule", ['TOOL = "npm"', "prefix_rule(pattern=[TOOL])", "prefix_rule("])
def test_codex_keeps_every_command_under_rules_that_only_it_can_read(rule):
    write(".codex/rules/project.rules", rule)
    assert for_codex("make") is None


def test_rules_stay_within_8000_units_and_those_left_out_are_told(bee):
    assert not answer("gemini", "SessionStart")
    bee("store", "init")
    for number in range(12):
        bee("store", "add", "rule", f"Rule {number} " + "word " * 190)
    rules = answer("codex", "SessionStart", session_id="a-1")["additionalContext"]
    assert 6000 < len(rules) <= 8000
    assert f"{12 - rules.count('<bee-item')} rules did not fit" in rules
    write(".bee/store.sqlite3", "damaged " * 600)
    assert "could not read this project's rules" in answer("codex", "SessionStart")["additionalContext"]


def test_bee_hook_answers_events_and_shows_output(bee):
    event = json.dumps({"hook_event_name": "PreToolUse", "tool_input": {"command": "make"}})
    assert bee("hook", "codex", stdin=event).document["hookSpecificOutput"] == answer(
        "codex", **json.loads(event), name="PreToolUse"
    )
    assert bee("hook", "codex", stdin="{}").exit_code == bee("hook", "codex", stdin="text").exit_code == 5
    assert bee("hook", "claude", "--command", "make", stdin=b"\xff").raw == b"\xff"
    assert bee("hook", "claude", "--command", "make", "--exit-code", 2, stdin=RUN).stdout.endswith("exited 2\n")


@every_shell
@pytest.mark.parametrize("first", [0, 1])
def test_the_relay_passes_every_byte(shell, first):
    data = bytes(range(first, 256)) + b"\xe2\x82\n\xc3"
    assert spawn(shell, "-c", for_codex(f"cat {write('bytes', data)}")).raw == data


@every_shell
def test_the_command_hears_the_signals_that_the_relay_ignores(shell):
    command = "grep SigIgn /proc/self/status; true"
    assert printed(shell, for_codex(command)) == printed(shell, command)
