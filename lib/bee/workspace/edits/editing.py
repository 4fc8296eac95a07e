"""edit_file: replacing text that stands in one known place."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice

from msgspec import Struct

from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import BeeError, UsageError
from bee.stream.summary import Rehearsal, no_rehearsal
from bee.stream.units import counted, split_lines
from bee.workspace.changes import limits
from bee.workspace.changes.commit import Target
from bee.workspace.changes.plan import ChangePlan, Mismatch, carry_out
from bee.workspace.changes.textfile import TextFile, end_near, uniform_end, with_ends, without_end
from bee.workspace.edits.loose_matching import TYPOGRAPHY, LineFinder, excerpt, folded, listed
from bee.workspace.edits.occurrences import occurrences
from bee.workspace.edits.replacements import Replacement
from bee.workspace.edits.restyle import Indents
from bee.workspace.records import EditSummary

_SHOWN_PLACES = 3


class WantedMatches(Struct, frozen=True):
    """Which of several matches are meant."""

    replace_all: bool = False
    occurrence: int | None = None
    line_hint: int | None = None
    expected_replacements: int | None = None


class _FoundText(Struct):
    start: int
    end: int
    line: int = 0


def edit_file(
    context: Context,
    path: str | Sequence[str],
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
    rehearse: Rehearsal = no_rehearsal,
) -> Iterator[Item]:
    """Replace `old_text`, literally. If that is empty, create the file. Of several files, all change or none."""
    paths = [path] if isinstance(path, str) else path
    if if_sha256 is not None and len(paths) > 1:
        raise UsageError("a hash is for one file; edit them one by one, or use bee-patch")
    if replace_all + (occurrence is not None) + (line_hint is not None) > 1:
        raise UsageError("choose only one of: all matches, an occurrence, a line hint")
    choice = WantedMatches(replace_all, occurrence, line_hint, expected_replacements)
    summary = EditSummary(dry_run=dry_run)

    def edit(plan: ChangePlan) -> None:
        # A file that is named twice, or through a link too, is edited once.
        files = {plan.target(it).path: it for it in paths}
        for it in files.values():
            if old_text:
                replaced = replace(plan, it, old_text, new_text, choice)
                summary.counts.replacements = (summary.counts.replacements or 0) + replaced
            elif plan.text_of(target := plan.target(it)).text:
                raise BeeError("exists", "empty old text only creates a file, and this one has content", target.shown)
            else:
                append(plan, it, new_text)

    hashes = {} if if_sha256 is None else {paths[0]: if_sha256}
    return carry_out(context, summary, edit, confine=confine, hashes=hashes, rehearse=rehearse)


def append(plan: ChangePlan, path: str, new_text: str) -> None:
    target = plan.target(path)
    file = plan.text_of(target)
    file.require_room_for(new_text)
    if "\n" in file.text:
        new_text = with_ends(new_text, end_near(file.text, len(file.text)))
    target.after = file.encode(file.text + new_text)


def replace(plan: ChangePlan, path: str, old: str, new: str, choice: WantedMatches | None) -> int:
    """How many places were replaced. Without a `choice`, there must be one exact match."""
    target = plan.existing(path)
    file = plan.text_of(target)
    file.require_room_for(new)
    limits.require_patch_size(max(len(old), len(new)), max(old.count("\n"), new.count("\n")))
    old, new = with_ends(old, "\n"), with_ends(new, "\n")
    if choice == WantedMatches(replace_all=True) and (count := _replace_plainly(target, file, old, new)):
        return count
    hits, overlooked, by_lines = _exact_hits(file, file.text, old), "", False
    may_be_loose = choice and not hits and not file.has_too_many_lines
    if may_be_loose:
        hits, overlooked = _exact_hits(file, folded(file.text), folded(old)), TYPOGRAPHY
    if may_be_loose and not hits and old.strip():
        (hits, overlooked), by_lines = _loose_hits(file, old), True
    if not hits:
        raise _missing(file, old)
    hits = _chosen(file, _numbered(file.text, hits), choice)
    limits.require_file_size(len(file.text) + len(hits) * (len(new) - len(old)), file.path)
    if overlooked:
        message = f"the old text matched only apart from {overlooked}; check the result"
        plan.context.warn("loose-match", message, file.path, hits[0].line)
    replacement = _replacer(old, new, Indents(file.lines()) if overlooked else None, by_lines)
    pieces, position, line, usual_end = [], 0, 0, ""
    for hit in hits:
        if hit.line != line:
            line, usual_end = hit.line, end_near(file.text, hit.start)
        pieces += [file.text[position : hit.start], replacement(file.text[hit.start : hit.end], usual_end)]
        position = hit.end
    target.after = file.encode("".join([*pieces, file.text[position:]]))
    return len(hits)


def _replace_plainly(target: Target, file: TextFile, old: str, new: str) -> int:
    """Every exact match at once, where line ends raise no question. 0 if they do."""
    if "\n" in old + new and "\r" in file.text:
        if uniform_end(file.text) != "\r\n":
            return 0
        old, new = with_ends(old, "\r\n"), with_ends(new, "\r\n")
    if count := file.text.count(old):
        limits.require_file_size(len(file.text) + count * (len(new) - len(old)), file.path)
        target.after = file.encode(file.text.replace(old, new))
    return count


def _exact_hits(file: TextFile, text: str, old: str) -> list[_FoundText]:
    """Also those that overlap. A line feed stands for either line end."""
    if "\n" in old and "\r\n" in text:
        hits = _hits_across_ends(text, old)
    else:
        hits = (_FoundText(at, at + len(old)) for at in occurrences(text, old))
    return _within_limit(file, list(islice(hits, limits.MATCHES + 1)))


def _hits_across_ends(text: str, old: str) -> Iterator[_FoundText]:
    plain = text.replace("\r\n", "\n")
    # Where in the plain text each CR was left out.
    left_out = array("q", (found.start() - number for number, found in enumerate(re.finditer("\r\n", text))))
    # A shell's $(cat FILE) leaves the last CR without its line feed.
    sought = old.removesuffix("\r")
    for at in occurrences(plain, sought):
        start, end = (it + bisect_left(left_out, it) for it in (at, at + len(sought)))
        if sought == old or text.startswith("\r", end):
            yield _FoundText(start, end + len(old) - len(sought))


def _within_limit(file: TextFile, hits: list[_FoundText]) -> list[_FoundText]:
    if len(hits) > limits.MATCHES:
        raise limits.too_large(f"the old text stands over {limits.MATCHES:,} times", file.path)
    return hits


def _loose_hits(file: TextFile, old: str) -> tuple[list[_FoundText], str]:
    lines, sought = file.lines(), split_lines(old)
    places, overlooked = LineFinder(lines, sought).find(sought, most=limits.MATCHES + 1)
    starts = array("q", accumulate(map(len, lines), initial=0))
    last_line = (lambda line: line) if old.endswith("\n") else without_end
    ends = (starts[at + len(sought) - 1] + len(last_line(lines[at + len(sought) - 1])) for at in places)
    hits = [_FoundText(starts[at], end) for at, end in zip(places, ends, strict=True)]
    return _within_limit(file, hits), overlooked or "the final newline"


def _numbered(text: str, hits: list[_FoundText]) -> list[_FoundText]:
    line, position = 1, 0
    for hit in hits:
        hit.line = line = line + text.count("\n", position, hit.start)
        position = hit.start
    return hits


def _replacer(old: str, new: str, loosely_in: Indents | None, by_lines: bool) -> Callable[[str, str], str]:
    """What gives the text for one place, from what was found there and how its line ends."""
    if loosely_in is None and "\n" not in old:
        return lambda _, usual_end: with_ends(new, usual_end)
    hunk = Replacement.between(old.split("\n"), new.split("\n"))

    @lru_cache
    def replacement(found: str, usual_end: str) -> str:
        # The piece behind the last line feed counts as a line, so that the pieces of all three correspond.
        pieces = split_lines(f"{found}{usual_end}")
        lacks_end = by_lines and old.endswith("\n") and not found.endswith("\n")
        result = without_end("".join(hunk.rewrite(pieces + [usual_end] * lacks_end, usual_end, loosely_in)))
        return without_end(result) if lacks_end else result

    return replacement


def _missing(file: TextFile, old: str) -> Mismatch:
    if file.has_too_many_lines:
        return Mismatch("no-match", "the old text is not in the file; copy it as it stands", file.path, [])
    sought = split_lines(old)
    nearest = LineFinder(file.lines(), sought).nearest(file.path, sought)
    advice = f"the nearest is at {listed([nearest[0].line])}" if nearest else "nothing is like it"
    return Mismatch("no-match", f"the old text is not in the file; {advice}; copy it as it stands", file.path, nearest)


def _chosen(file: TextFile, hits: list[_FoundText], choice: WantedMatches | None) -> list[_FoundText]:
    def refusal(code: str, advice: str, among: Sequence[_FoundText]) -> Mismatch:
        numbers = list(dict.fromkeys(hit.line for hit in among))
        lines = [] if file.has_too_many_lines else file.lines()
        shown = [it for n in numbers[:_SHOWN_PLACES] if lines for it in excerpt(file.path, lines, n - 1, n, n - 1)]
        message = f"the old text stands {counted(len(among), 'time')}, at {listed(numbers)}; {advice}"
        return Mismatch(code, message, file.path, shown)

    advice = "add lines around it" + (", or choose an occurrence or all" if choice else "")
    choice = choice or WantedMatches()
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


def _apart(hits: list[_FoundText]) -> list[_FoundText]:
    kept = hits[:1]
    for hit in hits[1:]:
        if hit.start >= kept[-1].end:
            kept.append(hit)
    return kept
