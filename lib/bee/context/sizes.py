"""Measuring a selection of files."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from bee.context.density import Density
from bee.context.records import Estimate, EstimateCounts
from bee.context.tokens import TokenCounter, tokens_by_rule
from bee.files.tree import UntrustedPaths, walk
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Entry
from bee.stream.inputs import MAX_LINE_BYTES, Input
from bee.stream.problems import BeeError, unreadable
from bee.stream.reading import StreamReader, carry_text_verdicts
from bee.stream.records import InputFile
from bee.stream.summary import Summary
from bee.stream.units import units

_SNIFFED_BYTES = 8000
_CHUNK_BYTES = 1 << 17
_CONTROL = r"[\x01-\x06\x0e-\x19\x1c-\x1f]"


def _is_binary(source: Input) -> bool:
    """Text in another encoding is undecodable too, but has no control characters."""
    head = source.peek_text(_SNIFFED_BYTES)
    return "\0" in head or ("\ufffd" in head[:-1] and bool(re.search(_CONTROL, head)))


class MeasuredInputs:
    """The inputs of one side of an estimate, each measured once however often it is named."""

    def __init__(self, context: Context, counter: TokenCounter) -> None:
        self.estimates: list[Estimate] = []
        self.binary = 0
        # Those of the streams that were read, to be passed on.
        self.summaries: list[Entry] = []
        self._context, self._counter = context, counter
        self._is_by_rule = type(counter) is TokenCounter
        self._seen: set[str] = set()
        self._issues = context.issue_count
        self.is_whole = True

    @property
    def counts(self) -> EstimateCounts:
        return EstimateCounts(len(self.estimates), sum(it.bytes for it in self.estimates), self.binary)

    @property
    def utf16_units(self) -> int | None:
        return sum(it.utf16_units for it in self.estimates) if self.estimates or self.is_whole else None

    @property
    def tokens(self) -> int | None:
        if (total := self.utf16_units) is None:
            return None
        return tokens_by_rule(total) if self._is_by_rule else sum(it.tokens for it in self.estimates)

    def add_files(self, paths: Sequence[str]) -> "MeasuredInputs":
        for path in paths:
            with self._context.tolerating_faults():
                if os.path.isdir(path):
                    self._context.refuse_links(path)
                    self._folder(path)
                else:
                    self._file(path, named=True)
        return self._closed()

    def add_files_named_in(self, streams: Sequence[str]) -> "MeasuredInputs":
        untrusted = UntrustedPaths(self._context.root)
        for stream in streams:
            named: dict[str, None] = {}
            with self._context.tolerating_faults(), self._context.open(stream, listed=False) as source:
                named = dict.fromkeys(self._paths_in(source))
            for path in named:
                with self._context.tolerating_faults():
                    # A listing names folders beside their files.
                    if not os.path.isdir(os.path.join(self._context.root, path)):
                        self._file(untrusted.resolve(path))
        return self._closed()

    def _closed(self) -> "MeasuredInputs":
        self.is_whole = self._context.issue_count == self._issues
        self.estimates.sort(key=lambda it: (-it.tokens, -it.utf16_units, it.path))
        return self

    def _paths_in(self, source: Input) -> Iterator[str]:
        """The `path` of each record or, in a plain list, each line."""
        reader = StreamReader(self._context, source)
        lines: list[str] = []
        for item in reader:
            if not isinstance(item, Entry):
                lines += item.lines()
            elif isinstance(item.value, Summary):
                self.summaries.append(item)
            elif not isinstance(item.value, InputFile) and isinstance(fields := item.named_fields(), dict):
                yield from [path] if isinstance(path := fields.get("path"), str) and path != "-" else []
        if not (reader.counts.records or reader.counts.summaries):
            yield from filter(str.strip, lines)

    def _folder(self, folder: str) -> None:
        context = self._context
        self._seen.add(os.path.realpath(folder))
        for entry in walk(folder, lambda error: context.fail(unreadable(error, context.display_path(error.filename)))):
            path = os.path.join(folder, entry.path[len(os.path.join(os.path.abspath(folder), "")) :])
            with context.tolerating_faults():
                if entry.is_symlink() and not context.follow_links:
                    message = "a link was not measured; pass --follow-links"
                    context.warn("symbolic-link", message, context.display_path(path))
                elif os.path.isfile(path):
                    self._file(path)
                elif entry.is_symlink() and os.path.isdir(path) and os.path.realpath(path) not in self._seen:
                    self._folder(path)

    def _file(self, path: str, named: bool = False) -> None:
        context = self._context
        with context.open(path, listed=False) as source:
            if path not in STDIN_NAMES:
                physical = os.path.realpath(path) if context.follow_links else os.path.abspath(path)
                if physical in self._seen:
                    return
                self._seen.add(physical)
            if _is_binary(source):
                self.binary += 1
                if named:
                    context.warn("binary", "skipped as binary; if it is text, name its --encoding", source.path)
                return
            try:
                self.estimates.append(self._measure(source))
            except BeeError as error:
                raise source.fault(error.issue.code, error.issue.message) from None
            context.list_input(source)

    def _measure(self, source: Input) -> Estimate:
        estimate, density = Estimate(source.path, 0, 0, 0), Density()
        chunks: Iterable[str] = source.text_chunks(_CHUNK_BYTES, self._context.fail)
        if source.location is None or source.location.startswith("/dev/fd/"):
            chunks = self._carrying_verdicts(source, source.peek(9) == b'{"type":"', chunks)

        def measured() -> Iterator[str]:
            for chunk in chunks:
                estimate.utf16_units += units(chunk)
                yield chunk

        if not self._is_by_rule:
            estimate.tokens = self._counter.count_chunks(measured())
        else:
            for chunk in measured():
                density.sample(chunk)
            estimate.tokens = tokens_by_rule(estimate.utf16_units)
            estimate.dense = density.is_dense(source.path, estimate.utf16_units)
        estimate.bytes = source.size
        return estimate

    def _carrying_verdicts(self, source: Input, is_stream: bool, chunks: Iterable[str]) -> Iterator[str]:
        """What comes down a pipe is measured as text, but a failure upstream must not pass for a small input."""
        reader, pending = StreamReader(self._context, source), bytearray()

        def notice(lines: bytes) -> None:
            if not is_stream:
                carry_text_verdicts(self._context, lines)
                return
            for item in reader.items_in(lines):
                if isinstance(item, Entry) and isinstance(item.value, Summary) and item.value.worst_exit_code():
                    self.summaries.append(item)

        for chunk in chunks:
            lines, line_end, rest = chunk.encode().rpartition(b"\n")
            if line_end:
                notice(bytes(pending) + lines + line_end)
                pending.clear()
            if len(pending) < (MAX_LINE_BYTES if is_stream else _CHUNK_BYTES):
                pending += rest
            yield chunk
        if pending:
            notice(bytes(pending))
        reader.require_summary()
