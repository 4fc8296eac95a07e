"""About how many tokens o200k_base makes of a text, without its vocabulary.

Whether a token ends at a byte depends mostly on the kinds of the few bytes around it. So each `View` sorts bytes into
kinds, and has a weight for every run of so many kinds; the count is the sum of the weights of all runs in all views.
tests/bench/accuracy_tokens.py fits the weights and judges them.
"""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits

from bee.context.tokens import TokenCounter

WEIGHTS_FILE = Path(__file__).with_name("token_weights.json")
# Weights are hundredths of a token, and are raised by `_ZERO` to be held in a byte.
WEIGHTS_A_TOKEN, _ZERO = 100, 128
# Of more bytes than these windows hold, only they are looked at.
_WINDOWS, _WINDOW_BYTES = 128, 128
_GOLDEN_RATIO = 0.618
_REPEATED = re.compile(rb"([^\w\s\x80-\xff]|_|\xe2..)\1{4,63}+|([A-Za-z])\2{2,7}+")
_HAN = r"[\u3400-\u9fff\U00020000-\U0003ffff]"
# Each national standard has its everyday characters in a range of their own: the encoding, and the first bytes.
_EVERYDAY_HAN = (("gb2312", range(0xB0, 0xD8)), ("big5", range(0xA4, 0xC7)), ("euc_jp", range(0xB0, 0xD0)))


def _between(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


class View:
    """A byte in none of the `kinds` is of one more. The runs of `width` kinds must be no more than 256."""

    def __init__(self, width: int, kinds: Sequence[str]) -> None:
        numbers = {ord(member): number for number, kind in enumerate(kinds) for member in kind}
        self._kinds, self._width = bytes(numbers.get(byte, len(kinds)) for byte in range(256)), width
        self._shifts = sum((256 * (len(kinds) + 1)) ** place for place in range(width))

    def runs_in(self, data: bytes) -> bytes:
        """For each byte, the number of the run that ends there. One long multiplication adds up the neighbours."""
        numbers = int.from_bytes(data.translate(self._kinds), "little") * self._shifts
        return numbers.to_bytes(len(data) + self._width, "little")[: len(data)]


class _HanView:
    """A rare Chinese character takes two to four tokens, and an everyday one less than one."""

    def runs_in(self, data: bytes) -> bytes:
        return b"" if data.isascii() else bytes(map(_kind_of_han, re.findall(_HAN, data.decode(errors="ignore"))))


@cache
def _kind_of_han(character: str) -> int:
    """A bit for each standard in which it is an everyday one. Those outside the main block have kinds of their own."""
    if not "\u4e00" <= character <= "\u9fff":
        return 8 + (character > "\uffff")
    firsts = ((character.encode(encoding, "replace")[0], everyday) for encoding, everyday in _EVERYDAY_HAN)
    return sum((first in everyday) << bit for bit, (first, everyday) in enumerate(firsts))


VIEWS: dict[str, View | _HanView] = {
    "bytes": View(1, _between(0, 254)),
    "pairs": View(
        2,
        [" ", "\n\r", "aeiou", "tnrsl", "cdhmpgbf", "jkqvwxyz", ascii_uppercase, digits, "_-/.", ",;:", "\"'`", "([{<",
         ")]}>", _between(0x80, 0xBF), _between(0xC0, 0xFF)],
    ),
    "letters": View(2, [it + it.upper() for it in (*"aeioutnrsl", "hc", "dmp", "gbfy", "kvw", "jqxz")]),
    "triples": View(3, [ascii_lowercase, ascii_uppercase, digits, " ", _between(0x80, 0xFF)]),
    "han": _HanView(),
}  # fmt: skip


def without_repeats(data: bytes) -> bytes:
    """A line of dashes takes about as few tokens as its start."""
    return _REPEATED.sub(rb"\1\1\1\1\2\2", data)


@cache
def _weights() -> dict[str, bytes]:
    tables = json.loads(WEIGHTS_FILE.read_bytes())
    return {name: bytes(weight + _ZERO for weight in table) for name, table in tables.items()}


def _sample(data: bytes) -> bytes:
    stride = len(data) // _WINDOWS
    if stride <= _WINDOW_BYTES:
        return data
    # At uneven steps, so that lines of one length do not all show the same columns.
    starts = (int(it * stride + it * _GOLDEN_RATIO % 1 * (stride - _WINDOW_BYTES)) for it in range(_WINDOWS))
    return b"".join(data[start : start + _WINDOW_BYTES] for start in starts)


def _tokens(text: str) -> float:
    data = text.encode(errors="replace")
    sample = _sample(data)
    plain, total = without_repeats(sample), 0
    for name, view in VIEWS.items():
        runs = view.runs_in(plain)
        total += sum(runs.translate(_weights()[name])) - _ZERO * len(runs)
    # No token is shorter than a byte or holds two words, and hardly any is longer than 128 bytes.
    tokens = min(max(total / WEIGHTS_A_TOKEN, len(sample.split()), len(sample) / 128), len(sample))
    return tokens * len(data) / len(sample)


class Approximation(TokenCounter):
    method = "estimate:approx"

    def count(self, text: str) -> int:
        return self.count_chunks(text[start : start + (1 << 16)] for start in range(0, len(text), 1 << 16))

    def count_chunks(self, chunks: Iterable[str]) -> int:
        total = sum(map(_tokens, filter(None, chunks)))
        return max(round(total), total > 0)
