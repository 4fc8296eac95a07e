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
    headline="A repository's folders and most used names, within one budget",
    description="""\
Lists the folders, and then each file with the names that other files use most.
Type{member member} is a type with its members, and +N counts the names left
out. Examples, tests, vendored and generated code come last. For more detail,
give a file to bee-outline or PATH#Type.member to bee-pack. It shares
bee-graph's index in .bee/.

With --focus, or with records on standard input, the map starts with those
places, what they run and what uses them. Such records are passed on, and so is
their exit code.""",
    examples=(
        "bee-map --as text --budget 4000",
        "bee-map src --focus Cart.total",
        "bee-trx report.xml | bee-map --as text",
    ),
    exits={
        0: "the map was made",
        1: "an earlier Bee command had findings",
        5: "a path or a focus does not exist, or the input was incomplete",
    },
    budget=DEFAULT_BUDGET,
    options=_Options,
    run=_run,
)
