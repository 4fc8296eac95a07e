"""SQLite files that carry a format version and survive concurrent commands."""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from bee.state.folders import ReadOnlyState, create_beside, is_refusal, make_private, refuse_newer
from bee.stream.problems import BeeError

IN_MEMORY = ":memory:"
_WAIT_SECONDS = 60


@contextmanager
def open_database(
    path: str, migrations: Sequence[Sequence[str]], *, or_copy: bool = False
) -> Iterator[sqlite3.Connection]:
    """Open or create a database. `migrations[n]` holds the statements that lead from version n to n + 1.

    The connection commits each statement, unless it is inside `transaction`. Where the file cannot be written, a
    change raises ReadOnlyState or, with `or_copy`, goes to a copy in memory.
    """
    try:
        with _connect(path, or_copy) as database:
            if _version(database, path, len(migrations)) < len(migrations):
                _use_write_ahead_log(database)
                with transaction(database):
                    for statements in migrations[_version(database, path, len(migrations)) :]:
                        for statement in statements:
                            database.execute(statement)
                    database.execute(f"PRAGMA user_version = {len(migrations)}")
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_READONLY:
            raise ReadOnlyState("database-error", path) from error
        raise BeeError("database-error", f"{error}; check the file and its permissions", path) from error


def is_writable(path: str) -> bool:
    """Whether a database and its log can be written. A sandbox tells that only to who tries."""
    try:
        file, probe = create_beside(path)
    except OSError as error:
        # A full disk is a fault to report.
        return not is_refusal(error)
    file.close()
    os.unlink(probe)
    return os.access(path, os.W_OK) or not os.path.exists(path)


@contextmanager
def _connect(path: str, or_copy: bool) -> Iterator[sqlite3.Connection]:
    if path == IN_MEMORY or is_writable(path):
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            # SQLite gives the log the mode of the database.
            if path != IN_MEMORY:
                make_private(path)
            yield database
    elif or_copy:
        with _connect(IN_MEMORY, False) as copy:
            if os.path.exists(path):
                with read_only(path) as database:
                    database.backup(copy)
            yield copy
    elif os.path.exists(path):
        with read_only(path) as database:
            yield database
    else:
        raise ReadOnlyState("database-error", path)


@contextmanager
def read_only(path: str) -> Iterator[sqlite3.Connection]:
    """Readers register in the `-shm` file. Where none can be made, a writer elsewhere does not wait for this one."""
    from urllib.parse import quote

    has_log = os.path.exists(f"{path}-wal")
    is_shared = has_log and os.path.exists(f"{path}-shm")
    # `immutable` would pass over what a killed command committed to the log.
    way = "" if is_shared else "&vfs=unix-none" if has_log else "&immutable=1"
    address, before = f"file://{quote(os.fsencode(os.path.abspath(path)))}?mode=ro{way}", _stamp(path)
    try:
        with closing(sqlite3.connect(address, timeout=_WAIT_SECONDS, isolation_level=None, uri=True)) as database:
            if not is_shared:
                database.execute("PRAGMA locking_mode = EXCLUSIVE")
            database.execute("PRAGMA temp_store = MEMORY")
            yield database
    except (sqlite3.DatabaseError, BeeError):
        if is_shared or _stamp(path) == before:
            raise
    if not is_shared and _stamp(path) != before:
        raise BeeError("changed", "another command wrote it while it was read; run again", path)


def _stamp(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_size, status.st_mtime_ns


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Take the write lock at once, so that two writers queue instead of failing."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def _version(database: sqlite3.Connection, path: str, known: int) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    refuse_newer(version, known, path)
    return version


def _use_write_ahead_log(database: sqlite3.Connection) -> None:
    # SQLite does not wait for a lock when it changes the journal mode.
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
