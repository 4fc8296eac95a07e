"""`--diff`: only the diagnostics on the lines that a diff adds or changes."""

import os
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from bee.diffs.changes import read_changes
from bee.files.paths import PathsByEnding, endings_of, forward, is_absolute
from bee.findings.records import Diagnostic
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.problems import UsageError
from bee.stream.units import counted


class ChangedLines:
    """In doubt a diagnostic is kept: one without a place, or all of them if the diff cannot be read."""

    def __init__(self, context: Context, diff: str, inputs: Sequence[str]) -> None:
        if diff in STDIN_NAMES and any(path in STDIN_NAMES for path in inputs or ["-"]):
            raise UsageError("standard input is used twice; name a file for the log or for --diff")
        self.left_out = self._errors_left_out = 0
        self._context = context
        changes = read_changes(context, diff)
        self._is_read = changes is not None
        # None for a file whose changed lines the diff does not show.
        self._lines = {path: sorted(it) if isinstance(it, set) else None for path, it in (changes or {}).items()}
        self._by_ending = PathsByEnding(self._lines)
        self._in_lower_case = {path.lower(): path for path in self._lines}
        self._files = lru_cache(maxsize=4096)(self._changed_files)

    def keeps(self, diagnostic: Diagnostic) -> bool:
        """Counts those that it does not."""
        if not self._is_read or not diagnostic.path:
            return True
        if any(_touches(self._lines[path], diagnostic) for path in self._files(diagnostic.path)):
            return True
        self.left_out += 1
        self._errors_left_out += diagnostic.level == "error"
        return False

    def _changed_files(self, path: str) -> list[str]:
        """A tool names a file from the folder that it ran in, which may be on another machine."""
        if path in self._lines:
            return [path]
        folders = [it for it, lines in self._lines.items() if lines is None and path.startswith(f"{it}/")]
        is_here = not is_absolute(path) and os.path.isfile(os.path.join(self._context.root, path))
        if folders or is_here:
            return folders
        for ending in endings_of(path):
            # Windows paths are the same in any case.
            found = self._in_lower_case.get(ending.lower()) if path[1:2] == ":" else ending
            if found and found in self._lines:
                return [found]
        return self._by_ending.ending_with(re.sub(r"^(?:\.\./)+", "", forward(path)))

    def warn_of_errors(self) -> None:
        if self._errors_left_out:
            what = counted(self._errors_left_out, "error")
            self._context.warn(
                "outside-diff", f"left out {what} on other lines, which the change may still have caused"
            )


def _touches(lines: list[int] | None, diagnostic: Diagnostic) -> bool:
    if lines is None or diagnostic.line is None:
        return True
    return bisect_left(lines, diagnostic.line) < bisect_left(lines, (diagnostic.end_line or diagnostic.line) + 1)
