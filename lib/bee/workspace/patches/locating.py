"""Finding the place of each hunk in a file, and the text that results."""

from collections.abc import Sequence

from msgspec import Struct, structs

from bee.stream.context import Context
from bee.workspace.changes.plan import Mismatch
from bee.workspace.changes.textfile import TextFile, end_near, end_of, without_end
from bee.workspace.edits.loose_matching import MOST_LISTED, LineFinder, excerpt, listed
from bee.workspace.edits.replacements import Replacement
from bee.workspace.edits.restyle import Indents

# A model may write blank lines after a chunk, which then look like context.
_MOST_STRAY_BLANKS = 16


class _LocatedHunk(Struct):
    start: int
    end: int
    lines: list[str]


def patched(context: Context, file: TextFile, hunks: Sequence[Replacement]) -> str:
    old = file.lines()
    locator = _Locator(context, file, old, hunks)
    placed = sorted((locator.place(hunk, number) for number, hunk in enumerate(hunks, 1)), key=lambda it: it.start)
    lacks_newline = bool(old) and not end_of(old[-1])
    if lacks_newline:
        # After a CR of its own, a line feed alone would read as CRLF.
        old[-1] += "\r\n" if old[-1].endswith("\r") else end_near(file.text, len(file.text))
    new: list[str] = []
    position = 0
    for piece in placed:
        new += old[position : piece.start] + piece.lines
        position = max(position, piece.end)
    new += old[position:]
    # A file that is written anew, and not changed line for line, has nothing left to preserve.
    written_anew = sum(len(hunk.lines("-")) for hunk in hunks) == len(old) != len(new)
    asked = next((hunk.final_newline for hunk in hunks if hunk.final_newline is not None), None)
    if new and (asked is False or (asked is None and lacks_newline and not written_anew)):
        new[-1] = without_end(new[-1])
    return "".join(new)


class _Locator:
    """Goes through the original file once, forwards."""

    def __init__(self, context: Context, file: TextFile, lines: list[str], hunks: Sequence[Replacement]) -> None:
        self._context, self._path = context, file.path
        self._lines, self._indents = lines, Indents(lines)
        self._last_end = end_near(file.text, len(file.text))
        self._finder = LineFinder(lines, (line for hunk in hunks for line in (*hunk.anchors, *hunk.lines(" -"))))
        self._cursor = 0
        # How far from its stated line the last hunk of a unified diff was found.
        self._drift = 0
        self._number = 0

    def place(self, hunk: Replacement, number: int) -> _LocatedHunk:
        self._number = number
        for anchor in hunk.anchors:
            hits, _ = self._finder.find([anchor], self._cursor, most=1)
            if not hits:
                raise self._missing([anchor], "the @@ line of hunk")
            self._cursor = hits[0] + 1
        blanks = 0
        while sought := hunk.lines(" -"):
            if (stated := self._as_stated(hunk, sought, "")) is not None:
                return self._replacement(hunk, stated, "")
            # With an anchor, the first place is meant. Without, the others are told.
            most = 1 if hunk.anchors else MOST_LISTED + 1
            hits, overlooked = self._finder.find(sought, self._cursor, at_end=hunk.at_end, most=most)
            if hits := [at for at in hits if not (hunk.at_start and at)]:
                return self._replacement(hunk, self._one_of(hits, hunk, overlooked), overlooked)
            if sought[-1] or hunk.start is not None or blanks == _MOST_STRAY_BLANKS:
                raise self._missing(sought, "hunk", "start" if hunk.at_start else "end")
            hunk, blanks = _without_last_blank(hunk), blanks + 1
        return self._insertion(hunk)

    def _as_stated(self, hunk: Replacement, sought: list[str], overlooked: str) -> int | None:
        """The place that a unified diff gives, if the lines are there."""
        for at in () if hunk.start is None else (hunk.start + self._drift, hunk.start):
            is_allowed = at >= self._cursor and not (hunk.at_end and at + len(sought) != len(self._lines))
            if is_allowed and self._finder.fits(sought, at, overlooked):
                return at
        return None

    def _one_of(self, hits: list[int], hunk: Replacement, overlooked: str) -> int:
        if (stated := self._as_stated(hunk, hunk.lines(" -"), overlooked)) is not None:
            return stated
        where = f"hunk {self._number} fits at {listed([at + 1 for at in hits], are_all=False)}"
        if len(hits) > 1 and hunk.start is not None:
            shown = excerpt(self._path, self._lines, hits[0], hits[0] + len(hunk.lines(" -")), hits[0])
            raise Mismatch("ambiguous-match", f"{where}, and not where it says; add context", self._path, shown)
        if len(hits) > 1:
            self._context.warn("ambiguous-match", f"{where}; the first was taken", self._path, hits[0] + 1)
        return hits[0]

    def _replacement(self, hunk: Replacement, start: int, overlooked: str) -> _LocatedHunk:
        self._cursor = end = start + len(hunk.lines(" -"))
        if hunk.start is not None:
            self._drift = start - hunk.start
        if overlooked:
            message = f"hunk {self._number} matched only apart from {overlooked}; check the result"
            self._context.warn("loose-match", message, self._path, start + 1)
        lines = hunk.rewrite(self._lines[start:end], self._end_at(start), self._indents if overlooked else None)
        return _LocatedHunk(start, end, lines)

    def _insertion(self, hunk: Replacement) -> _LocatedHunk:
        at = self._cursor if hunk.anchors and not hunk.at_end else len(self._lines)
        if hunk.start is not None:
            at = hunk.start + self._drift
            if not self._cursor <= at <= len(self._lines):
                raise Mismatch("no-match", f"hunk {self._number} inserts at a line that is not there", self._path, [])
        return _LocatedHunk(at, at, hunk.rewrite([], self._end_at(max(at - 1, 0))))

    def _end_at(self, index: int) -> str:
        return end_of("".join(self._lines[index : index + 1])) or self._last_end

    def _missing(self, sought: list[str], what: str, edge: str = "end") -> Mismatch:
        elsewhere, _ = self._finder.find(sought, most=len(self._lines))
        nearest = self._finder.nearest(self._path, sought)
        if elsewhere and elsewhere[-1] < self._cursor:
            advice = f"it stands at {listed([elsewhere[-1] + 1])}, before the place reached; keep the file's order"
        elif elsewhere:
            advice = f"it stands at {listed([elsewhere[-1] + 1])}, not at the {edge} of the file"
        else:
            advice = f"the nearest is at {listed([nearest[0].line])}" if nearest else "nothing is like it"
            advice += "; copy the lines as they stand"
        return Mismatch("no-match", f"{what} {self._number} does not fit; {advice}", self._path, nearest)


def _without_last_blank(hunk: Replacement) -> Replacement:
    body = list(hunk.body)
    sign, _ = body.pop(max(index for index, (sign, _) in enumerate(body) if sign != "+"))
    if sign == "-" and body and body[-1] == ("+", ""):
        body.pop()
    return structs.replace(hunk, body=body)
