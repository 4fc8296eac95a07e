"""mypy, also with --pretty, which wraps a message and quotes the source below it."""

import re

from bee.console.lines import Lines
from bee.console.reader import Reader, level_of, rule
from bee.findings.result import Result

_PLACE = r"((?:[A-Za-z]:)?[^\s:][^:]*+(?:(?<=\.py)|(?<=\.pyi)))(?::(\d+))?(?::(\d+))?(?::\d+:\d+)?"
_SAID = rf"{_PLACE}: (error|warning|note):(?: (.*)|$)"
_CODE = r"\[([a-z][a-z-]+)\]$"
_FOUND = r"Found \d+ errors? in \d+ files? \("
_MOST_WRAPPED = 12


def _rest_of_message(lines: Lines) -> list[str]:
    for offset in range(_MOST_WRAPPED):
        text = lines.peek(offset)
        if not text or re.match(f"{_SAID}|{_FOUND}", text):
            break
        if re.fullmatch(r" +\^~*", text):
            return lines.take(offset + 1)[:-2]
        # A message about a whole line has no excerpt.
        is_last = not (lines.peek(offset + 1) or "").startswith("    ")
        if is_last and re.search(rf"(?:^|  ){_CODE}", text) and not re.search(_CODE, lines.text):
            return lines.take(offset + 1)
    return []


class Mypy(Reader):
    name = "mypy"
    routine = (r"Success: no issues found in \d+ source files?$",)

    def __init__(self) -> None:
        super().__init__()
        self._has_errors = False

    @rule(_SAID)
    def finding(self, found: re.Match[str], lines: Lines) -> None:
        path, line, column, level, start = found.groups("")
        if level == "note" and (not line or start.startswith(("In module imported here", "... from here"))):
            return
        message = " ".join([start, *_rest_of_message(lines)])
        code = re.search(rf"(?<! ) ++{_CODE}", message)
        said = [message[: code.start()] if code else message]
        while (note := re.match(_SAID, lines.peek() or "")) and note.group(1, 2, 4) == (path, line or None, "note"):
            lines.take()
            said.append(note[5] or "")
        self._has_errors |= level == "error"
        self.diagnostic(level_of(level), "\n".join(said), path, line, column, code[1] if code else None)

    @rule(r"mypy: (?:error: )?((?:can't read file|Cannot|Can't|Missing target|unrecognized arg).*)")
    @rule(r"(There are no \.py\[i\] files in directory .*)")
    def failure(self, found: re.Match[str], _lines: Lines) -> None:
        self._has_errors = True
        self.run_error(Result(self.name, message=found[1]))

    @rule(_FOUND)
    def count(self, _found: re.Match[str], lines: Lines) -> None:
        if not self._has_errors:
            self.run_error(Result(self.name, message=lines.text), echo=True)
        self._has_errors = False


READER = Mypy
