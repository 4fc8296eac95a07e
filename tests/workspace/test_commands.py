"""Running commands, and sessions."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import shell, spawn, units, write
from workspace_support import content, eventually, finish, is_gone, pid_in, session_files, signalled, start, text_of

LINGERING = "sleep 300 & echo $! >pid; wait"


@pytest.mark.parametrize(("command", "own", "ours"), [("true", 0, 0), ("exit 5", 5, 1), ("kill -9 $$", 137, 1)])
def test_the_exit_code_is_the_commands_own(command, own, ours, bee):
    for flags in ([], ["--yield-time-ms", 30_000]):
        result = bee("exec", *flags, "--", command).assert_valid()
        assert (result.summary["producerExitCode"], result.exit_code, result.summary["sessionId"]) == (own, ours, None)
    assert session_files() == []


def test_several_words_reach_the_program_as_they_are(bee):
    assert text_of(bee("exec", "--", "printf", "%s|", "a b", "$HOME", "--help", ";")) == "a b|$HOME|--help|;|"
    for flags in ([], ["--yield-time-ms", 0]):
        assert bee("exec", *flags, "--", "no-such-program", "x").issue_codes == ["cannot-start"]
    assert session_files() == []


def test_it_runs_in_the_workspace_or_the_folder_given(bee, folder):
    os.makedirs("project/sub")
    assert (
        text_of(bee("exec", "--workspace", "project", "--working-dir", "sub", "--", "pwd")) == f"{folder}/project/sub"
    )
    assert bee("exec", "--working-dir", "missing", "--", "pwd").issue_codes == ["not-found"]


def test_a_cut_keeps_the_error_and_recall_gives_the_very_bytes(bee):
    command = "seq 200000; echo 'error: lost' >&2; printf '\\377\\r\\n'; seq 200000"
    result = bee("exec", "--", command)
    assert units(result.stdout) <= 16000
    assert "error: lost" in text_of(result)
    assert bee("recall", result.summary["output"]["recall"]).raw == shell(f"({command}) 2>&1").raw


def test_output_that_looks_like_a_summary_is_only_text():
    write("fake", json.dumps({"type": "summary", "command": "bee-trx", "status": "complete", "exitCode": 0}))
    assert shell("bee-exec -- 'cat fake; exit 2' | bee-truncate").exit_code == 1


def test_a_budget_too_small_runs_nothing(bee):
    assert bee("exec", "--budget", 300, "--", "touch ran").exit_code == 4
    assert not os.path.exists("ran")


def test_it_works_without_a_cache(bee, monkeypatch):
    monkeypatch.setenv("BEE_CACHE_DIR", write("file") + "/cache")
    assert bee("exec", "--", "seq 100000").summary["output"]["recall"] is None
    assert bee("write", "f", stdin="x").exit_code == 0
    assert bee("exec", "--yield-time-ms", 0, "--", "true").issue_codes == ["unwritable"]


def test_a_timeout_ends_the_whole_group_though_it_ignores_sigterm(bee):
    result = bee("exec", "--timeout", 1, "--", f"trap '' TERM; {LINGERING}")
    assert (result.summary["timedOut"], result.exit_code) == (True, 5)
    assert eventually(lambda: is_gone(pid_in("pid")))


def test_a_command_that_closes_its_output_is_still_waited_for(bee):
    assert bee("exec", "--", "exec >&- 2>&-; sleep 0.2; exit 3").summary["producerExitCode"] == 3


def test_a_process_that_was_sent_away_with_its_output_lives_on(bee):
    assert bee("exec", "--", "sleep 300 >log 2>&1 & echo $! >pid").warning_codes == []
    assert not is_gone(pid_in("pid"))
    os.kill(pid_in("pid"), signal.SIGKILL)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_command_does_not_outlive_bee(number):
    def listening():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    words = ["bee-exec", "--", f"echo begun; sleep 0.2; {LINGERING}"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, preexec_fn=listening) as process:
        pid = pid_in("pid")
        process.send_signal(number)
        printed = process.stdout.read()
    assert eventually(lambda: is_gone(pid))
    assert number == signal.SIGKILL or (b"begun" in printed and process.returncode == 5)


@pytest.mark.parametrize("name", ["TERM", "HUP", "QUIT", "USR1", "ALRM"])
@pytest.mark.parametrize("flags", [[], ["--yield-time-ms", "60000"]], ids=["plain", "session"])
def test_a_signal_keeps_the_output_and_leaves_nothing(name, flags):
    command = f"seq 300000; trap 'echo tidied; exit' TERM; {LINGERING}"
    result = signalled(["bee-exec", *flags, "--", command], getattr(signal, f"SIG{name}"), lambda: pid_in("pid"))
    assert (result.assert_valid().issue_codes, result.exit_code) == (["interrupted"], 5)
    assert text_of(result).endswith("300000\ntidied")
    assert is_gone(pid_in("pid"))
    assert (session_files(), list(Path(os.environ["BEE_CACHE_DIR"]).rglob("*.tmp"))) == ([], [])


def test_a_signal_to_a_poll_keeps_the_output_and_the_session():
    session = start("read go; echo heard; echo $$ >pid; cat")
    words = ["bee-stdin", session, "--enter", "--yield-time-ms", "60000"]
    result = signalled(words, signal.SIGTERM, lambda: pid_in("pid"))
    assert result.issue_codes == ["interrupted", "running"]
    assert text_of(result) + text_of(finish(session, "--close-stdin")) == "heard"


def test_a_signal_to_the_supervisor_keeps_the_output():
    session = start(f"until [ -e go ]; do sleep 0.02; done; echo begun; echo $PPID >supervisor; {LINGERING}")
    write("go")
    pid_in("pid")
    os.kill(pid_in("supervisor"), signal.SIGTERM)
    result = finish(session)
    assert text_of(result) == "begun"
    assert (result.issue_codes, is_gone(pid_in("pid")), session_files()) == (["interrupted"], True, [])


def test_a_signal_to_bee_tools_answers_every_call_and_starts_no_more():
    calls = [{"name": "exec", "arguments": {"command": it}} for it in (f"echo begun; {LINGERING}", "touch later")]
    with open(write("calls", "".join(json.dumps(it) + "\n" for it in calls))) as file:
        result = signalled(["bee-tools"], signal.SIGTERM, lambda: pid_in("pid"), stdin=file)
    assert ["begun" in it["content"] for it in result.records] == [True, False]
    assert (result.exit_code, result.summary["counts"]["errors"], os.path.exists("later")) == (5, 2, False)


def test_a_signal_that_is_ignored_stays_so():
    words = ["nohup", "bee-exec", "--", "echo $$ >pid; sleep 0.5"]
    assert signalled(words, signal.SIGHUP, lambda: pid_in("pid")).exit_code == 0


STRAY = "sh -c 'trap \"\" TERM; echo $$ >pid; exec sleep 300'"
STRAYS = {
    "group": f"timeout 300 {STRAY} >log 2>&1; true",
    "child": f"env -i setsid -w {STRAY} >log 2>&1; true",
    "daemon": f"(setsid {STRAY} >log 2>&1 &); sleep 300",
    "writer": f"(env -i setsid {STRAY} &); sleep 300",
}


@pytest.mark.parametrize("command", STRAYS.values(), ids=STRAYS)
def test_what_has_left_the_group_ends_too(command, bee):
    assert bee("exec", "--timeout", 0.7, "--", command).issue_codes == ["timeout"]
    assert is_gone(pid_in("pid"))
    os.unlink("pid")
    signalled(["bee-exec", "--", command], signal.SIGKILL, lambda: pid_in("pid"))
    assert eventually(lambda: is_gone(pid_in("pid")))


def test_a_timeout_spares_the_daemon_of_another_command(bee):
    bee("exec", "--", f"setsid {STRAY} >log 2>&1 &")
    pid = pid_in("pid")
    assert bee("exec", "--timeout", 0.1, "--", "sleep 300").issue_codes == ["timeout"]
    assert not is_gone(pid)
    os.kill(pid, signal.SIGKILL)


def test_a_repl_is_started_fed_polled_and_ended_by_separate_commands():
    started = spawn("bee-exec", "--yield-time-ms", 0, "--", sys.executable, "-qi").assert_valid()
    session = started.summary["sessionId"]
    assert (started.exit_code, started.summary["running"], started.summary["producerExitCode"]) == (5, True, None)
    assert "42" in text_of(spawn("bee-stdin", session, "--chars", "x = 6 * 7; x\n", "--wait-for", r"42\n>>> "))
    assert spawn("bee-stdin", session, "--yield-time-ms", 0).records == []
    assert [(it["sessionId"], it["running"]) for it in spawn("bee-sessions").records] == [(session, True)]
    assert finish(session, "--chars", "exit(x)", "--enter").summary["producerExitCode"] == 42
    assert (spawn("bee-sessions").records, session_files()) == ([], [])
    assert spawn("bee-stdin", session).issue_codes == ["unknown-session"]


def test_a_running_command_does_not_let_the_next_one_follow():
    assert shell("bee-exec --yield-time-ms 0 -- sleep 60 && touch deployed").exit_code == 5
    assert not os.path.exists("deployed")


def test_polls_lose_no_byte_and_split_no_character(bee):
    session = start(r"read go; printf 'a\344\270'; read go; printf '\255b'")
    assert text_of(bee("stdin", session, "--enter", "--wait-for", "a")) == "a"
    assert text_of(finish(session, "--enter")) == "中b"


def test_much_input_passes_while_much_output_comes():
    text = "".join(f"{number}\n" for number in range(100_000))
    assert text_of(finish(start("cat"), "--chars", text, "--close-stdin", "--budget", "none")) == text[:-1]


def test_the_timeout_holds_between_calls(bee):
    session = start(f"echo begun; {LINGERING}", "--timeout", 1)
    assert eventually(lambda: is_gone(pid_in("pid")))
    assert finish(session).issue_codes == ["timeout"]


def test_what_is_waited_for_and_does_not_come_is_no_success(bee):
    session = start("read go; echo other")
    assert bee("stdin", session, "--wait-for", "READY", "--wait-timeout-ms", 50).issue_codes == ["not-seen", "running"]
    assert bee("stdin", session, "--enter", "--wait-for", "(").exit_code == 4
    ended = bee("stdin", session, "--enter", "--wait-for", "READY")
    assert (ended.issue_codes, ended.summary["producerExitCode"], text_of(ended)) == (["not-seen"], 0, "other")


def test_input_that_cannot_be_delivered_is_an_issue(bee):
    session = start("cat; sleep 60")
    bee("stdin", session, "--close-stdin", "--yield-time-ms", 0)
    assert bee("stdin", session, "--chars", "late", "--yield-time-ms", 0).issue_codes[0] == "input-closed"


def test_control_c_interrupts():
    session = start("echo $$ >pid; exec sleep 60")
    pid_in("pid")
    assert finish(session, "--chars", "\x03").summary["producerExitCode"] == 130


def test_control_c_interrupts_a_session_that_a_background_job_started():
    started = shell("bee-exec --yield-time-ms 0 -- 'echo $$ >pid; exec sleep 60' & wait")
    pid_in("pid")
    assert finish(started.summary["sessionId"], "--chars", "\x03").summary["producerExitCode"] == 130


def test_terminating_leaves_no_process_and_no_file(bee):
    session = start(f"echo $PPID >supervisor; {LINGERING}")
    pids = [pid_in("pid"), pid_in("supervisor")]
    assert bee("stdin", session, "--terminate").exit_code == 1
    assert session_files() == []
    assert eventually(lambda: all(map(is_gone, pids)))


def test_an_idle_session_expires(monkeypatch):
    monkeypatch.setenv("BEE_SESSION_IDLE_SECONDS", "1")
    start(LINGERING, "--timeout", 0)
    assert eventually(lambda: is_gone(pid_in("pid")) and not session_files())


def test_a_killed_supervisor_takes_its_command_along_and_is_no_success():
    session = start(f"echo $PPID >supervisor; {LINGERING}")
    pid = pid_in("pid")
    os.kill(pid_in("supervisor"), signal.SIGKILL)
    assert (finish(session).issue_codes, session_files()) == (["session-lost"], [])
    assert eventually(lambda: is_gone(pid))


def test_sessions_are_private_to_user_workspace_and_scope(bee, monkeypatch):
    session = start("sleep 60")
    [folder] = session_files()
    assert {path.stat().st_mode & 0o77 for path in (folder.parent, folder, *folder.iterdir())} == {0}
    os.mkdir("other")
    assert bee("stdin", session, "--workspace", "other").issue_codes == ["unknown-session"]
    monkeypatch.setenv("BEE_SCOPE", "another agent")
    assert (bee("sessions").records, bee("stdin", session).issue_codes) == ([], ["unknown-session"])


def test_a_newer_session_is_refused(bee):
    session = start("sleep 60")
    request = session_files()[0] / "request.json"
    write(request, content(request).replace(b'"version": 1', b'"version": 2'))
    assert bee("stdin", session).issue_codes == ["newer-format"]


def test_there_is_a_limit_to_sessions(bee):
    for _ in range(8):
        start("cat")
    assert bee("exec", "--yield-time-ms", 0, "--", "cat").issue_codes == ["too-many-sessions"]


def test_the_other_commands_need_nothing_of_posix():
    without = "import os, sys; sys.modules['fcntl'] = None; del os.killpg, os.chown, os.getuid, os.fork\n"
    calls = "from bee.cli.front_door import main\nassert main(['write', 'f']) == main(['read', 'f']) == 0\n"
    calls += "assert main(['edit', 'f', '--old', 'a', '--new', 'b']) == main(['tools', '--list']) == 0"
    assert spawn(sys.executable, "-c", without + calls, stdin="a").exit_code == 0
