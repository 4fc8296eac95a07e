"""File names as git and diff write them."""

import os
import re
from collections.abc import Callable

from bee.stream.context import Context

NOWHERE = "/dev/null"
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_ESCAPES = dict(zip(b'abfnrtv"\\', b'\a\b\f\n\r\t\v"\\', strict=True))


def unquoted(name: str) -> str:
    """git and diff write unusual names as C strings."""
    if not (name.startswith('"') and re.fullmatch(_QUOTED, name)):
        return name

    def unescaped(found: re.Match[bytes]) -> bytes:
        return bytes([int(found[1], 8) if len(found[1]) == 3 else _ESCAPES.get(found[1][0], found[1][0])])

    return os.fsdecode(re.sub(rb"\\([0-3][0-7]{2}|.)", unescaped, name[1:-1].encode(errors="replace")))


def name_in_sentence(name: str) -> str:
    """In its sentences diff may also quote a name as a shell would."""
    return name[1:-1] if len(name) > 2 and name[0] == name[-1] == "'" else unquoted(name)


def two_names(text: str, between: str) -> tuple[str, str]:
    """Names may hold what stands `between` them, but both hold it equally often."""
    parts = text.split(between)
    middle = len(parts) // 2
    return name_in_sentence(between.join(parts[:middle])), name_in_sentence(between.join(parts[middle:]))


def one_file_twice(text: str) -> tuple[str, str] | None:
    """The two names of `diff --git`, if they end alike. Spaces in them are not quoted."""
    if quoted := text.startswith('"') and re.fullmatch(f"({_QUOTED}) ({_QUOTED})", text):
        splits = [quoted.end(1)]
    else:
        middle = len(text) // 2
        splits = [found.start() for found in re.compile(" ").finditer(text, max(middle - 100, 0), middle + 100)]
        splits.sort(key=lambda at: abs(at - middle))
    pairs = ((unquoted(text[:at]), unquoted(text[at + 1 :])) for at in splits)
    return next((pair for pair in pairs if os.path.basename(pair[0]) == os.path.basename(pair[1]) != ""), None)


def without_prefix(name: str, other: str) -> str:
    """Without the `b/`, or the folder that tells it from the name on the other side."""
    side, _, rest = name.partition("/")
    other_side, _, other_rest = other.partition("/")
    return rest if rest and side != other_side and (other_rest == rest or side in tuple("abciow12")) else name


class ComparedFolders:
    """The two folders of `diff -r`, as the first file that both hold shows them."""

    def __init__(self) -> None:
        self._old: list[str] = []
        self._new: list[str] = []
        self._prefixes = "", ""

    def learn(self, old: str, new: str) -> None:
        if self._new or NOWHERE in (old, new):
            return
        self._old, self._new = old.split("/"), new.split("/")
        while len(self._old) > 1 and len(self._new) > 1 and self._old[-1] == self._new[-1]:
            del self._old[-1], self._new[-1]
        self._prefixes = old.removesuffix(without_prefix(old, new)), new.removesuffix(without_prefix(new, old))

    def locate(self, path: str) -> tuple[str, bool | None]:
        """For what only one of them holds: its path as the other files have theirs, and whether it is new."""
        folder = path.split("/")[:-1]
        is_old, is_new = (bool(top) and folder[: len(top)] == top for top in (self._old, self._new))
        if not (is_old or is_new):
            return path, None
        is_new = is_new and (not is_old or len(self._new) >= len(self._old))
        return path.removeprefix(self._prefixes[is_new]), is_new


def from_root_of(context: Context) -> Callable[[str], str]:
    """git names files from the top of the checkout, which may lie above the root; diff, from where it ran."""
    from bee.files.git import checkout_top

    top = checkout_top(context.root) or context.root

    def from_root(path: str) -> str:
        at_top = os.path.join(top, path)
        if not os.path.lexists(at_top) and os.path.lexists(path):
            return context.reported_path(context.display_path(path))
        is_from_top = at_top.startswith(os.path.join(context.root, "")) or os.path.lexists(at_top)
        if top == context.root or os.path.isabs(path) or not is_from_top:
            return context.reported_path(path)
        return os.path.relpath(at_top, context.root).replace(os.sep, "/")

    return from_root
