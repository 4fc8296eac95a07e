"""The files and lines that an answer is about: all, those that globs choose, or those that a diff changes."""

import os
import posixpath
from collections.abc import Sequence

from msgspec import Struct

from bee.coverage.model import FileCoverage
from bee.coverage.records import Reason, Unmeasured
from bee.files.globs import Globs
from bee.stream.context import Context
from bee.stream.units import counted


class PathFilter:
    def __init__(self, include: Sequence[str], exclude: Sequence[str]) -> None:
        self._include, self._exclude = Globs(include), Globs(exclude)

    def __bool__(self) -> bool:
        return bool(self._include or self._exclude)

    def excludes(self, path: str) -> bool:
        return self._exclude.matches(path.replace("\\", "/").lstrip("/"))

    def includes(self, path: str) -> bool:
        return not self._include or self._include.matches(path.replace("\\", "/").lstrip("/"))

    def admits(self, path: str) -> bool:
        return self.includes(path) and not self.excludes(path)


class Selection(Struct):
    files: list[FileCoverage]
    # These come with a diff.
    changed_files: int | None = None
    unmeasured: list[Unmeasured] = []
    is_whole: bool = True


def changed_lines(context: Context, diff: str, files: list[FileCoverage], wanted: PathFilter) -> Selection:
    """Cuts `files` down to the changed lines, and gives them the diff's paths."""
    from bee.coverage.matching import Matcher

    changes = _read_diff(context, diff)
    if changes is None:
        return Selection([], 0, is_whole=False)
    extensions = {_extension(file.path) for file in files}
    matches = Matcher(context.root, changes).match(files)
    selection, changed_files = Selection([]), 0
    for path, lines in sorted(changes.items()):
        match = matches.get(path)
        candidates = [file for file in match.files if not wanted.excludes(file.path)] if match else []
        if not wanted.admits(path) or (match and not candidates):
            continue
        changed_files += 1
        if match and lines and match.certain:
            candidates[0].restrict_to(lines)
            candidates[0].path = path
            selection.files.append(candidates[0])
            continue
        reason: Reason = "binary" if not lines else "ambiguous" if match else "not-in-report"
        paths = sorted(file.path for file in candidates) if reason == "ambiguous" else []
        minor = _extension(path) not in extensions
        selection.unmeasured.append(Unmeasured(path, reason, min(lines or [0]) or None, paths, minor=minor))
        if reason == "ambiguous":
            message = f"ambiguous match with the report's {', '.join(paths[:3])}; set --root, or --exclude a path"
            context.issue("ambiguous-path", message, path)
    selection.changed_files = changed_files
    if (
        not changed_files
        and files
        and not any(wanted.includes(path) for path in changes)
        and not any(wanted.includes(path) for file in files for path in _endings(file.path))
    ):
        # A mistyped glob would pass every change.
        selection.is_whole = False
        context.issue("no-match", "--include matches no file; check it against the report's paths")
    if silent := [file.path for file in selection.files if not (file.lines and file.lines.counts()[1])]:
        what = f"the report has no data for any changed line of {counted(len(silent), 'file')}"
        context.warn("no-changed-line-data", f"{what}: comments, continued statements, or a stale report", silent[0])
    return selection


def _endings(path: str) -> list[str]:
    """A glob is written for the diff's paths, and a report's may have more in front."""
    parts = path.replace("\\", "/").split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _extension(path: str) -> str:
    name = path.replace("\\", "/").rpartition("/")[2]
    return (posixpath.splitext(name)[1] or name).lower()


def _read_diff(context: Context, diff: str) -> dict[str, set[int] | None] | None:
    from bee.coverage.diff import read_changes

    with context.tolerating_faults(), context.open(diff) as source:
        changes = read_changes(source)
        if changes is None and not context.partial:
            message = "the diff is empty, so its producer may have failed; --partial accepts this"
            raise source.fault("empty-input", message)
        return _from_root(context, changes or {})
    return None


def _from_root(context: Context, changes: dict[str, set[int] | None]) -> dict[str, set[int] | None]:
    """git names files from the top of the checkout, which may lie above the root."""
    from bee.files.tree import checkout_top

    top = checkout_top(context.root) or context.root

    def from_root(path: str) -> str:
        at_top = os.path.join(top, path)
        is_from_top = at_top.startswith(os.path.join(context.root, "")) or os.path.lexists(at_top)
        if top == context.root or os.path.isabs(path) or not is_from_top:
            return context.reported_path(path)
        return os.path.relpath(at_top, context.root).replace(os.sep, "/")

    return {from_root(path): lines for path, lines in changes.items()}
