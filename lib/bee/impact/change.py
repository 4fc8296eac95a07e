"""The files of a change, each with its hunks."""

import io
import os

from msgspec import Struct

from bee.diffs.records import FileDiff, HunkRecord
from bee.diffs.summarize import summarize_diff
from bee.impact.worktree import uncommitted
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.summary import Summary


class ChangedFile(Struct):
    diff: FileDiff
    hunks: list[HunkRecord] = []
    # No diff shows it: all of it is new.
    is_untracked: bool = False


def read_change(context: Context, path: str | None, *, may_be_empty: bool) -> list[ChangedFile]:
    """The diff in a file or, without one, the working tree against HEAD. Its faults become issues of the context."""
    text, untracked = uncommitted(context.root) if path is None else ("", [])
    own = Context(
        context.root,
        follow_links=context.follow_links,
        encoding=context.encoding if path else None,
        max_bytes=context.max_bytes,
        partial=context.partial or may_be_empty or path is None,
        stdin=context.take_stdin() if path in STDIN_NAMES else io.BytesIO(os.fsencode(text)),
    )
    files: dict[str, ChangedFile] = {}
    for item in summarize_diff(own, path or "-"):
        if isinstance(item, FileDiff):
            file = files.setdefault(item.path, ChangedFile(item))
            file.diff.old_path = file.diff.old_path or item.old_path
        elif isinstance(item, HunkRecord):
            files[item.path].hunks.append(item)
        elif isinstance(item, Summary):
            for issues, report in ((item.issues, context.issue), (item.warnings, context.warn)):
                for it in issues:
                    report(it.code, it.message, it.path, it.line)
    context.inputs += own.inputs if path else []
    for file in files.values():
        file.hunks.sort(key=lambda hunk: hunk.line or 0)
    return [*files.values(), *(ChangedFile(FileDiff(it, "added"), is_untracked=True) for it in untracked)]
