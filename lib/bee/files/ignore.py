"""What git ignores.

Each path belongs to its nearest checkout. What that tracks is never ignored, and `git check-ignore` judges the rest.
Bee reads the ignore files itself only where git has no answer: outside a checkout, where git is missing, refuses or
stalls, and inside an ignored folder that the user named.
"""

import os
import time
import weakref
from bisect import bisect_left
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from bee.files.git import ask_git, checkout_top, repository_of, start_git
from bee.files.ignore_files import IgnoreFiles

if TYPE_CHECKING:
    from selectors import BaseSelector
    from subprocess import Popen

# Every pipe holds this much, so a question never waits for an answer to be read.
_QUESTION_BYTES = 4096
# git before 2.41 can take years over a pattern with many stars. It has a second, and earns more with each path.
_PATIENCE_SECONDS = 1.0
_SECONDS_PER_PATH = 0.002


def _stop(git: "Popen[bytes]", output: "BaseSelector") -> None:
    with git, output:
        git.kill()


class _CheckIgnore:
    """A `git check-ignore` that stays for further questions. Raises OSError where it gives no answer."""

    def __init__(self, top: str) -> None:
        from selectors import EVENT_READ, DefaultSelector

        self.top, self._patience = top, _PATIENCE_SECONDS
        # With the index, it would go through all of that for each path.
        self._git = start_git(top, "check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")
        self._output = DefaultSelector()
        self.close = weakref.finalize(self, _stop, self._git, self._output)
        assert self._git.stdout
        self._output.register(self._git.stdout, EVENT_READ)

    def verdicts(self, paths: Iterable[str]) -> list[bool]:
        assert self._git.stdin and self._git.stdout
        # `./` keeps a name that starts with a colon from being taken for a pathspec's magic.
        questions = os.fsencode("".join(f"./{path}\0" for path in paths))
        answers = bytearray()
        for start in range(0, len(questions), _QUESTION_BYTES):
            self._git.stdin.write(asked := questions[start : start + _QUESTION_BYTES])
            # An answer is a file, a line, a pattern and the path.
            missing = 4 * asked.count(0)
            deadline = time.monotonic() + self._patience + asked.count(0) * _SECONDS_PER_PATH
            while missing:
                if not (self._output.select(deadline - time.monotonic()) and (part := self._git.stdout.read(1 << 16))):
                    raise OSError("git gave no answer")
                missing -= part.count(0)
                answers += part
            self._patience = min(deadline - time.monotonic(), _PATIENCE_SECONDS)
        return [pattern[:1] not in (b"", b"!") for pattern in bytes(answers).split(b"\0")[2::4]]


class _IgnoringTree:
    """A checkout, or without a `repository` a plain folder. Only what lies in `within`, or above it, is asked about."""

    def __init__(self, top: str, repository: str | None, within: str) -> None:
        self.top, self.repository, self._within = top, repository, within
        self._offset = len(os.path.join(top, ""))
        self.asks_git = repository is not None

    def prefix_of(self, folder: str) -> str:
        return "" if folder == self.top else f"{folder[self._offset :]}/".replace(os.sep, "/")

    @cached_property
    def _tracked(self) -> list[str]:
        within = self.prefix_of(self._within)
        listed = self.repository and ask_git(self.top, "ls-files", "-z", "--", f":(literal){within or '.'}")
        return sorted(listed.split("\0")[:-1]) if listed else []

    @cached_property
    def _tracked_files(self) -> set[str]:
        return set(self._tracked)

    def untracked(self, folder: str, names: dict[str, bool]) -> dict[str, bool]:
        """A folder counts as tracked if anything in it is."""
        if not (files := self._tracked_files):
            return names
        prefix = self.prefix_of(folder)
        return {
            name: is_folder
            for name, is_folder in names.items()
            if not (self._tracks_folder(prefix + name) if is_folder else prefix + name in files)
        }

    def _tracks_folder(self, path: str) -> bool:
        index = bisect_left(self._tracked, f"{path}/")
        # A submodule is tracked as one entry.
        return "".join(self._tracked[index : index + 1]).startswith(f"{path}/") or path in self._tracked_files

    @cached_property
    def files(self) -> IgnoreFiles:
        if self.repository is None:
            return IgnoreFiles(self.top, [])
        home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        chosen = ask_git(self.top, "config", "-z", "--path", "core.excludesFile")
        users = os.path.join(home, "git", "ignore") if chosen is None else os.path.join(self.top, chosen[:-1])
        any_case = ask_git(self.top, "config", "--bool", "core.ignoreCase") == "true\n"
        return IgnoreFiles(self.top, [os.path.join(self.repository, "info", "exclude"), users], any_case)


class Ignore:
    """Answers for `root` and what lies below it. Paths are absolute and physical."""

    def __init__(self, root: str) -> None:
        self._top = checkout_top(root) or root
        self._trees = {self._top: _IgnoringTree(self._top, repository_of(self._top), root)}
        self._root = root
        self._check_ignore: _CheckIgnore | None = None
        self._hidden_folders: dict[str, bool] = {}
        # A pattern names these or a folder above them. Only what is tracked there is seen.
        self._excluded_folders: dict[str, bool] = {}

    def hidden_in(self, folder: str, entries: Iterable[os.DirEntry[str]]) -> set[str]:
        """The names of the ignored entries. In a root that is itself ignored, only those that a pattern names."""
        names = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        # The listing tells what would cost a look at the disk, in each folder of a walk.
        if names.pop(".git", None) is None and (outer := self._trees.get(folder.rpartition(os.sep)[0])):
            self._trees.setdefault(folder, outer)
        return self.hidden_names(folder, names)

    def hidden_names(self, folder: str, names: dict[str, bool]) -> set[str]:
        """The same for names that need not exist, each with whether it is a folder's."""
        tree = self._tree_of(folder)
        if not tree.repository or (tree.top == self._top and self.is_root_hidden):
            return tree.files.matching(folder, names)
        return self._hidden(folder, names)

    @cached_property
    def is_root_hidden(self) -> bool:
        return self._hides_folder(self._root)

    def hides_file(self, path: str) -> bool:
        folder, name = os.path.split(path)
        return self._hides_folder(folder) or bool(self._hidden(folder, {name: False}))

    def _hides_folder(self, folder: str) -> bool:
        for parent, name, path in _steps(folder, self._hidden_folders, self._top):
            self._hidden_folders[path] = self._hidden_folders.get(parent) or bool(self._hidden(parent, {name: True}))
        return self._hidden_folders.get(folder, False)

    def _tree_of(self, folder: str) -> _IgnoringTree:
        for parent, _, path in _steps(folder, self._trees, self._top):
            repository = repository_of(path)
            self._trees[path] = _IgnoringTree(path, repository, path) if repository else self._trees[parent]
        return self._trees[folder]

    def _hidden(self, folder: str, names: dict[str, bool]) -> set[str]:
        tree = self._tree_of(folder)
        if not (names := tree.untracked(folder, names)):
            return set()
        if tree.asks_git:
            with suppress(OSError):
                return self._hidden_by_git(tree, folder, names)
            tree.asks_git = False
            self._stop_git()
        for parent, name, path in _steps(folder, self._excluded_folders, tree.top):
            is_excluded = parent != tree.top and self._excluded_folders[parent]
            self._excluded_folders[path] = is_excluded or bool(tree.files.matching(parent, {name: True}))
        return set(names) if self._excluded_folders.get(folder) else tree.files.matching(folder, names)

    def _hidden_by_git(self, tree: _IgnoringTree, folder: str, names: dict[str, bool]) -> set[str]:
        # One at a time, however many checkouts the tree holds.
        if self._check_ignore is None or self._check_ignore.top != tree.top:
            self._stop_git()
            self._check_ignore = _CheckIgnore(tree.top)
        prefix = tree.prefix_of(folder)
        verdicts = self._check_ignore.verdicts(prefix + name for name in names)
        return {name for name, is_ignored in zip(names, verdicts, strict=True) if is_ignored}

    def _stop_git(self) -> None:
        if self._check_ignore:
            self._check_ignore.close()
        self._check_ignore = None


def _steps(folder: str, known: Container[str], top: str) -> list[tuple[str, str, str]]:
    """The way down to `folder` from `top`, or from the nearest folder that is `known`: parent, name and path."""
    steps = []
    while folder != top and folder not in known:
        parent, name = os.path.split(folder)
        steps.append((parent, name, folder))
        folder = parent
    return steps[::-1]
