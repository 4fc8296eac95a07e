"""Commands that read, as tools. A tool's arguments are its command's flags, and a call runs that command."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

from bee.budget.output import LEAST_BUDGET
from bee.cli.definition import Flag, load_command
from bee.stream.context import STDIN_NAMES, Context
from bee.stream.entries import Item
from bee.stream.inputs import Input
from bee.stream.problems import UsageError
from bee.stream.reading import StreamReader
from bee.workspace.paths import locate
from bee.workspace.tools import Arguments, Tool, ToolRun

Schema = dict[str, Any]

_NAMES_A_PATH = re.compile("FILE|DIR|REPORT|PLACE").search
_JSON_TYPES = {int: "integer", float: "number"}
BUDGET: Schema = {"type": "integer", "minimum": LEAST_BUDGET}
_WITH_SOURCE: Schema = {"type": "boolean", "description": "follow each with its code"}


def lower_budget(arguments: Arguments, run: ToolRun) -> None:
    bounds = run.output.bounds
    bounds.budget = min(filter(None, (arguments.pop("budget", None), bounds.budget)))


def _schema_of(flag: Flag) -> Schema:
    one: Schema = {"type": _JSON_TYPES.get(getattr(flag.parse, "__annotations__", {}).get("return", str), "string")}
    if flag.is_option and flag.value is None:
        one = {"type": "boolean"}
    # Standard input is the protocol's, so what the help says of it does not hold here.
    description = re.sub(r" \([^()]*(?:standard input|repeatable)[^()]*\)", "", flag.help)
    return ({"type": "array", "items": one} if flag.count in ("*", "+") else one) | {"description": description}


class _Reader:
    def __init__(self, command_name: str, keys: str) -> None:
        self.command_name, self.command = command_name, load_command(command_name)
        flags = {flag.key: flag for action in self.command.actions for flag in action.flags}
        flags |= {flag.key: flag for flag in self.command.flags}
        self.flags = [flags[key] for key in keys.split()]

    def tool(self, name: str, *, actions: Sequence[str] = (), packs: bool = False) -> Tool:
        properties = {"action": {"type": "string", "enum": list(actions)}} if actions else {}
        required = [*properties, self.flags[0].key]
        properties |= {flag.key: _schema_of(flag) for flag in self.flags}
        properties |= ({"with_source": _WITH_SOURCE} if packs else {}) | {"budget": BUDGET}
        schema = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
        return Tool(name, f"{self.command.headline}.", schema, self._answer, read_only=True)

    def _answer(self, arguments: Arguments, run: ToolRun) -> Iterator[Item]:
        lower_budget(arguments, run)
        pipeline = [(self.command_name, self._words(arguments, run))]
        return _records_of(pipeline + [("pack", [])] * arguments.get("with_source", False), run.context)

    def _words(self, arguments: Arguments, run: ToolRun) -> list[str]:
        options = [arguments["action"]] if "action" in arguments else []
        positionals = []
        for flag in self.flags:
            given = arguments.get(flag.key, [])
            for value in given if isinstance(given, list) else [given]:
                word = _path(value, run) if _NAMES_A_PATH(flag.value or flag.name) else str(value)
                if not flag.is_option:
                    positionals.append(word)
                elif value is not False:
                    options += [flag.name] if value is True else [flag.name, word]
        if not positionals:
            raise UsageError(f"{self.flags[0].key} is empty", "invalid-arguments")
        return [*options, "--", *positionals]


def _path(path: str, run: ToolRun) -> str:
    # A place may go on after its path, with a line or a symbol.
    for ending in re.finditer(r"(?<=.)[:#]|\Z", path):
        locate(run.context, path[: ending.start()], run.confine)
    return os.path.join(run.context.root, path.lstrip("/")) if path in STDIN_NAMES else path


def _records_of(pipeline: list[tuple[str, list[str]]], context: Context) -> Iterator[Item]:
    """Real processes, for the commands take paths from the working directory and may use every core."""
    with ExitStack() as processes:
        stream: Any = subprocess.DEVNULL
        for name, words in pipeline:
            # -P, so that no module in the workspace is imported.
            program = [sys.executable, "-P", "-c", f"from bee.launch import {name}; raise SystemExit({name}())"]
            process = subprocess.Popen(
                program + words, cwd=context.root, stdin=stream, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
            processes.enter_context(process)
            processes.callback(process.kill)
            stream = process.stdout
        yield from StreamReader(context, Input(stream, "-"))


def reader_tools() -> list[Tool]:
    """Flags that would download something or read the user's configuration are not among the arguments."""
    uses = ("callers", "callees", "references", "imports", "importers")
    return [
        _Reader("trx", "files full newer_than baseline").tool("tests", packs=True),
        _Reader("lcov", "files diff include exclude fail_under").tool("coverage", packs=True),
        _Reader("outline", "files").tool("outline"),
        _Reader("graph", "target depth").tool("graph", actions=uses, packs=True),
        _Reader("pack", "places").tool("pack"),
        _Reader("estimate", "files window").tool("estimate"),
    ]
