"""LCOV tracefiles.

Runs of well-formed lines of one kind are matched and converted in bulk. Any other line goes the
slow way, which also finds what is wrong with it, so that none is skipped unseen.
"""

import re

import msgspec

from bee.coverage.records import Totals
from bee.coverage.report import CoverageReport, Unsound, count_of, line_number_of
from bee.coverage.tally import BranchTally, LineTally
from bee.stream.units import clip

_LINE, _COUNT = rb"[1-9][0-9]{0,6}+", rb"[0-9]{1,18}+"
_TOKENS = re.compile(
    rb"((?:DA:%(line)s,%(count)s\n)++)"
    rb"|((?:BRDA:%(line)s,[0-9]++,[0-9]++,(?:%(count)s|-)\n)++"
    rb"|(?:BRDA:%(line)s,[ef]?[0-9]++,[^\n]*,(?:%(count)s|-)\n)++)"
    rb"|((?:FN(?::|DA:|L:|A:[0-9]++,)[0-9]++,[^\n]++\n|TN:[^\n]*+\n|MCDC:[^\n]++\n|\n)++)"
    rb"|((?:(?:L|BR|FN)[FH]:%(count)s\n)++)"
    rb"|((?:DA:%(line)s,%(count)s,[^,\n]*+\n)++)"
    rb"|SF:([!-~][^\n]*+(?<=[!-~]))\n|(end_of_record)\n|([^\n]*+)\n" % {b"line": _LINE, b"count": _COUNT}
)
_LINES, _BRANCHES, _UNUSED, _TOTALS, _CHECKSUMMED_LINES, _START, _WHOLE, _OTHER = range(1, 9)
_TAKEN = re.compile(rb",([0-9]++|-)\nBRDA:")
_TOTAL_TAGS = ("LF", "LH", "BRF", "BRH", "FNF", "FNH")
# Functions are not measured, but their lines must be sound: all but the last of so many fields are numbers.
_FUNCTION_FIELDS = {"FN": 2, "FNDA": 2, "FNL": 2, "FNA": 3}
_END = "end_of_record"
_TO_COMMAS = bytes.maketrans(b"\n", b",")
_decode_numbers = msgspec.json.Decoder(list[int]).decode


def read(report: CoverageReport) -> None:
    _LcovReader(report).read()


class _LcovReader:
    def __init__(self, report: CoverageReport) -> None:
        self._report = report
        self._records = 0
        self._path: str | None = None
        self._start_line = 0
        self._block, self._offset, self._counted_to, self._line = b"", 0, 0, 1
        self._line_runs: list[bytes] = []
        self._branch_runs: list[bytes] = []
        self._total_runs: list[bytes] = []
        self._has_odd_lines = False

    def read(self) -> None:
        try:
            for block in self._report.source.line_blocks():
                self._scan(block)
            if self._path is not None:
                self._cut_off()
            elif not self._records:
                self._report.note("fault", "empty-input", "it has no SF record; check that the run measured anything")
        finally:
            self._close(whole=False)

    def _scan(self, block: bytes) -> None:
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self._block, self._counted_to = block if block.endswith(b"\n") else block + b"\n", 0
        for token in _TOKENS.finditer(self._block):
            kind = token.lastindex
            if kind == _UNUSED:
                continue
            if kind == _START:
                self._offset = token.start()
                self._open(token[_START].decode())
            elif kind == _WHOLE:
                self._close(whole=True)
            elif kind == _OTHER or self._path is None:
                self._offset = token.start()
                self._slowly(token[0].partition(b"\n")[0].decode())
            elif kind == _LINES:
                self._line_runs.append(token[0])
            elif kind == _BRANCHES:
                self._branch_runs.append(token[0])
            elif kind == _TOTALS:
                self._total_runs.append(token[0])
            else:
                fields = token[0].replace(b"\n", b",").split(b",")
                del fields[2::3]
                self._line_runs.append(b",".join(fields).replace(b",DA:", b"\nDA:")[:-1] + b"\n")
        self._offset = len(self._block)
        self._current_line()

    def _current_line(self) -> int:
        self._line += self._block.count(b"\n", self._counted_to, self._offset)
        self._counted_to = self._offset
        return self._line

    def _slowly(self, text: str) -> None:
        # Files that were joined with `cat` may have a BOM within, or lack the line end between them.
        text = text.strip().lstrip("\ufeff")
        if text[: len(_END)].lower() == _END:
            self._close(whole=True)
            text = text[len(_END) :].lstrip("\ufeff")
        if not text or text[0] == "#":
            return
        tag, colon, value = text.partition(":")
        try:
            if not (colon and tag.isascii() and tag.isidentifier()):
                raise Unsound("malformed", f"{clip(text, 40)!r} is not a line of LCOV")
            self._entry(tag.upper(), value.strip())
        except Unsound as error:
            self._report.refuse(error, self._current_line())

    def _entry(self, tag: str, value: str) -> None:
        if tag == "SF":
            self._open(value)
        elif tag in _FUNCTION_FIELDS:
            *numbers, _ = _fields(tag, value, _FUNCTION_FIELDS[tag])
            for number in numbers:
                count_of(number)
        elif tag not in ("DA", "BRDA", *_TOTAL_TAGS):
            return
        elif self._path is None:
            raise Unsound("malformed", f"{tag} stands outside a record, so its SF line is lost")
        elif tag == "DA":
            line, hits = _fields(tag, value, 2)
            self._line_runs.append(b"DA:%d,%d\n" % (line_number_of(line), count_of(hits.partition(",")[0])))
            self._has_odd_lines = True
        elif tag == "BRDA":
            self._branch(value)
        else:
            self._total_runs.append(f"{tag}:{count_of(value)}\n".encode())

    def _branch(self, value: str) -> None:
        line, block, rest = _fields("BRDA", value, 3)
        branch, comma, taken = rest.rpartition(",")
        if not comma or not re.fullmatch(r"[efU]*-?[0-9]+", block.strip()):
            raise Unsound("malformed", f"BRDA:{clip(value, 40)} is not a line, a block, a branch and a count")
        hits = 0 if taken.strip() == "-" else count_of(taken)
        entry = f"BRDA:{line_number_of(line)},{block.strip()},{branch.strip()},{hits}\n"
        # U marks a branch as unreachable.
        if "U" not in block:
            self._branch_runs.append(entry.encode())

    def _open(self, path: str) -> None:
        if self._path is not None:
            self._cut_off()
            self._close(whole=False)
        if not path:
            raise Unsound("malformed", "SF names no file")
        self._path, self._start_line = path, self._current_line()
        self._records += 1

    def _cut_off(self) -> None:
        message = f"the record of {self._path} has no {_END}; its writer may have died or still be running"
        self._report.note("fault", "cut-off", message, self._start_line)

    def _close(self, whole: bool) -> None:
        if self._path is None:
            return
        report, line = self._report, self._start_line
        words = b"".join(self._total_runs).replace(b":", b"\n").split()
        totals = dict(zip(words[::2], map(int, words[1::2]), strict=True)).get
        file = report.new_file(self._path)
        lines, branches = (totals(b"LH"), totals(b"LF")), (totals(b"BRH"), totals(b"BRF"))
        if self._line_runs or lines[1] == 0:
            file.lines = self._line_tally()
        if self._branch_runs or branches[1] == 0:
            file.branches = self._branch_tally()
            report.origin.measures_branches = True
        if whole:
            report.is_possible(file.path, "functions", (totals(b"FNH"), totals(b"FNF")), line)
            if file.lines:
                report.compare(file.path, "lines", lines, file.lines.counts(), line)
            elif report.is_possible(file.path, "lines", lines, line) and any(lines):
                report.note_no_line_data(file, line)
                file.declared_lines = None if lines[0] is None or lines[1] is None else Totals(lines[1], lines[0])
            report.compare(file.path, "branches", branches, file.branches.counts() if file.branches else (0, 0), line)
            file.lacks_branches = file.branches is None and any(branches)
        report.add(file)
        self._path, self._has_odd_lines = None, False
        self._line_runs, self._branch_runs, self._total_runs = [], [], []

    def _line_tally(self) -> LineTally:
        numbers = _numbers(b"".join(self._line_runs)[:-1].translate(_TO_COMMAS, b"DA:"))
        if self._has_odd_lines:
            return self._report.tally(numbers[::2], numbers[1::2], self._start_line)
        return LineTally(numbers[::2], numbers[1::2], self._report.counting)

    def _branch_tally(self) -> BranchTally:
        parts = _TAKEN.split(b"".join([*self._branch_runs, b"BRDA:"])[len(b"BRDA:") :])
        hits = _numbers(b",".join(parts[1::2]).replace(b"-", b"0"))
        return BranchTally(parts[:-1:2], hits, self._report.counting)


def _numbers(text: bytes) -> list[int]:
    try:
        return _decode_numbers(b"[%s]" % text)
    except ValueError:
        # JSON allows no leading zero.
        return list(map(int, text.split(b",")))


def _fields(tag: str, value: str, least: int) -> list[str]:
    fields = value.split(",", least - 1)
    if len(fields) < least:
        raise Unsound("malformed", f"{tag}:{clip(value, 40)} lacks a field")
    return fields
