"""Which files of the checkout a report's path may name. Folders are listed, but no source file is opened."""

import os
import posixpath
import re
from functools import cache, cached_property, lru_cache
from itertools import islice

from bee.coverage.model import FileCoverage, Origin
from bee.files.paths import PathsByEnding, as_package, endings_of, forward, is_absolute, name_of
from bee.files.tree import checkout_top, is_inside, walk

# The root may be no checkout at all, but a home folder.
_MOST_ENTRIES = 300_000


def full_names(file: FileCoverage, origin: Origin) -> list[str]:
    """The file's path under each of the report's source roots, or alone."""
    path = forward(file.path)
    roots = () if file.includes_source_root or is_absolute(path) else origin.source_roots
    return [posixpath.normpath(it) for it in [f"{forward(root)}/{path}" for root in roots] or [path]]


def has_prefix(file: FileCoverage, origin: Origin) -> bool:
    """Whether its full names may begin with folders that the checkout does not have."""
    under_roots = bool(origin.source_roots) and not file.includes_source_root
    return under_roots or origin.format == "go" or is_absolute(file.path) or forward(file.path).startswith("../")


class Checkout:
    """Its answers are paths from the root."""

    def __init__(self, root: str) -> None:
        self._root, self._top = root, checkout_top(root) or root
        self._folders, self._nearest = cache(self._above), cache(self._near)
        self._first_of = lru_cache(maxsize=1 << 16)(self._first_existing)

    def places(self, file: FileCoverage, origin: Origin) -> set[str]:
        """For each full name, the file that it is when seen from the report's folder or one above."""
        if file.is_from_root and (place := self._file_at(self._root, file.path)):
            return {place}
        folder, is_open = None if file.is_from_root else origin.folder, has_prefix(file, origin)
        return {place for name in full_names(file, origin) if (place := self._place(name, folder, is_open))}

    def fitting(self, path: str, origin: Origin) -> list[str]:
        """The files that end with a relative path; of several, those nearest to the report."""
        return self._nearest(forward(path), origin.folder, origin.format == "jacoco")

    def namesakes(self, path: str, origin: Origin) -> list[str]:
        """JaCoCo names a file by its package, which its folders need not spell."""
        found = self.fitting(name_of(path), origin) if origin.format == "jacoco" else []
        if len(found) == 1 and path.endswith(".java"):
            # In Java they nearly always do, so only the package's start may be missing.
            below_source_root = re.sub(r"(?s)^(?:.*/)?(?:java|src)/", "", as_package(found[0]))
            return found if below_source_root in endings_of(path) else []
        return found

    def _place(self, name: str, folder: str | None, is_open: bool) -> str | None:
        parts = name.split("/")
        # Most folders hold nothing of the name, so the reports of many runs ask the same question.
        folders = [it for it, entries in self._folders(folder) if parts[0] == ".." or not entries.isdisjoint(parts)]
        return self._first_of(name, is_open, *folders) if folders else None

    def _first_existing(self, name: str, is_open: bool, *folders: str) -> str | None:
        endings = endings_of(name.lstrip("/")) if is_open else [name]
        return next((place for ending in endings for it in folders if (place := self._file_at(it, ending))), None)

    def _above(self, folder: str | None) -> list[tuple[str, set[str]]]:
        """The report's folder and those above it, and last the root, each with the names in it."""
        folders = []
        while folder and is_inside(self._top, folder) and not is_inside(folder, self._root):
            folders.append(folder)
            folder = os.path.dirname(folder)
        return [(it, _names_in(it)) for it in [*folders, self._root]]

    def _file_at(self, folder: str, path: str) -> str | None:
        place = os.path.normpath(os.path.join(folder, path))
        return self._from_root(place) if os.path.isfile(place) and is_inside(self._top, place) else None

    def _from_root(self, path: str) -> str:
        below = path.removeprefix(os.path.join(self._root, ""))
        return (os.path.relpath(path, self._root) if below == path else below).replace(os.sep, "/")

    def _near(self, ending: str, folder: str | None, is_package: bool) -> list[str]:
        found = self._files.ending_with(ending, is_package)
        for above, _ in self._folders(folder)[:-1] if len(found) > 1 else ():
            start = self._from_root(above) + "/"
            if near := [path for path in found if path.startswith(start)]:
                return near
        return found

    @cached_property
    def _files(self) -> PathsByEnding:
        entries = islice(walk(self._root, lambda _: None), _MOST_ENTRIES)
        return PathsByEnding(self._from_root(it.path) for it in entries if not it.is_dir(follow_symlinks=False))


def _names_in(folder: str) -> set[str]:
    try:
        return set(os.listdir(folder))
    except OSError:
        return set()
