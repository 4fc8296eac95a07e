"""What the tools that run commands write."""

import msgspec
from msgspec import Struct

from bee.stream.problems import Issue
from bee.stream.records import Count, Record, Text
from bee.stream.summary import Check, Summary
from bee.stream.units import counted


class CommandSession(Record, tag="exec-session"):
    """A command that is running, or has ended and has not been asked for its last output."""

    session_id: str
    command: str
    running: bool
    duration_ms: Count
    unread_bytes: Count
    working_dir: str | None = None
    producer_exit_code: int | None = None

    plural = "sessions"
    shortenable = ("command",)

    def describe(self) -> str:
        code = "unknown" if self.producer_exit_code is None else self.producer_exit_code
        state = f"running for {self.duration_ms // 1000} s" if self.running else f"ended, exit code {code}"
        return f"{self.session_id}  {state}, {counted(self.unread_bytes, 'byte')} unread: {self.command}"


_SIGNALS = {134: ", as after SIGABRT", 137: ", as after SIGKILL", 139: ", as after SIGSEGV"}


class OutputCounts(Struct):
    """The output that this call took."""

    lines: Count = 0
    bytes: Count = 0


class CommandSummary(Summary):
    counts: OutputCounts = msgspec.field(default_factory=OutputCounts)
    producer_exit_code: int | None = None
    running: bool = False
    session_id: str | None = None
    timed_out: bool = False
    duration_ms: Count | None = None

    records = (Text,)

    def describe(self) -> str:
        if self.running:
            return f"running as session {self.session_id}"
        if self.timed_out:
            return "timed out"
        code = self.producer_exit_code
        return "no exit code" if code is None else f"the command exited {code}{_SIGNALS.get(code, '')}"

    def at_its_longest(self) -> "CommandSummary":
        """As it could be once the command has run: a session's id must not be lost for want of room."""
        return msgspec.structs.replace(
            self,
            status="incomplete",
            exit_code=5,
            issues=[*self.issues, Issue("not-seen", "m" * 60)],
            counts=OutputCounts(10**9, 10**11),
            running=True,
            session_id="s" * 8,
            duration_ms=10**8,
        )

    def rows(self) -> list[Check]:
        return [Check("command", self.describe().removeprefix("the command "), self.producer_exit_code != 0)]


class ExecSummary(CommandSummary):
    """`producerExitCode` is the command's own (128 + N after signal N); null while it runs and after a timeout."""

    command: str = "bee-exec"


class StdinSummary(CommandSummary):
    """`producerExitCode` is the command's own (128 + N after signal N); null while it runs and after a timeout."""

    command: str = "bee-stdin"


class SessionCounts(Struct):
    sessions: Count = 0
    running: Count = 0


class SessionsSummary(Summary):
    """The sessions of this workspace and BEE_SCOPE."""

    command: str = "bee-sessions"
    counts: SessionCounts = msgspec.field(default_factory=SessionCounts)

    records = (CommandSession,)

    def describe(self) -> str:
        return f"{counted(self.counts.sessions, 'session')}, {self.counts.running} running"
