"""Splitting a unified diff into its pieces as it streams by.

Every line that is not blank is accounted for. A diff library takes what it does not understand for a comment, and with
that a gate would pass, or a patch apply, a part of a damaged diff.
"""

import os
import re
from collections.abc import Generator, Iterable, Iterator

from bee.diffs.lines import DiffLines
from bee.diffs.model import CommitStart, Fault, Header, Hunk, Mention, Piece, Place, Remark, Side
from bee.diffs.names import name_in_sentence, two_names, unquoted

LONGEST_HEADER = 40_000
_PART_UNITS = 1 << 19
_GIT_OPENERS = ("diff --git ", "diff --cc ", "diff --combined ")
_RANGE = r"([0-9]{1,12})(?:,([0-9]{1,12}))?"
_HUNK = re.compile(rf"@@ -{_RANGE} \+{_RANGE} @@(.*)")
_COMBINED_HUNK = rf"(@{{3,99}})((?: -[0-9,]{{1,25}})+) \+{_RANGE} \1(.*)"
_BODY = re.compile(r"[-+ ]*")
_GIT_FIELD = re.compile(
    r"((?:(?:old|new|new file|deleted file) )?mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.+)"
)
_HASH = "([0-9a-f]{7,64})"
_COMMIT = re.compile(rf"commit {_HASH}(?: [0-9a-f]{{7,64}})*(?:\s\S+)?(?: \(.*\))?$")
_MAIL = re.compile(rf"From {_HASH}(?: \w{{3}} \w{{3}} .*)?$")
_ONELINE = re.compile(rf"{_HASH} (.+)")
_SUBMODULE = re.compile(r"Submodule (.+?) (?:[0-9a-f]{7,64}\.\.\.?[0-9a-f]{7}|contains \w+ content$)")


class DiffReader:
    """Blocks hold whole lines. After a fault it goes on with the next line that it knows."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self.lines = DiffLines(blocks)
        self._place: Place = "title"
        self._style = ""

    def __iter__(self) -> Iterator[Piece]:
        while (line := self.lines.peek()) is not None:
            if line.startswith(_GIT_OPENERS) or self._is_at_sides():
                yield from self._file()
            elif line.strip() or self._place == "message":
                yield from self._between_files(self.lines.take()[:LONGEST_HEADER].rstrip())
            else:
                self.lines.take()

    def _is_at_sides(self) -> bool:
        return self.lines.starts("--- ") and self.lines.starts("+++ ", 1)

    def _file(self) -> Iterator[Piece]:
        lines, header = self.lines, Header(self.lines.number + 1)
        if lines.starts(_GIT_OPENERS):
            self._git_header(header)
        if self._is_at_sides() and not header.is_binary:
            self._sides(header)
        if max(map(len, [header.git_names or "", *header.fields.values()])) > LONGEST_HEADER:
            yield Fault(header.line, "long-header")
            return
        opening = self._hunk_opening(header)
        header.has_hunks = bool(opening)
        if opening and not header.is_combined:
            header.was_empty = opening.group(1, 2) == ("0", "0")
            header.becomes_empty = opening.group(3, 4) == ("0", "0")
        self._place = "header"
        yield header
        if header.is_binary and lines.starts(("literal ", "delta ")):
            yield from self._binary_data()
        while opening:
            lines.take()
            self._place = "hunk"
            if not (yield from self._combined_hunk(opening) if header.is_combined else self._hunk(opening)):
                yield Fault(lines.number + 1, "short-hunk" if lines.peek() is None else "miscounted")
                return
            opening = self._hunk_opening(header)

    def _git_header(self, header: Header) -> None:
        lines = self.lines
        _, kind, names = lines.take().split(" ", 2)
        header.git_names, header.is_combined = names.rstrip(), kind != "--git"
        is_padded = False
        while field := _GIT_FIELD.fullmatch((lines.peek() or "").removesuffix("\r")):
            lines.take()
            # git does not quote a name that ends in a space, but a terminal may have added one to every line.
            is_name = field[1].endswith(("from", "to"))
            is_padded |= not is_name and field[2].endswith(" ")
            header.fields[field[1]] = field[2] if is_name and not is_padded else field[2].rstrip()
        if lines.starts(("Binary files ", "GIT binary patch")):
            lines.take()
            header.is_binary = True
        # With --combined-all-paths, each parent has a line.
        while header.is_combined and lines.starts("--- ") and lines.starts("--- ", 1):
            lines.take()

    def _sides(self, header: Header) -> None:
        old, new = (_side(self.lines.peek(ahead) or "") for ahead in (0, 1))
        # After a header that has no hunks, they may open the diff of another file.
        if (old.name not in (header.git_names or "")) and (pair := header.git_pair()) and not header.is_combined:
            names = {os.path.basename(name.rstrip()) for name in pair}
            if not names & {os.path.basename(side.name.rstrip()) for side in (old, new)}:
                return
        self.lines.take_many(2)
        header.sides = old, new

    def _binary_data(self) -> Iterator[Fault]:
        lines = self.lines
        while lines.starts(("literal ", "delta ")):
            while (lines.peek() or "").strip() and not lines.starts(_GIT_OPENERS):
                lines.take()
            if lines.peek() is None:
                yield Fault(lines.number, "short-hunk")
            lines.skip_blank()

    def _hunk_opening(self, header: Header) -> re.Match[str] | None:
        if not header.sides:
            return None
        if not self.lines.starts("@@"):
            self.lines.skip_blank()
        line = (self.lines.peek() or "")[:LONGEST_HEADER]
        return re.match(_COMBINED_HUNK, line) if header.is_combined else _HUNK.match(line)

    def _hunk(self, opening: re.Match[str]) -> Generator[Hunk, None, bool]:
        """Returns whether it is as long as it says."""
        lines = self.lines
        old_start, old, new_start, new = map(int, opening.groups("1")[:4])
        hunk = Hunk(lines.number, old_start + (not old), new_start + (not new), opening[5].strip())
        block = lines.blocks_read
        while lines.peek() is not None:
            if lines.blocks_read != block:
                block = lines.blocks_read
                hunk = (yield from self._in_parts(hunk)) if old or new else hunk
            # No more lines than this can be left, and mostly the next @@ ends the run sooner.
            run = _BODY.match(lines.marks, lines.at, lines.at + old + new)
            marks = run[0] if run else ""
            while (olds := len(marks) - marks.count("+")) > old or (news := len(marks) - marks.count("-")) > new:
                marks = marks[: len(marks) // 2]
            if marks:
                old, new = old - olds, new - news
            elif hunk.marks[-1:] not in ("", "\\") and _says_no_newline(lines.peek() or ""):
                marks = "\\"
            else:
                break
            hunk.lines += lines.take_many(len(marks))
            hunk.marks += marks
            if not (old or new or lines.starts("\\")):
                break
        if hunk.lines or not (old or new):
            hunk.is_part |= bool(old or new)
            yield hunk
        return not (old or new)

    def _combined_hunk(self, opening: re.Match[str]) -> Generator[Hunk, None, bool]:
        """Only a line of git's own can follow it, so its end is found without the counts."""
        lines, parents = self.lines, len(opening[1]) - 1
        start, new = int(opening[3]), int(opening[4] or 1)
        hunk = Hunk(lines.number, start, start, opening[5].strip(), parents)
        block, removed = lines.blocks_read, 0
        while (line := lines.peek()) is not None and not line[:parents].strip("-+ \r") and (line.strip() or new > 0):
            if lines.blocks_read != block:
                block, hunk = lines.blocks_read, (yield from self._in_parts(hunk))
            mark = mark_of(line, parents)
            new, removed = new - (mark != "-"), removed + (mark == "-")
            hunk.lines += lines.take_many(1)
            hunk.marks += mark
        if hunk.lines:
            yield hunk
        # Each parent's lines are among those that stay and those that go.
        longest = max(int(it.partition(",")[2].replace(",", "") or 1) for it in opening[2].split())
        return new <= 0 and (line is not None or longest <= int(opening[4] or 1) + removed)

    def _in_parts(self, hunk: Hunk) -> Generator[Hunk, None, Hunk]:
        """Gives the hunk so far if it has grown large, and returns the one to go on with."""
        if sum(map(len, hunk.lines)) + 8 * len(hunk.lines) < _PART_UNITS or self.lines.starts("\\"):
            return hunk
        hunk.is_part = True
        old_end = hunk.old_start + hunk.marks.count("-") + hunk.marks.count(" ")
        rest = Hunk(self.lines.number, old_end, hunk.new_end, "", hunk.parents, is_part=True)
        yield hunk
        return rest

    def _between_files(self, text: str) -> Iterator[Piece]:
        lines, number, place = self.lines, self.lines.number, self._place
        is_free = place in ("message", "prose")
        self._place = "between" if place in ("header", "hunk") else place
        if commit := _commit_start(number, text, self._style if place == "message" else ""):
            self._style, self._place = commit.style, "between" if commit.style == "oneline" else "message"
            yield commit
        elif _HUNK.match(text):
            yield Fault(number, "orphan")
        elif submodule := _SUBMODULE.match(text):
            self._place = "prose"
            yield Mention(number, text, "between", "submodule", submodule[1])
        elif text.startswith("* Unmerged path "):
            yield Mention(number, text, place, "unmerged", unquoted(text.removeprefix("* Unmerged path ")))
        elif is_free:
            yield Remark(number, text, place)
        elif self._is_signature(text) or text.startswith("Property changes on: "):
            self._place = "prose"
        elif text.startswith("Only in ") and ": " in text:
            folder, _, name = map(name_in_sentence, text.removeprefix("Only in ").partition(": "))
            yield Mention(number, text, place, "only-in", f"{folder.rstrip('/')}/{name}")
        elif text.startswith("Binary files ") and text.endswith(" differ"):
            old, new = two_names(text.removeprefix("Binary files ").removesuffix(" differ"), " and ")
            self._place = "between"
            yield Header(number, sides=(Side(old), Side(new)), is_binary=True)
        else:
            yield Remark(number, text, place)
            if text.startswith("diff -") and not (self._is_at_sides() or lines.starts("Binary file")):
                is_cut = lines.peek() is None or lines.starts("--- ") or lines.peek(1) is None
                yield Fault(number, "short-header" if is_cut else "not-unified")

    def _is_signature(self, text: str) -> bool:
        """Elsewhere than in a mail it could be a removed line, unless git's version follows."""
        after = self.lines.peek() if text == "--" else None
        return after is not None and (self._style == "mail" or after[:1].isdigit())


def mark_of(line: str, parents: int) -> str:
    """Of a line in the diff of a merge: whether it was removed from any parent, or is new to any."""
    return "-" if "-" in line[:parents] else "+" if "+" in line[:parents] else " "


def _says_no_newline(line: str) -> bool:
    """Its words are in the language of whoever made the diff; git asks for this much."""
    return line.startswith("\\ ") and len(line[:11].encode(errors="replace")) >= 11


def _commit_start(number: int, text: str, in_message_of: str) -> CommitStart | None:
    if found := _MAIL.match(text):
        return CommitStart(number, found[1], "mail")
    # A mail does not indent its message, which may speak of other commits.
    if in_message_of != "mail" and (found := _COMMIT.match(text)):
        return CommitStart(number, found[1], "log")
    if not in_message_of and (found := _ONELINE.match(text)):
        return CommitStart(number, found[1], "oneline", found[2])
    return None


def _side(line: str) -> Side:
    name, tab, label = line[4:LONGEST_HEADER].removesuffix("\r").partition("\t")
    # A terminal turns the tab before the time into spaces.
    if not tab and " " in name and (time := re.search(r" \d{4}-\d\d-\d\d [\d:]{8}(?:\.\d+)?(?: [-+]\d{4})?$", name)):
        name, label = name[: time.start()], time[0]
    return Side(unquoted(name if tab else name.rstrip()), label.strip())
