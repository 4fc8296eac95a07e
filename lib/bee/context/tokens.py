"""Counting tokens: by a rule of thumb, approximately, or exactly with a tokenizer."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from bee.stream.units import units

if TYPE_CHECKING:
    from bee.state.config import Config

UNITS_PER_TOKEN = 4
APPROXIMATE = "approx"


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


def counter_named(name: str | None, *, folder: str = "", may_download: bool = True) -> TokenCounter:
    """`approx`, a tiktoken encoding, a Hugging Face `owner/name` or a file in `folder`; None is the rule of thumb."""
    if name is None:
        return TokenCounter()
    if name == APPROXIMATE:
        from bee.context.approximation import Approximation

        return Approximation()
    from bee.context.tokenizers import load_tokenizer

    return load_tokenizer(name, folder, may_download)


def counter_for(config: "Config", profile_name: str, default: str | None = None) -> TokenCounter:
    """The profile's tokenizer, or `default` if it names none. Raises BeeError if it cannot be had."""
    name = config.profile(profile_name).tokenizer or default
    return counter_named(name, folder=config.folder_of(profile_name), may_download=config.is_users_own(profile_name))
