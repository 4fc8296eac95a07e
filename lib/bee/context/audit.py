"""What one Markdown file says that also stands elsewhere, where its size lies, and what in it no longer holds."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import accumulate

from bee.context.markdown import Heading, Paragraph, lines_of, parts_of
from bee.context.matching import RepeatFinder
from bee.context.records import AuditCounts, AuditSummary, Finding, Section, StaleReference
from bee.files.tree import is_inside, walk
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Item
from bee.stream.inputs import Input
from bee.stream.problems import BeeError, unreadable

MOST_SECTIONS = 200
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc")
_OTHER_AGENTS_NAMES = ("gemini.md", "claude.local.md", ".windsurfrules", ".clinerules")


def audit_markdown(
    context: Context, path: str = "-", *, against: Sequence[str] = (), near: bool = False, stale: bool = False
) -> Iterator[Item]:
    """Findings, largest first, the source's largest sections, every input's hash, and an AuditSummary.

    `stale` gives the references that lead nowhere, of a folder's instruction files too. It then compares only if
    `against` or `near` asks for that.
    """
    files, summary = _Files(context), AuditSummary()
    path, compares = files.locate(path), bool(against or near or not stale)
    if stale and not compares and os.path.isdir(path):
        yield from _stale(context, files.instructions_in(path), summary.counts)
    else:
        with files.open(path) as source:
            lines = list(lines_of(source))
        if stale:
            if not (source.location or source.size or context.partial):
                context.issue("empty-input", "the input is empty: the upstream may have died; --partial accepts this")
            yield from _stale(context, [(source, lines)], summary.counts)
        if compares:
            yield from _compare(context, files, source, lines, against, near, summary)
    summary.counts.files = len(context.inputs)
    yield from context.inputs
    yield context.close(summary, findings=bool(summary.total_findings or summary.counts.stale_references))


def _stale(context: Context, sources: Iterable[tuple[Input, list[str]]], counts: AuditCounts) -> list[StaleReference]:
    from bee.context.stale import StaleCheck

    check, found = StaleCheck(context), []
    for source, lines in sources:
        with context.tolerating_faults():
            found += list(check.stale_in(source.path, source.location, lines))
    counts.references, counts.stale_references = check.checked, len(found)
    return found


def _compare(
    context: Context,
    files: "_Files",
    source: Input,
    lines: list[str],
    against: Sequence[str],
    near: bool,
    summary: AuditSummary,
) -> Iterator[Item]:
    parts = list(parts_of(lines))
    blocks = [part for part in parts if isinstance(part, Paragraph)]
    matcher = RepeatFinder(source.path, blocks, near)
    others = [files.locate(other) for other in against]
    if not others or any(source.location and _identity(other) == _identity(source.location) for other in others):
        matcher.compare_with_itself()
    for other in files.below(others):
        with context.tolerating_faults(), files.open(other) as document:
            for part in parts_of(lines_of(document)):
                if isinstance(part, Paragraph):
                    matcher.compare(document.path, part)
    findings, sections = matcher.findings(), _sections(source.path, lines, parts)
    counts, summary.total_findings = summary.counts, len(findings)
    counts.blocks, counts.sections, counts.repeated_characters = (
        len(blocks),
        len(sections),
        _repeated_characters(findings),
    )
    yield from findings
    yield from sorted(sections, key=lambda it: -it.body_characters)[:MOST_SECTIONS]


def _is_markdown(path: str) -> bool:
    return path.lower().endswith(_MARKDOWN_SUFFIXES)


def _is_instructions(path: str) -> bool:
    from bee.store.instructions import is_instruction_file

    return is_instruction_file(path.replace(os.sep, "/")) or os.path.basename(path).lower() in _OTHER_AGENTS_NAMES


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
            self._confine(path := self._meant_by(path))
            self._seen.add(_identity(path))
        return self._context.open(path)

    def _meant_by(self, path: str) -> str:
        """Each agent wants its own name for the instructions, so one such name is often a link to another."""
        if not os.path.islink(path) or self._context.follow_links:
            return path
        link, target = os.path.abspath(path), os.path.realpath(path)
        is_name = _is_instructions(link) or (
            os.path.dirname(link) == os.path.dirname(target) and _is_instructions(target)
        )
        is_text = _is_markdown(target) or _is_instructions(target)
        return target if is_name and is_text and is_inside(self._context.root, target) else path

    def instructions_in(self, folder: str) -> Iterator[tuple[Input, list[str]]]:
        for file in self._unseen(self._folder(folder, _is_instructions)):
            with self._context.tolerating_faults(), self.open(file) as source:
                yield source, list(lines_of(source))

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
                yield from self._unseen(self._folder(path, _is_markdown) if os.path.isdir(path) else [path])

    def _unseen(self, files: list[str]) -> Iterator[str]:
        for file in map(self._meant_by, files):
            refused = os.path.islink(file) and not self._context.follow_links
            if refused or _identity(file) not in self._seen:
                yield file

    def _folder(self, folder: str, is_wanted: Callable[[str], bool]) -> list[str]:
        context = self._context
        self._confine(folder)
        context.refuse_links(folder)
        if _identity(folder) in self._seen:
            return []
        self._seen.add(_identity(folder))
        files, issues = [], context.issue_count
        for entry in walk(folder, lambda error: context.fail(unreadable(error, context.display_path(error.filename)))):
            if not os.path.isdir(entry.path) if entry.is_symlink() else not entry.is_dir():
                files += [entry.path] if is_wanted(entry.path) else []
            elif entry.is_symlink() and (is_wanted is _is_markdown or context.follow_links):
                with context.tolerating_faults():
                    files += self._folder(entry.path, is_wanted)
        if not files and context.issue_count == issues and not os.path.islink(folder):
            what = "Markdown" if is_wanted is _is_markdown else "instruction"
            message = f"no {what} file that git does not ignore; check the folder, or name its files"
            context.issue("no-markdown", message, context.display_path(folder))
        return files


def _sections(path: str, lines: list[str], parts: list[Paragraph | Heading]) -> list[Section]:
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
