"""Istanbul's coverage-final.json, as Jest, Vitest, nyc and c8 write it. It is counted as Istanbul's LCOV is."""

from typing import Any

import msgspec
from msgspec import Struct

from bee.coverage.model import FileCoverage
from bee.coverage.report import SMALL, CoverageReport, Unsound, count_of
from bee.coverage.tally import BranchTally
from bee.files.json_stream import Event, JsonStream
from bee.stream.units import clip


class _Position(Struct, gc=False):
    line: int | None = None


class _Range(Struct, gc=False):
    start: _Position | None = None
    # Older versions mark what a comment tells them to ignore.
    skip: bool | None = None


class _Branching(Struct, gc=False):
    loc: _Range | None = None
    line: int | None = None
    locations: list[_Range] = []


class _Entry(Struct, rename="camel", gc=False):
    statement_map: dict[str, _Range]
    s: dict[str, Any]
    path: str | None = None
    branch_map: dict[str, _Branching] | None = None
    b: dict[str, list[Any]] = {}
    input_source_map: bool = False


def read(report: CoverageReport) -> None:
    stream = JsonStream(report.source)
    for document in stream.document():
        for path, first in stream.members(document):
            try:
                entry = msgspec.convert(_fields(stream, first), _Entry, strict=False)
            except msgspec.ValidationError as error:
                report.refuse(Unsound("malformed", f"it is no entry of Istanbul's ({error})"), None, clip(path, 200))
            else:
                _add(report, entry.path or path, entry)
    if not report.files:
        report.note("fault", "empty-input", "it has no file; check that the run measured anything")


def _fields(stream: JsonStream, first: Event) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in stream.members(first):
        if key == "data":
            # Some versions write their FileCoverage object around the entry.
            fields |= {name: _field(stream, name, inner) for name, inner in stream.members(value)}
        else:
            fields[key] = _field(stream, key, value)
    return fields


def _field(stream: JsonStream, key: str, first: Event) -> Any:
    if key in _Entry.__struct_encode_fields__ and key != "inputSourceMap":
        return stream.build(first)
    stream.skip(first)
    return first[0] == "start_map"


def _add(report: CoverageReport, path: str, entry: _Entry) -> None:
    file = report.new_file(path)
    if entry.input_source_map:
        file.lacks_lines = file.lacks_branches = True
        message = f"{file.path} has the lines of its compiled form; have nyc report write them for the source"
        report.note("doubt", "no-line-data", message)
    else:
        _add_lines(report, file, entry)
        _add_branches(report, file, entry)
    report.add(file)


def _add_lines(report: CoverageReport, file: FileCoverage, entry: _Entry) -> None:
    """A line ran as often as the busiest statement that starts on it."""
    lines: dict[int, int] = {}
    for key, statement in entry.statement_map.items():
        try:
            if not statement.skip:
                line = _line(statement.start and statement.start.line)
                lines[line] = max(_count(entry.s.get(key)), lines.get(line, 0))
        except Unsound as error:
            report.refuse(error, None, f"{file.path}, statement {clip(key, 20)}")
    if entry.s.keys() - entry.statement_map.keys():
        report.refuse(Unsound("malformed", "a statement has a count but no place"), None, file.path)
    file.lines = report.tally(list(lines), list(lines.values()))


def _add_branches(report: CoverageReport, file: FileCoverage, entry: _Entry) -> None:
    if entry.branch_map is None:
        return
    branches: dict[bytes, int] = {}
    for key, branching in entry.branch_map.items():
        try:
            start = branching.loc and branching.loc.start
            line, block = _line((start and start.line) or branching.line or 0), count_of(key)
            if key not in entry.b:
                raise Unsound("malformed", "it has no counts")
            skipped = {number for number, way in enumerate(branching.locations) if way.skip}
            for number, hits in enumerate(entry.b[key]):
                if number not in skipped:
                    branches[b"%d,%d,%d" % (line, block, number)] = _count(hits)
        except Unsound as error:
            report.refuse(error, None, f"{file.path}, branch {clip(key, 20)}")
    file.branches = BranchTally(list(branches), list(branches.values()), report.counting)
    report.origin.measures_branches = True


def _line(number: object) -> int:
    if type(number) is not int or not 0 <= number < SMALL:
        raise Unsound("malformed", "its line is missing or impossible")
    return number


def _count(hits: object) -> int:
    return hits if type(hits) is int and hits >= 0 else count_of(None if hits is None else str(hits))
