"""What one run of a command may read, and what it has met on the way."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import BinaryIO, TypeVar, cast

from msgspec import UNSET

from bee.stream.inputs import MAX_INPUT_BYTES, Input
from bee.stream.problems import FINDINGS, OK, BeeError, Issue, UsageError, unreadable
from bee.stream.records import InputFile, Record
from bee.stream.summary import ExitCode, Summary, status_of
from bee.stream.units import clip

S = TypeVar("S", bound=Summary)

_LISTED_ISSUES = 5
_MESSAGE_UNITS = 600
_STREAM_FOLDERS = ("/dev/fd/", "/proc/self/fd/")
STDIN_NAMES = ("-", "/dev/stdin", "/dev/fd/0")


class _Issues:
    """The first few issues, and how many there were."""

    def __init__(self) -> None:
        self.listed: list[Issue] = []
        self.count = 0

    def add(self, issue: Issue) -> None:
        issue = Issue(issue.code, clip(issue.message, _MESSAGE_UNITS), issue.path, issue.line)
        if issue not in self.listed:
            self.count += 1
            if len(self.listed) < _LISTED_ISSUES:
                self.listed.append(issue)


class Context:
    """Opens inputs safely, gathers issues and upstream verdicts, and writes them into the summary."""

    def __init__(
        self,
        root: str | os.PathLike[str] = ".",
        *,
        follow_links: bool = False,
        encoding: str | None = None,
        max_bytes: int = MAX_INPUT_BYTES,
        partial: bool = False,
        stdin: BinaryIO | None = None,
    ) -> None:
        self.root = os.path.realpath(root)
        self.follow_links = follow_links
        self.encoding = encoding
        self.max_bytes = max_bytes
        self.partial = partial
        self.exit_code: int = OK
        self.upstream_summaries = 0
        self.inputs: list[InputFile] = []
        # Each is called with the raw bytes of every input as they are read.
        self.observers: list[Callable[[bytes], None]] = []
        self._root_as_named = os.path.abspath(root)
        self._stdin = stdin
        self._stdin_taken = False
        self._issues = _Issues()
        self._warnings = _Issues()

    def issue(self, code: str, message: str, path: str | None = None, line: int | None = None) -> None:
        """Make the answer incomplete. The message names the cause and the remedy."""
        self.fail(BeeError(code, message, path, line))

    def warn(self, code: str, message: str, path: str | None = None, line: int | None = None) -> None:
        self._warnings.add(Issue(code, message, path, line))

    def fail(self, error: BeeError) -> None:
        self._issues.add(error.issue)
        self.exit_code = max(self.exit_code, error.exit_code)

    @property
    def issue_count(self) -> int:
        return self._issues.count

    @contextmanager
    def tolerating_faults(self) -> Iterator[None]:
        """Turn bad input into an issue, so that one bad file does not stop the others."""
        try:
            yield
        except UsageError:
            raise
        except BeeError as error:
            self.fail(error)

    def inherit(self, command: str, exit_code: int) -> None:
        """Carry an upstream verdict into this command's."""
        self.upstream_summaries += 1
        self.exit_code = max(self.exit_code, exit_code)
        if exit_code > FINDINGS:
            self._issues.add(Issue("upstream", f"{command} exited {exit_code}; see its issues"))

    def close(self, summary: S, *, findings: bool = False) -> S:
        """Fill in the fields that every summary has."""
        summary.exit_code = cast(ExitCode, max(self.exit_code, int(findings)))
        summary.status = status_of(summary.exit_code)
        summary.issues = list(self._issues.listed)
        summary.warnings = list(self._warnings.listed)
        summary.omitted_issues = self._issues.count - len(summary.issues) or UNSET
        summary.omitted_warnings = self._warnings.count - len(summary.warnings) or UNSET
        if len(self.inputs) == 1:
            summary.raw_sha256 = self.inputs[0].raw_sha256
        return summary

    def finish(self, summary: Summary, *, findings: bool = False) -> Iterator[Record | Summary]:
        """End a stream: an `input` record each if there were several, then the closed summary."""
        if len(self.inputs) > 1:
            yield from self.inputs
        yield self.close(summary, findings=findings)

    def display_path(self, path: str) -> str:
        """How records name a path of this machine: from the root if it lies below, else as written."""
        return path if path in STDIN_NAMES else self._below_root(os.path.abspath(path)) or path

    def reported_path(self, path: str) -> str:
        """How records name a path that a report gave, where a relative one already starts at the root."""
        forward = path.replace("\\", "/")
        if forward.startswith("/") or ":" in forward:
            return self._below_root(os.path.normpath(path)) or path
        normal = os.path.normpath(forward).replace(os.sep, "/")
        return path if normal.startswith("../") or not path else normal

    def _below_root(self, absolute: str) -> str | None:
        for root in (self.root, self._root_as_named):
            prefix = root.rstrip(os.sep) + os.sep
            if absolute == root or absolute.startswith(prefix):
                return absolute[len(prefix) :].replace(os.sep, "/") or "."
        return None

    def stdin_is_terminal(self) -> bool:
        stdin = self._stdin or (sys.stdin and sys.stdin.buffer)
        return not stdin or stdin.isatty()

    def stdin_is_device(self) -> bool:
        """Whether nothing was piped in: it is a terminal, or the null device."""
        return self.stdin_is_terminal() or (self._stdin is None and stat.S_ISCHR(os.fstat(0).st_mode))

    def take_stdin(self) -> BinaryIO:
        """Standard input, which can be had once."""
        if self._stdin_taken:
            raise UsageError("standard input is used twice; name a file for one of the uses")
        if self.stdin_is_terminal():
            raise UsageError("no input: name a file or pipe one in", "no-input")
        self._stdin_taken = True
        return self._stdin or sys.stdin.buffer

    def refuse_links(self, path: str) -> None:
        if self.follow_links:
            return
        physical = os.path.realpath(path)
        if os.path.normcase(physical) != os.path.normcase(os.path.abspath(path)):
            message = f"reached through a symbolic link; name {physical} or pass --follow-links"
            raise BeeError("symbolic-link", message, self.display_path(path))

    @contextmanager
    def open(self, path: str, *, listed: bool = True) -> Iterator[Input]:
        """Open a named file, or standard input for "-". A `listed` input is hashed into the summary."""
        with self._open_file(path) as file:
            location = None if path in STDIN_NAMES else path
            source = Input(file, self.display_path(path), self.encoding, self.max_bytes, location)
            source.observers.extend(self.observers)
            try:
                yield source
            finally:
                if listed:
                    self.list_input(source)

    def list_input(self, source: Input) -> None:
        self.inputs.append(InputFile(source.path, source.size, source.sha256, minor=True))

    def _open_file(self, path: str) -> AbstractContextManager[BinaryIO]:
        if path in STDIN_NAMES:
            return nullcontext(self.take_stdin())
        try:
            if path.startswith(_STREAM_FOLDERS):
                return open(path, "rb")
            self.refuse_links(path)
        except OSError as error:
            raise unreadable(error, self.display_path(path)) from None
        return open_regular(self, path, may_be_piped=True)


def open_regular(context: Context, path: str, *, may_be_piped: bool = False) -> BinaryIO:
    """A file that a user named, if it is a regular one within the context's limit. Links are followed."""
    shown = context.display_path(path)
    try:
        # Looked at first, because opening a FIFO would wait for its writer.
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) and not may_be_piped else "not a regular file"
            remedy = "name one, or pipe it in" if may_be_piped else "name a file"
            raise BeeError("not-a-file", f"{what}; {remedy}", shown)
        if status.st_size > context.max_bytes:
            raise BeeError("too-large", f"larger than {context.max_bytes} bytes; raise --max-bytes to read it", shown)
        return open(path, "rb")
    except OSError as error:
        raise unreadable(error, shown) from None


def internal_error(error: BaseException) -> BeeError:
    """Tell an exception that no input should have caused."""
    if isinstance(error, OSError):
        return BeeError("system-error", f"{error}; check the path, its permissions and free space")
    return BeeError("internal-error", f"{type(error).__name__}: {error}; set BEE_DEBUG=1 for a traceback")
