"""uv, which wraps the causes of an error to the terminal's width."""

import re

from bee.console.lines import Lines
from bee.console.reader import Reader, rule
from bee.findings.result import Result

_FAILURES = (
    r"No solution found when resolving|Failed to (?:download and )?(?:build|download|spawn:|fetch:|parse:) `"
    r"|The build backend returned an error|The lockfile at `|No `pyproject\.toml` found|No virtual environment found"
    r"|No interpreter found for |Failed to (?:prepare distributions|install: )|Distribution `"
)
_CAUSE = r"^ +(?:[Cc]ause(?:d by)?:|[├╰]─▶) "


class Uv(Reader):
    name = "uv"
    routine = (r"(?:Resolved|Prepared|Installed|Audited|Uninstalled) \d+ packages? in \d", r" [-+] [\w.-]+==\S+")

    @rule(rf"(?:error:|  ×) ((?:{_FAILURES}).*)")
    def failure(self, found: re.Match[str], lines: Lines) -> None:
        causes = lines.take_while(rf"{_CAUSE}|  [ │]   +\S")
        said = "".join(re.sub(r"^[ │]+", " ", re.sub(_CAUSE, ": ", line)) for line in causes)
        result = Result(self.name, message=found[1].removesuffix(":") + said)
        self.run_error(result)


READER = Uv
