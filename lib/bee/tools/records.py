"""What bee-tools writes."""

from typing import Any

import msgspec
from msgspec import Struct

from bee.stream.problems import Issue
from bee.stream.records import Count, Level, Record
from bee.stream.summary import ExitCode, Summary
from bee.stream.units import counted


class ToolDefinition(Record, tag="tool-definition"):
    """A tool that may be called. `parameters` is the JSON Schema of its arguments."""

    name: str
    description: str
    parameters: dict[str, Any]
    read_only: bool

    plural = "tools"

    def describe(self) -> str:
        required = self.parameters.get("required", ())
        names = ", ".join(name + "*" * (name in required) for name in self.parameters.get("properties", ()))
        return f"{self.name}({names}){' read-only' * self.read_only}\n    {self.description}"


class ToolAnswer(Record, tag="tool-result"):
    """The answer to one call. `recall` is the id of what its budget cut from `content`."""

    call_id: str
    name: str
    exit_code: ExitCode
    content: str
    error: str | None = None
    recall: str | None = None

    plural = "results"
    shortenable = ("content", "error")

    def describe(self) -> str:
        state = f"error: {self.error}" if self.error else f"exit {self.exit_code}"
        return f"[{self.call_id}] {self.name}: {state}\n{self.content.rstrip()}"

    def severity(self) -> Level | None:
        return "error" if self.error else None


class CallCounts(Struct):
    tools: Count = 0
    calls: Count = 0
    errors: Count = 0


class ToolsSummary(Summary):
    """Carries the worst verdict of the calls."""

    command: str = "bee-tools"
    counts: CallCounts = msgspec.field(default_factory=CallCounts)

    records = (ToolAnswer, ToolDefinition)

    def describe(self) -> str:
        counts = self.counts
        return f"{counted(counts.tools, 'tool')}, {counted(counts.calls, 'call')}, {counted(counts.errors, 'error')}"

    @classmethod
    def at_its_longest(cls) -> "ToolsSummary":
        return cls(issues=[Issue("call-failed", "m" * 100)], counts=CallCounts(99, 999, 999), raw_sha256="0" * 64)
