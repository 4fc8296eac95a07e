"""SQLite files that carry a format version and survive concurrent commands."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from bee.state.folders import refuse_newer
from bee.stream.problems import BeeError

_WAIT_SECONDS = 60


@contextmanager
def open_database(path: str, migrations: Sequence[Sequence[str]]) -> Iterator[sqlite3.Connection]:
    """Open or create a database. `migrations[n]` holds the statements that lead from version n to n + 1.

    The connection commits each statement, unless it is inside `transaction`.
    """
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            if _version(database, path, len(migrations)) < len(migrations):
                _use_write_ahead_log(database)
                with transaction(database):
                    for statements in migrations[_version(database, path, len(migrations)) :]:
                        for statement in statements:
                            database.execute(statement)
                    database.execute(f"PRAGMA user_version = {len(migrations)}")
            yield database
    except sqlite3.DatabaseError as error:
        raise BeeError("database-error", f"{error}; check the file and its permissions", path) from error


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
