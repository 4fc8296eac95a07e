"""What the hook adds to a command with small output, beside Python's own start. In opencode it starts no process."""

import json
import sys

from harness import Row, Timing

from bee.setup.places import hook_command

_COMMAND = "echo hello"


def rows(bench):
    folder = bench.folder
    bench.env |= {"CLAUDE_ENV_FILE": str(folder / "lines"), "CODEX_HOME": str(folder / ".codex")}
    (folder / ".codex/rules").mkdir(parents=True)
    rules = (f'prefix_rule(pattern=["npm", "run", "job{number}"], decision="allow")\n' for number in range(20))
    (folder / ".codex/rules/default.rules").write_text("".join(rules))

    def hook(client, name):
        event = {"tool_input": {"command": _COMMAND}, "tool_response": {"llmContent": "Output: hello"}}
        (folder / f"{client}.json").write_text(json.dumps(event | {"hook_event_name": name}))
        return ["bash", "-c", f"exec < {client}.json; {hook_command(client)}"]

    bench.output(hook("claude", "SessionStart"))
    rewritten = json.loads(bench.output(hook("codex", "PreToolUse")))["hookSpecificOutput"]["updatedInput"]["command"]
    plain = ["bash", "-c", _COMMAND]
    calls = {
        "Claude Code": [["bash", "-c", (folder / "lines").read_text() + _COMMAND]],
        "Codex": [hook("codex", "PreToolUse"), ["bash", "-c", rewritten]],
        "Gemini CLI": [plain, hook("gemini", "AfterTool")],
    }
    for client, commands in calls.items():
        assert [bench.output(command) for command in commands].count("hello\n") == 1
        python, without, *parts = bench.race([sys.executable, "-c", "pass"], plain, *commands, runs=30)
        added = Timing(sum(it.seconds for it in parts) - without.seconds, max(it.megabytes for it in parts))
        yield Row(
            f"what the hook adds to a small command in {client}",
            added,
            "python -c pass",
            python,
            2,
            leads=client == "Claude Code",
        )
