"""Recognising a coverage report, and reading it with the reader of its format."""

import os
import re
from itertools import islice

from bee.coverage.report import CoverageReport
from bee.files.discovery import Format, format_of_xml, titles_of
from bee.stream.context import Context
from bee.stream.inputs import Input

# Several formats have the same root, so `xml` is for the first three elements, of which later ones may be missing.
FORMATS = {
    "lcov": Format("LCOV", "bee.coverage.lcov:read", text=r"(?i)(?:\s|#[^\r\n]*+)*+(?:TN|SF):"),
    "cobertura": Format(
        "Cobertura", "bee.coverage.cobertura:read", xml="coverage/(?:sources|packages?|classes|class|)/.*"
    ),
    # Several of OpenCover's sessions may stand in a root of any name.
    "opencover": Format(
        "OpenCover",
        "bee.coverage.opencover:read",
        xml="coveragesession/(?:summary|modules?|)/.*|[^/]*/coveragesession/.*",
    ),
    "jacoco": Format("JaCoCo", "bee.coverage.jacoco:read", xml="report/(?:sessioninfo|group|package|counter|)/.*"),
    "go": Format("Go", "bee.coverage.go:read", text=r"(?i)\s*mode: *(?:set|count|atomic)\s*?(?:\n|$)"),
    "clover": Format("Clover", "bee.coverage.clover:read", xml="coverage/(?:test)?project/.+"),
    # The first member is a file, whose name has an extension.
    "istanbul": Format(
        "Istanbul",
        "bee.coverage.istanbul:read",
        text=r'(?s)\s*\{\s*"(?=[^"]*?[./\\])[^"]*+"\s*:\s*\{.*?"(?:statement|branch|fn)Map"\s*:\s*\{',
    ),
}
# Reports that are recognised only to say that they are not read.
_OTHER_XML_STARTS = {
    "EMMA's XML": "report/stats/.*",
    "scoverage's XML": "scoverage/.*",
    "Visual Studio's XML": "results/modules/.*|coveragedspriv/.*",
    "this kind of coverage XML": "coverage/.*",
}
_OTHER_JSON_MARKS = {
    "coverage.py's JSON": r'"executed_lines"\s*:\s*\[',
    "Istanbul's summary": r'\A\s*\{\s*"total"\s*:\s*\{\s*"lines"',
    "llvm-cov's JSON": r'\A\s*\{\s*"data"\s*:\s*\[\s*\{\s*"files"',
    "gcovr's JSON": r'"gcovr/(?:summary_)?format_version"',
    "SimpleCov's JSON": r'"coverage"\s*:\s*\{\s*"[^"]*+"\s*:\s*(?:\{\s*"lines"\s*:\s*)?\[',
    "coverlet's JSON": r'"Lines"\s*:\s*\{[^{}]*+\}\s*,\s*"Branches"',
}
_REPORT_NAME = (
    r"(?i).*\.lcov|.*(?:cov|jacoco|clover).*\.(?:info|xml|out|dat)|coverage-final\.json|c\.out|.*\.coverprofile"
)


def named_like_report(path: str) -> bool:
    return re.fullmatch(_REPORT_NAME, os.path.basename(path)) is not None


def _root_of(source: Input) -> str | None:
    if not source.peek_text(1 << 10).lstrip().startswith("<"):
        return None
    from bee.files.xml import root_element

    return root_element(source)


def _xml_start(source: Input) -> str | None:
    if (root := _root_of(source)) is None:
        return None
    elements = re.finditer(r"<(?:[\w.-]+:)?([\w.-]+)[\s/>]", re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", source.peek_text()))
    names = [found[1].lower() for found in islice(elements, 1, 3)]
    return "/".join([root, *names, "", ""][:3])


def _format_by_content(source: Input) -> str | None:
    if start := _xml_start(source):
        return format_of_xml(FORMATS, start)
    head = source.peek_text()
    return next((name for name, it in FORMATS.items() if it.text and re.match(it.text, head)), None)


def other_format(source: Input) -> str | None:
    """What it is, if it is a coverage report that no reader here takes."""
    head = source.peek_text()
    if not head.lstrip().startswith(("<", "{")) or _format_by_content(source):
        return None
    if start := _xml_start(source):
        return next((name for name, pattern in _OTHER_XML_STARTS.items() if re.fullmatch(pattern, start)), None)
    return next((name for name, mark in _OTHER_JSON_MARKS.items() if re.search(mark, head)), None)


def looks_like_report(source: Input, wanted: str | None) -> bool:
    if found := _format_by_content(source):
        # nyc keeps there what each process counted, before source maps and exclusions apply.
        is_raw = found == "istanbul" and ".nyc_output" in source.path.split("/")
        return wanted in (None, found) and not is_raw
    if _root_of(source) is not None:
        return False
    # It is empty, or its start was cut off or overwritten.
    head = source.peek_text()
    if source.path.lower().endswith(".json") and wanted not in (None, "istanbul"):
        return False
    if not named_like_report(source.path):
        return source.path.lower().endswith(".info") and (not head.strip() or "\nend_of_record" in head)
    return True


def read_report(context: Context, source: Input, wanted: str | None, counting: bool) -> CoverageReport:
    """All that the report shows. A fault in it becomes an issue of the context."""
    report = CoverageReport(context, source, counting)
    with context.tolerating_faults():
        report.origin.format = _format_of(source, wanted)
        FORMATS[report.origin.format].load()(report)
    return report


def _format_of(source: Input, wanted: str | None) -> str:
    head, found, root = source.peek_text().strip(), _format_by_content(source), _root_of(source)
    if not head and len(source.peek()) < 1 << 16:
        raise source.fault("empty-input", "the report is empty; the run may have died before writing it")
    if b"\0" in source.peek(4) and "\0" in head[:4]:
        raise source.fault("undecodable", "it is binary, or UTF-16 without a BOM; name its --encoding")
    if root is None and head.startswith("<"):
        raise source.fault("cut-off", "the XML is cut off or damaged before its root; write the report again")
    if found and wanted in (None, found):
        return found
    if found is None and root is None and wanted in FORMATS and FORMATS[wanted].text:
        return wanted
    if found is None and root is None and wanted is None and re.search(r"(?m)^(?:SF:.|end_of_record)", head):
        return "lcov"
    if found is None and wanted is None and re.fullmatch(r"\{\s*\}", head):
        return "istanbul"
    known = found or other_format(source)
    seen = f"it is {known}" if known else f"it is other XML, with the root <{root}>" if root else "check the file"
    what = wanted or titles_of(FORMATS)
    raise source.fault("unsupported", f"not a report in {what} format: {seen}")
