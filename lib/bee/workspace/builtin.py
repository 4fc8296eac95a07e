"""The ten tools as a model calls them."""

from collections.abc import Iterator
from typing import Any

from bee.budget.output import LEAST_BUDGET
from bee.stream.entries import Item
from bee.stream.problems import UsageError
from bee.workspace.editing import edit_file
from bee.workspace.listing import find_files, list_dir
from bee.workspace.patches.apply import apply_patch
from bee.workspace.policy import require_allowed
from bee.workspace.reading import read_file
from bee.workspace.running.commands import SHELLS, exec_command, list_exec_sessions, write_stdin
from bee.workspace.searching import grep
from bee.workspace.tools import Arguments, Tool, ToolRun
from bee.workspace.writing import write_file

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_SWITCH: Schema = {"type": "boolean"}
_LINES, _ENTRIES, _MATCHES = 2000, 200, 250


def _whole(least: int, most: int | None = None) -> Schema:
    return {"type": "integer", "minimum": least} | ({} if most is None else {"maximum": most})


def _one_of(*choices: str) -> Schema:
    return {"type": "string", "enum": list(choices)}


def _object(required: str = "", /, **properties: Schema) -> Schema:
    schema: Schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": required.split()} if required else {})


def _renamed(arguments: Arguments, **names: str) -> Arguments:
    return {names.get(name, name): value for name, value in arguments.items()}


def _read(arguments: Arguments, run: ToolRun) -> Iterator[Item]:
    first = arguments.get("offset", 1)
    lines = first, first + arguments.get("limit", _LINES) - 1
    column = arguments.get("column", 1)
    return read_file(run.context, arguments["path"], lines=lines, column=column, confine=run.confine, output=run.output)


def _write(arguments: Arguments, run: ToolRun) -> Iterator[Item]:
    return write_file(run.context, **arguments, confine=run.confine, output=run.output)


def _edit(arguments: Arguments, run: ToolRun) -> Iterator[Item]:
    return edit_file(run.context, **arguments, confine=run.confine, output=run.output)


def _check_patch(arguments: Arguments, _run: ToolRun) -> None:
    if ("patch" in arguments) == ("edits" in arguments):
        raise UsageError("give either patch or edits", "invalid-arguments")


def _patch(arguments: Arguments, run: ToolRun) -> Iterator[Item]:
    return apply_patch(run.context, **_renamed(arguments, edits="patch"), confine=run.confine, output=run.output)


def _list(arguments: Arguments, run: ToolRun) -> Iterator[Item]:
    run.output.bounds.limit = arguments.pop("max_entries", _ENTRIES)
    return list_dir(run.context, **arguments, confine=run.confine)


def _find(arguments: Arguments, run: ToolRun) -> Iterator[Item]:
    run.output.bounds.limit = arguments.pop("head_limit", _ENTRIES) or None
    globs = [arguments.pop("glob", "")]
    return find_files(run.context, globs, **_renamed(arguments, type="file_type"), confine=run.confine)


def _grep(arguments: Arguments, run: ToolRun) -> Iterator[Item]:
    run.output.bounds.limit = arguments.pop("head_limit", _MATCHES) or None
    path = arguments.pop("path", ".")
    # To a tool "-" is a file like any other: standard input belongs to the program that calls it.
    settings: Arguments = {"paths": ["./-" if path == "-" else path], "globs": [arguments.pop("glob", "")]}
    settings |= {"output_mode": "files_with_matches"} | _renamed(
        arguments, type="file_type", case_insensitive="ignore_case", context_before="before", context_after="after"
    )
    return grep(run.context, **settings, confine=run.confine)


def _narrow(arguments: Arguments, run: ToolRun) -> None:
    bounds = run.output.bounds
    bounds.budget = min(filter(None, (arguments.pop("max_output_chars", None), bounds.budget)))


def _check_command(arguments: Arguments, run: ToolRun) -> None:
    require_allowed(run.context, arguments["command"])


def _exec(arguments: Arguments, run: ToolRun) -> Iterator[Item]:
    _narrow(arguments, run)
    return exec_command(run.context, **arguments, confine=run.confine, output=run.output, caller=run.caller)


def _stdin(arguments: Arguments, run: ToolRun) -> Iterator[Item]:
    _narrow(arguments, run)
    return write_stdin(run.context, **arguments, output=run.output, caller=run.caller)


def _sessions(_arguments: Arguments, run: ToolRun) -> Iterator[Item]:
    return list_exec_sessions(run.context, caller=run.caller)


_EDIT = _object("path action new_text", path=_TEXT, action=_one_of("add", "replace"), old_text=_TEXT, new_text=_TEXT)

BUILTIN_TOOLS = (
    Tool(
        "read_file",
        "Read a text file as numbered lines, from line offset. The last line says where to go on (offset, column).",
        _object("path", path=_TEXT, offset=_whole(1), limit=_whole(1), column=_whole(1), pages=_TEXT, force=_SWITCH),
        _read,
        read_only=True,
    ),
    Tool(
        "write_file",
        "Create or replace a whole file. if_sha256 refuses one that changed since it was read.",
        _object("path content", path=_TEXT, content=_TEXT, if_sha256=_TEXT),
        _write,
    ),
    Tool(
        "edit_file",
        "Replace old_text, which must be unique unless you set one of replace_all, occurrence, line_hint."
        " Empty old_text creates the file.",
        _object(
            "path old_text new_text", path=_TEXT, old_text=_TEXT, new_text=_TEXT, replace_all=_SWITCH,
            occurrence=_whole(1), line_hint=_whole(1), expected_replacements=_whole(1), if_sha256=_TEXT,
        ),
        _edit,
    ),
    Tool(
        "apply_patch",
        "Change several files, all or none. Give patch (*** Begin Patch format or a unified diff) or edits"
        " (add creates or appends).",
        _object(patch=_TEXT, edits={"type": "array", "items": _EDIT}, dry_run=_SWITCH),
        _patch,
        check=_check_patch,
    ),
    Tool(
        "list_dir",
        "List a folder.",
        _object(path=_TEXT, recursive=_SWITCH, max_entries=_whole(1)),
        _list,
        read_only=True,
    ),
    Tool(
        "find_files",
        "Find files by glob (src/**/*.{py,md}), by words in the path (query) or by type (py). Honours .gitignore.",
        _object(
            path=_TEXT, query=_TEXT, glob=_TEXT, type=_TEXT, include_dirs=_SWITCH, sort=_one_of("path", "modified"),
            head_limit=_whole(0), offset=_whole(0),
        ),
        _find,
        read_only=True,
    ),
    Tool(
        "grep",
        "Search files for a regex. Gives each file's first match; output_mode content gives all. Honours .gitignore.",
        _object(
            "pattern", pattern=_TEXT, path=_TEXT, glob=_TEXT, type=_TEXT, case_insensitive=_SWITCH,
            fixed_strings=_SWITCH, output_mode=_one_of("files_with_matches", "content", "count"),
            context_before=_whole(0, 20), context_after=_whole(0, 20), head_limit=_whole(0), offset=_whole(0),
        ),
        _grep,
        read_only=True,
    ),
    Tool(
        "exec",
        "Run a shell command. timeout is in seconds (default 60, 0 for none). With yield_time_ms, a command that"
        " still runs becomes a session for write_stdin.",
        _object(
            "command", command=_TEXT, working_dir=_TEXT, timeout={"type": "number", "minimum": 0},
            shell=_one_of(*SHELLS), login=_SWITCH, yield_time_ms=_whole(0), max_output_chars=_whole(LEAST_BUDGET),
        ),
        _exec,
        check=_check_command,
    ),
    Tool(
        "write_stdin",
        "Send chars to a session (end a line with \\n), or none to poll. Gives the new output. wait_for is a regex.",
        _object(
            "session_id", session_id=_TEXT, chars=_TEXT, close_stdin=_SWITCH, terminate=_SWITCH,
            yield_time_ms=_whole(0), wait_for=_TEXT, wait_timeout_ms=_whole(0), max_output_chars=_whole(LEAST_BUDGET),
        ),
        _stdin,
    ),
    Tool("list_exec_sessions", "List the sessions that exec started.", _object(), _sessions, read_only=True),
)  # fmt: skip
