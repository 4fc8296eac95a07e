"""edit_file: replacing text that stands in one known place."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from msgspec import Struct

from bee.budget.output import Output
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import BeeError, UsageError
from bee.stream.units import counted, split_lines
from bee.workspace.changes import Mismatch, Plan, carry_out
from bee.workspace.hunks import Hunk
from bee.workspace.matching import TYPOGRAPHY, LineFinder, excerpt, folded, listed
from bee.workspace.records import EditSummary
from bee.workspace.textfile import TextFile, end_near, with_ends, without_end

_SHOWN_PLACES = 3


class Choice(Struct, frozen=True):
    """Which of several matches are meant."""

    replace_all: bool = False
    occurrence: int | None = None
    line_hint: int | None = None
    expected_replacements: int | None = None


class _Hit(Struct):
    start: int
    end: int
    line: int = 0


def edit_file(
    context: Context,
    path: str,
    old_text: str,
    new_text: str,
    *,
    replace_all: bool = False,
    occurrence: int | None = None,
    line_hint: int | None = None,
    expected_replacements: int | None = None,
    dry_run: bool = False,
    if_sha256: str | None = None,
    confine: bool = False,
    output: Output | None = None,
) -> Iterator[Item]:
    """Replace `old_text`, literally. If that is empty, create the file."""
    if replace_all + (occurrence is not None) + (line_hint is not None) > 1:
        raise UsageError("choose only one of: all matches, an occurrence, a line hint")
    choice = Choice(replace_all, occurrence, line_hint, expected_replacements)
    summary = EditSummary(dry_run=dry_run)

    def edit(plan: Plan) -> None:
        if old_text:
            summary.counts.replacements = replace(plan, path, old_text, new_text, choice)
        elif plan.text_of(target := plan.target(path)).text:
            raise BeeError("exists", "empty old text only creates a file, and this one has content", target.shown)
        else:
            append(plan, path, new_text)

    hashes = {} if if_sha256 is None else {path: if_sha256}
    return carry_out(context, summary, edit, confine=confine, hashes=hashes, output=output)


def append(plan: Plan, path: str, new_text: str) -> None:
    target = plan.target(path)
    file = plan.text_of(target)
    file.require_room_for(new_text)
    if "\n" in file.text:
        new_text = with_ends(new_text, end_near(file.text, len(file.text)))
    target.after = file.encode(file.text + new_text)


def replace(plan: Plan, path: str, old: str, new: str, choice: Choice | None) -> int:
    """How many places were replaced. Without a `choice`, there must be one exact match."""
    target = plan.existing(path)
    file = plan.text_of(target)
    file.require_room_for(new)
    old, new = with_ends(old, "\n"), with_ends(new, "\n")
    hits, overlooked, by_lines = _exact_hits(file.text, old), "", False
    if not hits and choice:
        hits, overlooked = _exact_hits(folded(file.text), folded(old)), TYPOGRAPHY
    if not hits and choice and old.strip():
        (hits, overlooked), by_lines = _loose_hits(file.text, old), True
    if not hits:
        raise _missing(file, old)
    hits = _chosen(file, _numbered(file.text, hits), choice)
    if overlooked:
        message = f"the old text matched only apart from {overlooked}; check the result"
        plan.context.warn("loose-match", message, file.path, hits[0].line)
    lines = split_lines(file.text) if overlooked else None
    pieces, position = [], 0
    for hit in hits:
        pieces += [file.text[position : hit.start], _replacement(file.text, hit, old, new, lines, by_lines)]
        position = hit.end
    target.after = file.encode("".join(pieces) + file.text[position:])
    return len(hits)


def _exact_hits(text: str, old: str) -> list[_Hit]:
    """Also those that overlap. A line feed stands for either line end."""
    pattern = re.compile(r"(?<!\r)" * old.startswith("\n") + r"\r?\n".join(map(re.escape, old.split("\n"))))
    hits: list[_Hit] = []
    while found := pattern.search(text, hits[-1].start + 1 if hits else 0):
        hits.append(_Hit(*found.span()))
    return hits


def _loose_hits(text: str, old: str) -> tuple[list[_Hit], str]:
    lines, sought = split_lines(text), split_lines(old)
    places, overlooked = LineFinder(lines).find(sought)
    starts = [0, *accumulate(map(len, lines))]
    last_line = (lambda line: line) if old.endswith("\n") else without_end
    ends = (starts[at + len(sought) - 1] + len(last_line(lines[at + len(sought) - 1])) for at in places)
    return [_Hit(starts[at], end) for at, end in zip(places, ends, strict=True)], overlooked or "the final newline"


def _numbered(text: str, hits: list[_Hit]) -> list[_Hit]:
    line, position = 1, 0
    for hit in hits:
        hit.line = line = line + text.count("\n", position, hit.start)
        position = hit.start
    return hits


def _replacement(text: str, hit: _Hit, old: str, new: str, loosely_in: list[str] | None, by_lines: bool) -> str:
    found, usual_end = text[hit.start : hit.end], end_near(text, hit.start)
    if loosely_in is None and "\n" not in old:
        return with_ends(new, usual_end)
    # The piece behind the last line feed counts as a line, so that the pieces of all three correspond.
    pieces = split_lines(f"{found}{usual_end}")
    lacks_end = by_lines and old.endswith("\n") and not found.endswith("\n")
    hunk = Hunk.between(old.split("\n"), new.split("\n"))
    result = without_end("".join(hunk.rewrite(pieces + [usual_end] * lacks_end, usual_end, loosely_in)))
    return without_end(result) if lacks_end else result


def _missing(file: TextFile, old: str) -> Mismatch:
    nearest = LineFinder(split_lines(file.text)).nearest(file.path, split_lines(old))
    advice = f"the nearest is at {listed([nearest[0].line])}" if nearest else "nothing is like it"
    return Mismatch("no-match", f"the old text is not in the file; {advice}; copy it as it stands", file.path, nearest)


def _chosen(file: TextFile, hits: list[_Hit], choice: Choice | None) -> list[_Hit]:
    def refusal(code: str, advice: str, among: Sequence[_Hit]) -> Mismatch:
        lines, numbers = split_lines(file.text), list(dict.fromkeys(hit.line for hit in among))
        shown = [it for n in numbers[:_SHOWN_PLACES] for it in excerpt(file.path, lines, n - 1, n, n - 1)]
        message = f"the old text stands {counted(len(among), 'time')}, at {listed(numbers)}; {advice}"
        return Mismatch(code, message, file.path, shown)

    advice = "add lines around it" + (", or choose an occurrence or all" if choice else "")
    choice = choice or Choice()
    if choice.occurrence is not None:
        if not 1 <= choice.occurrence <= len(hits):
            raise refusal("no-match", f"there is no occurrence {choice.occurrence}", hits)
        hits = [hits[choice.occurrence - 1]]
    elif (hint := choice.line_hint) is not None:
        height = file.text.count("\n", hits[0].start, hits[0].end - 1)
        distances = [max(hit.line - hint, hint - hit.line - height, 0) for hit in hits]
        least = min(distances)
        hits = [hit for hit, distance in zip(hits, distances, strict=True) if distance == least]
    takes_all = choice.replace_all or (choice.line_hint is None and (choice.expected_replacements or 0) > 1)
    if takes_all:
        hits = _apart(hits)
    elif len(hits) > 1:
        raise refusal("ambiguous-match", advice, hits)
    if choice.expected_replacements not in (None, len(hits)):
        raise refusal("unexpected-count", f"{choice.expected_replacements} were expected", hits)
    return hits


def _apart(hits: list[_Hit]) -> list[_Hit]:
    kept = hits[:1]
    for hit in hits[1:]:
        if hit.start >= kept[-1].end:
            kept.append(hit)
    return kept
