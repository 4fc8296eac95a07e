from collections.abc import Iterable

from bee.budget.output import LEAST_BUDGET
from bee.cli.arguments import NO_BUDGET
from bee.cli.definition import Action, Command, Flag, Options, Run, Spelling
from bee.cli.values import whole_number
from bee.code.layouts import GraphLayout
from bee.code.records import GraphSummary
from bee.stream.entries import Item
from bee.stream.problems import UsageError


def _run(run: Run) -> Iterable[Item]:
    from bee.code.graph.query import build_graph, graph_status, query_graph

    options, context = run.options, run.context
    layout = GraphLayout(options.budget)
    if options.long_spelling:
        run.use_layout(layout)
    if options.action in ("build", "status"):
        return build_graph(context) if options.action == "build" else graph_status(context)
    if options.action == "affected":
        from bee.impact.affected import affected_tests

        items = affected_tests(context, options.diff)
    else:
        brief = options.brief or (options.long_spelling and options.compact)
        items = query_graph(
            context, options.action, options.target, depth=options.depth, brief=brief, refresh=not options.no_refresh
        )
    return layout.within_tokens(items, options.tokens, save=not options.no_save) if options.long_spelling else items


def _tokens(text: str) -> int | str:
    return text if text == NO_BUDGET else whole_number(1)(text)


def _prepare(options: Options) -> None:
    if options.budget is not None and not options.json:
        raise UsageError("--output-budget-chars bounds a JSON document; add --json")
    if options.tokens == NO_BUDGET:
        options.tokens, options.budget = None, options.budget or NO_BUDGET


def _query(name: str, gives: str, target: str) -> Action:
    flags = (
        Flag("TARGET", target),
        Flag("--depth", "follow on for N steps (default: 1)", "N", whole_number(1), 1),
        Flag("--brief", "leave out each use's line of text"),
        Flag("--no-refresh", "ask the graph as it is, even if stale"),
    )
    return Action(name, gives, flags)


_SYMBOL = "a name, Class.name, PATH:LINE or an id from bee-outline"

COMMAND = Command(
    summary=GraphSummary,
    purpose="code",
    headline="Who calls, uses or imports something, and what it calls",
    description="""\
Keeps a graph of the root's source in .bee/, and refreshes the changed files
before each query. It runs no compiler: `resolution` says whether a use was
resolved through scopes, imports and declared types, or only matched by name.
An ambiguous target gives its candidates as symbol records.

Long spelling: bee graph callers TARGET --json --output-budget-chars N. There,
--compact means --brief, and --budget N bounds the relations alone, in tokens
of three characters.""",
    examples=("bee-graph callers price_of --depth 2 --as text", "bee-graph references Cart.total | bee-pack"),
    exits={
        0: "the question was answered, perhaps with no relations",
        4: "invalid usage, an ambiguous target, or a budget too small",
        5: "no such target, or what Bee cannot parse or see may hold an answer",
    },
    actions=(
        _query("callers", "the calls of a function or type", _SYMBOL),
        _query("callees", "the calls in a declaration or file", f"{_SYMBOL}, or a file"),
        _query("references", "every use of a declaration", _SYMBOL),
        _query("imports", "what a file imports", "a file, or a module's name"),
        _query("importers", "the imports of a file, module or symbol", "a file, a module's name or a symbol"),
        Action(
            "affected",
            "the tests that a change can reach",
            (Flag("--diff", "the change, or - (default: the working tree against HEAD)", "FILE"),),
        ),
        Action("build", "build the graph, or refresh it"),
        Action("status", "say whether the graph is fresh, and change nothing"),
    ),
    spelling=Spelling(
        flags=(
            Flag(
                "--output-budget-chars",
                "print at most N UTF-16 units; needs --json",
                "N",
                whole_number(LEAST_BUDGET),
                dest="budget",
            ),
            Flag("--budget", "bound the relations to N tokens of three characters", "N", _tokens, dest="tokens"),
            Flag("--compact", "the same as --brief"),
        ),
        prepare=_prepare,
        budget_flag="--output-budget-chars",
    ),
    run=_run,
)
