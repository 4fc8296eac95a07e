"""javac, alone or under Gradle and Ant."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, level_of, rule
from bee.console.tools._jvm import compiler_message
from bee.findings.result import Result

# Gradle before 4.7 leaves its task's name open on the line, and Ant names the task on each.
_TASK = r"(?::[\w:-]+(?=/)| +\[javac\] )?"
_DIAGNOSTIC = rf"{_TASK}((?:[A-Za-z]:)?[^\s:][^:]*+)(?<=\.java):(\d+): (error|warning): (.+)"
_CARET = r"\s*\^$"
# The source line, and the lines of a message that come before it.
_BEFORE_CARET = 4


class Javac(Reader):
    name = "javac"

    def __init__(self) -> None:
        super().__init__()
        self._has_spoken = False

    @rule(_DIAGNOSTIC)
    def finding(self, found: re.Match[str], lines: Lines) -> None:
        def ahead(offset: int) -> str:
            return re.sub(r"^ +\[javac\] ?", "", lines.peek(offset) or "")

        indent = r" +\[javac\]  " if "[javac]" in lines.text else r"\s"
        caret = next((at for at in range(_BEFORE_CARET) if re.match(_CARET, ahead(at))), None)
        if caret is not None and not any(re.match(_DIAGNOSTIC, lines.peek(at) or "") for at in range(caret)):
            lines.take(caret + 1)
        details = [re.sub(r"^ +\[javac\]", "", line) for line in lines.take_while(indent)]
        name, message = compiler_message(found[4], details)
        self.diagnostic(level_of(found[3]), message, found[1], found[2], rule=name)
        self._has_spoken = True

    @rule(r"error: (?:warnings found and -Werror specified|compilation failed)$")
    def verdict(self, _found: re.Match[str], lines: Lines) -> None:
        self.run_error(Result(self.name, message=lines.text.removeprefix("error: ")), echo=True)

    @rule(
        r"(?:error|javac): ((?:invalid (?:flag|source release|target release)|file not found|module not found): .+"
        r"|release version \d+ not supported|no source files|Source option \d+ is no longer supported.*)"
    )
    def usage(self, found: re.Match[str], lines: Lines) -> None:
        lines.take_while(r"Usage: javac |use --?help for ")
        self.run_error(Result(self.name, message=found[1]))

    @rule(r"\d+ (?:error|warning)s?$")
    @rule(r"Note: (?:Some (?:input files|messages) |Recompile with -X|\S+\.java uses )")
    def closing(self, _found: re.Match[str], _lines: Lines) -> bool | None:
        return None if self._has_spoken else NOT_MINE


READER = Javac
