"""Which file below the root a reported path means."""

import os
import re
from collections import defaultdict
from functools import cached_property
from itertools import takewhile
from operator import eq

from bee.files.tree import UntrustedPaths, is_inside, walk
from bee.stream.problems import BeeError

_LIBRARY_FOLDER = re.compile(r"(?i)(?:site|dist)-packages|node_modules|python[\d.]+t?").fullmatch


class ReportedPaths:
    """Resolves paths of this machine, paths of another, and the partial ones of JVM and Go reports."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._untrusted = UntrustedPaths(root)

    def resolve(self, path: str) -> str:
        """The physical file, or BeeError with the code `forbidden-path`, `not-found` or `ambiguous-path`."""
        try:
            return self._untrusted.resolve(path)
        except BeeError as error:
            absolute = os.path.normpath(os.path.join(self._root, path))
            is_below = is_inside(self._root, absolute)
            if is_below and error.issue.code == "forbidden-path":
                raise
            # What lies elsewhere on this machine must not pass for a file that only shares its name.
            is_elsewhere = not is_below and (os.path.lexists(absolute) or not os.path.isabs(path))
            fitting = self._fitting(path, least=2 if is_elsewhere else 1)
            if len(fitting) == 1:
                return self._untrusted.resolve(fitting[0])
            if is_elsewhere:
                raise
        if fitting:
            names = ", ".join(fitting[:3]) + ", ..." * (len(fitting) > 3)
            raise BeeError("ambiguous-path", f"several files fit ({names}); name one to bee-pack", path)
        raise BeeError("not-found", "no file below the root fits; check --root", path)

    def _fitting(self, path: str, least: int) -> list[str]:
        """The files that share the longest ending with the path. Where both go on, a file name is not enough."""
        parts = [part for part in re.split(r"[\\/]", path) if part not in ("", ".", "..")]
        if not parts or "\0" in path:
            return []
        fold = str.lower if "\\" in path or path[1:2] == ":" else str
        # An installed package fits only its own source.
        library = max((index for index, part in enumerate(parts[:-1]) if _LIBRARY_FOLDER(part)), default=None)
        least = least if library is None else max(2, len(parts) - library - 1)
        by_length = defaultdict(list)
        for candidate in {*self._by_name.get(parts[-1].lower(), ()), *self._endings(parts)}:
            own = candidate.split("/")
            shared = sum(takewhile(bool, map(eq, map(fold, reversed(parts)), map(fold, reversed(own)))))
            if shared >= least and (shared > 1 or len(own) == 1 or len(parts) == 1):
                by_length[shared, shared == len(own) > 1].append(candidate)
        return sorted(by_length[max(by_length)]) if by_length else []

    def _endings(self, parts: list[str]) -> list[str]:
        """Endings of the path that exist. One that git ignores is refused rather than taken for another file."""
        endings = ("/".join(parts[start:]) for start in range(max(len(parts) - 32, 0), len(parts)))
        return [ending for ending in endings if os.path.isfile(os.path.join(self._root, ending))]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        start = len(os.path.join(self._root, ""))
        for entry in walk(self._root, lambda _: None):
            if entry.is_file(follow_symlinks=False):
                files[entry.name.lower()].append(entry.path[start:].replace(os.sep, "/"))
        return files
