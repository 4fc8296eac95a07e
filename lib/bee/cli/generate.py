"""Writes what follows from the definitions: schemas, man pages, launchers and entry points.

`python -m bee.cli.generate [NAME ...]` in a checkout; without names, for every command.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from bee import __version__
from bee.cli import front_door
from bee.cli.definition import Command, command_names, load_command
from bee.cli.help import closing_help, describe
from bee.console.clues import clues_file
from bee.stream.catalog import tag_of
from bee.stream.records import InputFile, Record, Source
from bee.stream.summary import Summary
from bee.stream.validation import SUFFIX

CHECKOUT = Path(__file__).resolve().parents[3]
_LAUNCHER = """\
#!/bin/sh
# Written by `make generate`. Runs {program} from this checkout, once `make setup` has been run.
exec "$(dirname -- "$(readlink -f -- "$0")")/../.venv/bin/{program}" "$@"
"""


def _structs(info: object) -> Iterator[inspect.StructType]:
    if isinstance(info, inspect.StructType):
        yield info
    if isinstance(info, msgspec.Struct | tuple):
        for part in msgspec.structs.astuple(info) if isinstance(info, msgspec.Struct) else info:
            yield from _structs(part)


def schema_of(kind: type[Record] | type[Summary]) -> dict[str, Any]:
    definitions = msgspec.json.schema(kind)["$defs"]
    for struct in _structs(inspect.type_info(kind)):
        definition = definitions[struct.cls.__name__]
        if not struct.cls.__struct_config__.omit_defaults:
            # What is always written is required, though Python has a default for it.
            unset = {f.encode_name for f in msgspec.structs.fields(struct.cls) if f.default is msgspec.UNSET}
            definition["required"] = [name for name in definition["properties"] if name not in unset]
        for field in definition["properties"].values():
            field.pop("default", None)
    schema: dict[str, Any] = definitions.pop(kind.__name__)
    if issubclass(kind, Summary) and kind is not Summary:
        schema["properties"]["command"] = {"const": kind().command}
        schema["properties"]["schemaVersion"] = {"const": kind().schema_version}
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return draft | schema | ({"$defs": definitions} if definitions else {})


def _roff(text: str) -> str:
    text = text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq").replace("`", "\\(ga")
    return re.sub(r"(?m)^\.", r"\\&.", text)


def _preformatted(sections: dict[str, str]) -> str:
    return "".join(f".SH {title.upper()}\n.nf\n{_roff(text)}\n.fi\n" for title, text in sections.items())


def _title(program: str) -> str:
    return f'.TH {_roff(program.upper())} 1 "" "Bee {__version__}" "Bee Manual"\n'


def man_page(command: Command[Any]) -> str:
    from argparse_manpage.manpage import Manpage

    parser = describe(command, command.name)
    parser.description, parser.epilog = command.description, None
    parser.man_short_description = command.headline  # type: ignore[attr-defined]
    # The library's own title holds today's date.
    body = str(Manpage(parser)).partition("\n")[2].rstrip()
    return f"{_title(command.name)}{body}\n{_preformatted(closing_help(command))}.SH SEE ALSO\nbee(1)\n"


def _front_page() -> str:
    return (
        f"{_title('bee')}.SH NAME\nbee \\- {front_door.HEADLINE}\n.SH SYNOPSIS\n.B bee\nNAME [arguments]\n"
        f".SH DESCRIPTION\n{_roff(front_door.DESCRIPTION)}\n{_preformatted(front_door.help_sections())}"
    )


def _schema_file(name: str, kind: type[Record] | type[Summary]) -> dict[str, str]:
    return {f"schemas/{name}{SUFFIX}": json.dumps(schema_of(kind), indent=2, ensure_ascii=False) + "\n"}


def files_of(name: str) -> dict[str, str]:
    """One command's generated files, by their path in the checkout."""
    command = load_command(name)
    files = _schema_file(command.name, command.summary)
    for kind in command.summary.records:
        files |= _schema_file(tag_of(kind), kind)
    return files | {
        f"man/{command.name}.1": man_page(command),
        f"bin/{command.name}": _LAUNCHER.format(program=command.name),
    }


def _project_file() -> dict[str, str]:
    scripts = "".join(f'bee-{name} = "bee.launch:{name}"\n' for name in command_names())
    current = (CHECKOUT / "pyproject.toml").read_text(encoding="utf-8")
    return {"pyproject.toml": re.sub(r'(?m)(^bee = "bee.launch:bee"\n)(bee-.*\n)*', rf"\g<1>{scripts}", current)}


def all_files() -> dict[str, str]:
    files = _project_file() | {"man/bee.1": _front_page(), "bin/bee": _LAUNCHER.format(program="bee")}
    files |= _schema_file("summary", Summary) | _schema_file("input", InputFile) | _schema_file("source", Source)
    files["lib/bee/console/clues.json"] = clues_file()
    for name in command_names():
        files |= files_of(name)
    return files


def _write(files: Iterable[tuple[str, str]]) -> None:
    for name, text in files:
        path = CHECKOUT / name
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8", newline="\n")
        if name.startswith("bin/"):
            path.chmod(0o755)


if __name__ == "__main__":
    for wanted in [*map(files_of, sys.argv[1:])] or [all_files()]:
        _write(wanted.items())
