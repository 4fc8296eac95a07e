"""Where each client keeps its settings, and what Bee puts there."""

import json
import os
import sys

from msgspec import Struct

from bee.hook.codex_rules import codex_home
from bee.hook.gemini import gemini_home
from bee.hook.light import FOLDER, GATE, installed, quoted

# Ends the command of each of Bee's hooks, by which a later run knows them.
MARK = " # bee-hook"
# Each event, and the tool that it is for.
EVENTS: dict[str, dict[str, str | None]] = {
    "claude": {"SessionStart": None},
    "codex": {"SessionStart": None, "PreToolUse": "Bash"},
    "gemini": {"SessionStart": None, "BeforeAgent": None, "AfterTool": "run_shell_command"},
}
_HOOK_FILES = {
    "claude": "settings.json",
    "codex": "hooks.json",
    "gemini": "settings.json",
    "opencode": "plugins/bee.js",
}


class ClientFolder(Struct, frozen=True):
    """One client's folder for a project, or with `is_user` for the account."""

    client: str
    root: str
    is_user: bool

    @property
    def folder(self) -> str:
        if not self.is_user:
            return os.path.join(self.root, f".{self.client}")
        config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        folders = {
            "claude": os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"),
            "codex": codex_home(),
            "gemini": gemini_home(),
            "opencode": os.path.join(config, "opencode"),
        }
        return os.path.abspath(folders[self.client])

    @property
    def hook_file(self) -> str:
        return os.path.join(self.folder, _HOOK_FILES[self.client])

    @property
    def skill_file(self) -> str:
        return os.path.join(self.folder, "skills", "bee", "SKILL.md")

    def both(self) -> list["ClientFolder"]:
        return [ClientFolder(self.client, self.root, is_user) for is_user in (True, False)]


def installed_in() -> list[str]:
    """The folders whose files run when the hook does."""
    folders = (sys.prefix, sys.base_prefix, os.path.dirname(os.path.dirname(FOLDER)))
    return list(dict.fromkeys(path for folder in folders for path in (folder, os.path.realpath(folder))))


def hook_command(client: str) -> str:
    """It does nothing in a project that holds Bee itself, and it never fails: exit 2 would block the agent's call."""
    folders = quoted("".join(f":{folder}/" for folder in installed_in()))
    project = '"${CLAUDE_PROJECT_DIR:-$(pwd -P)}"' if client == "claude" else '"$(pwd -P)"'
    return f"case {folders} in *:{project}/*) ;; *) {quoted(*GATE, client)} 2>/dev/null || true;; esac{MARK}"


def plugin_text() -> str:
    return _text_of(os.path.join(FOLDER, "opencode.js")).replace("__GATE__", json.dumps([*GATE, "opencode"]))


def skill_text() -> str:
    return _text_of(os.path.join(os.path.dirname(__file__), "SKILL.md")).replace("__BEE__", installed("bee"))


def _text_of(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()
