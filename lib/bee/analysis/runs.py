"""Saved runs of bee-analyze, in one SQLite file under `.bee/`."""

import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import UNSET, Struct

from bee.analysis.records import Diagnostic, DiagnosticCounts, RunsCounts, RunsSummary, SavedRun
from bee.state.database import open_database
from bee.state.folders import ensure_state_folder, find_state_folder
from bee.stream.context import Context
from bee.stream.entries import Item, encode
from bee.stream.problems import BeeError, Issue, unreadable
from bee.stream.summary import ExitCode

_FILE = "runs.sqlite"
_MIGRATIONS = [
    [
        "CREATE TABLE runs (position INTEGER PRIMARY KEY, id TEXT NOT NULL, sha256 TEXT NOT NULL,"
        " analysis BLOB NOT NULL, diagnostics BLOB NOT NULL)"
    ]
]
# As bytes whatever was stored, so that any alteration reaches the hash.
_SELECT = (
    "SELECT CAST(id AS BLOB), CAST(sha256 AS BLOB), CAST(analysis AS BLOB), CAST(diagnostics AS BLOB)"
    " FROM runs {} ORDER BY position DESC"
)


class Analysis(Struct, rename="camel", kw_only=True):
    """What is kept of a run besides its diagnostics."""

    engine: str
    target: str
    exit_code: ExitCode
    counts: DiagnosticCounts
    issues: list[Issue]
    warnings: list[Issue]
    saved_at: str = msgspec.field(default_factory=lambda: time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()))


class _StoredRun(Struct):
    """`analysis` is None if the bytes are not those that were saved."""

    run_id: str
    analysis: Analysis | None
    diagnostics: bytes


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\n".join(parts)).hexdigest()


def save(root: str, analysis: Analysis, diagnostics: Sequence[Diagnostic]) -> str:
    """Store a run whole, and return its id."""
    run_id = os.urandom(6).hex()
    parts = encode(analysis), encode(diagnostics)
    try:
        path = os.path.join(ensure_state_folder(root), _FILE)
    except OSError as error:
        raise unreadable(error, ".bee") from None
    with open_database(path, _MIGRATIONS) as database:
        row = run_id, _digest(run_id.encode(), *parts), *parts
        database.execute("INSERT INTO runs (id, sha256, analysis, diagnostics) VALUES (?, ?, ?, ?)", row)
    return run_id


def _stored(context: Context, run_id: str | None = None) -> Iterator[_StoredRun]:
    folder = find_state_folder(context.root)
    if folder is None or not os.path.exists(path := os.path.join(folder, _FILE)):
        return
    with open_database(path, _MIGRATIONS) as database:
        if run_id is None:
            rows = database.execute(_SELECT.format(""))
        else:
            rows = database.execute(_SELECT.format("WHERE CAST(id AS BLOB) = ?"), [run_id.encode(errors="replace")])
        for row in rows:
            stored = _verified(*(part or b"" for part in row))
            if stored.analysis is None:
                message = f"the bytes of run {stored.run_id} are not those that were saved; analyze again"
                context.issue("altered", message, context.display_path(path))
            yield stored


def _verified(run_id: bytes, digest: bytes, analysis: bytes, diagnostics: bytes) -> _StoredRun:
    is_intact = _digest(run_id, analysis, diagnostics).encode() == digest
    return _StoredRun(run_id.decode(errors="replace"), _decoded(analysis, Analysis) if is_intact else None, diagnostics)


def _decoded(data: bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(data, type=kind)
    except ValueError as error:
        raise BeeError("damaged", f"a saved run cannot be read ({error}); analyze again") from None


def list_runs(context: Context) -> Iterator[Item]:
    """A record for each saved run, newest first, and a RunsSummary."""
    summary = RunsSummary()
    with context.tolerating_faults():
        intact = True
        for stored in _stored(context):
            summary.counts.runs += 1
            if it := stored.analysis:
                yield SavedRun(stored.run_id, "verified", it.saved_at, it.engine, it.target, it.exit_code, it.counts)
            else:
                intact = False
                yield SavedRun(stored.run_id, "altered")
        if summary.counts.runs:
            summary.integrity = "verified" if intact else "altered"
    yield from context.finish(summary)


def show_run(context: Context, run_id: str) -> Iterator[Item]:
    """A saved run's diagnostics and a RunsSummary, whose exit code is about reading alone."""
    summary = RunsSummary(run_id=run_id)
    with context.tolerating_faults():
        found = list(_stored(context, run_id))
        if not found:
            raise BeeError("not-found", "no saved run has this id; see bee-runs list, and check --root")
        summary.counts.runs, summary.integrity = 1, "altered"
        if analysis := found[0].analysis:
            yield from _decoded(found[0].diagnostics, list[Diagnostic])
            summary.counts = RunsCounts(1, **msgspec.to_builtins(analysis.counts))
            summary.integrity, summary.analysis_exit_code = "verified", analysis.exit_code
            summary.saved_at, summary.engine, summary.target = analysis.saved_at, analysis.engine, analysis.target
            summary.analysis_issues, summary.analysis_warnings = analysis.issues, analysis.warnings or UNSET
    yield from context.finish(summary)
