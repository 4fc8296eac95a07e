"""A command as a tool. Its arguments take their schemas from the command's flags, and a call becomes its words."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from msgspec import Struct

from bee.budget.output import LEAST_BUDGET
from bee.cli.definition import load_command
from bee.cli.invocation import invoke, invoke_apart
from bee.cli.options import Flags, Options, flags_of
from bee.cli.values import NumberRange
from bee.stream.context import STDIN_NAMES
from bee.stream.entries import Item
from bee.stream.problems import UsageError
from bee.tools.calls import Arguments, Tool, ToolRun
from bee.workspace.paths import locate

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
SWITCH: Schema = {"type": "boolean"}


def whole(least: int) -> Schema:
    return {"type": "integer", "minimum": least}


def closed_object(properties: dict[str, Schema], required: Sequence[str]) -> Schema:
    schema: Schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": list(required)} if required else {})


class Argument(Struct, frozen=True):
    """It stands for the flag with the key `flag`, or else its own name. One with a `schema` stands for none."""

    name: str
    flag: str = ""
    required: bool = False
    # One value, though the flag takes several.
    single: bool = False
    # For a command that does not confine its paths itself.
    is_path: bool = False
    schema: Schema | None = None


BUDGET = Argument("budget", schema=whole(LEAST_BUDGET))
# The same, by the name that the tools for commands have for it.
MAX_OUTPUT = Argument("max_output_chars", schema=whole(LEAST_BUDGET))
WITH_SOURCE = Argument("with_source", schema=SWITCH | {"description": "follow each with its code"})


class CommandCall:
    """A tool's handler.

    `adapt` turns the arguments that have a schema of their own into values by flag key, or into the `text` that stands
    in for standard input. A command that runs `apart` gets a process of its own.
    """

    def __init__(
        self,
        command_name: str,
        *arguments: Argument | str,
        adapt: Callable[[Arguments, ToolRun], Arguments] = lambda _arguments, _run: {},
        apart: bool = False,
    ) -> None:
        self._name, self._command = command_name, load_command(command_name)
        self._arguments = [Argument(it) if isinstance(it, str) else it for it in arguments]
        self._adapt, self._apart = adapt, apart

    def tool(
        self,
        name: str,
        description: str = "",
        *,
        read_only: bool = False,
        check: Callable[[Arguments, ToolRun], object] | None = None,
    ) -> Tool:
        """Without a description, the command's headline and the help of its flags describe it."""
        properties = {it.name: it.schema or self._schema(it, not description) for it in self._arguments}
        schema = closed_object(properties, [it.name for it in self._arguments if it.required])
        return Tool(name, description or f"{self._command.headline}.", schema, self, read_only, check)

    def _flags(self, action: str = "") -> Flags:
        # Where actions share a key, the first one's help stands.
        classes = [it.options for it in reversed(self._command.actions) if action in ("", it.name)]
        return {
            key: flag for it in classes or [self._command.options] for key, flag in flags_of(it, beyond=Options).items()
        }

    def _schema(self, argument: Argument, with_help: bool) -> Schema:
        flag = self._flags()[argument.flag or argument.name]
        schema = SWITCH if flag.is_switch else flag.parse.schema() if isinstance(flag.parse, NumberRange) else TEXT
        if flag.choices:
            schema = schema | {"enum": list(flag.choices)}
        if flag.count in ("*", "+") and not argument.single:
            schema = {"type": "array", "items": schema}
        # Standard input is the caller's, so what the help says of it does not hold here.
        description = re.sub(r" \([^()]*(?:standard input|repeatable)[^()]*\)", "", flag.help)
        return schema | ({"description": description} if with_help and not flag.choices else {})

    def __call__(self, arguments: Arguments, run: ToolRun) -> Iterator[Item]:
        bounds = run.output.bounds
        bounds.budget = min(filter(None, (bounds.budget, arguments.get(BUDGET.name), arguments.get(MAX_OUTPUT.name))))
        values: Arguments = {"confine": run.confine}
        for argument in self._arguments:
            if argument.name in arguments and not argument.schema:
                values[argument.flag or argument.name] = _values_of(argument, arguments[argument.name], run)
        values |= self._adapt(arguments, run)
        action: str = arguments.get("action", "")
        words = [action] * bool(action) + _words(self._flags(action), values)
        if self._apart:
            packing: list[tuple[str, list[str]]] = [("pack", [])] * arguments.get(WITH_SOURCE.name, False)
            return invoke_apart([(self._name, words), *packing], run.context)
        return invoke(self._command, words, run.context, run.output, text=values.get("text"), caller=run.caller)


def _values_of(argument: Argument, given: Any, run: ToolRun) -> list[Any]:
    values = given if isinstance(given, list) else [given]
    if argument.required and not values:
        raise UsageError(f"{argument.name} is empty", "invalid-arguments")
    return [_confined(path, run) for path in values] if argument.is_path else values


def _confined(path: str, run: ToolRun) -> str:
    # A place may go on after its path, with a line or a symbol.
    for ending in re.finditer(r"(?<=.)[:#]|\Z", path):
        locate(run.context, path[: ending.start()], run.confine)
    return os.path.join(run.context.root, path.lstrip("/")) if path in STDIN_NAMES else path


def _words(flags: Flags, values: Arguments) -> list[str]:
    options: list[str] = []
    positionals: list[str] = []
    for key, flag in flags.items():
        # A positional that is left out still holds its place.
        given = values.get(key, [] if flag.is_option or flag.default is None else flag.default)
        for value in given if isinstance(given, list) else [given]:
            word = f"{Decimal(repr(value)):f}" if isinstance(value, float) else str(value)
            if flag.is_switch:
                options += [flag.name] * value
            elif flag.is_option:
                options += [flag.name, word]
            else:
                positionals.append(word)
    return [*options, "--", *positionals]
