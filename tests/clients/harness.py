"""Runs a real coding agent against the scripted model, with a scratch home, a dummy key and only loopback.

The clients are found in the folder that BEE_TEST_CLIENTS names: `make clients` installs them.

    desk = Desk("codex", tmp_path)
    conversation = desk.talk(["echo hello", desk.shell("sleep 9", yield_time_ms=500)])
    assert "hello" in conversation.results[0].text
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import weakref
from dataclasses import dataclass
from pathlib import Path

import pytest

from bee.setup.obstacles import codex_trust
from bee.setup.places import ClientFolder
from bee.setup.settings import parsed
from clients.model import PORT
from support import PROGRAMS, spawn, write

CLIENTS = ("claude", "codex", "gemini", "opencode")
_URL = f"http://127.0.0.1:{PORT}"
_KEY = "dummy-key"
# The packages' own launchers need their install scripts.
_PROGRAMS = {
    "claude": "@anthropic-ai/claude-code-linux-*/claude",
    "codex": "@openai/codex-linux-*/vendor/*/bin/codex",
    "gemini": "@google/gemini-cli/bundle/gemini.js",
    "opencode": "opencode-linux-*/bin/opencode",
}
_SHELL_TOOLS = {
    "claude": ("Bash", "command"),
    "codex": ("exec_command", "cmd"),
    "gemini": ("run_shell_command", "command"),
    "opencode": ("bash", "command"),
}
_SECONDS = 300


def program_of(client):
    folder = os.environ.get("BEE_TEST_CLIENTS")
    return next(iter(sorted(Path(folder, "node_modules").resolve().glob(_PROGRAMS[client]))), None) if folder else None


needs_clients = pytest.mark.skipif(
    not all(map(program_of, CLIENTS)), reason="needs the agents' clients: run make clients, and set BEE_TEST_CLIENTS"
)


@dataclass
class Call:
    """A step of the model. Text in place of arguments is the input of a free-form tool."""

    name: str
    arguments: dict | str
    # The size of the conversation that the model reports; a large one makes the client compact it.
    tokens: int = 10


END_OF_TURN = Call("", {})


@dataclass
class ToolResult:
    text: str
    is_error: bool


@dataclass
class Conversation:
    """What the model was sent: a result for each step, as it first saw it, and every request's body.

    A result is None if a compaction took it first.
    """

    results: list[ToolResult]
    requests: list[dict]
    log: str


class Desk:
    """One client with a home and a project of its own. It allows every command, unless `settings` say otherwise.

    `settings` are the account's, and with `environment` and `flags` they can be changed before `talk`. For Codex they
    are dotted keys of config.toml.
    """

    def __init__(self, client, folder):
        self.client, self.folder = client, Path(folder).resolve()
        self.home, self.project, self.temporary = (self.folder / name for name in ("home", "project", "tmp"))
        for path in (self.home, self.project, self.temporary):
            path.mkdir(parents=True, exist_ok=True)
        subprocess.run(["git", "init", "-q", self.project], check=True)
        path = [PROGRAMS, Path(shutil.which("node")).parent, "/usr/bin", "/bin"]
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(self.temporary),
            "PATH": os.pathsep.join(map(str, path)),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
        }
        self.flags, self.settings = [], {}
        getattr(self, f"_prepare_{client}")()

    def _prepare_claude(self):
        # Its sandbox makes sockets there, and a socket's path holds only 108 bytes.
        self.temporary = Path(tempfile.mkdtemp(dir="/tmp"))
        weakref.finalize(self, shutil.rmtree, self.temporary, ignore_errors=True)
        self.environment |= {
            "TMPDIR": str(self.temporary),
            "ANTHROPIC_BASE_URL": _URL,
            "ANTHROPIC_API_KEY": _KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        self.settings = {"permissions": {"defaultMode": "default", "allow": ["Bash"]}}
        self.flags = ["--model", "claude-sonnet-4-5", "--print"]

    def _prepare_codex(self):
        self.environment["MODEL_KEY"] = _KEY
        self.settings = {
            "model": "gpt-5.5",
            "model_provider": "scripted",
            "model_providers.scripted.name": "scripted",
            "model_providers.scripted.base_url": f"{_URL}/v1",
            "model_providers.scripted.env_key": "MODEL_KEY",
            "sandbox_mode": "workspace-write",
            # The scratch home may lie there.
            "sandbox_workspace_write.exclude_slash_tmp": True,
            "features.plugins": False,
            f"projects.{json.dumps(str(self.project))}.trust_level": "trusted",
        }
        self.flags = ["exec"]

    def _prepare_gemini(self):
        self.environment |= {
            "GOOGLE_GEMINI_BASE_URL": _URL,
            "GEMINI_API_KEY": _KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        self.settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "model": {"disableLoopDetection": True},
        }
        self.flags = ["--model", "gemini-2.5-pro", "--approval-mode=yolo", "--prompt"]

    def _prepare_opencode(self):
        self.environment |= {
            f"OPENCODE_DISABLE_{name}": "1"
            for name in ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        }
        # It installs a package of types beside any plugin, and would wait for the registry.
        self.environment["npm_config_offline"] = "true"
        self.settings = {
            "model": "anthropic/claude-sonnet-4-5",
            "provider": {"anthropic": {"options": {"baseURL": f"{_URL}/v1", "apiKey": _KEY}}},
            "snapshot": False,
        }
        self.flags = ["run", "--title", "Test"]

    def _write_settings(self):
        if self.client == "codex":
            lines = (f"{key} = {json.dumps(value)}\n" for key, value in self.settings.items())
            write(self.home / ".codex/config.toml", "".join(lines))
            return
        path = ".config/opencode/opencode.json" if self.client == "opencode" else f".{self.client}/settings.json"
        path = self.home / path
        write(path, json.dumps((json.loads(path.read_text()) if path.exists() else {}) | self.settings))

    def run(self, *words):
        """A program of the user's in the project, with the client's environment."""
        self._write_settings()
        return spawn(*words, cwd=self.project, env=self.environment)

    def set_up_bee(self, *flags):
        assert self.run("bee-setup", self.client, *flags).exit_code == 0
        self.trust_hooks(self.home if "--user" in flags else self.project)

    def trust_hooks(self, folder):
        """What the user does in Codex's /hooks."""
        if self.client == "codex":
            place = ClientFolder("codex", str(folder), False)
            for key, digest in codex_trust(place, parsed(place, Path(place.hook_file).read_text())).items():
                self.settings[f"hooks.state.{json.dumps(key)}.trusted_hash"] = digest

    def shell(self, command, **arguments):
        """The step that runs a command, with more of the shell tool's arguments."""
        name, key = _SHELL_TOOLS[self.client]
        return Call(name, {key: command} | ({"yield_time_ms": 30_000} if self.client == "codex" else {}) | arguments)

    def talk(self, steps, prompt="Do the task."):
        """Run the client once. A step is a command or a `Call`; see `Script` for quoting an earlier result."""
        self._write_settings()
        plan = {
            "words": [str(program_of(self.client)), *self.flags, prompt],
            "folder": str(self.project),
            "environment": self.environment,
            "steps": [vars(self.shell(step) if isinstance(step, str) else step) for step in steps],
            "seconds": _SECONDS,
        }
        plan_path, result_path = write(self.folder / "plan.json", json.dumps(plan)), self.folder / "result.json"
        # Its own process ids, so that whatever the client leaves running ends with it.
        isolate = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
        isolate += ["--map-root-user"] * (os.getuid() != 0)
        model = [sys.executable, "-I", Path(__file__).with_name("model.py"), plan_path, result_path]
        subprocess.run([*isolate, *model], check=True, env={"PATH": os.environ["PATH"]})
        sent, log = json.loads(result_path.read_text()), Path(f"{result_path}.log").read_text(errors="replace")
        assert sent["requests"], log[-3000:]
        results = [sent["results"].get(f"call_{number}") for number in range(len(steps))]
        assert not steps or results[-1], log[-3000:]
        results = [result and ToolResult(**result) for result in results]
        return Conversation(results, sent["requests"], log)
