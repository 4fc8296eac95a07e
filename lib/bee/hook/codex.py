"""Codex: no hook can replace the output for every model, so a line before the command has `codex.sh` relay it.

Codex judges that line like any other. So a command is left as it is wherever the line could change the judgement.
"""

import os
from _json import encode_basestring_ascii

from bee.hook.light import FOLDER, GATE, end_of, quoted, turns_it_off, with_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Codex applies a patch itself only where that is the whole command. The others would find the relay's processes.
_LEFT_ALONE = ("apply_patch", "applypatch", "$$", "pgrep", "pkill", "killall", "ps a", "ps -")


def answer(event: "dict[str, Any]") -> str:
    if event["hook_event_name"] == "SessionStart":
        return with_rules(event)
    if event["hook_event_name"] != "PreToolUse":
        return ""
    from bee.hook.codex_rules import may_have_rule

    command, line = event["tool_input"]["command"], quoted(".", os.path.join(FOLDER, "codex.sh"), GATE[0], GATE[-1])
    if not command.strip() or any(part in command for part in (*_LEFT_ALONE, line)) or turns_it_off(command):
        return ""
    if may_have_rule(command) or _asks_to_leave_the_sandbox(event):
        return ""
    # Codex takes a rewrite only with "allow", which does not skip its own approval.
    fields = '"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"command":'
    return '{"hookSpecificOutput":{' + fields + encode_basestring_ascii(f"{line}\n{command}") + "}}}"


def _asks_to_leave_the_sandbox(event: "dict[str, Any]") -> bool:
    """The user is then shown the command, and may make a rule of it. Only the transcript tells."""
    open_calls = end_of(event.get("transcript_path"), 1 << 16).rpartition(b'_call_output"')[2]
    lines = open_calls.split(b"\n")[1:]
    return any(
        b'"call_id"' in line and (b"require_escalated" in line or b"additional_permissions" in line) for line in lines
    )


def relay(marker: str, command: str, start: str, has_nul: str) -> None:
    """The shell has read the `start` of the output, and perhaps a NUL after it."""
    from bee.hook.relay import Relay

    Relay(command, f"{marker}: exit ".encode()).run(os.fsencode(start) + b"\0" * bool(has_nul))
