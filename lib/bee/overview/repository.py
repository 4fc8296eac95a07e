"""A repository in the room that there is."""

import copy
import os
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence

from bee.code.graph.project import Project
from bee.code.graph.query import brought_up_to_date
from bee.code.graph.store import GraphStore, open_store
from bee.code.sources.files import files_below
from bee.code.sources.roles import role_of
from bee.files.tree import is_inside
from bee.impact.failures import Place, TestOutcomes
from bee.overview.folders import folders_by_size
from bee.overview.ranking import Ranked, Ranking
from bee.overview.records import Folder, MappedFile, MapSummary
from bee.state.cuts import ID_LENGTH
from bee.stream.context import Context
from bee.stream.entries import Entry, Item, entry_of, revised
from bee.stream.forms import Form, Room
from bee.stream.problems import BeeError
from bee.stream.reading import StreamReader
from bee.stream.summary import Receipt, Summary

_FOLDERS_SHARE = 0.08
_FINDINGS_SHARE = 0.4
_LEAST_FOLDERS = 3
_MOST_PLACES = 200
# What is not source must be this near to count as a part of the focus.
_NEAR = 0.7

Names = dict[str, dict[str, list[str]]]


def map_repository(
    context: Context,
    paths: Sequence[str] = (),
    *,
    focus: Sequence[str] = (),
    follow: bool = False,
    room: Room | None = None,
) -> Iterator[Item]:
    """Folders, then files with their names. What would not fit the `room` is minor.

    With `follow`, the stream on standard input is passed on, and its places are in focus too.
    """
    room = room or Room()
    upstream, form = _Upstream(), room.form
    if follow:
        yield from upstream.follow(context, form)
    places = _existing(context, paths or [context.root])
    # The graph is that of the root, unless the map is of some other place.
    home = context if all(is_inside(context.root, it) for it in places) else copy.copy(context)
    if home is not context:
        home.root = os.path.commonpath([it if os.path.isdir(it) else os.path.dirname(it) for it in places])
    files = _files_in(home, places)
    with open_store(home) as store:
        brought_up_to_date(home, store, refresh=True)
        parsed = set(store.paths).intersection(files)
        ranked = Ranking(home.root, store).of(parsed)
        if focus or upstream.places or upstream.outcomes.failed:
            ranked = _focused(ranked, home, store, focus, upstream)
        _warn_of_gaps(context, store, parsed)
    context.exit_code = max(context.exit_code, home.exit_code)
    prefix = "" if home is context else context.display_path(home.root).rstrip("/") + "/"
    summary = MapSummary()
    summary.counts.files, summary.counts.unsupported = len(parsed), len(set(files) - parsed)
    page = _MapPage(ranked, prefix, context.close(summary))
    if room.units is None:
        yield from page.whole(folders_by_size(files))
    else:
        left = room.units - upstream.summaries - min(upstream.records, int(room.units * _FINDINGS_SHARE))
        yield from page.fitted(folders_by_size(files), form, left)
    yield from context.finish(summary)


class _Upstream:
    """The places in a stream, and the room that its records and summaries take."""

    def __init__(self) -> None:
        self.outcomes = TestOutcomes()
        self.places: list[Place] = []
        self.records = self.summaries = 0

    def follow(self, context: Context, form: Form) -> Iterator[Item]:
        with context.open("-", listed=False) as stream:
            # A caller that has nothing to say often leaves an empty pipe.
            for item in StreamReader(context, stream) if stream.peek(1) else ():
                if isinstance(item, Entry):
                    self._add(item, form)
                    yield item
                else:
                    self.records += len(item.data)
                    yield from item.records()

    def _add(self, entry: Entry, form: Form) -> None:
        self.outcomes.add(entry)
        if isinstance(entry.value, Summary):
            self.summaries += form.cost(entry)
        elif not entry.minor and len(self.places) < _MOST_PLACES:
            self.records += form.cost(entry)
            fields = entry.named_fields()
            if isinstance(fields, dict) and isinstance(fields.get("path"), str):
                self.places.append((fields["path"], line if isinstance(line := fields.get("line"), int) else 0))


def _existing(context: Context, paths: Iterable[str]) -> list[str]:
    found = []
    for path in paths:
        with context.tolerating_faults():
            if not os.path.lexists(path):
                raise BeeError("not-found", "no such file or folder", context.display_path(path))
            context.refuse_links(path)
            found.append(os.path.realpath(path))
    return found


def _files_in(context: Context, places: list[str]) -> list[str]:
    """From the root."""
    start = len(os.path.join(context.root, ""))
    paths = [it for it in places if not os.path.isdir(it)]
    paths += [entry.path for it in places if os.path.isdir(it) for entry, _ in files_below(context, it)]
    return list(dict.fromkeys(path[start:].replace(os.sep, "/") for path in paths))


def _warn_of_gaps(context: Context, store: GraphStore, parsed: set[str]) -> None:
    if not (parsed or context.issue_count):
        context.warn("no-files", "no file that Bee parses and git does not ignore")
    damaged = [it for path, it in store.problems().items() if path in parsed and role_of(path) == "source"]
    if damaged:
        others = f"; so may those of {len(damaged) - 1} more" * (len(damaged) > 1)
        context.warn(damaged[0].code, f"it was not read whole, so names may be missing{others}", damaged[0].path)


def _focused(
    ranked: list[Ranked], context: Context, store: GraphStore, targets: Sequence[str], upstream: _Upstream
) -> list[Ranked]:
    from bee.overview.focus import Focus

    focus = Focus(context, Project(context.root, store))
    focus.add_targets(targets)
    focus.add_findings(upstream.outcomes.to_explain(), upstream.places)
    near = {key: it for key, it in focus.nearness().items() if it >= _NEAR or role_of(key[0]) == "source"}
    return sorted(ranked, key=lambda it: -near.get(it[1:], 0))


def _grouped(ranked: Iterable[Ranked]) -> Names:
    files: Names = {}
    for _, path, name, member in ranked:
        members = files.setdefault(path, {}).setdefault(name, [])
        if member:
            members.append(member)
    return files


def _size(names: dict[str, list[str]]) -> int:
    return len(names) + sum(map(len, names.values()))


class _MapPage:
    def __init__(self, ranked: list[Ranked], prefix: str, summary: MapSummary) -> None:
        self._ranked, self._prefix, self._summary = ranked, prefix, summary
        self._all = _grouped(ranked)
        self._sizes = {path: _size(names) for path, names in self._all.items()}
        summary.counts.names = sum(self._sizes.values())

    def whole(self, folders: Iterable[Folder]) -> Iterator[Folder | MappedFile]:
        yield from self._in_order(folders)
        yield from self._records(self._all)

    def fitted(self, folders: Iterable[Folder], form: Form, room: int) -> Iterator[Folder | MappedFile]:
        waiting = list(folders)

        def size(records: Iterable[Folder | MappedFile], *last: Entry) -> int:
            return form.measure([*map(entry_of, records), *last])

        def with_files(count: int) -> int:
            records = self._records(_grouped(self._ranked[:count]))
            omitted = {"folder": len(waiting), "mapped": len(self._all)}
            receipt = Receipt(room, len(records), len(waiting) + len(self._all), omitted, 0, "0" * ID_LENGTH)
            summary = entry_of(self._summary)
            return size([*shown, *records], revised(summary, summary.fields() | {"output": receipt}))

        bare = size([], entry_of(self._summary))
        share = room * _FOLDERS_SHARE if self._ranked else room
        count = _most(
            len(waiting),
            room,
            lambda count: size(self._in_order(waiting[:count]), entry_of(self._summary)) - bare <= share,
        )
        count = max(count, min(_LEAST_FOLDERS, room // 500))
        shown = self._in_order(waiting[:count])
        most = _most(len(self._ranked), room, lambda count: with_files(count) <= room)
        main = _grouped(self._ranked[:most])
        yield from shown
        yield from self._records(main)
        for folder in self._in_order(waiting[count:]):
            folder.minor = True
            yield folder
        for path, names in self._all.items():
            if path in main:
                seen = {name: set(members) for name, members in main[path].items()}
                rest = {name: [it for it in members if it not in seen.get(name, ())] for name, members in names.items()}
                names = {name: members for name, members in rest.items() if members or name not in seen}
            if names:
                yield MappedFile(self._prefix + path, names, minor=True)

    def _in_order(self, folders: Iterable[Folder]) -> list[Folder]:
        in_order = sorted(folders, key=lambda it: it.path.split("/"))
        return [Folder(self._prefix + it.path, it.files, it.role) for it in in_order]

    def _records(self, files: Names) -> list[MappedFile]:
        """It counts them as the main ones."""
        counts = self._summary.counts
        counts.mapped_files, counts.mapped_names = len(files), sum(map(_size, files.values()))
        return [
            MappedFile(self._prefix + path, names, self._sizes[path] - _size(names)) for path, names in files.items()
        ]


def _most(available: int, room: int, fits: Callable[[int], bool]) -> int:
    """Nothing takes less than two units."""
    return bisect(range(1, min(available, max(room, 0) // 2) + 1), False, key=lambda count: not fits(count))
