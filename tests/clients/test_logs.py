"""The real clients write logs, and bee-rollout must find in them what the scripted model reported and was sent."""

import json

import pytest

from bee.hook.rules import model_reads
from clients.harness import CLIENTS, Call, Desk, needs_clients
from clients.model import CACHED, OUTPUT, REASONING
from clients.runs import failing_run
from support import run, write

pytestmark = needs_clients

_PLAIN_REQUEST = Call("", {}).tokens
_RULE = "Prices are whole cents.\n" * 100
_FAILING_RUN = failing_run(500)


def counted(desk, *flags):
    return run("rollout", desk.home, *flags).assert_valid()


def assert_counts(result, requests, more_input=0):
    consumed = result.summary["consumed"]
    assert (result.exit_code, result.summary["counts"]["unknownRecords"]) == (0, 0)
    assert (consumed["input"], consumed["cachedInput"], consumed["output"]) == (
        requests * _PLAIN_REQUEST + more_input,
        requests * CACHED,
        requests * OUTPUT,
    )


def sizes_by(result, record_type, name, **wanted):
    return {it[name]: it["characters"] for it in result.of(record_type) if wanted.items() <= it.items()}


@pytest.mark.parametrize("client", CLIENTS)
def test_a_session_is_counted_attributed_and_replayed(client, folder):
    desk, prompt = Desk(client, folder), "Mend-the-cart."
    for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
        write(desk.project / name, _RULE)
    write(desk.project / "run.txt", _FAILING_RUN)
    # opencode can lose the end of what a command prints just before it exits.
    write(desk.project / "check.sh", "cat run.txt; sleep 0.2; exit 1")
    commands, large = ["echo hello", "sh check.sh", "ls missing"], desk.shell("echo hello")
    large.tokens += 5000
    talk = desk.talk([large, *commands[1:]], prompt)

    result = counted(desk, "--latest", "--root", desk.project, "--harness", client, "--by", "tool", "--replay")
    assert_counts(result, len(talk.requests), 5000)
    consumed, (thread,) = result.summary["consumed"], result.of("thread")
    assert (thread["harness"], thread["cwd"], consumed["lowerBound"]) == (client, str(desk.project), False)
    assert (consumed["reasoning"], result.warning_codes) == (len(talk.requests) * REASONING, [])

    sizes = sizes_by(result, "attribution", "command", kind="command")
    for command, sent in zip(commands, talk.results, strict=True):
        # Claude Code appends a reminder, which its log keeps apart.
        assert sizes[command] == len(sent.text.partition("\n\n<system-reminder>")[0])

    (replay,), totals = result.of("replay"), result.summary["replay"]
    assert (replay["command"], replay["characters"], replay["cutFailures"]) == ("sh check.sh", sizes["sh check.sh"], 1)
    assert (totals["commands"], totals["shortened"], totals["failures"], totals["cutFailures"]) == (3, 1, 2, 1)
    behind_the_hook = len(model_reads("sh check.sh", _FAILING_RUN, 1, client))
    if client in ("codex", "gemini"):
        assert replay["charactersWithBee"] == pytest.approx(behind_the_hook, rel=0.1)
    assert replay["charactersWithBee"] <= 4000

    result = counted(desk, "--by", "source")
    sources = sizes_by(result, "context-share", "source")
    assert (sources["user"], sources["model"], sources["toolOutput"]) == (len(prompt), 5, sum(sizes.values()))
    assert (sources.get("instructions", 0) > len(_RULE)) == (client != "opencode")
    assert result.warning_codes == ["no-system-prompt"] * (client in ("gemini", "opencode"))
    if client == "claude":
        first = len(json.dumps([talk.requests[0][it] for it in ("system", "tools", "messages")], separators=",:"))
        assert sources["instructions"] == pytest.approx(first, rel=0.05)


def test_claude_with_a_sub_agent_a_compaction_and_a_fork(folder):
    desk = Desk("claude", folder)
    requests = len(desk.talk([]).requests)
    for flag, prompt in (("--continue", "/compact"), ("--fork-session", "Go on.")):
        desk.flags.insert(0, flag)
        requests += len(desk.talk([], prompt).requests)
    helper = {"description": "Look", "prompt": "Look.", "subagent_type": "general-purpose", "run_in_background": False}
    requests += len(desk.talk([Call("Agent", helper)]).requests)
    result = counted(desk)
    assert_counts(result, requests)
    assert (result.summary["consumed"]["lowerBound"], result.warning_codes) == (False, [])
    assert len({it.get("agentId") for it in result.of("thread")} - {None}) == 2
    alone = run("rollout", *desk.home.glob(".claude/projects/*/*.jsonl"))
    assert (alone.summary["consumed"]["lowerBound"], alone.warning_codes) == (True, ["more-usage"])


def test_codex_commands_that_javascript_runs(folder):
    desk = Desk("codex", folder)
    desk.settings["model"] = "gpt-5.6-sol"
    write(desk.project / "run.txt", _FAILING_RUN)
    write(desk.project / "check.sh", "cat run.txt; exit 1")
    scripts = [
        'for (const n of [3, 900]) text((await tools.exec_command({cmd: "seq " + n})).output)',
        'text((await tools.exec_command({cmd: "sh check.sh"})).output)',
        'text((await tools.exec_command({cmd: "sh check.sh # counted"})).output.length)',
    ]
    talk = desk.talk([Call("exec", script) for script in scripts])
    result = counted(desk, "--by", "tool", "--replay")
    assert_counts(result, len(talk.requests))
    sizes = sizes_by(result, "attribution", "command", kind="command")
    assert list(sizes) == ["sh check.sh", "seq 900", "sh check.sh # counted", "seq 3"]
    assert sizes["seq 900"] == pytest.approx(3492, rel=0.02)
    assert [(it["command"], it["cutFailures"]) for it in result.of("replay")] == [("sh check.sh", 1)]


def test_gemini_does_not_log_the_requests_of_a_compaction(folder):
    desk = Desk("gemini", folder)
    desk.talk([], "Mend the cart. " * 3000)
    desk.flags[:0] = ["--resume", "latest"]
    desk.settings["model"]["compressionThreshold"] = 0.001
    assert len(desk.talk([]).requests) > 1
    result = counted(desk)
    assert_counts(result, 2)
    assert (result.of("thread")[0]["compactions"], result.summary["consumed"]["lowerBound"]) == (1, True)


def test_opencode_with_a_sub_agent_and_a_fork(folder):
    desk = Desk("opencode", folder)
    requests = len(desk.talk([]).requests)
    desk.flags += ["--continue", "--fork"]
    helper = {"description": "Look", "prompt": "Look.", "subagent_type": "general"}
    requests += len(desk.talk([Call("task", helper)]).requests)
    result = counted(desk)
    assert_counts(result, requests)
    fork, *others = result.of("thread")
    assert sorted(it.get("parentId") == fork["id"] for it in others) == [False, True]
    assert [it["id"] for it in counted(desk, "--latest", "--root", desk.project).of("thread")] == [fork["id"]]
