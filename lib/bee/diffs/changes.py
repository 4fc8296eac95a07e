"""The lines that a unified diff adds or changes.

A gate must not pass on a change that was not read, so a line outside the files must be a known part of the frame, or
prose where prose may stand. Anything else is a fault. Only line numbers are kept.
"""

import re
from typing import Literal

from bee.diffs.lines import plain_blocks
from bee.diffs.model import FAULTS, Fault, Header, Hunk, Mention, Piece, Remark
from bee.diffs.names import ComparedFolders, from_root_of
from bee.diffs.reading import DiffReader
from bee.files.paths import folders_of
from bee.stream.context import Context
from bee.stream.inputs import Input
from bee.stream.problems import BeeError
from bee.stream.units import clip

# A file's changed lines, or why the diff does not show them.
Change = set[int] | Literal["binary", "not-in-diff"]
Changes = dict[str, Change]

_HARMLESS = re.compile(r"\\ |warning: |Index: |={10}|Files .* are identical$")
# Before the first file there may be a title or a diffstat, but nothing of a change.
_PART_OF_A_CHANGE = re.compile(r"[+@<>]|-(?!--$)|\*|[0-9,]+[acd][0-9,]+$|fatal: |error: ")
_MERGE = "it is the combined diff of a merge; give one against one commit"


def read_changes(context: Context, diff: str) -> Changes | None:
    """The files that gain lines, or may, by their paths from the root. None after a fault, which becomes an issue."""
    with context.tolerating_faults(), context.open(diff) as source:
        gathered, piece = _GatheredChanges(source), None
        for piece in DiffReader(plain_blocks(source)):
            gathered.add(piece)
        if piece is None and not context.partial:
            message = "the diff is empty, so its producer may have failed; --partial accepts this"
            raise source.fault("empty-input", message)
        changes, from_root = {} if piece is None else gathered.changes(), from_root_of(context)
        moved = {from_root(path): change for path, change in changes.items()}
        if len(moved) < len(changes):
            context.issue("unsupported", "the diff changes one file under two names; give one diff of the whole range")
        return moved
    return None


class _GatheredChanges:
    def __init__(self, source: Input) -> None:
        self._source = source
        self._changes: Changes = {}
        self._seen: set[str] = set()
        self._header: Header | None = None
        self._added: set[int] = set()
        # The first line of the new file that the next hunk may begin at.
        self._next_line = 1
        # The first line that is no part of a diff, if it stands before the first file.
        self._title: BeeError | None = None
        self._folders = ComparedFolders()
        self._mentions: list[Mention] = []

    def add(self, piece: Piece) -> None:
        match piece:
            case Hunk():
                self._add_hunk(piece)
            case Header(is_combined=True) | Mention(about="unmerged"):
                raise self._source.fault("unsupported", _MERGE)
            case Header():
                self._close()
                if not piece.is_whole():
                    raise self._fault(*FAULTS["short-header"], piece.line)
                self._header, self._added, self._next_line = piece, set(), 1
            case Mention():
                self._mentions.append(piece)
            case Remark() if piece.place not in ("message", "prose"):
                self._check(piece)
            case Fault():
                raise self._fault(*FAULTS[piece.kind], piece.line)

    def changes(self) -> Changes:
        self._close()
        if not (self._header or self._mentions):
            raise self._source.fault("unsupported", "not a unified diff; pipe in what git diff prints")
        shown = {folder for path in self._seen for folder in folders_of(path)} if self._mentions else set()
        for mention in self._mentions:
            if mention.about == "only-in":
                path, is_new = self._folders.locate(mention.path)
                if is_new is not False:
                    self._changes[path] = "not-in-diff"
            elif mention.path not in shown:
                self._changes[mention.path] = {1}
        return self._changes

    def _fault(self, code: str, what: str, line: int) -> BeeError:
        return self._source.fault(code, f"{what}; make it again with git diff or diff -ruN", line)

    def _check(self, remark: Remark) -> None:
        text, line = remark.text, remark.line
        if text.startswith("diff -"):
            # diff prints no title, so that was its word on a file, perhaps in another language.
            if self._title:
                raise self._title
        elif not _HARMLESS.match(text):
            fault = self._fault("damaged", f"{clip(text, 60)!r} is no part of a unified diff", line)
            if self._header:
                raise fault
            if _PART_OF_A_CHANGE.match(text):
                raise self._fault("unsupported", f"{clip(text, 60)!r} does not start a unified diff", line)
            self._title = self._title or fault

    def _add_hunk(self, hunk: Hunk) -> None:
        if hunk.new_start < self._next_line:
            raise self._fault("damaged", "a hunk begins before line 1, or before the end of the last", hunk.line)
        if hunk.changes_nothing:
            raise self._fault(*FAULTS["words"], hunk.line)
        for run in re.finditer(r"\++", hunk.marks.replace("-", "").replace("\\", "")):
            self._added.update(range(hunk.new_start + run.start(), hunk.new_start + run.end()))
        self._next_line = hunk.new_end

    def _close(self) -> None:
        header = self._header
        if header is None or (header.is_deleted and not self._added):
            return
        if not (path := header.path()) or header.is_deleted:
            raise self._fault("damaged", "a changed file has no name", header.line)
        if path in self._seen:
            message = f"{path} is changed more than once, so its line numbers differ; give one diff of the whole range"
            raise self._source.fault("unsupported", message)
        self._seen.add(path)
        if header.sides and header.git_names is None:
            self._folders.learn(header.sides[0].name, header.sides[1].name)
        if "copy to" in header.fields:
            # All of a copy is new, but only where it differs is shown.
            self._changes[path] = "not-in-diff"
        elif header.is_binary or self._added:
            self._changes[path] = self._added or "binary"
