"""Bringing instruction files and exports into a store, without duplicating what an earlier import brought."""

import filecmp
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import UNSET
from msgspec.structs import replace

from bee.files.tree import walk
from bee.store.exports import read_export
from bee.store.instructions import (
    OVERRIDDEN,
    OVERRIDE,
    InstructionFormat,
    folder_of,
    is_instruction_file,
    read_instructions,
)
from bee.store.interface import Store, Swap, attempts
from bee.store.items import StoredItem
from bee.store.manage import MANY, summary_of
from bee.store.opening import open_store
from bee.store.records import Backend, Change, DeliveryRecord, StoreCounts
from bee.store.scope import from_project
from bee.store.sections import has_comments
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Item
from bee.stream.inputs import Input
from bee.stream.problems import BeeError, UsageError, unreadable
from bee.stream.summary import Rehearsal, no_rehearsal

ImportFormat = InstructionFormat | Literal["export"]

_TEXT_NAMES = (".md", ".mdc", ".markdown", ".txt", ".cursorrules")


class _ItemReader:
    """Reads every input before the store is touched. A file with a fault gives nothing."""

    def __init__(self, context: Context, project_folder: str, wanted: ImportFormat | None, is_shared: bool) -> None:
        self._is_shared = is_shared
        self.items: dict[str, StoredItem] = {}
        self.deliveries: dict[str, DeliveryRecord] = {}
        # The ids that an instruction file gave, as against an export.
        self.from_instructions: set[str] = set()
        self.sources: set[str] = set()
        self.folders: list[str] = []
        self._context, self._project_folder, self._wanted = context, project_folder, wanted
        self._contents: set[tuple[str, str]] = set()

    def read(self, path: str) -> None:
        with self._context.tolerating_faults():
            if path not in STDIN_NAMES and os.path.isdir(path):
                self._folder(path)
            else:
                self._file(path, named=True)

    def _folder(self, path: str) -> None:
        context, shown = self._context, self._context.display_path(path)
        context.refuse_links(path)
        entries = walk(path, lambda error: context.fail(unreadable(error, shown)))
        listed = [it.path for it in entries if is_instruction_file(it.path.replace(os.sep, "/")) and not it.is_dir()]
        found = self._overridden(listed, os.path.abspath(path))
        if not found:
            raise BeeError("no-instructions", "no instruction file in this folder; name the file", shown)
        self.folders.append(from_project(self._project_folder, os.path.abspath(path)))
        files = {os.path.realpath(file) for file in found if not os.path.islink(file)}
        for file in found:
            target = os.path.realpath(file)
            # CLAUDE.md is often a link to the AGENTS.md beside it.
            if not (os.path.islink(file) and target in files and self._same_scope(file, target)):
                with context.tolerating_faults():
                    self._file(file, named=False)

    def _overridden(self, listed: list[str], top: str) -> list[str]:
        """As in Codex, an override that is not empty takes the place of the AGENTS.md beside it, and of its copies."""
        found = [file for file in listed if os.path.basename(file) != OVERRIDE]
        for folder in dict.fromkeys([top, *map(os.path.dirname, listed)]):
            override, plain = os.path.join(folder, OVERRIDE), os.path.join(folder, OVERRIDDEN)
            if not os.path.lexists(override):
                continue
            if self._is_shared and override not in listed:
                message = "git ignores it, so it stays out of the shared store; name the file to import it"
                self._context.warn("ignored-override", message, self._context.display_path(override))
                continue
            with self._context.tolerating_faults(), self._context.open(override, listed=False) as file:
                if file.text().strip():
                    same = [it for it in found if os.path.dirname(it) == folder and _is_copy(it, plain)]
                    self.sources |= {from_project(self._project_folder, it) for it in same}
                    found = [*(it for it in found if it not in same), override]
        return found

    def _same_scope(self, one: str, other: str) -> bool:
        return len({folder_of(from_project(self._project_folder, path)) for path in (one, other)}) == 1

    def _file(self, path: str, named: bool) -> None:
        with self._context.open(path) as file:
            is_file = path not in STDIN_NAMES and not path.startswith(("/dev/fd/", "/proc/self/fd/"))
            source = from_project(self._project_folder, os.path.abspath(path)) if is_file else None
            if self._wanted == "export" or (self._wanted is None and _is_export(file, source)):
                export = read_export(file, self._context.partial)
                self.items |= {item.id: item for item in export.items}
                self.from_instructions -= {item.id for item in export.items}
                self.deliveries |= {delivery.id: delivery for delivery in export.deliveries}
                return
            items = self._instructions(file, source, self._wanted)
        content = folder_of(source), file.sha256
        if named or content not in self._contents:
            self.items |= {item.id: item for item in items}
            self.from_instructions |= {item.id for item in items}
        self._contents.add(content)
        self.sources |= {source} if source else set()
        if source and os.path.basename(source) == OVERRIDE:
            self.sources.add(source.removesuffix(OVERRIDE) + OVERRIDDEN)

    def _instructions(self, file: Input, source: str | None, wanted: InstructionFormat | None) -> list[StoredItem]:
        text = file.text()
        try:
            items = read_instructions(
                text, source, wanted, lambda message: self._context.warn("negated-glob", message, file.path)
            )
        except (ValueError, UsageError) as error:
            raise file.fault("invalid-instructions", str(error)) from None
        if not (items or has_comments(text)):
            raise file.fault("empty-input", "it holds no instructions; to drop those it had, use bee-store remove")
        return items


def _is_copy(one: str, other: str) -> bool:
    with suppress(OSError):
        return filecmp.cmp(one, other, shallow=False)
    return False


def _is_export(file: Input, source: str | None) -> bool:
    """What is not clearly Markdown is read as an export, so that a stray error message never becomes a rule."""
    start = file.peek_text().lstrip()
    if re.match(r'\{\s*"', start):
        return True
    if source and source.lower().endswith(_TEXT_NAMES):
        return False
    return not re.match(r"#{1,6}[ \t]|---[ \t]*\r?\n", start)


def _plan(store: Store, reader: _ItemReader) -> list[Swap]:
    earlier = [item_id for source, ids in store.sources().items() if source in reader.sources for item_id in ids]
    gone = sorted(item_id for item_id in earlier if item_id not in reader.items)
    current = store.get([*reader.items, *gone])
    swaps = []
    for item in reader.items.values():
        old = current.get(item.id)
        if old and item.id in reader.from_instructions:
            # The file cannot say these, so what was set in the store stays.
            item = replace(item, tags=old.tags, priority=old.priority, enabled=old.enabled)
        swaps.append(Swap(item.id, old, item))
    return swaps + [Swap(item_id, current[item_id], None) for item_id in gone if item_id in current]


def _change(swap: Swap) -> Change:
    if swap.old is None or swap.new is None:
        return "removed" if swap.old else "added"
    return "unchanged" if replace(swap.old, position=swap.new.position) == swap.new else "updated"


def _apply(store: Store, reader: _ItemReader) -> list[Swap]:
    """What was done. If another writer gets in between, the rest is planned anew."""
    done: dict[str, Swap] = {}
    for _ in attempts():
        swaps = _plan(store, reader)
        needed = [swap for swap in swaps if swap.old != swap.new]
        done = {swap.id: swap for swap in swaps} | done | {swap.id: swap for swap in needed}
        if not needed or store.swap(needed):
            break
    return list(done.values())


def _warn_of_deleted_files(context: Context, store: Store, reader: _ItemReader, project_folder: str) -> None:
    """They stay, because on a shared store the file may be on someone else's branch."""
    for source in sorted(store.sources()) if reader.folders else ():
        searched = any(folder == "." or source.startswith(f"{folder}/") for folder in reader.folders)
        if searched and not os.path.lexists(path := os.path.join(project_folder, source)):
            message = "the file is gone but its items are still stored; drop them with bee-store remove"
            context.warn("source-gone", message, context.display_path(path))


def import_items(
    context: Context,
    paths: Sequence[str],
    *,
    file_format: ImportFormat | None = None,
    backend: Backend | None = None,
    rehearse: Rehearsal = no_rehearsal,
) -> Iterator[Item]:
    """A record without text for each item, once all are stored. No paths means standard input."""
    with open_store(context, backend) as opened:
        store = opened.store
        reader = _ItemReader(context, opened.folder, file_format, is_shared=store.backend == "mongodb")
        for path in paths or ["-"]:
            reader.read(path)
        _warn_of_deleted_files(context, store, reader, opened.folder)
        longest = StoreCounts(added=MANY, updated=MANY, unchanged=MANY, removed=MANY, deliveries=MANY)
        rehearse(context.close(summary_of("import", store, longest)))
        swaps = _apply(store, reader)
        if reader.deliveries:
            store.log(list(reader.deliveries.values()))
    records = [item.record(_change(swap)) for swap in swaps if (item := swap.new or swap.old)]
    for record in sorted(records, key=lambda record: record.change == "unchanged"):
        # A removed item's text is nowhere else.
        text = record.text if record.change == "removed" else None
        yield replace(record, text=text, minor=record.change == "unchanged")
    tally = Counter(record.change for record in records)
    counts = StoreCounts(
        added=tally["added"], updated=tally["updated"], unchanged=tally["unchanged"], removed=tally["removed"],
        deliveries=len(reader.deliveries) or UNSET,
    )  # fmt: skip
    yield from context.finish(summary_of("import", store, counts))
