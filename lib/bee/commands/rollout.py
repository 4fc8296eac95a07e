from collections.abc import Iterator
from typing import Literal

import msgspec

from bee.cli.definition import Command, Run, Spelling
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.cli.values import first_moment, last_moment, one_of
from bee.stream.entries import Item
from bee.stream.problems import UsageError
from bee.stream.records import Fields
from bee.usage.records import Grouping, RolloutSummary, Thread

_BREAKDOWNS: tuple[Grouping | Literal["tool", "source"], ...] = ("turn", "model", "day", "tool", "source")


class _Options(Options):
    files = argument("FILE|DIR", "logs, or folders to search (default: standard input)").repeated()
    session = option("--session", "only the thread with this id", "ID")
    latest = switch("--latest", "only the newest thread that worked in the root")
    harness = option("--harness", "codex, claude, gemini or opencode (default: by content)", "NAME")
    since = option("--since", "only usage from then on, such as 2026-03-04T10:15 (UTC)", "TIME", first_moment)
    until = option("--until", "only usage up to then; a date includes its whole day", "TIME", last_moment)
    by = option("--by", "break it down by turn, model, day, tool or source", "KEY", one_of(*_BREAKDOWNS))
    replay = switch("--replay", "say which commands' output Bee's hook would have shortened")
    prices = switch("--prices", "estimate a cost from each model's profile in bee.toml")
    profile = option("--profile", "use this profile's prices (with --prices: for the other models)", "NAME")
    log = option("--log", "the log to read", "FILE").long_only()


def _prepare(options: _Options) -> None:
    needed = {"--harness": options.harness, "--session": options.session, "--log": options.log}
    missing = [name for name, value in needed.items() if not value]
    if missing or not options.log:
        raise UsageError(f"bee budget --measured needs {' and '.join(missing)}")
    options.files = [options.log, *options.files]


def _thread_at_top(document: Fields) -> Fields:
    named = {field.encode_name: None for field in msgspec.structs.fields(Thread) if field.required}
    thread = named | next((it for it in document["threads"] if "agentId" not in it), {})
    own = {name: value for name, value in thread.items() if name not in document}
    return document | own | {"complete": document["status"] == "complete"}


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.usage.measure import measure_usage

    if options.long_spelling:
        run.use_layout(_thread_at_top)
    replay = None
    if options.replay:
        from bee.hook.rules import would_condense

        replay = would_condense
    return measure_usage(
        run.context,
        options.files,
        harness=options.harness,
        session=options.session,
        latest=options.latest,
        by=options.by,
        profile=options.profile,
        prices=options.prices,
        since=options.since,
        until=options.until,
        replay=replay,
    )


COMMAND = Command(
    summary=RolloutSummary,
    purpose="tokens",
    headline="How many tokens a coding agent used, and on what, from its logs",
    description="""\
Reads the logs of Codex, Claude Code, Gemini CLI and opencode, and says how many
tokens each conversation (thread) used. Each request counts once, even if the
logs repeat it. A folder is searched for logs, and a child thread counts only if
its log is given. The figures are what the logs recorded, not a bill. Prompts
and outputs are never printed.

Long spelling: bee budget --measured --harness NAME --session ID --log FILE.""",
    examples=(
        "bee-rollout ~/.codex/sessions --latest --by tool --as text",
        "bee-rollout ~/.local/share/opencode --replay --as text",
        "bee-rollout ~/.claude/projects --by day --since 2026-05-01 --as text",
    ),
    exits={
        0: "every log was read to its end, even if it records no usage",
        5: "a log is cut off, damaged, unfamiliar, or not the one asked for",
    },
    spelling=Spelling(prepare=_prepare),
    options=_Options,
    run=_run,
)
