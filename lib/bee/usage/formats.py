"""Recognising a log by its content, and reading it."""

import io
import os
import re
from functools import partial
from typing import BinaryIO

from bee.stream.inputs import MAX_LINE_BYTES, Input
from bee.stream.problems import BeeError
from bee.usage.claude import ClaudeLog
from bee.usage.codex import CodexLog
from bee.usage.forked import can_fork, forked
from bee.usage.log import Log
from bee.usage.zstd import MAGIC, Unpacker

HARNESSES: dict[str, type[Log]] = {"codex": CodexLog, "claude": ClaudeLog}

_HEAD_BYTES = 1 << 17
_SKIMMED_BYTES = 1 << 15
# One emoji makes a decoded block four times as large, and larger blocks then fragment the heap.
_BLOCK_BYTES = 1 << 16
_RAW_BLOCK_BYTES = 1 << 18
_WORTH_A_CORE = 1 << 23
# Quotes within strings are escaped, so these match only a line's own keys.
_SIGNS = (
    r'(?P<codex>"type": ?"(?:session_meta|turn_context|response_item|event_msg|token_usage_record)"'
    r'|"record_type": ?"state"|"payload": ?\{"base_instructions")'
    r'|(?P<claude>"(?:parentUuid|leafUuid|isSidechain)": ?'
    r'|"type": ?"(?:user|assistant|permission-mode|queue-operation|file-history-snapshot)")'
)
_LOG_NAME = r"(?i)(rollout-.*|agent-\w+|[0-9a-f-]{36})\.jsonl(\.zst)?"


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
    head = _head(source).lstrip()
    is_lines = source.path.lower().endswith((".jsonl", ".jsonl.zst"))
    found = _harness_in(head) if is_lines or head.startswith('{"') else None
    if found:
        return harness in (None, found)
    return named_like_log(source.path) or (is_lines and not head)


def _new_log(source: Input, harness: str | None, with_tools: bool) -> Log:
    head = _head(source)
    found = _harness_in(head)
    if found and harness not in (None, found):
        raise source.fault("wrong-harness", f"this is a {found} log, not a {harness} one; correct --harness")
    if found:
        return HARNESSES[found](source.path, with_tools)
    if source.peek(len(MAGIC)) == MAGIC and not head:
        raise _damaged_archive(source)
    if not head.strip():
        raise source.fault("empty-input", "the log is empty; check that the agent has written it")
    if '"thread.started"' in head:
        raise source.fault("unsupported", "this is `codex exec --json` output; give the thread's rollout file")
    raise source.fault("unsupported", "neither a Codex rollout nor a Claude Code transcript; name one")


def _damaged_archive(source: Input) -> BeeError:
    return source.fault("damaged-archive", "the zstd data is cut off or damaged; copy the log again")


def read_log(source: Input, harness: str | None = None, *, with_tools: bool = False, head_only: bool = False) -> Log:
    """What was read before a fault is kept, with the fault in `faults`. `head_only` reads just whose log it is."""
    log = _new_log(source, harness, with_tools)
    if not head_only and source.location and _is_large_and_plain(source) and can_fork():
        if _counted_on_two_cores(log, source, source.location):
            return log
        log = type(log)(source.path, with_tools)
    return _count(log, source, head_only)


def _count(log: Log, source: Input, head_only: bool = False) -> Log:
    if source.peek(len(MAGIC)) == MAGIC:
        source.decompress(lambda packed: Unpacker(packed, lambda: log.note(_damaged_archive(source))))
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


def _counted_on_two_cores(log: Log, source: Input, location: str) -> bool:
    """This core counts the file while another decodes and hashes it. If that fails, `source` is still unread."""
    try:
        with forked(partial(_checked_sha256, source, location)) as answer, open(location, "rb") as file:
            while block := file.read(_RAW_BLOCK_BYTES):
                if not _feed_to_line_end(log, source, block, file):
                    return False
            log.finish()
            sha256 = answer()
    except OSError:
        return False
    if not sha256 or source.has_changed():
        return False
    source.mark_read(sha256)
    return True


def _feed_to_line_end(log: Log, source: Input, block: bytes, file: BinaryIO) -> bool:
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
