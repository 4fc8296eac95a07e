"""Reading SARIF 2.1 logs as a stream."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from bee.analysis.diagnostics import Diagnostics
from bee.analysis.records import Diagnostic, SarifSummary
from bee.analysis.sarif_model import ARTIFACT_KEYS, RESULT_KEYS, RunFacts, SarifResult, keys_of
from bee.analysis.sarif_run import Interpreter, name_of
from bee.files.discovery import ReportSearch
from bee.files.json_stream import Event, JsonStream
from bee.files.spool import Spool
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.inputs import Input
from bee.stream.units import clip

_FACT_KEYS = keys_of(RunFacts)
# The keys with which writers start a result.
_FIRST_KEYS = ("ruleId", "ruleIndex", "level", "message", "fixes", "fingerprints")
_NOT_FINDINGS = ("pass", "notApplicable", "informational")


def summarize_sarif(context: Context, paths: Sequence[str], *, diff: str | None = None) -> Iterator[Item]:
    """The first diagnostic of each rule, errors first, then the repeats, and a SarifSummary."""
    found, changed = Diagnostics(), None
    if diff is not None:
        from bee.findings.changed_lines import ChangedLines

        changed = ChangedLines(context, diff, paths)
    search = ReportSearch(
        context, "SARIF log", lambda source: SarifLog(context, source), looks_like_log, _named_like_log
    )
    for log in search.over(paths):
        found.counts.suppressed += log.suppressed
        for diagnostic in log.diagnostics():
            if changed is None or changed.keeps(diagnostic):
                found.add(diagnostic)
    if changed:
        found.counts.outside_diff = changed.left_out
    yield from found.records()
    yield from context.finish(SarifSummary(counts=found.counts), findings=found.counts.diagnostics > 0)


def _named_like_log(path: str) -> bool:
    return path.lower().endswith((".sarif", ".sarif.json"))


def looks_like_log(source: Input) -> bool:
    head = source.peek_text().lstrip()
    marked = re.search(r'"\$schema"\s*:\s*"[^"]*sarif', head) or re.search(r'"version"\s*:\s*"2\.1\.0"', head)
    return _named_like_log(source.path) or bool(head.startswith("{") and marked and re.search(r'"runs"\s*:', head))


def _is_suppressed(result: SarifResult) -> bool:
    statuses = {(status or "accepted").lower() for it in result.suppressions or () for status in (it.status, it.state)}
    return statuses == {"accepted"}


class SarifLog:
    """One log, read to its end or to a fault, which becomes an issue of the context."""

    def __init__(self, context: Context, source: Input) -> None:
        self.suppressed = 0
        self._context, self._source, self._json = context, source, JsonStream(source)
        self._runs: list[tuple[RunFacts, Spool[SarifResult]]] = []
        with context.tolerating_faults():
            self._read()

    def diagnostics(self) -> Iterator[Diagnostic]:
        """In the order of the log, once."""
        for facts, results in self._runs:
            yield from map(Interpreter(facts, self._context.reported_path).diagnostic, results.drain())

    def _issue(self, code: str, message: str) -> None:
        self._context.issue(code, message, self._source.path)

    def _read(self) -> None:
        source, head = self._source, self._source.peek_text().lstrip()
        if not head:
            raise source.fault("empty-input", "the log is empty; the analyzer may have died before writing it")
        if "\0" in head[:4]:
            raise source.fault("undecodable", "it is binary, or UTF-16 without a BOM; name its --encoding")
        if not head.startswith("{"):
            raise source.fault("unsupported", "not a SARIF log: it is not a JSON object")
        version = None
        for document in self._json.document():
            for key, value in self._json.members(document):
                if key == "version":
                    version = self._version(self._json.build(value))
                elif key == "runs":
                    for run in self._json.elements(value):
                        self._run(run)
                else:
                    self._json.skip(value)
        if version is None:
            raise source.fault("unsupported", "not a SARIF log: it has no version")
        if not self._runs:
            raise source.fault("no-runs", "the log holds no run, so nothing was analyzed")

    def _version(self, version: Any) -> str:
        if not re.match(r"2\.1(?![0-9])", str(version)):
            self._runs.clear()
            remedy = "have the tool write 2.1 (for Roslyn: -p:ErrorLog=out.sarif%2Cversion=2.1)"
            raise self._source.fault("unsupported", f"its version is {clip(str(version), 20)}, not SARIF 2.1; {remedy}")
        return str(version)

    def _run(self, first: Event) -> None:
        facts, results, has_results = RunFacts(), Spool(SarifResult), False
        self._runs.append((facts, results))
        for key, value in self._json.members(first):
            if key == "results":
                has_results = value[0] == "start_array"
                for event in self._json.elements_in_bulk(value, SarifResult, _FIRST_KEYS):
                    for result in event[1] if event[0] == "decoded" else self._built(event):
                        self._keep(result, results)
            elif key in _FACT_KEYS:
                self._fact(facts, key, self._json.build(value, ARTIFACT_KEYS if key == "artifacts" else None))
            else:
                self._json.skip(value)
        self._check(facts, has_results)

    def _built(self, first: Event) -> list[SarifResult]:
        try:
            return [msgspec.convert(self._json.build(first, RESULT_KEYS), SarifResult, strict=False)]
        except msgspec.ValidationError as error:
            self._issue("malformed", f"a result is not SARIF ({error}); write the log again")
            return []

    def _keep(self, result: SarifResult, results: Spool[SarifResult]) -> None:
        if result.baseline_state == "absent" or (result.kind in _NOT_FINDINGS and result.level != "error"):
            return
        if _is_suppressed(result):
            self.suppressed += 1
        else:
            results.append(result)

    def _fact(self, facts: RunFacts, key: str, value: Any) -> None:
        try:
            read = msgspec.convert({key: value}, RunFacts, strict=False)
        except msgspec.ValidationError as error:
            self._issue("malformed", f"a run is not SARIF ({error}); write the log again")
            return
        name = RunFacts.__struct_fields__[RunFacts.__struct_encode_fields__.index(key)]
        setattr(facts, name, getattr(read, name))

    def _check(self, facts: RunFacts, has_results: bool) -> None:
        context = self._context
        for notice in Interpreter(facts, context.reported_path).notices():
            said, path = f" ({clip(notice.text, 300)})" if notice.text else "", notice.path or self._source.path
            if notice.level == "error":
                message = f"{notice.tool} failed{said}, so results may be missing; run it again"
                context.issue("failed-invocation", message, path, notice.line)
            elif notice.level == "warning":
                message = f"{notice.tool} warns{said}, so its analysis may be incomplete"
                context.warn("tool-warning", message, path, notice.line)
        external = facts.external_property_file_references or {}
        if part := next((part for part in ("results", "invocations") if external.get(part)), None):
            self._issue("unsupported", f"its {part} lie in other files, which are not opened; merge them into the log")
        elif not has_results:
            message = f"a run of {name_of(facts.tool)} has no list of results, so it did not finish; run it again"
            self._issue("no-results", message)
