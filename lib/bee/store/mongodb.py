"""The store on a MongoDB server.

An item and its index are one document, so every write is whole without a transaction, which a lone server lacks.
"""

import atexit
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from bson.errors import BSONError
from pymongo import DeleteOne, InsertOne, MongoClient, ReplaceOne, UpdateOne, errors
from pymongo.database import Database

from bee.state.folders import refuse_newer
from bee.store.index import Card, decode_cards, entry_for
from bee.store.interface import Found, Swap, not_initialised
from bee.store.items import StoredItem
from bee.store.records import Backend, DeliveryRecord
from bee.stream.problems import BeeError

FORMAT_VERSION = 1
_DEFAULT_DATABASE = "bee"
# With start-up and shutting down, this keeps a failure within three seconds.
_CONNECT_MS = 1500
_ANSWER_MS = 60_000
_BATCH = 1000
_READ_BATCH = 100_000
_DUPLICATE_KEY = 11000
_NOT_ALLOWED = (13, 18, 8000)
_SETTING = "BEE_MONGODB_URI or store.mongodb_uri"

Document = dict[str, Any]


def _told(error: Exception) -> BeeError:
    # The driver's messages can quote the URI, and a password with a stray / or @ is read as the host. So none of
    # their text is passed on.
    if isinstance(error, errors.ConnectionFailure):
        message = f"the MongoDB server does not answer; check that it runs, and the host, port and TLS in {_SETTING}"
        return BeeError("unreachable", message)
    if isinstance(error, errors.OperationFailure) and error.code in _NOT_ALLOWED:
        return BeeError("not-authorised", f"MongoDB refused the user; check the credentials and roles in {_SETTING}")
    if isinstance(error, errors.ConfigurationError):
        return _unusable_uri()
    code = f" {error.code}" if isinstance(error, errors.OperationFailure) else ""
    return BeeError("database-error", f"MongoDB failed with {type(error).__name__}{code}; see the server's log")


def _unusable_uri() -> BeeError:
    message = f"{_SETTING} is not a usable MongoDB URI; check its host and options, and percent-encode the password"
    return BeeError("invalid-config", message)


def _skip_wait_at_exit() -> None:
    # At exit the driver waits half a second for its sleeping daemon threads, though every client here is closed.
    if waiting := getattr(sys.modules.get("pymongo.synchronous.monitor"), "_shutdown_resources", None):
        atexit.unregister(waiting)


def _client(uri: str) -> MongoClient[Document]:
    if not uri.startswith(("mongodb://", "mongodb+srv://")):
        raise _unusable_uri()
    with warnings.catch_warnings():
        # The driver would print a mistyped option with its value, and go on without it.
        warnings.simplefilter("error", UserWarning)
        try:
            return MongoClient(
                uri, appname="bee", serverSelectionTimeoutMS=_CONNECT_MS, connectTimeoutMS=_CONNECT_MS,
                socketTimeoutMS=_ANSWER_MS, w="majority", journal=True, readPreference="primary",
                serverMonitoringMode="poll", connect=False,
            )  # fmt: skip
        except (ValueError, TypeError, OSError, UserWarning):
            raise _unusable_uri() from None


@contextmanager
def open_mongodb(uri: str, project: str | None, *, create: bool = False) -> Iterator["MongoStore"]:
    """`project` is None for a checkout that has not chosen one. An unreachable server is told before that."""
    _skip_wait_at_exit()
    try:
        with _client(uri) as client:
            database = client.get_default_database(_DEFAULT_DATABASE)
            known = database.bee_projects.find_one({"_id": project or ""})
            if project is None or not (known or create):
                raise not_initialised("this project has no store on the MongoDB server")
            if known:
                refuse_newer(known["formatVersion"], FORMAT_VERSION, None)
            if create:
                _create(database, project)
            yield MongoStore(database, project)
    except (errors.PyMongoError, BSONError) as error:
        raise _told(error) from None


def _create(database: Database[Document], project: str) -> None:
    database.bee_items.create_index(["project", "id"], unique=True)
    database.bee_items.create_index(["project", "keys"])
    database.bee_items.create_index(["project", "length"])
    database.bee_items.create_index(["project", "item.source", "id"])
    database.bee_deliveries.create_index(["project", "id"], unique=True)
    database.bee_deliveries.create_index(["project", "session"])
    # Last, so that a project that exists has its indexes.
    version = {"$setOnInsert": {"formatVersion": FORMAT_VERSION}}
    database.bee_projects.update_one({"_id": project}, version, upsert=True)


class MongoStore:
    """Users' text reaches a filter only as a string value, and a field name only as a term: letters and digits."""

    backend: Backend = "mongodb"

    def __init__(self, database: Database[Document], project: str) -> None:
        self.project: str | None = project
        self._items, self._deliveries = database.bee_items, database.bee_deliveries

    def _find(self, condition: Document, *fields: str) -> list[Document]:
        projection = {"_id": False} | dict.fromkeys(fields, True)
        return list(self._items.find({"project": self.project, **condition}, projection, batch_size=_READ_BATCH))

    def _stored(self, condition: Document) -> list[StoredItem]:
        return msgspec.convert([document.get("item") for document in self._find(condition, "item")], list[StoredItem])

    def get(self, ids: Sequence[str]) -> dict[str, StoredItem]:
        batches = (ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH))
        return {item.id: item for batch in batches for item in self._stored({"id": {"$in": list(batch)}})}

    def items(self) -> list[StoredItem]:
        return self._stored({})

    def sources(self) -> dict[str, list[str]]:
        sources: dict[str, list[str]] = {}
        for document in self._find({"item.source": {"$gt": ""}}, "item.source", "id"):
            sources.setdefault(document["item"]["source"], []).append(document["id"])
        return sources

    def swap(self, swaps: Sequence[Swap]) -> bool:
        # Removals go last: a renamed section is never missing, even if the command is killed in between.
        writes, removals = [swap for swap in swaps if swap.new], [swap for swap in swaps if not swap.new]
        batches = [part[start : start + _BATCH] for part in (writes, removals) for start in range(0, len(part), _BATCH)]
        return all(map(self._swap_batch, batches))

    def _swap_batch(self, swaps: list[Swap]) -> bool:
        try:
            result = self._items.bulk_write([self._operation(swap) for swap in swaps], ordered=False)
        except errors.BulkWriteError as error:
            codes = {fault["code"] for fault in error.details["writeErrors"]}
            if codes != {_DUPLICATE_KEY} or error.details["writeConcernErrors"]:
                raise
            return False
        return result.inserted_count + result.matched_count + result.deleted_count == len(swaps)

    def _operation(self, swap: Swap) -> InsertOne[Document] | ReplaceOne[Document] | DeleteOne:
        place = {"project": self.project, "id": swap.id}
        unchanged = place | {"item": {"$eq": msgspec.to_builtins(swap.old)}}
        if swap.new is None:
            return DeleteOne(unchanged)
        document = place | msgspec.structs.asdict(entry_for(swap.new)) | {"item": msgspec.to_builtins(swap.new)}
        return ReplaceOne(unchanged, document) if swap.old else InsertOne(document)

    def cards(self) -> list[Card]:
        return decode_cards(document["card"] for document in self._find({}, "card"))

    def find(self, scope_keys: Sequence[str], terms: Sequence[str]) -> Found:
        documents = self._find({"keys": {"$in": [*scope_keys, *terms]}}, "card", *(f"counts.{term}" for term in terms))
        cards = decode_cards(document["card"] for document in documents)
        counts: dict[str, list[tuple[str, int]]] = {term: [] for term in terms}
        for card, document in zip(cards, documents, strict=True):
            for term, count in document.get("counts", {}).items():
                counts[term].append((card.id, count))
        totals: list[Document] = [
            {"$match": {"project": self.project, "length": {"$gt": 0}}},
            {"$group": {"_id": None, "memories": {"$sum": 1}, "length": {"$sum": "$length"}}},
        ]
        total = next(self._items.aggregate(totals), {"memories": 0, "length": 0})
        return Found(cards, counts, total["memories"], total["length"])

    def is_writable(self) -> bool:
        return True

    def log(self, deliveries: Sequence[DeliveryRecord]) -> None:
        operations = [
            UpdateOne(
                {"project": self.project, "id": delivery.id},
                {"$setOnInsert": {"session": delivery.session, "delivery": msgspec.to_builtins(delivery)}},
                upsert=True,
            )
            for delivery in deliveries
        ]
        self._deliveries.bulk_write(operations, ordered=False)

    def deliveries(self, session: str | None = None) -> list[DeliveryRecord]:
        condition = {"project": self.project} | ({} if session is None else {"session": {"$eq": session}})
        return msgspec.convert(
            [found.get("delivery") for found in self._deliveries.find(condition)], list[DeliveryRecord]
        )
