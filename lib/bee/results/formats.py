"""Recognising a test report, and reading it with the reader of its format."""

import os
import re

from bee.files.discovery import Format, format_of_xml, titles_of
from bee.files.xml import root_element
from bee.results.report import ReportReader, ResultsReport, WatchedTests
from bee.stream.context import Context
from bee.stream.inputs import Input

FORMATS = {
    "trx": Format("TRX", "bee.results.trx:TrxReader", xml="testrun"),
    "junit": Format("JUnit", "bee.results.junit:JunitReader", xml="testsuites|testsuite"),
    "nunit": Format("NUnit", "bee.results.nunit:NunitReader", xml="test-run|test-suite|test-results"),
    "xunit": Format("xUnit", "bee.results.xunit:XunitReader", xml="assemblies|assembly"),
}


def named_like_report(path: str) -> bool:
    return path.lower().endswith((".trx", ".xml"))


def looks_like_report(source: Input) -> bool:
    root = root_element(source)
    if root == "assembly":
        # Windows manifests and Maven descriptors have that root too.
        return re.search(r"<(?:collection|class|test)\s|test-framework=", source.peek_text()) is not None
    if format_of_xml(FORMATS, root or "") or source.path.lower().endswith(".trx"):
        return True
    if root is not None or not named_like_report(source.path):
        return False
    # With no root it is empty, or it was cut off or overwritten before its root began.
    start = source.peek_text(1 << 10).strip("\0 \t\r\n")
    return not start or start.startswith("<") or "test" in os.path.basename(source.path).lower()


def read_report(
    context: Context, source: Input, wanted: str | None, keep_passed: bool, watched: WatchedTests
) -> ResultsReport:
    """All that the report shows. A fault in it becomes an issue of the context."""
    report = ResultsReport()
    with context.tolerating_faults():
        reader: ReportReader = FORMATS[_format_of(source, wanted)].load()(source, report, keep_passed, watched)
        whole = False
        try:
            reader.parse()
            whole = True
        finally:
            reader.conclude(whole)
    return report


def _format_of(source: Input, wanted: str | None) -> str:
    root = root_element(source)
    found = format_of_xml(FORMATS, root or "")
    if root is None and not source.peek_text().strip():
        raise source.fault("empty-input", "the report is empty; the run may have died before writing it")
    if root is None and source.peek_text().lstrip().startswith("<"):
        raise source.fault("cut-off", "the XML is cut off or damaged before its root; write the report again")
    if root is None and b"\0" in source.peek(4):
        raise source.fault("undecodable", "it looks like UTF-16 without a BOM; name its --encoding")
    if found is None and wanted == "junit" and root:
        # Some tools wrap their suites in a root of their own.
        return wanted
    if found is None or (wanted and wanted != found):
        seen = f"its root is <{root}>" if root else "it is not XML"
        raise source.fault("unsupported", f"not a {wanted or titles_of(FORMATS)} report: {seen}")
    return found
