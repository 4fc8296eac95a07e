"""Counting tokens by a rule of thumb, which the other counters refine."""

from collections.abc import Iterable

from bee.stream.units import units

UNITS_PER_TOKEN = 4


def tokens_by_rule(utf16_units: int) -> int:
    return -(-utf16_units // UNITS_PER_TOKEN)


class TokenCounter:
    """The rule of thumb, and the base of the other counters. `method` is how a summary names it."""

    method = f"estimate:utf16-units/{UNITS_PER_TOKEN}"

    def count(self, text: str) -> int:
        return tokens_by_rule(units(text))

    def count_chunks(self, chunks: Iterable[str]) -> int:
        """The count of one text that arrives in pieces."""
        return self.count("".join(chunks))
