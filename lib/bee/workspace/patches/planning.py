"""What the steps of a patch do to the files of a plan."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from msgspec import Struct, structs

from bee.stream.problems import BeeError
from bee.workspace.changes import limits
from bee.workspace.changes.commit import Target
from bee.workspace.changes.plan import ChangePlan
from bee.workspace.changes.textfile import TextFile
from bee.workspace.edits.editing import append, replace
from bee.workspace.edits.replacements import Replacement
from bee.workspace.edits.writing import restyled
from bee.workspace.patches.locating import patched
from bee.workspace.patches.steps import Add, Append, Delete, Replace, Step, Update, malformed
from bee.workspace.paths import locate

_BOM = "\ufeff"
_GIT_HASHES = ("sha1", "sha256")


class _Result(Struct):
    """What an update gives, and what the file had when it was read."""

    step: Update
    source: Target
    content: bytes
    mode: int | None
    executable: bool
    origin: str | None
    moved: Target | None = None


def take_all(plan: ChangePlan, groups: Sequence[Sequence[Step]], force: bool) -> None:
    """Each step reads its whole file, so a patch that will come back to files too often is refused early."""
    paths = [[os.path.realpath(locate(plan.context, step.path)) for step in steps] for steps in groups]
    remaining, reread = Counter(chain.from_iterable(paths)), 0
    for steps, their_paths in zip(groups, paths, strict=True):
        for path in their_paths:
            if target := plan.targets.get(path):
                size = len(target.after or b"")
                if reread + size * remaining[path] > limits.REREAD_BYTES:
                    raise limits.too_large("the patch comes back to this file too often for its size", target.shown)
                reread += size
            remaining[path] -= 1
        _take_together(plan, steps, force)


def _take_together(plan: ChangePlan, steps: Sequence[Step], force: bool) -> None:
    """All read the files as they are, then remove, and then write."""
    results = [_result(plan, step) if isinstance(step, Update) else step for step in steps]
    for it in results:
        if isinstance(it, Delete):
            _delete(plan, it)
        elif isinstance(it, _Result) and it.step.new_path and not it.step.copies and not _stays(plan, it):
            it.moved = plan.delete(it.step.path, prunes=it.step.diff is not None)
    for it in results:
        if isinstance(it, _Result):
            _write(plan, it, force)
        elif isinstance(it, Add):
            target = plan.vacant(it.path, force)
            target.after = restyled(plan, target, it.text)
            _set_executable(target, it.executable)
        elif isinstance(it, Append):
            append(plan, it.path, it.text)
        elif isinstance(it, Replace):
            replace(plan, it.path, it.old_text, it.new_text, None)


def _stays(plan: ChangePlan, result: _Result) -> bool:
    new_path = result.step.new_path or result.step.path
    return plan.exists(new_path) and plan.target(new_path) is result.source


def _delete(plan: ChangePlan, step: Delete) -> None:
    if step.hunks is not None:
        file = _as_diff_sees_it(plan.text_of(plan.existing(step.path)), step.hunks)
        if patched(plan.context, file, step.hunks):
            raise BeeError("no-match", "the file holds more than the diff deletes; make the diff anew", file.path)
    plan.delete(step.path, prunes=step.hunks is not None)


def _result(plan: ChangePlan, step: Update) -> _Result:
    if step.diff and step.new_path and os.path.islink(os.path.join(plan.context.root, step.path)):
        from bee.workspace.patches.sections import unsupported

        raise unsupported(step.path)
    source = plan.target(step.path) if step.diff and step.diff.may_create else plan.existing(step.path)
    content = _patched(plan, source, step) if step.hunks else source.after or b""
    origin = source.origin or (source.path if source.status and not source.is_link else None)
    return _Result(step, source, content, source.mode, source.executable, origin)


def _patched(plan: ChangePlan, source: Target, step: Update) -> bytes:
    hashes = step.diff and step.diff.hashes
    is_verbatim = bool(hashes and _has_git_hash(source.after or b"", hashes[0]))
    file = plan.text_of(source)
    file = _as_diff_sees_it(file, step.hunks) if step.diff else file
    file.require_room_for("".join(line for hunk in step.hunks for line in hunk.lines("+")))
    for hunk in step.hunks:
        hunk.is_verbatim = is_verbatim
    content = file.encode(patched(plan.context, file, step.hunks))
    is_other = hashes and is_verbatim and not _has_git_hash(content, hashes[1])
    if step.diff and step.diff.is_unended:
        if is_other:
            raise malformed(f"the diff of {file.path} is cut off within a line")
        plan.context.warn("unended-line", "the diff's last line has no end; check that it was not cut off")
    elif is_other:
        message = "the result is not the file that the diff was made of; check that no hunk was cut off"
        plan.context.warn("other-result", message, file.path)
    return content


def _has_git_hash(content: bytes, digits: str) -> bool:
    blob = b"blob %d\0" % len(content) + content
    return any(hashlib.new(name, blob, usedforsecurity=False).hexdigest().startswith(digits) for name in _GIT_HASHES)


def _as_diff_sees_it(file: TextFile, hunks: list[Replacement]) -> TextFile:
    """To diff, a BOM is part of the first line. A diff that is wrong about the file's BOM leaves that as it is."""
    if not hunks or hunks[0].start:
        return file
    old = hunks[0].lines(" -")
    expects_mark = bool(old) and old[0].startswith(_BOM)
    if expects_mark and file.mark == _BOM.encode():
        return structs.replace(file, text=_BOM + file.text, mark=b"")
    if old and (expects_mark or file.mark):
        hunks[0].body = [(sign, line.removeprefix(_BOM)) for sign, line in hunks[0].body]
    return file


def _write(plan: ChangePlan, result: _Result, force: bool) -> None:
    step, target = result.step, result.source
    if step.new_path and (result.moved or step.copies):
        target = plan.vacant(step.new_path, force)
        target.mode, target.executable, target.origin = result.mode, result.executable, result.origin
        if result.moved:
            plan.note_move(result.moved, target)
    target.after = result.content
    _set_executable(target, step.executable)


def _set_executable(target: Target, executable: bool | None) -> None:
    if executable is None:
        return
    target.executable = executable
    if (mode := target.mode) is not None:
        target.mode = mode | (mode & 0o444) >> 2 if executable else mode & ~0o111
