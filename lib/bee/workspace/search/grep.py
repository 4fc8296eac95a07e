"""grep: the lines that match, each file's first before the others.

This process walks the folders and puts the answers in order. The files go in jobs to a `Searcher` on each core.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import IO

from bee.stream.context import Context
from bee.stream.entries import Batch, Item
from bee.stream.parallel import in_parallel
from bee.stream.problems import BeeError, UsageError
from bee.workspace.paths import locate
from bee.workspace.records import GrepCounts, GrepSummary, Match
from bee.workspace.search.filters import FileFilter
from bee.workspace.search.patterns import LineMatcher
from bee.workspace.search.searcher import OutputMode, Searched, Searcher, Target

_HELD_BYTES = 16 << 20
_MOST_TIMEOUTS = 2
# So few that their answer usually fits into a pipe, and a worker need not wait until it is read.
_FILES_PER_JOB = 40
# Workers pay from about this many jobs on, or where fewer take this long.
_MANY_JOBS = 100
_ALONE_SECONDS = 0.1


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
    searcher, summary = Searcher(context, find, matcher.block_bytes, output_mode, (before, after)), GrepSummary()
    jobs = _jobs(context, selection, paths or ["."], confine)
    first = list(islice(jobs, _MANY_JOBS))
    # Standard input cannot be handed to a worker.
    alone_for = float("inf") if "-" in paths else _ALONE_SECONDS if len(first) < _MANY_JOBS else 0
    stretches = in_parallel(searcher.search, chain(first, jobs), alone_for=alone_for)
    with _Repeats() as repeats, closing(stretches):
        leads = _leads(context, stretches, selection, summary.counts, repeats)
        yield from _from_offset(chain(leads, repeats.all()), offset)
    summary.skipped = selection.skipped()
    if not (summary.counts.searched or context.issue_count):
        context.warn("no-files", "no file was searched; check the paths, globs and type")
    yield context.close(summary)


def _jobs(
    context: Context, selection: FileFilter, paths: Sequence[str], confine: bool
) -> Iterator[list[Target | BeeError]]:
    """Each file once, with the faults of the walk where it met them."""
    located = [_located(context, path, confine) for path in paths]
    named, seen = set(located), set()
    job: list[Target | BeeError] = []
    # The first jobs are small, so that a few large files are shared too.
    size = 1
    for place in located:
        if isinstance(place, BeeError):
            job.append(place)
            continue
        for path, shown in _files(context, selection, place, job.append):
            if len(located) > 1:
                if shown in seen:
                    continue
                seen.add(shown)
            job.append((path, shown, path in named))
            if len(job) >= size:
                yield job.copy()
                job.clear()
                size = min(size + 1 + size // 4, _FILES_PER_JOB)
    yield job


def _located(context: Context, path: str, confine: bool) -> str | BeeError:
    try:
        return path if path == "-" else locate(context, path, confine)
    except BeeError as error:
        return error


def _files(
    context: Context, selection: FileFilter, place: str, on_fault: Callable[[BeeError], object]
) -> Iterator[tuple[str, str]]:
    if place == "-" or not os.path.isdir(place):
        yield place, context.display_path(place)
        return
    for entry, shown in selection.entries(place, on_fault):
        if entry.is_file(follow_symlinks=False):
            yield entry.path, shown
        elif not entry.is_dir(follow_symlinks=False):
            selection.skip("link" if entry.is_symlink() else "special", shown)


class _Repeats(ExitStack):
    """The matches that follow the leads; on disk, once they are many."""

    def __init__(self) -> None:
        super().__init__()
        self._held: list[Batch] = []
        self._room = _HELD_BYTES
        self._file: IO[bytes] | None = None
        self._sizes: list[tuple[int, int]] = []

    def add(self, batch: Batch) -> None:
        self._room -= len(batch.data)
        if self._room >= 0:
            self._held.append(batch)
            return
        import tempfile

        self._file = self._file or self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._sizes.append((self._file.write(batch.data), batch.count))

    def all(self) -> Iterator[Batch]:
        yield from self._held
        if self._file:
            self._file.seek(0)
            for size, count in self._sizes:
                yield Batch(self._file.read(size), count, Match, minor=True)


def _leads(
    context: Context, stretches: Iterable[Searched], selection: FileFilter, counts: GrepCounts, repeats: _Repeats
) -> Iterator[Batch]:
    """All else that the stretches hold goes to its place meanwhile."""
    timeouts = 0
    # If a worker dies, what was found until then is still told and counted.
    with context.tolerating_faults():
        for stretch in stretches:
            counts.matches += stretch.counts.matches
            counts.files += stretch.counts.files
            counts.searched += stretch.counts.searched
            for shown in stretch.binary:
                selection.skip("binary", shown)
            if stretch.repeats:
                repeats.add(stretch.repeats)
            if stretch.leads:
                yield stretch.leads
            if fault := stretch.fault:
                with context.tolerating_faults():
                    raise fault
                timeouts += fault.issue.code == "pattern-timeout"
                if timeouts >= _MOST_TIMEOUTS:
                    context.issue("pattern-timeout", "the search was given up here", fault.issue.path)
                    return


def _from_offset(batches: Iterable[Batch], offset: int) -> Iterator[Batch]:
    for batch in batches:
        if passed := min(offset, batch.count):
            batch.data = batch.data.split(b"\n", passed)[-1]
            batch.count -= passed
            offset -= passed
        if batch.count:
            yield batch
