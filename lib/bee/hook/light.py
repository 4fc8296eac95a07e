"""What the clients' modules share. Importing `re`, `json` or `typing` here would cost more than Python's own start."""

import os
import sys
from _json import make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RUN_BUDGET = 4_000
FOLDER = os.path.dirname(os.path.abspath(__file__))
# Neither the environment nor the working directory, which an agent can write, may supply a module.
GATE = (sys.executable, "-E", "-P", "-S", os.path.join(FOLDER, "gate.py"))
_OFF = ("off", "0", "false", "no")


def main(client: str, step: str = "", *arguments: str) -> None:
    """Answer the event on standard input, or take one of the client's steps inside the agent's shell."""
    if step:
        getattr(_module_of(client), step)(*arguments)
    else:
        sys.stdout.write(answer_to(client, parsed(sys.stdin.buffer.read().decode(errors="replace"))))


def answer_to(client: str, event: "dict[str, Any]") -> str:
    answer: str = "" if is_turned_off() else _module_of(client).answer(event)
    return answer


def _module_of(client: str) -> "Any":
    return __import__(f"bee.hook.{client}", fromlist=["answer"])


class _JsonSettings:
    strict, parse_float, parse_int, parse_constant = True, float, int, float

    def __getattr__(self, _hook: str) -> None:
        """Which hooks there are depends on the version of Python."""


def parsed(text: str) -> "Any":
    return make_scanner(_JsonSettings())(text.lstrip(), 0)[0]  # type: ignore[arg-type]


def quoted(*words: str) -> str:
    """For a shell."""
    plain = dict.fromkeys(b"/._-", "x")
    return " ".join(word if word.translate(plain).isalnum() else _in_quotes(word) for word in words)


def _in_quotes(word: str) -> str:
    return "'" + word.replace("'", "'\"'\"'") + "'"


def is_turned_off() -> bool:
    return os.environ.get("BEE_HOOK", "").lower() in _OFF


def turns_it_off(command: str) -> bool:
    return any(f"BEE_HOOK={value}" in command for value in _OFF)


def chosen_budget() -> int | None:
    value = os.environ.get("BEE_HOOK_BUDGET", "").strip()
    return max(int(value), 512) if value.isdecimal() else None


def is_small(size: int) -> bool:
    """Whether so many bytes or characters pass without a look. A larger budget may be over the client's own cut."""
    return size <= min(chosen_budget() or RUN_BUDGET, RUN_BUDGET)


def load_the_rest() -> None:
    """Bee's dependencies can be imported after this."""
    if "site" not in sys.modules:
        import site

        site.main()


def installed(name: str) -> str:
    """The path of one of Bee's commands."""
    import sysconfig

    folders = (sysconfig.get_path("scripts"), sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")))
    for folder in (*folders, *os.get_exec_path()):
        if os.path.isfile(path := os.path.join(folder, name)):
            return path
    raise FileNotFoundError(f"{name} is not installed")


def with_rules(event: "dict[str, Any]", **fields: object) -> str:
    """The answer that adds the store's rules to the conversation, in the shape that three clients share."""
    load_the_rest()
    from bee.hook.briefing import rules_for

    rules = rules_for(event.get("session_id"))
    return specific_answer(event, **fields, **({"additionalContext": rules} if rules else {}))


def specific_answer(event: "dict[str, Any]", **fields: object) -> str:
    import json

    return json.dumps({"hookSpecificOutput": {"hookEventName": event["hook_event_name"], **fields}}) if fields else ""


def folders_upwards() -> list[str]:
    folders = [os.getcwd()]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def end_of(path: object, size: int) -> bytes:
    """The last bytes of a client's transcript, if it has one."""
    try:
        with open(str(path), "rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - size, 0))
            return file.read()
    except OSError:
        return b""
