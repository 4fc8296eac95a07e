"""From text to the terms that BM25 counts. Those of an item are stored, so a change here is a new format."""

import re
import sys
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

# Thai to Lao, kana, Han and Hangul: a run of these is not one word, so it counts as overlapping pairs.
_UNSPACED = "\u0e01-\u0edf\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
# The vowel signs of Indic scripts, which `\w` leaves out.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_LONGEST_TERM = 64
# Left out of queries only, so the list can change without a new format.
_FUNCTION_WORDS = """
a about all also am an and any are as at be been but by can could did do does for from had has have how i if in into
is it its me my no not of on or our please s should so t than that the their them then there these they this those to
us was we were what when where which while who why will with would you your
а без бы был была были было быть в вам вас во вот все вы где да для до его ее её если есть же за и из или их к как
какая какие какой ко когда кто ли мне мы на над надо нам не нет ни но нужно о об он она они оно от по под почему при
про с со так там то у уже чем что чтобы эта эти это этот я
的 了 和 是 在 吗 呢 如何 怎么 什么 为什 我们 这个 那个 一个 可以 应该 是否
"""


if sys.version_info < (3, 15):

    @cache
    def _stemmer(language: str) -> Any:
        import Stemmer

        return Stemmer.Stemmer(language, 0)

else:
    # PyStemmer has no wheel here. These are the same algorithms in Python, with state that threads cannot share.
    def _stemmer(language: str) -> Any:
        import snowballstemmer

        return snowballstemmer.stemmer(language)


def _stem(word: str) -> str:
    word = word.casefold()
    if not word.isascii():
        if "а" <= word[-1] <= "ё":
            return str(_stemmer("russian").stemWord(word.replace("ё", "е")))[:_LONGEST_TERM]
        if word[0] < "\u0400":
            word = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
    return str(_stemmer("english").stemWord(word))[:_LONGEST_TERM]


@lru_cache(maxsize=1 << 16)
def _stems(word: str) -> tuple[str, ...]:
    """`PriceValidator` is found by that name and by its parts."""
    parts = [] if word.islower() else re.split(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", word)
    return tuple(filter(None, map(_stem, [word, *parts] if len(parts) > 1 else [word])))


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each word as (word, ""), and each run of a script without spaces as ("", run)."""
    if text.isascii():
        return ((word, "") for word in re.findall(r"[A-Za-z0-9]+", text))
    # What is left of the combining accents are marks of stress.
    text = re.sub("[\u0300-\u036f\u00ad]", "", unicodedata.normalize("NFKC", text))
    return iter(re.findall(rf"((?:[^\W_{_UNSPACED}]|[{_INDIC}])+)|([{_UNSPACED}]+)", text))


def _pairs(run: str) -> list[str]:
    return [run[index : index + 2] for index in range(len(run) - 1)]


def terms_of_item(text: str) -> list[str]:
    """With repeats. Single characters are among them, for a query of just one."""
    terms: list[str] = []
    for word, run in _pieces(text):
        terms += _stems(word) if word else [*run, *_pairs(run)]
    return terms


def terms_of_query(query: str) -> list[str]:
    """Distinct and sorted. Function words count only in a query that has no other."""
    function_words = set(_FUNCTION_WORDS.split())
    found = [
        (word.casefold() or term, term)
        for word, run in _pieces(query)
        for term in (_stems(word) if word else _pairs(run) or [run])
    ]
    return sorted({term for word, term in found if word not in function_words} or {term for _, term in found})
