from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import whole_number
from bee.commands._workspace import CONFINE, DRY_RUN, IF_SHA256, file_text
from bee.stream.entries import Item
from bee.stream.problems import UsageError
from bee.workspace.edits.editing import edit_file
from bee.workspace.inputs import text_from
from bee.workspace.records import EditSummary


class _Options(Options):
    path = argument("PATH", "the file, or several").several()
    old = option("--old", "the text to replace; if empty, the file is created", "TEXT", file_text)
    new = option("--new", "the text to put in its place", "TEXT", file_text)
    old_file = option("--old-file", "take the old text from a file, or - for standard input", "FILE")
    new_file = option("--new-file", "take the new text from a file, or - for standard input", "FILE")
    all = switch("--all", "replace every match")
    occurrence = option("--occurrence", "replace the Nth match", "N", whole_number(1))
    line_hint = option("--line-hint", "replace the match nearest to this line", "N", whole_number(1))
    expected_replacements = option(
        "--expected-replacements", "replace exactly N matches, or else change nothing", "N", whole_number(1)
    )
    dry_run = DRY_RUN
    if_sha256 = IF_SHA256
    confine = CONFINE


def _text(run: Run, name: str, text: str | None, file: str | None) -> str:
    if (text is None) == (file is None):
        raise UsageError(f"give either --{name} or --{name}-file")
    return text or "" if file is None else text_from(run.context, file)


def _run(run: Run, options: _Options) -> Iterator[Item]:
    return edit_file(
        run.context,
        options.path,
        _text(run, "old", options.old, options.old_file),
        _text(run, "new", options.new, options.new_file),
        replace_all=options.all,
        occurrence=options.occurrence,
        line_hint=options.line_hint,
        expected_replacements=options.expected_replacements,
        dry_run=options.dry_run,
        if_sha256=options.if_sha256,
        confine=options.confine,
        rehearse=run.output.require_room_for,
    )


COMMAND = Command(
    summary=EditSummary,
    purpose="workspace",
    headline="Replace a piece of text in a file",
    description="""\
Replaces the --old text with the --new text. Both are literal, and every other
byte of the file stays. If there is no exact match, it tries again ignoring
whitespace and typographic quotes, and warns. If the text is missing or occurs
several times, nothing changes and the nearest lines are shown. With several
files, either all of them change or none does.""",
    examples=(
        "bee-edit shop/prices.py --old 'sku.upper()' --new 'sku.lower()'",
        "bee-edit shop/cart.py shop/prices.py --old price_of --new cents_of --all",
        "bee-edit app.py --old-file before.txt --new-file after.txt --all",
    ),
    exits={0: "the text was replaced", 5: "no match, several, or a file that cannot be edited: nothing changed"},
    options=_Options,
    run=_run,
)
