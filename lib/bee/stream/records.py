"""What a record is, and the records that belong to no one subject."""

from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from bee.stream.units import clip, split_lines, units

LineNumber = Annotated[int, Meta(ge=1)]
Count = Annotated[int, Meta(ge=0)]
Level = Literal["error", "warning", "notice"]
Fields = dict[str, Any]

# No budget shortens a value below this many units.
USEFUL_START = 100


class Standing(NamedTuple):
    """Where a record stands among those that list what files hold. The lower ranks come first."""

    path: str
    rank_of_file: int
    rank_in_file: int


class Record(Struct, tag_field="type", rename="camel", omit_defaults=True, kw_only=True):
    """One line of a stream. A subclass's `tag` is its `type` and the name of its schema."""

    minor: bool = False
    shortened: list[str] = []

    # The record's array in a JSON document.
    plural: ClassVar[str] = "records"
    # JSON names of the texts and lists of which a budget may keep only the start.
    shortenable: ClassVar[tuple[str, ...]] = ()
    # JSON names of the fields that a budget may leave out rather than drop a record.
    dispensable: ClassVar[tuple[str, ...]] = ()
    # Whether the text form relies on its columns, so that Markdown must keep it preformatted.
    preformatted: ClassVar[bool] = False

    def describe(self) -> str:
        """What the record says, without its place. The first line should stand alone."""
        raise NotImplementedError

    def severity(self) -> Level | None:
        """The annotation that the record deserves in a workflow, if any."""
        return None

    def is_repeat(self) -> bool:
        """Whether it adds only a name to what an earlier record has told and counted."""
        return False

    def is_for_people(self) -> bool:
        """Whether the forms other than JSON show it."""
        return True

    def section(self) -> str:
        """The heading that it stands under in a report, if it has one of its own."""
        return ""

    def caption(self) -> str:
        """What stays in sight when a report folds away all but the first line."""
        return ""

    def standing(self) -> Standing | None:
        """If it has one, a budget gives every file a record before any gets a second."""
        return None

    def place(self) -> str:
        path, line = getattr(self, "path", None), getattr(self, "line", None)
        return f"{path}:{line}" if path and line else path or ""

    def as_text(self, previous: "Record | None") -> str:
        """The text form. `previous` lets the first row of a table print its heading."""
        place = self.place()
        return f"{place}: {self.describe()}" if place else self.describe()

    def shortening_note(self) -> str:
        """A field that is left out whole shows no stump to explain, and may have been shorter than the note."""
        names = [name for name in self.shortened if name not in self.dispensable or getattr(self, name, None)]
        return f" [shortened: {', '.join(names)}]" if names else ""

    @classmethod
    def by_name(cls, fields: Fields) -> Fields:
        """For a command that looks for `path` and `line` in any record; a compact one spells them out here."""
        return fields

    @classmethod
    def shorten(cls, fields: Fields, cap: int) -> Fields:
        """New values for the fields that are longer than `cap` units; None leaves a field out."""
        changes: Fields = {name: None for name in cls.dispensable if name in fields and cap <= USEFUL_START}
        for name in cls.shortenable:
            value = fields.get(name)
            if value and name not in changes:
                start = clip(value, cap) if isinstance(value, str) else _first_entries(value, cap)
                if len(start) < len(value):
                    changes[name] = start
        return changes


def _first_entries(entries: list[Any], cap: int) -> list[Any]:
    used = 0
    for index, entry in enumerate(entries):
        used += len(msgspec.json.encode(entry)) + 1
        if used > cap:
            return entries[: max(index, 1)]
    return entries


class InputFile(Record, tag="input"):
    """One of several inputs that a command read."""

    path: str
    bytes: Count
    raw_sha256: str

    plural = "inputs"

    def describe(self) -> str:
        return f"read {self.bytes} bytes, sha256 {self.raw_sha256[:12]}"

    def is_for_people(self) -> bool:
        return False


class Text(Record, tag="text"):
    """Lines of plain text, joined by line feeds. With `repeats`, one line that stood that many times.

    With `column` (from 1), the piece of a very long line that starts there.
    """

    line: LineNumber
    end_line: LineNumber
    text: str
    repeats: Annotated[int, Meta(ge=2)] | None = None
    column: LineNumber | None = None

    plural = "texts"
    preformatted = True

    def describe(self) -> str:
        if not self.repeats:
            return self.text
        folded = f"{self.text} [{self.repeats} times]"
        return folded if len(folded) < (len(self.text) + 1) * self.repeats else "\n".join([self.text] * self.repeats)

    def shortening_note(self) -> str:
        """A line shows by `…` where it was shortened."""
        return ""

    def as_text(self, previous: Record | None) -> str:
        if self.column:
            return f"[line {self.line} from column {self.column}]\n{self.describe()}"
        expected = previous.end_line + 1 if isinstance(previous, Text) else 1
        return self.describe() if self.line == expected else f"[from line {self.line}]\n{self.describe()}"


class Source(Record, tag="source"):
    """Exact lines of a file, with their line ends.

    `focusLine` is the place that they are shown for, `rawSha256` the hash of the whole file, and
    `column` (from 1) where the text starts if that is within a very long line.
    """

    path: str
    line: LineNumber
    end_line: LineNumber
    text: str
    focus_line: LineNumber | None = None
    column: LineNumber | None = None
    raw_sha256: str | None = None

    plural = "sources"
    preformatted = True

    def describe(self) -> str:
        width = len(str(self.end_line))
        return "\n".join(
            f"{number:>{width}}{'>' if number == self.focus_line else '|'}" + text.rstrip("\r\n")
            for number, text in enumerate(split_lines(self.text), self.line)
        )

    def as_text(self, previous: Record | None) -> str:
        if isinstance(previous, Source) and (previous.path, previous.end_line + 1) == (self.path, self.line):
            return self.describe()
        return f"{self.path}:{self.line}-{self.end_line}:\n{self.describe()}"

    @classmethod
    def shorten(cls, fields: Fields, cap: int) -> Fields:
        lines = split_lines(fields["text"])
        if len(lines) < 2:
            return {}
        first = fields["line"]
        focus = min(max((fields.get("focusLine") or first) - first, 0), len(lines) - 1)
        start, end, used = focus, focus + 1, units(lines[focus])
        while True:
            before = start > 0 and used + units(lines[start - 1]) <= cap
            after = end < len(lines) and used + units(lines[end]) <= cap
            if before and (not after or focus - start < end - focus):
                start -= 1
                used += units(lines[start])
            elif after:
                used += units(lines[end])
                end += 1
            else:
                break
        if end - start == len(lines):
            return {}
        changes = {"text": "".join(lines[start:end]), "line": first + start, "endLine": first + end - 1}
        return changes | ({"column": None} if start and "column" in fields else {})


class Violation(Record, tag="violation"):
    """A line of a stream that its published schema does not allow."""

    line: LineNumber
    message: str
    path: str | None = None
    field: str | None = None

    plural = "violations"
    shortenable = ("message",)

    def describe(self) -> str:
        what = f"{self.field}: {self.message}" if self.field else self.message
        return what if self.path else f"line {self.line}: {what}"

    def severity(self) -> Level:
        return "error"
