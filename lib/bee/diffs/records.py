"""What bee-diff writes. Its field names are short, so that a small budget can name many files."""

from typing import Literal

import msgspec
from msgspec import Struct

from bee.stream.records import USEFUL_START, Count, Fields, LineNumber, Record
from bee.stream.summary import Summary
from bee.stream.units import counted

Status = Literal["modified", "added", "deleted", "renamed", "copied", "unmerged", "unknown"]
Kind = Literal["binary", "submodule", "link", "lock", "generated", "white-space", "not-in-diff"]

SHORT_HASH = 10


def _sizes(added: int, removed: int) -> list[str]:
    return [f"{sign}{count}" for sign, count in (("+", added), ("-", removed)) if count]


def _on_one_line(path: str) -> str:
    return path.replace("\n", "\\n")


def _without_path(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if name != "path"}


class Commit(Record, tag="commit"):
    """One of several commits also has the number of its `files`, and of the lines `added` and `removed` in them."""

    hash: str
    subject: str
    author: str | None = None
    date: str | None = None
    body: str | None = None
    files: Count | None = None
    added: Count = 0
    removed: Count = 0

    plural = "commits"
    shortenable = ("subject", "body")
    dispensable = ("author", "date")
    preformatted = True

    def describe(self) -> str:
        if self.files is None:
            first = f"commit {self.hash} {self.subject}"
        else:
            sizes = " ".join([counted(self.files, "file"), *_sizes(self.added, self.removed)])
            first = f"{self.hash[:SHORT_HASH]} {self.subject} ({sizes})"
        more = [", ".join(filter(None, (self.author, self.date))), *(self.body or "").split("\n")]
        return "\n  ".join([first, *filter(None, more)])

    def shortening_note(self) -> str:
        return "..." if "subject" in self.shortened or "body" in self.shortened else ""

    @classmethod
    def shorten(cls, fields: Fields, cap: int) -> Fields:
        # Another commit's subject says more than this one's body.
        if "files" in fields and "body" in fields and cap <= USEFUL_START:
            return super().shorten(fields, cap) | {"body": None}
        return super().shorten(fields, cap if cap <= USEFUL_START else 4 * cap)


class FileDiff(Record, tag="diff"):
    """One changed file, with the number of lines `added` and `removed`. `status` is absent if it is `modified`.

    `oldPath` is what it was renamed or copied from, and `mode` its new mode if that changed or is executable. `kind`
    says why its hunks are missing or minor. Among several commits, `commit` is how the hash of its own starts.
    """

    path: str
    status: Status = "modified"
    old_path: str | None = None
    added: Count = 0
    removed: Count = 0
    mode: str | None = None
    kind: Kind | None = None
    commit: str | None = None

    plural = "diffs"
    preformatted = True

    def describe(self) -> str:
        letter = "?" if self.status == "unknown" else self.status[0].upper()
        names = _on_one_line(f"{self.old_path} -> {self.path}" if self.old_path else self.path)
        notes = ", ".join(filter(None, (self.kind, self.mode and f"mode {self.mode}")))
        return " ".join([letter, names, *_sizes(self.added, self.removed)]) + (notes and f" ({notes})")

    def as_text(self, previous: Record | None) -> str:
        is_first = self.commit and not (isinstance(previous, FileDiff) and previous.commit == self.commit)
        return f"in {self.commit}:\n{self.describe()}" if is_first else self.describe()

    @classmethod
    def by_name(cls, fields: Fields) -> Fields:
        is_no_file = fields.get("status") == "deleted" or fields.get("kind") in ("submodule", "link")
        return _without_path(fields) if is_no_file else fields


class HunkRecord(Record, tag="hunk"):
    """Lines of a diff with their marks, joined by line feeds. In that of a merge, each has a mark for all `parents`.

    `line` and `endLine` are its first and last changed line in the new file or, if it only removes, the line before.
    They are absent if there is no such line. `declaration` is how the one around it starts, if the diff shows that.
    """

    path: str
    text: str
    line: LineNumber | None = None
    end_line: LineNumber | None = None
    declaration: str | None = None
    added: Count = 0
    removed: Count = 0
    parents: LineNumber = 1
    commit: str | None = None

    plural = "hunks"
    preformatted = True

    def describe(self) -> str:
        return self.text

    def as_text(self, previous: Record | None) -> str:
        place = _on_one_line(self.place()) + (f"-{self.end_line}" if self.end_line not in (None, self.line) else "")
        # One that is a changed line can be read below.
        declaration = self.declaration if self.declaration and self.declaration not in self.text else None
        return " ".join(filter(None, ("@@", self.commit, place, declaration))) + f"\n{self.text}"

    def shortening_note(self) -> str:
        if not self.shortened:
            return ""
        marks = [line[: self.parents] for line in self.text.split("\n")]
        lost = self.added + self.removed - sum("+" in it or "-" in it for it in marks)
        return f" [{counted(lost, 'more changed line')}]" if lost > 0 else ""

    @classmethod
    def by_name(cls, fields: Fields) -> Fields:
        return fields if "line" in fields else _without_path(fields)

    @classmethod
    def shorten(cls, fields: Fields, cap: int) -> Fields:
        from bee.diffs.shortening import shorter

        text = shorter(fields["text"], fields.get("parents", 1), cap)
        return {"text": text} if len(text) < len(fields["text"]) else {}


class DiffCounts(Struct):
    """A file counts once for each commit that changes it. `added` and `removed` count lines."""

    commits: Count = 0
    files: Count = 0
    hunks: Count = 0
    added: Count = 0
    removed: Count = 0


class DiffSummary(Summary):
    """If it is incomplete, the counts are of what could be read."""

    command: str = "bee-diff"
    counts: DiffCounts = msgspec.field(default_factory=DiffCounts)

    records = (Commit, FileDiff, HunkRecord)

    def describe(self) -> str:
        counts = self.counts
        if not (counts.files or counts.commits):
            return "no change" if self.status == "complete" else "no change was read"
        parts = [counted(counts.commits, "commit")] if counts.commits else []
        parts += [counted(counts.files, "file change" if counts.commits > 1 else "file"), counted(counts.hunks, "hunk")]
        return ", ".join([*parts, f"+{counts.added} -{counts.removed}"])
