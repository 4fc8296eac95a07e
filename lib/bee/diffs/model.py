"""The pieces of a unified diff, as it writes them. `line` is where each stands in the diff."""

import re
from datetime import datetime
from typing import Literal

from msgspec import Struct

from bee.diffs.names import NOWHERE, one_file_twice, two_names, unquoted, without_prefix

# git's hash of an empty file, with SHA-1 and with SHA-256.
_EMPTY = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)
# What a line outside the files comes after. A `title` comes before any file or commit, a `message` between a commit and
# its files, and `prose` after a line that opens free text, such as a mail's signature.
Place = Literal["title", "message", "prose", "header", "hunk", "between"]


def holds_nothing(blob: str) -> bool:
    """Whether an `index` line's hash is that of no file or of an empty one."""
    return not blob.strip("0") or any(empty.startswith(blob) for empty in _EMPTY)


class Side(Struct):
    """A `---` or `+++` line."""

    name: str
    label: str = ""

    def is_absent(self, has_no_lines: bool) -> bool:
        """diff -N gives a missing file the time 0, in the local zone. A real file can have that time too."""
        if self.name == NOWHERE or not has_no_lines:
            return self.name == NOWHERE
        try:
            time = datetime.fromisoformat(re.sub(r" (?=[-+]\d{4}$)", "", self.label))
            # An old zone's offset may have seconds, which are not written.
            return abs(time.timestamp()) < 60 if time.tzinfo else time == datetime(1970, 1, 1)
        except (ValueError, OverflowError):
            return self.label in ("(nonexistent)", "Thu Jan  1 00:00:00 1970")


class Header(Struct):
    """What a diff says of one file before its hunks."""

    line: int
    # What follows `diff --git` or `diff --cc`, and the lines of that header by their first words.
    git_names: str | None = None
    fields: dict[str, str] = {}
    sides: tuple[Side, Side] | None = None
    is_binary: bool = False
    is_combined: bool = False
    has_hunks: bool = False
    # Whether its first hunk says that there are no lines before it, and none after it.
    was_empty: bool = False
    becomes_empty: bool = False

    @property
    def move(self) -> str | None:
        return "rename" if "rename from" in self.fields else "copy" if "copy from" in self.fields else None

    @property
    def is_created(self) -> bool:
        return "new file mode" in self.fields or bool(self.sides and self.sides[0].is_absent(self.was_empty))

    @property
    def is_deleted(self) -> bool:
        return "deleted file mode" in self.fields or bool(self.sides and self.sides[1].is_absent(self.becomes_empty))

    @property
    def mode(self) -> str:
        """The last that the file had, if git gives one."""
        fields = self.fields
        stated = fields.get("new mode") or fields.get("new file mode") or fields.get("deleted file mode")
        return stated or fields.get("index", "").partition(" ")[2]

    def git_pair(self) -> tuple[str, str] | None:
        """The two names of `diff --git`, unless the file changes its name."""
        return one_file_twice(self.git_names) if self.git_names and not self.move else None

    def path(self) -> str:
        """Its last name, without a prefix; empty if it has none."""
        if moved := self.fields.get("rename to") or self.fields.get("copy to"):
            return unquoted(moved)
        if self.is_combined:
            return unquoted(self.git_names or "")
        old, new = (self.sides[0].name, self.sides[1].name) if self.sides else (NOWHERE, NOWHERE)
        if NOWHERE in (old, new) and self.git_names:
            old, new = self.git_pair() or ((old, new) if self.sides else two_names(self.git_names, " "))
        name, other = (old, new) if new == NOWHERE else (new, old)
        return "" if name == NOWHERE else without_prefix(name, other)

    def is_unchanged(self) -> bool:
        """Whether git's lines say that it needs no hunk: the file is empty, or keeps its content."""
        fields = self.fields
        if "index" in fields:
            blobs = fields["index"].partition(" ")[0].split("..")
            return len(blobs) == 2 and all(len(blob) > 3 and holds_nothing(blob) for blob in blobs)
        if "similarity index" in fields:
            return fields["similarity index"] == "100%" and ("rename to" in fields or "copy to" in fields)
        return "new mode" in fields

    def is_whole(self) -> bool:
        """Whether git or diff may have written no more of it."""
        if self.has_hunks or self.is_binary:
            return True
        return not self.sides and ("deleted file mode" in self.fields or self.is_unchanged())


class Hunk(Struct):
    """Or a part of one, if it runs to megabytes. Its lines keep their marks and their CRs.

    `marks` has one character for each: a space, `+`, `-`, or a backslash for "No newline at end of file".
    """

    line: int
    # The number in the old and in the new file of its first line there or, if it has none, of the next.
    old_start: int
    new_start: int
    # What follows the second @@.
    heading: str = ""
    # How many columns of marks its lines have: more than one in the diff of a merge.
    parents: int = 1
    lines: list[str] = []
    marks: str = ""
    is_part: bool = False

    @property
    def new_end(self) -> int:
        """The number of the line after it."""
        return self.new_start + self.marks.count("+") + self.marks.count(" ")

    @property
    def changes_nothing(self) -> bool:
        return not (self.is_part or "+" in self.marks or "-" in self.marks)


class CommitStart(Struct):
    """In the style `oneline`, `rest` is its subject. In the others a message follows."""

    line: int
    hash: str
    style: Literal["log", "mail", "oneline"]
    rest: str = ""


class Remark(Struct):
    """Any other line. It is blank only in a message."""

    line: int
    text: str
    place: Place


class Mention(Remark):
    """A remark that names a changed file and does not show it."""

    about: Literal["only-in", "submodule", "unmerged"]
    path: str


# The cause of each fault, for a reader who did not write the diff.
FAULTS = {
    "short-hunk": ("damaged", "the diff is cut off inside a hunk, or shows words instead of lines"),
    "miscounted": ("damaged", "a hunk differs from its header: it is damaged, or shows words instead of lines"),
    "orphan": ("damaged", "a hunk has lost the names of its file"),
    "long-header": ("damaged", "a line is too long for a header"),
    "short-header": ("cut-off", "the diff is cut off or damaged in a header"),
    "not-unified": ("unsupported", "the diff is not unified"),
    "words": ("unsupported", "a hunk adds and removes no line, as with --word-diff"),
}


class Fault(Struct):
    """`kind` is a key of FAULTS."""

    line: int
    kind: str


Piece = Header | Hunk | CommitStart | Remark | Fault
