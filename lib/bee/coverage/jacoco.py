"""JaCoCo XML. It says whether a line's instructions ran, but not how often."""

import re

from bee.coverage.model import FileCoverage
from bee.coverage.records import Totals
from bee.coverage.report import SMALL, CoverageReport, Declared, Unsound, line_number_of, small_count_of
from bee.coverage.xml_reader import CoverageXmlReader, Row, plain_counts
from bee.files.xml import Attributes, Closer
from bee.stream.units import clip

# A line, its covered instructions (None if that is not said), and its missed and covered branches.
Line = tuple[int, int | None, int, int]

_NOT_DECLARED = (None, None)
_LINE = 'line nr="{0}" mi="{0}" ci="{0}" mb="{0}" cb="{0}" ?/>'
_ROW = ("nr", "mi", "ci", "mb", "cb")
# Classes and methods hold only counters, which are not needed.
_TAG, _COUNTER = r'(?: \w++="[^"<]*+")*+>\s*+', r'<counter type="\w++" missed="[0-9]++" covered="[0-9]++" ?/>\s*+'
_METHOD = rf"method{_TAG}(?:{_COUNTER})*+</method>"
_CLASS = rf"class{_TAG}(?:<{_METHOD}\s*+)*+(?:{_COUNTER})*+</class>"


def read(report: CoverageReport) -> None:
    _JacocoReader(report).read()


class _JacocoReader(CoverageXmlReader):
    routine = "|".join([_LINE.format("[0-9]++"), _METHOD, _CLASS]).encode()
    routine_row = re.compile("<" + _LINE.format("([0-9]++)"))

    def __init__(self, report: CoverageReport) -> None:
        super().__init__(report)
        self.openers |= {"package": self._package, "sourcefile": self._source_file, "counter": self._counter}
        self.openers["line"] = lambda attributes: self.rows.append(tuple(attributes.get(name, "") for name in _ROW))
        self._folder = ""
        self._file: FileCoverage | None = None
        self._file_counters: dict[str, Declared] = {}
        self._report_counters: dict[str, Declared] = {}
        self._paths: set[str] = set()

    def _package(self, attributes: Attributes) -> None:
        self._folder = attributes.get("name", "")

    def _source_file(self, attributes: Attributes) -> Closer:
        self._close_file()
        if name := attributes.get("name"):
            self._file = self.report.new_file(f"{self._folder}/{name}" if self._folder else name)
        return self._close_file

    def _counter(self, attributes: Attributes) -> None:
        # Counters repeat at every level. Those of a source file and of the whole report are checked.
        if self._file or len(self.open_elements) == 1:
            covered, missed = self.declared(attributes, "covered"), self.declared(attributes, "missed")
            counters = self._file_counters if self._file else self._report_counters
            counters[attributes.get("type", "")] = (
                covered,
                None if covered is None or missed is None else covered + missed,
            )

    def _close_file(self) -> None:
        report, file, counters, attributes = self.report, self._file, self._file_counters, self.take_rows()
        self._file, self._file_counters = None, {}
        if file is None:
            if attributes:
                report.refuse(Unsound("malformed", "lines stand in no named sourcefile"), self.line)
            return
        rows = self._lines_of(file, attributes)
        self._add_lines(file, rows, counters.get("LINE", _NOT_DECLARED))
        if "BRANCH" in counters or any(row[3] or row[4] for row in attributes):
            self._add_branches(file, rows, counters.get("BRANCH", _NOT_DECLARED))
        if file.path in self._paths:
            report.note_ambiguous(file, "group", self.line)
        self._paths.add(file.path)
        report.add(file)

    def _lines_of(self, file: FileCoverage, rows: list[Row]) -> list[Line]:
        columns = [plain_counts(values, SMALL) or [] for values in zip(*rows, strict=True)]
        if columns and all(columns):
            return list(zip(columns[0], columns[2], columns[3], columns[4], strict=True))
        lines: list[Line] = []
        for row in rows:
            try:
                mi, ci, mb, cb = (small_count_of(value or "0") for value in row[1:])
                lines.append((line_number_of(row[0]), ci if row[2] or mi else None, mb, cb))
            except Unsound as error:
                self.report.refuse(error, self.line, f"{file.path}:{clip(row[0], 20)}")
        return lines

    def _add_lines(self, file: FileCoverage, rows: list[Line], declared: Declared) -> None:
        report, (covered, total) = self.report, declared
        known = [(row[0], row[1]) for row in rows if row[1] is not None]
        file.has_hit_counts = False
        if len(known) < len(rows) or (total and not rows):
            report.note_no_line_data(file, self.line)
            file.declared_lines = None if covered is None or total is None else Totals(total, covered)
        if known or not file.lacks_lines:
            file.lines = report.tally([line for line, _ in known], [ran for _, ran in known], self.line)
        if file.lines and not file.lacks_lines:
            report.compare(file.path, "lines", declared, file.lines.counts(), self.line)

    def _add_branches(self, file: FileCoverage, rows: list[Line], declared: Declared) -> None:
        self.report.origin.measures_branches = True
        file.branch_counts = {}
        for line, _, missed, taken in rows:
            if missed or taken:
                file.count_branches(line, (taken, taken, missed + taken))
        taken, _, total = file.branch_totals() or (0, 0, 0)
        self.report.compare(file.path, "branches", declared, (taken, total), self.line)
        file.lacks_branches |= bool(declared[1]) and not total

    def conclude(self, whole: bool) -> None:
        self._close_file()
        report = self.report
        if whole and not any(file.lacks_lines for file in report.files.values()):
            lines, branches = report.counted()
            report.compare("the report", "lines", self._report_counters.get("LINE", _NOT_DECLARED), lines)
            report.compare("the report", "branches", self._report_counters.get("BRANCH", _NOT_DECLARED), branches)
