"""What a change is about to do, stored so that it can be undone even after a kill.

The journal is written before the first temporary file and again before the first file is replaced, and is removed last.
How far the change got is read from the files themselves, so undoing can be broken off and repeated.
"""

import hashlib
import json
import os
import stat
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct, structs

from bee.files.tree import is_inside
from bee.state.folders import atomic_write, refuse_newer
from bee.workspace.changes.staging import overwrite, remove_if_there, stage, status_of

FORMAT_VERSION = 1

# `gone` is a file that was to be deleted and is, but perhaps not by us. `torn` was being written in place.
_State = Literal["untouched", "placed", "gone", "torn", "changed"]


class JournalEntry(Struct, rename="camel", omit_defaults=True):
    """One path. A mark says what is there, as `mark_of` does; None is nothing."""

    path: str
    # How the names of its temporary files start.
    scratch: str
    old_mark: str | None = None
    new_mark: str | None = None
    old_content: bytes = b""
    old_mode: int | None = None
    old_link: str | None = None
    # Only for a file that is written in place.
    new_content: bytes | None = None
    moved_from: str | None = None
    made_folders: list[str] = []
    # Those that give way to this file, with their modes. Like `made_folders`, the innermost come first.
    removed_folders: dict[str, int] = {}
    # Whether the folders that its removal leaves empty go too.
    prunes: bool = False

    @property
    def staged(self) -> str:
        return f"{self.scratch}-new.tmp"

    @property
    def aside(self) -> str:
        return f"{self.scratch}-old.tmp"

    @property
    def restored(self) -> str:
        return f"{self.scratch}-undo.tmp"


class Journal(Struct, rename="camel"):
    """The entries are in the order in which they are carried out."""

    version: int
    root: str
    entries: list[JournalEntry]
    # Until then there are only temporary files.
    is_placing: bool = False

    @classmethod
    def load(cls, path: str) -> "Journal":
        """Raises ValueError if it is damaged."""
        with open(path, "rb") as file:
            fields = json.load(file)
        if isinstance(fields, dict) and isinstance(fields.get("version"), int):
            refuse_newer(fields["version"], FORMAT_VERSION, path)
        return msgspec.convert(fields, cls)

    def save(self, path: str) -> None:
        # One rename is whole or not made, so there is never anything to restore.
        needs_contents = self.is_placing and (len(self.entries) > 1 or self.entries[0].new_content is not None)
        entries = self.entries if needs_contents else [structs.replace(it, old_content=b"") for it in self.entries]
        with atomic_write(path, durable=needs_contents) as file:
            # Not msgspec's encoder, which refuses a file name that is not UTF-8.
            file.write(json.dumps(msgspec.to_builtins(structs.replace(self, entries=entries))).encode())

    def is_carried_out(self) -> bool:
        if not self.is_placing:
            return False
        states = [_state(entry) for entry in self.entries]
        return states[-1] == "placed" or all(state in ("placed", "gone") for state in states)

    def undo(self) -> tuple[list[str], list[str]]:
        """Gives the paths that were left alone, since they have changed, and those that could not be restored."""
        states = {entry.path: _state(entry) if self.is_placing else "untouched" for entry in self.entries}
        blocked = {it.path for it in self.entries if it.new_mark is None and states[it.path] == "changed"}
        left, stuck = [], []
        was_reached = False
        for entry in reversed(self.entries):
            state = states[entry.path]
            was_reached |= state in ("placed", "torn")
            if state == "changed" or (state == "gone" and not was_reached):
                left.append(entry.path)
            # A moved file that cannot go back stays where it is.
            elif state != "untouched" and not (entry.moved_from in blocked and entry.old_mark is None):
                try:
                    left += [] if _restore(entry) else [entry.path]
                except OSError:
                    stuck.append(entry.path)
            if self.is_placing:
                _restore_folders(entry)
        return left[::-1], stuck[::-1]

    def remove_temporaries(self) -> None:
        for entry in self.entries:
            for path in (entry.staged, entry.aside, entry.restored):
                with suppress(OSError):
                    os.unlink(path)

    def prune(self) -> None:
        for entry in self.entries:
            folder = os.path.dirname(entry.path)
            with suppress(OSError):
                while entry.prunes and folder not in (self.root, os.getcwd()) and is_inside(self.root, folder):
                    os.rmdir(folder)
                    folder = os.path.dirname(folder)


def mark_of(content: bytes, mode: int) -> str:
    return f"{mode:o} {hashlib.sha256(content).hexdigest()}"


def link_mark(path: str) -> str:
    return f"-> {os.readlink(path)}"


def _state(entry: JournalEntry) -> _State:
    try:
        mark, content = _look_at(entry.path)
    except OSError:
        return "changed"
    if mark == entry.old_mark:
        return "untouched"
    if mark is None and entry.new_mark is None:
        return "placed" if os.path.lexists(entry.aside) else "gone"
    if mark == entry.new_mark and not os.path.lexists(entry.staged):
        return "placed"
    old, new = entry.old_content, entry.new_content
    if new is None or content is None or not os.path.lexists(entry.aside):
        return "changed"
    return "torn" if _is_partly(content, old, new) or _is_partly(content, new, old) else "changed"


def _is_partly(content: bytes, under: bytes, over: bytes) -> bool:
    """Whether it is what writing one text over the other leaves at some moment."""
    written = common_start(content, over)
    return content == over or (len(content) >= len(under) and content[written:] == under[written:])


def _look_at(path: str) -> tuple[str | None, bytes | None]:
    status = status_of(path)
    if status is None or stat.S_ISDIR(status.st_mode):
        return None, None
    if stat.S_ISLNK(status.st_mode):
        return link_mark(path), None
    if not stat.S_ISREG(status.st_mode):
        return "special", None
    with open(path, "rb") as file:
        content = file.read()
    return mark_of(content, stat.S_IMODE(status.st_mode)), content


def common_start(one: bytes, other: bytes) -> int:
    """How many bytes the two share at their start."""
    length, step = 0, 1 << 20
    while step:
        piece = one[length : length + step]
        if len(piece) == step and other.startswith(piece, length):
            length += step
        else:
            step //= 2
    return length


def _restore(entry: JournalEntry) -> bool:
    """False if something else has taken its place."""
    if entry.old_mark is None:
        os.unlink(entry.path)
        return True
    if entry.new_content is not None:
        overwrite(entry.path, entry.old_content, entry.old_mode)
        return True
    if entry.new_mark is None:
        if os.path.lexists(entry.path):
            return False
        os.makedirs(os.path.dirname(entry.path), exist_ok=True)
        if os.path.lexists(entry.aside):
            os.replace(entry.aside, entry.path)
            return True
    remove_if_there(entry.restored)
    if entry.old_link is None:
        stage(entry.restored, entry.old_content, entry.old_mode, entry.path if entry.new_mark else None)
    else:
        os.symlink(entry.old_link, entry.restored)
    os.replace(entry.restored, entry.path)
    return True


def _restore_folders(entry: JournalEntry) -> None:
    for folder in entry.made_folders:
        with suppress(OSError):
            os.rmdir(folder)
    for folder, mode in reversed(entry.removed_folders.items()):
        with suppress(OSError):
            os.mkdir(folder)
            os.chmod(folder, mode)
