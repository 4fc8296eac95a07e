"""The files and lines that an answer is about: all, those that globs choose, or those that a diff changes."""

import os
import posixpath
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from bee.coverage.model import FileCoverage
from bee.coverage.records import Reason, Unmeasured
from bee.files.globs import Globs
from bee.files.paths import endings_of, folders_of, name_of
from bee.stream.context import Context
from bee.stream.units import counted

if TYPE_CHECKING:
    from bee.coverage.checkout import Checkout
    from bee.diffs.changes import Change

# Languages that programs are written in. Shell and build scripts count only if the report has such files.
SOURCE_EXTENSIONS = """
.js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .coffee .py .pyx .rb .php .pl .pm .lua .r .jl
.c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .inl .ipp .tpp .cu .cuh .m .mm .swift .go .rs .zig .nim .d .f .f90 .adb
.java .kt .scala .groovy .clj .cljs .cljc .cs .fs .vb .razor .cshtml .dart .ex .erl .hs .ml .elm .sol
"""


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

    def excludes_file(self, file: FileCoverage) -> bool:
        return any(map(self.excludes, _spellings(file)))

    def admits_file(self, file: FileCoverage) -> bool:
        return any(map(self.includes, _spellings(file))) and not self.excludes_file(file)


def _spellings(file: FileCoverage) -> list[str]:
    return [file.path, file.written_path] if file.written_path else [file.path]


class _SourceKinds:
    """Tells which changes a report ought to have measured."""

    def __init__(self, root: str, files: list[FileCoverage]) -> None:
        self._root, self._paths = root, [file.path for file in files]
        self._extensions = {*SOURCE_EXTENSIONS.split(), *map(_extension, self._paths)}

    @cached_property
    def _folders(self) -> set[str]:
        folders = {folder for path in self._paths for folder in folders_of(path)}
        return {ending for folder in folders for ending in endings_of(folder)}

    def is_source(self, path: str, change: "Change") -> bool:
        if _extension(path) in self._extensions:
            return True
        if os.path.isfile(os.path.join(self._root, path)):
            return False
        # A submodule, or a folder that `diff -r` only names.
        is_unknown_folder = "." not in name_of(path) or os.path.isdir(os.path.join(self._root, path))
        return path in self._folders or (change == "not-in-diff" and is_unknown_folder)


class SelectedFiles(Struct):
    files: list[FileCoverage]
    # These come with a diff.
    changed_files: int | None = None
    unmeasured: list[Unmeasured] = []
    is_whole: bool = True


def changed_lines(
    context: Context, checkout: "Checkout", diff: str, files: list[FileCoverage], wanted: PathFilter
) -> SelectedFiles:
    """Cuts `files` down to the changed lines, and gives them the diff's paths."""
    from bee.coverage.matching import PathMatcher
    from bee.diffs.changes import read_changes

    changes = read_changes(context, diff)
    if changes is None:
        return SelectedFiles([], 0, is_whole=False)
    kinds = _SourceKinds(context.root, files)
    matches = PathMatcher(checkout, changes).match(files)
    selection, changed_files = SelectedFiles([]), 0
    for path, change in sorted(changes.items()):
        match = matches.get(path)
        candidates = [file for file in match.files if not wanted.excludes_file(file)] if match else []
        if not wanted.admits(path) or (match and not candidates):
            continue
        changed_files += 1
        if match and match.certain and isinstance(change, set):
            candidates[0].restrict_to(change)
            candidates[0].path = path
            selection.files.append(candidates[0])
            continue
        reason: Reason = change if isinstance(change, str) else "ambiguous" if match else "not-in-report"
        paths = sorted(file.path for file in candidates) if reason == "ambiguous" else []
        first_line = min(change) if isinstance(change, set) else None
        minor = not match and not kinds.is_source(path, change)
        selection.unmeasured.append(Unmeasured(path, reason, first_line, paths, minor=minor))
        if reason == "ambiguous":
            message = f"ambiguous match with the report's {', '.join(paths[:3])}; set --root, or --exclude a path"
            context.issue("ambiguous-path", message, path)
    selection.changed_files = changed_files
    if (
        not changed_files
        and files
        and not any(wanted.includes(path) for path in changes)
        # A glob is written for the diff's paths, and a report's may have more in front.
        and not any(wanted.includes(path) for file in files for path in endings_of(file.path))
    ):
        # A mistyped glob would pass every change.
        selection.is_whole = False
        context.issue("no-match", "--include matches no file; check it against the report's paths")
    if silent := [file.path for file in selection.files if not (file.lines and file.lines.counts()[1])]:
        what = f"the report has no data for any changed line of {counted(len(silent), 'file')}"
        context.warn("no-changed-line-data", f"{what}: comments, continued statements, or a stale report", silent[0])
    return selection


def _extension(path: str) -> str:
    name = name_of(path).lower()
    # TypeScript's declarations hold nothing that runs.
    return ".d.ts" if name.endswith((".d.ts", ".d.mts", ".d.cts")) else posixpath.splitext(name)[1] or name
