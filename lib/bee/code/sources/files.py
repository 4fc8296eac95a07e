"""Finding and reading source files."""

import io
import os
from collections.abc import Iterator

from msgspec import Struct

from bee.code.sources.languages import Language, language_of
from bee.files.tree import walk
from bee.stream.context import Context
from bee.stream.inputs import Input
from bee.stream.problems import BeeError, Issue, unreadable
from bee.stream.records import InputFile

# A syntax tree takes about fifty times the memory of its text.
MAX_PARSED_BYTES = 16 << 20
# Less than this is parsed in the time that it takes a worker to get ready.
BYTES_PER_WORKER = 200_000
_CHUNK_BYTES = 1 << 16


class SourceFile(Struct):
    """`code` is UTF-8 without a BOM. What could not be decoded is replaced, and is its `problem`."""

    path: str
    code: bytes
    size: int
    raw_sha256: str
    problem: Issue | None = None

    def as_input(self) -> InputFile:
        return InputFile(self.path, self.size, self.raw_sha256, minor=True)


def files_below(context: Context, folder: str) -> Iterator[tuple[os.DirEntry[str], Language | None]]:
    """The regular files that git does not ignore, each with its language if it has one."""

    def report(error: OSError) -> None:
        context.fail(unreadable(error, context.display_path(error.filename)))

    for entry in walk(folder, report):
        if entry.is_file(follow_symlinks=context.follow_links):
            yield entry, language_of(entry.name)


def read_source(context: Context, path: str, language: Language | None, *, to_parse: bool = True) -> SourceFile:
    """Raises BeeError if the file cannot be had at all."""
    problems: list[BeeError] = []
    with context.open(path, listed=False) as source:
        if language and language.family == "python":
            source.encoding = _declared_encoding(source) or source.encoding
        pieces = []
        for text in source.text_chunks(_CHUNK_BYTES, problems.append):
            pieces.append(text.encode())
            if to_parse and source.size > MAX_PARSED_BYTES:
                raise source.fault("too-large", "too large to parse, at over 16 MiB; let git ignore it")
    code = b"".join(pieces)
    if to_parse and b"\n" not in code and b"\r" in code.rstrip():
        problems.append(source.fault("line-ends", "its lines end in a bare CR; save it with LF or CRLF"))
    problem = problems[0].issue if problems else None
    return SourceFile(source.path, code, source.size, source.sha256, problem)


def _declared_encoding(source: Input) -> str | None:
    """What a `# coding:` line says, which is part of the Python language."""
    head = source.peek(512)
    if b"coding" not in head:
        return None
    import tokenize

    import webencodings

    try:
        name = tokenize.detect_encoding(io.BytesIO(head).readline)[0]
    except SyntaxError:
        return None
    return name if name != "utf-8" and webencodings.lookup(name) else None
