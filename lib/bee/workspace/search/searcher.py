"""From files to the encoded records of their matches. A worker does this, so it only reads its context."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct, field

from bee.stream.context import Context, open_regular
from bee.stream.entries import Batch, batch_of
from bee.stream.inputs import MAX_LINE_BYTES, Input
from bee.stream.problems import BeeError, unreadable
from bee.stream.units import MARKER_UNITS, abridged, clip
from bee.workspace.paths import SNIFFED
from bee.workspace.records import GrepCounts, Match, PathEntry
from bee.workspace.search.patterns import Hit

OutputMode = Literal["content", "files_with_matches", "count"]
# A file's path, its name in records, and whether the user named it.
Target = tuple[str, str, bool]

_LINE_UNITS = 300
_BEFORE_THE_MATCH = 60
_REPEATS_AT_ONCE = 400
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Searched(Struct):
    """What a stretch of the search gave. It ends at a fault."""

    # Each file's first match, and its others.
    leads: Batch | None = None
    repeats: Batch | None = None
    counts: GrepCounts = field(default_factory=GrepCounts)
    binary: list[str] = []
    fault: BeeError | None = None


class _BareRepeat(Struct, tag_field="type", tag="match", gc=False):
    """Gives the line of a minor Match with nothing optional, in a third of the time."""

    path: str
    line: int
    text: str
    minor: bool = True


class Searcher:
    def __init__(
        self,
        context: Context,
        find: Callable[[bytes], list[Hit]],
        block_bytes: int,
        mode: OutputMode,
        around: tuple[int, int],
    ) -> None:
        self._context, self._find, self._block_bytes, self._mode = context, find, block_bytes, mode
        self._around = around if any(around) else None
        self._stretch = Searched()
        self._leads: list[Match | PathEntry] = []
        self._repeats: list[Match | _BareRepeat] = []

    def search(self, targets: Iterable[Target | BeeError]) -> Iterator[Searched]:
        """A fault among the targets is given back in its turn."""
        for target in targets:
            if isinstance(target, BeeError):
                yield self._end_stretch(target)
            else:
                yield from self._search_file(*target)
        yield self._end_stretch()

    def _end_stretch(self, fault: BeeError | None = None) -> Searched:
        stretch, self._stretch = self._stretch, Searched()
        stretch.leads = batch_of(self._leads, type(self._leads[0])) if self._leads else None
        stretch.repeats = batch_of(self._repeats, Match, minor=True) if self._repeats else None
        stretch.fault, self._leads, self._repeats = fault, [], []
        return stretch

    def _search_file(self, path: str, shown: str, is_named: bool) -> Iterator[Searched]:
        lead, total, fault = None, 0, None
        surroundings = _Surroundings(*self._around) if self._around else None
        first_line, previous = 1, b""
        # They wait for the next block, which may hold the lines after them.
        waiting: Sequence[Match | _BareRepeat] = ()
        try:
            if (blocks := self._blocks(path) if is_named else self._unless_binary(path)) is None:
                self._stretch.binary.append(shown)
                return
            for block in blocks:
                first_line += previous.count(b"\n")
                hits, previous = self._find(block), block
                if not (hits or surroundings):
                    continue
                total += len(hits)
                leading = [_record(shown, first_line, *hits[0])] if hits and lead is None else []
                others = hits[len(leading) :] if self._mode == "content" else []
                self._repeats += waiting
                if surroundings:
                    waiting = matches = [_record(shown, first_line, *hit) for hit in others]
                    surroundings.add(block, first_line, leading + matches)
                elif others:
                    self._repeats += _repeats(shown, first_line, others)
                lead = leading[0] if leading else lead
                if len(self._repeats) >= _REPEATS_AT_ONCE:
                    yield self._end_stretch()
            self._stretch.counts.searched += 1
        except OSError as error:
            fault = unreadable(error, shown)
        except BeeError as error:
            fault = BeeError(error.issue.code, error.issue.message, shown)
        if lead:
            self._stretch.counts.matches += total
            self._stretch.counts.files += 1
            lead.minor, lead.matches = False, total if total > 1 else None
            self._leads.append(PathEntry(shown, "file", matches=total) if self._mode == "count" else lead)
            self._repeats += waiting
        if fault:
            yield self._end_stretch(fault)

    def _unless_binary(self, path: str) -> Iterable[bytes] | None:
        """Most files are small and UTF-8: those take three system calls and no decoding."""
        descriptor = os.open(path, _READING)
        try:
            start = os.read(descriptor, self._block_bytes)
        finally:
            os.close(descriptor)
        encoding = self._context.encoding
        is_wide = start.startswith(_WIDE_MARKS) or (encoding and "16" in encoding)
        if not is_wide and start.find(b"\0", 0, SNIFFED) >= 0:
            return None
        if is_wide or encoding or len(start) == self._block_bytes or len(start) > self._context.max_bytes:
            return self._blocks(path)
        return (start,) if (start := start.removeprefix(codecs.BOM_UTF8)) else ()

    def _blocks(self, path: str) -> Iterator[bytes]:
        context = self._context
        if path == "-":
            with context.open(path, listed=False) as source:
                yield from source.line_blocks(self._block_bytes, _searched_anyway)
            return
        with open_regular(context, path) as file:
            mark = file.read(len(codecs.BOM_UTF8))
            if context.encoding or mark.startswith(_WIDE_MARKS):
                file.seek(0)
                source = Input(file, context.display_path(path), context.encoding, context.max_bytes)
                yield from source.line_blocks(self._block_bytes, _searched_anyway)
                return
            # UTF-8 is searched as it is, which spares decoding and hashing it.
            block = mark.removeprefix(codecs.BOM_UTF8)
            while block := block + file.read(self._block_bytes):
                if len(rest := file.readline(MAX_LINE_BYTES)) == MAX_LINE_BYTES:
                    raise BeeError("line-too-long", "a line is longer than 64 MiB; split it")
                yield block + rest
                block = b""


def _searched_anyway(_fault: BeeError) -> None:
    """A stray byte does not keep the rest of a file from being searched."""


def _repeats(path: str, first_line: int, hits: list[Hit]) -> list[Match | _BareRepeat]:
    return [
        _BareRepeat(path, first_line + index, line)
        if len(line) <= _LINE_UNITS
        else _record(path, first_line, index, line, at)
        for index, line, at in hits
    ]


def _record(path: str, first_line: int, index: int, line: str, at: int) -> Match:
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
