"""Putting new contents in place: all of them or none."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

from msgspec import Struct

from bee.state.folders import cache_folder, create_beside
from bee.stream.problems import BeeError

_LOCK_WAIT_SECONDS = 60
_NEW_FILE_MODE = 0o666


class Target(Struct):
    """One physical path. Content that is None does not exist; `mode` None means that of a new file."""

    path: str
    shown: str
    before: bytes | None = None
    status: os.stat_result | None = None
    after: bytes | None = None
    mode: int | None = None

    @property
    def is_link(self) -> bool:
        return self.status is not None and stat.S_ISLNK(self.status.st_mode)

    @property
    def changes(self) -> bool:
        if self.status is None or self.after is None:
            return self.after != self.before
        return self.is_link or self.after != self.before or self.mode != stat.S_IMODE(self.status.st_mode)


@contextmanager
def one_writer() -> Iterator[None]:
    """Makes this user's edits take turns. SQLite has the one portable lock that a killed process lets go of."""
    import sqlite3

    with ExitStack() as stack:
        try:
            path = os.path.join(cache_folder("locks"), "edits")
            lock = stack.enter_context(closing(sqlite3.connect(path, timeout=_LOCK_WAIT_SECONDS)))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            # Without a cache there is no lock; `commit` still looks whether a file has changed.
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise BeeError("busy", "another edit has not ended; try again") from None
        yield


def commit(targets: Sequence[Target]) -> None:
    """Write everything beside its place first, so that little can fail once the first file is replaced."""
    temporaries: dict[str, str] = {}
    undo: list[tuple[Target, Callable[[], object]]] = []
    target = None
    try:
        for target in targets:
            if target.after is not None:
                temporaries[target.path] = _stage(target, target.after, target.mode)
        for target in targets:
            _require_unchanged(target)
        # Removals go first, for a folder may take the name of a file.
        for target in sorted(targets, key=lambda it: it.after is not None):
            for step in _put_in_place(target, temporaries):
                undo.append((target, step))
    except BaseException as error:
        stuck = _roll_back(undo)
        if stuck:
            # One of them may be all that is left of a file.
            temporaries.clear()
        if target and (stuck or isinstance(error, OSError)):
            outcome = f"could not restore {', '.join(stuck)} (see .bee-*.tmp)" if stuck else "nothing was changed"
            reason = getattr(error, "strerror", None) or "interrupted"
            raise BeeError("unwritable", f"{reason}; {outcome}; check permissions and space", target.shown) from None
        raise
    finally:
        for temporary in temporaries.values():
            with suppress(OSError):
                os.unlink(temporary)


def _stage(target: Target, data: bytes, mode: int | None) -> str:
    beside = target.path
    while not os.path.isdir(os.path.dirname(beside)):
        beside = os.path.dirname(beside)
    file, temporary = create_beside(beside, _NEW_FILE_MODE if mode is None else 0o600)
    try:
        with file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.status and hasattr(os, "chown"):
            with suppress(OSError):
                os.chown(temporary, target.status.st_uid, target.status.st_gid)
        if mode is not None:
            os.chmod(temporary, mode)
    except BaseException:
        os.unlink(temporary)
        raise
    return temporary


def _stamp(status: os.stat_result | None) -> tuple[int, int, int] | None:
    return None if status is None else (status.st_ino, status.st_size, status.st_mtime_ns)


def status_of(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def _require_unchanged(target: Target) -> None:
    if _stamp(status_of(target.path)) != _stamp(target.status):
        raise BeeError("conflict", "another program changed it meanwhile; read it and try again", target.shown)


def _put_in_place(target: Target, temporaries: dict[str, str]) -> Iterator[Callable[[], object]]:
    """Takes each step, and gives the way to undo it."""
    if target.after is None or target.is_link:
        aside = os.path.join(os.path.dirname(target.path), f".bee-{os.urandom(8).hex()}.tmp")
        os.replace(target.path, aside)
        temporaries[aside] = aside
        yield partial(os.replace, aside, target.path)
    if target.after is None:
        return
    if target.status is None or target.before is None or target.is_link:
        yield from _make_folders(os.path.dirname(target.path))
        os.replace(temporaries[target.path], target.path)
        yield partial(os.unlink, target.path)
    elif target.status.st_nlink > 1:
        # A new file would part this name from the file's other names.
        yield partial(_overwrite, target.path, target.before, stat.S_IMODE(target.status.st_mode))
        _overwrite(target.path, target.after, target.mode)
    else:
        os.replace(temporaries[target.path], target.path)
        yield partial(_restore, target, target.before, stat.S_IMODE(target.status.st_mode))


def _make_folders(folder: str) -> Iterator[Callable[[], object]]:
    if not os.path.isdir(folder):
        yield from _make_folders(os.path.dirname(folder))
        os.mkdir(folder)
        yield partial(os.rmdir, folder)


def _overwrite(path: str, data: bytes, mode: int | None) -> None:
    with open(path, "r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
    if mode is not None and mode != stat.S_IMODE(os.stat(path).st_mode):
        os.chmod(path, mode)


def _restore(target: Target, data: bytes, mode: int) -> None:
    os.replace(_stage(target, data, mode), target.path)


def _roll_back(undo: list[tuple[Target, Callable[[], object]]]) -> list[str]:
    """The files that could not be brought back."""
    stuck = []
    for target, step in reversed(undo):
        try:
            step()
        except OSError:
            stuck.append(target.shown)
    return stuck
