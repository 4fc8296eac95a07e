"""What a program printed, from the stream of a Bee command that ran it or cut it."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager

from bee.files.spool import Spool
from bee.state.replay import whole_text
from bee.stream.context import Context
from bee.stream.entries import DamagedSummary, Entry, TextChunk, parse_entry, revised
from bee.stream.inputs import Input
from bee.stream.problems import BeeError
from bee.stream.reading import StreamReader
from bee.stream.records import Text
from bee.stream.summary import Summary

_PORTION_BYTES = 1 << 18


def uncut(context: Context, items: Iterable[Entry | TextChunk]) -> Iterator[Entry | TextChunk]:
    """The items, with plain text in place of `text` records, and with the lines that a cut left out."""
    # Text records wait for their summary, which says whether a cut has left some out.
    waiting = Spool(Text)
    for item in items:
        if isinstance(item, TextChunk):
            yield from _chunks(context, waiting)
        elif isinstance(item.value, Text):
            waiting.append(item.value)
            continue
        elif isinstance(item.value, Summary):
            item = yield from _before_the_cut(context, waiting, item, item.value)
        else:
            yield item
            continue
        waiting = Spool(Text) if waiting.count else waiting
        yield item
    yield from _chunks(context, waiting)


def _before_the_cut(
    context: Context, records: Spool[Text], entry: Entry, summary: Summary
) -> Generator[TextChunk, None, Entry]:
    """Yields the text, and returns the summary as it stands then."""
    receipt = summary.output
    if receipt is None or not (receipt.omitted_lines or (receipt.shortened_items and records.count)):
        yield from _chunks(context, records)
        return entry
    try:
        if receipt.recall is None:
            raise BeeError("cut-upstream", f"{summary.command} cut the text and did not save it; give it --budget none")
        chunks = whole_text(receipt.recall)
    except BeeError as error:
        context.fail(error)
        yield from _chunks(context, records)
        return entry
    data = b"\n"
    for chunk in chunks:
        yield TextChunk(data := chunk.data, 1)
    if not data.endswith(b"\n"):
        yield TextChunk(b"\n", 1)
    # The cut is undone, unless it left out records too.
    return entry if receipt.omitted_by_type.keys() - {"text"} else revised(entry, entry.fields() | {"output": None})


def _chunks(context: Context, records: Spool[Text]) -> Iterator[TextChunk]:
    for record in records.drain():
        line, repeats = f"{record.text}\n".encode(), record.repeats or 1
        if repeats * len(line) > context.max_bytes:
            message = f"a repeated line stands for more than {context.max_bytes} bytes; raise --max-bytes"
            raise BeeError("too-large", message)
        portion = max(_PORTION_BYTES // len(line), 1)
        for start in range(0, repeats, portion):
            yield TextChunk(line * min(portion, repeats - start), 1)


@contextmanager
def open_printed(context: Context, path: str, summaries: list[Entry]) -> Iterator[Input]:
    """Open an input as it is or, if it is a Bee stream, what that holds. Its summaries go to `summaries`."""
    with context.open(path) as source:
        if not _is_stream(source):
            yield source
            return
        import tempfile

        with tempfile.SpooledTemporaryFile(1 << 20) as file:
            for item in uncut(context, StreamReader(context, source)):
                if isinstance(item, Entry) and isinstance(item.value, Summary):
                    summaries.append(item)
                else:
                    file.write(item.data if isinstance(item, TextChunk) else item.line + b"\n")
            file.seek(0)
            yield Input(file, source.path, max_bytes=context.max_bytes)


def _is_stream(source: Input) -> bool:
    if not source.peek_text().startswith('{"type":"'):
        return False
    try:
        entry = parse_entry(source.peek_text(1 << 22).partition("\n")[0].strip().encode())
    except DamagedSummary:
        return False
    return entry is not None and entry.value is not None
