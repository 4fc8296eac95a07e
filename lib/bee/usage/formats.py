"""Recognising a log by its content, and reading it."""

import io
import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from bee.files.discovery import Format, titles_of
from bee.stream.entries import decode
from bee.stream.inputs import MAX_LINE_BYTES, Input
from bee.stream.parallel import beside
from bee.stream.problems import BeeError
from bee.usage.gemini import GeminiLog
from bee.usage.log import AgentLog, Interest, LineLog
from bee.usage.opencode import stored_sessions
from bee.usage.zstd import MAGIC, Unpacker

# Quotes within strings are escaped, so these match only a line's own keys. The earliest match in a log decides.
FORMATS = {
    "codex": Format(
        "Codex",
        "bee.usage.codex:CodexLog",
        text=r'"type": ?"(?:session_meta|turn_context|response_item|event_msg|token_usage_record)"'
        r'|"record_type": ?"state"|"payload": ?\{"base_instructions"',
    ),
    "claude": Format(
        "Claude Code",
        "bee.usage.claude:ClaudeLog",
        text=r'"(?:parentUuid|leafUuid|isSidechain)": ?'
        r'|"type": ?"(?:user|assistant|permission-mode|queue-operation|file-history-snapshot)"',
    ),
    "gemini": Format(
        "Gemini CLI",
        "bee.usage.gemini:GeminiLog",
        text=r'(?:\A\s*\{\s*\n[\s\S]*?)?"projectHash": ?"|"type":"gemini","content"|\{"\$set":',
    ),
    "opencode": Format(
        "opencode",
        "bee.usage.opencode:exported_session",
        text=r'\A\s*\{\s*"(?:info|messages)":(?=[\s\S]*?"(?:id|sessionID)": ?"ses_)',
    ),
}
_SIGNS = "|".join(f"(?P<{name}>{it.text})" for name, it in FORMATS.items())
_SQLITE = b"SQLite format 3\0"
_HEAD_BYTES = 1 << 17
_SKIMMED_BYTES = 1 << 15
# One emoji makes a decoded block four times as large, and larger blocks then fragment the heap.
_BLOCK_BYTES = 1 << 16
_RAW_BLOCK_BYTES = 1 << 18
_WORTH_A_CORE = 1 << 23
_DATABASE_NAME = r"(?i)opencode[\w.-]*\.db"
_LOG_NAME = (
    r"(?i:(rollout-.*|agent-\w+|[0-9a-f-]{36})\.jsonl(\.zst)?|calls\.jsonl\.record|session-\d{4}-.*\.jsonl?)"
    r"|opencode\.db"
)
# A document that is spread over lines.
_DOCUMENT = r"\s*\{\s*\n"


def named_like_log(path: str) -> bool:
    return bool(re.fullmatch(_LOG_NAME, os.path.basename(path)))


def _head(source: Input) -> str:
    if source.peek(len(MAGIC)) == MAGIC:
        return Unpacker(io.BytesIO(source.peek(2 * _HEAD_BYTES))).read(_HEAD_BYTES).decode(errors="replace")
    return source.peek_text(_HEAD_BYTES)


def _harness_in(head: str) -> str | None:
    sign = re.search(_SIGNS, head)
    return sign.lastgroup if sign else None


def looks_like_log(source: Input, harness: str | None) -> bool:
    """For a file in a folder. One that is empty or damaged is known by its name."""
    if source.peek(len(_SQLITE)) == _SQLITE:
        # Its tables may all be in its write-ahead log, and other programs' databases are not to be opened.
        return harness in (None, "opencode") and bool(re.fullmatch(_DATABASE_NAME, os.path.basename(source.path)))
    head = _head(source).lstrip()
    is_lines = source.path.lower().endswith((".jsonl", ".jsonl.zst"))
    found = _harness_in(head) if is_lines or head.startswith("{") else None
    if found and (found in ("gemini", "opencode") or is_lines or head.startswith('{"')):
        return harness in (None, found)
    return named_like_log(source.path) or (is_lines and not head)


def _harness_of(source: Input, head: str, wanted: str | None) -> str:
    found = "opencode" if source.peek(len(_SQLITE)) == _SQLITE else _harness_in(head)
    if found and wanted not in (None, found):
        raise source.fault("wrong-harness", f"this is a {found} log, not a {wanted} one; correct --harness")
    if found:
        return found
    if source.peek(len(MAGIC)) == MAGIC and not head:
        raise _damaged_archive(source)
    if not head.strip():
        raise source.fault("empty-input", "the log is empty; check that the agent has written it")
    if '"thread.started"' in head:
        raise source.fault("unsupported", "this is `codex exec --json` output; give the thread's rollout file")
    raise source.fault("unsupported", f"not a log of {titles_of(FORMATS)}; name one")


def _damaged_archive(source: Input) -> BeeError:
    return source.fault("damaged-archive", "the zstd data is cut off or damaged; copy the log again")


def read_logs(source: Input, harness: str | None, interest: Interest, head_only: bool = False) -> list[AgentLog]:
    """What was read before a fault is kept, with the fault in `faults`. `head_only` reads just whose logs they are."""
    head = _head(source)
    found = _harness_of(source, head, harness)
    if source.peek(len(_SQLITE)) == _SQLITE:
        return _read_database(source, interest, head_only)
    reader = FORMATS[found].load()
    if found == "opencode":
        return [reader(source.path, interest, _document(source))]
    log: LineLog = reader(source.path, interest)
    if isinstance(log, GeminiLog) and re.match(_DOCUMENT, head):
        log.take_record(_document(source), None)
        log.finish()
        return [log]
    if not head_only and source.location and _is_large_and_plain(source):
        if _counted_on_two_cores(log, source, source.location):
            return [log]
        log = type(log)(source.path, interest)
    return [_count(log, source, head_only)]


def _read_database(source: Input, interest: Interest, head_only: bool) -> list[AgentLog]:
    if not (source.location and os.path.isfile(source.location)):
        raise source.fault("unsupported", "a database cannot be read from a pipe; name its file")
    # Hashed, but not read past its end: the write-ahead log is part of it, so an equal file is not yet a copy.
    while not head_only and source.size < source.expected_size and source.read():
        pass
    return stored_sessions(source.location, source.path, interest, head_only)


def _document(source: Input) -> dict[str, Any]:
    # Damage shows when the text is parsed.
    _unpack(source, lambda: None)
    try:
        document = decode(source.text().encode())
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise source.fault("damaged-document", "not one whole JSON object; copy or export the session again")
    return document


def _unpack(source: Input, on_damage: Callable[[], None]) -> None:
    if source.peek(len(MAGIC)) == MAGIC:
        source.decompress(lambda packed: Unpacker(packed, on_damage))


def _count(log: LineLog, source: Input, head_only: bool) -> AgentLog:
    _unpack(source, lambda: log.note(_damaged_archive(source)))
    try:
        for block in source.line_blocks(_SKIMMED_BYTES if head_only else _BLOCK_BYTES, log.note):
            log.feed(io.BytesIO(block).readlines())
            if head_only and log.is_identified:
                return log
    except BeeError as error:
        log.note(error)
    log.finish()
    return log


def _is_large_and_plain(source: Input) -> bool:
    is_large = _WORTH_A_CORE <= source.expected_size <= source.max_bytes
    return is_large and source.encoding is None and source.peek(1) == b"{"


def _counted_on_two_cores(log: LineLog, source: Input, location: str) -> bool:
    """This core counts the file while another decodes and hashes it. If that fails, `source` is still unread."""
    try:
        with beside(partial(_checked_sha256, source, location)) as answer, open(location, "rb") as file:
            if answer is None:
                return False
            while block := file.read(_RAW_BLOCK_BYTES):
                if not _feed_to_line_end(log, source, block, file):
                    return False
            log.finish()
            sha256 = answer()
    except (OSError, BeeError):
        return False
    if source.has_changed():
        return False
    source.mark_read(sha256)
    return True


def _feed_to_line_end(log: LineLog, source: Input, block: bytes, file: BinaryIO) -> bool:
    """The block and the rest of its last line, unless that is too long. Joined first, all would be copied again."""
    lines, rest = io.BytesIO(block).readlines(), b"" if block.endswith(b"\n") else file.readline(MAX_LINE_BYTES)
    if len(lines[-1]) + len(rest) >= MAX_LINE_BYTES:
        return False
    lines[-1] += rest
    log.feed(lines)
    for observe in source.observers:
        observe(block + rest)
    return True


def _checked_sha256(source: Input, location: str) -> str:
    with open(location, "rb", 0) as file:
        return Input(file, source.path, max_bytes=source.max_bytes).checked_sha256(_BLOCK_BYTES)
