from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.commands._workspace import CONFINE, DRY_RUN
from bee.stream.entries import Item
from bee.workspace.inputs import text_from
from bee.workspace.patches.apply import apply_patch
from bee.workspace.records import PatchSummary


class _Options(Options):
    file = argument("FILE", "the patch (default: standard input)").or_else("-")
    dry_run = DRY_RUN
    force = switch("--force", "let an added or moved file replace one that exists")
    if_sha256 = option("--if-sha256", "refuse a file whose hash does not start like this", "[PATH=]HASH").repeated()
    confine = CONFINE


def _run(run: Run, options: _Options) -> Iterator[Item]:
    return apply_patch(
        run.context,
        text_from(run.context, options.file) if run.text is None else run.text,
        dry_run=options.dry_run,
        force=options.force,
        if_sha256={path: digits for path, _, digits in (value.rpartition("=") for value in options.if_sha256)},
        confine=options.confine,
        rehearse=run.output.require_room_for,
    )


COMMAND = Command(
    summary=PatchSummary,
    purpose="workspace",
    headline="Apply a patch whole, or not at all",
    description="""\
Takes a `*** Begin Patch`, a unified diff or JSON edits, and recognises the
format by itself. Unchanged lines keep their bytes, and new lines take the
file's line ends. If any part does not fit, no file changes and the nearest
lines are shown.""",
    examples=("bee-patch fix.patch --dry-run", "git diff main | bee-patch --workspace ../copy"),
    exits={0: "the whole patch applied", 5: "the patch is damaged or does not fit: nothing changed"},
    options=_Options,
    run=_run,
)
