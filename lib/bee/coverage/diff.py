"""The lines that a unified diff adds or changes.

A gate must not pass on a change that was not read, so every line is accounted for: it belongs to a hunk, is a known
part of the frame, or is prose where prose may stand. Anything else is a fault. Only line numbers are kept.
"""

import codecs
import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from bee.coverage.paths import folders_of
from bee.stream.forms import without_colour
from bee.stream.inputs import Input
from bee.stream.problems import BeeError
from bee.stream.units import clip

# A file's changed lines, or why the diff does not show them.
Change = set[int] | Literal["binary", "not-in-diff"]
Changes = dict[str, Change]

_NO_FILE = "/dev/null"
_HUNK = re.compile(r"@@ -[0-9]{1,9}(?:,([0-9]{1,9}))? \+([0-9]{1,9})(?:,([0-9]{1,9}))? @@")
_GIT_FIELD = re.compile(
    r"((?:old|new|deleted file|new file) mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.*)"
)
_EMPTY_NEW_FILE = r"0+\.\.(?:e69de29|473a0f4)\w*"
# After one of these comes free text, up to the next file.
_PROSE = re.compile(r"(?:commit|From) [0-9a-f]{7}|(?:--|GIT binary patch)$|Property changes on: ")
_HARMLESS = re.compile(r"$|\\ |warning: |Index: |={10}|Files .* are identical$")
# Before the first file there may be a title or a diffstat, but nothing of a change.
_PART_OF_A_CHANGE = re.compile(r"[+@<>]|-(?!--$)|\*|[0-9,]+[acd][0-9,]+$|fatal: |error: ")


class _File(Struct):
    """What the frame says of one file. `names` is the rest of its `diff --git` line."""

    names: str | None = None
    fields: dict[str, str] = {}
    old: str | None = None
    new: str | None = None
    added: set[int] = set()
    # The first line of the new file that the next hunk may begin at; 0 before any hunk.
    next_line: int = 0
    is_binary: bool = False

    def is_whole(self) -> bool:
        if self.next_line or self.is_binary:
            return True
        if self.old is not None:
            return False
        fields = self.fields
        if "deleted file mode" in fields or re.fullmatch(_EMPTY_NEW_FILE, fields.get("index", "")):
            return True
        is_moved = fields.get("similarity index") == "100%" and ("rename to" in fields or "copy to" in fields)
        return is_moved or ("new mode" in fields and "index" not in fields and "similarity index" not in fields)

    def path(self) -> str:
        """The new name, without the `b/` or the folder that tells the two sides apart."""
        if moved := self.fields.get("rename to") or self.fields.get("copy to"):
            return _unquoted(moved)
        old, new = _two_names(self.names, " ", self.new) if self.names else (self.old or "", self.new or "")
        side, _, rest = new.partition("/")
        old_side, _, old_rest = old.partition("/")
        return rest if rest and side != old_side and (old_rest == rest or re.fullmatch("[abciow12]", side)) else new


def read_changes(source: Input) -> Changes | None:
    """The files that gain lines, or may; None if the diff is empty."""
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: Input) -> None:
        self._source, self._number = source, 0
        self._lines = self._numbered_lines()
        self._file: _File | None = None
        self._changes: Changes = {}
        self._seen: set[str] = set()
        self._in_prose = self._has_files = False
        # The first line that is no part of a diff, if it stands before the first file.
        self._title: BeeError | None = None
        # Of `diff -r`: the first file, which tells the two folders apart, and what only one of them holds.
        self._compared: _File | None = None
        self._only_in: list[tuple[str, str]] = []
        self._submodules: list[str] = []

    def _numbered_lines(self) -> Iterator[str]:
        # Only a diff's frame matters here, so the encoding of the lines in it does not.
        for block in self._source.line_blocks(on_undecodable=lambda _: None):
            for line in without_colour(block.decode()).replace("\r\n", "\n").removesuffix("\n").split("\n"):
                self._number += 1
                yield line

    def read(self) -> Changes | None:
        is_empty = True
        for line in self._lines:
            is_empty = is_empty and not line.strip()
            self._frame(line.rstrip())
        self._close()
        if is_empty:
            return None
        if not (self._has_files or self._only_in or self._submodules):
            raise self._source.fault("unsupported", "not a unified diff; pipe in what git diff prints")
        shown = {folder for path in self._seen for folder in folders_of(path)} if self._submodules else set()
        for path in self._submodules:
            if path not in shown:
                self._changes[path] = {1}
        for path in self._new_and_not_shown():
            self._changes[path] = "not-in-diff"
        return self._changes

    def _fault(self, code: str, what: str) -> BeeError:
        return self._source.fault(code, f"{what}; make it again with git diff or diff -ruN", self._number)

    def _frame(self, line: str) -> None:
        file = self._file
        in_git_header = file is not None and file.names is not None and file.old is None and not file.is_binary
        if line.startswith(("diff --cc ", "diff --combined ", "* Unmerged path ")):
            raise self._source.fault("unsupported", "it is the combined diff of a merge; give one against one commit")
        if line.startswith("diff --git "):
            self._open(_File(names=line.removeprefix("diff --git ")))
        elif file and in_git_header and (field := _GIT_FIELD.fullmatch(line)):
            file.fields[field[1]] = field[2]
        elif line.startswith("--- "):
            self._names(line, file if in_git_header else None)
        elif file and file.new is not None and (hunk := _HUNK.match(line)):
            self._hunk(file, int(hunk[1] or 1), int(hunk[2]), int(hunk[3] or 1))
        elif file and in_git_header and (line == "GIT binary patch" or line.startswith("Binary files ")):
            file.is_binary, self._in_prose = True, line == "GIT binary patch"
        elif line:
            self._between_files(line)

    def _names(self, line: str, file: _File | None) -> None:
        second = next(self._lines, "")
        if not second.startswith("+++ "):
            if self._in_prose:
                return
            raise self._fault("cut-off", "the diff is cut off or damaged in a header, or is not unified")
        file = file or self._open(_File())
        file.old, file.new = (_unquoted(it[4:].partition("\t")[0]) for it in (line, second))

    def _between_files(self, line: str) -> None:
        if line.startswith("\\ "):
            return
        self._close()
        if submodule := re.match(r"Submodule (.+?) (?:[0-9a-f]{7,64}\.\.\.?[0-9a-f]{7}|contains \w+ content$)", line):
            self._submodules.append(submodule[1])
            self._in_prose = True
        elif _HUNK.match(line):
            raise self._fault("damaged", "a hunk has lost the names of its file")
        elif self._in_prose or _PROSE.match(line):
            self._in_prose = True
        elif line.startswith("Only in ") and ": " in line:
            folder, _, name = line.removeprefix("Only in ").partition(": ")
            self._only_in.append((_unquoted(folder), _unquoted(name)))
        elif line.startswith("Binary files ") and line.endswith(" differ"):
            old, new = _two_names(line.removeprefix("Binary files ").removesuffix(" differ"), " and ")
            self._open(_File(old=old, new=new, is_binary=True))
        elif line.startswith("diff -") and not "diff --git ".startswith(line):
            # diff prints no title, so that was its word on a file, perhaps in another language.
            if self._title:
                raise self._title
            self._names_must_follow()
        elif not _HARMLESS.match(line):
            if not self._has_files and _PART_OF_A_CHANGE.match(line):
                raise self._fault("unsupported", f"{clip(line, 60)!r} does not start a unified diff")
            if self._has_files or not self._title:
                self._title = self._fault("damaged", f"{clip(line, 60)!r} is no part of a unified diff")
            if self._has_files:
                raise self._title

    def _names_must_follow(self) -> None:
        line = next(self._lines, "").rstrip()
        if line.startswith("--- "):
            self._names(line, None)
        elif line.startswith("Binary file"):
            self._between_files(line)
        else:
            raise self._fault("unsupported" if line else "cut-off", "the diff is cut off, or is not unified")

    def _hunk(self, file: _File, old_left: int, start: int, new_left: int) -> None:
        if start + (not new_left) < max(file.next_line, 1):
            raise self._fault("damaged", "a hunk begins before line 1, or before the end of the last")
        end, added, has_change = start + new_left, file.added, False
        while old_left > 0 or new_left > 0:
            line = next(self._lines, None)
            if line is None:
                raise self._fault("damaged", "the diff is cut off inside a hunk, or shows words instead of lines")
            mark = line[:1]
            if mark == "+":
                added.add(end - new_left)
                new_left, has_change = new_left - 1, True
            elif mark == "-":
                old_left, has_change = old_left - 1, True
            elif mark in ("", " "):
                old_left, new_left = old_left - 1, new_left - 1
            elif mark != "\\":
                break
        if old_left or new_left:
            raise self._fault(
                "damaged", "a hunk differs from its header: it is damaged, or shows words instead of lines"
            )
        if not has_change:
            raise self._fault("unsupported", "a hunk adds and removes no line, as with --word-diff")
        file.next_line = max(end, 1)

    def _open(self, file: _File) -> _File:
        self._close()
        self._file, self._has_files, self._in_prose = file, True, False
        return file

    def _close(self) -> None:
        file, self._file = self._file, None
        if file is None:
            return
        if not file.is_whole():
            raise self._fault("cut-off", "the diff is cut off or damaged in a header")
        if (file.new == _NO_FILE or "deleted file mode" in file.fields) and not file.added:
            return
        if not (path := file.path()) or path == _NO_FILE:
            raise self._fault("damaged", "a changed file has no name")
        if path in self._seen:
            message = f"{path} is changed more than once, so its line numbers differ; give one diff of the whole range"
            raise self._source.fault("unsupported", message)
        self._seen.add(path)
        if file.names is None and file.old != _NO_FILE:
            self._compared = self._compared or file
        if "copy to" in file.fields:
            # All of a copy is new, but only where it differs is shown.
            self._changes[path] = "not-in-diff"
        elif file.is_binary or file.added:
            self._changes[path] = file.added or "binary"

    def _new_and_not_shown(self) -> Iterator[str]:
        """What `diff -r` only names, unless it is known to be on the old side."""
        compared = self._compared or _File(old="", new="")
        old, new = (compared.old or "").split("/"), (compared.new or "").split("/")
        while len(old) > 1 and len(new) > 1 and old[-1] == new[-1]:
            del old[-1], new[-1]
        prefix = (compared.new or "").removesuffix(compared.path())
        for folder, name in self._only_in:
            parts = folder.rstrip("/").split("/")
            is_old, is_new = parts[: len(old)] == old, parts[: len(new)] == new
            if not (self._compared and is_old and not (is_new and len(new) >= len(old))):
                yield "/".join([*parts, name]).removeprefix(prefix)


def _unquoted(name: str) -> str:
    name = name.rstrip(" ")
    if len(name) < 2 or name[0] != name[-1] or name[0] not in "\"'":
        return name
    try:
        return codecs.escape_decode(name[1:-1].encode())[0].decode(errors="replace")
    except ValueError:
        return name


def _two_names(text: str, between: str, second: str | None = None) -> tuple[str, str]:
    """Names may hold what stands `between` them, but both hold it equally often."""
    parts = text.split(between)
    middle = max(len(parts) - 1 - second.count(between), 1) if second else len(parts) // 2
    return _unquoted(between.join(parts[:middle])), second or _unquoted(between.join(parts[middle:]))
