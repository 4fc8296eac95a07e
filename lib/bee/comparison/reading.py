"""Recognising what a run is given as, and reading it with the reader of its subject."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

from bee.comparison.gathering import Gatherer
from bee.comparison.run import ComparedRun, digest_of
from bee.files.discovery import ReportSearch
from bee.results import formats as results
from bee.results.report import WatchedTests
from bee.results.summarize import Earlier, summarize_tests
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.inputs import Input
from bee.stream.problems import BeeError
from bee.stream.reading import StreamReader

_RUN_ID = r"[0-9a-f]{12}"


class _RunContext(Context):
    """Keeps one run's verdict apart from the comparison's, and hands a reader the input that was opened to look at."""

    def __init__(self, whole: Context) -> None:
        super().__init__(
            whole.root, follow_links=whole.follow_links, encoding=whole.encoding, max_bytes=whole.max_bytes,
            partial=whole.partial,
        )  # fmt: skip
        self.opened: Input | None = None
        self.reported_path = whole.reported_path  # type: ignore[method-assign]
        self._whole = whole

    @contextmanager
    def open(self, path: str, *, listed: bool = True) -> Iterator[Input]:
        if self.opened and path == (self.opened.location or "-"):
            yield self.opened
        else:
            with self._whole.open(path, listed=False) as source:
                yield source

    def list_input(self, source: Input) -> None:
        if source is not self.opened:
            self._whole.list_input(source)

    def fail(self, error: BeeError) -> None:
        super().fail(error)
        issue = error.issue
        path = issue.path or (self.opened.path if self.opened and self.opened.location else None)
        self._whole.issue(issue.code, issue.message, path, issue.line)

    def warn(self, code: str, message: str, path: str | None = None, line: int | None = None) -> None:
        self._whole.warn(code, message, path, line)

    def inherit(self, command: str, exit_code: int) -> None:
        self.upstream_summaries += 1
        if exit_code > 1:
            self.issue("upstream", f"{command} exited {exit_code}; see its issues")


def read_run(
    context: Context,
    path: str,
    failed: set[tuple[str, str]],
    watched: WatchedTests,
    *,
    is_new: bool = False,
    save: bool = False,
) -> ComparedRun:
    """`failed` holds the tests that failed before. Of a report's passes, the run has those that are `watched`."""
    run, side = ComparedRun(), _RunContext(context)
    gatherer = Gatherer(side, run, is_new, save)
    earlier = Earlier(failed, watched, lambda class_name, name: run.passed.add(digest_of(class_name, name)))
    with side.tolerating_faults():
        for item in _items(context, side, path, earlier):
            gatherer.take(item)
    gatherer.finish()
    return run


def _items(context: Context, side: _RunContext, path: str, earlier: Earlier) -> Iterator[Item]:
    if os.path.isdir(path):
        yield from chain.from_iterable(_read(side, it, path, earlier) for it in _subjects_in(side, path))
    elif re.fullmatch(_RUN_ID, path) and not os.path.lexists(path):
        from bee.analysis.runs import show_run

        yield from show_run(side, path)
    else:
        with context.open(path) as source:
            side.opened = source
            subject = _subject_of(source, named=True)
            yield from (
                _read(side, subject, path, earlier) if subject else StreamReader(side, source, foreign_json=False)
            )


def _read(side: _RunContext, subject: str, path: str, earlier: Earlier) -> Iterable[Item]:
    if subject == "tests":
        return summarize_tests(side, [path], earlier=earlier)
    if subject == "lint":
        from bee.analysis.sarif import summarize_sarif

        return summarize_sarif(side, [path])
    from bee.coverage.summarize import summarize_coverage

    return summarize_coverage(side, [path], detail=True)


def _subject_of(source: Input, named: bool) -> str | None:
    """None for a log or a stream. A named document of another kind is refused, lest it pass as a quiet log."""
    head = source.peek_text().lstrip()
    if head.startswith('{"type":"'):
        return None
    if results.looks_like_report(source):
        return "tests"
    from bee.analysis.sarif import looks_like_log
    from bee.coverage import formats as coverage

    if coverage.looks_like_report(source, None) or (named and coverage.other_format(source)):
        return "coverage"
    # A log may name its version after its results.
    if looks_like_log(source) or (named and re.match(r'(?s)\{.*?"runs"\s*:\s*\[\s*\{', head)):
        return "lint"
    if named and _is_document(head):
        raise source.fault(
            "unsupported", "XML or JSON that is no test report, SARIF log or coverage report; check the file"
        )
    return None


def _is_document(head: str) -> bool:
    if re.match(
        r"<[?!]|<[\w:.-]+(?:\s+[\w:.-]+=[\"']|\s*/?>\s*(?:<|$))|[\[{]\s*\n\s*[\"{]|\[\s*(?:\{\s*\"|\]\s*$)", head
    ):
        return True
    # Of JSON lines, such as a service or `go test -json` writes, there are several.
    return head.startswith('{"') and "\n" not in head.rstrip() and not re.search(r'"(?:level|msg|message)"', head[:200])


def _subjects_in(side: _RunContext, folder: str) -> list[str]:
    quiet = Context(side.root, follow_links=side.follow_links, encoding=side.encoding, max_bytes=side.max_bytes)
    subject_of: Callable[[Input], str | None] = lambda source: _subject_of(source, named=False)  # noqa: E731
    found = set(ReportSearch(quiet, "report", subject_of, lambda _: True, lambda _: False).over([folder]))
    # With none, the reader of test reports says what is wrong.
    return [it for it in ("tests", "lint", "coverage") if it in found] or ["tests"]
