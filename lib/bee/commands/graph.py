from collections.abc import Iterable
from typing import Literal, cast

from bee.budget.output import LEAST_BUDGET
from bee.cli.definition import Action, Command, Run, Spelling
from bee.cli.flags import argument, option, switch
from bee.cli.options import NO_BUDGET, Options
from bee.cli.values import whole_number
from bee.code.records import GraphSummary
from bee.commands._layouts import GraphLayout
from bee.stream.entries import Item
from bee.stream.problems import UsageError


def _tokens(text: str) -> int | Literal["none"]:
    return NO_BUDGET if text == NO_BUDGET else whole_number(1)(text)


class _Options(Options):
    output_budget = option(
        "--output-budget-chars", "print at most N UTF-16 units; needs --json", "N", whole_number(LEAST_BUDGET)
    ).long_only()
    tokens = option("--budget", "bound the relations to N tokens of three characters", "N", _tokens).long_only()
    compact = switch("--compact", "the same as --brief").long_only()


class _QueryOptions(_Options):
    target = argument("TARGET", "a name, Class.name, PATH:LINE or an id from bee-outline").required()
    depth = option("--depth", "follow the uses for N steps (default: 1)", "N", whole_number(1)).or_else(1)
    brief = switch("--brief", "leave out each use's line of text")
    no_refresh = switch("--no-refresh", "do not parse changed files first")


class _CalleesOptions(_QueryOptions):
    target = argument("TARGET", "a name, Class.name, PATH:LINE or an id from bee-outline, or a file").required()


class _ImportsOptions(_QueryOptions):
    target = argument("TARGET", "a file, or a module's name").required()


class _ImportersOptions(_QueryOptions):
    target = argument("TARGET", "a file, a module's name or a symbol").required()


class _AffectedOptions(_Options):
    diff = option("--diff", "the change, or - (default: the working tree against HEAD)", "FILE")


def _prepare(options: _Options) -> None:
    if options.output_budget is not None and not options.json:
        raise UsageError("--output-budget-chars bounds a JSON document; add --json")
    options.budget = options.output_budget or (NO_BUDGET if options.tokens == NO_BUDGET else None)


def _layout(run: Run, options: _Options) -> GraphLayout:
    layout = GraphLayout(options.budget)
    if options.long_spelling:
        run.use_layout(layout)
    return layout


def _bounded(run: Run, options: _Options, relations: Iterable[Item]) -> Iterable[Item]:
    if not options.long_spelling:
        return relations
    tokens = None if options.tokens == NO_BUDGET else options.tokens
    return _layout(run, options).within_tokens(relations, tokens, save=not options.no_save)


def _query(run: Run, options: _QueryOptions) -> Iterable[Item]:
    from bee.code.graph.query import Question, query_graph

    brief, refresh = options.brief or options.compact, not options.no_refresh
    question = cast(Question, options.action)
    found = query_graph(run.context, question, options.target, depth=options.depth, brief=brief, refresh=refresh)
    return _bounded(run, options, found)


def _affected(run: Run, options: _AffectedOptions) -> Iterable[Item]:
    from bee.impact.affected import affected_tests

    return _bounded(run, options, affected_tests(run.context, options.diff))


def _upkeep(run: Run, options: _Options) -> Iterable[Item]:
    from bee.code.graph.query import build_graph, graph_status

    _layout(run, options)
    return build_graph(run.context) if options.action == "build" else graph_status(run.context)


COMMAND = Command(
    summary=GraphSummary,
    purpose="code",
    headline="Who calls, uses or imports something, and what it calls",
    description="""\
Keeps an index of the project's source in .bee/, and refreshes it before each
query. It runs no compiler, so each use has a `resolution` that says whether it
was resolved through scopes, imports and types, or only matched by name. If the
target is ambiguous, the candidates are listed.

Long spelling: bee graph callers TARGET --json --output-budget-chars N. In that
spelling, --compact means --brief, and --budget N limits only the records, to N
tokens of three characters.""",
    examples=("bee-graph callers price_of --depth 2 --as text", "bee-graph references Cart.total | bee-pack"),
    exits={
        0: "the question was answered, perhaps with no relations",
        4: "invalid usage, an ambiguous target, or a budget too small",
        5: "no such target, or what Bee cannot parse or see may hold an answer",
    },
    options=_Options,
    actions=(
        Action("callers", "the calls of a function or type", _QueryOptions, _query),
        Action("callees", "the calls in a declaration or file", _CalleesOptions, _query),
        Action("references", "every use of a declaration", _QueryOptions, _query),
        Action("imports", "what a file imports", _ImportsOptions, _query),
        Action("importers", "the imports of a file, module or symbol", _ImportersOptions, _query),
        Action("affected", "the tests that a change can reach", _AffectedOptions, _affected),
        Action("build", "build the graph, or refresh it", _Options, _upkeep),
        Action("status", "say whether the graph is fresh, and change nothing", _Options, _upkeep),
    ),
    spelling=Spelling(prepare=_prepare, budget_flag="--output-budget-chars"),
)
