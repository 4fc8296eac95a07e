"""Bee's hooks in the settings file that three clients share the shape of."""

import json
from collections.abc import Iterator
from typing import Any

from bee.setup.json_text import JsonText
from bee.setup.places import EVENTS, MARK, ClientFolder, hook_command
from bee.stream.problems import BeeError

# What a new file starts as. One that comes back to it held nothing else.
_NEW = "{\n}\n"
# A hook's event, the number of its group and its number in that.
Position = tuple[str, int, int]


def parsed(place: ClientFolder, text: str | None) -> JsonText:
    try:
        settings = JsonText(text if text and text.strip("\ufeff \t\r\n") else _NEW, place.client == "gemini")
    except json.JSONDecodeError as error:
        message = f"this is no JSON ({error.msg}), so nothing was changed; correct it"
        raise BeeError("invalid-config", message, place.hook_file, error.lineno) from None
    hooks = settings.value.get("hooks", {}) if isinstance(settings.value, dict) else None
    if not (isinstance(hooks, dict) and all(isinstance(hooks.get(it, []), list) for it in EVENTS[place.client])):
        message = "expected an object whose `hooks` has a list for each event, so nothing was changed; correct it"
        raise BeeError("invalid-config", message, place.hook_file)
    return settings


def own_hooks(settings: JsonText) -> Iterator[tuple[Position, dict[str, Any]]]:
    for event, groups in settings.value.get("hooks", {}).items():
        for number, group in enumerate(groups if isinstance(groups, list) else ()):
            hooks = group.get("hooks") if isinstance(group, dict) else None
            for at, hook in enumerate(hooks if isinstance(hooks, list) else ()):
                if isinstance(hook, dict) and str(hook.get("command")).endswith(MARK):
                    yield (event, number, at), hook


def with_hooks(place: ClientFolder, text: str | None) -> str:
    """A hook that is there keeps its position, by which Codex knows those after it."""
    settings, command = parsed(place, text), hook_command(place.client)
    present = list(own_hooks(settings))
    for (event, group, at), hook in present:
        if hook["command"] != command:
            settings.replace(["hooks", event, group, "hooks", at, "command"], command)
    for event, tool in EVENTS[place.client].items():
        if any(position[0] == event for position, _ in present):
            continue
        name = {"name": "bee-hook"} if place.client == "gemini" else {}
        added = ({"matcher": tool} if tool else {}) | {"hooks": [name | {"type": "command", "command": command}]}
        if "hooks" not in settings.value:
            settings.add([], "hooks", {event: [added]})
        elif event not in settings.value["hooks"]:
            settings.add(["hooks"], event, [added])
        else:
            settings.add(["hooks", event], None, added)
    return settings.text


def without_hooks(place: ClientFolder, text: str | None) -> str | None:
    settings = parsed(place, text)
    present = [position for position, _ in own_hooks(settings)]
    for event, group, at in reversed(present):
        hooks = settings.value["hooks"]
        path: list[str | int] = ["hooks", event, group, "hooks", at]
        # With it goes whatever held nothing else.
        for holder, length in ((hooks[event][group]["hooks"], 3), (hooks[event], 2), (hooks, 1)):
            if len(holder) > 1 or settings.was_empty(path[:-1]):
                break
            path = path[:length]
        settings.remove(path)
    return text if not present else None if settings.text == _NEW else settings.text
