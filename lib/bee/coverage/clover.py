"""Clover XML, as PHPUnit, Istanbul and OpenClover write it. Each means something else by a line."""

import re
from collections import defaultdict

from bee.coverage.model import FileCoverage
from bee.coverage.records import Totals
from bee.coverage.report import CoverageReport, Declared, Unsound, count_of, line_number_of, small_count_of
from bee.coverage.xml_reader import CoverageXmlReader, Row
from bee.files.xml import Attributes, Closer
from bee.stream.units import clip

_ROW = ("num", "type", "count", "truecount", "falsecount")
# A line's number and its hits.
Hit = tuple[int, int]


def read(report: CoverageReport) -> None:
    _CloverReader(report).read()


class _CloverReader(CoverageXmlReader):
    routine = rb'line num="[0-9]++" (?:count="[0-9]++" type="stmt"|type="stmt" count="[0-9]++") ?/>'
    routine_row = re.compile(r'<line num="([0-9]++)"(?=[^>]*? type="(stmt)")[^>]*? count="([0-9]++)"()()')

    def __init__(self, report: CoverageReport) -> None:
        super().__init__(report)
        self.openers |= {"file": self._open_file, "metrics": self._metrics, "testproject": self._test_project}
        self.openers["line"] = lambda attributes: self.rows.append(tuple(attributes.get(name, "") for name in _ROW))
        self._file: FileCoverage | None = None
        self._file_depth = 0
        self._declared: dict[str, Declared] = {}
        self._in_tests = False

    def _test_project(self, _attributes: Attributes) -> Closer:
        """It holds the tests' own source, which Clover leaves out of the project's figures."""
        self._in_tests = True
        return lambda: setattr(self, "_in_tests", False)

    def _open_file(self, attributes: Attributes) -> Closer:
        self._close_file()
        if path := attributes.get("path") or attributes.get("name"):
            self._file, self._file_depth = self.report.new_file(path), len(self.open_elements) + 1
        return self._close_file

    def _metrics(self, attributes: Attributes) -> None:
        # Classes, packages and the project have metrics too.
        if self._file and len(self.open_elements) == self._file_depth:
            for noun in ("statements", "conditionals"):
                self._declared[noun] = self.declared(attributes, f"covered{noun}"), self.declared(attributes, noun)

    def _close_file(self) -> None:
        file, rows, declared = self._file, self.take_rows(), self._declared
        self._file, self._declared = None, {}
        if file is None and rows:
            self.report.refuse(Unsound("malformed", "lines stand in no named file"), self.line)
        if file is None or self._in_tests:
            return
        hits: defaultdict[str, list[Hit]] = defaultdict(list)
        branches: dict[int, tuple[int, int]] = {}
        for row in rows:
            try:
                kind, line, count, (taken, total) = _parsed(row)
            except Unsound as error:
                self.report.refuse(error, self.line, f"{file.path}:{clip(row[0], 20)}")
                continue
            hits[kind].append((line, count))
            if total:
                known = branches.get(line, (0, 0))
                branches[line] = known[0] + taken, known[1] + total
        self._add_lines(file, hits, declared.get("statements", (None, None)))
        self._add_branches(file, branches, declared.get("conditionals", (None, None)))
        self.report.add(file)

    def _add_lines(self, file: FileCoverage, hits: dict[str, list[Hit]], declared: Declared) -> None:
        report, statements = self.report, hits["stmt"]
        if (unlisted := (declared[1] or 0) - len(statements)) > 0:
            statements += _likeliest_statements(hits["method"], statements)[:unlisted]
        lines: dict[int, int] = {}
        for line, count in statements + hits["cond"]:
            lines[line] = max(count, lines.get(line, 0))
        if not lines and declared[1]:
            if report.is_possible(file.path, "statements", declared, self.line):
                report.note_no_line_data(file, self.line)
                file.declared_lines = None if declared[0] is None else Totals(declared[1], declared[0])
            return
        file.lines = report.tally(list(lines), list(lines.values()), self.line)
        counted = sum(count > 0 for _, count in statements), len(statements)
        report.compare(file.path, "statements", declared, counted, self.line)

    def _add_branches(self, file: FileCoverage, branches: dict[int, tuple[int, int]], declared: Declared) -> None:
        for line, (taken, total) in branches.items():
            file.count_branches(line, (taken, taken, total))
        taken, _, total = file.branch_totals() or (0, 0, 0)
        # Istanbul lists no branch on a line where no statement starts, and PHPUnit lists none at all.
        if (declared[1] or 0) > total:
            file.lacks_branches = True
            self.report.is_possible(file.path, "branches", declared, self.line)
        else:
            self.report.compare(file.path, "branches", declared, (taken, total), self.line)

    def conclude(self, whole: bool) -> None:
        self._close_file()
        # Writers that measure no branches declare zero of them.
        files = self.report.files.values()
        if any(file.branch_counts or file.lacks_branches for file in files):
            self.report.origin.measures_branches = True
            for file in files:
                if file.branch_counts is None and not file.lacks_branches:
                    file.branch_counts = {}


def _parsed(row: Row) -> tuple[str, int, int, tuple[int, int]]:
    """What it counts as, its line, its hits, and its taken and total branches."""
    number, kind, count, when_true, when_false = row
    line, kind = line_number_of(number), kind.lower()
    if kind != "cond" or not (when_true or when_false):
        return "method" if kind == "method" else "stmt", line, count_of(count), (0, 0)
    if count:
        # Istanbul's statement with branches: so many were taken, and so many were not.
        taken, missed = small_count_of(when_true), small_count_of(when_false)
        return "stmt", line, count_of(count), (taken, taken + missed)
    # Clover's own condition: so often it was true, and so often false.
    outcomes = count_of(when_true), count_of(when_false)
    return "cond", line, sum(outcomes), (sum(map(bool, outcomes)), 2)


def _likeliest_statements(methods: list[Hit], statements: list[Hit]) -> list[Hit]:
    """PHPUnit lists a statement on a method's first line as the method only. Such a method seldom has others."""
    rows = sorted([(*it, True) for it in methods] + [(*it, False) for it in statements])
    followers = [row[2] for row in rows[1:]] + [True]
    found = [
        (not is_last, count > 0, line, count)
        for (line, count, is_method), is_last in zip(rows, followers, strict=False)
        if is_method
    ]
    return [(line, count) for _, _, line, count in sorted(found)]
