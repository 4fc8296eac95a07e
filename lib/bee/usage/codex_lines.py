"""The shapes of a Codex rollout's lines."""

import re

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from bee.usage.ledger import UNKNOWN, Figures
from bee.usage.log import Amount
from bee.usage.records import Basis, RateLimit, Snapshot, Tokens

# Types that hold no usage, or only a copy of it.
PLAIN_TYPES = frozenset(
    """world_state inter_agent_communication inter_agent_communication_metadata security_risk_score
    realtime_item""".split()  # noqa: SIM905
)
PLAIN_EVENTS = frozenset(
    """item_completed item_started agent_message agent_reasoning agent_reasoning_raw_content user_message
    task_complete turn_complete turn_aborted thread_settings_applied thread_rolled_back thread_name_updated
    thread_goal_updated exec_command_end patch_apply_end mcp_tool_call_end web_search_end context_compacted
    entered_review_mode exited_review_mode error""".split()  # noqa: SIM905
)


class CodexUsage(Struct, gc=False):
    input_tokens: Amount
    output_tokens: Amount
    cached_input_tokens: Amount = 0
    cache_write_input_tokens: Amount = 0
    reasoning_output_tokens: Amount | None = None
    total_tokens: Amount | None = None

    @property
    def total(self) -> int:
        """As logged, which for a synthetic snapshot is more than input and output."""
        return self.input_tokens + self.output_tokens if self.total_tokens is None else self.total_tokens

    def figures(self) -> Figures:
        reasoning = UNKNOWN if self.reasoning_output_tokens is None else self.reasoning_output_tokens
        return self.input_tokens, self.cached_input_tokens, self.cache_write_input_tokens, self.output_tokens, reasoning

    def as_logged(self) -> Tokens:
        cached = self.cached_input_tokens
        uncached = self.input_tokens - cached
        return Tokens(self.input_tokens, cached, uncached, self.output_tokens, self.reasoning_output_tokens, self.total)


class Info(Struct, gc=False):
    total_token_usage: CodexUsage
    last_token_usage: CodexUsage | None = None
    model_context_window: Amount | None = None

    def as_logged(self) -> Snapshot:
        last = self.last_token_usage
        return Snapshot(self.total_token_usage.as_logged(), last.as_logged() if last else None, self._basis())

    def _basis(self) -> Basis:
        cumulative, last = self.total_token_usage, self.last_token_usage
        spent = cumulative.input_tokens + cumulative.output_tokens
        if not spent and cumulative.total and self.model_context_window in (cumulative.total, None):
            return "context_window_synthesis"
        if last and last.total and not (last.input_tokens or last.output_tokens):
            return "context_estimate"
        return "history_with_estimated_baseline" if cumulative.total > spent else "reported"


class Payload(Struct, gc=False):
    """The fields that counting needs, of every type of line at once: one decoding tells them apart."""

    type: str | None = None
    turn_id: str | None = None
    model: str | None = None
    thread_id: str | None = None
    response_id: str | None = None
    usage: CodexUsage | None = None
    info: Info | UnsetType | None = UNSET
    # Only the latest of these is looked at.
    thread_token_usage: Raw = Raw()
    rate_limits: Raw = Raw()


class CodexLine(Struct, gc=False):
    type: str | None = None
    timestamp: str | None = None
    payload: Payload | None = None


class _Limit(Struct):
    used_percent: float
    window_minutes: int | None = None
    resets_at: int | None = None


class _Limits(Struct):
    primary: _Limit | None = None
    secondary: _Limit | None = None


def rate_limits_in(raw: Raw) -> dict[str, RateLimit]:
    try:
        limits = msgspec.structs.asdict(msgspec.json.decode(raw, type=_Limits))
    except ValueError:
        return {}
    return {name: RateLimit(*msgspec.structs.astuple(limit)) for name, limit in limits.items() if limit}


def running_total_in(raw: Raw) -> Tokens | None:
    try:
        usage = msgspec.json.decode(raw, type=CodexUsage)
    except ValueError:
        return None
    return usage.as_logged() if usage.cached_input_tokens <= usage.input_tokens else None


def uuid7_time(identifier: str | None) -> int | None:
    found = re.match(r"(?i)([0-9a-f]{8})-([0-9a-f]{4})-7", identifier or "")
    return int(found[1] + found[2], 16) if found else None
