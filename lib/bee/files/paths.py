"""Paths as reports and diffs write them, with no look at the disk."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

# No checkout is deeper, and the endings of a path cost the square of its depth.
_DEEPEST = 64


def forward(path: str) -> str:
    return path.replace("\\", "/")


def is_absolute(path: str) -> bool:
    return re.match(r"[/\\]|[A-Za-z]:[/\\]|file:", path) is not None


def name_of(path: str) -> str:
    return forward(path).rpartition("/")[2]


def key_of(path: str) -> str:
    """Windows paths are the same in any case and with either slash."""
    path = forward(path)
    return path.lower() if path[1:3] == ":/" else path


def endings_of(path: str) -> list[str]:
    """The longest first."""
    parts = forward(path).split("/")[-_DEEPEST:]
    return ["/".join(parts[start:]) for start in range(len(parts))]


def folders_of(path: str) -> list[str]:
    parts = forward(path).split("/")[:-1][:_DEEPEST]
    return ["/".join(parts[: end + 1]) for end in range(len(parts))]


def as_package(path: str) -> str:
    """On the JVM, a folder `org.demo` stands for the same package as `org/demo`."""
    folder, name = posixpath.split(path)
    return posixpath.join(folder.replace(".", "/"), name)


class PathsByEnding:
    """Paths with one name are indexed when that name is first asked for."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_name[name_of(path)].append(path)
        self._indexes: dict[tuple[str, bool], defaultdict[str, list[str]]] = {}

    def ending_with(self, ending: str, is_package: bool = False) -> list[str]:
        name = name_of(ending)
        if (index := self._indexes.get((name, is_package))) is None:
            index = self._indexes[name, is_package] = defaultdict(list)
            for path in self._by_name.get(name, ()):
                for it in endings_of(as_package(path) if is_package else path):
                    index[it].append(path)
        return index.get(as_package(ending) if is_package else ending, [])
