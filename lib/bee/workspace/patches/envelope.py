"""Reading the `*** Begin Patch` format."""

import re
from collections.abc import Callable
from typing import cast

from bee.workspace.edits.replacements import Replacement, Sign
from bee.workspace.patches.steps import Add, Delete, Step, Update, malformed

BEGIN, _END, _END_OF_FILE = "*** Begin Patch", "*** End Patch", "*** End of File"
_HEADER = re.compile(r"\*\*\* (Add File|Delete File|Update File|Move to):(.*)")


def parse_envelope(lines: list[str], holds: Callable[[str, str], bool]) -> list[Step]:
    """`holds(path, text)` says whether a file has such a line: then what looks like a padded header is context."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if len(filled) < 2 or lines[filled[-1]].strip() != _END:
        raise malformed(f"the patch does not end with {_END}; it may be cut off")
    reader = _EnvelopeReader(holds)
    for index in range(filled[0] + 1, filled[-1]):
        reader.take(lines[index], index + 1)
    reader.close_section(filled[-1] + 1)
    return reader.steps


class _EnvelopeReader:
    def __init__(self, holds: Callable[[str, str], bool]) -> None:
        self.steps: list[Step] = []
        self._holds = holds
        self._added: list[str] = []
        self._blank_line: int | None = None

    def take(self, line: str, number: int) -> None:
        step = self.steps[-1] if self.steps else None
        marker = line.strip()
        header = _HEADER.fullmatch(marker)
        looks_like_context = line.startswith(" ") and (header or marker == _END_OF_FILE)
        if isinstance(step, Update) and looks_like_context and self._holds(step.path, marker):
            self._extend_update(step, line, number)
        elif header:
            self._open(header[1], header[2].strip(), number)
        elif isinstance(step, Update) and marker == _END_OF_FILE and step.hunks:
            step.hunks[-1].at_end = True
        elif isinstance(step, Update):
            self._extend_update(step, line, number)
        elif not marker:
            self._blank_line = self._blank_line or number
        elif isinstance(step, Add) and line.startswith("+") and not self._blank_line:
            self._added.append(f"{line[1:]}\n")
        elif isinstance(step, Add) and not marker.startswith("***"):
            raise malformed("each line of an added file starts with +", self._blank_line or number)
        else:
            raise malformed(f"expected *** Add File:, Delete File: or Update File:, not {marker[:60]!r}", number)

    def _open(self, kind: str, path: str, number: int) -> None:
        if not path:
            raise malformed("the path is missing", number)
        if kind != "Move to":
            self.close_section(number)
            self.steps.append(
                Add(path) if kind == "Add File" else Delete(path) if kind == "Delete File" else Update(path)
            )
            return
        step = self.steps[-1] if self.steps else None
        if not isinstance(step, Update) or step.hunks or step.new_path:
            raise malformed("*** Move to: must come right after *** Update File:", number)
        step.new_path = path

    def close_section(self, number: int) -> None:
        step = self.steps[-1] if self.steps else None
        if isinstance(step, Add):
            step.text = "".join(self._added)
        if isinstance(step, Update) and not (step.hunks and step.hunks[-1].body):
            raise malformed(f"the update of {step.path} has an empty chunk, or none", number)
        self._added, self._blank_line = [], None

    def _extend_update(self, step: Update, line: str, number: int) -> None:
        hunk = step.hunks[-1] if step.hunks else None
        if line.rstrip() == "@@" or line.startswith("@@ "):
            anchor = [line[3:]] if line[3:].strip() else []
            if hunk is None or hunk.body:
                step.hunks.append(Replacement(anchors=anchor))
            elif anchor:
                hunk.anchors += anchor
            else:
                raise malformed("the chunk before this is empty", number)
        elif not line and (hunk is None or hunk.at_end):
            return
        elif line[:1] not in " -+" or (hunk and hunk.at_end):
            raise malformed(f"expected @@, or a line that starts with a space, - or +, not {line[:60]!r}", number)
        else:
            if hunk is None:
                step.hunks.append(hunk := Replacement())
            hunk.body.append((cast(Sign, line[:1] or " "), line[1:]))
