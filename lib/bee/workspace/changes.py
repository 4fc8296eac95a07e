"""Changes to files, planned in memory and then made together."""

import hashlib
import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext

from bee.budget.output import Output
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import BeeError, UsageError, unreadable
from bee.stream.records import Source
from bee.workspace.commit import Target, commit, one_writer, status_of
from bee.workspace.paths import locate, open_regular, require_inside
from bee.workspace.records import Action, Change, ChangeCounts, ChangeSummary
from bee.workspace.textfile import TextFile

# Whatever is changed is held in memory, several times over.
_LARGEST_FILE = 256 << 20


class Mismatch(BeeError):
    """Text that was not found, or found too often. `nearest` shows the lines to look at."""

    def __init__(self, code: str, message: str, path: str, nearest: list[Source]) -> None:
        super().__init__(code, message, path, nearest[0].focus_line if nearest else None)
        self.nearest = nearest


class Plan:
    """The workspace as it would be. Each step sees those before it, and nothing is written."""

    def __init__(self, context: Context, confine: bool) -> None:
        self.context, self._confine = context, confine
        self.targets: dict[str, Target] = {}
        self._moved_from: dict[str, Target] = {}

    def target(self, path: str, *, follow: bool = True) -> Target:
        """The file that `path` leads to or, without `follow`, the link itself."""
        absolute = locate(self.context, path)
        folder, name = os.path.split(absolute)
        physical = os.path.join(os.path.realpath(folder), name)
        if follow and physical not in self.targets:
            physical = os.path.realpath(physical)
        if self._confine:
            require_inside(self.context, physical, path)
        shown = self.context.display_path(absolute)
        if path.endswith(("/", os.sep)):
            raise BeeError("not-a-file", "a folder; name a file", shown)
        if physical not in self.targets:
            self.targets[physical] = self._load(physical, shown, follow)
        return self.targets[physical]

    def _load(self, physical: str, shown: str, follow: bool) -> Target:
        try:
            status = status_of(physical)
            if status is None:
                return Target(physical, shown)
            if stat.S_ISLNK(status.st_mode) and not follow:
                return Target(physical, shown, b"", status, b"")
            with open_regular(self.context, physical) as file:
                if status.st_size > _LARGEST_FILE:
                    raise BeeError("too-large", "larger than 256 MiB; change it with a command", shown)
                data = file.read()
        except OSError as error:
            raise unreadable(error, shown) from None
        return Target(physical, shown, data, status, data, stat.S_IMODE(status.st_mode))

    def exists(self, path: str) -> bool:
        physical = os.path.realpath(locate(self.context, path))
        return self.targets[physical].after is not None if physical in self.targets else os.path.isfile(physical)

    def existing(self, path: str, *, follow: bool = True) -> Target:
        target = self.target(path, follow=follow)
        if target.after is None:
            raise BeeError("not-found", "no such file; check the path", target.shown)
        return target

    def text_of(self, target: Target) -> TextFile:
        return TextFile.decode(target.shown, target.after or b"", self.context.encoding)

    def vacant(self, path: str, force: bool) -> Target:
        target = self.target(path)
        if target.after is not None and not force:
            raise BeeError("exists", "the file exists; update it, delete it first, or pass --force", target.shown)
        return target

    def delete(self, path: str) -> None:
        target = self.existing(path, follow=False)
        target.after = None
        if target.is_link:
            target.mode = None

    def move(self, path: str, new_path: str, force: bool) -> None:
        content, name = self.existing(path), self.existing(path, follow=False)
        if self.target(new_path) is content:
            return
        new = self.vacant(new_path, force)
        new.after, new.mode = content.after, content.mode
        name.after = None
        self._moved_from[new.path] = self._moved_from.pop(name.path, name)

    def require_hashes(self, hashes: Mapping[str, str]) -> None:
        """Each file, or for the path "" the only one there was, must have a hash that starts like this."""
        for path, expected in hashes.items():
            if not re.fullmatch(r"[0-9a-fA-F]{8,64}", expected):
                raise UsageError(f"{expected!r} is not a SHA-256, nor its first 8 or more digits")
            target = self.target(path) if path else self._only_file()
            if target.before is None or not hashlib.sha256(target.before).hexdigest().startswith(expected.lower()):
                raise BeeError("conflict", "it has changed since it was read; read it again", target.shown)

    def _only_file(self) -> Target:
        files = [it for it in self.targets.values() if it.before is not None and not it.is_link]
        if len(files or self.targets) != 1:
            raise UsageError("several files would change; write --if-sha256 PATH=HASH")
        return (files or [*self.targets.values()])[0]

    def require_writable(self) -> None:
        for target in self.targets.values():
            if target.after is None or not target.changes:
                continue
            if target.status and not target.is_link and not os.access(target.path, os.W_OK):
                raise BeeError("unwritable", "the file is read-only; change its mode first", target.shown)
            folder = target.path
            while not os.path.isdir(folder := os.path.dirname(folder)):
                planned = self.targets.get(folder)
                if planned.after is not None if planned else os.path.lexists(folder):
                    raise BeeError("not-a-folder", "a file stands where its folder would be", target.shown)

    def changes(self) -> list[Change]:
        moves = {
            path: origin
            for path, origin in self._moved_from.items()
            if origin.after is None and origin.before is not None and self.targets[path].after is not None
        }
        origins = {origin.path for origin in moves.values()}
        return [
            _change(target, moves.get(path))
            for path, target in self.targets.items()
            if path not in origins and (target.before is not None or target.after is not None)
        ]


def _change(target: Target, origin: Target | None) -> Change:
    before = (origin or target).before
    action: Action = "moved" if origin else "added" if before is None else "updated" if target.changes else "unchanged"
    old, new = (_lines(data or b"") for data in (before, target.after))
    if target.after is None:
        return Change(target.shown, "deleted", removed_lines=len(old))
    start = _common_length(old, new)
    end = _common_length(old[start:][::-1], new[start:][::-1])
    change = Change(target.shown, action, origin.shown if origin else None)
    removed, added = Counter(old[start : len(old) - end]), Counter(new[start : len(new) - end])
    change.added_lines, change.removed_lines = (added - removed).total(), (removed - added).total()
    if new and (added or removed):
        change.line = min(start + 1, len(new))
        change.end_line = max(change.line, len(new) - end)
    change.raw_sha256 = hashlib.sha256(target.after).hexdigest()
    return change


def _lines(data: bytes) -> list[bytes]:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    return data.removesuffix(b"\n").split(b"\n") if data else []


def _common_length(one: list[bytes], other: list[bytes]) -> int:
    differing = (index for index, (this, that) in enumerate(zip(one, other, strict=False)) if this != that)
    return next(differing, min(len(one), len(other)))


def carry_out(
    context: Context,
    summary: ChangeSummary,
    steps: Callable[[Plan], object],
    *,
    confine: bool,
    hashes: Mapping[str, str],
    output: Output | None,
) -> Iterator[Item]:
    """Plan the steps and, unless one fails or this is a dry run, make the changes."""
    plan = Plan(context, confine)
    records: list[Change] | list[Source] = []
    try:
        with nullcontext() if summary.dry_run else one_writer():
            plan.require_hashes({path: digits for path, digits in hashes.items() if path})
            try:
                steps(plan)
            except Mismatch:
                # That the file has changed is the better explanation.
                plan.require_hashes(hashes if len(plan.targets) == 1 else {})
                raise
            plan.require_hashes(hashes)
            plan.require_writable()
            changes = plan.changes()
            _count(summary.counts, changes)
            if output:
                output.require_room_for(context.close(summary))
            if not summary.dry_run:
                commit([target for target in plan.targets.values() if target.changes])
        records = changes
    except BeeError as error:
        context.fail(error)
        summary.counts = ChangeCounts()
        records = error.nearest if isinstance(error, Mismatch) else []
    yield from records
    yield from context.finish(summary)


def _count(counts: ChangeCounts, changes: list[Change]) -> None:
    counts.files = sum(change.action != "unchanged" for change in changes)
    counts.added_lines = sum(change.added_lines for change in changes)
    counts.removed_lines = sum(change.removed_lines for change in changes)
