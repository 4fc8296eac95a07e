"""Holding a call's arguments to its tool's schema."""

import json
from collections.abc import Mapping
from typing import Any

from bee.stream.problems import UsageError
from bee.tools.calls import Arguments, Tool

_MESSAGE_CHARACTERS = 200


def require_valid_schema(tool: Tool) -> None:
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(dict(tool.parameters))
    except SchemaError as error:
        raise ValueError(f"the parameters of {tool.name} are not a JSON Schema: {error.message}") from None


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is no JSON number")


def checked_arguments(tool: Tool, given: Mapping[str, Any] | str) -> Arguments:
    """A copy of the arguments that nobody else holds. Raises UsageError."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    try:
        text = given.strip() or "{}" if isinstance(given, str) else json.dumps(given, default=_plain)
        arguments = json.loads(text, parse_constant=_refuse_constant)
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"the arguments are not JSON: {error}", "invalid-arguments") from None
    if not isinstance(arguments, dict):
        raise UsageError("the arguments must be a JSON object", "invalid-arguments")
    arguments = _tidied(arguments, tool.parameters)
    fault = best_match(Draft202012Validator(dict(tool.parameters)).iter_errors(arguments))
    if fault is not None:
        place = ".".join(map(str, fault.absolute_path))
        # The message starts with the value, which may be long, and ends with what is wrong.
        message = fault.message if len(fault.message) < _MESSAGE_CHARACTERS else f"...{fault.message[-100:]}"
        known = f"; there are {', '.join(tool.parameters.get('properties', ())) or 'none'}"
        hint = known if fault.validator == "additionalProperties" and not place else ""
        raise UsageError(f"{place}{place and ': '}{message}{hint}", "invalid-arguments")
    tidy: Arguments = arguments
    return tidy


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "__fspath__"):
        return value.__fspath__()
    raise TypeError(f"a {type(value).__name__} has no JSON form")


def _tidied(value: Any, schema: Any) -> Any:
    """Models write null for what they leave out, and 2.0 for 2."""
    if not isinstance(schema, Mapping):
        return value
    if isinstance(value, list):
        return [_tidied(item, schema.get("items")) for item in value]
    if not isinstance(value, dict):
        return int(value) if schema.get("type") == "integer" and isinstance(value, float) and value % 1 == 0 else value
    properties = schema.get("properties", {})

    def is_left_out(name: str) -> bool:
        kinds = properties[name].get("type", "null") if isinstance(properties.get(name), Mapping) else "null"
        return value[name] is None and "null" not in kinds and name not in schema.get("required", ())

    return {name: _tidied(item, properties.get(name)) for name, item in value.items() if not is_left_out(name)}
