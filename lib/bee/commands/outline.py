from collections.abc import Iterator

from bee.cli.definition import SPELLED_BUDGETS, Command, Run, Spelling
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import one_of
from bee.code.outline import outline
from bee.code.records import OutlineSummary
from bee.code.sources.languages import LANGUAGES
from bee.commands._layouts import outline_layout
from bee.stream.entries import Item


class _Options(Options):
    files = argument("FILE|DIR", "source files, or folders to search (default: the root)").repeated()
    compact = switch("--compact", "state the columns and the id prefix once, and give rows")
    language = option(
        "--language",
        f"one of {', '.join(LANGUAGES)}: read named files and - as this, and only this in folders",
        "NAME",
        one_of(*LANGUAGES),
    )


def _run(run: Run, options: _Options) -> Iterator[Item]:
    if options.compact or options.long_spelling:
        run.use_layout(outline_layout)
    return outline(run.context, options.files, compact=options.compact, language=options.language)


COMMAND = Command(
    summary=OutlineSummary,
    purpose="code",
    headline="The declarations in source files, with ids and line ranges",
    description="""\
Reads source files in the languages that --language lists, and writes nothing.
In a folder it skips what git ignores. Each declaration has an id, such as
src/Cart.cs#Shop.Cart.Add(int), that you can give to bee-pack and bee-graph. A
budget drops members first, then top-level names. The summary names the files
that were left out entirely.

Long spelling: bee graph outline FILE, with a budget of 12,000.""",
    examples=("bee-outline src --as text --budget 8000", "bee graph outline src/cart.py --compact --json"),
    exits={
        0: "every file was parsed",
        5: "a file has syntax errors, or a named one is missing or unsupported",
    },
    spelling=Spelling(12_000, SPELLED_BUDGETS),
    options=_Options,
    run=_run,
)
