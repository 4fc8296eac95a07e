from collections.abc import Iterator

from bee.budget.output import DEFAULT_BUDGET
from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option
from bee.cli.options import Options
from bee.overview.records import MapSummary
from bee.stream.entries import Item
from bee.stream.forms import Room


class _Options(Options):
    paths = argument("PATH", "the folders or files to map (default: the root)").repeated()
    focus = option("--focus", "start with the code around this path, place or name (repeatable)", "TARGET").repeated()


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.overview.repository import map_repository

    output = run.output
    follow = not (options.chain or run.context.stdin_is_device())
    paths = [it for it in options.paths if it != "-"]
    return map_repository(
        run.context, paths, focus=options.focus or (), follow=follow, room=Room(output.form, output.bounds.budget)
    )


COMMAND = Command(
    summary=MapSummary,
    purpose="code",
    headline="A whole repository in one budget: folders, and the names that matter",
    description="""\
Gives the folders, then each file with the names that other files use most, as
Type{member member} function +N, where N more were left out. Examples, tests,
vendored and generated code come last. bee-pack takes PATH#Type.member, and
bee-outline gives signatures and lines. It keeps bee-graph's graph in .bee/.

With --focus, or with records on standard input, the map starts with the code
around those places: what it runs and what uses it. The records and their
verdict are passed on.""",
    examples=(
        "bee-map --as text --budget 4000",
        "bee-map src --focus Cart.total",
        "bee-trx report.xml | bee-map --as text",
    ),
    exits={
        0: "the map was made",
        1: "a summary upstream had findings",
        5: "a path or a focus does not exist, or the upstream was incomplete",
    },
    budget=DEFAULT_BUDGET,
    options=_Options,
    run=_run,
)
