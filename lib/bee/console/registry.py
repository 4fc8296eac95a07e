"""Finding the readers: Bee's own in `tools/`, and the user's."""

import importlib
import os
from collections.abc import Sequence
from functools import cache
from typing import cast

from bee.console.patterns import PatternReader, reader_from
from bee.console.reader import Reader
from bee.state.folders import config_folder, find_upwards
from bee.stream.context import Context
from bee.stream.problems import unreadable

PROJECT_FOLDER = "bee-readers"
_TOOLS = os.path.join(os.path.dirname(__file__), "tools")
_USER_FOLDER = "readers"
_MAX_FILE_BYTES = 1 << 18


def reader_files() -> list[str]:
    return sorted(name for name in os.listdir(_TOOLS) if name.endswith((".py", ".toml")) and not name.startswith("_"))


@cache
def load_reader(file: str) -> type[Reader]:
    if file.endswith(".toml"):
        with open(os.path.join(_TOOLS, file), encoding="utf-8") as patterns:
            return reader_from(patterns.read(), file, trusted=True)
    return cast(type[Reader], importlib.import_module(f"bee.console.tools.{file.removesuffix('.py')}").READER)


def users_readers(context: Context, named: Sequence[str] = ()) -> list[type[PatternReader]]:
    """Those that are named, the project's and the user's. One that cannot be read becomes an issue."""
    paths = list(named)
    for folder in (find_upwards(context.root, PROJECT_FOLDER), os.path.join(config_folder(), _USER_FOLDER)):
        if folder and os.path.isdir(folder):
            try:
                paths += [
                    os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.lower().endswith(".toml")
                ]
            except OSError as error:
                context.fail(unreadable(error, folder))
    readers = []
    for path in {os.path.realpath(path): path for path in paths}.values():
        # A checkout's link could lead to any file, whose text an error message would quote.
        follow_links = context.follow_links or f"{os.sep}{PROJECT_FOLDER}{os.sep}" not in path
        opener = Context(context.root, follow_links=follow_links, max_bytes=_MAX_FILE_BYTES)
        with context.tolerating_faults(), opener.open(path) as source:
            readers.append(reader_from(source.text(), source.path, trusted=False))
    return readers
