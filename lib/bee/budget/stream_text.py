"""The text of one stream on its way into a cut, which asks the readers only if it cannot print it all."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bee.budget.views import WholeText
from bee.state.replay import whole_text
from bee.stream.catalog import tag_of
from bee.stream.context import Context
from bee.stream.entries import Entry, TextChunk, entry_of, parse_entry
from bee.stream.problems import BeeError
from bee.stream.records import USEFUL_START, Record, Text
from bee.stream.summary import Summary
from bee.text.excerpt import Excerpt
from bee.text.line import Line

if TYPE_CHECKING:
    from bee.console.reading import Reading

_HELD_BYTES = 1 << 20
# A long log that is nothing but findings, or whose lines all differ, would take the readers minutes.
_MOST_FINDINGS = 20_000
_WARNINGS_SHOWN = 3
_FINDINGS_IN_PLACE = 8


class StreamText:
    """`root` is that of the paths in findings; with None, no reader is used."""

    def __init__(self, position: int, budget: int, sequential: bool, root: str | None) -> None:
        self.position = position
        self.excerpt = Excerpt(budget, sequential)
        # After `read`: how many findings there are, by type.
        self.found: Counter[str] = Counter()
        self._lines: list[Line] | None = None
        self.is_explained = False
        self._sequential = sequential
        self._budget, self._root = budget, None if sequential else root
        self._held: list[tuple[int, TextChunk, bool]] = []
        self._records: list[tuple[int, Text]] = []
        self._held_bytes = 0
        self._whole = WholeText()
        self._view_summary: Summary | None = None
        self._reading: Reading | None = None
        self._context: Context | None = None
        self._summary: Summary | None = None

    def add_chunk(self, position: int, chunk: TextChunk, is_text: bool = True) -> None:
        """Another program's JSON line is no text, but a reader may know it."""
        if self._reading:
            self._whole.add(chunk.data)
            self._reading.add(position, chunk, is_text)
            return
        if self._has_room_for(len(chunk.data)):
            self._held.append((position, chunk, is_text))
        elif self._root and not self._records:
            self._read_held()
            self.add_chunk(position, chunk, is_text)
            return
        if is_text:
            self.excerpt.add_chunk(position, chunk)

    def add_record(self, position: int, record: Text) -> None:
        self.excerpt.add_record(position, record)
        if self._has_room_for(len(record.text) * (record.repeats or 1)):
            self._records.append((position, record))
        elif not self._reading:
            self._root = None

    def _has_room_for(self, size: int) -> bool:
        self._held_bytes += size
        return bool(self._root) and self._held_bytes <= max(_HELD_BYTES, 4 * self._budget)

    @property
    def lines(self) -> list[Line]:
        """Before `read`, the text's start; then the lines that are worth their room, the most wanted first."""
        return self.excerpt.head if self._lines is None else self._lines

    def close(self, summary: Summary) -> None:
        self._summary = summary

    def flush(self) -> None:
        """Bring the excerpt up to date."""
        if self._reading:
            self._reading.finish()

    def _new_reading(self) -> "Reading":
        from bee.console.reading import Reading

        self._context = Context(self._root or ".")
        self._reading = Reading(self._context, Excerpt(self._budget, False), most_work=_MOST_FINDINGS)
        return self._reading

    def _read_held(self) -> "Reading":
        reading = self._new_reading()
        self.excerpt = reading.excerpt
        for held in self._held:
            self.add_chunk(*held)
        self._held = []
        return reading

    def _read_records(self) -> "Reading":
        """What an earlier cut left out is read too, if it was saved."""
        reading, receipt = self._new_reading(), self._summary and self._summary.output
        chunks = (TextChunk(f"{it.text}\n".encode() * (it.repeats or 1), it.line) for _, it in self._records)
        if receipt and (receipt.omitted_lines or (receipt.shortened_items and receipt.recall)):
            if receipt.recall is None:
                raise BeeError("cut-upstream", "not saved")
            chunks = (chunk for chunk in whole_text(receipt.recall))
        for chunk in chunks:
            self.add_chunk(0, chunk)
        return reading

    def read(self, shows_findings: bool, most_repeats: int | None) -> list[Entry]:
        """Set `lines`, and give the findings to print. A form that shows none gets the lines that tell them."""
        reading, succeeded = self._finished_reading(), self._summary.has_succeeded() if self._summary else None
        if reading is None:
            from bee.text.worth import ranked

            self._lines = None if self._sequential else ranked(self.excerpt, succeeded=succeeded)
            return []
        if shows_findings and not (reading.account.has_verdict or reading.is_service) and (viewed := self._viewed()):
            return viewed
        self.is_explained = reading.is_explained(succeeded=succeeded)
        findings = list(self._worth_showing(reading, most_repeats))
        leaders = [entry.value for entry in findings if not entry.minor]
        if _is_best_read_in_place(reading, findings, succeeded):
            told = [it for it in leaders if getattr(it, "count", None) is None]
            self._lines = reading.lines_in_place(told, succeeded)
            self._reading, self.is_explained, shows_findings = None, False, False
            self.found.clear()
        elif shows_findings:
            self._lines = [*reading.last_line_of_service(), *reading.other_lines(succeeded)]
        else:
            self._lines = reading.telling_lines(leaders, succeeded)
            self.found.clear()
        if self._records:
            self._lines = self._as_received(self._lines)
        return findings if shows_findings else []

    def _viewed(self) -> list[Entry]:
        """The records of a diff or a JSON document, if the text is a sound one."""
        entries: list[Entry] = []
        found, room = Counter[str](), 4 * self._budget
        for item in self._whole.items(self._root or "."):
            if (
                isinstance(item, Summary)
                and item.status == "complete"
                and all(it.code != "other-text" for it in item.warnings)
            ):
                self._view_summary, self.found, self._lines, self.is_explained = item, found, [], True
                return entries
            if isinstance(item, Record):
                found[tag_of(type(item))] += 1
                if room > 0:
                    entries.append(entry_of(item))
                    room -= min(len(entries[-1].line) // 4, USEFUL_START)
        return []

    def _finished_reading(self) -> "Reading | None":
        if self._root is None or (self._records and (self._held or self._reading)):
            return None
        try:
            reading = self._reading or (self._read_records() if self._records else self._read_held())
        except BeeError:
            self._reading = None
            return None
        reading.finish()
        return reading

    def _worth_showing(self, reading: "Reading", most_repeats: int | None) -> Iterator[Entry]:
        """A budget is a ceiling: of warnings that fail nothing, a few are enough."""
        from bee.console.records import Event
        from bee.findings.pipeline import Rank
        from bee.findings.records import Diagnostic

        warnings, repeats = 0, Counter[object]()
        most_warnings = _WARNINGS_SHOWN if self.is_explained or reading.account.failures else self._budget
        for rank, record, leads in reading.findings():
            self.found[tag_of(type(record))] += rank != Rank.NOISE
            warnings += rank >= Rank.WARNING
            if rank < Rank.WARNING and self.found.total() < self._budget:
                # A diagnostic's repeat is another place to correct, where a test's is only another name.
                if most_repeats is not None and not (leads or isinstance(record, Event | Diagnostic)):
                    repeats[record.cause] += 1
                    if repeats[record.cause] > most_repeats:
                        continue
                yield entry_of(record)
            elif rank < Rank.NOISE and leads and warnings <= most_warnings:
                yield entry_of(record if isinstance(record, Event) else record.in_one_line())

    def _as_received(self, lines: list[Line]) -> list[Line]:
        """Only what came in a record can be printed, and counted as such."""
        received = {
            line.number: line for position, record in self._records for line in self.excerpt.lines_of(position, record)
        }
        return [received[line.number] for line in lines if line.number in received]

    def foreign_lines(self) -> list[tuple[int, Entry]]:
        """Those of `lines` that are other programs' JSON lines, which leave it."""
        foreign = [(line.position, parse_entry(line.text.encode())) for line in self.lines if line.position % 2]
        self._lines = [line for line in self.lines if not line.position % 2]
        return [(position, entry) for position, entry in foreign if entry]

    @property
    def has_records(self) -> bool:
        return bool(self.excerpt.record_count)

    def totals(self) -> Entry | None:
        """What the readers made of it all, in a line."""
        if self._view_summary:
            return Entry(
                f"{self._view_summary.command}: {self._view_summary.describe()}".encode(errors="replace"), "totals"
            )
        if self._reading is None or self._context is None:
            return None
        account = self._reading.account
        faults = [*self._context.close(Summary()).issues, *(fault.issue for fault in account.faults)]
        if not (account.tools or account.failures or faults):
            return None
        said = "; ".join([account.counts.describe(list(account.tools), is_sure=not faults), *map(str, faults[:2])])
        return Entry(said.encode(errors="replace"), "totals")


def _is_best_read_in_place(reading: "Reading", findings: list[Entry], succeeded: bool | None) -> bool:
    """A few findings need the lines around them in a CI job's log, and where no tool is known."""
    account = reading.account
    if reading.is_uneventful() or (reading.only_quotes(succeeded) and account.counts.passed is None):
        return True
    if reading.excerpt.steps.failed():
        return sum(entry.kind != "event" and not entry.minor for entry in findings) <= _FINDINGS_IN_PLACE
    return not (account.tools or account.faults) and 0 < account.told <= _FINDINGS_IN_PLACE
