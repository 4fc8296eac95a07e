"""CMake's errors and warnings, and the progress lines of it and of its Makefiles."""

import re

from bee.console.lines import Lines
from bee.console.reader import Reader, level_of, rule
from bee.findings.libraries import is_library_path
from bee.findings.result import Result

_HEADING = r"(?P<indent>\s*+)CMake (?:Deprecation |Internal )?(?P<level>Error|Warning)(?: \([\w-]+\))?"
_CALL = r"\s*+(?P<path>.+):(?P<line>\d+) \(\w+\)$"
_OWN_MODULE = r"[\\/]cmake[^\\/]*[\\/]Modules[\\/](?i:Find|CMake|Fetch|External|Check|GoogleTest)"


def _paragraphs(body: list[str]) -> list[str]:
    """CMake wraps its text. A paragraph that ends with a colon goes on in the next."""
    text = re.sub(r":\n\n", ": ", "\n".join(body))
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph.strip()]


class CMake(Reader):
    name = "cmake"
    routine = (
        r"\[ *\d+%\] (?:Building|Linking|Built target|Generating) ",
        r"(?:Scanning|Consolidate compiler generated) dependencies of target ",
        r"-- (?:Detecting|Check for|Looking for|Performing Test|Found|The \w+ compiler|Installing:|Up-to-date:) ",
        r"-- (?:Configuring done|Generating done|Build files have been written)",
    )

    @rule(rf"{_HEADING}(?: (?:at|in) (?P<path>.+?)(?::(?P<line>\d+))?(?: \(\w+\))?)?:(?: (?P<message>.+))?$")
    def message(self, found: re.Match[str], lines: Lines) -> None:
        indent = found["indent"]
        said = _paragraphs([found["message"] or "", *lines.take_while(f"{indent} ", blanks=True)])
        places = [(found["path"], found["line"])]
        if lines.take_while(rf"{indent}Call Stack \(most recent call first\):$"):
            calls = (re.match(_CALL, text) for text in lines.take_while(f"{indent} "))
            places += [(call["path"], call["line"]) for call in calls if call]
        lines.take_while(rf"{indent}This (?:warning|error) is for project developers", blanks=True)
        own = [it for it in places if it[0] and not is_library_path(it[0]) and not re.search(_OWN_MODULE, it[0])]
        message = "\n".join(said[:2]) or lines.text
        if found["path"] or found["level"] == "Warning":
            self.diagnostic(level_of(found["level"]), message, *(own or places)[0])
        else:
            self.run_error(Result(self.name, message=message))

    @rule(r"\s*+(?:-- Configuring incomplete, errors occurred!|CMake Generate step failed\.)")
    def gave_up(self, _found: re.Match[str], lines: Lines) -> None:
        lines.take_while(r'\s*See also "')
        self.run_error(Result(self.name, message=lines.text.strip("- ")), echo=True)


READER = CMake
