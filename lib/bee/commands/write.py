from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, switch
from bee.cli.options import Options
from bee.commands._workspace import CONFINE, IF_SHA256
from bee.stream.entries import Item
from bee.workspace.edits.writing import write_file
from bee.workspace.inputs import content_for
from bee.workspace.records import WriteSummary


class _Options(Options):
    path = argument("PATH", "the file").required()
    exact = switch("--exact", "write the bytes as they come, whatever the file had")
    if_sha256 = IF_SHA256
    confine = CONFINE


def _run(run: Run, options: _Options) -> Iterator[Item]:
    return write_file(
        run.context,
        options.path,
        content_for(run.context, options.path) if run.text is None else run.text,
        exact=options.exact,
        if_sha256=options.if_sha256,
        confine=options.confine,
        rehearse=run.output.require_room_for,
    )


COMMAND = Command(
    summary=WriteSummary,
    purpose="workspace",
    headline="Create or replace a file with standard input, atomically",
    description="""\
Creates any missing folders. An existing file keeps its mode, owner, links, BOM,
encoding and line ends. Empty input empties a file only with --partial, because
the previous program in the pipe may have died.""",
    examples=("echo 'Hello' | bee-write notes/today.txt", "bee-write app.py --if-sha256 3f9c01ab77d2 < new.py"),
    exits={0: "the file has the content", 5: "nothing was written"},
    options=_Options,
    run=_run,
)
