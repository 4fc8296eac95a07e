"""Choosing the back end, and finding or creating the project's store in it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from msgspec import Struct

from bee.state.config import Config
from bee.state.folders import ensure_state_folder, find_state_folder
from bee.store.interface import Store, not_initialised
from bee.store.items import checked_name
from bee.store.project import PROJECT_FILE, default_project, save_project, saved_project
from bee.store.records import Backend
from bee.stream.context import Context
from bee.stream.problems import BeeError, UsageError

SQLITE_FILE = "store.sqlite3"


class OpenStore(Struct):
    """`folder` holds .bee. Globs and sources start there, wherever the command is run."""

    store: Store
    folder: str


def _mongodb_uri(context: Context, backend: Backend | None) -> str | None:
    if backend == "sqlite":
        return None
    uri = os.environ.get("BEE_MONGODB_URI", "").strip() or Config(context).store.mongodb_uri
    if backend == "mongodb" and not uri:
        raise UsageError("--backend mongodb needs BEE_MONGODB_URI, or store.mongodb_uri in your own bee.toml")
    return uri or None


@contextmanager
def open_store(context: Context, backend: Backend | None = None) -> Iterator[OpenStore]:
    """The store that `bee init` made. `backend` is by default MongoDB if a URI is set, else SQLite."""
    uri, state = _mongodb_uri(context, backend), find_state_folder(context.root)
    folder = os.path.dirname(state) if state else context.root
    try:
        if uri:
            from bee.store.mongodb import open_mongodb

            with open_mongodb(uri, saved_project(state) if state else None) as shared:
                yield OpenStore(shared, folder)
        else:
            from bee.store.sqlite import open_sqlite

            with open_sqlite(_existing_file(context, state, chosen=backend is not None)) as local:
                yield OpenStore(local, folder)
    except msgspec.DecodeError as error:
        message = f"the store holds something that Bee did not write ({error}); restore it from an export"
        raise BeeError("damaged-state", message) from None


def _existing_file(context: Context, state: str | None, chosen: bool) -> str:
    on_server = bool(state) and os.path.exists(f"{state}/{PROJECT_FILE}") and not chosen
    if not state or not os.path.exists(path := os.path.join(state, SQLITE_FILE)):
        if on_server:
            message = "this project's store is on MongoDB; set BEE_MONGODB_URI, or run bee init for a local one"
            raise BeeError("not-initialised", message)
        raise not_initialised("this project has no store")
    if on_server:
        message = "used SQLite, but this project is on MongoDB too; set BEE_MONGODB_URI or pass --backend sqlite"
        context.warn("two-stores", message)
    return path


def project_to_create(context: Context, backend: Backend | None, project: str | None) -> str | None:
    """The project's name on the MongoDB server, or None if its store is to be SQLite."""
    if not _mongodb_uri(context, backend):
        if project is not None:
            raise UsageError("--project names a project on a MongoDB server; set BEE_MONGODB_URI or leave it out")
        return None
    state = find_state_folder(context.root)
    saved = saved_project(state) if state else None
    if project is None:
        project = saved or default_project(os.path.dirname(state) if state else context.root)
    return checked_name(project, "a project's name")


@contextmanager
def create_store(context: Context, project: str | None) -> Iterator[Store]:
    """The store for what `project_to_create` gave, which is made if there is none."""
    if project is None:
        from bee.store.sqlite import open_sqlite

        with open_sqlite(os.path.join(ensure_state_folder(context.root), SQLITE_FILE)) as local:
            yield local
        return
    from bee.store.mongodb import open_mongodb

    with open_mongodb(_mongodb_uri(context, "mongodb") or "", project, create=True) as shared:
        save_project(ensure_state_folder(context.root), project)
        yield shared
