"""The source around findings, or at named places."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from bee.code.listing import Listing, Span
from bee.code.records import PackSummary
from bee.code.sources.files import read_source
from bee.code.sources.languages import language_of
from bee.code.sources.places import ReportedPaths
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Entry, Item
from bee.stream.problems import BeeError, UsageError
from bee.stream.reading import StreamReader
from bee.stream.records import Source
from bee.stream.summary import Summary

_OPEN_LISTINGS = 64
_MAX_FILE_BYTES = 256 << 20


class _Place(Struct):
    path: str
    line: int
    end_line: int
    # Whether every line is a finding, as in an uncovered range.
    whole: bool = False


def pack(context: Context, places: Sequence[str] = ()) -> Iterator[Item]:
    """Source records for each `PATH[:LINE[-LINE]]` or symbol id; with none, for the stream on standard input."""
    packer = _Packer(context)
    for place in places or ["-"]:
        with context.tolerating_faults():
            yield from packer.follow_stream() if place in STDIN_NAMES else packer.named(place)
    yield from context.finish(packer.summary)


class _Packer:
    def __init__(self, context: Context) -> None:
        self.summary = PackSummary()
        self._context = context
        self._counts = self.summary.counts
        self._shown: defaultdict[str, set[int]] = defaultdict(set)
        self._paths = ReportedPaths(context.root)
        self._resolved: dict[str, str | BeeError] = {}
        self._listing = lru_cache(_OPEN_LISTINGS)(self._read)

    def follow_stream(self) -> Iterator[Item]:
        with self._context.open("-") as stream:
            reader = StreamReader(self._context, stream)
            # Places wait for the source that an earlier bee-pack has put after their record.
            waiting: list[_Place] = []
            for item in reader:
                if isinstance(item, Entry) and isinstance(item.value, Source):
                    self._shown[item.value.path].update(range(item.value.line, _last_line(item.value) + 1))
                else:
                    yield from self._sources_for(waiting)
                    waiting = _places_in(item) if isinstance(item, Entry) else []
                yield from [item] if isinstance(item, Entry) else item.records()
            yield from self._sources_for(waiting)
        if not (self._context.upstream_summaries or self._context.issue_count or self._context.partial):
            self._context.warn("no-verdict", "the input has no summary, so it cannot vouch for the program upstream")

    def _sources_for(self, places: list[_Place]) -> Iterator[Source]:
        for place in places:
            self._counts.places += 1
            try:
                listing = self._listing(self._resolve(place.path))
                _require_line(listing, place.line)
            except BeeError as error:
                self._count_refusal(error)
                continue
            span = listing.around_all(place.line, min(place.end_line, listing.line_count))
            if listing.is_huge(span) and not place.whole:
                span = listing.around(place.line)
            yield from (self._unseen if place.whole else self._body_first)(listing, span, place.line)

    def _resolve(self, path: str) -> str:
        if path not in self._resolved:
            try:
                self._resolved[path] = self._paths.resolve(path)
            except BeeError as error:
                self._resolved[path] = error
        answer = self._resolved[path]
        if isinstance(answer, BeeError):
            raise answer.with_traceback(None)
        return answer

    def _count_refusal(self, error: BeeError) -> None:
        issue = error.issue
        if issue.code == "forbidden-path":
            self._counts.forbidden += 1
        else:
            self._counts.unresolved += 1
        # A place that means no file here is no fault of the run; a file that cannot be read is.
        is_fault = issue.code in ("unreadable", "undecodable", "changed")
        (self._context.issue if is_fault else self._context.warn)(issue.code, issue.message, issue.path, issue.line)

    def _read(self, path: str) -> Listing:
        language = language_of(path)
        if os.path.isfile(path) and os.path.getsize(path) > _MAX_FILE_BYTES:
            raise BeeError("too-large", "too large for source, at over 256 MiB", self._context.display_path(path))
        file = read_source(self._context, path, language, to_parse=False)
        if b"\0" in file.code[:8000]:
            raise BeeError("not-text", "not text; if it is UTF-16 without a BOM, name its --encoding", file.path)
        if file.problem:
            raise BeeError(file.problem.code, file.problem.message, file.path)
        return Listing(file, language)

    def named(self, place: str) -> Iterator[Source]:
        self._counts.places += 1
        try:
            sources = self._named_sources(place)
        except BeeError:
            self._counts.unresolved += 1
            raise
        yield from sources

    def _named_sources(self, place: str) -> Iterator[Source]:
        if os.path.lexists(self._located(place)):
            listing = self._named_listing(place)
            return self._unseen(listing, (1, listing.line_count), None)
        for mark in re.finditer("#", place):
            path = place[: mark.start()]
            if os.path.isfile(self._located(path)):
                listing = self._named_listing(path)
                return self._body_first(listing, _span_of_symbol(listing, place[mark.end() :]), None)
        lines = re.fullmatch(r"(?s)(.+?):([0-9]{1,18})(?::[0-9]+|(-)([0-9]{0,18}))?:?", place)
        if lines is None:
            raise BeeError("not-found", "no such file; expected PATH[:LINE[-LINE]] or an id from bee-outline", place)
        first = int(lines[2])
        if first < 1 or (lines[4] and int(lines[4]) < first):
            raise UsageError(f"expected lines such as 10 or 10-20, counted from 1, not {place!r}")
        listing = self._named_listing(lines[1])
        _require_line(listing, first)
        if not lines[3]:
            return self._body_first(listing, listing.around(first), first)
        return self._unseen(listing, (first, min(int(lines[4] or listing.line_count), listing.line_count)), None)

    def _located(self, path: str) -> str:
        """Records name paths from the root, so a path that was copied from one is looked for there first."""
        below_root = os.path.join(self._context.root, path)
        return below_root if os.path.lexists(below_root) else os.path.abspath(path)

    def _named_listing(self, path: str) -> Listing:
        listing = self._listing(self._located(path))
        if all(known.path != listing.file.path for known in self._context.inputs):
            self._context.inputs.append(listing.file.as_input())
        return listing

    def _body_first(self, listing: Listing, span: Span, focus: int | None) -> Iterator[Source]:
        decorators = listing.long_decorators(span, focus)
        yield from self._unseen(listing, (decorators[1] + 1, span[1]) if decorators else span, focus)
        for source in self._unseen(listing, decorators, focus) if decorators else ():
            source.minor = True
            yield source

    def _unseen(self, listing: Listing, span: Span, focus: int | None) -> Iterator[Source]:
        shown = self._shown[listing.file.path]
        pieces: list[list[int]] = []
        for line in range(span[0], span[1] + 1):
            if line in shown:
                continue
            if pieces and pieces[-1][1] == line - 1:
                pieces[-1][1] = line
            else:
                pieces.append([line, line])
        shown.update(range(span[0], span[1] + 1))
        for first, last in pieces:
            self._counts.sources += 1
            self._counts.lines += last - first + 1
            yield listing.source((first, last), focus)


def _last_line(source: Source) -> int:
    return min(source.end_line, source.line + source.text.count("\n"))


def _require_line(listing: Listing, line: int) -> None:
    if line > listing.line_count:
        message = f"the file ends at line {listing.line_count}; it may have changed since"
        raise BeeError("past-the-end", message, listing.file.path, line)


def _span_of_symbol(listing: Listing, local_id: str) -> Span:
    found = [it for it in listing.declarations if it.local_id == local_id]
    ending = "." + re.sub(r"::|\\", ".", local_id)
    found = found or [it for it in listing.declarations if f".{it.qualified}".endswith(ending)]
    if len(found) == 1:
        return found[0].first_line, found[0].end_line
    if found:
        message = f"{local_id} could be {', '.join(it.local_id for it in found)}; name one"
        raise BeeError("ambiguous-target", message, listing.file.path)
    if line := listing.unread_line_with(re.split(r"[(<~]", local_id)[0].rpartition(".")[2]):
        code = "syntax-error" if language_of(listing.file.path) else "unsupported"
        message = f"{local_id} may be declared here, in code that Bee cannot parse; name the line instead"
        raise BeeError(code, message, listing.file.path, line)
    raise BeeError("not-found", f"it does not declare {local_id}; bee-outline gives its ids", listing.file.path)


def _places_in(entry: Entry) -> list[_Place]:
    """Any main record can have a place, also one that jq has rebuilt."""
    if entry.minor or isinstance(entry.value, Summary):
        return []
    fields = entry.named_fields()
    if not (isinstance(fields, dict) and isinstance(path := fields.get("path"), str) and path):
        return []
    uncovered = fields.get("uncovered")
    if isinstance(uncovered, list) and uncovered:
        ranges = (it for it in uncovered if isinstance(it, list) and len(it) == 2 and all(map(_is_line, it)))
        return [_Place(path, first, max(first, last), whole=True) for first, last in ranges]
    line, end_line = fields.get("line"), fields.get("endLine")
    if not _is_line(line):
        return []
    return [_Place(path, fields["line"], max(fields["line"], fields["endLine"] if _is_line(end_line) else 0))]


def _is_line(value: Any) -> bool:
    return type(value) is int and value >= 1
