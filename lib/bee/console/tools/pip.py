"""pip. What a build printed is left to the readers of compilers and traces."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.findings.result import Result

_FAILURES = (
    r"Could not (?:open (?:requirements|constraint) file|install packages due to|install requirement)"
    r"|Invalid requirement: "
    r"|Package '\S+' requires a different Python|THESE PACKAGES DO NOT MATCH|Hashes are required in"
    r"|\S+ is not a (?:supported wheel|valid (?:wheel filename|editable requirement))|Directory .* is not installable"
    r"|\S+ does not appear to be a Python project|Cannot uninstall |You must give at least one requirement"
    r"|In --require-hashes|Double requirement given|HTTP error \d+ while getting|Could not find an activated virtualenv"
    r"|Can not perform a '--user' install|File \"setup\.py\".* not found|Project .* has a 'pyproject\.toml' and"
)
_ECHOES = (
    r"ERROR: (?:Could not build wheels for|Failed to build (?:installable wheels|one or more wheels|')"
    r"|Command (?:errored out with exit status \d+: |\".*\" failed with error)|ResolutionImpossible"
    r"|No matching distribution found for )"
    r"|Command \"?.*(?:setup\.py|setuptools).* failed with error code \d|No matching distribution found for "
)
_DETAILS = r" *(?:[×│]|╰─>|note: |hint: )"
_TELLS = r"(?i)error\b|not found|cannot|required"


class Pip(Reader):
    name = "pip"
    routine = (
        r" *(?:Collecting \S|Requirement already (?:satisfied|up-to-date)|Using cached \S|Downloading \S+ \(\d)",
        r" *(?:Installing collected packages|Successfully (?:installed|built|uninstalled)|Found existing installation)",
        r" +(?:Created wheel for|Stored in directory|Attempting uninstall|Uninstalling \S+:$|━+ \d)",
        r" +(?:Building (?:wheel|editable)|Preparing|Getting req|Installing build).*(?:started|done'?)$",
    )

    def __init__(self) -> None:
        super().__init__()
        self._has_told = False

    def _fail(self, message: str, *, echo: bool = False) -> None:
        """pip says up to four times that one build failed."""
        if not (echo and self._has_told):
            self.run_error(Result(self.name, message=message), echo=echo)
        self._has_told = True

    @rule(rf"ERROR: ((?:{_FAILURES}).*)")
    def failure(self, found: re.Match[str], lines: Lines) -> None:
        self._fail("\n".join([found[1], *lines.take_while(r"    |Hint: ")]))

    @rule(r"(?:ERROR: |  )(Could not find a version that satisfies the requirement .*?)(?: \(from versions: (.*)\))?$")
    def no_version(self, found: re.Match[str], _lines: Lines) -> None:
        versions = (found[2] or "none").split(", ")
        self._fail(f"{found[1]} ({'newest' if versions != ['none'] else 'versions'}: {', '.join(versions[-3:])})")

    @rule(r"ERROR: (Cannot install .*) because these package versions have conflicting dependencies")
    def conflict(self, found: re.Match[str], lines: Lines) -> None:
        advice = r"    |The conflict is caused by|Additionally, |To fix this|\d\. "
        said = "\n".join(lines.take_while(advice, blanks=True)).partition("caused by:\n")[2].partition("\n\n")[0]
        self._fail(": ".join(filter(None, [found[1], "; ".join(line.strip() for line in said.split("\n"))])))

    @rule(r"ERROR: pip's dependency resolver does not currently take into account")
    def installed_anyway(self, _found: re.Match[str], lines: Lines) -> None:
        for text in lines.take_while(r"\S+ \S+ requires "):
            self.diagnostic("warning", text)

    @rule(r"( *)error: ([a-z]+(?:-[a-z]+)+)$")
    def boxed(self, found: re.Match[str], lines: Lines) -> bool | None:
        if not (lines.peek(1) or "").lstrip().startswith("× "):
            return NOT_MINE
        said = [*lines.take(2), *lines.take_while(_DETAILS, blanks=True)]
        if not said[-1].endswith("lines of output]"):
            said += lines.take_while(rf"    |{_DETAILS}", blanks=True)
        headline = said[1].lstrip().removeprefix("× ")
        if not re.search("subprocess|-failed|failed-|-failure", found[2]):
            self._fail(f"{found[2]}: {headline}")
        elif not found[1] and not said[-1].endswith("lines of output]"):
            self._fail(headline, echo=True)
        return None

    @rule(r" +\[end of output\]$")
    def end_of_output(self, _found: re.Match[str], lines: Lines) -> None:
        told = [line.strip() for line in lines.before(40) if re.search(_TELLS, line)]
        errors = [line for line in told if re.match(r"(?i)(?:fatal )?error", line)]
        lines.take_while(_DETAILS, blanks=True)
        self._fail((errors or told or ["a package's build failed"])[-1], echo=True)

    @rule(_ECHOES)
    def echo(self, _found: re.Match[str], lines: Lines) -> None:
        self._fail(lines.text.removeprefix("ERROR: "), echo=True)


READER = Pip
