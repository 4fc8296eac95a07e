"""Users' globs: .gitignore's syntax, and `{a,b}`."""

import re
from collections.abc import Iterable
from contextlib import suppress

from bee.files.wildcards import expression_of
from bee.stream.problems import UsageError

_MOST_ALTERNATIVES = 1000


def _alternatives(glob: str) -> list[str]:
    done, pending = [], [glob]
    while pending:
        current = pending.pop()
        braces = re.search(r"(?<!\\)\{([^{}]*,[^{}]*)\}", current)
        if braces is None:
            done.append(current)
        else:
            before, after = current[: braces.start()], current[braces.end() :]
            pending += [before + choice + after for choice in braces[1].split(",")]
        if len(done) + len(pending) > _MOST_ALTERNATIVES:
            raise UsageError(f"the glob {glob!r} has over {_MOST_ALTERNATIVES} alternatives")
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
    pattern = re.sub(r"^/?(.+/)\*\*$", r"/\1", glob[1:] if glob.startswith("./") else glob)
    end = "/" if pattern.endswith("/") else r"(?:/|\Z)"
    with suppress(ValueError):
        if (pattern := pattern.removesuffix("/")).strip():
            return ("" if "/" in pattern else "(?s:.*/)?") + expression_of(pattern.removeprefix("/")) + end
    raise UsageError(f"{glob!r} is not a glob")
