"""Finding reports among named files and in folders, and telling their formats."""

import importlib
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from bee.stream.context import STDIN_NAMES, Context
from bee.stream.inputs import Input
from bee.stream.problems import BeeError, UsageError, unreadable
from bee.stream.units import counted

T = TypeVar("T")

_NEVER_SEARCHED = {".git", ".bee", "node_modules"}


class Format(Struct, frozen=True):
    """An entry in a subject's `FORMATS`, which is all that registers a format.

    `reader` is MODULE:NAME, and is imported only when it is needed. The format is recognised by a pattern, either for
    the names of its first `xml` elements or for its `text`.
    """

    title: str
    reader: str
    xml: str = ""
    text: str = ""

    def load(self) -> Any:
        module, _, name = self.reader.partition(":")
        return getattr(importlib.import_module(module), name)


def format_of_xml(formats: Mapping[str, Format], elements: str) -> str | None:
    return next((name for name, it in formats.items() if it.xml and re.fullmatch(it.xml, elements)), None)


def titles_of(formats: Mapping[str, Format]) -> str:
    *others, last = (it.title for it in formats.values())
    return f"{', '.join(others)} or {last}"


class ReportSearch(Generic[T]):
    """Reads every named file, and every file in a named folder that is a report.

    `read` is called for each. It should hand back what it saw before a fault, under
    `Context.tolerating_faults`. `recognises` looks at the start of a file in a folder, and says yes
    to a damaged report too. `named_like` says whether a link that is not followed may hide one.
    Reports are usually ignored by git, so .gitignore plays no part.
    """

    def __init__(
        self,
        context: Context,
        noun: str,
        read: Callable[[Input], T],
        recognises: Callable[[Input], bool],
        named_like: Callable[[str], bool],
        newer_than: str | None = None,
    ) -> None:
        self.stale = 0
        self.copies = 0
        self._context, self._noun = context, noun
        self._read, self._recognises, self._named_like = read, recognises, named_like
        self._threshold = None if newer_than is None else _modified(context, newer_than)
        self._hashes: set[str] = set()
        self._seen: set[str] = set()

    def over(self, paths: Sequence[str]) -> Iterator[T]:
        """What `read` returns for each report; no paths means standard input."""
        context, found = self._context, 0
        if sum(path in STDIN_NAMES for path in paths) > 1:
            raise UsageError("standard input is named twice")
        for path in paths or ["-"]:
            if not os.path.isdir(path):
                for result in self._file(path, named=True):
                    found += 1
                    yield result
                continue
            before = found, len(self._seen), context.issue_count
            with context.tolerating_faults():
                context.refuse_links(path)
                for file in self._files_in(path, set()):
                    for result in self._file(file, named=False):
                        found += 1
                        yield result
            if before == (found, len(self._seen), context.issue_count) and not self._was_covered(path):
                message = f"no {self._noun} in this folder; check that the run wrote one here"
                context.issue("no-reports", message, context.display_path(path))
        if self.stale:
            message = f"left out {counted(self.stale, self._noun)} older than --newer-than"
            if found:
                context.warn("stale-reports", message)
            else:
                context.issue("no-reports", f"{message} and found no other; the run may not have started")

    def _was_covered(self, folder: str) -> bool:
        prefix = os.path.join(os.path.realpath(folder), "")
        return any(path.startswith(prefix) for path in self._seen)

    def _file(self, path: str, named: bool) -> Iterator[T]:
        context = self._context
        with context.tolerating_faults():
            try:
                with context.open(path, listed=False) as source:
                    if not named and not self._recognises(source):
                        return
                    if source.location and not self._is_new(source.location):
                        return
                    try:
                        result = self._read(source)
                    finally:
                        copy = not named and source.exhausted and source.sha256 in self._hashes
                        self._hashes.add(source.sha256)
                        self.copies += copy
                        if not copy:
                            context.list_input(source)
            except BeeError as error:
                # Whatever else lies in the folder is no concern, however large.
                if named or error.issue.code != "too-large" or self._named_like(path):
                    raise
                return
            if not copy:
                yield result

    def _is_new(self, path: str) -> bool:
        physical = os.path.realpath(path)
        if physical in self._seen:
            return False
        self._seen.add(physical)
        if self._threshold is not None and _modified(self._context, path) <= self._threshold:
            self.stale += 1
            return False
        return True

    def _files_in(self, folder: str, visited: set[str]) -> Iterator[str]:
        context = self._context
        visited.add(os.path.realpath(folder))
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            context.fail(unreadable(error, context.display_path(folder)))
            return
        for entry in entries:
            if entry.name in _NEVER_SEARCHED:
                continue
            unfollowed = entry.is_symlink() and not context.follow_links
            if os.path.isdir(entry.path):
                if unfollowed:
                    message = "a linked folder was not searched; pass --follow-links"
                    context.warn("symbolic-link", message, context.display_path(entry.path))
                elif os.path.realpath(entry.path) not in visited:
                    yield from self._files_in(entry.path, visited)
            elif (os.path.isfile(entry.path) and not unfollowed) or self._named_like(entry.path):
                yield entry.path


def _modified(context: Context, path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError as error:
        raise unreadable(error, context.display_path(path)) from None
