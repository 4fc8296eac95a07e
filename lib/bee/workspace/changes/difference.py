"""The record of what a change does to one file. Only the stretch that differs is looked at line by line."""

import hashlib
import io
from collections import Counter

from bee.workspace.changes.commit import Target
from bee.workspace.changes.journal import common_start
from bee.workspace.changes.limits import COMPARED_LINES
from bee.workspace.records import Action, Change


def change_of(target: Target, origin: Target | None) -> Change:
    before = (origin or target).before
    action: Action = "moved" if origin else "added" if before is None else "updated" if target.changes else "unchanged"
    old, new = _as_lines(before or b""), _as_lines(target.after or b"")
    if target.after is None:
        return Change(target.shown, "deleted", removed_lines=old.count(b"\n"))
    change = Change(target.shown, action, origin.shown if origin else None)
    start = old.rfind(b"\n", 0, common_start(old, new)) + 1
    lines, first = new.count(b"\n"), new.count(b"\n", 0, start)
    old, new = _without_common_end(old[start:], new[start:])
    change.added_lines, change.removed_lines = _added_and_removed(old, new)
    if lines and (old or new):
        change.line = min(first + 1, lines)
        change.end_line = max(change.line, first + new.count(b"\n"))
    change.raw_sha256 = hashlib.sha256(target.after).hexdigest()
    return change


def _as_lines(data: bytes) -> bytes:
    """Each with a line feed of one byte at its end."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    return data if not data or data.endswith(b"\n") else data + b"\n"


def _without_common_end(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    shared = common_start(old[::-1], new[::-1]) if old and new else 0
    if any(len(it) > shared and it[len(it) - shared - 1] != ord("\n") for it in (old, new)):
        shared = len(old) - old.find(b"\n", len(old) - shared) - 1 if shared else 0
    return old[: len(old) - shared], new[: len(new) - shared]


def _added_and_removed(old: bytes, new: bytes) -> tuple[int, int]:
    """A line that only moved is neither, unless there are too many to tell."""
    old_lines, new_lines = old.count(b"\n"), new.count(b"\n")
    kept = 0
    if old and new and old_lines <= COMPARED_LINES:
        counts = Counter(io.BytesIO(old))
        kept = (counts & Counter(filter(counts.__contains__, io.BytesIO(new)))).total()
    return new_lines - kept, old_lines - kept
