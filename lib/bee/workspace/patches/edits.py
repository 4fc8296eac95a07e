"""Reading JSON edits."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from bee.workspace.patches.steps import Append, Replace, Step, malformed


class _Edit(Struct, forbid_unknown_fields=True):
    path: Annotated[str, Meta(min_length=1)]
    action: Literal["add", "replace"]
    new_text: str
    old_text: str | None = None


class _Edits(Struct, forbid_unknown_fields=True):
    edits: list[_Edit]
    dry_run: bool = False


def parse_edits(edits: str | Sequence[Mapping[str, Any]]) -> tuple[list[Step], bool]:
    """The steps, and whether a dry run is asked for. Text holds a list of edits, or an object with `edits`."""
    try:
        # Decoded by its types, so that reading stops at the first thing that is no edit.
        kind = list[_Edit] | _Edits
        value = msgspec.json.decode(edits, type=kind) if isinstance(edits, str) else msgspec.convert([*edits], kind)
    except (ValueError, RecursionError) as error:
        raise malformed(f"the JSON edits cannot be read: {error}") from None
    document = _Edits(value) if isinstance(value, list) else value
    steps: list[Step] = []
    for number, edit in enumerate(document.edits, 1):
        if bool(edit.old_text) != (edit.action == "replace"):
            raise malformed(f"edit {number}: replace needs old_text, and add takes none")
        steps.append(
            Replace(edit.path, edit.old_text, edit.new_text) if edit.old_text else Append(edit.path, edit.new_text)
        )
    return steps, document.dry_run
