"""Whether a record that no reader knows holds usage, or only mentions tokens, as a limit or a size does."""

import re
from functools import lru_cache

_LIMITS = frozenset(
    """max maximum min minimum limit limits budget quota remaining left threshold reserved estimate estimated
    price prices pricing percent""".split()  # noqa: SIM905
)
_KINDS_OF_SPEND = frozenset(
    """input output in out prompt completion candidates cache cached reasoning thinking thoughts total
    used spent billed consumed""".split()  # noqa: SIM905
)
_USAGE_OF_OTHER_THINGS = frozenset(("context", "window", "memory", "cpu", "disk", "heap", "tool", "skill"))


@lru_cache(1024)
def _words(key: str) -> frozenset[str]:
    return frozenset(word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", key))


def spent_figures(record: object) -> set[frozenset[str]]:
    """The words of each key that gives a positive figure of spend, with those of the objects around it."""
    found = set()
    waiting: list[tuple[object, frozenset[str], bool]] = [(record, frozenset(), False)]
    while waiting:
        value, words, in_usage = waiting.pop()
        if isinstance(value, list):
            waiting += ((entry, words, in_usage) for entry in value)
        elif isinstance(value, dict):
            for key, entry in value.items():
                if not (own := _words(key)) & _LIMITS:
                    is_usage = "usage" in own and not own & _USAGE_OF_OTHER_THINGS
                    waiting.append((entry, words | own, in_usage or is_usage))
        elif _is_count(value) and (in_usage or _names_spend(words)):
            found.add(words)
    return found


def _names_spend(words: frozenset[str]) -> bool:
    return bool(words & {"token", "tokens"} and words & _KINDS_OF_SPEND and not words & {"context", "window"})


def _is_count(value: object) -> bool:
    if isinstance(value, str):
        return value.isdigit() and bool(value.strip("0"))
    return isinstance(value, int | float) and not isinstance(value, bool) and value > 0
