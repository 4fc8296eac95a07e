"""`go build`, `go vet`, the linters that print as they do, and the go command's own errors."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._go import COMPILER_LINE, compiler_error
from bee.findings.result import Result

# The go command marks neither its errors nor most of its notices.
_NOTICE = (
    r"go: (?:(?:downloading|finding|found|extracting|added|upgraded|downgraded|removed|creating|copying|converting"
    r"|ignoring|trying|accepting|unlinking|disabling|writing stat|using|to add module|to switch to)\b|warning:"
    r"|no (?:module )?dependencies to |.*(?:; switching to go| is deprecated| upgrade => |\) => ))"
)
_CONTINUED = r"\t|        \S"


class GoBuild(Reader):
    name = "go"
    routine = (_NOTICE,)

    @rule(r"# \[?[\w.~/-]++(?: \[\S+\]|\])?$")
    def heading(self, _found: re.Match[str], lines: Lines) -> bool | None:
        return bool(re.match(rf"{COMPILER_LINE}|# \[\S+\]$|package \S+$", lines.peek() or ""))

    @rule(COMPILER_LINE)
    def placed(self, found: re.Match[str], lines: Lines) -> bool | None:
        # Without a column it is as likely a line of the log package, unless a package's heading was taken above it.
        if not found["column"] and (lines.before(1) or lines.number == 1):
            return NOT_MINE
        if re.fullmatch(r"\s*\^", lines.peek(1) or ""):
            # golangci-lint's excerpt.
            lines.take(2)
        more = lines.take_while(_CONTINUED)
        if not found["message"].startswith("too many errors"):
            compiler_error(self, found, more)
        return None

    @rule(r"package [\w.~/-]++$")
    def import_chain(self, _found: re.Match[str], lines: Lines) -> bool | None:
        chain = lines.take_while(r"\s+imports \S")
        if not chain or ": " not in chain[-1]:
            return NOT_MINE
        last, _, problem = chain[-1].partition(": ")
        said = " ".join(text.strip() for text in [lines.text, *chain[:-1], last])
        self.run_error(Result(self.name, message=f"{problem}: {said.removeprefix('package ')}"))
        return None

    @rule(rf"(?!{_NOTICE})go(?: build| get| install| run| mod [a-z]+)?: [a-zA-Z./-]\S*+ \S")
    @rule(r"(?:no Go files in|build constraints exclude all Go files in|can't load package:) \S")
    @rule(r"found packages \S+ \(\S+\.go\) and |package \S+ is not in (?:std|GOROOT) |stat \S+: directory not found$")
    @rule(r"cgo: [a-zA-Z]|\S++ (?:function main is undeclared in|relocation target \S+ not defined)")
    @rule(r"pattern \S+: (?:directory prefix|lstat|no matching files)|no required module provides package ")
    def command_error(self, _found: re.Match[str], lines: Lines) -> None:
        more = lines.take_while(rf"{_CONTINUED}|go\.(?:mod|work):\d")
        self.run_error(
            Result(self.name, message=" ".join(text.strip() for text in [lines.text, *more]).removeprefix("go: "))
        )


READER = GoBuild
