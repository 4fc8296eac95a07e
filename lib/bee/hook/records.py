"""What bee-hook and bee-setup write."""

import msgspec

from bee.stream.summary import Summary
from bee.workspace.running.records import OutputCounts


class HookSummary(Summary):
    """`producerExitCode` is that of the agent's command; null while it runs, and where the client did not tell it."""

    command: str = "bee-hook"
    counts: OutputCounts = msgspec.field(default_factory=OutputCounts)
    producer_exit_code: int | None = None

    def describe(self) -> str:
        code = self.producer_exit_code
        return "no exit code, so the command may not have finished" if code is None else f"the command exited {code}"
