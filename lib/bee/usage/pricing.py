"""Estimating a cost from the profiles in bee.toml."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from bee.state.config import Config, Prices, Profile
from bee.stream.context import Context
from bee.stream.problems import UsageError
from bee.usage.ledger import Spend, tokens_of


class PriceList:
    """With `by_model`, a model has the prices of the profile that names it. The `named` profile serves for the rest."""

    def __init__(self, context: Context, named: str | None, by_model: bool) -> None:
        config = Config(context)
        self._context = context
        self._fallback = None if named is None else config.profile(named)
        offered = [it for it in config.profiles.values() if by_model and it.model and it.prices]
        # The named profile first, then exact names, then the longest patterns.
        self._profiles = sorted(
            offered, key=lambda it: (it is not self._fallback, "*" in (it.model or ""), -len(it.model or ""))
        )
        self.has_prices = bool(offered or (self._fallback and self._fallback.prices))
        self.currency = next((it.prices.currency for it in [self._fallback, *offered] if it and it.prices), "")
        if not self.has_prices:
            table = f"[profiles.{named}.prices]" if named else "a profile with `model` and `prices`"
            context.warn("no-prices", f"no cost is estimated; add {table} to bee.toml")

    def _own_profile(self, model: str | None) -> Profile | None:
        return next((it for it in self._profiles if model and fnmatchcase(model, it.model or "")), None)

    def profile_of(self, model: str | None) -> Profile | None:
        return self._own_profile(model) or self._fallback

    def _prices_of(self, model: str | None) -> Prices | None:
        profile = self.profile_of(model)
        return profile.prices if profile else None

    def check(self, models: Iterable[str | None]) -> None:
        """Settle the currency, and warn of the models that have no prices of their own."""
        models = set(models)
        currencies = sorted({prices.currency for prices in map(self._prices_of, models) if prices})
        if len(currencies) > 1:
            raise UsageError(f"the models' prices are in {' and '.join(currencies)}; give them in one currency")
        self.currency = currencies[0] if currencies else self.currency
        rest = {model or "unknown" for model in models if not self._own_profile(model)}
        names, fallback = ", ".join(sorted(rest)), self._fallback
        if fallback and fallback.prices:
            if rest - {fallback.model} if fallback.model else len(rest) > 1:
                self._context.warn("other-model", f"the profile's prices were applied to {names}")
        elif rest and self.has_prices:
            self._context.warn("no-prices", f"no profile has prices for {names}, so the total cost is unknown")

    def cost(self, spends: Sequence[Spend]) -> float | None:
        """Unknown, if one of the models has no prices."""
        by_model: dict[str | None, list[Spend]] = {}
        for spend in spends:
            by_model.setdefault(spend.model, []).append(spend)
        total = 0.0
        for model, own in by_model.items():
            if (prices := self._prices_of(model)) is None:
                return None
            total += _cost(own, prices)
        return round(total, 6) if self.has_prices else None


def _cost(spends: Sequence[Spend], prices: Prices) -> float:
    tokens = tokens_of(spends)
    written = min(sum(it.written for it in spends), tokens.uncached_input)
    priced = (
        (tokens.uncached_input - written, prices.input),
        (tokens.cached_input, prices.input if prices.cached_input is None else prices.cached_input),
        (written, prices.input if prices.cache_write is None else prices.cache_write),
        (tokens.output or 0, prices.output),
    )
    return sum(count * price for count, price in priced) / 1e6
