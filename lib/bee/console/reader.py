"""What a reader of one tool's output is, and what it can report."""

import re
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from msgspec import Struct

from bee.console.lines import Block, Lines, clean
from bee.findings.records import Diagnostic, SarifLevel
from bee.findings.result import Result

# What a rule returns if the line is not its tool's after all. Its lines and its reports are then dropped.
NOT_MINE = False

Handler = Callable[[Any, Any, Lines], bool | None]
H = TypeVar("H", bound=Handler)
Kind = Literal["test", "run-error", "exception", "diagnostic"]

_LEVELS: dict[str, SarifLevel] = {"w": "warning", "n": "note", "i": "note", "h": "note", "s": "note", "r": "note"}


class Rule(Struct, frozen=True):
    pattern: str
    handler: Handler


class Told(Struct, omit_defaults=True):
    """One finding on its way to the account."""

    kind: Kind
    block: Block
    result: Result | None = None
    diagnostic: Diagnostic | None = None
    # Whether it fails the run.
    fails: bool = True
    # Whether it only says that something before it failed.
    echo: bool = False
    # For an echo, the lines above it that no reader took; for an exception, the one that may have logged it.
    above: Block | None = None
    is_fallback: bool = False
    follows: bool = False


class Begun(Struct):
    line: int
    sure: bool
    anew: bool


class Ended(Struct):
    block: Block
    passed: int | None
    failed: int | None
    skipped: int | None
    ok: bool
    has_tests: bool = True


class StoppedEarly(Struct):
    pass


Report = Told | Begun | Ended | StoppedEarly


def rule(pattern: str) -> Callable[[H], H]:
    """Call this method with the match and the `Lines`, for each line that starts with the pattern.

    The pattern is first tried on the line with 0 for every digit. So write `\\d` for any digit, and use no flag other
    than `(?i:...)`. Keep it linear, and give it a literal part, by which `make generate` lets it skip most lines.
    """

    def mark(handler: H) -> H:
        handler.__dict__.setdefault("patterns", []).append(pattern)
        return handler

    return mark


def level_of(word: str) -> SarifLevel:
    """Warning; note, info, hint, help, style or remark; and any other word is an error."""
    is_grave = word.lower().startswith(("severe", "internal", "sorry"))
    return "error" if is_grave else _LEVELS.get(word[:1].lower(), "error")


class Reader:
    """One instance reads one lane of a log, so it may keep what it has seen. That must not grow with the log."""

    # The tool, as the summary names it. A reader of several may set it on the instance before it reports.
    name = ""
    # A reader of what many tools print, such as traces. It is asked last.
    is_fallback = False
    # Patterns, as for `rule`, of lines that the tool prints when all is well. They are only counted.
    routine: tuple[str, ...] = ()

    def __init__(self) -> None:
        self.reports: list[Report] = []
        self.lines: Lines

    @classmethod
    def rules(cls) -> list[Rule]:
        return [Rule(pattern, it) for it in vars(cls).values() for pattern in getattr(it, "patterns", ())]

    def finish(self) -> None:
        """The log has ended. Report, each with its block, what was held back."""

    def begin(self) -> None:
        """A test run starts here. One that never gets its totals makes the answer incomplete."""
        self.reports.append(Begun(self.lines.number, sure=True, anew=True))

    def running(self, *, sure: bool = False) -> None:
        """A run is going on, of a tool that prints no start. If `sure`, its totals must follow as after `begin`."""
        self.reports.append(Begun(self.lines.number, sure, anew=False))

    def totals(
        self,
        passed: int | None,
        failed: int | None,
        skipped: int | None = None,
        *,
        ok: bool = True,
        block: Block | None = None,
    ) -> None:
        """The run ends, with the runner's own figures or None. `ok` is false if it failed whatever they say.

        What other readers found during a run that passed is noise.
        """
        if passed is not None and passed < 0:
            # Reckoned from figures that contradict each other.
            passed, ok = None, False
        self.reports.append(Ended(block or self.lines.block(), passed, failed, skipped, ok and not failed))

    def stopped_early(self) -> None:
        """The runner gave up at a failure, so tests that did not run may fail too."""
        self.reports.append(StoppedEarly())

    def end(self, *, ok: bool) -> None:
        """A build ends. It has no figures, and leaves those of the test runs in it as they are."""
        self.reports.append(Ended(self.lines.block(), None, None, None, ok, has_tests=False))

    def test(self, result: Result, block: Block | None = None) -> None:
        """A failed test. Give all that the tool says of it as `trace`, and `message` unless the trace ends with it."""
        self._tell("test", block, result=result, fails=result.outcome in ("failed", "unknown"))

    def run_error(self, result: Result, block: Block | None = None, *, echo: bool = False) -> None:
        """A failure that is no test's and no source line's. An `echo` only says that something before it failed."""
        above = self.lines.above(8) if echo else None
        if above:
            said = ((line, clean(line[1].encode())[1]) for line in above.lines)
            above.lines = [line for line, text in said if text and not any(re.match(it, text) for it in self.routine)]
        self._tell("run-error", block, result=result, echo=echo, above=above)

    def exception(self, result: Result, block: Block | None = None, *, handled: bool = False) -> None:
        """An exception or a crash. It is `handled` if the program logged it as no more than a warning."""
        above = self.lines.above(1) if block is None or block.first in self.lines.taken else None
        self._tell("exception", block, result=result, fails=not handled, above=above)

    def diagnostic(
        self,
        level: SarifLevel,
        message: str,
        path: str | None = None,
        line: int | str | None = None,
        column: int | str | None = None,
        rule: str | None = None,
        *,
        block: Block | None = None,
        fails: bool = False,
        follows: bool = False,
    ) -> None:
        """The message's first line must stand alone, and tell one cause from another. An error always `fails`.

        One that probably `follows` from an earlier error comes after all first errors.
        """
        record = Diagnostic(rule or None, level, message.strip(), path or None, _counted_from_1(line))
        record.column = _counted_from_1(column)
        self._tell("diagnostic", block, diagnostic=record, fails=fails or level == "error", follows=follows)

    def _tell(self, kind: Kind, block: Block | None, **fields: Any) -> None:
        self.reports.append(Told(kind, block or self.lines.block(), is_fallback=self.is_fallback, **fields))


def _counted_from_1(number: int | str | None) -> int | None:
    return int(str(number)) or None if str(number).isdecimal() and len(str(number)) < 10 else None
