"""Which globs match a request's paths, without compiling the many that cannot."""

import math
import os
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from bee.files.globs import MOST_GLOB_CHARACTERS, Globs
from bee.stream.context import Context
from bee.stream.problems import UsageError

# These apply even to a request that names no path.
EVERYWHERE = frozenset({"*", "**", "**/*"})
# An index key that every request looks up. A term has no slash, so it cannot be taken for one of these keys.
EVERY_REQUEST = "/"
_FAR = math.inf, 1


@lru_cache(maxsize=4096)
def _compiled(glob: str) -> Globs:
    return Globs([glob])


def check_glob(glob: str) -> None:
    if re.search(r"(?<!\\)\\[^\W_]", glob):
        raise UsageError(f"the glob {glob!r} has a backslash between names; use forward slashes")
    if ".." in glob.split("/"):
        raise UsageError(f"the glob {glob!r} has '..'; write it from the folder that holds .bee")
    # Compiling is slow, and only brackets, braces and escapes can be malformed.
    if re.search(r"[\[{\\]", glob) or not glob.strip("./") or len(glob) > MOST_GLOB_CHARACTERS:
        _compiled(glob)


def _plain_start(glob: str) -> str:
    """A glob of names, `*` and `?` alone that matches at least what this one does."""
    return re.sub(r"[\[{\\].*", "*", glob.removeprefix("./"))


def key_of(glob: str) -> str:
    """The index key of a name that every matching path must hold."""
    names = [name for name in _plain_start(glob).split("/") if name and "*" not in name and "?" not in name]
    return f"/{names[-1]}" if names else EVERY_REQUEST


def escaped(folder: str) -> str:
    return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", folder)


def _distance(glob: str, path: str) -> tuple[float, int]:
    """How many of the path's names follow the last that the glob spells out, and then how little it spells."""
    names, reached = path.rstrip("/").split("/"), 0
    for spelled in re.split(r"[/{,}]", glob.replace("\\", "")):
        if spelled in names[reached:]:
            reached = names.index(spelled, reached) + 1
    return len(names) - reached if reached else math.inf, -len(re.sub(r"[*?/{]|,[^}]*\}", "", glob))


class RequestScope:
    """The paths of one request, relative to the project's folder. That of a folder ends in a slash."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = list(dict.fromkeys(paths))
        self._verdicts = dict.fromkeys(EVERYWHERE, True)

    def keys(self) -> list[str]:
        return sorted({EVERY_REQUEST, *(f"/{name}" for path in self.paths for name in path.split("/"))})

    def first_match(self, globs: Sequence[str]) -> str | None:
        for glob in globs:
            if glob not in self._verdicts:
                self._verdicts[glob] = self._matches(glob)
            if self._verdicts[glob]:
                return glob
        return None

    def distance(self, globs: Sequence[str]) -> tuple[float, int]:
        """Least for the globs that say most nearly where one of the paths is."""
        near = [glob for glob in globs if glob not in EVERYWHERE and self.first_match([glob])]
        pairs = ((glob, path) for glob in near for path in self.paths if _compiled(glob).matches(path))
        return min((_distance(*pair) for pair in pairs), default=_FAR)

    def _matches(self, glob: str) -> bool:
        pieces = _plain_start(glob).replace("*", "/").replace("?", "/").split("/")
        return any(all(map(path.__contains__, pieces)) and _compiled(glob).matches(path) for path in self.paths)


def from_project(project_folder: str, path: str) -> str:
    """An absolute path as the store names it. One outside the project starts with `..`."""
    relative = os.path.relpath(path, project_folder)
    if relative.split(os.sep)[0] == "..":
        relative = os.path.relpath(os.path.realpath(path), project_folder)
    return as_utf8(relative.replace(os.sep, "/"))


def as_utf8(text: str) -> str:
    """Arguments and file names can hold bytes that are no text, which neither back end can store."""
    return text.encode(errors="replace").decode()


def scope_of(context: Context, project_folder: str, paths: Iterable[str]) -> RequestScope:
    """`paths` start at the root. They need not exist: a request may be to create them."""
    inside = []
    for path in paths:
        absolute = os.path.join(context.root, path.replace("\\", "/"))
        relative = from_project(project_folder, absolute)
        if relative.split("/")[0] == "..":
            context.warn("outside-project", "outside the project, so no glob matches it", path)
        elif relative != ".":
            inside.append(relative + "/" * (absolute.endswith("/") or os.path.isdir(absolute)))
    return RequestScope(inside)
