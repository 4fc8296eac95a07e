"""What bee-rollout writes."""

from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from bee.stream.records import Count, LineNumber, Record
from bee.stream.summary import Summary
from bee.stream.units import counted

Harness = Literal["codex", "claude", "gemini", "opencode"]
Basis = Literal["reported", "context_estimate", "context_window_synthesis", "history_with_estimated_baseline"]
UsageStream = Literal["response", "history", "mixed"]
Grouping = Literal["turn", "model", "day"]
AttributionKind = Literal["tool", "repeat", "output", "command"]
Source = Literal["instructions", "user", "model", "toolCalls", "toolOutput"]


class Tokens(Struct, rename="camel"):
    """`cachedInput` lies inside `input` and `reasoning` inside `output`. Null is what a log does not say."""

    input: Count
    cached_input: Count
    uncached_input: Count
    output: Count | None
    reasoning: Count | None
    total: Count


class Consumed(Tokens):
    """What the counting rules derive, and the stream that it rests on."""

    stream: UsageStream
    lower_bound: bool

    def describe(self) -> str:
        output = "unknown" if self.output is None else f"{self.output:,}"
        parts = f"{self.input:,} in ({self.cached_input:,} cached), {output} out"
        return f"{'at least ' * self.lower_bound}{self.total:,} tokens: {parts}"


class Snapshot(Struct):
    """A counter as it was logged. Unless its `basis` is `reported`, its totals hold more than usage."""

    cumulative: Tokens
    last: Tokens | None
    basis: Basis


class History(Struct):
    """Codex's running counter."""

    observations: Count = 0
    latest: Snapshot | None = None


class LatestResponse(Struct):
    """`cumulative` is the log's own running figure, which a fork inherits."""

    cumulative: Tokens | None
    last: Tokens


class Response(Struct, omit_defaults=True):
    """The usage logged with each of this thread's responses; empty if there is none."""

    observations: Count = 0
    latest: LatestResponse | None = None


class ContextFill(Struct):
    """How full the context was at the end of the log. This is not spend."""

    tokens: Count
    window: Count | None
    percent: float | None
    estimated: bool

    def describe(self) -> str:
        share = f" of {self.window:,} ({self.percent:g}%)" if self.percent is not None else ""
        return f"context {'about ' * self.estimated}{self.tokens:,}{share}"


class RateLimit(Struct, rename="camel"):
    used_percent: float
    window_minutes: int | None
    resets_at: int | None


def _priced(cost: float | UnsetType | None, currency: str | UnsetType | None = None) -> str:
    return f"; estimated cost {cost:,.4f} {currency or ''}".rstrip() if isinstance(cost, float) else ""


class Thread(Record, tag="thread"):
    """What one log recorded. `complete` describes this reading of it, not that the thread has ended."""

    id: str | None
    path: str
    harness: Harness
    cwd: str | None
    started_at: str | None
    model: str | None
    complete: bool
    consumed: Consumed | None
    context: ContextFill | None
    usage: Tokens | None
    request_count: Count | None
    last_request_usage: Tokens | None
    history: History
    response: Response
    cost: None
    estimated_cost: float | None = None
    parent_id: str | None = None
    agent_id: str | None = None
    compactions: Count = 0
    rate_limits: dict[str, RateLimit] = {}

    plural = "threads"

    def describe(self) -> str:
        lines = [f"{self.harness} thread {self.id or 'without an id'}" + ("" if self.complete else ", read in part")]
        origin = [self.model, self.started_at, self.cwd]
        kin = [self.parent_id and f"child of {self.parent_id}", self.agent_id and f"agent {self.agent_id}"]
        spend = self.consumed.describe() + _priced(self.estimated_cost) if self.consumed else "usage unknown"
        facts = [
            self.consumed and f"{self.consumed.stream} stream",
            self.request_count and counted(self.request_count, "request"),
            self.compactions and counted(self.compactions, "compaction"),
            self.context and self.context.describe(),
        ]
        lines += [", ".join(str(part) for part in parts if part) for parts in (origin, kin, [spend], facts)]
        latest = self.history.latest
        if latest and self.consumed and latest.cumulative.total != self.consumed.total:
            lines.append(f"latest counter {latest.cumulative.total:,} ({latest.basis}) is not its spend")
        return "\n  ".join(filter(None, lines))


class Breakdown(Record, tag="breakdown"):
    """The part of `consumed` that falls on one turn, model or day (UTC). `key` is null where the log names none."""

    by: Grouping
    key: str | None
    consumed: Consumed
    requests: Count
    thread_id: str | None = None
    estimated_cost: float | None = None

    plural = "breakdowns"
    preformatted = True

    def describe(self) -> str:
        spent = self.consumed
        output = "?" if spent.output is None else f"{spent.output:,}"
        total = f"{'>=' * spent.lower_bound}{spent.total:,}"
        figures = f"{total:>13} {spent.cached_input:>13,} {output:>10} {self.requests:>8,}"
        return f"{figures}  {self.key or 'unknown'}{_priced(self.estimated_cost)}"

    def as_text(self, previous: Record | None) -> str:
        heading = f"{'tokens':>13} {'cached':>13} {'output':>10} requests  {self.by}\n"
        return heading * (not isinstance(previous, Breakdown)) + self.describe()


_HEADINGS = {
    "tool": "output by tool",
    "repeat": "repeats with the same output",
    "output": "largest outputs",
    "command": "output by command",
}


class Attribution(Record, tag="attribution"):
    """Tool output as logged: of a `tool`, a `command`, one large `output`, or the `repeat`s of an earlier one.

    Logs hold no tokens per tool, so `estimatedTokens` is a quarter of `characters`.
    """

    kind: AttributionKind
    tool: str
    calls: Count
    characters: Count
    estimated_tokens: Count
    command: str | None = None
    argument_characters: Count = 0
    path: str | None = None
    line: LineNumber | None = None

    plural = "attributions"
    shortenable = ("command",)
    preformatted = True

    def describe(self) -> str:
        what = f"{self.tool}: {self.command}" if self.command else self.tool
        return f"{self.characters:>12,} {self.estimated_tokens:>11,} {self.calls:>6,}  {what}"

    def as_text(self, previous: Record | None) -> str:
        if isinstance(previous, Attribution) and previous.kind == self.kind:
            return self.describe()
        return f"{'characters':>12} est. tokens  calls  {_HEADINGS[self.kind]}\n{self.describe()}"


class ContextShare(Record, tag="context-share"):
    """The text that one source put into the context, as far as the logs hold it. Each piece counts once."""

    source: Source
    characters: Count
    estimated_tokens: Count
    percent: float

    plural = "contextShares"
    preformatted = True

    def describe(self) -> str:
        name = self.source.replace("toolCalls", "tool calls").replace("toolOutput", "tool output")
        return f"{self.characters:>12,} {self.estimated_tokens:>11,} {self.percent:>5.1f}%  {name}"

    def as_text(self, previous: Record | None) -> str:
        heading = f"{'characters':>12} est. tokens  share  context by source\n"
        return heading * (not isinstance(previous, ContextShare)) + self.describe()


class Replay(Record, tag="replay"):
    """The runs of one command that Bee's hook would have changed, or that failed and were cut by the client.

    `characters` is what the model really got.
    """

    command: str
    calls: Count
    characters: Count
    characters_with_bee: Count
    cut_failures: Count

    plural = "replays"
    shortenable = ("command",)
    preformatted = True

    def describe(self) -> str:
        sizes = f"{self.characters:>12,} {self.characters_with_bee:>11,}"
        return f"{sizes} {self.calls:>6,} {self.cut_failures:>13,}  {self.command}"

    def as_text(self, previous: Record | None) -> str:
        heading = f"{'characters':>12}    with Bee  calls  cut failures  command\n"
        return heading * (not isinstance(previous, Replay)) + self.describe()


class ReplayCounts(Struct, rename="camel"):
    """Over the shell commands that ended in the logs. This is no bill: an agent that reads less may ask more."""

    commands: Count = 0
    shortened: Count = 0
    lengthened: Count = 0
    characters: Count = 0
    characters_with_bee: Count = 0
    failures: Count = 0
    cut_failures: Count = 0

    def describe(self) -> str:
        if not self.commands:
            return "no shell command to replay"
        longer = f" and lengthened {self.lengthened:,}" * bool(self.lengthened)
        changed = f"Bee would have shortened {self.shortened:,} of {counted(self.commands, 'command')}{longer}"
        sizes = f"{self.characters_with_bee:,} characters in place of {self.characters:,}"
        return f"{changed}: {sizes}; the client cut {self.cut_failures:,} of {counted(self.failures, 'failure')}"


class RolloutCounts(Struct, rename="camel"):
    threads: Count = 0
    without_usage: Count = 0
    unknown_records: Count = 0
    damaged_lines: Count = 0


class RolloutSummary(Summary):
    """`consumed` is over all threads, as their logs recorded it. It is no bill, so `cost` is null."""

    command: str = "bee-rollout"
    schema_version: int = 2
    counts: RolloutCounts = msgspec.field(default_factory=RolloutCounts)
    consumed: Consumed | None = None
    cost: None = None
    estimated_cost: float | UnsetType | None = UNSET
    currency: str | UnsetType = UNSET
    since: str | UnsetType = UNSET
    until: str | UnsetType = UNSET
    replay: ReplayCounts | UnsetType = UNSET

    records = (Thread, Breakdown, Attribution, ContextShare, Replay)

    def describe(self) -> str:
        return self._usage() + (f"; {self.replay.describe()}" if self.replay else "")

    def _usage(self) -> str:
        threads = counted(self.counts.threads, "thread")
        threads += f" since {self.since}" * bool(self.since) + f" until {self.until}" * bool(self.until)
        if self.consumed is None:
            return f"{threads}, usage unknown"
        total = f"{'at least ' * self.consumed.lower_bound}{self.consumed.total:,}"
        return f"{total} tokens recorded in {threads}{_priced(self.estimated_cost, self.currency)}"
