"""A diff as records: its commits, then every file, then the hunks."""

import re
from collections.abc import Iterator
from itertools import chain

from bee.diffs.commits import CommitMessage
from bee.diffs.declarations import declaration_around
from bee.diffs.lines import plain_blocks
from bee.diffs.model import FAULTS, CommitStart, Fault, Header, Hunk, Mention, Remark
from bee.diffs.names import ComparedFolders, from_root_of, two_names, unquoted, without_prefix
from bee.diffs.ordering import HunkOrder
from bee.diffs.reading import DiffReader
from bee.diffs.records import SHORT_HASH, Commit, DiffCounts, DiffSummary, FileDiff, HunkRecord, Kind
from bee.diffs.relevance import changes_only_white_space, kind_by_name, says_it_is_generated
from bee.files.spool import Spool
from bee.state.uncut import open_printed
from bee.stream.context import Context
from bee.stream.entries import Entry, Item
from bee.stream.inputs import Input
from bee.stream.units import clip, counted

_KIND_OF_MODE: dict[str, Kind] = {"120000": "link", "160000": "submodule"}
_PROSE_FILES = (".md", ".rst", ".txt", ".adoc")
_MINOR_KINDS = ("lock", "generated")
# Lines that only announce a file, and those of --stat, --summary, --numstat and --raw.
_FRAME = (
    r"diff -|Index: |={10}|---$|Files .* are identical$|Common subdirectories: |[-0-9]+\t[-0-9]+\t|:+[0-7]{6} "
    r"| \S.* \| +(?:[0-9]|Bin|Unmerged)| [0-9]+ files? changed| (?:create|delete|mode|rename|copy|rewrite) "
)
_DIFFERING = r"(?:Files|Symbolic links) (.+ and .+) differ$|File (.+) is a .+ while file (.+) is a "
_OPENERS = ("diff --git ", "@@ -", "--- ", "commit ")


def summarize_diff(context: Context, path: str = "-") -> Iterator[Item]:
    """Commit, FileDiff and HunkRecord values, most useful first, and a DiffSummary. Damage makes that incomplete."""
    gathered = _GatheredFiles(context)
    upstream: list[Entry] = []
    with context.tolerating_faults(), open_printed(context, path, upstream) as source:
        gathered.read(source)
    yield from upstream
    yield from gathered.records()
    yield from context.finish(DiffSummary(counts=gathered.counts))


class _GatheredFiles:
    def __init__(self, context: Context) -> None:
        self.counts = DiffCounts()
        self._context = context
        self._from_root = from_root_of(context)
        self._commits, self._files, self._hunks = Spool(Commit), Spool(FileDiff), HunkOrder()
        # Named after the other files of their commit.
        self._generated = Spool(FileDiff)
        self._only_in, self._folders = Spool(str), ComparedFolders()
        self._message: CommitMessage | None = None
        self._hash: str | None = None
        self._before_commit = DiffCounts()
        self._file: FileDiff | None = None
        self._has_lines = self._is_recognised = False
        # After a fault, the rest of that file is no news.
        self._is_lost = False
        self._strays = 0
        self._first_stray: Remark | None = None

    def read(self, source: Input) -> None:
        self._source, self._reader = source, DiffReader(plain_blocks(source))
        piece = None
        for piece in self._reader:
            match piece:
                case Hunk():
                    self._add_hunk(piece)
                case Header():
                    self._start_file(piece)
                case CommitStart():
                    self._start_commit(piece)
                case Mention():
                    self._add_mention(piece)
                case Remark():
                    self._add_remark(piece)
                case Fault():
                    self._fault(piece.kind, piece.line)
        if piece is not None:
            self._check_end()
        elif not self._context.partial:
            message = "the diff is empty: nothing changed, or its producer failed; --partial accepts this"
            raise source.fault("empty-input", message)

    def records(self) -> Iterator[Commit | FileDiff | HunkRecord]:
        for named in self._only_in.drain():
            path, is_new = self._folders.locate(named)
            status = "unknown" if is_new is None else "added" if is_new else "deleted"
            self._open(FileDiff(path, status, kind="not-in-diff"))  # type: ignore[arg-type]
        self._end_commit()
        is_series = self.counts.commits > 1
        for commit in self._commits.drain():
            if not is_series:
                commit.files, commit.added, commit.removed = None, 0, 0
            yield commit
        changes: Iterator[FileDiff | HunkRecord] = chain(self._files.drain(), self._hunks.drain())
        for record in changes:
            record.commit = record.commit if is_series else None
            yield record

    def _issue(self, code: str, what: str, line: int | None) -> None:
        if not self._is_lost:
            self._context.issue(code, f"{what}; make it again with git diff or diff -u", self._source.path, line)
        self._is_lost = True

    def _fault(self, kind: str, line: int) -> None:
        code, what = FAULTS[kind]
        self._issue("cut-off" if kind == "short-hunk" else code, what, line)

    def _check_end(self) -> None:
        lines, path, message = self._reader.lines, self._source.path, self._message
        has_no_files = self.counts.files == self._before_commit.files
        if not self._is_recognised:
            self._issue("unsupported", "not a unified diff", None)
        elif message and has_no_files and (message.announces_files or not message.record().subject):
            self._issue("cut-off", "the diff is cut off in a commit's message", lines.number)
        elif lines.is_unended() and not self._is_lost:
            self._context.warn("unended-line", "the last line lacks its line feed: the diff may be cut off", path)
        if self._is_recognised and (stray := self._first_stray):
            what = f"passed over {counted(self._strays, 'line')} outside the diff, from {clip(stray.text, 100)!r}"
            self._context.warn("other-text", what, path, stray.line)

    def _start_commit(self, start: CommitStart) -> None:
        self._end_commit()
        self._message, self._hash, self._is_lost = CommitMessage(start), start.hash[:SHORT_HASH], False
        self._is_recognised |= start.style != "oneline"
        self.counts.commits += 1

    def _end_commit(self) -> None:
        self._end_file()
        for file in self._generated.drain():
            self._files.append(file)
        now, before = self.counts, self._before_commit
        if self._message:
            commit = self._message.record()
            commit.files, commit.added = now.files - before.files, now.added - before.added
            commit.removed = now.removed - before.removed
            self._commits.append(commit)
        self._generated = Spool(FileDiff)
        self._before_commit = DiffCounts(files=now.files, added=now.added, removed=now.removed)

    def _start_file(self, header: Header) -> None:
        self._is_lost, lines = False, self._reader.lines
        # With -w, git keeps the header of a moved file whose changes it hides, and a merge's may have no hunks.
        may_end_early = header.is_combined or ("index" in header.fields and not header.sides)
        if not (header.is_whole() or (may_end_early and lines.peek() is not None)):
            self._fault("short-header", lines.number)
        if path := header.path():
            self._open(file := _file_of(header, path))
            file.old_path = file.old_path and self._from_root(file.old_path)
            if header.sides and header.git_names is None:
                self._folders.learn(header.sides[0].name, header.sides[1].name)
        else:
            self._end_file()
            self._issue("damaged", "a changed file has no name", header.line)

    def _open(self, file: FileDiff) -> None:
        self._end_file()
        file.path, file.commit = self._from_root(file.path), self._hash
        self._file, self._has_lines, self._is_recognised = file, False, True
        self.counts.files += 1

    def _end_file(self) -> None:
        file, self._file = self._file, None
        if file:
            if not (file.kind or self._has_lines) and (file.added or file.removed):
                file.kind = "white-space"
            (self._generated if file.kind in _MINOR_KINDS else self._files).append(file)
            self._hunks.end_file()

    def _add_hunk(self, hunk: Hunk) -> None:
        if hunk.changes_nothing:
            self._fault("words", hunk.line)
        file, marks = self._file, hunk.marks
        if file is None or not marks.strip(" \\"):
            return
        if not (file.kind or file.added or file.removed) and says_it_is_generated(hunk):
            file.kind = "generated"
        record = HunkRecord(file.path, "\n".join(hunk.lines), added=marks.count("+"), removed=marks.count("-"))
        record.parents, record.commit = hunk.parents, self._hash
        if file.status != "deleted" and file.kind not in ("link", "submodule"):
            _locate(record, hunk)
        removed, added = _side_of(hunk, "-"), _side_of(hunk, "+")
        is_blank = file.status not in ("added", "deleted") and changes_only_white_space(file.path, hunk, removed, added)
        record.minor = is_blank or file.status == "deleted" or file.kind in _MINOR_KINDS
        self._has_lines |= not is_blank
        self._hunks.add(record, removed, added)
        self.counts.hunks += 1
        for total in (file, self.counts):
            total.added += record.added
            total.removed += record.removed

    def _add_mention(self, mention: Mention) -> None:
        self._is_recognised = True
        if mention.about == "only-in":
            self._only_in.append(mention.path)
        elif mention.about == "unmerged":
            self._open(FileDiff(mention.path, "unmerged", kind="not-in-diff"))
        elif not (self._file and self._file.path == self._from_root(mention.path)):
            self._open(file := FileDiff(mention.path, kind="submodule"))
            if mention.text.endswith(("(new submodule)", "(submodule deleted)")):
                file.status = "deleted" if mention.text.endswith("deleted)") else "added"

    def _add_remark(self, remark: Remark) -> None:
        text, place = remark.text, remark.place
        is_last = self._reader.lines.peek() is None
        if place == "message" and self._message and not text.startswith("fatal: "):
            self._message.add(text)
        elif text.startswith(("fatal: ", "error: ", "diff: ")):
            self._context.issue("upstream", f"its producer said: {text}", self._source.path, remark.line)
        elif place == "prose" or self._is_lost:
            pass
        elif is_last and self._is_recognised and any(it.startswith(text) or text.startswith(it) for it in _OPENERS):
            self._fault("short-header", remark.line)
        elif found := re.match(_DIFFERING, text[:1000]):
            old, new = two_names(found[1], " and ") if found[1] else found.group(2, 3)
            self._folders.learn(old, new)
            self._open(FileDiff(without_prefix(new, old), kind="not-in-diff"))
        elif place == "hunk" and text[0] in "-+ \\":
            self._fault("miscounted", remark.line)
        elif not re.match(_FRAME, text):
            if text.startswith(("@@", "+", "--- ")) or (text[0] == "-" and place != "between"):
                self._issue("damaged", f"{clip(text, 60)!r} has lost its hunk or its file", remark.line)
            else:
                self._strays += 1
                self._first_stray = self._first_stray or remark


def _file_of(header: Header, path: str) -> FileDiff:
    file, fields = FileDiff(path), header.fields
    if move := header.move:
        file.status, file.old_path = "renamed" if move == "rename" else "copied", unquoted(fields[f"{move} from"])
    elif header.is_created or header.is_deleted:
        file.status = "added" if header.is_created else "deleted"
    if "new mode" in fields or fields.get("new file mode") == "100755":
        file.mode = header.mode
    file.kind = _KIND_OF_MODE.get(header.mode) or ("binary" if header.is_binary else kind_by_name(path))
    if not (file.kind or header.has_hunks or header.is_unchanged()):
        file.kind = "not-in-diff"
    return file


def _side_of(hunk: Hunk, mark: str) -> str:
    start, end = hunk.marks.find(mark), hunk.marks.rfind(mark) + 1
    marked = zip(hunk.marks[start:end], hunk.lines[start:end], strict=True) if end else ()
    return "\n".join([line[hunk.parents :] for its_mark, line in marked if its_mark == mark])


def _locate(record: HunkRecord, hunk: Hunk) -> None:
    marks = hunk.marks
    before, after = len(marks) - len(marks.lstrip(" \\")), marks.count(" ", len(marks.rstrip(" \\")))
    first, last = hunk.new_start + before, hunk.new_end - after - 1
    # Nothing is left of a file that was emptied.
    if hunk.new_end > 1:
        record.line, record.end_line = max(min(first, last), 1), max(last, 1)
    # In prose, git takes any line at the margin for a declaration.
    if (hunk.old_start > 1 or " " in marks or "-" in marks) and not record.path.endswith(_PROSE_FILES):
        record.declaration = declaration_around(hunk, before)
