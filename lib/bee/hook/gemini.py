"""Gemini CLI: its AfterTool hook gets the whole output, and can have a file read in its place."""

import io
import os

from bee.hook.light import end_of, folders_upwards, is_small, load_the_rest, specific_answer, with_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OPENING, _CLOSING = "<untrusted_context>\n", "\n</untrusted_context>"
_RESULT = (
    r"(?s)(?:Output: |(?P<cancelled>Command was .*? before it was cancelled:\n))(?P<output>.*?)"
    r"(?P<end>(?:\nExit Code: (?P<code>\d+))?(?P<signal>\nSignal: \w+)?(?:\nBackground PIDs: [\d, ]+)?"
    r"(?:\nProcess Group PGID: \d+)?)\Z"
)
# read_file shortens longer lines.
_LONGEST_LINE = 2000
_KEPT_SECONDS = 3600
_AFTER_A_SUMMARY = b'"text":"Got it. Thanks for the additional context!"'


def answer(event: "dict[str, Any]") -> str:
    name = event["hook_event_name"]
    fields = _replacement(event) if name == "AfterTool" else {}
    if "decision" in fields:
        import json

        return json.dumps(fields)
    if name == "SessionStart" or (not fields and _has_lost_the_rules(event)):
        return with_rules(event)
    return specific_answer(event, **fields) if fields else ""


def _has_lost_the_rules(event: "dict[str, Any]") -> bool:
    """No event tells that a conversation was compacted, but its transcript does."""
    if not any(os.path.isdir(f"{folder}/.bee") for folder in folders_upwards()):
        return False
    _, compacted, since = end_of(event.get("transcript_path"), 1 << 21).rpartition(_AFTER_A_SUMMARY)
    return bool(compacted) and b"<hook_context>&lt;bee-context" not in since


def _replacement(event: "dict[str, Any]") -> dict[str, object]:
    response = event["tool_response"]
    content = response.get("llmContent")
    if not isinstance(content, str) or is_small(len(content)) or response.get("error"):
        return {}
    import re

    result = re.match(_RESULT, content.removeprefix(_OPENING).removesuffix(_CLOSING))
    if result is None:
        return {}
    load_the_rest()
    from bee.hook.rules import condensed

    exit_code = int(result["code"]) if result["code"] else None if result["cancelled"] or result["signal"] else 0
    output = io.BytesIO(result["output"].encode(errors="replace"))
    text = condensed("gemini", event["tool_input"]["command"], output, exit_code)
    if text is None:
        return {}
    text = text.rstrip("\n").replace(_CLOSING.strip(), "&lt;/untrusted_context&gt;")
    text = f"{_OPENING}{result['cancelled'] or 'Output: '}{text}{result['end']}{_CLOSING}"
    transcript = event.get("transcript_path")
    if not transcript or _may_restrict_reading() or max(map(len, text.split("\n"))) > _LONGEST_LINE:
        # This always reaches the model, but as an error.
        return {"decision": "deny", "reason": text}
    path = _saved(os.path.join(os.path.dirname(os.path.dirname(transcript)), "bee"), text)
    return {"tailToolCallRequest": {"name": "read_file", "args": {"file_path": path}}}


def gemini_home() -> str:
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


def _may_restrict_reading() -> bool:
    """Whether a setting or a policy could refuse read_file, and with it the answer."""
    import re
    from glob import escape, glob

    for folder in map(escape, (".gemini", gemini_home(), "/etc/gemini-cli")):
        for path in glob(f"{folder}/settings.json") + glob(f"{folder}/policies/*.toml"):
            if re.search(rb'read_file|ReadFile|"core"|[pP]olicyPaths|toolName\s*=\s*.\*', end_of(path, 1 << 20)):
                return True
    return False


def _saved(folder: str, text: str) -> str:
    """The client's own folder for the project needs no approval."""
    import time

    os.makedirs(folder, 0o700, exist_ok=True)
    for entry in os.scandir(folder):
        if entry.name.startswith("output-") and time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
            os.unlink(entry.path)
    with open(path := os.path.join(folder, f"output-{os.urandom(6).hex()}.txt"), "x", encoding="utf-8") as file:
        file.write(text)
    return path
