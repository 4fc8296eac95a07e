"""grep: the lines that match, each file's first before the others."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from typing import IO, Literal

import msgspec

from bee.stream.context import Context, open_regular
from bee.stream.entries import Item, encode
from bee.stream.inputs import MAX_LINE_BYTES, Input
from bee.stream.problems import BeeError, UsageError, unreadable
from bee.stream.units import MARKER_UNITS, abridged, clip
from bee.workspace.paths import SNIFFED, locate
from bee.workspace.records import GrepSummary, Match, PathEntry
from bee.workspace.search.filters import FileFilter
from bee.workspace.search.patterns import Hit, LineMatcher

OutputMode = Literal["content", "files_with_matches", "count"]

_LINE_UNITS = 300
_BEFORE_THE_MATCH = 60
_HELD_IN_MEMORY = 20_000
_MOST_TIMEOUTS = 2
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
# Small enough for the allocator to reuse its memory: a larger block costs page faults for every file.
_BLOCK_BYTES = 96 << 10
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def grep(
    context: Context,
    pattern: str | Sequence[str],
    paths: Sequence[str] = (),
    *,
    globs: Sequence[str] = (),
    file_type: str | None = None,
    ignore_case: bool = False,
    fixed_strings: bool = False,
    word_regexp: bool = False,
    invert_match: bool = False,
    only_matching: bool = False,
    output_mode: OutputMode = "content",
    before: int = 0,
    after: int = 0,
    honour_ignore: bool = True,
    offset: int = 0,
    confine: bool = False,
) -> Iterator[Item]:
    """Search files and folders. A file that is named is searched whatever it is."""
    selection = FileFilter(context, globs, file_type, honour_ignore)
    if invert_match and only_matching:
        raise UsageError("a line that does not match has no match to give; choose -v or -o")
    matcher = LineMatcher([pattern] if isinstance(pattern, str) else pattern, fixed_strings, ignore_case, word_regexp)
    find = matcher.misses if invert_match else matcher.parts if only_matching else matcher.hits
    search = _Search(context, find, selection, output_mode, (before, after))
    with search.repeats:
        yield from islice(chain(search.leads(paths or ["."], confine), search.repeats.all()), offset, None)
    search.summary.skipped = selection.skipped()
    if not (search.summary.counts.searched or context.issue_count):
        context.warn("no-files", "no file was searched; check the paths, globs and type")
    yield context.close(search.summary)


class _Repeats(ExitStack):
    """The matches that follow the leads; on disk, once they are many."""

    def __init__(self) -> None:
        super().__init__()
        self._held: list[Match] = []
        self._file: IO[bytes] | None = None

    def add(self, matches: list[Match]) -> None:
        self._held += matches
        if len(self._held) > _HELD_IN_MEMORY:
            import tempfile

            self._file = self._file or self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            self._file.write(encode(self._held) + b"\n")
            self._held = []

    def all(self) -> Iterator[Match]:
        if self._file:
            self._file.seek(0)
            for line in self._file:
                yield from msgspec.json.decode(line, type=list[Match])
        yield from self._held


class _Search:
    def __init__(
        self,
        context: Context,
        find: Callable[[bytes], list[Hit]],
        selection: FileFilter,
        mode: OutputMode,
        around: tuple[int, int],
    ) -> None:
        self.summary, self.repeats = GrepSummary(), _Repeats()
        self._context, self._find, self._selection = context, find, selection
        self._mode, self._around = mode, around
        self._timeouts = 0

    def leads(self, paths: Sequence[str], confine: bool) -> Iterator[Match | PathEntry]:
        seen = set()
        for path in paths:
            with self._context.tolerating_faults():
                for shown, blocks in self._files(path, confine):
                    if shown not in seen and (lead := self._search(shown, blocks)):
                        yield lead
                    if self._timeouts >= _MOST_TIMEOUTS:
                        self._context.issue("pattern-timeout", "the search was given up here", shown)
                        return
                    if len(paths) > 1:
                        seen.add(shown)

    def _files(self, path: str, confine: bool) -> Iterator[tuple[str, Iterable[bytes]]]:
        context = self._context
        if path == "-":
            with context.open(path, listed=False) as source:
                yield path, source.line_blocks(_BLOCK_BYTES, _searched_anyway)
            return
        absolute = locate(context, path, confine)
        if not os.path.isdir(absolute):
            yield context.display_path(absolute), self._blocks(absolute)
            return
        for entry, shown in self._selection.entries(absolute):
            if entry.is_file(follow_symlinks=False):
                if (blocks := self._unless_binary(entry.path, shown)) is not None:
                    yield shown, blocks
            elif not entry.is_dir(follow_symlinks=False):
                self._selection.skip("link" if entry.is_symlink() else "special", shown)

    def _unless_binary(self, path: str, shown: str) -> Iterable[bytes] | None:
        """Most files are small and UTF-8: those take three system calls and no decoding."""
        try:
            descriptor = os.open(path, _READING)
            try:
                start = os.read(descriptor, _BLOCK_BYTES)
            finally:
                os.close(descriptor)
        except OSError as error:
            self._context.fail(unreadable(error, shown))
            return None
        encoding = self._context.encoding
        is_wide = start.startswith(_WIDE_MARKS) or (encoding and "16" in encoding)
        if not is_wide and start.find(b"\0", 0, SNIFFED) >= 0:
            self._selection.skip("binary", shown)
            return None
        if is_wide or encoding or len(start) == _BLOCK_BYTES:
            return self._blocks(path)
        return (start,) if (start := start.removeprefix(codecs.BOM_UTF8)) else ()

    def _blocks(self, path: str) -> Iterator[bytes]:
        context = self._context
        with open_regular(context, path) as file:
            mark = file.read(len(codecs.BOM_UTF8))
            if context.encoding or mark.startswith(_WIDE_MARKS):
                file.seek(0)
                source = Input(file, context.display_path(path), context.encoding, context.max_bytes)
                yield from source.line_blocks(_BLOCK_BYTES, _searched_anyway)
                return
            # UTF-8 is searched as it is, which spares decoding and hashing it.
            block = mark.removeprefix(codecs.BOM_UTF8)
            while block := block + file.read(_BLOCK_BYTES):
                if len(rest := file.readline(MAX_LINE_BYTES)) == MAX_LINE_BYTES:
                    raise BeeError("line-too-long", "a line is longer than 64 MiB; split it")
                yield block + rest
                block = b""

    def _search(self, shown: str, blocks: Iterable[bytes]) -> Match | PathEntry | None:
        counts, lead, total = self.summary.counts, None, 0
        surroundings = _Surroundings(*self._around) if any(self._around) else None
        first_line, previous = 1, b""
        waiting: list[Match] = []
        try:
            for block in blocks:
                first_line += previous.count(b"\n")
                hits, previous = self._find(block), block
                total += len(hits)
                wanted = hits if self._mode == "content" else hits[: lead is None]
                matches = [_record(shown, first_line, hit) for hit in wanted]
                if surroundings:
                    surroundings.add(block, first_line, matches)
                if lead is None and matches:
                    lead = matches.pop(0)
                # They wait for a block, which may hold the lines after them.
                if waiting:
                    self.repeats.add(waiting)
                waiting = matches
            counts.searched += 1
        except OSError as error:
            self._context.fail(unreadable(error, shown))
        except BeeError as error:
            self._timeouts += error.issue.code == "pattern-timeout"
            self._context.issue(error.issue.code, error.issue.message, shown)
        if lead is None:
            return None
        self.repeats.add(waiting)
        counts.matches += total
        counts.files += 1
        lead.minor, lead.matches = False, total if total > 1 else None
        return PathEntry(shown, "file", matches=total) if self._mode == "count" else lead


def _searched_anyway(_fault: BeeError) -> None:
    """A stray byte does not keep the rest of a file from being searched."""


def _record(path: str, first_line: int, hit: Hit) -> Match:
    index, line, at = hit
    if len(line) <= _LINE_UNITS + MARKER_UNITS:
        return Match(path, first_line + index, line, minor=True)
    start = 0
    if at > 2 * _BEFORE_THE_MATCH:
        near = at - 2 * _BEFORE_THE_MATCH
        start = near + len(clip(line[near:at], _BEFORE_THE_MATCH))
    text = clip(line[start : start + _LINE_UNITS + 1], _LINE_UNITS)
    if start and len(line) - len(text) <= 2 * MARKER_UNITS:
        # Its column would be a second marker.
        return Match(path, first_line + index, line, minor=True)
    return Match(path, first_line + index, text, start + 1 if start else None, minor=True, shortened=["text"])


class _Surroundings:
    """Gives matches the lines around them, also across blocks."""

    def __init__(self, before: int, after: int) -> None:
        self._before, self._after = before, after
        self._earlier: list[bytes] = []
        self._hungry: list[Match] = []

    def add(self, block: bytes, first_line: int, matches: list[Match]) -> None:
        own = block.removesuffix(b"\n")
        own_lines = own.split(b"\n") if matches or self._hungry else own.rsplit(b"\n", self._before)
        lines = self._earlier + own_lines
        origin = first_line - len(self._earlier)
        for match in matches:
            at = match.line - origin
            match.before = _texts(match, "before", lines[max(at - self._before, 0) : at])
        for match in self._hungry + matches:
            at = match.line - origin + 1
            match.after += _texts(match, "after", lines[at + len(match.after) : at + self._after])
        self._hungry = [match for match in self._hungry + matches if len(match.after) < self._after]
        self._earlier = lines[-self._before :] if self._before else []


def _texts(match: Match, field: str, lines: list[bytes]) -> list[str]:
    texts = [
        line.removesuffix(b"\r")[: 4 * (_LINE_UNITS + MARKER_UNITS) + 4].decode(errors="replace") for line in lines
    ]
    clipped = [abridged(text, _LINE_UNITS) for text in texts]
    if clipped != texts and field not in match.shortened:
        match.shortened.append(field)
    return clipped
