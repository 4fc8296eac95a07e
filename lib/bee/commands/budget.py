from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import Flag, argument, option, switch
from bee.cli.options import Options
from bee.cli.values import one_of, whole_number
from bee.store.records import DEFAULT_CONTEXT_BUDGET, Backend, BudgetSummary
from bee.stream.entries import Item

BACKEND: Flag[Backend | None] = option(
    "--backend", "sqlite or mongodb (default: mongodb if a URI is set)", "NAME", one_of("sqlite", "mongodb")
)
STORE_FAULTS = "no store (run bee init), or the server is unreachable"


class RequestOptions(Options):
    query = argument("QUERY", "what the request is about, as plain text").required()
    paths = option("--path", "files or folders that the request is about", "P").several()
    context_budget = option(
        "--context-budget",
        f"the most UTF-16 units of context (default: {DEFAULT_CONTEXT_BUDGET})",
        "N",
        whole_number(0, 2**31),
    ).or_else(DEFAULT_CONTEXT_BUDGET)
    session = option("--session", "leave out what this conversation already has", "ID")
    again = switch("--again", "include what the session has, as after a compaction")
    backend = BACKEND


class _Options(RequestOptions):
    by_item = switch("--by-item", "give each item's cost, and why it is in or out")


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.store.delivery import preview_context

    return preview_context(
        run.context,
        options.query,
        paths=options.paths,
        context_budget=options.context_budget,
        session=options.session,
        again=options.again,
        backend=options.backend,
        by_item=options.by_item,
    )


COMMAND = Command(
    summary=BudgetSummary,
    purpose="context",
    headline="Preview the rules and memory for a request, and what each costs",
    description="""\
Shows what bee-deliver would send from bee-store, without printing the text or
logging a delivery. It takes the rules that always apply or match a --path, and
then the memories most relevant to QUERY, until --context-budget is full. The
summary gives the exact length, and estimates tokens as a quarter of it.

Long spelling: bee budget QUERY. With --measured, bee budget is bee-rollout.""",
    examples=(
        'bee-budget "catalog validation" --path src/Catalog/Product.cs --by-item',
        'bee budget "release steps" --context-budget 2000',
    ),
    exits={0: "every rule that applies fits", 1: "a rule that applies does not fit", 5: STORE_FAULTS},
    options=_Options,
    run=_run,
)
