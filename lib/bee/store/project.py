"""The name under which a checkout's items are kept on a shared server."""

import os
import re

import msgspec
from msgspec import Struct

from bee.files.git import ask_git, checkout_top
from bee.state.folders import atomic_write, refuse_newer
from bee.store.items import digest
from bee.store.scope import as_utf8
from bee.stream.problems import BeeError

PROJECT_FILE = "project.json"
FORMAT_VERSION = 1


class _Versioned(Struct, rename="camel"):
    format_version: int


class _ProjectFile(_Versioned):
    project: str


def saved_project(state_folder: str) -> str | None:
    path = os.path.join(state_folder, PROJECT_FILE)
    try:
        with open(path, "rb") as file:
            content = file.read()
        refuse_newer(msgspec.json.decode(content, type=_Versioned).format_version, FORMAT_VERSION, path)
        return msgspec.json.decode(content, type=_ProjectFile).project
    except FileNotFoundError:
        return None
    except ValueError:
        raise BeeError("damaged-state", "it is damaged; remove it and run bee init --project NAME", path) from None


def save_project(state_folder: str, project: str) -> None:
    with atomic_write(os.path.join(state_folder, PROJECT_FILE)) as file:
        file.write(msgspec.json.encode(_ProjectFile(FORMAT_VERSION, project)) + b"\n")


def default_project(folder: str) -> str:
    """Clones of one repository get the same name. Any other folder gets one of its own, whatever it is called."""
    import socket

    top = checkout_top(folder)
    origin = _origin(top) if top else None
    if top and origin:
        return as_utf8(origin if folder == top else f"{origin}:{os.path.relpath(folder, top).replace(os.sep, '/')}")
    return f"{as_utf8(os.path.basename(folder))}-{digest([socket.gethostname(), as_utf8(folder)])[:12]}"


def _origin(top: str) -> str | None:
    """The host and path of the remote, which are the same over HTTPS and SSH and hold no credentials."""
    url = (ask_git(top, "config", "--get", "remote.origin.url") or "").strip()
    remote = re.fullmatch(r"[a-z+]+://(?:.*@)?([^/:@]+)(?::\d+)?/([^?#@]+)(?:[?#].*)?", url)
    remote = remote or re.fullmatch(r"(?:[^/]*@)?([^/:@]{2,}):(?!//)([^@]+)", url)
    if remote:
        return f"{remote[1].lower()}/{remote[2].strip('/').removesuffix('.git')}"
    return url if os.path.isabs(url) else None
