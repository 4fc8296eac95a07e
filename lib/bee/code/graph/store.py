"""The graph in SQLite: a row of facts for each file, and the names by which a query finds the rows."""

import hashlib
import os
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from msgspec import Raw, Struct

from bee import __version__
from bee.code.declarations.nesting import Declaration
from bee.code.graph.facts import GLOBAL_IMPORTS, Facts, Use
from bee.code.sources.files import BYTES_PER_WORKER, files_below, read_source
from bee.code.sources.languages import Language, language_of
from bee.state.database import IN_MEMORY, open_database, transaction
from bee.state.folders import ReadOnlyState, ensure_state_folder, find_state_folder
from bee.stream.context import Context
from bee.stream.problems import BeeError, Issue

_MIGRATIONS = [
    [
        "CREATE TABLE files (path BLOB PRIMARY KEY, stamp TEXT, sha256 TEXT, reader TEXT, symbols INT, problem BLOB)",
        "CREATE TABLE declared (path BLOB PRIMARY KEY, names TEXT)",
        "CREATE TABLE used (path BLOB PRIMARY KEY, names TEXT)",
        "CREATE TABLE facts (path BLOB PRIMARY KEY, facts BLOB, uses BLOB)",
    ]
]
_TABLES = ("files", "declared", "used", "facts")
# A file can change again within one tick of its file system's clock, so a newer stamp proves nothing.
_SETTLED_NANOSECONDS = 2_000_000_000
# Stands among the used names of a file that has an import with no name in it, such as `from . import *`.
UNNAMED_IMPORT = "."
# Precedes, among the used names, each import of JavaScript that is no relative path.
_BARE_IMPORT = "@from "
# Counts the changes to what is made of a file.
_REVISION = 3


class _StoredDeclarations(Struct, array_like=True):
    """The start of `Facts`."""

    declarations: list[Declaration]


_outline = msgspec.msgpack.Decoder(_StoredDeclarations)
_facts = msgspec.msgpack.Decoder(Facts)
_uses_by_name = msgspec.msgpack.Decoder(dict[str, Raw])
_uses = msgspec.msgpack.Decoder(list[Use])


class _Row(Struct):
    stamp: str | None
    sha256: str | None
    reader: str
    symbols: int
    problem: bytes | None


class _ExtractedFile(Struct):
    sha256: str | None = None
    symbols: int = 0
    problem: Issue | None = None
    declared: str = ""
    used: str = ""
    facts: bytes = msgspec.msgpack.encode(Facts([], [], [], []))
    uses: bytes = msgspec.msgpack.encode({})


class Changes(Struct):
    """How the tree differs from the graph. The `touched` files have another stamp and the same bytes."""

    changed: list[str] = []
    removed: list[str] = []
    touched: list[str] = []
    stamps: dict[str, str | None] = {}
    size: int = 0

    def __len__(self) -> int:
        return len(self.changed) + len(self.removed)


def _location(context: Context, state: str) -> str:
    """A `.bee/` above the root serves several roots, and each has its own graph."""
    below = os.path.relpath(context.root, os.path.dirname(state))
    suffix = "" if below == "." else "-" + hashlib.sha256(os.fsencode(below)).hexdigest()[:12]
    return os.path.join(state, f"graph{suffix}.sqlite")


def has_graph(context: Context) -> bool:
    state = find_state_folder(context.root)
    return state is not None and os.path.exists(_location(context, state))


@contextmanager
def open_store(context: Context, *, to_keep: bool = False) -> Iterator["GraphStore"]:
    """In a read-only checkout the graph is refreshed in memory, which is an error only if it is `to_keep`."""
    try:
        location = _location(context, ensure_state_folder(context.root))
    except ReadOnlyState:
        if to_keep:
            raise
        location = IN_MEMORY
    with open_database(location, _MIGRATIONS, or_copy=not to_keep) as database:
        try:
            yield GraphStore(context, database)
        except msgspec.DecodeError:
            raise BeeError("database-error", "the graph is damaged; remove it", location) from None


class GraphStore:
    def __init__(self, context: Context, database: sqlite3.Connection) -> None:
        self._context, self._database = context, database
        # What another release or another --encoding made of a file is read again.
        self._reader = f"{__version__}/{_REVISION} {context.encoding or 'utf-8'}"
        self._rows = self._read_rows()
        # The files of no language, as `changes` last saw them.
        self.other_files: list[str] = []

    def _read_rows(self) -> dict[str, _Row]:
        rows = self._database.execute("SELECT * FROM files ORDER BY path")
        return {os.fsdecode(path): _Row(*values) for path, *values in rows}

    def changes(self) -> Changes:
        changes = Changes()
        start, now = len(os.path.join(self._context.root, "")), time.time_ns()
        self.other_files = []
        for entry, language in files_below(self._context, self._context.root):
            path = entry.path[start:].replace(os.sep, "/")
            if language is None:
                self.other_files.append(path)
                continue
            try:
                status = entry.stat()
            except FileNotFoundError:
                continue
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
            changes.stamps[path] = stamp if now - status.st_ctime_ns > _SETTLED_NANOSECONDS else None
            row = self._rows.get(path)
            is_readable = row and row.sha256 and row.reader == self._reader
            if not (row and is_readable and (row.stamp == stamp or row.sha256 == _hash_of(entry.path))):
                changes.changed.append(path)
                changes.size += status.st_size
            elif row.stamp != changes.stamps[path]:
                changes.touched.append(path)
        changes.removed = [path for path in self._rows if path not in changes.stamps]
        return changes

    def refresh(self, changes: Changes) -> None:
        """All or nothing, so a reader never sees half a refresh."""
        if not (changes or changes.touched):
            return
        from bee.stream.parallel import in_parallel

        execute = self._database.execute
        workers = min(changes.size // BYTES_PER_WORKER, len(changes.changed))
        extracts = in_parallel(lambda path: [_extract(self._context, path)], changes.changed, most_workers=workers)
        with transaction(self._database):
            for path, it in zip(changes.changed, extracts, strict=True):
                key, problem = os.fsencode(path), it.problem and msgspec.msgpack.encode(_nameless(it.problem))
                row = key, changes.stamps[path], it.sha256, self._reader, it.symbols, problem
                execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", row)
                execute("REPLACE INTO declared VALUES (?, ?)", (key, it.declared))
                execute("REPLACE INTO used VALUES (?, ?)", (key, it.used))
                execute("REPLACE INTO facts VALUES (?, ?, ?)", (key, it.facts, it.uses))
            for table in _TABLES:
                self._database.executemany(
                    f"DELETE FROM {table} WHERE path = ?", ([os.fsencode(it)] for it in changes.removed)
                )
            touched = ((changes.stamps[it], os.fsencode(it), self._rows[it].sha256) for it in changes.touched)
            self._database.executemany("UPDATE files SET stamp = ? WHERE path = ? AND sha256 = ?", touched)

    def hold_still(self) -> None:
        """From now on, read the graph as it is, whatever another command refreshes."""
        self._database.execute("BEGIN")
        self._rows = self._read_rows()

    @property
    def paths(self) -> list[str]:
        return list(self._rows)

    @property
    def symbol_count(self) -> int:
        return sum(row.symbols for row in self._rows.values())

    def sha256(self, path: str) -> str | None:
        return self._rows[path].sha256

    def problems(self) -> dict[str, Issue]:
        found = {
            path: msgspec.msgpack.decode(row.problem, type=Issue) for path, row in self._rows.items() if row.problem
        }
        return {path: Issue(issue.code, issue.message, path, issue.line) for path, issue in found.items()}

    def declaring(self, name: str) -> list[str]:
        """A namespace is declared with a dot after it."""
        return self._having("declared", name)

    def using(self, name: str) -> list[str]:
        return self._having("used", name)

    def bare_imports(self) -> list[tuple[str, str]]:
        """Each file with each package or alias that it imports."""
        rows = self._database.execute("SELECT path, names FROM used WHERE instr(names, ?)", (_BARE_IMPORT,))
        return [(os.fsdecode(path), it) for path, names in rows for it in re.findall(f"\n{_BARE_IMPORT}(.*)", names)]

    def _having(self, table: str, name: str) -> list[str]:
        needle = f"\n{name}\n".encode(errors="replace").decode()
        rows = self._database.execute(f"SELECT path FROM {table} WHERE instr(names, ?)", (needle,))
        return [os.fsdecode(path) for (path,) in sorted(rows)]

    def facts(self, path: str) -> Facts:
        return _facts.decode(self._column("facts", path))

    def outlines(self) -> Iterator[tuple[str, list[Declaration], list[str]]]:
        """Every file, with its declarations and the names that it uses."""
        rows = self._database.execute("SELECT path, facts, names FROM facts JOIN used USING (path) ORDER BY path")
        return ((os.fsdecode(path), _outline.decode(facts).declarations, names.split()) for path, facts, names in rows)

    def uses(self, path: str, name: str | None = None) -> list[Use]:
        """Of one name, or of all."""
        by_name = _uses_by_name.decode(self._column("uses", path))
        chosen = by_name.values() if name is None else [by_name[name]] if name in by_name else []
        return sorted((use for raw in chosen for use in _uses.decode(raw)), key=lambda use: use.position)

    def _column(self, column: str, path: str) -> bytes:
        query = f"SELECT {column} FROM facts WHERE path = ?"
        data: bytes = self._database.execute(query, (os.fsencode(path),)).fetchone()[0]
        return data


def _nameless(issue: Issue) -> Issue:
    return Issue(issue.code, issue.message, None, issue.line)


def _hash_of(path: str) -> str | None:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _extract(context: Context, path: str) -> _ExtractedFile:
    from bee.code.declarations.nesting import declarations_in
    from bee.code.graph.extraction.bindings import Bindings
    from bee.code.graph.extraction.uses import uses_in
    from bee.code.syntax.parsing import parse

    language = language_of(path)
    assert language
    try:
        source = read_source(context, os.path.join(context.root, path), language)
    except BeeError as error:
        return _ExtractedFile(problem=error.issue)
    parsed = parse(language, source.code)
    bindings = Bindings(parsed, declarations_in(parsed))
    facts, uses = bindings.facts, uses_in(parsed, bindings)
    problem = source.problem or parsed.syntax_error(path)
    used = set(uses)
    for it in facts.imports:
        used.update(re.findall(r"[\w$-]+", it.written) or [UNNAMED_IMPORT])
        used.update(
            [UNNAMED_IMPORT] if re.search(r"(?:^|::|/)(?:self|super|crate|\.\.?)(?:/?$|::\w+$)", it.written) else []
        )
        if language.family == "javascript" and not it.written.startswith("."):
            used.add(_BARE_IMPORT + it.written)
    facts.damaged = [(1, parsed.code.count(b"\n") + 1)] if source.problem else parsed.damaged
    facts.unread = _words_on(parsed.code, facts.damaged)
    used.update(facts.unread)
    encode = msgspec.msgpack.encode
    names = _lines(_declared_names(language, facts)), _lines(used)
    return _ExtractedFile(source.raw_sha256, len(facts.declarations), problem, *names, encode(facts), encode(uses))


def _words_on(code: bytes, spans: list[tuple[int, int]]) -> dict[str, int]:
    lines = code.replace(b"\0", b"").decode(errors="replace").split("\n") if spans else []
    words: dict[str, int] = {}
    for first, last in spans:
        for number, line in enumerate(lines[first - 1 : last], first):
            for word in re.findall(r"[\w$]+[?!]?", line) + re.findall(r"[\w$]+", line) + re.findall(r"[\w-]+", line):
                words.setdefault(word, number)
    return words


def _declared_names(language: Language, facts: Facts) -> set[str]:
    names = {it.name for it in facts.declarations} | ({GLOBAL_IMPORTS} if facts.global_imports else set())
    if language.family in ("csharp", "java", "kotlin"):
        for namespace in {facts.package, *(it.qualified for it in facts.declarations if it.kind == "namespace")}:
            parts = namespace.split(".")
            names.update(".".join(parts[:length]) + "." for length in range(1, len(parts) + 1))
    return names


def _lines(names: set[str]) -> str:
    return "\n" + "\n".join(sorted(names)).replace("\0", "") + "\n"
