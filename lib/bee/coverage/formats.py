"""Recognising a coverage report, and reading it with the reader of its format."""

import importlib
import os
import re

from bee.coverage.report import Report
from bee.stream.context import Context
from bee.stream.inputs import Input

# Each is a module here, with `read(report)`.
FORMATS = ("lcov", "cobertura", "opencover", "jacoco", "go")
# A format's root, and what may come first in it: Clover, NCover and EMMA use the same roots.
_XML_ROOTS = {
    "coverage": ("cobertura", "sources|packages?|classes|class"),
    "coveragesession": ("opencover", "summary|modules?"),
    "report": ("jacoco", "sessioninfo|group|package|counter"),
}
_TEXT_STARTS = {
    "lcov": r"(?i)(?:\s|#[^\r\n]*+)*+(?:TN|SF):",
    "go": r"(?i)\s*mode: *(?:set|count|atomic)\s*?(?:\n|$)",
}
_REPORT_NAME = r"(?i).*\.lcov|.*(?:cov|jacoco).*\.(?:info|xml|out|dat)|c\.out|.*\.coverprofile"


def named_like_report(path: str) -> bool:
    return re.fullmatch(_REPORT_NAME, os.path.basename(path)) is not None


def _root_of(source: Input) -> str | None:
    if not source.peek_text(1 << 10).lstrip().startswith("<"):
        return None
    from bee.files.xml import root_element

    return root_element(source)


def _format_by_content(source: Input) -> str | None:
    head, root = source.peek_text(), _root_of(source)
    if root is None:
        return next((name for name, start in _TEXT_STARTS.items() if re.match(start, head)), None)
    elements = re.finditer(r"<(?:[\w.-]+:)?([\w.-]+)[\s/>]", re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", head))
    next(elements, None)
    child = next((found[1].lower() for found in elements), None)
    if child == "coveragesession":
        # Several of OpenCover's sessions, in a root of any name.
        return "opencover"
    name, children = _XML_ROOTS.get(root, (None, ""))
    return name if child is None or re.fullmatch(children, child) else None


def looks_like_report(source: Input, wanted: str | None) -> bool:
    if found := _format_by_content(source):
        return wanted in (None, found)
    if _root_of(source) is not None:
        return False
    # It is empty, or its start was cut off or overwritten.
    head = source.peek_text()
    if not named_like_report(source.path):
        return source.path.lower().endswith(".info") and (not head.strip() or "\nend_of_record" in head)
    return True


def read_report(context: Context, source: Input, wanted: str | None, counting: bool) -> Report:
    """All that the report shows. A fault in it becomes an issue of the context."""
    report = Report(context, source, counting)
    with context.tolerating_faults():
        report.origin.format = _format_of(source, wanted)
        importlib.import_module(f"bee.coverage.{report.origin.format}").read(report)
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
    if found is None and root is None and wanted in _TEXT_STARTS:
        return wanted
    if found is None and root is None and wanted is None and re.search(r"(?m)^(?:SF:.|end_of_record)", head):
        return "lcov"
    seen = f"it is {found}" if found else f"it is other XML, with the root <{root}>" if root else "check the file"
    what = wanted or "LCOV, Cobertura, OpenCover, JaCoCo or Go"
    raise source.fault("unsupported", f"not a report in {what} format: {seen}")
