"""What `--last` keeps of a project's runs, in one SQLite file under `.bee/`."""

import os
from typing import Any

import msgspec
from msgspec import Struct

from bee.comparison.flakiness import Outcomes
from bee.comparison.run import Baseline
from bee.state.database import open_database, transaction
from bee.state.folders import ensure_state_folder, find_state_folder
from bee.stream.entries import encode
from bee.stream.problems import BeeError, unreadable

KEPT_RUNS = 20
KEPT_NAMES = 32
_FILE = "comparisons.sqlite"
_MIGRATIONS = [
    [
        "CREATE TABLE baselines (position INTEGER PRIMARY KEY, name BLOB NOT NULL UNIQUE, baseline BLOB NOT NULL)",
        "CREATE TABLE runs (position INTEGER PRIMARY KEY, name BLOB NOT NULL, outcomes BLOB NOT NULL)",
    ]
]


class RunHistory(Struct):
    """`runs` has the oldest first."""

    baseline: Baseline | None = None
    runs: list[Outcomes] = []


def _key(name: str) -> bytes:
    return name.encode(errors="surrogateescape")


def load(root: str, name: str) -> RunHistory:
    folder = find_state_folder(root)
    if folder is None or not os.path.exists(path := os.path.join(folder, _FILE)):
        return RunHistory()

    def decoded(data: bytes, kind: type) -> Any:
        try:
            return msgspec.json.decode(data, type=kind)
        except (ValueError, TypeError) as error:
            raise BeeError("damaged", f"the earlier runs cannot be read ({error}); remove the file", path) from None

    with open_database(path, _MIGRATIONS) as database:
        row = database.execute("SELECT baseline FROM baselines WHERE name = ?", [_key(name)]).fetchone()
        runs = database.execute("SELECT outcomes FROM runs WHERE name = ? ORDER BY position", [_key(name)])
        return RunHistory(row and decoded(row[0], Baseline), [decoded(it, Outcomes) for (it,) in runs])


def keep(root: str, name: str, baseline: Baseline, outcomes: Outcomes) -> None:
    """The oldest runs of the name, and the names that were used least lately, make room."""
    try:
        path = os.path.join(ensure_state_folder(root), _FILE)
    except OSError as error:
        raise unreadable(error, ".bee") from None
    key = _key(name)
    with open_database(path, _MIGRATIONS) as database, transaction(database):
        database.execute("REPLACE INTO baselines (name, baseline) VALUES (?, ?)", [key, encode(baseline)])
        database.execute("INSERT INTO runs (name, outcomes) VALUES (?, ?)", [key, encode(outcomes)])
        database.execute(
            "DELETE FROM baselines WHERE name IN (SELECT name FROM baselines ORDER BY position DESC LIMIT -1 OFFSET ?)",
            [KEPT_NAMES],
        )
        database.execute(
            "DELETE FROM runs WHERE name NOT IN (SELECT name FROM baselines) OR position IN"
            " (SELECT position FROM runs WHERE name = ? ORDER BY position DESC LIMIT -1 OFFSET ?)",
            [key, KEPT_RUNS],
        )
