"""Which counter of tokens a name or a profile means."""

from typing import TYPE_CHECKING

from bee.context.tokens import TokenCounter

if TYPE_CHECKING:
    from bee.state.config import Config

APPROXIMATE = "approx"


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
