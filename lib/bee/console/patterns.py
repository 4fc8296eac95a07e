"""Readers that are data: a TOML file of patterns, Bee's own or a user's."""

import os
import re
import time
import tomllib
from collections.abc import Callable
from functools import cache
from typing import Any, Literal

import msgspec
from msgspec import Struct

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, Rule, level_of
from bee.findings.records import SarifLevel
from bee.findings.result import Result
from bee.stream.problems import BeeError

FORMAT_VERSION = 1
_GROUPS = {"path", "line", "column", "level", "rule", "message", "name", "class", "passed", "failed", "skipped"}
# A user's patterns may take this long in all, and a little more for each line.
_SECONDS, _SECONDS_A_CALL = 2.0, 0.0002

Matcher = Callable[[str], Any]


class LinePattern(Struct, forbid_unknown_fields=True):
    pattern: str
    kind: Literal["diagnostic", "test", "exception", "run-error", "echo", "heading", "start", "totals", "skip"] = (
        "diagnostic"
    )
    # The lines after it that belong to it. Their groups fill those that are still empty, and add to the message.
    continues: str | None = None
    level: SarifLevel = "error"
    # Whether the tool fails on it though it is no error.
    fails: bool = False


class PatternFile(Struct, forbid_unknown_fields=True):
    line: list[LinePattern]
    # The file's own by default; empty for patterns that fit many tools.
    name: str | None = None
    version: int = FORMAT_VERSION
    fallback: bool = False
    routine: list[str] = []


class _Stopwatch:
    """The time that one user's file has left."""

    def __init__(self, path: str) -> None:
        self._path, self._left = path, _SECONDS

    def matcher(self, pattern: str) -> Matcher:
        import regex

        try:
            compiled = regex.compile(pattern)
        except regex.error as error:
            raise ValueError(f"{pattern!r} is no regular expression ({error})") from None
        if unknown := sorted(set(compiled.groupindex) - _GROUPS):
            raise ValueError(f"no group can be named {unknown[0]}; the names are {', '.join(sorted(_GROUPS))}")

        def match(text: str) -> Any:
            start = time.process_time()
            try:
                return compiled.match(text, timeout=max(min(self._left, _SECONDS), 0))
            except TimeoutError:
                raise BeeError(
                    "pattern-timeout", "a pattern took too long; avoid nested repetition", self._path
                ) from None
            finally:
                self._left += _SECONDS_A_CALL - (time.process_time() - start)

        return match


class PatternReader(Reader):
    """Each file gets a subclass."""

    file: PatternFile
    # For a user's file, each pattern under its timeout.
    matchers: dict[str, Matcher] = {}

    def __init__(self) -> None:
        super().__init__()
        self._heading: dict[str, str] = {}

    @classmethod
    @cache
    def rules(cls) -> list[Rule]:
        def rule_for(entry: LinePattern) -> Rule:
            return Rule(entry.pattern, lambda reader, found, lines: reader.read(entry, found, lines))

        return list(map(rule_for, cls.file.line))

    def read(self, entry: LinePattern, found: Any, lines: Lines) -> bool | None:
        groups = {name: value for name, value in found.groupdict().items() if value}
        if entry.kind == "heading":
            self._heading = groups
            # Any path looks like a heading, so the line stays text.
            return NOT_MINE
        groups = self._heading | {"message": lines.text.strip()} | groups
        following = self._continuation(entry, lines, groups)
        if entry.kind == "start":
            self.begin()
        elif entry.kind == "totals":
            passed, failed, skipped = (groups.get(name) for name in ("passed", "failed", "skipped"))
            self.totals(_number(passed, found, "passed"), _number(failed, found, "failed"), int(skipped or 0))
        elif entry.kind == "diagnostic":
            level = level_of(groups["level"]) if "level" in groups else entry.level
            place = [groups.get(name) for name in ("path", "line", "column", "rule")]
            self.diagnostic(level, groups["message"], *place, fails=entry.fails)
        elif entry.kind != "skip":
            self._report_result(entry, groups, following)
        return None

    def _continuation(self, entry: LinePattern, lines: Lines, groups: dict[str, str]) -> list[str]:
        if entry.continues is None:
            return []
        match = self.matchers.get(entry.continues) or re.compile(entry.continues).match
        following = lines.take_while(match, blanks=True)
        has_message = "(?P<message>" in entry.pattern
        for found in filter(None, map(match, following)):
            more = {name: value for name, value in found.groupdict().items() if value}
            if "message" in more:
                groups["message"] = f"{groups['message']}\n{more['message']}" if has_message else more["message"]
                has_message = True
            groups.update(more | groups)
        return following

    def _report_result(self, entry: LinePattern, groups: dict[str, str], following: list[str]) -> None:
        result = Result(groups.get("name", ""), class_name=groups.get("class", ""), message=groups["message"])
        result.file, result.line = groups.get("path", ""), groups.get("line", "")
        result.trace = "" if result.file else "\n".join(following)
        if entry.kind == "test":
            self.test(result)
        elif entry.kind == "exception":
            self.exception(result)
        else:
            result.name = result.name or self.name
            self.run_error(result, echo=entry.kind == "echo")


def _number(digits: str | None, found: Any, group: str) -> int | None:
    """A figure that the pattern knows and the line leaves out is zero."""
    return int(digits or 0) if group in found.re.groupindex else None


def reader_from(text: str, path: str, *, trusted: bool) -> type[PatternReader]:
    try:
        fields = tomllib.loads(text)
        if isinstance(version := fields.get("version"), int) and version > FORMAT_VERSION:
            raise BeeError("newer-format", f"it has format version {version}; upgrade Bee", path)
        file = msgspec.convert(fields, PatternFile)
        patterns = [
            *file.routine,
            *(it for entry in file.line for it in (entry.pattern, entry.continues) if it is not None),
        ]
        stopwatch = _Stopwatch(path)
        matchers = {} if trusted else {pattern: stopwatch.matcher(pattern) for pattern in patterns}
    except ValueError as error:
        raise BeeError("invalid-reader", f"{error}; correct the file", path) from None
    name = os.path.splitext(os.path.basename(path))[0] if file.name is None else file.name
    attributes = {"name": name, "is_fallback": file.fallback, "routine": tuple(file.routine)}
    return type("PatternReader", (PatternReader,), attributes | {"file": file, "matchers": matchers})
