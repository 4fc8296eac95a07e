"""Chosen lines as `text` records."""

from collections.abc import Iterable

from bee.stream.records import Text
from bee.text.line import Line

_LONG_LINE = 400


def runs_of(lines: Iterable[Line]) -> list[list[Line]]:
    """The lines in their order, with those together that follow one another."""
    runs: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.key):
        last = runs[-1][-1] if runs else None
        if last and line.repeats == last.repeats == 1 and line.key == (last.position, last.number + 1):
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def text_record(lines: list[Line], texts: list[str]) -> Text:
    first = lines[0]
    shortened = any(line.marked or line.altered or text != line.text for line, text in zip(lines, texts, strict=True))
    repeats = first.repeats if first.repeats > 1 else None
    return Text(first.number, lines[-1].last, "\n".join(texts), repeats, first.column, shortened=["text"] * shortened)


def as_records(ranked: list[Line], room: int) -> list[Text]:
    """The first of these lines, up to about `room` units."""
    chosen = []
    for line in ranked:
        room -= len(line.clipped(_LONG_LINE)) + 1
        if room < 0:
            break
        chosen.append(line)
    runs = [run for run in runs_of(chosen) if any(line.text.strip() for line in run)]
    return [text_record(run, [line.clipped(_LONG_LINE) for line in run]) for run in runs]
