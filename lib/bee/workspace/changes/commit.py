"""Putting new contents in place: all of them or none."""

import os
import stat
from collections.abc import Container, Sequence
from contextlib import suppress

from msgspec import Struct

from bee.stream import signals
from bee.stream.problems import BeeError
from bee.workspace.changes.journal import FORMAT_VERSION, Journal, JournalEntry, link_mark, mark_of
from bee.workspace.changes.staging import overwrite, stage, status_of


class Target(Struct):
    """One physical path. Content that is None does not exist; `mode` None means that of a new file."""

    path: str
    shown: str
    before: bytes | None = None
    status: os.stat_result | None = None
    after: bytes | None = None
    mode: int | None = None
    # For a new file without a `mode`.
    executable: bool = False
    # The file whose owner and attributes it takes, since it was moved or copied from there.
    origin: str | None = None
    # The folders that stand in its place and will be empty, innermost first.
    folders: list[str] = []
    prunes: bool = False

    @property
    def is_link(self) -> bool:
        return self.status is not None and stat.S_ISLNK(self.status.st_mode)

    @property
    def changes(self) -> bool:
        if self.status is None or self.after is None:
            return self.after != self.before
        return self.is_link or self.after != self.before or self.mode != stat.S_IMODE(self.status.st_mode)


def commit(targets: Sequence[Target], root: str, journals: str | None) -> None:
    """Write everything beside its place first, so that little can fail once the first file is replaced.

    Call it with signals held. One that comes before that moment stops it, and a later one does not.
    """
    if not targets:
        return
    # Removals go first, for a folder may take the name of a file, or a file that of a folder.
    targets = sorted(targets, key=lambda it: it.after is not None)
    name, vanishing = os.urandom(6).hex(), {folder for it in targets for folder in it.folders}
    journal = Journal(FORMAT_VERSION, root, [_entry(it, f"{name}{at}", vanishing) for at, it in enumerate(targets)])
    stored = journals and os.path.join(journals, f"{name}.json")
    pairs = list(zip(targets, journal.entries, strict=True))
    target = targets[0]
    stuck: list[str] = []
    try:
        _store(journal, stored)
        for target, entry in pairs:
            _stage(target, entry)
            if signals.caught():
                raise signals.interruption("nothing was changed")
        journal.is_placing = True
        _store(journal, stored)
        for target in targets:
            _require_unchanged(target)
        for target, entry in pairs:
            _put_in_place(target, entry)
    except BaseException as error:
        _, stuck = journal.undo()
        if stuck or isinstance(error, OSError):
            shown = ", ".join(it.shown for it in targets if it.path in stuck)
            outcome = f"could not restore {shown} (see .bee-*.tmp)" if stuck else "nothing was changed"
            reason = getattr(error, "strerror", None) or "interrupted"
            raise BeeError("unwritable", f"{reason}; {outcome}; check permissions and space", target.shown) from None
        raise
    finally:
        # Otherwise the next writer tries again.
        if not stuck:
            journal.remove_temporaries()
            _forget(stored)
    journal.prune()


def _store(journal: Journal, path: str | None) -> None:
    """A cache that is full or gone does not stop a change."""
    if path:
        try:
            journal.save(path)
        except OSError:
            _forget(path)


def _forget(path: str | None) -> None:
    if path:
        with suppress(OSError):
            os.unlink(path)


def _entry(target: Target, name: str, vanishing: Container[str]) -> JournalEntry:
    folder, missing = os.path.dirname(target.path), []
    while not os.path.isdir(folder) or folder in vanishing:
        missing += [] if folder in vanishing else [folder]
        folder = os.path.dirname(folder)
    entry = JournalEntry(target.path, os.path.join(folder, f".bee-{name}"), made_folders=missing, prunes=target.prunes)
    entry.moved_from = target.origin
    entry.removed_folders = {it: stat.S_IMODE(os.stat(it).st_mode) for it in target.folders}
    if target.is_link:
        entry.old_link, entry.old_mark = os.readlink(target.path), link_mark(target.path)
    elif target.status and target.before is not None:
        entry.old_content, entry.old_mode = target.before, stat.S_IMODE(target.status.st_mode)
        entry.old_mark = mark_of(target.before, entry.old_mode)
    return entry


def _stage(target: Target, entry: JournalEntry) -> None:
    if target.after is None:
        return
    is_file = target.status is not None and not target.is_link
    like = target.origin or (target.path if is_file else None)
    is_alike = stage(entry.staged, target.after, target.mode, like, target.executable)
    entry.new_mark = mark_of(target.after, stat.S_IMODE(os.stat(entry.staged).st_mode))
    # A new file would part this name from the file's other names, or would belong to others than the old one.
    if is_file and target.status and (target.status.st_nlink > 1 or not (is_alike or target.origin)):
        entry.new_content = target.after


def _stamp(status: os.stat_result | None) -> tuple[int, int, int, int] | None:
    return None if status is None else (status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode)


def _require_unchanged(target: Target) -> None:
    if not target.folders and _stamp(status_of(target.path)) != _stamp(target.status):
        raise BeeError("conflict", "another program changed it meanwhile; read it and try again", target.shown)


def _put_in_place(target: Target, entry: JournalEntry) -> None:
    if target.after is None:
        os.replace(target.path, entry.aside)
    elif entry.new_content is not None:
        # The staged copy makes room on the disk, and its other name says that the writing has begun.
        os.replace(entry.staged, entry.aside)
        os.truncate(entry.aside, 0)
        overwrite(target.path, target.after, target.mode)
    else:
        for folder in target.folders:
            os.rmdir(folder)
        if entry.made_folders:
            os.makedirs(entry.made_folders[0], exist_ok=True)
        os.replace(entry.staged, target.path)
