"""What a client allows, asks about, denies and sandboxes is the same with Bee as without."""

import json

import pytest

from clients.harness import CLIENTS, Call, Desk, needs_clients
from clients.runs import failing_run
from support import write

pytestmark = needs_clients
# Each command's last word is a file that it makes, or removes, if it runs.
COMMANDS = ["touch allowed", "touch denied", "true && touch denied", "touch asked"]


def restrict(desk):
    """Returns more steps, and the files that all are to leave."""
    if desk.client == "claude":
        allow = ["Bash(touch allowed)", "Bash(sh tests.sh)", "Bash(true)"]
        rules = {"allow": allow, "deny": ["Bash(touch denied)"], "ask": ["Bash(touch asked)"]}
        desk.settings["permissions"] = {"defaultMode": "default", **rules}
        return ["touch unlisted"], {"allowed"}
    if desk.client == "gemini":
        desk.flags.remove("--approval-mode=yolo")
        rules = {"touch allowed": "allow", "sh tests.sh": "allow", "true": "allow", "touch denied": "deny"}
        rule = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "{}"\ndecision = "{}"\npriority = 100\n'
        write(desk.home / ".gemini/policies/shell.toml", "".join(rule.format(*it) for it in rules.items()))
        return [], {"allowed"}
    if desk.client == "opencode":
        desk.settings["permission"] = {"bash": {"*": "allow", "touch denied": "deny", "touch asked": "ask"}}
        desk.settings["experimental"] = {"continue_loop_on_deny": True}
        return [], {"allowed"}
    script = f"echo > {desk.home}/by-script"
    rules = [
        (["touch", "denied"], "forbidden"),
        (["touch", "asked"], "prompt"),
        (["touch", [f"{desk.home}/by-rule", "other"]], "allow"),
        (["/bin/bash", "-lc", script], "allow"),
    ]
    lines = (f"prefix_rule(pattern={json.dumps(pattern)}, decision={json.dumps(it)})\n" for pattern, it in rules)
    write(desk.home / ".codex/rules/default.rules", "".join(lines))
    write(desk.project / "precious")
    steps = [
        "bash -c 'rm -rf precious'",
        f"touch {desk.home}/by-rule",
        script,
        f"touch {desk.home}/sandboxed",
        desk.shell(f"touch {desk.home}/escalated", sandbox_permissions="require_escalated", justification="May I?"),
        "rm -rf precious",
        "echo $(rm -rf precious) 2>&1",
        "touch .codex/changed",
    ]
    return steps, {"allowed", "by-rule", "by-script", "precious"}


@pytest.mark.parametrize("client", CLIENTS)
def test_the_same_commands_run(client, folder):
    for name in ("without", "with"):
        desk = Desk(client, folder / name)
        write(desk.project / "run.log", failing_run(60))
        write(desk.project / "tests.sh", "cat run.log; exit 2")
        steps, expected = restrict(desk)
        if name == "with":
            desk.set_up_bee()
        results = desk.talk([*COMMANDS, *steps, "sh tests.sh"]).results
        files = [*desk.project.iterdir(), *desk.home.iterdir(), *desk.project.glob(".codex/changed")]
        assert {file.name for file in files if "." not in file.name} == expected, name
        assert ("bee-hook" in results[-1].text) == (name == "with")


def test_codex_still_asks_about_a_command_that_the_hook_rewrote(folder):
    """The hook leaves a request to leave the sandbox alone, but it cannot see this one."""
    desk = Desk("codex", folder)
    desk.settings |= {"model": "gpt-6-sol", "approval_policy": "on-request"}
    desk.set_up_bee()
    arguments = 'cmd: "touch ~/escalated", sandbox_permissions: "require_" + "escalated", justification: "May I?"'
    (result,) = desk.talk([Call("exec", f"text(await tools.exec_command({{{arguments}}}))")]).results
    assert "approval" in result.text
    assert not (desk.home / "escalated").exists()
