from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import whole_number
from bee.context.estimate import estimate_tokens
from bee.context.records import EstimateSummary
from bee.stream.entries import Item

_MOST = 2**31 - 1


class _Options(Options):
    files = argument("FILE|DIR", "what to measure (default: standard input)").repeated()
    paths = switch("--paths", "measure the files that the input's records or lines name")
    against = option("--against", "compare with these files or folders", "FILE").several()
    tokenizer = option(
        "--tokenizer", "approx, or to count exactly: a tiktoken encoding, a Hugging Face owner/name, or a file", "NAME"
    )
    calls = option("--calls", "the input is sent N times (default: 1)", "N", whole_number(1, _MOST)).or_else(1)
    output_tokens = option("--output-tokens", "reserve N tokens of output for each call", "N", whole_number(0, _MOST))
    window = option("--window", "one call's input and output must fit N tokens", "N", whole_number(1, _MOST))
    profile = option("--profile", "take defaults and prices from this bee.toml profile", "NAME")


def _run(run: Run, options: _Options) -> Iterator[Item]:
    return estimate_tokens(
        run.context,
        options.files,
        from_records=options.paths,
        against=options.against,
        tokenizer=options.tokenizer,
        calls=options.calls,
        output_tokens=options.output_tokens,
        window=options.window,
        profile=options.profile,
    )


COMMAND = Command(
    summary=EstimateSummary,
    purpose="tokens",
    headline="How many tokens some text would take, and whether it fits",
    description="""\
Lists the inputs by size, without their content. By default it estimates one
token for every 4 UTF-16 units, and warns where that is likely too low.
--tokenizer approx comes much nearer, and needs nothing installed. Any other
named tokenizer is downloaded once; nothing else uses the network. Binary files
and what git ignores are skipped. No figure is a bill.

Long spelling: bee token estimate FILE.""",
    examples=(
        "bee-estimate src docs --window 128000 --output-tokens 8000 --as text",
        "bee-trx report.xml | bee-estimate --paths --tokenizer o200k_base",
    ),
    exits={0: "measured, and it fits if there is a window", 1: "one call does not fit the window"},
    options=_Options,
    run=_run,
)
