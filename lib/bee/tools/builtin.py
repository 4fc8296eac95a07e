"""The ten workspace commands as tools, with the names and arguments that models know from other agents."""

import json
import re

from bee.stream.problems import UsageError
from bee.tools.calls import Arguments, ToolRun
from bee.tools.commands import MAX_OUTPUT, SWITCH, TEXT, Argument, CommandCall, closed_object, whole
from bee.workspace.policy.rules import require_allowed
from bee.workspace.reading import PLACE

_LINES, _ENTRIES, _MATCHES = 2000, 200, 250
_PATH = Argument("path", required=True, single=True)
_TYPE = Argument("type", single=True)
_HEAD_LIMIT = Argument("head_limit", schema=whole(0))
_EDIT = closed_object(
    {"path": TEXT, "action": TEXT | {"enum": ["add", "replace"]}, "old_text": TEXT, "new_text": TEXT},
    ["path", "action", "new_text"],
)


def _read(arguments: Arguments, _run: ToolRun) -> Arguments:
    if re.fullmatch(PLACE, arguments["path"]) and not arguments.keys() & {"offset", "limit"}:
        return {}
    first = arguments.get("offset", 1)
    return {"range": f"{first}-{first + arguments.get('limit', _LINES) - 1}"}


def _write(arguments: Arguments, _run: ToolRun) -> Arguments:
    return {"text": arguments["content"]}


def _check_patch(arguments: Arguments, _run: ToolRun) -> None:
    if ("patch" in arguments) == ("edits" in arguments):
        raise UsageError("give either patch or edits", "invalid-arguments")


def _patch(arguments: Arguments, _run: ToolRun) -> Arguments:
    return {"text": json.dumps(arguments["edits"]) if "edits" in arguments else arguments["patch"]}


def _list(arguments: Arguments, run: ToolRun) -> Arguments:
    run.output.bounds.limit = arguments.get("max_entries", _ENTRIES)
    return {}


def _find(arguments: Arguments, run: ToolRun) -> Arguments:
    run.output.bounds.limit = arguments.get("head_limit", _ENTRIES) or None
    return {}


def _grep(arguments: Arguments, run: ToolRun) -> Arguments:
    run.output.bounds.limit = arguments.get("head_limit", _MATCHES) or None
    # To a tool "-" is a file like any other: standard input belongs to the program that calls it.
    dash = {"paths": "./-"} if arguments.get("path") == "-" else {}
    return {arguments.get("output_mode", "files_with_matches"): True} | dash


def _check_command(arguments: Arguments, run: ToolRun) -> None:
    require_allowed(run.context, arguments["command"])


BUILTIN_TOOLS = (
    CommandCall(
        "read", _PATH, Argument("offset", schema=whole(1)), Argument("limit", schema=whole(1)), "column",
        Argument("pages", schema=TEXT), Argument("force", schema=SWITCH), adapt=_read,
    ).tool(
        "read_file",
        "Read a text file as numbered lines, from line offset. The last line says where to go on (offset, column).",
        read_only=True,
    ),
    CommandCall("write", _PATH, Argument("content", required=True, schema=TEXT), "if_sha256", adapt=_write).tool(
        "write_file", "Create or replace a whole file. if_sha256 refuses one that changed since it was read."
    ),
    CommandCall(
        "edit", _PATH, Argument("old_text", "old", required=True), Argument("new_text", "new", required=True),
        Argument("replace_all", "all"), "occurrence", "line_hint", "expected_replacements", "if_sha256",
    ).tool(
        "edit_file",
        "Replace old_text, which must be unique unless you set one of replace_all, occurrence, line_hint."
        " Empty old_text creates the file.",
    ),
    CommandCall(
        "patch", Argument("patch", schema=TEXT), Argument("edits", schema={"type": "array", "items": _EDIT}), "dry_run",
        adapt=_patch,
    ).tool(
        "apply_patch",
        "Change several files, all or none. Give patch (*** Begin Patch format or a unified diff) or edits"
        " (add creates or appends).",
        check=_check_patch,
    ),
    CommandCall("ls", "path", "recursive", Argument("max_entries", schema=whole(1)), adapt=_list).tool(
        "list_dir", "List a folder.", read_only=True
    ),
    CommandCall(
        "find", "path", "query", "glob", _TYPE, "include_dirs", "sort", _HEAD_LIMIT, "offset", adapt=_find
    ).tool(
        "find_files",
        "Find files by glob (src/**/*.{py,md}), by words in the path (query) or by type (py). Honours .gitignore.",
        read_only=True,
    ),
    CommandCall(
        "grep", Argument("pattern", required=True), Argument("path", "paths", single=True),
        Argument("glob", single=True), _TYPE, Argument("case_insensitive", "ignore_case"), "fixed_strings",
        Argument("output_mode", schema=TEXT | {"enum": ["files_with_matches", "content", "count"]}),
        Argument("context_before", "before"), Argument("context_after", "after"), _HEAD_LIMIT, "offset", adapt=_grep,
    ).tool(
        "grep",
        "Search files for a regex. Gives each file's first match; output_mode content gives all. Honours .gitignore.",
        read_only=True,
    ),
    CommandCall(
        "exec", Argument("command", required=True, single=True), "working_dir", "timeout", "shell", "login",
        "yield_time_ms", MAX_OUTPUT,
    ).tool(
        "exec",
        "Run a shell command. timeout is in seconds (default 60, 0 for none). With yield_time_ms, a command that"
        " still runs becomes a session for write_stdin.",
        check=_check_command,
    ),
    CommandCall(
        "stdin", Argument("session_id", "id", required=True), "chars", "close_stdin", "terminate", "yield_time_ms",
        "wait_for", "wait_timeout_ms", MAX_OUTPUT,
    ).tool(
        "write_stdin",
        "Send chars to a session (end a line with \\n), or none to poll. Gives the new output. wait_for is a regex.",
    ),
    CommandCall("sessions").tool("list_exec_sessions", "List the sessions that exec started.", read_only=True),
)  # fmt: skip
