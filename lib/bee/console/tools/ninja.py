"""Ninja. It names a failed step before that step's output, where make does so after it."""

import re

from bee.console.lines import Block, Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.findings.result import Result

_STEP = r"\s*+\[\d+/\d+\] "
_STOPPED = r"\s*+ninja: build stopped: "
_LOOKED_AHEAD = 50


class Ninja(Reader):
    name = "ninja"
    routine = (
        rf"{_STEP}(?:Building|Linking|Compiling|Generating|Scanning|CXX|CC|AR|LINK|STAMP|ACTION) ",
        r"ninja: (?:Entering directory|no work to do)",
    )

    def __init__(self) -> None:
        super().__init__()
        # The last failed step, which waits for its output to be read.
        self._held: tuple[str, Block] | None = None

    @rule(r"\s*+FAILED: (?P<code>\[code=-?\d+\] )?(?P<target>\S+)")
    def failed(self, found: re.Match[str], lines: Lines) -> bool | None:
        follows_step = re.match(_STEP, "".join(lines.before(1)))
        ahead = (lines.peek(offset) or "" for offset in range(_LOOKED_AHEAD))
        if not (found["code"] or follows_step or any(re.match(_STOPPED, text) for text in ahead)):
            return NOT_MINE
        if not re.match(f"{_STEP}|{_STOPPED}", lines.peek() or ""):
            # The command.
            lines.take()
        self._release(echo=True)
        self._held = found["target"], lines.block()
        return None

    @rule(rf"{_STOPPED}(?P<message>.+)")
    def stopped(self, found: re.Match[str], _lines: Lines) -> None:
        is_interrupted = found["message"].startswith("interrupted")
        if is_interrupted or not self._held:
            self.run_error(Result(self.name, message=f"build stopped: {found['message']}"), echo=not is_interrupted)
        self._release(echo=True)

    @rule(r"\s*+ninja: (?:error|fatal): (?:(?P<path>[^\s:]++):(?P<line>\d+): )?(?P<message>.+)")
    def error(self, found: re.Match[str], _lines: Lines) -> None:
        result = Result(self.name, message=found["message"], file=found["path"] or "", line=found["line"] or "")
        self.run_error(result, echo=found["message"].endswith("subcommand failed"))

    def finish(self) -> None:
        self._release(echo=False)

    def _release(self, echo: bool) -> None:
        if self._held:
            self.run_error(Result(self.name, message=f"{self._held[0]} failed"), self._held[1], echo=echo)
        self._held = None


READER = Ninja
