"""Asking git about a checkout, without letting the checkout's configuration run a program."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen

# git sets these for its hooks, where they speak of one repository, and Bee may be asking about another.
_NOT_INHERITED = (
    "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_CONFIG",
    "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
)  # fmt: skip
_WAIT_SECONDS = 30


def checkout_top(folder: str) -> str | None:
    """The nearest folder at or above `folder` that holds a `.git`."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def repository_of(top: str) -> str | None:
    """The repository that a folder's `.git` is or, in a submodule or a linked worktree, leads to."""
    folder = os.path.join(top, ".git")
    if not os.path.exists(folder):
        return None
    folder = os.path.join(top, _pointer(folder).removeprefix("gitdir: ") or ".git")
    if not os.path.lexists(os.path.join(folder, "HEAD")):
        return None
    return os.path.join(folder, _pointer(os.path.join(folder, "commondir")))


def _pointer(path: str) -> str:
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return os.fsdecode(file.readline(4096).rstrip(b"\r\n"))
    return ""


def start_git(folder: str, *arguments: str) -> "Popen[bytes]":
    """Only for commands that read no file's content, which would run its filter. Raises OSError without git."""
    from subprocess import DEVNULL, PIPE, Popen

    environment = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    # Reading an index runs its file system monitor, and in a partial clone it can fetch.
    environment.update(GIT_NO_LAZY_FETCH="1", GIT_ALLOW_PROTOCOL="", GIT_FLUSH="1")
    command = ["git", "--no-pager", "-c", "core.fsmonitor=", "-C", folder, *arguments]
    return Popen(command, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment)


def ask_git(folder: str, *arguments: str) -> str | None:
    """What git prints. None if it is not installed, fails, or does not answer."""
    from subprocess import TimeoutExpired

    with suppress(OSError, TimeoutExpired), start_git(folder, *arguments) as git:
        try:
            printed = git.communicate(timeout=_WAIT_SECONDS)[0]
        finally:
            git.kill()
        return None if git.returncode else os.fsdecode(printed)
    return None
