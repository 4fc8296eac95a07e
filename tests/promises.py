"""Every name that a user's program may rely on, one a line. Run as a script, it adds the new ones to promises.txt."""

import inspect
import json
import pkgutil
from pathlib import Path

import bee
from bee.agent.toolbox import Toolbox
from bee.cli.definition import command_names, load_command
from bee.cli.front_door import LONG_SPELLINGS
from bee.cli.options import Options, flags_of
from bee.stream.catalog import tag_of

RECORDED = Path(__file__).with_name("promises.txt")
# The subjects' entry points, which the docs name.
FUNCTIONS = {
    "analysis.analyze": "analyze",
    "analysis.runs": "list_runs show_run",
    "analysis.sarif": "summarize_sarif",
    "code.graph.query": "build_graph graph_status query_graph",
    "code.outline": "outline",
    "code.pack": "pack",
    "console.summarize": "summarize_log",
    "coverage.summarize": "summarize_coverage",
    "diffs.summarize": "summarize_diff",
    "documents.summarize": "summarize_json",
    "impact.affected": "affected_tests",
    "impact.suspects": "suspect",
    "overview.repository": "map_repository",
    "results.summarize": "summarize_tests",
    "store.delivery": "deliver_context preview_context",
    "store.exports": "export_store",
    "store.importing": "import_items",
    "store.manage": "add_item init_store list_deliveries list_items remove_items show_items update_item",
    "stream.context": "Context",
    "stream.output": "render",
}


def _flags(owner, flags):
    for flag in flags.values():
        for name in (flag.name, *flag.aliases) if flag.is_option else ():
            yield f"flag {owner} {name}"
            yield from (f"flag {owner} {name} {choice}" for choice in flag.choices or ())


def _commands():
    yield from _flags("bee-*", flags_of(Options))
    yield from (f"spelling bee {words} = bee-{meant}" for words, meant in LONG_SPELLINGS.items())
    for command in map(load_command, command_names()):
        yield f"command {command.name}"
        yield from _flags(command.name, flags_of(command.options, beyond=Options))
        long_only = {key: flag for key, flag in flags_of(command.options, True).items() if flag.is_long_only}
        yield from _flags(f"{command.name} (long)", long_only)
        yield from (f"array {command.name} {kind.plural} of {tag_of(kind)}" for kind in command.summary.records)
        for action in command.actions:
            yield f"command {command.name} {action.name}"
            yield from _flags(f"{command.name} {action.name}", flags_of(action.options, beyond=command.options))


def _fields(place, schema, definitions):
    """Each field with its types and values, and whether it is always there."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        yield from _fields(place, definitions.get(name, {}), {k: v for k, v in definitions.items() if k != name})
    for alternative in schema.get("anyOf", ()):
        yield from _fields(place, alternative, definitions)
    yield from (f"{place}: {json.dumps(value)}" for value in schema.get("enum", ()))
    if "type" in schema:
        yield f"{place}: {schema['type']}"
    for nested in ("items", "additionalProperties"):
        if isinstance(schema.get(nested), dict):
            yield from _fields(f"{place}[]", schema[nested], definitions)
    for name, inner in schema.get("properties", {}).items():
        yield from _fields(f"{place}.{name}", inner, definitions)
    yield from (f"{place}.{name}: always" for name in schema.get("required", ()) if place.startswith("field"))


def _schemas():
    common = set()
    folder = RECORDED.parent.parent / "schemas"
    for path in [folder / "summary.schema.json", *folder.iterdir()]:
        name, schema = path.name.partition(".")[0], json.loads(path.read_text(encoding="utf-8"))
        lines = set(_fields(f"field {name}", schema, schema.get("$defs", {})))
        common = common or lines
        inherited = {line.replace("summary", name, 1) for line in common} if name.startswith("bee-") else set()
        yield from lines - inherited
    for tool in Toolbox().definitions():
        yield from _fields(f"tool {tool.name}", tool.parameters, {})


def _parameters(place, function):
    yield f"python {place}"
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        where = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {position}"
        yield f"python {place}({parameter.name}){where}"


def _python():
    for name in (f"bee.{module}:{name}" for module, names in FUNCTIONS.items() for name in names.split()):
        yield from _parameters(name, pkgutil.resolve_name(name))
    for name in bee.__all__:
        public = getattr(bee, name)
        yield from _parameters(f"bee.{name}", public)
        for member, value in vars(public).items():
            if inspect.isfunction(value) and not member.startswith("_"):
                yield from _parameters(f"bee.{name}.{member}", value)
            elif not member.startswith("_"):
                yield f"python bee.{name}.{member}"


def current():
    return {*_commands(), *_schemas(), *_python()}


def recorded():
    return set(RECORDED.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    RECORDED.write_text("".join(f"{line}\n" for line in sorted(recorded() | current())), encoding="utf-8")
