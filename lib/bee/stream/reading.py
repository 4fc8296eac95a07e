"""Reading a stream: Bee's records and summaries, other JSON lines and plain text, in any mix."""

import re
from collections.abc import Iterator

from bee.stream.catalog import record_class
from bee.stream.context import Context
from bee.stream.entries import DamagedSummary, Entry, Item, TextChunk, encode, parse_entry
from bee.stream.inputs import Input
from bee.stream.summary import FilterCounts, FilterSummary, Summary

_BLOCK_BYTES = 1 << 18
_RECORD_START = b'{"type":"'
# A bad verdict as text, Markdown or an annotation, and the line with which an exact recall tells one.
_TEXT_VERDICT = (
    rb"\n(?:\*\*|## |::error::)?(bee(?:-[a-z]+)?): "
    rb"(?:.*?\((?:[a-z-]+, )?exit ([145])\\?\)(?:\*\*|%0A.*)?|this ended with exit ([45]))[^\S\n]*(?![^\n])"
)
_BEE_LINE = rb'\{"type":"(\w*)'


class StreamReader:
    """Iterates over one stream, hands its verdicts to the context, and notices when it is cut off.

    The first line decides: after a JSON line, every JSON line stands for itself; in plain text only
    Bee's own lines do, so that a verdict survives `make 2>&1`. Without `foreign_json` it is always so.
    """

    def __init__(self, context: Context, source: Input, foreign_json: bool = True) -> None:
        self.counts = FilterCounts()
        self.ends_with_summary = False
        self._context = context
        self._source = source
        self._foreign_json = foreign_json
        self._line = 1
        self._json_lines: bool | None = None
        self._unclosed = False

    def __iter__(self) -> Iterator[Entry | TextChunk]:
        with self._context.tolerating_faults():
            for block in self._source.line_blocks(_BLOCK_BYTES, self._context.fail):
                yield from self.items_in(block)
        self.require_summary()
        if self._json_lines is None and not (self._unclosed or self._context.partial):
            self._report("empty-input", "the input is empty")

    def items_in(self, block: bytes) -> Iterator[Entry | TextChunk]:
        """For a caller that reads the source itself: its next whole lines, or its last."""
        yield from self._items(block)
        # Only its missing line end tells a record that is torn this early from text.
        rest = block[block.rfind(b"\n") + 1 :]
        self._unclosed = self._unclosed or (rest != b"" and _RECORD_START.startswith(rest))

    def require_summary(self) -> None:
        if self._unclosed and not self._context.partial:
            self._report("no-summary", "records end without a summary")

    def _report(self, code: str, what: str) -> None:
        path = self._source.location and self._source.path
        self._context.issue(code, f"{what}: the upstream may have died; --partial accepts this", path)

    def _items(self, block: bytes) -> Iterator[Entry | TextChunk]:
        if self._json_lines is None:
            first_line = block.lstrip().partition(b"\n")[0]
            if not first_line:
                self._line += block.count(b"\n")
                return
            self._json_lines = self._foreign_json and (first_line.startswith(_RECORD_START) or _is_json(first_line))
        if not self._json_lines and (b"{" not in block or _RECORD_START not in block):
            yield self._text(block)
            return
        text: list[bytes] = []
        for line in block.removesuffix(b"\n").split(b"\n"):
            entry = self._entry(line.strip(), self._line + len(text))
            if entry is None:
                text.append(line)
                continue
            if text:
                yield from self._text_between(text)
                text = []
            entry.number, self._line = self._line, self._line + 1
            if isinstance(entry.value, Summary) and b'"summaries":[' in line:
                yield from self._unpacked(entry)
            else:
                yield entry
        if text:
            yield from self._text_between(text)

    def _unpacked(self, document: Entry) -> Iterator[Entry]:
        """What `--json` wrote, as the lines that it stands for."""
        fields = document.fields()
        arrays = {
            name: value
            for name, value in fields.items()
            if isinstance(value, list) and value and all(isinstance(it, dict) and "type" in it for it in value)
        }
        for line in (encode(item) for array in arrays.values() for item in array):
            yield from filter(None, [self._entry(line, self._line - 1)])
        self.ends_with_summary, self._unclosed = True, False
        rest = {name: value for name, value in fields.items() if name not in arrays and name != "summaries"}
        yield Entry(encode(rest), document.kind, document.value)

    def _text_between(self, lines: list[bytes]) -> Iterator[TextChunk]:
        data = b"\n".join(lines) + b"\n"
        if self._json_lines and data.isspace():
            self._line += len(lines)
        else:
            yield self._text(data)

    def _text(self, data: bytes) -> TextChunk:
        chunk = TextChunk(data, self._line)
        lines = chunk.line_count()
        self._line += lines
        self.counts.text_lines += lines
        self.ends_with_summary = False
        carry_text_verdicts(self._context, data)
        return chunk

    def _entry(self, line: bytes, number: int) -> Entry | None:
        if not line.startswith((b"{", b"[") if self._json_lines else _RECORD_START):
            return None
        try:
            entry = parse_entry(line)
        except DamagedSummary as error:
            message = f"a summary cannot be read ({error}); run the upstream again"
            self._context.issue("damaged-summary", message, self._source.path, number)
            return None
        if entry is None:
            if self._looks_torn(line):
                message = "a record is cut off or damaged; run the upstream again"
                self._context.issue("damaged-record", message, self._source.path, number)
            return None
        if entry.value is None and not self._json_lines:
            return None
        if isinstance(entry.value, Summary):
            self._context.inherit(entry.value.command, entry.value.worst_exit_code())
            self.counts.summaries += 1
            self.ends_with_summary, self._unclosed = True, False
        else:
            self.counts.records += 1
            self.ends_with_summary = False
            self._unclosed = self._unclosed or entry.value is not None
        return entry

    def _looks_torn(self, line: bytes) -> bool:
        start = re.match(_BEE_LINE, line)
        if start is None:
            return False
        return start.end() == len(line) or start[1] == b"summary" or bool(record_class(start[1].decode()))


def carry_text_verdicts(context: Context, lines: bytes) -> None:
    """`bee trx | bee pack`, with one hyphen too few, must not turn a failure green."""
    # This finds a rare letter twice as quickly as `in` finds the word.
    if re.search(b"xit ", lines):
        for verdict in re.finditer(_TEXT_VERDICT, b"\n" + lines):
            command = verdict[1].decode()
            context.inherit(command, int(verdict[2] or verdict[3]))
            context.warn("text-upstream", f"the input is text; for records, write {command} and leave out --as")


def _is_json(line: bytes) -> bool:
    try:
        return line.startswith((b"{", b"[")) and parse_entry(line) is not None
    except DamagedSummary:
        return True


def pass_through(context: Context, path: str, summary: FilterSummary) -> Iterator[Item]:
    """Copy a stream, and close it with `summary` unless its one summary speaks for all of it."""
    alone = not context.upstream_summaries
    with context.open(path) as source:
        reader = StreamReader(context, source)
        last: Entry | TextChunk | None = None
        for last in reader:
            yield last
    summary.counts = counts = reader.counts
    if alone and reader.ends_with_summary and counts.summaries == 1 and not (counts.text_lines or context.partial):
        assert isinstance(last, Entry) and isinstance(last.value, Summary)
        if context.exit_code == last.value.exit_code and context.issue_count <= (context.exit_code > 1):
            return
    yield context.close(summary)
