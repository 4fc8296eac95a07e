"""Changes to files, planned in memory and then made together."""

import hashlib
import os
import re
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack

from bee.stream import signals
from bee.stream.context import Context, open_regular
from bee.stream.entries import Item
from bee.stream.problems import BeeError, UsageError, unreadable
from bee.stream.records import Source
from bee.stream.summary import Rehearsal, no_rehearsal
from bee.workspace.changes import limits
from bee.workspace.changes.commit import Target, commit
from bee.workspace.changes.difference import change_of
from bee.workspace.changes.recovery import Recovery, one_writer
from bee.workspace.changes.staging import status_of
from bee.workspace.changes.textfile import TextFile
from bee.workspace.paths import locate, require_inside
from bee.workspace.records import Change, ChangeCounts, ChangeSummary

# For the warning that a killed change was cleared up.
_RECOVERY_UNITS = 300


class Mismatch(BeeError):
    """Text that was not found, or found too often. `nearest` shows the lines to look at."""

    def __init__(self, code: str, message: str, path: str, nearest: list[Source]) -> None:
        super().__init__(code, message, path, nearest[0].focus_line if nearest else None)
        self.nearest = nearest


class ChangePlan:
    """The workspace as it would be. Each step sees those before it, and nothing is written."""

    def __init__(self, context: Context, confine: bool, recovery: Recovery) -> None:
        self.context, self._confine, self._recovery = context, confine, recovery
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
        self._recovery.settle(physical)
        try:
            status = status_of(physical)
            if status is None:
                return Target(physical, shown)
            if stat.S_ISLNK(status.st_mode) and not follow:
                return Target(physical, shown, b"", status, b"")
            if stat.S_ISDIR(status.st_mode) and (folders := self._emptied(physical)):
                return Target(physical, shown, folders=folders)
            with open_regular(self.context, physical) as file:
                limits.require_file_size(status.st_size, shown)
                data = file.read()
        except OSError as error:
            raise unreadable(error, shown) from None
        return Target(physical, shown, data, status, data, stat.S_IMODE(status.st_mode))

    def _emptied(self, folder: str) -> list[str]:
        """It and the folders in it, innermost first, if it holds files and they are all deleted."""
        folders, has_files = [], False
        for parent, inner, files in os.walk(folder):
            paths = [os.path.join(parent, name) for name in files + inner]
            for path in (it for it in paths if os.path.islink(it) or not os.path.isdir(it)):
                if path not in self.targets or self.targets[path].after is not None:
                    return []
                has_files = True
            folders.append(parent)
        return folders[::-1] if has_files else []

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

    def delete(self, path: str, *, prunes: bool = False) -> Target:
        """With `prunes`, the folders that it leaves empty go too."""
        target = self.existing(path, follow=False)
        target.after, target.prunes = None, prunes
        if target.is_link:
            target.mode = None
        return target

    def note_move(self, old: Target, new: Target) -> None:
        self._moved_from[new.path] = self._moved_from.pop(old.path, old)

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
            limits.require_file_size(len(target.after), target.shown)
            if target.status and not target.is_link and not os.access(target.path, os.W_OK):
                raise BeeError("unwritable", "the file is read-only; change its mode first", target.shown)
            folder = target.path
            while folder != (folder := os.path.dirname(folder)):
                planned = self.targets.get(folder)
                if planned.after is not None if planned else os.path.lexists(folder) and not os.path.isdir(folder):
                    raise BeeError("not-a-folder", "a file stands where its folder would be", target.shown)

    def changes(self) -> list[Change]:
        moves = {
            path: origin
            for path, origin in self._moved_from.items()
            if origin.after is None and origin.before is not None and self.targets[path].after is not None
        }
        origins = {origin.path for origin in moves.values()}
        return [
            change_of(target, moves.get(path))
            for path, target in self.targets.items()
            if path not in origins and (target.before is not None or target.after is not None)
        ]


def carry_out(
    context: Context,
    summary: ChangeSummary,
    steps: Callable[[ChangePlan], object],
    *,
    confine: bool,
    hashes: Mapping[str, str],
    rehearse: Rehearsal = no_rehearsal,
) -> Iterator[Item]:
    """Plan the steps and, unless one fails or this is a dry run, make the changes."""
    records: list[Change] | list[Source] = []
    try:
        with ExitStack() as stack:
            journals = None if summary.dry_run else stack.enter_context(one_writer())
            recovery = Recovery(context, journals, lambda: rehearse(context.close(summary), _RECOVERY_UNITS))
            recovery.settle(context.root)
            plan = ChangePlan(context, confine, recovery)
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
            rehearse(context.close(summary))
            if not summary.dry_run:
                stack.enter_context(signals.held(until_printed=True))
                commit([target for target in plan.targets.values() if target.changes], context.root, journals)
        records = changes
    except (BeeError, MemoryError) as error:
        context.fail(error if isinstance(error, BeeError) else limits.too_large("there is not enough memory"))
        summary.counts = ChangeCounts()
        records = error.nearest if isinstance(error, Mismatch) else []
    yield from records
    yield from context.finish(summary)


def _count(counts: ChangeCounts, changes: list[Change]) -> None:
    counts.files = sum(change.action != "unchanged" for change in changes)
    counts.added_lines = sum(change.added_lines for change in changes)
    counts.removed_lines = sum(change.removed_lines for change in changes)
