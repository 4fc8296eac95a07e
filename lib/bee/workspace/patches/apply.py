"""Recognising a patch's form, and applying it whole or not at all."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.problems import BeeError
from bee.stream.summary import Rehearsal, no_rehearsal
from bee.workspace.changes.limits import require_patch_size
from bee.workspace.changes.plan import ChangePlan, carry_out
from bee.workspace.changes.textfile import without_end
from bee.workspace.patches.envelope import BEGIN, parse_envelope
from bee.workspace.patches.planning import take_all
from bee.workspace.patches.steps import Step, malformed
from bee.workspace.records import PatchSummary

_OPENING = re.compile(r"""(?:apply_?patch\s*)?<<-?\s*(['"]?)(?P<word>\w+)\1|(?P<fence>```+)\w*""")


def apply_patch(
    context: Context,
    patch: str | Sequence[Mapping[str, Any]],
    *,
    dry_run: bool = False,
    force: bool = False,
    if_sha256: Mapping[str, str] | None = None,
    confine: bool = False,
    rehearse: Rehearsal = no_rehearsal,
) -> Iterator[Item]:
    """Apply a `*** Begin Patch`, a unified diff or JSON edits, the last as text or as a list.

    `force` lets a new or moved file take the place of another. `if_sha256` maps paths to their hashes.
    """
    summary = PatchSummary(dry_run=dry_run)

    def apply(plan: ChangePlan) -> None:
        groups, asks_for_dry_run = _parse(plan, patch)
        summary.dry_run |= asks_for_dry_run
        if not groups:
            raise malformed("the patch changes no file")
        take_all(plan, groups, force)

    return carry_out(context, summary, apply, confine=confine, hashes=if_sha256 or {}, rehearse=rehearse)


def _parse(plan: ChangePlan, patch: str | Sequence[Mapping[str, Any]]) -> tuple[list[list[Step]], bool]:
    @cache
    def lines_of(path: str) -> set[str]:
        return {*map(str.strip, plan.text_of(plan.target(path)).lines())} if plan.exists(path) else set()

    text = ""
    if isinstance(patch, str):
        require_patch_size(len(patch), patch.count("\n"))
        text = _unwrapped(patch.removeprefix("\ufeff"))
    first = _first_line(text)
    if not isinstance(patch, str) or re.match(r"\{|\[\s*(?:$|[{\]])", first):
        from bee.workspace.patches.edits import parse_edits

        steps, asks_for_dry_run = parse_edits(text if isinstance(patch, str) else patch)
        return [[step] for step in steps], asks_for_dry_run
    if not first:
        raise BeeError("empty-input", "the patch is empty: the upstream may have died")
    if "\r" in first and text.find("\n") in (-1, len(text) - 1):
        raise malformed("the patch's lines end in CR alone; save it with LF or CRLF")
    if first == BEGIN:
        steps = parse_envelope([*map(without_end, _lines(text))], lambda path, line: line in lines_of(path))
        return [[step] for step in steps], False
    if not re.search("(?m)^(?:diff --git |--- )", text):
        raise malformed(f"expected {BEGIN} on the first line, a unified diff or JSON edits")
    from bee.workspace.patches.unified import parse_unified

    return parse_unified(text, plan.exists, plan.context.warn), False


def _lines(text: str) -> list[str]:
    return re.findall("[^\n]*\n|[^\n]+", text)


def _first_line(text: str) -> str:
    found = re.search(r"\S[^\n]*", text)
    return found[0].rstrip() if found else ""


def _unwrapped(text: str) -> str:
    """Without the here-document or the code fence around it. The other lines keep their numbers."""
    if opening := _OPENING.fullmatch(first := _first_line(text)):
        before, _, rest = text.partition(first)
        inside, end, last = rest.rstrip().rpartition("\n")
        if end and last.strip() == (opening["word"] or opening["fence"]):
            return before + inside + end
    return text
