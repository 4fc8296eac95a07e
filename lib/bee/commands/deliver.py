from collections.abc import Callable, Iterator

from bee.cli.definition import Command, Run
from bee.commands.budget import STORE_FAULTS, RequestOptions
from bee.store.records import ContextRecord, DeliverSummary
from bee.stream.entries import Item


def _run(run: Run, options: RequestOptions) -> Iterator[Item]:
    from bee.store.delivery import deliver_context

    def log_once_printed(record: ContextRecord, log: Callable[[], None]) -> None:
        def log_if_whole() -> None:
            if not run.output.is_bounded or any(entry.value == record for entry in run.output.printed):
                log()

        run.after_output.append(log_if_whole)

    return deliver_context(
        run.context,
        options.query,
        paths=options.paths,
        context_budget=options.context_budget,
        session=options.session,
        again=options.again,
        backend=options.backend,
        defer=log_once_printed,
    )


COMMAND = Command(
    summary=DeliverSummary,
    purpose="context",
    headline="Print the rules and memory for a request, and log the delivery",
    description="""\
Prints what bee-budget previews as one context record, in a frame that no item
can close. With --session it leaves out what that conversation already has,
unless the item has changed or --again is given.

Only a context that was printed whole counts as delivered. Bound it with
--context-budget, not by a cut downstream: bee-deliver cannot see what
bee-truncate or head drops, and would not send it to that session again. Its
own --budget prints the context whole or not at all.""",
    examples=(
        'bee-deliver "catalog validation" --path src/Catalog/Product.cs --as text',
        'bee-deliver "fix rounding" --session "$ID" --context-budget 4000',
    ),
    exits={0: "every rule that applies fits", 1: "a rule that applies does not fit", 5: STORE_FAULTS},
    options=RequestOptions,
    run=_run,
)
