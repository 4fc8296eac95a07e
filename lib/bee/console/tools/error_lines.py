"""Any program's line that starts with `error: ` or `fatal: `."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.findings.result import Result

_FRAME = r"\s+at \S.*(?::\d+|\))(?: \{)?$|Traceback \(most recent"
_REPEATS_EXIT_CODE = (
    r"(?:completed|failed|exited) with (?:exit )?(?:code |status )?\d|returned (?:non-zero )?exit (?:code|status)"
    r"|did not complete successfully|Job failed: exit|executor failed running"
)
# JavaScript's plain `Error` may have a message of several lines.
_LINES_TO_STACK = 20


class ErrorLines(Reader):
    is_fallback = True

    @rule(r"(?P<word>[Ee]rror|ERROR|[Ff]atal(?: error)?|FATAL(?: ERROR)?|E): +(?P<message>.+)")
    @rule(r"(?P<word>##\[error\]|::error(?: [^:]*+)?::|#\d+ ERROR: )(?P<message>.+)")
    def error(self, found: re.Match[str], lines: Lines) -> bool | None:
        message = found["message"]
        ahead = (lines.peek(offset) or "" for offset in range(_LINES_TO_STACK if found["word"] == "Error" else 1))
        heads_trace = any(re.match(_FRAME, text) for text in ahead)
        if heads_trace or re.fullmatch(r"[\d.]+%?|(?i:none|null|nil|false|<nil>)|Coverage failure: .*", message):
            return NOT_MINE
        if message.endswith(":"):
            message = "\n".join([message, *map(str.strip, lines.take_while(r"\s"))])
        self.run_error(Result(message=message), echo=bool(re.search(_REPEATS_EXIT_CODE, message)))
        return None


READER = ErrorLines
