"""What filled the context, and what the hook would have made of it."""

import json

import pytest

from agent_logs import Rollout, Transcript
from bee.hook.cuts import own_cut
from bee.hook.rules import model_reads
from bee.usage.codex_contents import commands_in_script
from clients.runs import failing_run
from support import run, write


def sources(*arguments, stdin=b""):
    result = run("rollout", *arguments, "--by", "source", stdin=stdin).assert_valid()
    return {it["source"]: it["characters"] for it in result.of("context-share")}


def script(log, source, printed):
    call = log._next_id("call")
    log.add("response_item", type="custom_tool_call", name="exec", input=source, call_id=call)
    output = [{"text": f"Script completed\nWall time 0.{log.serial} seconds\nOutput:\n"}, {"text": printed}]
    return log.add("response_item", type="custom_tool_call_output", call_id=call, output=output)


@pytest.mark.parametrize(
    ("source", "commands"),
    [
        ('text(await tools.exec_command({workdir: "/srv", cmd: "rg \\"a b\\"\\nls"}))', ['rg "a b"\nls']),
        (
            "await Promise.all([tools.exec_command({\"cmd\":'ls'}), tools.shell_command({command: `pwd`})])",
            ["ls", "pwd"],
        ),
        ('// don\'t\nconst cmd = "make"; await tools.exec_command({cmd})', ["make"]),
        ('await tools.apply_patch(`+ cmd: "SECRET"`); await tools.exec_command({cmd: "ls"})', ["ls"]),
        ('await tools.mcp__notes__add({command: "SECRET"})', []),
    ],
)
def test_the_commands_that_a_script_spells_out(source, commands):
    assert commands_in_script(source) == commands


def test_a_script_is_named_by_its_commands_where_the_log_has_no_events():
    log = Rollout()
    for _ in range(2):
        script(log, 'text((await tools.exec_command({cmd: "make"})).output)', "ok")
    script(log, 'await tools.exec_command({cmd: "ls"}); await tools.exec_command({cmd: "pwd"})', "")
    found = run("rollout", "--by", "tool", stdin=log.text).assert_valid().of("attribution")
    rows = [(it["kind"], it["command"], it["calls"]) for it in found if it["kind"] in ("repeat", "command")]
    assert rows == [("repeat", "make", 2), ("command", "make", 2), ("command", "ls; pwd", 1)]


def test_codex_sources_without_what_a_fork_inherited():
    def say(log, role, text):
        return log.add("response_item", type="message", role=role, content=[{"text": text}])

    parent = say(Rollout(base_instructions={"text": "b" * 1000}).turn(prompt="u" * 10), "developer", "d" * 200)
    say(parent, "user", "# AGENTS.md instructions".ljust(30))
    say(parent, "assistant", "m" * 5).add("response_item", type="reasoning", summary=[{"text": "r" * 40}])
    parent.add("response_item", type="function_call", name="plan", arguments='{"a": 1}', call_id="c")
    parent.add("response_item", type="function_call_output", call_id="c", output="o" * 300).request(1, 0, 1)
    assert sources(stdin=parent.text) == {
        "instructions": 1230,
        "toolOutput": 300,
        "model": 45,
        "user": 10,
        "toolCalls": 7,
    }
    fork = parent.fork(base_instructions={"text": "b" * 1000}).turn(prompt="u").request(1, 0, 1)
    assert sources(stdin=fork.text) == {"instructions": 1000, "user": 1}


def test_claude_sources_count_a_resumed_copy_once_and_print_no_text():
    log = Transcript().turn("SECRET").add("user", message={"content": "i" * 50}, isMeta=True)
    log.request(1, 0, 0, 1, content=[{"type": "thinking", "thinking": "t" * 20}, {"type": "text", "text": "ok"}])
    write("p/a.jsonl", log.tool("Read", {}, "o" * 300).text)
    write("p/b.jsonl", log.turn("more").text.replace(log.id, "resumed"))
    assert sources("p") == {"toolOutput": 300, "instructions": 50, "model": 22, "user": 10, "toolCalls": 2}
    result = run("rollout", "p", "--by", "source")
    assert ("SECRET" in result.stdout, result.warning_codes) == (False, ["no-system-prompt"])


def bash(log, command, output, exit_code):
    call, got = (
        log._next_id("toolu"),
        f"Exit code {exit_code}\n" * bool(exit_code) + own_cut(output, exit_code, "claude"),
    )
    log.request(1, 0, 0, 1, content=[{"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}}])
    result = {"type": "tool_result", "tool_use_id": call, "content": got, "is_error": bool(exit_code)}
    log.add("user", message={"content": [result]})
    return len(got)


def test_a_replay_is_measured_against_what_the_model_got_and_saves_nothing(folder, monkeypatch):
    monkeypatch.setenv("BEE_CACHE_DIR", str(folder / "cache"))
    log, whole = Transcript().turn(), failing_run(50)
    got = [
        bash(log, "pytest", whole, 1),
        bash(log, "pytest -x", failing_run(5000), 1),
        bash(log, "cat run.txt", whole, 0),
        bash(log, "false", "", 1),
    ]
    log.tool("Read", {"file_path": "run.txt"}, whole)
    result = run("rollout", "--replay", stdin=log.text).assert_valid()
    rows, totals = {it["command"]: it for it in result.of("replay")}, result.summary["replay"]
    assert [(rows[it]["characters"], rows[it]["cutFailures"]) for it in sorted(rows)] == [(got[0], 0), (got[1], 1)]
    assert rows["pytest"]["charactersWithBee"] == len("Exit code 1\n" + model_reads("pytest", whole, 1, "claude"))
    with_bee = sum(it["charactersWithBee"] for it in rows.values()) + sum(got[2:])
    sizes = {"characters": sum(got), "charactersWithBee": with_bee}
    assert totals == {"commands": 4, "shortened": 2, "lengthened": 0, "failures": 3, "cutFailures": 1} | sizes
    assert (result.exit_code, "KeyError" in result.stdout, (folder / "cache").exists()) == (0, False, False)


def test_a_replay_owns_up_to_an_answer_that_is_longer_than_the_clients_preview():
    log, call = Transcript(), {"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": "cat big.txt"}}
    printed = "".join(f"{number} {number * number:x}\n" for number in range(2500))
    result = {"type": "tool_result", "tool_use_id": "c", "content": f"<persisted-output>\n{printed[:2000]}"}
    log.request(1, 0, 0, 1, content=[call]).add(
        "user", message={"content": [result]}, toolUseResult={"stdout": printed}
    )
    totals = run("rollout", "--replay", stdin=log.text).summary["replay"]
    assert (totals["shortened"], totals["lengthened"], totals["charactersWithBee"] > 2019) == (0, 1, True)


def test_a_replay_reads_codex_outputs_in_a_log_without_events():
    log, printed = Rollout(), failing_run(100)
    script(log, 'text(await tools.exec_command({cmd: "tox"}))', json.dumps({"exit_code": 1, "output": printed}))
    log.add("response_item", type="function_call", name="shell", arguments='{"command": ["pytest"]}', call_id="c")
    log.add("response_item", type="function_call_output", call_id="c", output=f"Exit code: 1\nOutput:\n{printed}")
    totals = run("rollout", "--replay", stdin=log.text).summary["replay"]
    assert (totals["commands"], totals["shortened"], totals["failures"]) == (2, 2, 2)
