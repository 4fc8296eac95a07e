"""Takes a command through a hook as its client would, without the client."""

import json
import os
import subprocess
import tempfile

from bee.hook.light import quoted

_SECONDS = 120
_CAUSE = "KeyError: 'trial'"


def passes_trial(client: str, hook: str, root: str) -> bool:
    """Whether a long failing run comes back short, with its cause, its exit code and a recall."""
    command = f'seq 30000; echo "{_CAUSE}"; seq 30000; exit 3'
    try:
        answer = through_hook(client, hook, command, root)
    except (OSError, ValueError, KeyError, subprocess.TimeoutExpired):
        return False
    return all(part in answer for part in (_CAUSE, "bee-recall", "bee-hook: the command exited 3"))


def through_hook(client: str, hook: str, command: str, root: str) -> str:
    """`hook` is the line for a shell that the client's settings hold."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"CLAUDE_ENV_FILE": f"{folder}/lines", "BEE_CACHE_DIR": folder}

        def run(script: str, event: object = None, cwd: str = root) -> subprocess.CompletedProcess[str]:
            return subprocess.run(
                ["bash", "-c", script], input=json.dumps(event), capture_output=True, text=True, errors="replace",
                cwd=cwd, env=environment, timeout=_SECONDS,
            )  # fmt: skip

        if client == "claude":
            # Not in the project, whose store would log a delivery.
            run(hook, {"hook_event_name": "SessionStart"}, folder)
            os.mkdir(f"{folder}/tasks")
            with open(f"{folder}/lines") as lines, open(f"{folder}/tasks/trial.output", "a+") as output:
                run(f"exec >>{quoted(output.name)} 2>&1\n{lines.read()}eval {quoted(command)}")
                output.seek(0)
                return output.read()
        if client == "codex":
            answer = run(hook, {"hook_event_name": "PreToolUse", "tool_input": {"command": command}}).stdout
            return run(json.loads(answer)["hookSpecificOutput"]["updatedInput"]["command"]).stdout
        done, event = run(command), {"hook_event_name": "AfterTool"}
        if client == "opencode":
            return run(hook, event | {"command": command, "output": done.stdout, "exit": done.returncode}).stdout
        response = {"llmContent": f"Output: {done.stdout}\nExit Code: {done.returncode}"}
        return run(hook, event | {"tool_input": {"command": command}, "tool_response": response}).stdout
