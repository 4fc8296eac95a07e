"""Go cover profiles: blocks of statements, and no branches."""

import re
from operator import itemgetter

from bee.coverage.model import Block
from bee.coverage.report import CoverageReport, Unsound, count_of
from bee.stream.units import clip

_NUMBER = "([0-9]{1,9})"
_BLOCK = re.compile(rf"(.+):{_NUMBER}\.{_NUMBER},{_NUMBER}\.{_NUMBER} +{_NUMBER} +(\S+)")
_MODE = re.compile(r"\ufeff?mode: *(set|count|atomic)", re.IGNORECASE)
# Each line of a block is remembered, so damaged ends must not fill the memory. Blocks may span so many lines each,
# and share so many more.
_LINES_A_BLOCK, _SPARE_LINES = 100, 1_000_000

# Each block's statements and hits.
Blocks = dict[Block, tuple[int, int]]


def read(report: CoverageReport) -> None:
    files: dict[str, Blocks] = {}
    mode, spare_lines = None, _SPARE_LINES
    try:
        for number, data in enumerate(report.source.lines(), 1):
            text = data.decode().strip()
            try:
                if found := _BLOCK.fullmatch(text):
                    spare_lines += _add_block(files.setdefault(found[1], {}), found, mode, spare_lines)
                elif found := _MODE.fullmatch(text):
                    mode = found[1].lower()
                elif text:
                    raise Unsound("malformed", f"{clip(text, 60)!r} is not a line of a Go profile")
            except Unsound as error:
                report.refuse(error, number)
    finally:
        for path, blocks in files.items():
            _add_file(report, path, blocks)


def _add_block(blocks: Blocks, found: re.Match[str], mode: str | None, spare_lines: int) -> int:
    """Gives what the block adds to the spare lines."""
    first, first_column, last, last_column, statements = map(int, found.group(2, 3, 4, 5, 6))
    block, hits = (first, first_column, last, last_column), count_of(found[7])
    saved = 0 if block in blocks else _LINES_A_BLOCK - (last - first)
    if last < first or spare_lines + saved < 0:
        raise Unsound("malformed", f"a block cannot run from line {first} to line {last}")
    known_statements, known_hits = blocks.get(block, (statements, 0))
    if known_statements != statements:
        raise Unsound("impossible-totals", f"one block has both {known_statements} and {statements} statements")
    blocks[block] = statements, max(hits, known_hits) if mode == "set" else hits + known_hits
    return saved


def _add_file(report: CoverageReport, path: str, blocks: Blocks) -> None:
    file = report.new_file(path)
    file.blocks = {block: (statements, hits > 0) for block, (statements, hits) in blocks.items()}
    # A line that blocks share ran as often as the busiest of them.
    lines: dict[int, int] = {}
    for block, hits in sorted(((block, seen[1]) for block, seen in blocks.items()), key=itemgetter(1)):
        lines |= dict.fromkeys(range(block[0], block[2] + 1), hits)
    file.lines = report.tally(list(lines), list(lines.values()))
    report.add(file)
