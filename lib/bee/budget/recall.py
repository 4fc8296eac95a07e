"""Bringing back what a cut left out."""

from collections.abc import Callable, Iterator
from itertools import groupby

from bee.state.cuts import load_cut, mark_of
from bee.state.replay import saved_items
from bee.stream.context import Context
from bee.stream.entries import Entry, Item, TextChunk, encode
from bee.stream.problems import FINDINGS
from bee.stream.records import Text
from bee.stream.summary import RecallSummary, Summary
from bee.stream.units import clip
from bee.text.patterns import compile_pattern, search_within_time

_LINES_PER_RECORD = 200
_SUMMARY_UNITS = 500


def exact_bytes(recall: str) -> tuple[Iterator[bytes], int]:
    """What went into a cut, and that stream's exit code."""
    cut, stream = load_cut(recall)

    def chunks() -> Iterator[bytes]:
        with open(stream, "rb") as file:
            yield from iter(lambda: file.read(1 << 20), b"")

    return chunks(), cut.exit_code


def recall_stream(
    context: Context,
    recall: str,
    *,
    omitted: bool = False,
    match: str | None = None,
    lines: tuple[int, int] | None = None,
    page: int | None = None,
) -> Iterator[Item]:
    """The records and lines of a saved stream that meet every condition, closed with that stream's verdict.

    A line that a page of `page` units cannot hold comes in pieces; with `match`, in those that match.
    """
    pattern = None if match is None else compile_pattern(match)
    summary = RecallSummary()
    cut, _ = load_cut(recall)
    context.exit_code = max(context.exit_code, cut.exit_code)
    if cut.exit_code > FINDINGS:
        context.issue("upstream", f"the saved stream ended with exit {cut.exit_code}; recall it whole for its issues")

    def selected(number: int, text: str) -> bool:
        in_range = lines is None or lines[0] <= number <= lines[1]
        return in_range and (pattern is None or search_within_time(pattern, text) is not None)

    for item in _selection(context, recall, omitted, selected, set()):
        if isinstance(item, Text):
            summary.counts.text_lines += item.end_line - item.line + 1
        else:
            summary.counts.records += 1
        yield from _fitting(item, page, lambda piece: selected(lines[0] if lines else 1, piece)) if page else [item]
    yield context.close(summary)


def _fitting(item: Entry | Text, page: int, matches: Callable[[str], bool]) -> Iterator[Entry | Text]:
    room = max(page - _SUMMARY_UNITS, page // 4)
    if isinstance(item, Entry):
        # Bee's own records stay whole, and name the budget that they need.
        if item.value is not None or len(item.line) <= room:
            yield item
            return
        item = Text(item.number or 1, item.number or 1, item.line.decode())
    lines = enumerate(item.text.split("\n"), item.line)
    for is_long, run in groupby(lines, key=lambda line: len(line[1]) * 6 > room and len(encode(line[1])) > room):
        numbers, texts = zip(*run, strict=True)
        if not is_long:
            yield Text(numbers[0], numbers[-1], "\n".join(texts), column=item.column, shortened=item.shortened)
            continue
        for number, text in zip(numbers, texts, strict=True):
            pieces = list(_pieces(text, room // 2, item.column or 1))
            for column, piece in [it for it in pieces if matches(it[1])] or pieces:
                yield Text(number, number, piece, column=column)


def _pieces(text: str, room: int, column: int) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        size = room
        while size > 1 and len(encode(text[start : start + size])) > room:
            size = size * 3 // 4
        piece = clip(text[start : start + size + 8], size) or text[start]
        yield column + start, piece
        start += len(piece)


def _selection(
    context: Context, recall: str, omitted: bool, selected: Callable[[int, str], bool], shortened: set[str]
) -> Iterator[Entry | Text]:
    """Adds to `shortened` the marks of what this cut and earlier ones shortened."""
    cut, stream = load_cut(recall)
    whole = set(cut.whole) if omitted else set()
    spans: dict[int, list[range]] = {}
    # What an earlier cut left out never reached this one's stream.
    for earlier in cut.earlier:
        with context.tolerating_faults():
            yield from _selection(context, earlier, True, selected, shortened)
    if omitted:
        for position, first, last in cut.whole_lines:
            spans.setdefault(position, []).append(range(first, last + 1))
    for position, number, item in saved_items(cut, stream):
        if isinstance(item, TextChunk):
            yield from _text(item, 1, spans.get(position, []), selected)
        elif isinstance(item.value, Text):
            chunk = TextChunk(item.value.text.encode() + b"\n", item.value.line)
            for text in _text(chunk, item.value.repeats or 1, spans.get(position, []), selected):
                text.shortened, text.column = item.value.shortened, item.value.column
                yield text
        elif isinstance(item.value, Summary) or position in whole:
            continue
        # What an earlier cut shortened has just been given whole.
        elif not (shortened and mark_of(item.line) in shortened) and selected(number, item.line.decode()):
            yield item
    shortened.update(cut.shortened)


def _text(chunk: TextChunk, repeats: int, printed: list[range], selected: Callable[[int, str], bool]) -> Iterator[Text]:
    lines = chunk.lines()
    end = chunk.first_line + len(lines) * repeats
    printed = [span for span in printed if span.start < end and span.stop > chunk.first_line]
    numbered = enumerate((text for text in lines for _ in range(repeats)), chunk.first_line)
    wanted = (
        (number, text)
        for number, text in numbered
        if not any(number in span for span in printed) and selected(number, text)
    )
    # Neighbours differ from their index by the same amount.
    for _, run in groupby(enumerate(wanted), key=lambda pair: (pair[1][0] - pair[0], pair[0] // _LINES_PER_RECORD)):
        numbers, texts = zip(*(line for _, line in run), strict=True)
        yield Text(numbers[0], numbers[-1], "\n".join(texts))
