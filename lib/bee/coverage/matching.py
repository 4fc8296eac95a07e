"""Which file of a report is which file of a diff.

A report's path may be absolute, from another machine, an import path or relative to a source root.
Where such a path names a file of the checkout, that settles it; otherwise its ending does.
"""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum

from msgspec import Struct

from bee.coverage.checkout import Checkout, full_names, has_prefix
from bee.coverage.model import FileCoverage, Origin
from bee.files.paths import PathsByEnding, endings_of, is_absolute, name_of


class PathMatch(Struct):
    """The report's files that a changed file may be. It is `certain` if that is one file, and only this one."""

    files: list[FileCoverage] = []
    certain: bool = True


class _Fit(IntEnum):
    # Not enough for a match, but enough to make one ambiguous.
    WEAK = 0
    NAME = 1
    ENDING = 2
    EXACT = 3


class _Claim(Struct):
    """The changed paths that a report's file may be."""

    paths: set[str]
    fit: _Fit = _Fit.ENDING
    certain: bool = True


class PathMatcher:
    """`changed` holds paths from the root."""

    def __init__(self, checkout: Checkout, changed: Iterable[str]) -> None:
        self._checkout, self._changed = checkout, set(changed)
        self._by_ending = PathsByEnding(self._changed)
        self._names = {name_of(path).lower() for path in self._changed}
        self._in_lower_case: defaultdict[str, list[str]] = defaultdict(list)
        for path in self._changed:
            self._in_lower_case[path.lower()].append(path)

    def match(self, files: Iterable[FileCoverage]) -> dict[str, PathMatch]:
        claims: defaultdict[str, list[tuple[FileCoverage, _Claim]]] = defaultdict(list)
        for file in files:
            if name_of(file.path).lower() in self._names:
                claim = self._claim(file)
                for path in claim.paths:
                    claims[path].append((file, claim))
        matches = {}
        for path, rivals in claims.items():
            fit = max(claim.fit for _, claim in rivals)
            best = [it for it in rivals if it[1].fit == fit]
            if len(best) > 1 or fit > _Fit.WEAK:
                matches[path] = PathMatch([file for file, _ in best], len(best) == 1 and best[0][1].certain)
        return matches

    def _claim(self, file: FileCoverage) -> _Claim:
        """Every report that was merged into the file must mean the same changed file."""
        claims = [self._claim_in(origin, file) for origin in file.origins]
        paths = set.union(*(claim.paths for claim in claims))
        agreed = all(claim.certain and claim.paths == paths for claim in claims)
        return _Claim(paths, max(claim.fit for claim in claims), agreed and len(paths) == 1 and not file.is_ambiguous)

    def _claim_in(self, origin: Origin, file: FileCoverage) -> _Claim:
        checkout, changed, names = self._checkout, self._changed, full_names(file, origin)
        if places := checkout.places(file, origin):
            return _Claim(places & changed, _Fit.EXACT if places == {file.path} else _Fit.ENDING, len(places) == 1)
        if names == [file.path] and file.path in changed:
            return _Claim({file.path}, _Fit.EXACT)
        longest = {path for name in names for path in self._longest_endings(name)}
        if has_prefix(file, origin) and (longest or origin.format != "go" or is_absolute(file.path)):
            return _Claim(longest)
        below_a_source_root = self._by_ending.ending_with(names[0], origin.format == "jacoco")
        if below_a_source_root:
            existing = checkout.fitting(names[0], origin)
            return _Claim(changed.intersection(existing or below_a_source_root), certain=len(existing) < 2)
        namesakes = checkout.namesakes(file.path, origin)
        if len(namesakes) == 1 and not checkout.fitting(file.path, origin):
            return _Claim(changed.intersection(namesakes), _Fit.NAME)
        return _Claim(longest, _Fit.WEAK)

    def _longest_endings(self, name: str) -> list[str]:
        """The longest changed path that `name` ends with. Of a Windows path, in any case."""
        for ending in endings_of(name):
            if ending in self._changed:
                return [ending]
            if name[1:3] == ":/" and (paths := self._in_lower_case.get(ending.lower())):
                return paths
        return []
