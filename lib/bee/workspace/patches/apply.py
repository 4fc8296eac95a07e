"""Recognising a patch's form, and applying it whole or not at all."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bee.budget.output import Output
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import BeeError
from bee.stream.units import split_lines
from bee.workspace.changes import Plan, carry_out
from bee.workspace.commit import Target
from bee.workspace.editing import append, replace
from bee.workspace.patches.envelope import BEGIN, parse_envelope
from bee.workspace.patches.locating import patched
from bee.workspace.patches.steps import Add, Append, Delete, Replace, Step, Update, malformed
from bee.workspace.records import PatchSummary
from bee.workspace.textfile import without_end
from bee.workspace.writing import restyled

_OPENING = re.compile(r"""(?:apply_?patch\s*)?<<-?\s*(['"]?)(?P<word>\w+)\1|(?P<fence>```+)\w*""")


def apply_patch(
    context: Context,
    patch: str | Sequence[Mapping[str, Any]],
    *,
    dry_run: bool = False,
    force: bool = False,
    if_sha256: Mapping[str, str] | None = None,
    confine: bool = False,
    output: Output | None = None,
) -> Iterator[Item]:
    """Apply a `*** Begin Patch`, a unified diff or JSON edits, the last as text or as a list.

    `force` lets a new or moved file take the place of another. `if_sha256` maps paths to their hashes.
    """
    summary = PatchSummary(dry_run=dry_run)

    def apply(plan: Plan) -> None:
        steps, asks_for_dry_run = _parse(plan, patch)
        summary.dry_run |= asks_for_dry_run
        if not steps:
            raise malformed("the patch changes no file")
        for step in steps:
            _take(plan, step, force)

    return carry_out(context, summary, apply, confine=confine, hashes=if_sha256 or {}, output=output)


def _parse(plan: Plan, patch: str | Sequence[Mapping[str, Any]]) -> tuple[list[Step], bool]:
    def holds(path: str, text: str) -> bool:
        return plan.exists(path) and text in map(str.strip, plan.text_of(plan.target(path)).text.split("\n"))

    lines = _unwrapped(split_lines(patch.removeprefix("\ufeff"))) if isinstance(patch, str) else []
    first = next(filter(None, map(str.strip, lines)), "")
    if not isinstance(patch, str) or re.match(r"\{|\[\s*(?:$|[{\]])", first):
        from bee.workspace.patches.edits import parse_edits

        return parse_edits("".join(lines) if isinstance(patch, str) else patch)
    if not first:
        raise BeeError("empty-input", "the patch is empty: the upstream may have died")
    if len(lines) == 1 and "\r" in first:
        raise malformed("the patch's lines end in CR alone; save it with LF or CRLF")
    if first == BEGIN:
        return parse_envelope([*map(without_end, lines)], holds), False
    if not any(line.startswith(("diff --git ", "--- ")) for line in lines):
        raise malformed(f"expected {BEGIN} on the first line, a unified diff or JSON edits")
    from bee.workspace.patches.unified import parse_unified

    if lines[-1].startswith("+") and not lines[-1].endswith("\n"):
        plan.context.warn("unended-line", "the diff stops within an added line; check that it was not cut off")
    return parse_unified(lines, plan.exists), False


def _unwrapped(lines: list[str]) -> list[str]:
    """Without the here-document or the code fence around it. The other lines keep their numbers."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    opening = _OPENING.fullmatch(lines[filled[0]].strip()) if len(filled) > 1 else None
    if opening and lines[filled[-1]].strip() == (opening["word"] or opening["fence"]):
        return [line[len(without_end(line)) :] for line in lines[: filled[0] + 1]] + lines[filled[0] + 1 : filled[-1]]
    return lines


def _take(plan: Plan, step: Step, force: bool) -> None:
    if isinstance(step, Add):
        target = plan.vacant(step.path, force)
        target.after = restyled(plan, target, step.text)
        _set_executable(target, step.executable)
    elif isinstance(step, Delete):
        if step.hunks is not None:
            file = plan.text_of(plan.existing(step.path))
            if patched(plan.context, file, step.hunks):
                raise BeeError("no-match", "the file holds more than the diff deletes; make the diff anew", file.path)
        plan.delete(step.path)
    elif isinstance(step, Append):
        append(plan, step.path, step.text)
    elif isinstance(step, Replace):
        replace(plan, step.path, step.old_text, step.new_text, None)
    else:
        _update(plan, step, force)


def _update(plan: Plan, step: Update, force: bool) -> None:
    target = plan.existing(step.path)
    if step.new_path and step.copies:
        # git writes a copy against the original as it was before the whole diff.
        original, target = target, plan.vacant(step.new_path, force)
        target.after, target.mode = original.before, original.mode
    if step.hunks:
        file = plan.text_of(target)
        for hunk in step.hunks:
            file.require_room_for("".join(hunk.lines("+")))
        content = file.encode(patched(plan.context, file, step.hunks))
    else:
        content = target.after or b""
    if step.new_path and not step.copies:
        plan.move(step.path, step.new_path, force)
        target = plan.target(step.new_path)
    target.after = content
    _set_executable(target, step.executable)


def _set_executable(target: Target, executable: bool | None) -> None:
    if executable is not None:
        mode = 0o644 if target.mode is None else target.mode
        target.mode = mode | (mode & 0o444) >> 2 if executable else mode & ~0o111
