"""Readers for the values of flags. Each raises ValueError with what it expected."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct

if TYPE_CHECKING:
    from datetime import datetime, time

Word = TypeVar("Word", bound=str)


class OneOf(Struct, frozen=True):
    choices: tuple[str, ...]

    def __call__(self, text: str) -> Any:
        if text not in self.choices:
            raise ValueError(f"one of {', '.join(self.choices)}")
        return text


class NumberRange(Struct, frozen=True):
    """Reads a number within a range, and can state that range as a JSON Schema."""

    is_whole: bool
    least: float
    most: float | None

    def __call__(self, text: str) -> Any:
        if re.fullmatch(r"-?[0-9]{1,30}" if self.is_whole else r"-?([0-9]{1,30}\.?[0-9]*|\.[0-9]+)", text):
            value = int(text) if self.is_whole else float(text)
            if value >= self.least and (self.most is None or value <= self.most):
                return value
        most = "" if self.most is None else f" to {self.most}"
        raise ValueError(f"a {'whole ' * self.is_whole}number from {self.least}{most}")

    def schema(self) -> dict[str, Any]:
        most = {} if self.most is None else {"maximum": self.most}
        return {"type": "integer" if self.is_whole else "number", "minimum": self.least} | most


def one_of(*choices: Word) -> Callable[[str], Word]:
    return OneOf(choices)


def whole_number(least: int = 0, most: int | None = None) -> Callable[[str], int]:
    return NumberRange(True, least, most)


def number(least: float = 0, most: float | None = None) -> Callable[[str], float]:
    return NumberRange(False, least, most)


def line_range(text: str) -> tuple[int, int]:
    """`A-B`, `A-` (to the end) or `A`."""
    found = re.fullmatch(r"([0-9]{1,18})(-([0-9]{0,18}))?", text)
    if found:
        first = int(found[1])
        last = first if not found[2] else int(found[3] or 2**62)
        if 1 <= first <= last:
            return first, last
    raise ValueError("lines such as 10-20, 10- or 10, counted from 1")


def first_moment(text: str) -> "datetime":
    """A date, which stands for its start, or a date and a time."""
    from datetime import datetime

    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise ValueError("a time such as 2026-03-04, 2026-03-04T10:15 or 2026-03-04T10:15+01:00") from None


def last_moment(text: str) -> "datetime":
    """A date, which stands for its end, or a date and a time."""
    moment = first_moment(text)
    return (
        moment.replace(hour=23, minute=59, second=59, microsecond=999_999) if len(text) <= len("2026-03-04") else moment
    )


def or_time_of_day(parse: Callable[[str], "datetime"]) -> Callable[[str], "datetime | time"]:
    def parsed(text: str) -> "datetime | time":
        from datetime import time

        try:
            return time.fromisoformat(text) if re.match(r"\d\d:", text) else parse(text)
        except ValueError:
            raise ValueError("a time such as 2026-03-04T10:15, 2026-03-04 or 10:15:30") from None

    return parsed


def encoding_label(text: str) -> str:
    import webencodings

    found = webencodings.lookup(text) or webencodings.lookup(re.sub(r"(?i)(?<=latin)-|-(?=[lb]e$)|-sig$", "", text))
    if found is None:
        raise ValueError("an encoding such as utf-8, utf-16le, windows-1252 or shift_jis")
    return str(found.name)
