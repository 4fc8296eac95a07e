"""From a command's items to the bytes that it prints."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from bee.stream.entries import Batch, Entry, Item, TextChunk, entry_of
from bee.stream.forms import DocumentForm, Form, GithubForm, TextForm
from bee.stream.problems import INVALID_USAGE, BudgetTooSmall, Issue
from bee.stream.summary import Summary

if TYPE_CHECKING:
    from bee.budget.cut import Cut
    from bee.state.cuts import StreamSaver

DEFAULT_BUDGET = 16_000
LEAST_BUDGET = 256


class Bounds(Struct):
    budget: int | None = None
    limit: int | None = None
    # Whether the uncut stream may be kept for bee-recall.
    save: bool = True
    budget_flag: str = "--budget"


class Output:
    """Prints one stream in one form, within bounds.

    `summary` is the last summary as printed, with its receipt, once `write` has returned.
    """

    def __init__(self, form: Form, bounds: Bounds) -> None:
        self.form, self.bounds = form, bounds
        self.summary = Summary()
        self.printed: list[Entry] = []
        self.is_bounded = bounds.budget is not None or bounds.limit is not None
        # Set these before the first item.
        self.paging = False
        # The root for the paths in findings, if a cut is to use the readers of console output.
        self.readers_root: str | None = None
        self._input_encoding: str | None = None
        self._saves_input = False
        self._raw_parts: list[tuple[int, int, int]] = []
        # Summaries after raw output, which are saved only if a record follows them.
        self._unsaved = b""
        self._cut: Cut | None = None
        self._saver: StreamSaver | None = None

    def save_input_instead(self, encoding: str | None) -> Callable[[bytes], None]:
        """For a filter: what a recall gives back is what is passed to the returned function."""
        self._saves_input, self._input_encoding = True, encoding
        return self._the_saver().write if self.is_bounded else lambda _: None

    def require_room_for(self, summary: Summary, spare: int = 0) -> None:
        """Raise BudgetTooSmall now, before anything is changed, if this summary would not fit."""
        if self.bounds.budget is not None:
            needed = self._the_cut().needed_for(entry_of(summary)) + spare
            if needed > self.bounds.budget:
                raise BudgetTooSmall(needed + len(str(needed)))

    def write(self, items: Iterable[Item], sink: Callable[[bytes], object]) -> None:
        """The last item must be a summary."""
        try:
            entries = self._within_bounds(items) if self.is_bounded else self._all(items)
            for piece in self.form.render(entries):
                sink(piece)
        finally:
            if self._saver:
                self._saver.discard()

    def _all(self, items: Iterable[Item]) -> Iterator[Entry]:
        for item in items:
            if isinstance(item, TextChunk):
                yield from map(entry_of, item.records())
                continue
            if isinstance(item, Batch):
                yield from item.entries(item.lines())
                continue
            entry = item if isinstance(item, Entry) else entry_of(item)
            if isinstance(entry.value, Summary):
                self.summary = entry.value
            yield entry

    def _within_bounds(self, items: Iterable[Item]) -> list[Entry]:
        from bee.state.cuts import SavedCut

        saver = self._the_saver()
        for item in items:
            piece = item if isinstance(item, Entry | TextChunk | Batch) else entry_of(item)
            if isinstance(piece, Entry) and isinstance(piece.value, Summary):
                self.summary = piece.value
            if not self._saves_input:
                self._save(saver, piece)
            self._the_cut().add(piece)
        saved = SavedCut(exit_code=self.summary.exit_code, encoding=self._input_encoding, raw_parts=self._raw_parts)
        try:
            if any(issue.code == "budget-too-small" for issue in self.summary.issues) and not self._saves_input:
                self.printed = [self._minimal(self.summary)]
            else:
                self.printed = self._the_cut().finish(saver, saved)
        except BudgetTooSmall as error:
            self.printed = [self._minimal(Summary(self.summary.command, issues=[error.issue]))]
        assert isinstance(self.printed[-1].value, Summary)
        self.summary = self.printed[-1].value
        return self.printed

    def _save(self, saver: "StreamSaver", piece: Entry | TextChunk | Batch) -> None:
        parts = self._raw_parts
        follows_raw = bool(parts) and parts[-1][1] == saver.size
        if isinstance(piece, Entry) and follows_raw and isinstance(piece.value, Summary):
            self._unsaved += piece.line + b"\n"
            return
        saver.write(self._unsaved)
        if isinstance(piece, Entry):
            saver.write(piece.line + b"\n")
        elif isinstance(piece, Batch):
            saver.write(piece.data)
        else:
            start, _, first_line = (
                parts.pop() if follows_raw and not self._unsaved else (saver.size, 0, piece.first_line)
            )
            saver.write(piece.data)
            parts.append((start, saver.size, first_line))
        self._unsaved = b""

    def _minimal(self, summary: Summary) -> Entry:
        issue = [issue for issue in summary.issues if issue.code == "budget-too-small"][-1]
        issues = [Issue(issue.code, issue.message.replace("--budget", self.bounds.budget_flag))]
        return entry_of(Summary(summary.command, summary.schema_version, "invalid-usage", INVALID_USAGE, issues))

    def _the_cut(self) -> "Cut":
        if self._cut is None:
            from bee.budget.cut import Cut

            self._cut = Cut(self.form, self.bounds.budget, self.bounds.limit, self.paging, self.readers_root)
        return self._cut

    def _the_saver(self) -> "StreamSaver":
        if self._saver is None:
            from bee.state.cuts import StreamSaver

            self._saver = StreamSaver()
            if not self.bounds.save:
                self._saver.discard()
        return self._saver


def form_named(name: str, colour: bool = False) -> Form:
    if name == "text":
        return TextForm(colour)
    if name == "markdown":
        from bee.stream.markdown import MarkdownForm

        return MarkdownForm()
    return {"jsonl": Form, "json": DocumentForm, "github": GithubForm}[name]()


def render(
    items: Iterable[Item],
    form: str = "jsonl",
    budget: int | None = None,
    limit: int | None = None,
    save: bool = True,
) -> tuple[str, Summary]:
    """A stream as a command would print it, and its last summary."""
    if budget is not None and budget < LEAST_BUDGET:
        raise BudgetTooSmall(LEAST_BUDGET)
    pieces: list[bytes] = []
    output = Output(form_named(form), Bounds(budget, limit, save))
    output.write(items, pieces.append)
    return b"".join(pieces).decode(), output.summary
