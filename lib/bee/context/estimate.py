"""How many tokens a selection would take, and whether it fits."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from bee.context.counters import counter_for, counter_named
from bee.context.records import Comparison, Estimate, EstimateSummary
from bee.context.sizes import MeasuredInputs
from bee.context.tokens import TokenCounter
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.units import counted

if TYPE_CHECKING:
    from bee.state.config import Prices


def estimate_tokens(
    context: Context,
    paths: Sequence[str],
    *,
    from_records: bool = False,
    against: Sequence[str] = (),
    tokenizer: str | None = None,
    calls: int = 1,
    output_tokens: int | None = None,
    window: int | None = None,
    profile: str | None = None,
) -> Iterator[Item]:
    """An Estimate for each input, largest first, and an EstimateSummary. Arguments override the profile.

    With `from_records`, `paths` are streams, and the files that their records name are measured.
    """
    counter, prices = counter_named(tokenizer), None
    if profile is not None:
        from bee.state.config import Config

        config = Config(context)
        settings = config.profile(profile)
        counter = counter_for(config, profile) if tokenizer is None else counter
        window = settings.window if window is None else window
        output_tokens = settings.output_tokens if output_tokens is None else output_tokens
        prices = settings.prices
    first = MeasuredInputs(context, counter)
    (first.add_files_named_in if from_records else first.add_files)(paths or ["-"])
    if window is not None and not context.partial and [(it.path, it.bytes) for it in first.estimates] == [("-", 0)]:
        context.issue("empty-input", "the input is empty: the upstream may have died; --partial accepts this")
        first.is_whole = False
    summary = _summary(first, counter, calls, output_tokens or 0, window, prices)
    upstream, estimates = first.summaries, first.estimates
    if against:
        second = MeasuredInputs(context, counter).add_files(against)
        summary.against = _comparison(first, second)
        for estimate in second.estimates:
            estimate.against = True
        upstream, estimates = upstream + second.summaries, estimates + second.estimates
    if first.is_whole and not first.estimates:
        context.warn("no-text", "no text was found to measure")
    _warn_of_density(context, estimates)
    yield from upstream
    yield from estimates
    yield from context.finish(summary, findings=summary.fits is False)


def _summary(
    selection: MeasuredInputs,
    counter: TokenCounter,
    calls: int,
    reserve: int,
    window: int | None,
    prices: "Prices | None",
) -> EstimateSummary:
    summary = EstimateSummary(counts=selection.counts, method=counter.method, calls=calls, window=window)
    if (tokens := selection.tokens) is None:
        return summary
    summary.utf16_units, summary.tokens = selection.utf16_units, tokens
    summary.input_tokens, summary.output_tokens = tokens * calls, reserve * calls
    summary.total_tokens = (tokens + reserve) * calls
    # Input that is missing can only make it larger.
    if window is not None and (selection.is_whole or tokens + reserve > window):
        summary.fits = tokens + reserve <= window
    if prices:
        summary.estimated_cost = round(calls * (tokens * prices.input + reserve * prices.output) / 1e6, 6)
        summary.currency = prices.currency
    return summary


def _comparison(first: MeasuredInputs, second: MeasuredInputs) -> Comparison:
    difference = (second.tokens or 0) - (first.tokens or 0) if first.is_whole and second.is_whole else None
    return Comparison(second.counts, second.utf16_units, second.tokens, difference)


def _warn_of_density(context: Context, estimates: list[Estimate]) -> None:
    if dense := [it for it in estimates if it.dense]:
        more = f" here and in {counted(len(dense) - 1, 'other input')}" if len(dense) > 1 else ""
        message = f"the estimate is likely low{more}: often by 40% on CJK, lock files and logs; use --tokenizer approx"
        context.warn("dense-text", message, dense[0].path)
