"""What in a client's own settings stands between it and the hook."""

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bee.hook.light import is_turned_off
from bee.setup.json_text import JsonText
from bee.setup.places import ClientFolder, installed_in
from bee.setup.records import SetupStep
from bee.setup.settings import own_hooks

_CODEX_TIMEOUT = 600


def exposure(place: ClientFolder) -> SetupStep | None:
    """Hooks run outside the sandbox, so no command inside it may be able to change Bee. opencode has none."""
    for folder in _writable_folders(place) if place.client != "opencode" else ():
        if any(_is_within(installed, folder) for installed in installed_in()):
            message = (
                f"there is no hook, only the skill: Bee is installed in {folder}, which the agent can write, and a hook"
                " runs outside its sandbox. Install Bee elsewhere, as with pipx, and run that bee-setup"
            )
            return SetupStep("writable-install", message)
    return None


def _writable_folders(place: ClientFolder) -> list[str]:
    # For the account, the hook itself looks at each project.
    folders = [] if place.is_user else [place.root]
    if place.client == "claude":
        folders += _settings(place, "permissions", "additionalDirectories")
        folders += _settings(place, "sandbox", "filesystem", "allowWrite")
    if place.client == "codex":
        folders += _settings(place, "sandbox_workspace_write", "writable_roots")
        # With the home folder there too, so is the shell's profile, which Codex runs outside the sandbox anyway.
        temporary = ("/tmp", os.environ.get("TMPDIR") or "/tmp")
        folders += [folder for folder in temporary if not _is_within(os.path.expanduser("~"), folder)]
    return [os.path.join(place.root, os.path.expanduser(str(folder))) for folder in folders]


def _is_within(path: str, folder: str) -> bool:
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(os.path.realpath(folder), ""))


def _settings(place: ClientFolder, *keys: str) -> list[Any]:
    """The values of one setting, or the items of its lists: the account's, and then the project's."""
    names = {"claude": ("settings.json", "settings.local.json"), "codex": ("config.toml",)}
    values: list[Any] = []
    for folder in (each.folder for each in place.both()):
        for name in names.get(place.client, ("settings.json",)):
            with suppress(OSError, ValueError, KeyError, TypeError):
                with open(os.path.join(folder, name), encoding="utf-8-sig") as file:
                    value = tomllib.loads(file.read()) if name.endswith(".toml") else JsonText(file.read(), True).value
                for key in keys:
                    value = value[key]
                values += value if isinstance(value, list) else [value]
    return values


def steps_left(place: ClientFolder, settings: JsonText | None) -> Iterator[SetupStep]:
    if is_turned_off():
        yield SetupStep("turned-off", "unset BEE_HOOK, which turns the hook off")
    switches = {
        "claude": (["disableAllHooks"], True),
        "codex": (["features", "hooks"], False),
        "gemini": (["hooksConfig", "enabled"], False),
    }
    if place.client in switches and _settings(place, *(switch := switches[place.client])[0])[-1:] == [switch[1]]:
        yield SetupStep("turned-off", f"remove {'.'.join(switch[0])} from the settings, which turns all hooks off")
    if place.client == "gemini" and "bee-hook" in _settings(place, "hooksConfig", "disabled"):
        yield SetupStep("turned-off", "run /hooks enable bee-hook in Gemini CLI")
    if place.client == "gemini" and not _gemini_trusts(place):
        yield SetupStep("untrusted", "trust this folder when Gemini CLI asks; until then it runs no hook")
    if place.client == "codex" and settings and not _codex_trusts(place, settings):
        yield SetupStep("untrusted", "start Codex, trust this folder, and trust Bee's two hooks in /hooks")


def _gemini_trusts(place: ClientFolder) -> bool:
    if os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true" or place.is_user:
        return True
    with suppress(OSError, ValueError, AttributeError), open(f"{place.both()[0].folder}/trustedFolders.json") as file:
        for folder, level in sorted(JsonText(file.read(), True).value.items(), reverse=True):
            if _is_within(place.root, os.path.dirname(folder) if level == "TRUST_PARENT" else folder):
                return bool(level != "DO_NOT_TRUST")
    return False in _settings(place, "security", "folderTrust", "enabled")


def _codex_trusts(place: ClientFolder, settings: JsonText) -> bool:
    for key, digest in codex_trust(place, settings).items():
        if digest not in _settings(place, "hooks", "state", key, "trusted_hash"):
            return False
        if False in _settings(place, "hooks", "state", key, "enabled"):
            return False
    return True


def codex_trust(place: ClientFolder, settings: JsonText) -> dict[str, str]:
    """What Codex keeps in its config.toml once the user has trusted Bee's hooks. Bee only reads it."""
    trust = {}
    for (event, group, at), hook in own_hooks(settings):
        name = re.sub(r"(?<=.)[A-Z]", r"_\g<0>", event).lower()
        hooks = [{"async": False, "timeout": _CODEX_TIMEOUT} | hook]
        identity = settings.value["hooks"][event][group] | {"event_name": name, "hooks": hooks}
        text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        trust[f"{place.hook_file}:{name}:{group}:{at}"] = f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"
    return trust
