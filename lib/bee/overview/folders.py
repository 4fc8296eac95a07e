"""The folders that say most about a tree."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from bee.code.sources.roles import role_of
from bee.overview.records import Folder

_ASIDE = 0.1


def folders_by_size(paths: Iterable[str]) -> Iterator[Folder]:
    """Each after the one around it. One that holds only another folder is passed over."""
    sizes: Counter[str] = Counter()
    children: defaultdict[str, set[str]] = defaultdict(set)
    for folder, files in Counter(path.rpartition("/")[0] for path in paths).items():
        while folder:
            sizes[folder] += files
            children[parent := folder.rpartition("/")[0]].add(folder)
            folder = parent
    waiting: list[tuple[bool, float, str]] = []

    def open_up(parent: str) -> None:
        for folder in children[parent]:
            while len(children[folder]) == 1 and sizes[only := min(children[folder])] == sizes[folder]:
                folder = only
            is_source, is_hidden = role_of(f"{folder}/") == "source", folder.startswith(".")
            heapq.heappush(waiting, (bool(parent) or is_hidden, -sizes[folder] * (1 if is_source else _ASIDE), folder))

    open_up("")
    while waiting:
        folder = heapq.heappop(waiting)[2]
        yield Folder(folder, sizes[folder], "source" if folder.startswith(".") else role_of(f"{folder}/"))
        open_up(folder)
