"""OpenCover XML, also from coverlet and AltCover. A sequence point counts for the line on which it starts."""

import re
from collections import defaultdict

from msgspec import Struct

from bee.coverage.report import HIDDEN_LINE, CoverageReport, Declared, Unsound, count_of, line_number_of
from bee.coverage.tally import BranchTally
from bee.coverage.xml_reader import CoverageXmlReader
from bee.files.xml import Attributes, Closer

_POINT = (
    r'SequencePoint vc="([0-9]++)" uspid="[0-9]++" ordinal="[0-9]++"(?: offset="([0-9]++)")?+ sl="([0-9]++)"'
    r'(?: (?:sc|el|ec|bec|bev)="[0-9]++")*+(?: fileid="([0-9]++)")?+ ?/>'
)


def read(report: CoverageReport) -> None:
    _OpencoverReader(report).read()


class _Points(Struct):
    """Those of one file in one module."""

    lines: list[int] = []
    hits: list[int] = []
    branches: list[bytes] = []
    taken: list[int] = []


class _OpencoverReader(CoverageXmlReader):
    routine = _POINT.replace("([", "(?:[").encode()
    routine_row = re.compile(f"<{_POINT}")

    def __init__(self, report: CoverageReport) -> None:
        super().__init__(report)
        self.openers |= {
            "sequencepoint": self._sequence_point,
            "summary": self._summary,
            "module": self._module,
            "file": lambda attributes: self._paths.update({attributes.get("uid"): attributes.get("fullPath")}),
            "method": self._method,
            "name": lambda _: self.capture(self._name_method),
            "fileref": self._file_reference,
            "branchpoints": self._branch_points,
            "branchpoint": lambda attributes: self._branch_rows.append(attributes),
        }
        self._paths: dict[str | None, str | None] = {}
        self._points: defaultdict[str | None, _Points] = defaultdict(_Points)
        self._method_name = ""
        self._method_file: str | None = None
        self._branch_rows: list[Attributes] = []
        self._declared: Declared = (None, None)
        self._visited = self._seen = 0

    def _sequence_point(self, attributes: Attributes) -> None:
        get = attributes.get
        self.rows.append((get("vc", ""), get("offset", ""), get("sl", ""), get("fileid", "")))

    def _summary(self, attributes: Attributes) -> None:
        if len(self.open_elements) > 1:
            return
        self._declared, branches = (
            (self.declared(attributes, f"visited{noun}"), self.declared(attributes, f"num{noun}"))
            for noun in ("SequencePoints", "BranchPoints")
        )
        # OpenCover and AltCover declare more branches than they list, so this total is compared with nothing.
        self.report.is_possible("the summary", "branches", branches, self.line)

    def _module(self, _attributes: Attributes) -> Closer:
        return self._close_module

    def _method(self, _attributes: Attributes) -> Closer:
        self._close_method()
        return self._close_method

    def _name_method(self, name: str) -> None:
        self._method_name = " ".join(name.replace(",", ";").split())

    def _file_reference(self, attributes: Attributes) -> None:
        self._method_file = attributes.get("uid")

    def _branch_points(self, _attributes: Attributes) -> None:
        self.report.origin.measures_branches = True

    def _close_method(self) -> None:
        lines_by_offset = []
        for visits, offset, start, file_id in self.take_rows():
            try:
                line, hits = line_number_of(start), count_of(visits)
            except Unsound as error:
                self.report.refuse(error, self.line, self._method_name)
                continue
            points = self._points[file_id or self._method_file]
            points.lines.append(line)
            points.hits.append(hits)
            self._seen += 1
            self._visited += hits > 0
            lines_by_offset.append((offset, line))
        for row in self._branch_rows:
            try:
                self._add_branch(row, lines_by_offset)
            except Unsound as error:
                self.report.refuse(error, self.line, self._method_name)
        self._method_name, self._method_file, self._branch_rows = "", None, []

    def _add_branch(self, row: Attributes, lines_by_offset: list[tuple[str, int]]) -> None:
        offset, way, hits = count_of(row.get("offset", "0")), count_of(row.get("path", "0")), count_of(row.get("vc"))
        if "sl" in row:
            line = line_number_of(row["sl"])
        else:
            # Older versions give a branch no line. It belongs to the sequence point before it.
            before = [(count_of(start), line) for start, line in lines_by_offset if start and count_of(start) <= offset]
            line = max(before, default=(0, 0))[1]
        points = self._points[row.get("fileid") or self._method_file]
        points.branches.append(f"{0 if line == HIDDEN_LINE else line},{self._method_name},{offset}.{way}".encode())
        points.taken.append(hits)

    def _close_module(self) -> None:
        self._close_method()
        report = self.report
        for identifier, points in self._points.items():
            path = self._paths.get(identifier)
            if not path:
                if set(points.lines) - {0, HIDDEN_LINE}:
                    report.refuse(Unsound("malformed", "sequence points name no file of their module"), self.line)
                continue
            file = report.new_file(path)
            file.lines = report.tally(points.lines, points.hits, self.line)
            if points.branches or report.origin.measures_branches:
                report.origin.measures_branches = True
                file.branches = BranchTally(points.branches, points.taken, report.counting)
            report.add(file)
        self._paths.clear()
        self._points.clear()

    def conclude(self, whole: bool) -> None:
        self._close_module()
        if whole:
            self.report.compare("the summary", "sequence points", self._declared, (self._visited, self._seen))
