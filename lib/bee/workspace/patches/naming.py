"""Which file of the workspace each part of a unified diff means. A diff has no -p option, so its names must tell."""

import os
import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from bee.diffs.model import Header
from bee.diffs.names import NOWHERE
from bee.workspace.patches.steps import malformed

# git's own pairs of prefixes: the usual one, reversed too, and those of diff.mnemonicPrefix.
_GIT_PREFIXES = re.compile(r"a/b/|b/a/|1/2/|2/1/|([ciow])/(?!\1)[ciow]/")
_MOST_PAIRS_OF_TREES = 100


class Named(Struct):
    """One name is "" if only the other is known."""

    old: str
    new: str
    is_created: bool
    is_deleted: bool
    # Whether the file has to be there before the diff.
    must_exist: bool = True


def named(header: Header) -> Named:
    """Without the prefixes that git has certainly added."""
    sides, pair = header.sides, header.git_pair()
    old, new = ("" if it.name == NOWHERE else it.name for it in sides) if sides else ("", "")
    is_created, is_deleted = header.is_created, header.is_deleted
    if pair and not (old and new):
        old, new = pair
    if not (old or new) or (is_created and is_deleted):
        raise malformed("the diff names no file; it may be cut off", header.line)
    (old_first, _, old_rest), (new_first, _, new_rest) = old.partition("/"), new.partition("/")
    is_git = header.git_names is not None
    is_prefixed = (old_first, new_first) == ("a", "b") or (
        is_git and (_GIT_PREFIXES.fullmatch(f"{old_first}/{new_first}/") or (old != new and old_rest == new_rest))
    )
    if is_prefixed and old_rest and new_rest:
        old, new = old_rest, new_rest
    return Named(old, new, is_created, is_deleted, not (is_created or header.was_empty))


def paths_meant(files: Sequence[Named], is_bare: bool, exists: Callable[[str], bool]) -> list[str]:
    """`is_bare` says that some file of the diff has its names without prefixes."""
    trees: dict[tuple[str, str], list[Named]] = {}
    for file in files:
        if pair := _trees(file):
            trees.setdefault(pair, []).append(file)
    bases = {pair: _base(pair, members, exists) for pair, members in trees.items()}

    def meant(file: Named) -> str:
        if pair := _trees(file):
            return bases[pair] + file.new.removeprefix(pair[1])
        name = file.new or file.old
        if file.old and file.new and file.old != file.new:
            # Such as a.py.orig and a.py.
            names = sorted([file.old, file.new], key=lambda path: (_leads_out(path), len(path)))
            names += sorted(filter(None, (path.partition("/")[2] for path in names)), key=len)
            return next(filter(exists, names), name if is_bare else name.removeprefix("b/"))
        if (file.is_created or file.is_deleted) and len(bases) <= _MOST_PAIRS_OF_TREES:
            for trees, base in bases.items():
                if (tree := trees[file.is_created]) and name.startswith(tree):
                    return base + name.removeprefix(tree)
        first, _, rest = name.partition("/")
        if rest and not (is_bare or (file.old and file.new)) and first == ("b" if file.new else "a"):
            return rest
        return name

    return [meant(file) for file in files]


def _trees(file: Named) -> tuple[str, str] | None:
    """The two folders that were compared, each with its slash: what is left of the names without their common end."""
    old, new = file.old.split("/"), file.new.split("/")
    if not (file.old and file.new) or old == new or old[-1] != new[-1]:
        return None
    while old and new and old[-1] == new[-1]:
        old.pop()
        new.pop()
    return "".join(f"{part}/" for part in old), "".join(f"{part}/" for part in new)


def _base(trees: tuple[str, str], files: list[Named], exists: Callable[[str], bool]) -> str:
    """Where the compared tree is now: the workspace, as for patch -p1, unless its files are in one of the two."""
    created = {file.new for file in files if not file.must_exist}
    needed = [file.new.removeprefix(trees[1]) for file in files if file.new not in created]
    inside = sorted((tree for tree in trees if not _leads_out(tree)), key=len)
    places = [*inside, "", *sorted(filter(_leads_out, trees), key=len)]
    return next((place for place in places if needed and all(exists(place + name) for name in needed)), "")


def _leads_out(path: str) -> bool:
    return os.path.isabs(path) or ".." in path.split("/")
