"""Cobertura XML, as coverage.py, coverlet, Istanbul, gcovr and others write it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

from bee.coverage.model import BranchCounts, FileCoverage
from bee.coverage.report import (
    HIDDEN_LINE,
    SMALL,
    CoverageReport,
    Declared,
    Unsound,
    count_of,
    line_number_of,
    small_count_of,
)
from bee.coverage.xml_reader import CoverageXmlReader, Row, plain_counts
from bee.files.xml import Attributes, Closer, sound_attributes
from bee.stream.units import clip

_ABSOLUTE = r"[/\\]|[A-Za-z]:"
_CONDITION = rb"<condition%s ?+/>" % sound_attributes("number type coverage")
_CONDITIONS = rb"\s*+(?:<conditions>(?:\s*+%s)*+\s*+</conditions>\s*+)?+" % _CONDITION
_BRANCHING = rb' branch="[tT]rue" condition-coverage="[0-9.,% ]*+\([0-9/]++\)"' + sound_attributes("missing-branches")
_LINE = rb'line number="[0-9]++" hits="[0-9]++"(?: branch="[fF]alse"|%s|) ?+(?:/>|>%s</line>)' % (
    _BRANCHING,
    _CONDITIONS,
)
_METHOD = rb"method(?:%s|%s)>\s*+<lines>\s*+(?:<%s\s*+)*+</lines>\s*+</method>" % (
    sound_attributes("name hits signature line-rate branch-rate complexity"),
    sound_attributes("line-rate branch-rate complexity name signature"),
    _LINE,
)


def read(report: CoverageReport) -> None:
    _CoberturaReader(report).read()


@lru_cache(maxsize=1024)
def _branch_counts(condition_coverage: str) -> BranchCounts | None:
    found = re.search(r"\(([^/()]*)/([^/()]*)\)", condition_coverage)
    if found is None:
        return None
    taken, total = small_count_of(found[1]), small_count_of(found[2])
    if taken > total:
        raise Unsound("impossible-totals", f"{clip(found[0], 40)} branches cannot be covered")
    return taken, taken, total


class _CoberturaReader(CoverageXmlReader):
    # A row is a line's number, its hits and, if it branches, its condition coverage.
    routine = _LINE + b"|" + _METHOD
    is_routine_sound = True
    routine_row = re.compile(r'<line number="([^"]*+)" hits="([^"]*+)"(?: branch="[tT]rue" [^"]*+"([^"]*+)|)')

    def __init__(self, report: CoverageReport) -> None:
        super().__init__(report)
        self.openers |= {
            "line": self._line,
            "coverage": self._header,
            "source": lambda _: self.capture(self._source_root),
            "class": self._class,
            "methods": self._methods,
        }
        self._declared: dict[str, Declared] = {}
        self._file: FileCoverage | None = None
        self._class_rows: list[Row] = []
        self._method_rows: list[Row] = []
        self._in_methods = False
        self._name = ""
        self._placed = lru_cache(maxsize=64)(self._place)
        self._classes: set[tuple[str, str]] = set()

    def _line(self, attributes: Attributes) -> None:
        get = attributes.get
        branching = get("condition-coverage", "")
        if "(" not in branching:
            branching = "uncounted" if get("branch", "").lower() == "true" else ""
        self.rows.append((get("number", ""), get("hits", ""), branching))

    def _header(self, attributes: Attributes) -> None:
        for noun in ("lines", "branches"):
            declared = self.declared(attributes, f"{noun}-covered"), self.declared(attributes, f"{noun}-valid")
            self._declared.setdefault(noun, declared)

    def _source_root(self, text: str) -> None:
        roots, root = self.report.origin.source_roots, text.strip()
        # Cobertura's Maven plugin lets a flag of its own slip in.
        if root and root != "--source" and root not in roots:
            roots.append(root)

    def _class(self, attributes: Attributes) -> Closer:
        self._close_class()
        self._name = attributes.get("name", "")
        if filename := attributes.get("filename"):
            placed = self._placed(filename, *self.report.origin.source_roots)
            self._file = self.report.new_file(placed or filename)
            self._file.includes_source_root = placed is not None
        return self._close_class

    def _place(self, filename: str, *roots: str) -> str | None:
        """The whole path, if the report has one source root and that lies below the root."""
        if len(roots) != 1 or re.match(_ABSOLUTE, filename):
            return None
        joined = f"{roots[0].rstrip('/')}/{filename}"
        return None if re.match(rf"{_ABSOLUTE}|\.\.[/\\]", self.report.reported_path(joined)) else joined

    def _methods(self, _attributes: Attributes) -> Closer:
        self._sort_rows(in_methods=True)
        return lambda: self._sort_rows(in_methods=False)

    def _sort_rows(self, in_methods: bool) -> None:
        (self._method_rows if self._in_methods else self._class_rows).extend(self.take_rows())
        self._in_methods = in_methods

    def _close_class(self) -> None:
        self._sort_rows(in_methods=False)
        file, rows, method_rows = self._file, self._class_rows, self._method_rows
        self._file, self._class_rows, self._method_rows = None, [], []
        if file is None:
            if rows or method_rows:
                self.report.refuse(Unsound("malformed", "lines stand in no class with a filename"), self.line)
            return
        if not rows:
            rows, method_rows = method_rows, []
        lines, hits, branching = self._columns(file, rows)
        if method_rows and method_rows != rows:
            # The same observations again, so they are never added; but a hit wins.
            again = self._columns(file, method_rows)
            ran = dict(compress(zip(again[0], again[1], strict=True), again[1]))
            hits = [count or ran.get(line, 0) for line, count in zip(lines, hits, strict=True)]
        file.lines = self.report.tally(lines, hits, self.line)
        self._add_branches(file, lines, branching)
        if rows:
            self._check_identity(file)
        self.report.add(file)

    def _columns(self, file: FileCoverage, rows: list[Row]) -> tuple[list[int], list[int], Sequence[str]]:
        if not rows:
            return [], [], []
        numbers, counts, branching = zip(*rows, strict=True)
        lines, hits = plain_counts(numbers, SMALL), plain_counts(counts)
        if lines is not None and hits is not None:
            return lines, hits, branching
        sound = []
        for row in rows:
            try:
                sound.append((line_number_of(row[0]), count_of(row[1]), row[2]))
            except Unsound as error:
                self.report.refuse(error, self.line, f"{file.path}:{clip(row[0], 20)}")
        return [it[0] for it in sound], [it[1] for it in sound], [it[2] for it in sound]

    def _add_branches(self, file: FileCoverage, lines: list[int], branching: Sequence[str]) -> None:
        for line, said in zip(compress(lines, branching), filter(None, branching), strict=True):
            try:
                counts = _branch_counts(said)
            except Unsound as error:
                self.report.refuse(error, self.line, f"{file.path}:{line}")
                continue
            if counts is None:
                file.lacks_branches = True
            elif counts[2] and line != HIDDEN_LINE:
                file.count_branches(line, counts)

    def _check_identity(self, file: FileCoverage) -> None:
        """A class comes once in a file. If it comes twice, two source roots hold a file of that name."""
        if len(self.report.origin.source_roots) < 2:
            return
        if (file.path, self._name) in self._classes:
            self.report.note_ambiguous(file, "source root", self.line)
        self._classes.add((file.path, self._name))

    def conclude(self, whole: bool) -> None:
        self._close_class()
        report, declared = self.report, self._declared
        lines, branches = report.counted()
        report.origin.measures_branches = branches[1] > 0 or declared.get("branches", (None, None))[1] == 0
        for file in report.files.values() if report.origin.measures_branches else ():
            if file.branch_counts is None and not file.lacks_branches:
                file.branch_counts = {}
        if whole:
            report.compare("the header", "lines", declared["lines"], lines)
            report.compare("the header", "branches", declared["branches"], branches)
