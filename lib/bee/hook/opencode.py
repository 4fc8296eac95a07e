"""opencode: Bee's plugin, `opencode.js`, sends the events and takes plain text back."""

import io

from bee.hook.light import load_the_rest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def answer(event: "dict[str, Any]") -> str:
    load_the_rest()
    if event["hook_event_name"] == "SessionStart":
        from bee.hook.briefing import rules_for

        return rules_for(event.get("session_id"))
    import re

    from bee.hook.rules import condensed

    # The client adds its word on a timeout at the end.
    shown = re.fullmatch(r"(?s)(.*?)(\n\n<(?:shell|bash)_metadata>\n[^<]*</\w+>)?", event["output"])
    assert shown
    with open(event["path"], "rb") if event.get("path") else io.BytesIO(shown[1].encode(errors="replace")) as output:
        text = condensed("opencode", event["command"], output, event.get("exit"))
    return "" if text is None else text + (shown[2] or "")
