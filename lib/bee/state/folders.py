"""Where Bee keeps things, and how it writes them."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, Literal

from bee.files.git import ask_git, checkout_top
from bee.stream.problems import BeeError

STATE_FOLDER = ".bee"


class ReadOnlyState(BeeError):
    """What can do without storing anything catches this."""

    def __init__(self, code: str, path: str) -> None:
        super().__init__(code, "it is read-only here, so nothing was stored; run this where it can be written", path)


def is_refusal(error: OSError) -> bool:
    return error.errno in (errno.EACCES, errno.EPERM, errno.EROFS)


def make_private(path: str) -> None:
    """State holds queries, and names from files that only their owner may read. A read-only checkout stays as it is."""
    with suppress(OSError):
        if (mode := stat.S_IMODE(os.stat(path).st_mode)) & 0o077:
            os.chmod(path, mode & ~0o077)


def cache_folder(name: str) -> str:
    """A folder in the user's cache that only its owner can enter. Raises OSError if there can be none.

    Where the cache is read-only, as in an agent's sandbox, one among the temporary files stands in.
    """
    base = _cache()
    try:
        os.makedirs(base, 0o700, exist_ok=True)
        if os.access(folder := _private_folder(os.path.join(base, name)), os.W_OK):
            return folder
    except OSError as error:
        if not is_refusal(error):
            raise
    return _private_folder(os.path.join(_private_folder(_stand_in_cache()), name))


def find_in_cache(name: str, file_name: str) -> str:
    """The folder that holds this file, which may have been written on the other side of a sandbox. Raises OSError."""
    if os.path.lexists(os.path.join(folder := os.path.join(_cache(), name), file_name)):
        return _private_folder(folder)
    os.lstat(os.path.join(_stand_in_cache(), name, file_name))
    return _private_folder(os.path.join(_private_folder(_stand_in_cache()), name))


def _cache() -> str:
    return os.path.abspath(os.environ.get("BEE_CACHE_DIR") or _users_folder("cache"))


def _users_folder(kind: Literal["cache", "config"]) -> str:
    base = os.environ.get(f"XDG_{kind.upper()}_HOME") or os.path.join(os.environ.get("HOME", ""), f".{kind}")
    # platformdirs would say the same, but takes as long to load as Python does to start.
    if sys.platform == "linux" and os.path.isabs(base):
        return os.path.join(base, "bee")
    import platformdirs

    try:
        return (platformdirs.user_cache_dir if kind == "cache" else platformdirs.user_config_dir)("bee", False)
    except RuntimeError:
        # A container's user may have no home. That is like a home with nothing in it, which cannot be written.
        return "/nonexistent/bee"


def _stand_in_cache() -> str:
    # Not `tempfile`, whose last resort is the working directory.
    temporary = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
    return os.path.abspath(os.path.join(temporary, f"bee-cache-{os.getuid() if hasattr(os, 'getuid') else 0}"))


def _private_folder(folder: str) -> str:
    os.makedirs(folder, 0o700, exist_ok=True)
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or (hasattr(os, "getuid") and status.st_uid != os.getuid()):
        raise PermissionError(f"{folder} is a link or belongs to another user")
    if status.st_mode & 0o077:
        os.chmod(folder, 0o700)
    return folder


def config_folder() -> str:
    return os.environ.get("BEE_CONFIG_DIR") or _users_folder("config")


def find_upwards(root: str, name: str) -> str | None:
    """`name` in the root, or above it up to the top of the checkout."""
    folder = os.path.realpath(root)
    top = checkout_top(folder) or folder
    while not os.path.lexists(path := os.path.join(folder, name)):
        if folder == top:
            return None
        folder = os.path.dirname(folder)
    return path


def find_state_folder(root: str) -> str | None:
    """The project's `.bee/`, if it has one. One that came with the checkout or leads elsewhere is refused."""
    folder = find_upwards(root, STATE_FOLDER)
    if folder is not None:
        _refuse_links(folder)
        _refuse_tracked(folder)
        if not os.access(folder, os.R_OK | os.X_OK):
            raise BeeError("unreadable", "Bee's state is private to its owner; run as that user, or chown it", folder)
        make_private(folder)
    return folder


def ensure_state_folder(root: str) -> str:
    folder = find_state_folder(root) or os.path.join(os.path.realpath(root), STATE_FOLDER)
    ignore = os.path.join(folder, ".gitignore")
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        if not os.path.exists(ignore):
            with atomic_write(ignore) as file:
                file.write(b"*\n")
    except OSError as error:
        if is_refusal(error):
            raise ReadOnlyState("unreadable", folder) from None
        raise
    return folder


def _refuse_links(folder: str) -> None:
    if os.path.islink(folder) or not os.path.isdir(folder):
        raise BeeError("unsafe-state", "a link or a file where Bee keeps its state; remove it", folder)
    for parent, folders, files in os.walk(folder):
        for name in folders + files:
            if os.path.islink(path := os.path.join(parent, name)):
                raise BeeError("unsafe-state", "a link inside Bee's state; remove it", path)


def _refuse_tracked(folder: str) -> None:
    parent = os.path.dirname(folder)
    if checkout_top(parent) and ask_git(parent, "ls-files", "--", STATE_FOLDER):
        message = "it is tracked by git, so anyone may have written it; run git rm -r --cached .bee"
        raise BeeError("unsafe-state", message, folder)


def create_beside(path: str, mode: int = 0o600) -> tuple[BinaryIO, str]:
    """A new temporary file in the folder of `path`, and its name."""
    temporary = os.path.join(os.path.dirname(path), f".bee-{os.urandom(8).hex()}.tmp")
    return open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)), temporary


@contextmanager
def atomic_write(path: str, mode: int = 0o600, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` whole, or not at all."""
    file, temporary = create_beside(path, mode)
    try:
        with file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def refuse_newer(found: int, known: int, path: str | None) -> None:
    if found > known:
        message = f"it has format version {found}, and this Bee knows {known}; upgrade Bee"
        raise BeeError("newer-format", message, path)
