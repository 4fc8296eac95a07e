"""Walking source trees as git sees them, and deciding which reported paths may be opened."""

import os
from collections.abc import Callable, Iterator
from operator import attrgetter

from bee.files.git import checkout_top as checkout_top
from bee.stream.problems import BeeError

PRIVATE_FOLDERS = (".git", ".bee")


def walk(
    folder: str,
    on_error: Callable[[OSError], object],
    *,
    honour_ignore: bool = True,
    on_ignored: Callable[[os.DirEntry[str]], object] = lambda _: None,
) -> Iterator[os.DirEntry[str]]:
    """Every entry below `folder`, by name, a folder before its contents. Links are listed, not entered.

    Entries have absolute paths. `.git` and `.bee` are always left out.
    """
    from bee.files.ignore import Ignore

    folder = os.path.abspath(folder)
    physical = os.path.realpath(folder)
    start, offset = os.path.join(physical, ""), len(os.path.join(folder, ""))
    ignore = Ignore(physical) if honour_ignore else None

    def listing(path: str) -> list[tuple[os.DirEntry[str], bool]]:
        try:
            entries = sorted(os.scandir(path), key=attrgetter("name"), reverse=True)
        except OSError as error:
            on_error(error)
            return []
        hidden = ignore.hidden_in(start + path[offset:] if path != folder else physical, entries) if ignore else ()
        return [(entry, entry.name in hidden) for entry in entries if entry.name not in PRIVATE_FOLDERS]

    pending = listing(folder)
    while pending:
        entry, is_hidden = pending.pop()
        if is_hidden:
            on_ignored(entry)
            continue
        yield entry
        if entry.is_dir(follow_symlinks=False):
            pending += listing(entry.path)


def is_inside(folder: str, path: str) -> bool:
    """Whether an absolute, physical `path` is `folder` or lies below it."""
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


class UntrustedPaths:
    """The rule for paths that arrive in records and reports."""

    def __init__(self, root: str) -> None:
        from bee.files.ignore import Ignore

        self._root = os.path.realpath(root)
        self._ignore = Ignore(self._root)

    def resolve(self, path: str) -> str:
        """The physical file, or BeeError with the code `not-found` or `forbidden-path`."""
        if "\0" in path:
            raise BeeError("not-found", "no such file", path)
        physical = os.path.realpath(os.path.join(self._root, path))
        if not is_inside(self._root, physical):
            raise BeeError("forbidden-path", "outside the root; choose another --root", path)
        if not os.path.lexists(physical):
            raise BeeError("not-found", "no such file below the root; check --root", path)
        parts = os.path.relpath(physical, self._root).lower().split(os.sep)
        if not os.path.isfile(physical):
            raise BeeError("forbidden-path", "not a regular file", path)
        if any(part in PRIVATE_FOLDERS for part in parts) or self._ignore.hides_file(physical):
            raise BeeError("forbidden-path", "private, or ignored by git; name it to read it", path)
        return physical
