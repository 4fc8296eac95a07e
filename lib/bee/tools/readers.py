"""The commands that read reports and code, as tools.

Flags that would download something or read the user's configuration are not among the arguments.
"""

from bee.tools.calls import Tool
from bee.tools.commands import BUDGET, TEXT, WITH_SOURCE, Argument, CommandCall

_FILES = Argument("files", required=True, is_path=True)
_FILE = Argument("file", required=True, is_path=True)
_USES = ["callers", "callees", "references", "imports", "importers"]
_ACTION = Argument("action", required=True, schema=TEXT | {"enum": _USES})


def _reader(name: str, command_name: str, *arguments: Argument | str) -> Tool:
    return CommandCall(command_name, *arguments, BUDGET, apart=True).tool(name, read_only=True)


def _path(name: str) -> Argument:
    return Argument(name, is_path=True)


READER_TOOLS = (
    _reader("tests", "trx", _FILES, "full", _path("newer_than"), _path("baseline"), WITH_SOURCE),
    _reader("coverage", "lcov", _FILES, _path("diff"), "include", "exclude", "fail_under", WITH_SOURCE),
    _reader("log", "log", _FILE, "level", "since", "until", WITH_SOURCE),
    _reader("json", "json", _FILE, "at"),
    _reader("diff", "diff", _FILE, WITH_SOURCE),
    _reader("outline", "outline", _FILES),
    _reader("graph", "graph", _ACTION, Argument("target", required=True), "depth", WITH_SOURCE),
    _reader("pack", "pack", Argument("places", required=True, is_path=True)),
    _reader("estimate", "estimate", _FILES, "window"),
)
