"""A file's text, in a form that gives its very bytes back."""

import codecs

import webencodings
from msgspec import Struct

from bee.stream.problems import BeeError
from bee.stream.units import split_lines
from bee.workspace.changes.limits import COMPARED_LINES, too_large
from bee.workspace.paths import binary_file

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}


class TextFile(Struct, frozen=True):
    """Bytes that do not decode stand in `text` as lone surrogates, and go back as they came."""

    path: str
    text: str
    mark: bytes
    encoding: str

    @classmethod
    def decode(cls, path: str, data: bytes, encoding: str | None) -> "TextFile":
        mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        encoding = _MARKS.get(mark) or encoding or "utf-8"
        try:
            file = cls(path, _codec(encoding).decode(data[len(mark) :], "surrogateescape")[0], mark, encoding)
            reversible = file.encode(file.text) == data
        except UnicodeError:
            reversible = False
        if not reversible:
            raise BeeError("undecodable", f"it would not stay the same as {encoding}; name its --encoding", path)
        if "\0" in file.text:
            raise binary_file(path)
        return file

    def encode(self, text: str) -> bytes:
        return self.mark + _codec(self.encoding).encode(text, "surrogateescape")[0]

    @property
    def has_too_many_lines(self) -> bool:
        return self.text.count("\n") > COMPARED_LINES

    def lines(self) -> list[str]:
        if self.has_too_many_lines:
            raise too_large(f"it has over {COMPARED_LINES:,} lines, so only exact text can be replaced", self.path)
        return split_lines(self.text)

    def require_room_for(self, new_text: str) -> None:
        """Refuse text that the file's encoding cannot hold, or that would give it a second one."""
        if new_text.isascii():
            return
        try:
            _codec(self.encoding).encode(new_text)
        except UnicodeEncodeError as error:
            message = f"the new text holds {error.object[error.start]!a}, which {self.encoding} cannot; replace it"
            raise BeeError("unencodable", message, self.path) from None
        try:
            self.text.encode()
        except UnicodeEncodeError as error:
            line = self.text.count("\n", 0, error.start) + 1
            message = f"it is not {self.encoding}, so only ASCII can be added; name its --encoding"
            raise BeeError("undecodable", message, self.path, line) from None


def _codec(encoding: str) -> codecs.CodecInfo:
    codec: codecs.CodecInfo = webencodings.lookup(encoding).codec_info
    return codec


def without_end(line: str) -> str:
    return line[:-2] if line.endswith("\r\n") else line.removesuffix("\n")


def end_of(line: str) -> str:
    return line[len(without_end(line)) :]


def end_near(text: str, position: int) -> str:
    """How the line at `position` ends or, if it does not, the one before."""
    at = text.find("\n", position)
    at = text.rfind("\n") if at < 0 else at
    return "\r\n" if at > 0 and text[at - 1] == "\r" else "\n"


def uniform_end(text: str) -> str | None:
    """The line end of a text that has only one kind."""
    ends, long_ends = text.count("\n"), text.count("\r\n")
    return None if not ends or 0 < long_ends < ends else "\r\n" if long_ends else "\n"


def with_ends(text: str, end: str) -> str:
    return text.replace("\r\n", "\n").replace("\n", end)
