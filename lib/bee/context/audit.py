"""What one Markdown file says that also stands elsewhere, and where its size lies."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import accumulate

from bee.context.markdown import Block, Heading, lines_of, parts_of
from bee.context.matching import Matcher
from bee.context.records import AuditCounts, AuditSummary, Finding, Section
from bee.files.tree import is_inside, walk
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Item
from bee.stream.inputs import Input
from bee.stream.problems import BeeError, unreadable

MOST_SECTIONS = 200
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc")


def audit_markdown(
    context: Context, path: str = "-", *, against: Sequence[str] = (), near: bool = False
) -> Iterator[Item]:
    """Findings, largest first, the source's largest sections, every input's hash, and an AuditSummary."""
    files = _Files(context)
    with files.open(files.locate(path)) as source:
        lines = list(lines_of(source))
    parts = list(parts_of(lines))
    blocks = [part for part in parts if isinstance(part, Block)]
    matcher = Matcher(source.path, blocks, near)
    others = [files.locate(other) for other in against]
    if not others or any(source.location and _identity(other) == _identity(source.location) for other in others):
        matcher.compare_with_itself()
    for other in files.below(others):
        with context.tolerating_faults(), files.open(other) as document:
            for part in parts_of(lines_of(document)):
                if isinstance(part, Block):
                    matcher.compare(document.path, part)
    findings, sections = matcher.findings(), _sections(source.path, lines, parts)
    counts = AuditCounts(len(context.inputs), len(blocks), len(sections), _repeated_characters(findings))
    yield from findings
    yield from sorted(sections, key=lambda it: -it.body_characters)[:MOST_SECTIONS]
    yield from context.inputs
    yield context.close(AuditSummary(counts=counts, total_findings=len(findings)), findings=bool(findings))


def _identity(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return path
    return status.st_dev, status.st_ino


def _is_stream(path: str) -> bool:
    return path in STDIN_NAMES or (path.startswith(("/dev/fd/", "/proc/self/fd/")) and os.path.basename(path).isdigit())


class _Files:
    """Opens each file once, and none outside the root."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._seen: set[object] = set()

    def locate(self, path: str) -> str:
        """A relative path starts here or, if that leads to nothing below the root, at the root."""
        root = self._context.root
        if _is_stream(path) or (os.path.lexists(path) and is_inside(root, os.path.abspath(path))):
            return path
        return os.path.join(root, path) if os.path.lexists(os.path.join(root, path)) else path

    def open(self, path: str) -> AbstractContextManager[Input]:
        if not _is_stream(path):
            self._confine(path)
            self._seen.add(_identity(path))
        return self._context.open(path)

    def _confine(self, path: str) -> None:
        context = self._context
        # Where links are refused, the path as written is the physical one.
        if not is_inside(context.root, os.path.realpath(path) if context.follow_links else os.path.abspath(path)):
            context.refuse_links(path)
            raise BeeError("forbidden-path", "outside the root; choose another --root", context.display_path(path))

    def below(self, paths: Sequence[str]) -> Iterator[str]:
        """The named files and the Markdown files of the named folders, but none that has been opened."""
        for path in paths:
            with self._context.tolerating_faults():
                for file in self._folder(path) if os.path.isdir(path) else [path]:
                    refused = os.path.islink(file) and not self._context.follow_links
                    if refused or _identity(file) not in self._seen:
                        yield file

    def _folder(self, folder: str) -> list[str]:
        context = self._context
        self._confine(folder)
        context.refuse_links(folder)
        if _identity(folder) in self._seen:
            return []
        self._seen.add(_identity(folder))
        files, issues = [], context.issue_count
        for entry in walk(folder, lambda error: context.fail(unreadable(error, context.display_path(error.filename)))):
            if not os.path.isdir(entry.path) if entry.is_symlink() else not entry.is_dir():
                files += [entry.path] if entry.name.lower().endswith(_MARKDOWN_SUFFIXES) else []
            elif entry.is_symlink():
                with context.tolerating_faults():
                    files += self._folder(entry.path)
        if not files and context.issue_count == issues and not os.path.islink(folder):
            message = "no Markdown file that git does not ignore; check the folder, or name its files"
            context.issue("no-markdown", message, context.display_path(folder))
        return files


def _sections(path: str, lines: list[str], parts: list[Block | Heading]) -> list[Section]:
    sections: list[Section] = []
    for part in parts:
        if isinstance(part, Heading):
            sections.append(Section(path, part.line, part.line, 0, part.characters, 0, part.title, minor=True))
            continue
        sections = sections or [Section(path, 1, 1, 0, 0, 0, minor=True)]
        sections[-1].body_characters += len(part.text)
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    starts[-1] -= 1
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        end = following.line - 1 if following else len(lines)
        start = 0 if section is sections[0] else starts[section.line - 1]
        section.end_line = end if following or lines[-1] else end - 1
        section.boundary_characters = starts[end] - start - section.body_characters - section.heading_characters
    return sections


def _repeated_characters(findings: list[Finding]) -> int:
    """A line counts once, though a block and one of its items may both be findings."""
    covered: set[int] = set()
    total = 0
    for finding in findings:
        if finding.line not in covered:
            covered.update(range(finding.line, finding.end_line + 1))
            total += finding.characters
    return total
