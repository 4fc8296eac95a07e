"""Claude Code: no hook sees a failure's whole output, but lines in its CLAUDE_ENV_FILE run in each command's shell.

There the output goes to a file, which the client reads when the shell has ended. So nothing is redirected: an EXIT
trap puts the answer in place of that file's content. Whatever keeps the trap from running leaves the raw output.
"""

import os
import sys

from bee.hook.light import GATE, is_small, load_the_rest, quoted, with_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_SECONDS = 60


def answer(event: "dict[str, Any]") -> str:
    if event["hook_event_name"] != "SessionStart":
        return ""
    if path := os.environ.get("CLAUDE_ENV_FILE"):
        arguments = '"$?" "${BASH_COMMAND-}" "${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}"'
        # The braces keep `set -x` quiet, and `|| :` keeps `set -e` from changing the exit code.
        at_exit = f"{{ {quoted(*GATE)} claude finish {arguments} || :; }} 2>/dev/null"
        with open(path, "a", encoding="utf-8", errors="surrogateescape") as file:
            file.write(f"trap {quoted(at_exit)} EXIT\n")
    return with_rules(event)


def finish(status: str, last_command: str, script: str) -> None:
    if is_small(os.fstat(1).st_size):
        return
    # After `exec > FILE` it is the user's file.
    if not ((path := _output_path()).endswith(".output") and os.path.dirname(path).endswith("/tasks")):
        return
    import signal

    signal.alarm(_MOST_SECONDS)
    # bash runs the trap after a signal too, with the status of the command before.
    has_ended = status != "0" or not last_command or last_command.startswith(("pwd -P", "exit"))
    with open(path, "rb") as output:
        # The client shows this as a picture.
        if output.read(11) == b"data:image/":
            return
        output.seek(0)
        load_the_rest()
        from bee.hook.rules import condensed

        text = condensed("claude", _command_in(script), output, int(status) if has_ended else None)
        signal.alarm(0)
        if text is not None:
            # A process in the background may have written more since.
            data = text.encode() + output.read()
            sys.stdout.buffer.seek(0)
            sys.stdout.buffer.truncate()
            sys.stdout.buffer.write(data)


def _output_path() -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(1, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.readlink("/proc/self/fd/1")


def _command_in(script: str) -> str:
    """The client's script ends by giving the agent's command to `eval`."""
    load_the_rest()
    from bee.workspace.policy.shellwords import simple_commands

    return next(words[1] for words in reversed(simple_commands(script)) if words[0] == "eval")
