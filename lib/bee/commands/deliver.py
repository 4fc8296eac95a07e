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
Prints the rules and memories that bee-budget previews, as one block of text for
a model. With --session it leaves out the items that this conversation already
has, unless they have changed or you pass --again.

Limit the size with --context-budget. If bee-truncate or head cuts the text
later, bee-deliver cannot know, and will not send those items to that session
again. Its own --budget prints the text whole or not at all, and only a whole
text counts as delivered.""",
    examples=(
        'bee-deliver "catalog validation" --path src/Catalog/Product.cs --as text',
        'bee-deliver "fix rounding" --session "$ID" --context-budget 4000',
    ),
    exits={0: "every rule that applies fits", 1: "a rule that applies does not fit", 5: STORE_FAULTS},
    options=RequestOptions,
    run=_run,
)
