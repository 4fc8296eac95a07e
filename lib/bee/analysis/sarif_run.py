"""From a result to a diagnostic, and from a notification to a notice, with what their run says of rules and files."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from msgspec import Struct

from bee.analysis.records import Diagnostic, SarifLevel
from bee.analysis.sarif_lookup import Descriptors, at
from bee.analysis.sarif_model import (
    ArtifactLocation,
    DescriptorReference,
    Invocation,
    Location,
    PhysicalLocation,
    Region,
    RunFacts,
    SarifResult,
    SarifTool,
)

_LEVELS: dict[str, SarifLevel] = {"error": "error", "warning": "warning", "note": "note", "none": "none"}
_ABSOLUTE = r"[/\\]|[A-Za-z][\w+.-]*:"
_FILE_URI = re.compile(r"(?i)file:(?://(?:localhost(?=/))?(?=/|[a-z]:))?")
_LARGEST_POSITION = 2**31


class Notice(Struct):
    """What a tool says of its own run. One of level `error` means that the run failed."""

    tool: str
    level: SarifLevel
    text: str
    path: str | None = None
    line: int | None = None


def name_of(tool: SarifTool | None) -> str:
    return (tool and tool.driver and tool.driver.name) or "the analyzer"


def _level(written: str) -> SarifLevel:
    return _LEVELS.get(written.lower(), "warning")


def _first_place(locations: list[Location] | None) -> PhysicalLocation:
    for it in locations or ():
        if it.physical_location:
            return it.physical_location
    return PhysicalLocation()


def _position(number: int | None) -> int | None:
    return number if number and 0 < number < _LARGEST_POSITION else None


def _path_of_uri(uri: str) -> str:
    if file := _FILE_URI.match(uri):
        path = unquote(uri[file.end() :])
        return re.sub(r"^/(?=[A-Za-z]:)", "", path) if path[2:3] == ":" else path
    return uri if re.match(r"[A-Za-z][\w+.-]+:", uri) else unquote(uri)


class Interpreter:
    def __init__(self, facts: RunFacts, reported_path: Callable[[str], str]) -> None:
        invocations = facts.invocations or ()
        self._facts, self._reported_path = facts, reported_path
        self._rules = Descriptors(facts.tool, "rules", [it.rule_configuration_overrides for it in invocations])
        # A result that names no invocation belongs to the only one (3.48.6).
        self._only_invocation = 0 if len(invocations) == 1 else None
        self._path = lru_cache(maxsize=4096)(self._resolved)

    def diagnostic(self, result: SarifResult) -> Diagnostic:
        named = result.rule or DescriptorReference()
        index = named.index if result.rule_index is None or result.rule_index < 0 else result.rule_index
        reference = DescriptorReference(result.rule_id or named.id, index, named.guid, named.tool_component)
        rule = self._rules.find(reference)
        invocation = result.provenance.invocation_index if result.provenance else None
        level = result.level or ("none" if result.kind in ("open", "review") else None)
        place = _first_place(result.locations)
        path, region = self._path_of(place.artifact_location or result.analysis_target), place.region or Region()
        line, end_line = _position(region.start_line) if path else None, _position(region.end_line)
        return Diagnostic(
            rule=reference.id or rule.descriptor.id,
            level=_level(level or rule.level(self._only_invocation if invocation is None else invocation)),
            message=rule.text(result.message).replace("\r\n", "\n").strip() or "no message",
            path=path,
            line=line,
            end_line=end_line if line and end_line and end_line > line else None,
            column=_position(region.start_column) if line else None,
        )

    def notices(self) -> Iterator[Notice]:
        """Those of the tool, and of the converter that wrote its log."""
        facts = self._facts
        yield from self._notices(facts.tool, facts.invocations or [])
        if facts.conversion and facts.conversion.invocation:
            yield from self._notices(facts.conversion.tool, [facts.conversion.invocation])

    def _notices(self, tool: SarifTool | None, invocations: list[Invocation]) -> Iterator[Notice]:
        kinds = Descriptors(tool, "notifications", [it.notification_configuration_overrides for it in invocations])
        for number, invocation in enumerate(invocations):
            has_error = False
            for notes in (invocation.tool_execution_notifications, invocation.tool_configuration_notifications):
                for note in notes or ():
                    kind, place = kinds.find(note.descriptor or DescriptorReference()), _first_place(note.locations)
                    level, path = _level(note.level or kind.level(number)), self._path_of(place.artifact_location)
                    text = kind.text(note.message) or kind.text(note.exception.message if note.exception else None)
                    line = _position(place.region.start_line) if path and place.region else None
                    has_error |= level == "error"
                    yield Notice(name_of(tool), level, text.strip() or kind.descriptor.id or "", path, line)
            if not has_error and (invocation.execution_successful is False or invocation.process_start_failure_message):
                yield Notice(name_of(tool), "error", invocation.process_start_failure_message or "")

    def _path_of(self, location: ArtifactLocation | None) -> str | None:
        if location and not location.uri:
            artifact = at(self._facts.artifacts, location.index)
            location = artifact.location if artifact else None
        return self._path(location.uri, location.uri_base_id) if location and location.uri else None

    def _resolved(self, uri: str, base_id: str | None) -> str:
        """From the root if it lies below it. A base on another machine is left off."""
        bases, path = dict(self._facts.original_uri_base_ids or {}), _path_of_uri(uri)
        while (base := bases.pop(base_id or "", None)) and base.uri and not re.match(_ABSOLUTE, path):
            joined = f"{_path_of_uri(base.uri).rstrip('/')}/{path}"
            if re.match(_ABSOLUTE, self._reported_path(joined)):
                break
            path, base_id = joined, base.uri_base_id
        return self._reported_path(path)
