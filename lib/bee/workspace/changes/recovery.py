"""Taking turns at writing, and clearing up after a writer that was killed."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from bee.files.tree import is_inside
from bee.state.folders import cache_folder
from bee.stream import signals
from bee.stream.context import Context
from bee.stream.problems import BeeError
from bee.stream.units import counted
from bee.workspace.changes.journal import Journal

_LOCK_WAIT_SECONDS = 60
_NAMED_FILES = 3


@contextmanager
def one_writer() -> Iterator[str | None]:
    """Makes this user's edits take turns, and gives the folder for journals.

    Without a cache there is neither lock nor folder; `commit` still looks whether a file has changed.
    """
    # SQLite has the one portable lock that a killed process lets go of.
    import sqlite3

    deadline, folder = time.monotonic() + _LOCK_WAIT_SECONDS, None
    with ExitStack() as stack:
        with suppress(OSError, sqlite3.Error):
            # It waits in short spells, since no signal is heard meanwhile.
            path = os.path.join(cache_folder("locks"), "edits")
            lock = stack.enter_context(closing(sqlite3.connect(path, timeout=0.2)))
            while folder is None:
                try:
                    lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
                    folder = cache_folder("journals")
                except sqlite3.Error as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                        raise
                    if signals.caught():
                        raise signals.interruption() from None
                    if time.monotonic() > deadline:
                        raise BeeError("busy", "another edit has not ended; try again") from None
        yield folder


class Recovery:
    """The journals that are left while no other writer runs. `require_room` raises if a warning could not be told."""

    def __init__(self, context: Context, folder: str | None, require_room: Callable[[], object]) -> None:
        self._context, self._require_room = context, require_room
        self._journals: dict[str, Journal] = {}
        for path in sorted(os.path.join(folder, name) for name in os.listdir(folder)) if folder else []:
            try:
                if path.endswith(".json") and os.path.isdir((journal := Journal.load(path)).root):
                    self._journals[path] = journal
                    continue
            except (ValueError, RecursionError):
                context.warn("damaged-journal", "a killed change cannot be undone; look for .bee-*.tmp files", path)
            with suppress(OSError):
                os.unlink(path)

    def settle(self, place: str) -> None:
        """Clear up after the changes that concern this file or folder."""
        for path, journal in list(self._journals.items()):
            if is_inside(journal.root, place) or any(is_inside(place, entry.path) for entry in journal.entries):
                self._require_room()
                with signals.held():
                    self._settle(path, self._journals.pop(path))

    def _settle(self, path: str, journal: Journal) -> None:
        is_carried_out = journal.is_carried_out()
        left, stuck = ([], []) if is_carried_out else journal.undo()
        if stuck:
            message = f"a killed change cannot be undone in {self._named(stuck)}; check permissions and space"
            raise BeeError("unwritable", f"{message}, or remove {path} to keep the files as they are")
        outcome = "completed" if is_carried_out else "undone"
        outcome += f", but for {self._named(left)}, changed since and left alone" if left else ""
        files = counted(len(journal.entries), "file")
        first = self._context.display_path(journal.entries[0].path)
        self._context.warn("recovered", f"an earlier change to {files} was killed midway, and is now {outcome}", first)
        journal.remove_temporaries()
        if is_carried_out:
            journal.prune()
        os.unlink(path)

    def _named(self, paths: list[str]) -> str:
        more = f" and {len(paths) - _NAMED_FILES} more" if len(paths) > _NAMED_FILES else ""
        return ", ".join(map(self._context.display_path, paths[:_NAMED_FILES])) + more
