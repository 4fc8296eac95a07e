"""list_dir and find_files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

from bee.files.ignore import Ignore
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import unreadable
from bee.workspace.paths import locate_folder
from bee.workspace.records import FindSummary, ListSummary, PathEntry
from bee.workspace.search.filters import FileFilter


def list_dir(
    context: Context, path: str = ".", *, recursive: bool = False, honour_ignore: bool = True, confine: bool = False
) -> Iterator[Item]:
    """Everything in a folder, by name. What lies deeper is minor, and leaves out what git ignores."""
    folder = locate_folder(context, path, confine)
    summary = ListSummary()
    selection = FileFilter(context, honour_ignore=honour_ignore)
    for record in _tree(selection, folder) if recursive else _children(context, folder, honour_ignore):
        summary.counts.entries += 1
        yield record
    summary.skipped = selection.skipped()
    yield context.close(summary)


def _tree(selection: FileFilter, folder: str) -> Iterator[PathEntry]:
    for entry, shown in selection.entries(folder):
        record = _record(entry, shown, sized=True)
        record.minor = os.path.dirname(entry.path) != folder
        yield record


def _children(context: Context, folder: str, honour_ignore: bool) -> Iterator[PathEntry]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise unreadable(error, context.display_path(folder)) from None
    physical = os.path.realpath(folder)
    hidden = Ignore(physical).hidden_in(physical, entries) if honour_ignore else ()
    for entry in entries:
        record = _record(entry, context.display_path(entry.path), sized=True)
        record.ignored = entry.name in hidden
        yield record


def find_files(
    context: Context,
    globs: Sequence[str] = (),
    path: str = ".",
    *,
    query: str | None = None,
    file_type: str | None = None,
    include_dirs: bool = False,
    sort: Literal["path", "modified"] = "path",
    honour_ignore: bool = True,
    offset: int = 0,
    confine: bool = False,
) -> Iterator[Item]:
    """Files and links below `path`. Each word of `query` must be in the path, in any letter case."""
    folder = locate_folder(context, path, confine)
    summary = FindSummary()
    selection = FileFilter(context, globs, file_type, honour_ignore)
    found = selection.entries(folder)
    if not include_dirs:
        found = (pair for pair in found if not pair[0].is_dir(follow_symlinks=False))
    if words := (query or "").casefold().split():
        found = (pair for pair in found if all(word in pair[1].casefold() for word in words))
    for entry, shown in sorted(found, key=lambda pair: -_modified(pair[0])) if sort == "modified" else found:
        summary.counts.entries += 1
        if summary.counts.entries > offset:
            yield _record(entry, shown, sized=False)
    summary.skipped = selection.skipped()
    yield context.close(summary)


def _modified(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat(follow_symlinks=False).st_mtime_ns
    except OSError:
        return 0


def _record(entry: os.DirEntry[str], shown: str, sized: bool) -> PathEntry:
    if entry.is_file(follow_symlinks=False):
        record = PathEntry(shown, "file")
    else:
        record = PathEntry(shown, "link" if entry.is_symlink() else "folder" if entry.is_dir() else "other")
    if sized or record.kind == "link":
        # It may be gone by now; it was there when the folder was read.
        with suppress(OSError):
            record.bytes = entry.stat().st_size if record.kind == "file" else None
            record.target = os.readlink(entry.path) if record.kind == "link" else None
    return record
