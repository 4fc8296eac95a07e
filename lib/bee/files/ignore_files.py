"""Reading ignore files as git does, for where git cannot be asked."""

import os
import re
from contextlib import suppress
from functools import lru_cache

from bee.files.wildcards import expression_of

_compiled = lru_cache(maxsize=1 << 14)(re.compile)


class _Rules:
    """The patterns of one ignore file, which speak of paths below `base`. As in git, a character is a byte."""

    def __init__(self, base: str, content: bytes, any_case: bool) -> None:
        self._offset = len(os.path.join(base, ""))
        self._flags = re.ASCII | re.IGNORECASE if any_case else re.ASCII
        # Last first: the expression, whether it is for the whole path, only for folders, and ignores.
        self._patterns: list[tuple[str, bool, bool, bool]] = []
        for line in reversed(content.removeprefix(b"\xef\xbb\xbf").decode("latin-1").split("\n")):
            pattern = _trimmed(line.removesuffix("\r")).removeprefix("!")
            for_folders, pattern = pattern.endswith("/"), pattern.removesuffix("/")
            if pattern and not line.startswith("#"):
                # git too lets a malformed pattern match nothing.
                with suppress(ValueError):
                    expression = expression_of(pattern.removeprefix("/"))
                    self._patterns.append((expression, "/" in pattern, for_folders, not line.startswith("!")))
        # Most paths match no pattern, and one look at all of them together tells so.
        self._any_name, self._any_path = (
            re.compile("|".join(it[0] for it in self._patterns if it[1] == anchored) or "(?!)", self._flags).fullmatch
            for anchored in (False, True)
        )

    def decide(self, folder: str, names: dict[str, bool]) -> dict[str, bool]:
        """Whether it ignores each of the names of which it speaks."""
        start = _as_bytes(f"{folder[self._offset :]}/".replace(os.sep, "/").lstrip("/"))
        decided = {}
        for name, is_folder in names.items():
            own = name if name.isascii() else _as_bytes(name)
            if self._any_name(own) or self._any_path(start + own):
                for expression, anchored, for_folders, ignores in self._patterns:
                    text = start + own if anchored else own
                    if (is_folder or not for_folders) and _compiled(expression, self._flags).fullmatch(text):
                        decided[name] = ignores
                        break
        return decided


def _as_bytes(text: str) -> str:
    return os.fsencode(text).decode("latin-1")


def _trimmed(line: str) -> str:
    """Without the spaces at its end, but for one after a backslash."""
    text = line.rstrip(" ")
    return line[: len(text) + (len(text) - len(text.rstrip("\\"))) % 2]


class IgnoreFiles:
    """The `.gitignore` files from `top` down, and after them the `general` ones, the strongest first."""

    def __init__(self, top: str, general: list[str], any_case: bool = False) -> None:
        self._top, self._any_case = top, any_case
        self._general = [rules for file in general for rules in self._read(top, file)]
        self._rules: dict[str, list[_Rules]] = {}

    def _read(self, base: str, file: str) -> list[_Rules]:
        if os.path.isfile(file):
            with suppress(OSError), open(file, "rb") as rules:
                return [_Rules(base, rules.read(), self._any_case)]
        return []

    def _rules_in(self, folder: str) -> list[_Rules]:
        unread = []
        while folder not in self._rules:
            unread.append(folder)
            if folder == self._top:
                break
            folder = os.path.dirname(folder)
        rules = self._rules.get(folder, self._general)
        for folder in reversed(unread):
            file = f"{folder}{os.sep}.gitignore"
            # git follows no link that came with the tree.
            if os.access(file, os.R_OK) and not os.path.islink(file):
                rules = self._read(folder, file) + rules
            self._rules[folder] = rules
        return rules

    def matching(self, folder: str, names: dict[str, bool]) -> set[str]:
        """Those that a pattern names, whatever is said of the folders above. Each maps to whether it is a folder."""
        decided: dict[str, bool] = {}
        for rules in reversed(self._rules_in(folder)):
            decided |= rules.decide(folder, names)
        return {name for name, ignores in decided.items() if ignores}
