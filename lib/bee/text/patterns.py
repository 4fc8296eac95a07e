"""Users' regular expressions, which must not be able to hang a command."""

from typing import TYPE_CHECKING

from bee.stream.problems import BeeError, UsageError

if TYPE_CHECKING:
    import regex

_TIMEOUT_SECONDS = 2.0


def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    import regex

    try:
        return regex.compile(pattern)
    except regex.error as error:
        raise UsageError(f"not a regular expression: {error}") from None


def search_within_time(pattern: "regex.Pattern[str]", text: str) -> "regex.Match[str] | None":
    try:
        return pattern.search(text, timeout=_TIMEOUT_SECONDS)
    except TimeoutError:
        raise BeeError("pattern-timeout", "the pattern took too long; avoid nested repetition") from None
