"""Ruff, and flake8, whose lines Ruff's concise form copies. Black's check is worded as Ruff's older one was."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.findings.result import Result

_PATH = r"(?P<path>(?:[A-Za-z]:)?[^\s:][^:]*+(?:(?<=\.py)|(?<=\.pyi)|(?<=\.ipynb)|(?<=\.toml)|(?<=\.md)))"
_PLACE = r"(?:(?P<cell>cell \d+):)?(?P<line>\d+):(?P<column>\d+)"
# A rule has a code, or in preview a name.
_SAID = (
    r"(?:(?P<code>[A-Z]{1,5}\d{3,4})|(?P<name>SyntaxError|(?!(?:error|warning|note|info):)[a-z][a-z\d-]*+):)"
    r" (?:\[\*\] )?(?P<message>.+)"
)
_ONE_LINE = rf"(?:::error title=[Rr]uff.*?::)?{_PATH}:{_PLACE}: {_SAID}"
_EXCERPT = r" *\d* *\|| *\d+ [-+]| +[-+](?: |$)| *(?:= )?(?:help|info|note): | *(?:\.\.\.|:::|-->)|ℹ "
_FOUND = r"Found \d+ errors?(?: \(\d+ fixed, \d+ remaining\))?\.$"
# The findings of one run are no further apart than this.
_NEAR = 50


class Ruff(Reader):
    name = "ruff"
    routine = (r"All checks passed!$", r"\d+ files? (?:already formatted|left unchanged)")

    def __init__(self) -> None:
        super().__init__()
        self._last_line = self._last_alike = -_NEAR

    def _follows_finding(self) -> bool:
        return self.lines.number - self._last_line < _NEAR

    def _report(self, path: str, place: re.Match[str], said: re.Match[str]) -> None:
        message, line = said["message"].replace("%0A", "\n"), place["line"]
        if place["cell"]:
            # The line is not the file's.
            message, line = f"{message} ({place['cell']}, line {line})", None
        self._last_line = max(self.lines.taken)
        self.diagnostic("error", message, path, line, line and place["column"], said["code"] or said["name"])

    @rule(_ONE_LINE)
    def concise(self, found: re.Match[str], lines: Lines) -> bool | None:
        if found["path"].endswith(".md"):
            return NOT_MINE
        if lines.number - self._last_alike >= _NEAR:
            self.name = "ruff" if _is_ruffs(lines) else "flake8"
        self._last_alike = lines.number
        if found["name"] and self.name != "ruff" and not (found["name"] == "SyntaxError" or "`" in lines.text):
            return NOT_MINE
        if re.match(r" +\|$", lines.peek() or ""):
            lines.take_while(_EXCERPT)
        elif re.match(r"\s*\^$", lines.peek(1) or ""):
            lines.take(2)
        self._report(found["path"], found, found)
        return None

    @rule(rf" *--> {_PATH}:{_PLACE}$")
    def full(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not (said := re.match(_SAID, "".join(lines.take_before(1)))):
            return NOT_MINE
        self.name = "ruff"
        lines.take_while(_EXCERPT)
        self._report(found["path"], found, said)
        return None

    @rule(r"(\S+\.(?:pyi?|ipynb)):$")
    def grouped(self, found: re.Match[str], lines: Lines) -> bool | None:
        rows = re.compile(rf" +{_PLACE} +{_SAID}").match
        if not rows(lines.peek() or ""):
            return NOT_MINE
        self.name = "ruff"
        while row := rows(lines.peek() or ""):
            lines.take()
            self._report(found[1], row, row)
        return None

    @rule(r" *(\d+)\t([A-Z]+\d+)? *\t(?:\[.\] )?([a-z][a-z\d-]+)$")
    def statistics(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not (found[2] or "syntax" in found[3]):
            return NOT_MINE
        self.name, self._last_line = "ruff", lines.number
        self.diagnostic("error", f"{found[3]}: {found[1]} found", rule=found[2])
        return None

    @rule(r"(?:(Would reformat:)|would reformat) (.+)")
    def unformatted(self, found: re.Match[str], lines: Lines) -> None:
        self.name, self._last_line = "ruff" if found[1] else "black", lines.number
        self.diagnostic("error", "File would be reformatted", found[2], rule="unformatted")

    @rule(r"error: Failed to parse (\S+?):(\d+):(\d+): (.+)")
    def unparsed(self, found: re.Match[str], _lines: Lines) -> bool | None:
        if not found[1].endswith((".py", ".pyi")):
            return NOT_MINE
        self.name = "ruff"
        self.diagnostic("error", f"SyntaxError: {found[4]}", found[1], found[2], found[3], "E999")
        return None

    @rule(r"\d+ files? would be reformatted|Would fix \d+ errors?")
    def would_change(self, _found: re.Match[str], lines: Lines) -> None:
        """With --diff nothing else says that it fails."""
        if not self._follows_finding():
            self.run_error(Result(self.name, message=lines.text), echo=True)

    @rule(rf"{_FOUND}|\[\*\] \d+ fixable with |No fixes available \(|\d+ +[A-Z]+\d{{3}} ")
    def closing(self, _found: re.Match[str], _lines: Lines) -> bool | None:
        return None if self._follows_finding() else NOT_MINE

    @rule(r"ruff failed$")
    def failed(self, _found: re.Match[str], lines: Lines) -> None:
        said = [line.strip().removeprefix("Cause: ") for line in lines.take_while(r" +Cause: ")]
        if lines.take_while(r" *\d* \|"):
            said += lines.take()
        self.name = "ruff"
        self.run_error(Result(self.name, message=": ".join(said[-3:]) or lines.text))


def _is_ruffs(lines: Lines) -> bool:
    """flake8 prints no count in words."""
    if re.search(r"^::|\[\*\]|`", lines.text):
        return True
    rest = (lines.peek(offset) or "" for offset in range(100))
    after = next((text for text in rest if not re.match(_ONE_LINE, text)), "")
    return re.match(rf"{_FOUND}| +\|$", after) is not None


READER = Ruff
