"""Walking source trees as git sees them, and deciding which reported paths may be opened."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

from bee.files.wildcards import expression_of
from bee.stream.problems import BeeError

PRIVATE_FOLDERS = (".git", ".bee")


def checkout_top(folder: str) -> str | None:
    """The nearest folder at or above `folder` that holds a `.git`."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


class _Rules:
    """The patterns of one ignore file, which speak of paths below `base`."""

    def __init__(self, base: str, lines: list[str]) -> None:
        self._offset = len(os.path.join(base, ""))
        # Last first: the expression, whether it is for the whole path, only for folders, and ignores.
        self._patterns: list[tuple[str, bool, bool, bool]] = []
        for line in reversed(lines):
            ignores = not line.startswith("!")
            pattern = re.sub(r"(\\.)| +$", r"\1", line) if line.endswith(" ") else line
            pattern = pattern.removeprefix("!")
            for_folders, pattern = pattern.endswith("/"), pattern.removesuffix("/")
            if pattern and not line.startswith("#"):
                # git too lets a malformed pattern match nothing.
                with suppress(ValueError):
                    expression = expression_of(pattern.removeprefix("/"))
                    self._patterns.append((expression, "/" in pattern, for_folders, ignores))
        # Most paths match no pattern, and one look at all of them together tells so.
        self._any_name, self._any_path = (
            re.compile("|".join(it[0] for it in self._patterns if it[1] == anchored) or "(?!)").fullmatch
            for anchored in (False, True)
        )

    def decide(self, path: str, name: str, is_folder: bool) -> bool | None:
        relative = path[self._offset :].replace(os.sep, "/")
        if self._any_name(name) or self._any_path(relative):
            for expression, anchored, for_folders, ignores in self._patterns:
                if (is_folder or not for_folders) and _compiled(expression).fullmatch(relative if anchored else name):
                    return ignores
        return None


_compiled = cache(re.compile)


def _read_rules(base: str, file: str) -> list[_Rules]:
    if not os.path.isfile(file):
        return []
    try:
        with open(file, encoding="utf-8-sig", errors="surrogateescape") as lines:
            return [_Rules(base, lines.read().split("\n"))]
    except OSError:
        return []


class Ignore:
    """Answers for absolute paths what git's ignore files say, in a checkout or outside one."""

    def __init__(self, folder: str) -> None:
        folder = os.path.abspath(folder)
        top = checkout_top(folder)
        self._top = top or folder
        self._rules: dict[str, list[_Rules]] = {}
        self._general: list[_Rules] = []
        if top:
            home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
            self._general = _read_rules(top, os.path.join(top, ".git", "info", "exclude"))
            self._general += _read_rules(top, os.path.join(home, "git", "ignore"))

    def _rules_in(self, folder: str) -> list[_Rules]:
        if folder not in self._rules:
            parent = os.path.dirname(folder)
            outer = self._general if folder in (self._top, parent) else self._rules_in(parent)
            self._rules[folder] = _read_rules(folder, os.path.join(folder, ".gitignore")) + outer
        return self._rules[folder]

    def hides(self, path: str, is_folder: bool) -> bool:
        """Whether a pattern names this path itself, whatever is said of the folders above it."""
        folder, _, name = path.rpartition(os.sep)
        known = self._rules.get(folder)
        for rules in self._rules_in(os.path.dirname(path)) if known is None else known:
            decision = rules.decide(path, name, is_folder)
            if decision is not None:
                return decision
        return False

    def hides_file_or_parent(self, path: str) -> bool:
        is_folder = False
        while len(path) > len(self._top):
            if self.hides(path, is_folder):
                return True
            path, is_folder = os.path.dirname(path), True
        return False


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
    folder = os.path.abspath(folder)
    ignore = Ignore(folder) if honour_ignore else None

    def listing(path: str) -> list[os.DirEntry[str]]:
        try:
            return sorted(os.scandir(path), key=lambda entry: entry.name, reverse=True)
        except OSError as error:
            on_error(error)
            return []

    pending = listing(folder)
    while pending:
        entry = pending.pop()
        is_folder = entry.is_dir(follow_symlinks=False)
        if entry.name in PRIVATE_FOLDERS:
            continue
        if ignore and ignore.hides(entry.path, is_folder):
            on_ignored(entry)
            continue
        yield entry
        if is_folder:
            pending += listing(entry.path)


def is_inside(folder: str, path: str) -> bool:
    """Whether an absolute, physical `path` is `folder` or lies below it."""
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


class UntrustedPaths:
    """The rule for paths that arrive in records and reports."""

    def __init__(self, root: str) -> None:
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
        if any(part in PRIVATE_FOLDERS for part in parts) or self._ignore.hides_file_or_parent(physical):
            raise BeeError("forbidden-path", "private, or ignored by git; name it to read it", path)
        if not os.path.isfile(physical):
            raise BeeError("forbidden-path", "not a regular file", path)
        return physical
