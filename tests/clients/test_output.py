"""What the model is sent behind the hook. A client takes seconds to start, so one conversation tries many things."""

import json
import re

import pytest

from clients.harness import CLIENTS, END_OF_TURN, Call, Desk, needs_clients
from clients.runs import CAUSES, failing_run, numbered
from support import PROGRAMS, units, write

pytestmark = needs_clients
every_client = pytest.mark.parametrize("client", CLIENTS)
RUN, SHORT_RUN = failing_run(400), failing_run(60)
RULE = "Prices are in cents"
RECALL = r"<<see (\S*bee-recall \w+)>>"
_FRAMES = {
    "claude": r"(?:Exit code (?P<code>\d+)\n)?(?P<output>.*?)\s*(?:<system-reminder>.*)?",
    "codex": r".*?exited with code (?P<code>\d+)\n.*?Output:\n(?P<output>.*?)\n?",
    "gemini": r"<untrusted_context>\nOutput: (?P<output>.*?)(?:\nExit Code: (?P<code>\d+))?\n(?:Back|Proc).*context>",
    "opencode": r"(?P<output>.*?)(?P<code>)\n?",
}


@pytest.fixture
def desk(client, folder):
    desk = Desk(client, folder)
    write(desk.project / "run.log", RUN)
    write(desk.project / "short.log", SHORT_RUN)
    # opencode can lose the end of what a command prints just before it exits.
    write(desk.project / "tests.sh", f'cat "${{1:-run.log}}"; sleep {0.5 * (client == "opencode")}; exit 2')
    return desk


def told(desk, result):
    """The output and the exit code in the client's frame. opencode tells no exit code."""
    frame = re.fullmatch(_FRAMES[desk.client], result.text, re.DOTALL)
    assert frame, result.text
    return frame["output"], None if desk.client == "opencode" else int(frame["code"] or 0)


def assert_condensed(text, exit_code):
    assert [cause for cause in CAUSES if cause not in text] == [], text
    assert f"bee-hook: the command exited {exit_code}" in text
    assert units(text) < 5000


def add_rule(desk):
    assert desk.run("sh", "-ec", f"bee init; bee store add rule '{RULE}'").exit_code == 0


@every_client
def test_only_what_the_model_reads_of_a_long_run_changes(client, desk):
    if client == "claude":
        desk.settings["sandbox"] = {"enabled": True, "failIfUnavailable": True}
    desk.set_up_bee()
    assert desk.run("bee-setup", client, "--check").exit_code == 0
    write(desk.project / "sub/table", numbered(9000))
    write(desk.project / "write.sh", "touch ~/written")
    write(desk.project / "start.sh", "sleep 600 > /dev/null 2>&1 & echo started")
    write(desk.project / "table.sh", "cat sub/table")
    as_they_are = {
        r"printf 'é \t[31m\n\n'; echo end; exit 3": ("é \t[31m\n\nend", 3),
        "cat short.log": (SHORT_RUN.strip(), 0),
        "sh table.sh": (numbered(9000).strip(), 0),
        "BEE_HOOK=off sh tests.sh short.log": (SHORT_RUN.strip(), 2),
        "sh tests.sh | wc -c": (str(len(RUN)), 0),
        "sh tests.sh > copy; cmp copy run.log && echo same": ("same", 0),
        "exec sh -c 'echo replaced; exit 4'": ("replaced", 4),
        "trap 'echo cleaned' EXIT; echo worked": ("worked\ncleaned", 0),
        "set -e; echo one >&2; sh -c 'exit 7'": ("one", 7),
        "echo kept; exec >> own.log; cat run.log": ("kept", 0),
        "sh start.sh": ("started", 0),
    }
    steps = [
        "sh tests.sh",
        f"{RECALL} | grep -c .",
        "sh tests.sh short.log || true",
        "sh tests.sh > log; code=$?; cat log; exit $code",
        f"sh write.sh; seq 9000 | {PROGRAMS}/bee truncate --budget 500",
        f"{PROGRAMS}/bee-recall <<bee-recall (\\w+)>> --range 4500-4500 --as text",
        *as_they_are,
        "cd sub",
        "basename $PWD",
    ]
    conversation = desk.talk(steps)
    failing, recalled, passing, replayed, _, own_recall, *unchanged, _, folder = conversation.results
    for result, exit_code in ((failing, 2), (passing, 0), (replayed, 2)):
        assert_condensed(result.text, exit_code)
        assert told(desk, result)[1] in (exit_code, None)
    assert (failing.is_error, passing.is_error) == (client == "claude", False)
    assert told(desk, recalled)[0] == str(len(re.findall(".+", RUN)))
    assert "\n4500\n" in own_recall.text
    assert (desk.home / "written").exists() == (client in ("gemini", "opencode")), "the other two have a sandbox"
    for (command, (output, exit_code)), result in zip(as_they_are.items(), unchanged, strict=True):
        assert told(desk, result) == (output, None if client == "opencode" else exit_code), command
    assert (desk.project / "own.log").read_text() == RUN
    assert told(desk, folder)[0] == ("sub" if client == "claude" else "project")
    assert re.search(r"bee/SKILL.md|names bee-recall", json.dumps(conversation.requests[0]))


@every_client
def test_a_command_that_runs_on_loses_nothing(client, desk):
    desk.set_up_bee()
    write(desk.project / "serve.sh", "echo listening on 8000; touch up; until [ -e stop ]; do sleep 0.2; done")
    wait = "until [ -e up ]; do sleep 0.1; done; rm up"
    if client == "claude":
        shown = f"{wait}; cat <<(/\\S+\\.output)>>"
        steps = [
            desk.shell("sh serve.sh", timeout=500),
            shown,
            desk.shell("sh serve.sh", run_in_background=True),
            shown,
        ]
        assert all("listening on 8000" in it.text for it in desk.talk([*steps, "touch stop"]).results[1::2])
    elif client == "codex":
        session = {"session_id": r"<<session ID (\d+)>>", "yield_time_ms": 5000}
        write(desk.project / "watch.sh", "cat run.log; touch up; sleep 600")
        steps = [
            step
            for script in ("serve.sh", "watch.sh")
            for step in (
                desk.shell(f"sh {script}", yield_time_ms=250),
                wait,
                Call("write_stdin", session),
                Call("write_stdin", session | {"chars": "\x03", "yield_time_ms": 30_000}),
            )
        ]
        texts = [result.text for result in desk.talk(steps).results]
        assert "listening on 8000" in "".join(texts[:3])
        assert "exited with code 130" in texts[3]
        assert "test session starts" in "".join(texts[4:7])
        assert all(cause in "".join(texts[4:]) for cause in CAUSES)
    else:
        desk.settings |= {"tools": {"shell": {"inactivityTimeout": 4}}} if client == "gemini" else {}
        limit = {"timeout": 4000} if client == "opencode" else {}
        (result,) = desk.talk([desk.shell("sh tests.sh; sleep 600", **limit)]).results
        assert all(cause in result.text for cause in CAUSES)
        assert "may not have finished" in result.text
        assert re.search("timeout", result.text)


@pytest.mark.parametrize("client", ["codex"])
def test_a_model_that_calls_the_shell_from_javascript(client, desk):
    desk.settings["model"] = "gpt-6-sol"
    desk.set_up_bee()
    (desk.project / "sub").mkdir()
    call = (
        'const it = await tools.exec_command({cmd: "sh ../tests.sh ../run.log", workdir: "sub", yield_time_ms: 30000})'
    )
    script = f'// @exec: {{"yield_time_ms": 60000}}\n{call}; text(it.output); text("code " + it.exit_code)'
    (result,) = desk.talk([Call("exec", script)]).results
    assert_condensed(result.text, 2)
    assert "code 2" in result.text


@every_client
def test_the_rules_come_at_the_start_and_after_a_compaction(client, desk):
    """For the account, and with a budget of the user's."""
    desk.set_up_bee("--user")
    desk.environment["BEE_HOOK_BUDGET"] = "600"
    add_rule(desk)
    full = desk.shell("true")
    full.tokens = 900_000
    if client == "claude":
        first = desk.talk(["sh tests.sh"])
        desk.flags.insert(0, "--continue")
        desk.talk([], "/compact")
        last = desk.talk(["true"]).requests[-1]
    else:
        steps = ["sh tests.sh", full, "true", "true"]
        if client == "gemini":
            # It compacts only whole turns, so a hook of the user's starts a second one.
            again = 'test -e once || { touch once; echo \'{"decision": "deny", "reason": "Go on"}\'; }'
            hooks = {"AfterAgent": [{"hooks": [{"type": "command", "command": again}]}]}
            write(desk.project / ".gemini/settings.json", json.dumps({"hooks": hooks}))
            steps[1:1] = ["seq 3000", END_OF_TURN]
        first = desk.talk(steps)
        last = first.requests[-1]
    assert json.dumps(first.requests[0]).count(RULE) == 1
    assert units(told(desk, first.results[0])[0].partition("\n[from")[0]) <= 600 + 800 * (client == "codex")
    assert "bee-hook: the command" not in json.dumps(last), "it was compacted"
    assert json.dumps(last).count(RULE) == 1


@every_client
@pytest.mark.parametrize("how", ["turned off", "uninstalled"])
def test_without_bee_the_output_is_raw(client, desk, how):
    desk.set_up_bee()
    if how == "turned off":
        desk.environment["BEE_HOOK"] = "off"
    else:
        for path in desk.project.glob(f".{client}/**/*.js*"):
            path.write_text(path.read_text().replace("/gate.py", "/gone.py"))
        desk.trust_hooks(desk.project)
    (result,) = desk.talk(["sh tests.sh short.log"]).results
    assert told(desk, result) in ((SHORT_RUN.strip(), 2), (SHORT_RUN.strip(), None))


@pytest.mark.parametrize("client", ["gemini"])
def test_the_answer_arrives_where_reading_files_is_forbidden(client, desk):
    write(
        desk.home / ".gemini/policies/a.toml", '[[rule]]\ntoolName = "read_file"\ndecision = "deny"\npriority = 900\n'
    )
    desk.set_up_bee()
    assert_condensed(desk.talk(["sh tests.sh"]).results[0].text, 2)
