"""What bee-map writes."""

import msgspec
from msgspec import Struct

from bee.code.sources.roles import Role
from bee.stream.records import Count, Fields, Record
from bee.stream.summary import Summary
from bee.stream.units import counted


class Folder(Record, tag="folder"):
    """A folder, and how many `files` of any kind lie below it. `role` is absent if it is `source`."""

    path: str
    files: Count
    role: Role = "source"

    plural = "folders"
    preformatted = True

    def describe(self) -> str:
        role = f", {self.role}" if self.role != "source" and self.role not in self.path.lower() else ""
        return f"{counted(self.files, 'file')}{role}"

    def as_text(self, previous: Record | None) -> str:
        return f"{self.path}/ {self.describe()}"


class MappedFile(Record, tag="mapped"):
    """The `names` that a file declares, each with those of its members, the most used first. It has as many `more`.

    Those that a budget has no room for follow in a minor record.
    """

    path: str
    names: dict[str, list[str]]
    more: Count = 0

    plural = "mapped"
    preformatted = True

    def describe(self) -> str:
        names = [f"{name}{{{' '.join(members)}}}" if members else name for name, members in self.names.items()]
        return " ".join(names + [f"+{self.more}"] * bool(self.more))

    def shortening_note(self) -> str:
        return ""

    @classmethod
    def shorten(cls, fields: Fields, cap: int) -> Fields:
        names: dict[str, list[str]] = fields["names"]
        # Every name comes before the members of any.
        turns = sorted(
            (turn, at, name, member)
            for at, (name, members) in enumerate(names.items())
            for turn, member in enumerate(["", *members])
        )
        kept: dict[str, list[str]] = {}
        for count, (_, _, name, member) in enumerate(turns):
            cap -= len(member or name) + 1
            if cap < 0 and kept:
                return {"names": kept, "more": fields.get("more", 0) + len(turns) - count}
            kept.setdefault(name, []).extend([member] * bool(member))
        return {}


class MapCounts(Struct, rename="camel"):
    """Of the `files` that were parsed and the `names` in them, the main records hold those that are `mapped`.

    `unsupported` counts the files of no known language.
    """

    files: Count = 0
    names: Count = 0
    mapped_files: Count = 0
    mapped_names: Count = 0
    unsupported: Count = 0


class MapSummary(Summary):
    """It carries the worst verdict of a stream on standard input."""

    command: str = "bee-map"
    counts: MapCounts = msgspec.field(default_factory=MapCounts)

    records = (Folder, MappedFile)

    def describe(self) -> str:
        counts = self.counts
        names, files = counted(counts.names, "name"), counted(counts.files, "file")
        if counts.mapped_names < counts.names:
            names, files = f"{counts.mapped_names} of {names}", f"{counts.mapped_files} of {files}"
        return f"{names} in {files}" + f", {counts.unsupported} unsupported" * bool(counts.unsupported)
