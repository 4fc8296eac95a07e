"""Users' globs: .gitignore's syntax, and `{a,b}`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from bee.files.wildcards import expression_of
from bee.stream.problems import UsageError

_MOST_ALTERNATIVES = 1000
# Of all the alternatives of a glob together.
MOST_GLOB_CHARACTERS = 65_536


def _first_choice(glob: str) -> list[int]:
    """The places of the braces and commas of the leftmost `{a,b}`. Other braces stand for themselves."""
    opened: list[list[int]] = []
    first: list[int] = []
    for mark in re.finditer(r"(?s)\\.|[{,}]", glob):
        if mark[0] == "{":
            opened.append([mark.start()])
        elif mark[0] == "," and opened:
            opened[-1].append(mark.start())
        elif mark[0] == "}" and opened:
            places = opened.pop()
            if len(places) > 1 and (not first or places[0] < first[0]):
                places.append(mark.start())
                first = places
            if first and not opened:
                break
    return first


def _alternatives(glob: str) -> list[str]:
    done: list[str] = []
    pending, count, characters = [glob], 1, len(glob)
    while pending:
        current = pending.pop()
        if places := _first_choice(current):
            count += len(places) - 2
            characters += (len(places) - 2) * (places[0] + len(current) - places[-1] - 1) - len(places)
        if count > _MOST_ALTERNATIVES:
            raise UsageError(f"a glob has over {_MOST_ALTERNATIVES} alternatives; use a wildcard")
        if characters > MOST_GLOB_CHARACTERS:
            raise UsageError(f"a glob has over {MOST_GLOB_CHARACTERS} characters, its braces written out; shorten it")
        if places:
            before, after = current[: places[0]], current[places[-1] + 1 :]
            pending += [before + current[start + 1 : end] + after for start, end in pairwise(places)]
        else:
            done.append(current)
    return done


class Globs:
    """Matches relative paths with forward slashes.

    A glob without a slash matches a name at any depth, and one that names a folder matches all below it.
    """

    def __init__(self, globs: Iterable[str]) -> None:
        expressions = [_expression(plain) for glob in globs for plain in _alternatives(glob)]
        self._pattern = re.compile("|".join(expressions)) if expressions else None

    def __bool__(self) -> bool:
        return self._pattern is not None

    def matches(self, path: str) -> bool:
        return self._pattern is not None and self._pattern.match(path) is not None


def _expression(glob: str) -> str:
    # `./` anchors as `/` does, and `a/**` says what `/a/` says.
    pattern = re.sub(r"^/?(.+/)\*\*\Z", r"/\1", glob[1:] if glob.startswith("./") else glob)
    end = "/" if pattern.endswith("/") else r"(?:/|\Z)"
    with suppress(ValueError):
        if (pattern := pattern.removesuffix("/")).strip():
            from_top = pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}"
            return expression_of(from_top, spelled=True) + end
    raise UsageError(f"{glob!r} is not a glob")
