"""Which file of a report is which file of a diff.

A report's path may be absolute, from another machine, an import path or relative to a source root.
Where such a path names a file that exists below the root, that settles it; otherwise its ending does.
No source file is opened.
"""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from bee.coverage.model import FileCoverage, Origin
from bee.files.tree import is_inside

_FOREIGN = r"/|[A-Za-z]:/|\.\./|file:"


class Match(Struct):
    """The report's files that a changed file may be. It is `certain` if that is one file, and only this one."""

    files: list[FileCoverage] = []
    certain: bool = True


class _Claim(Struct):
    """The changed paths that a report's file may be."""

    paths: set[str]
    exact: bool = False
    certain: bool = True
    # Not enough for a match, but enough to make one ambiguous.
    weak: bool = False


def _name_of(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].lower()


def _ends_with(path: str, ending: str) -> bool:
    if path[1:3] == ":/":
        path, ending = path.lower(), ending.lower()
    return f"/{path}".endswith(f"/{ending}")


class Matcher:
    """`changed` holds paths from the root."""

    def __init__(self, root: str, changed: Iterable[str]) -> None:
        self._root = root
        self._changed_by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in changed:
            self._changed_by_name[_name_of(path)].append(path)

    def match(self, files: Iterable[FileCoverage]) -> dict[str, Match]:
        claims: defaultdict[str, list[tuple[FileCoverage, _Claim]]] = defaultdict(list)
        for file in files:
            if changed := self._changed_by_name.get(_name_of(file.path)):
                claim = self._claim(file, changed)
                for path in claim.paths:
                    claims[path].append((file, claim))
        matches = {}
        for path, rivals in claims.items():
            best = [it for it in rivals if it[1].exact] or [it for it in rivals if not it[1].weak] or rivals
            if len(best) > 1 or not best[0][1].weak:
                matches[path] = Match([file for file, _ in best], len(best) == 1 and best[0][1].certain)
        return matches

    def _claim(self, file: FileCoverage, changed: list[str]) -> _Claim:
        """Every report that was merged into the file must mean the same changed file."""
        claims = [self._claim_in(origin, file, changed) for origin in file.origins]
        paths = set.union(*(claim.paths for claim in claims))
        agreed = all(claim.certain and claim.paths == paths for claim in claims)
        return _Claim(
            paths,
            exact=any(claim.exact for claim in claims),
            certain=agreed and len(paths) == 1 and not file.is_ambiguous,
            weak=all(claim.weak for claim in claims),
        )

    def _claim_in(self, origin: Origin, file: FileCoverage, changed: list[str]) -> _Claim:
        path = posixpath.normpath(file.path.replace("\\", "/"))
        is_foreign = re.match(_FOREIGN, path) is not None
        roots = [] if file.is_placed or re.match(r"/|[A-Za-z]:/", path) else origin.source_roots
        names = [posixpath.normpath(root.replace("\\", "/") + "/" + path) for root in roots] or [path]
        has_prefix = bool(is_foreign or roots or origin.format == "go")
        places = {place for name in names if (place := self._place(name, origin, has_prefix))}
        if places:
            return _Claim(places.intersection(changed), exact=places == {path}, certain=len(places) == 1)
        if not roots and path in changed:
            return _Claim({path}, exact=True)
        endings = [[it for it in changed if _ends_with(name, it)] for name in names]
        longest = {max(fitting, key=len) for fitting in endings if fitting}
        if has_prefix and (longest or roots or origin.format != "go"):
            return _Claim(longest)
        below_a_source_root = {it for it in changed if _ends_with(it, path)}
        return _Claim(below_a_source_root or longest, weak=not below_a_source_root)

    def _place(self, name: str, origin: Origin, has_prefix: bool) -> str | None:
        """The existing file that the longest ending of `name` is, seen from the report's folder or one above."""
        folders = [self._root]
        folder = origin.folder
        while folder and folder != self._root and is_inside(self._root, folder):
            folders.insert(-1, folder)
            folder = os.path.dirname(folder)
        parts = [part for part in name.split("/") if part not in ("", "..")]
        for start in range(len(parts) if has_prefix else 1):
            for folder in folders:
                if os.path.isfile(place := os.path.join(folder, *parts[start:])):
                    return os.path.relpath(place, self._root).replace(os.sep, "/")
        return None
