"""What bee-setup writes."""

from typing import Literal

import msgspec
from msgspec import Struct

from bee.stream.records import Count, Level, Record
from bee.stream.summary import Summary
from bee.stream.units import counted


class SetupFile(Record, tag="setup-file"):
    """A file of the client's that was changed or, in a dry run, would be. Then `diff` shows how."""

    path: str
    action: Literal["create", "update", "delete"]
    diff: str | None = None

    plural = "files"
    shortenable = ("diff",)
    preformatted = True

    def describe(self) -> str:
        return self.action + (f"\n{self.diff}" if self.diff else "")


class SetupStep(Record, tag="setup-step"):
    """Something that is left to do by hand."""

    code: str
    message: str

    plural = "steps"
    shortenable = ("message",)

    def describe(self) -> str:
        return f"to do: {self.message}"

    def severity(self) -> Level:
        return "warning"


class SetupCounts(Struct):
    files: Count = 0
    steps: Count = 0


class SetupSummary(Summary):
    """`hookWorks` is null unless --check tried it: it ran the settings' own command on a made-up failing run."""

    command: str = "bee-setup"
    counts: SetupCounts = msgspec.field(default_factory=SetupCounts)
    client: str | None = None
    dry_run: bool = False
    hook_works: bool | None = None

    records = (SetupFile, SetupStep)

    def describe(self) -> str:
        if self.client is None:
            return "nothing changed"
        done = f"{counted(self.counts.files, 'file')} {'would change' if self.dry_run else 'changed'}"
        if self.hook_works is not None:
            done = "the hook passed its trial" if self.hook_works else "the hook does not work"
        return f"{self.client}: {done}" + (f", {counted(self.counts.steps, 'step')} left" if self.counts.steps else "")
