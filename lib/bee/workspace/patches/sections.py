"""Splitting a unified diff into what it says of each file.

A diff library takes what it does not understand for a comment. Here that would apply a part of a damaged diff.
"""

import os
import re
from collections.abc import Callable
from typing import cast

from msgspec import Struct

from bee.stream.problems import BeeError
from bee.workspace.hunks import Hunk, Sign
from bee.workspace.patches.steps import malformed
from bee.workspace.textfile import end_of, without_end

GIT = "diff --git "
_HUNK = re.compile(r"@@ -([0-9]{1,12})(?:,([0-9]{1,12}))? \+([0-9]{1,12})(?:,([0-9]{1,12}))? @@")
_PART_OF_HUNK = re.compile(r".{0,30}?(?:@@ -\d|\d @@)")
_GIT_FIELD = re.compile(
    r"((?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.+)"
)
_COMMIT = re.compile(r"(?:From|commit) [0-9a-f]{7,64}\b")
_BINARY = re.compile(r"Binary files? .* (?:differ|has changed)$|GIT binary patch$|Cannot display: file marked as a bin")
_UNTOLD = re.compile(r"Only in .*: |(?:Files|Symbolic links) .* differ$|File .* while file |Submodule \S+ \w+\.\.")
_OPENERS = ("diff -", "--- ", "@@ -", "Index: ", "Only in ", "Binary files ")
_NO_NEWLINE = "\\ No newline at end of file"
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_ESCAPES = dict(zip(b'abfnrtv"\\', b'\a\b\f\n\r\t\v"\\', strict=True))
_COUNTS = "correct the counts in its @@ line, or write a *** Begin Patch, which needs none"
# Of a line that names files.
_LONGEST_HEADER = 40_000


class Side(Struct):
    """A `---` or `+++` line."""

    name: str
    label: str = ""


class Section(Struct):
    line: int
    # Counts the commits that the diff has begun.
    commit: int
    # What follows `diff --git`, and the lines of that header by their first words.
    git_names: str | None = None
    fields: dict[str, str] = {}
    sides: tuple[Side, Side] | None = None
    hunks: list[Hunk] = []
    # Whether its first hunk says that there are no lines before it, and none after it.
    was_empty: bool = False
    becomes_empty: bool = False
    # Whether the diff ends within its last line, which is context.
    is_unended: bool = False


def read_sections(lines: list[str], warn: Callable[[str, str], object]) -> list[Section]:
    """The lines have their ends."""
    return _Reader(lines, warn).read()


class _Reader:
    def __init__(self, lines: list[str], warn: Callable[[str, str], object]) -> None:
        self._lines, self._warn = lines, warn
        self._at = self._commit = 0
        self._sections: list[Section] = []

    def _line(self, ahead: int = 0) -> str:
        return self._lines[self._at + ahead] if self._at + ahead < len(self._lines) else ""

    def _take_header(self) -> str:
        line = self._line()
        self._at += 1
        if not line.endswith("\n"):
            raise self._cut_off()
        if len(line) > _LONGEST_HEADER:
            raise malformed("it is too long for a header", self._at)
        return without_end(line)

    def _cut_off(self) -> BeeError:
        return malformed("the diff is cut off here or, if it is whole, lacks its last line feed", len(self._lines))

    def read(self) -> list[Section]:
        while line := self._line():
            if line.startswith(GIT):
                self._read_git_header()
            elif self._is_at_sides():
                self._sections.append(Section(self._at + 1, self._commit))
            else:
                self._pass_comment(line)
                continue
            self._read_body(self._sections[-1])
        return self._sections

    def _is_at_sides(self) -> bool:
        return self._line().startswith("--- ") and self._line(1).startswith("+++ ")

    def _pass_comment(self, line: str) -> None:
        self._at += 1
        text = line[:_LONGEST_HEADER].rstrip()
        self._commit += bool(_COMMIT.match(text))
        in_message = self._commit and not (self._sections and self._sections[-1].commit == self._commit)
        if line.startswith(("diff --cc ", "diff --combined ")):
            raise BeeError("unsupported", "the diff is that of a merge; make it against one parent")
        is_damaged_header = line.startswith(("@@", "+++ ")) or _PART_OF_HUNK.match(line)
        if _HUNK.match(line) or (is_damaged_header and not in_message):
            raise malformed(
                "expected ---, +++ and a hunk such as @@ -1,3 +1,4 @@; or write a *** Begin Patch", self._at
            )
        if _BINARY.match(text) and not in_message:
            raise unsupported(None)
        if _UNTOLD.match(text) and not in_message:
            self._warn("not-in-diff", f"not applied, for the diff does not hold it (diff -N may): {text[:200]}")
        elif not self._line() and any(it.startswith(line) or line.startswith(it) for it in _OPENERS):
            raise self._cut_off()

    def _read_git_header(self) -> None:
        section = Section(self._at + 1, self._commit, self._take_header().removeprefix(GIT))
        self._sections.append(section)
        while field := _GIT_FIELD.fullmatch(without_end(self._line())):
            self._take_header()
            section.fields[field[1]] = field[2]
        if self._line() and not self._line().endswith("\n"):
            raise self._cut_off()
        if _BINARY.match(self._line().rstrip()):
            raise unsupported((git_names(section) or (None, None))[1])

    def _read_body(self, section: Section) -> None:
        if not self._is_at_sides():
            return
        names = git_names(section)
        sides = _side(without_end(self._line())), _side(without_end(self._line(1)))
        if names and not {os.path.basename(it.name) for it in sides} & {*map(os.path.basename, names)}:
            # These open a diff of another file.
            return
        self._take_header()
        self._take_header()
        section.sides = sides
        while found := _HUNK.match(self._line()):
            self._take_header()
            if section.hunks and section.hunks[-1].at_end:
                raise malformed("a hunk follows the end of the file", self._at)
            self._read_hunk(section, *(int(number) for number in found.groups("1")))
            while self._line().isspace() and self._line().endswith("\n"):
                self._at += 1
        # Counts that are too small would leave the rest of a hunk out.
        is_signature = without_end(self._line()) == "-- " and (self._commit or self._line(1)[:1].isdigit())
        if section.hunks and self._line().startswith(tuple("-+ \\")) and not (is_signature or self._is_at_sides()):
            if not self._line(1) and self._line().startswith("--- "):
                raise self._cut_off()
            raise malformed(f"the hunk is longer than it says; {_COUNTS}", self._at + 1)

    def _read_hunk(self, section: Section, old_start: int, old: int, new_start: int, new: int) -> None:
        if not section.hunks:
            section.was_empty, section.becomes_empty = old_start == old == 0, new_start == new == 0
        if not (old or new):
            raise malformed("the hunk is empty", self._at)
        section.hunks.append(hunk := Hunk(start=old_start - bool(old)))
        while old or new:
            line = self._line()
            # Editors strip the space of an empty line of context.
            line = f" {line}" if line in ("\n", "\r\n") else line
            sign = line[:1]
            old, new = old - (sign != "+"), new - (sign != "-")
            self._at += 1
            if not line:
                raise malformed(f"the diff is cut off, or its last hunk is shorter than it says; {_COUNTS}")
            if sign not in " -+" or old < 0 or new < 0:
                raise malformed(f"the hunk is not as long as it says; {_COUNTS}", self._at)
            if not line.endswith("\n") and (sign != " " or old or new):
                raise self._cut_off()
            section.is_unended = not line.endswith("\n")
            if self._line().startswith("\\"):
                self._take_missing_newline(hunk, sign, old, new)
                hunk.body.append((cast(Sign, sign), line[1:-1]))
                hunk.ends.append("")
            else:
                hunk.body.append((cast(Sign, sign), without_end(line)[1:]))
                hunk.ends.append(end_of(line))

    def _take_missing_newline(self, hunk: Hunk, sign: str, old_left: int, new_left: int) -> None:
        if not self._line().endswith("\n") and self._line() != _NO_NEWLINE:
            raise self._cut_off()
        self._at += 1
        # Its words are in the language of whoever made the diff; git asks for this much.
        if not re.match(rb"\\ .{9}", self._lines[self._at - 1].encode(errors="replace")):
            raise malformed(f"expected {_NO_NEWLINE}", self._at)
        if (old_left and sign != "+") or (new_left and sign != "-"):
            raise malformed("lines follow the end of the file", self._at)
        hunk.at_end = True
        if sign != " ":
            hunk.final_newline = sign == "-" and hunk.final_newline is not False


def unsupported(path: str | None) -> BeeError:
    return BeeError("unsupported", "the diff changes a binary file, a link or a submodule; use git apply", path)


def _side(line: str) -> Side:
    name, tab, label = line[4:_LONGEST_HEADER].partition("\t")
    # A terminal turns the tab before the time into spaces.
    if not tab and (time := re.search(r" \d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?(?: [-+]\d{4})?$", name)):
        name, label = name[: time.start()], time[0]
    return Side(unquoted(name if tab else name.rstrip()), label.strip())


def git_names(section: Section) -> tuple[str, str] | None:
    """The two of `diff --git`, unless the file changes its name. Spaces in them are not quoted."""
    text = section.git_names
    if not text or "rename from" in section.fields or "copy from" in section.fields:
        return None
    if quoted := re.fullmatch(f"({_QUOTED}) ({_QUOTED})", text):
        splits = [quoted.end(1)]
    else:
        middle = len(text) // 2
        splits = [found.start() for found in re.compile(" ").finditer(text, max(middle - 100, 0), middle + 100)]
        splits.sort(key=lambda at: abs(at - middle))
    pairs = ((unquoted(text[:at]), unquoted(text[at + 1 :])) for at in splits)
    return next((pair for pair in pairs if os.path.basename(pair[0]) == os.path.basename(pair[1]) != ""), None)


def unquoted(name: str) -> str:
    """git and diff write unusual names as C strings."""
    if not re.fullmatch(_QUOTED, name):
        return name

    def unescaped(found: re.Match[bytes]) -> bytes:
        return bytes([int(found[1], 8) if len(found[1]) == 3 else _ESCAPES.get(found[1][0], found[1][0])])

    return os.fsdecode(re.sub(rb"\\([0-3][0-7]{2}|.)", unescaped, name[1:-1].encode(errors="replace")))
