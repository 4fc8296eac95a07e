"""The store as one SQLite file."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec

from bee.state.database import is_writable, open_database, transaction
from bee.store.index import Card, IndexEntry, decode_cards, entry_for
from bee.store.interface import Found, Swap
from bee.store.items import StoredItem
from bee.store.records import Backend, DeliveryRecord

_MIGRATIONS = [
    [
        """CREATE TABLE items (
            id TEXT PRIMARY KEY, source TEXT, length INTEGER NOT NULL, card TEXT NOT NULL, item TEXT NOT NULL,
            keys TEXT NOT NULL
        )""",
        "CREATE INDEX items_card ON items (id, card)",
        "CREATE INDEX items_length ON items (length) WHERE length > 0",
        "CREATE INDEX items_source ON items (source, id) WHERE source IS NOT NULL",
        "CREATE TABLE postings (key TEXT, id TEXT, count INTEGER NOT NULL, PRIMARY KEY (key, id)) WITHOUT ROWID",
        "CREATE TABLE deliveries (id TEXT PRIMARY KEY, session TEXT, delivery TEXT NOT NULL)",
        "CREATE INDEX deliveries_session ON deliveries (session) WHERE session IS NOT NULL",
    ]
]
_LISTED = "(SELECT value FROM json_each(?))"
_item_decoder = msgspec.json.Decoder(StoredItem)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


@contextmanager
def open_sqlite(path: str) -> Iterator["SqliteStore"]:
    with open_database(path, _MIGRATIONS) as database:
        yield SqliteStore(database, path)


class SqliteStore:
    backend: Backend = "sqlite"
    project: str | None = None

    def __init__(self, database: sqlite3.Connection, path: str) -> None:
        self._database, self._path = database, path

    def _column(self, query: str, *values: object) -> list[str]:
        return [value for (value,) in self._database.execute(query, values)]

    def get(self, ids: Sequence[str]) -> dict[str, StoredItem]:
        found = self._column(f"SELECT item FROM items WHERE id IN {_LISTED}", _json(ids))
        return {item.id: item for item in map(_item_decoder.decode, found)}

    def items(self) -> list[StoredItem]:
        return [_item_decoder.decode(item) for item in self._column("SELECT item FROM items")]

    def sources(self) -> dict[str, list[str]]:
        sources: dict[str, list[str]] = {}
        for source, item_id in self._database.execute("SELECT source, id FROM items WHERE source IS NOT NULL"):
            sources.setdefault(source, []).append(item_id)
        return sources

    def swap(self, swaps: Sequence[Swap]) -> bool:
        # The slow part, done before other writers have to wait.
        entries = {swap.id: entry_for(swap.new) for swap in swaps if swap.new}
        self._database.execute("PRAGMA cache_size = -65536")
        with transaction(self._database):
            current = self.get([swap.id for swap in swaps])
            possible = [swap for swap in swaps if current.get(swap.id) == swap.old]
            self._delete([swap.id for swap in possible if swap.old])
            self._insert([(swap.new, entries[swap.id]) for swap in possible if swap.new])
        return len(possible) == len(swaps)

    def _delete(self, ids: list[str]) -> None:
        its_keys = "SELECT listed.value FROM items, json_each(items.keys) AS listed WHERE items.id = :id"
        rows = [{"id": item_id} for item_id in ids]
        self._database.executemany(f"DELETE FROM postings WHERE id = :id AND key IN ({its_keys})", rows)
        self._database.executemany("DELETE FROM items WHERE id = :id", rows)

    def _insert(self, items: list[tuple[StoredItem, IndexEntry]]) -> None:
        self._database.executemany(
            "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)",
            ((item.id, item.source, entry.length, entry.card, _json(item), _json(entry.keys)) for item, entry in items),
        )
        self._database.executemany(
            "INSERT INTO postings VALUES (?, ?, ?)",
            ((key, item.id, entry.counts.get(key, 0)) for item, entry in items for key in entry.keys),
        )

    def cards(self) -> list[Card]:
        return decode_cards(self._column("SELECT card FROM items"))

    def find(self, scope_keys: Sequence[str], terms: Sequence[str]) -> Found:
        database = self._database
        # One snapshot for all three questions.
        database.execute("BEGIN")
        with database:
            wanted = f"SELECT id FROM postings WHERE key IN {_LISTED}"
            query = f"SELECT card FROM items INDEXED BY items_card WHERE id IN ({wanted})"
            cards = decode_cards(self._column(query, _json([*scope_keys, *terms])))
            postings = "SELECT id, count FROM postings WHERE key = ?"
            counts = {term: database.execute(postings, [term]).fetchall() for term in terms}
            memories, length = database.execute("SELECT count(*), sum(length) FROM items WHERE length > 0").fetchone()
        return Found(cards, counts, memories, length or 0)

    def is_writable(self) -> bool:
        return is_writable(self._path)

    def log(self, deliveries: Sequence[DeliveryRecord]) -> None:
        rows = [(delivery.id, delivery.session, _json(delivery)) for delivery in deliveries]
        with transaction(self._database):
            self._database.executemany("INSERT OR IGNORE INTO deliveries VALUES (?, ?, ?)", rows)

    def deliveries(self, session: str | None = None) -> list[DeliveryRecord]:
        query = "SELECT delivery FROM deliveries"
        found = self._column(query) if session is None else self._column(f"{query} WHERE session = ?", session)
        return [msgspec.json.decode(delivery, type=DeliveryRecord) for delivery in found]
