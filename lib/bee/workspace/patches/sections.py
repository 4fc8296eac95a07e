"""What a unified diff says of each file, if all of it can be applied. Its writer may be a model, who needs a remedy."""

import re
from collections.abc import Callable
from typing import cast

from msgspec import Struct

from bee.diffs import model
from bee.diffs.model import CommitStart, Fault, Header, Remark
from bee.diffs.reading import DiffReader
from bee.stream.problems import BeeError
from bee.workspace.changes.textfile import end_of, without_end
from bee.workspace.edits.replacements import Replacement, Sign
from bee.workspace.patches.steps import malformed

_PART_OF_HUNK = re.compile(r"@@|\+\+\+ |.{0,30}?(?:@@ -\d|\d @@)")
_BINARY = re.compile(r"Binary files? .* (?:differ|has changed)$|GIT binary patch$|Cannot display: file marked as a bin")
_UNTOLD = re.compile(r"Only in .*: |(?:Files|Symbolic links) .* differ$|File .* while file |Submodule \S+ \w+\.\.")
_OPENERS = ("diff -", "--- ", "@@ -", "Index: ", "Only in ", "Binary files ")
_NO_NEWLINE = "\\ No newline at end of file"
_COUNTS = "correct the counts in its @@ line, or write a *** Begin Patch, which needs none"
_FAULTS = {
    "short-hunk": f"the diff is cut off, or its last hunk is shorter than it says; {_COUNTS}",
    "miscounted": f"the hunk is not as long as it says; {_COUNTS}",
    "orphan": "expected ---, +++ and a hunk such as @@ -1,3 +1,4 @@; or write a *** Begin Patch",
    "long-header": "it is too long for a header",
}


class FileSection(Struct):
    header: Header
    # Counts the commits that the diff has begun.
    commit: int
    hunks: list[Replacement] = []
    # Whether the diff ends within its last line, which is context.
    is_unended: bool = False


def read_sections(text: str, warn: Callable[[str, str], object]) -> list[FileSection]:
    return _Sections(text, warn).read()


class _Sections:
    def __init__(self, text: str, warn: Callable[[str, str], object]) -> None:
        # As one block, so that no hunk comes in parts.
        self._reader = DiffReader([text])
        self._lines, self._warn = self._reader.lines, warn

    def read(self) -> list[FileSection]:
        sections: list[FileSection] = []
        commit = 0
        for piece in self._reader:
            match piece:
                case Header():
                    self._check_header(piece)
                    sections.append(FileSection(piece, commit))
                case model.Hunk(is_part=False):
                    self._add_hunk(sections[-1], piece)
                case CommitStart():
                    commit += 1
                case Remark():
                    self._check_remark(piece)
                case Fault() if piece.kind in _FAULTS:
                    raise malformed(_FAULTS[piece.kind], None if piece.kind == "short-hunk" else piece.line)
        return sections

    def _cut_off(self) -> BeeError:
        return malformed("the diff is cut off here or, if it is whole, lacks its last line feed", self._lines.number)

    def _check_header(self, header: Header) -> None:
        if header.is_combined:
            raise BeeError("unsupported", "the diff is that of a merge; make it against one parent")
        if header.is_binary:
            raise unsupported(header.path() or None)
        if self._lines.is_unended():
            raise self._cut_off()

    def _check_remark(self, remark: Remark) -> None:
        text, is_last = remark.text, self._lines.peek() is None
        is_opener = bool(text) and any(it.startswith(text) or text.startswith(it) for it in _OPENERS)
        if remark.place == "header" and self._lines.is_unended():
            raise self._cut_off()
        # Counts that are too small would leave the rest of a hunk out.
        if remark.place == "hunk" and text[0] in "-+ \\" and not (is_last and text.startswith("--- ")):
            raise malformed(f"the hunk is longer than it says; {_COUNTS}", remark.line)
        if remark.place != "message":
            if _PART_OF_HUNK.match(text):
                raise malformed(_FAULTS["orphan"], remark.line)
            if _BINARY.match(text):
                raise unsupported(None)
            if _UNTOLD.match(text):
                self._warn("not-in-diff", f"not applied, for the diff does not hold it (diff -N may): {text[:200]}")
                return
        if is_last and is_opener:
            raise self._cut_off()

    def _add_hunk(self, section: FileSection, written: model.Hunk) -> None:
        marks = written.marks
        if section.hunks and section.hunks[-1].at_end:
            raise malformed("a hunk follows the end of the file", written.line)
        if not marks:
            raise malformed("the hunk is empty", written.line)
        is_unended = self._lines.is_unended()
        if is_unended and marks[-1] != " " and written.lines[-1] != _NO_NEWLINE:
            raise self._cut_off()
        section.is_unended = is_unended and marks[-1] == " "
        section.hunks.append(hunk := Replacement(start=written.old_start - 1))
        for at, (sign, line) in enumerate(zip(marks, written.lines, strict=True)):
            if sign == "\\":
                _end_file(hunk, written, at)
                continue
            line += "" if section.is_unended and at == len(marks) - 1 else "\n"
            hunk.body.append((cast(Sign, sign), without_end(line)[1:]))
            hunk.ends.append(end_of(line))


def _end_file(hunk: Replacement, written: model.Hunk, at: int) -> None:
    """The line before `at` is the last of its side, and has no line feed."""
    sign, rest, number = written.marks[at - 1], written.marks[at + 1 :], written.line + at + 1
    if rest.strip({"-": "+\\", "+": "-\\", " ": ""}[sign]):
        raise malformed("lines follow the end of the file", number)
    hunk.body[-1], hunk.ends[-1], hunk.at_end = (cast(Sign, sign), written.lines[at - 1][1:]), "", True
    if sign != " ":
        hunk.final_newline = sign == "-" and hunk.final_newline is not False


def unsupported(path: str | None) -> BeeError:
    return BeeError("unsupported", "the diff changes a binary file, a link or a submodule; use git apply", path)
