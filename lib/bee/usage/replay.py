"""What Bee's hook would have made of the commands that a log holds. The hook's own rules decide."""

from collections.abc import Callable, Iterable

from bee.usage.attribution import MAIN_ROWS
from bee.usage.contents import Execution, Outcome, ToolOutput
from bee.usage.records import Replay, ReplayCounts

# With less of its output than this, and no cut, the model got a selection: a script's, or a poll's last part.
_WHOLE_SHARE = 0.9
# The hook's answer, or None if it lets the output pass: from the root, the client, the command, its output, its exit
# code, and whether the log holds only a part of that output.
Condense = Callable[[str, str, str, str, int | None, bool], str | None]


def replayed(condense: Condense, root: str, client: str, execution: Execution, received: int) -> Outcome:
    """`received` is the size of what the model got, with the client's frame around the output."""
    output, is_cut = execution.output, execution.is_cut
    outcome = Outcome(received, execution.exit_code not in (0, None), is_cut)
    if not is_cut and received < _WHOLE_SHARE * len(output):
        return outcome
    # Codex's model can ask for a smaller cut. The hook is not told of it, and its answer is cut too.
    is_own_limit = is_cut and client == "codex"
    answer = condense(root, client, execution.command, output, execution.exit_code, is_cut and not is_own_limit)
    if answer is not None:
        frame = 0 if is_cut else max(received - len(output), 0)
        outcome.characters = min(len(answer), received) if is_own_limit else len(answer) + frame
    return outcome


def replays(outputs: Iterable[ToolOutput]) -> tuple[list[Replay], ReplayCounts]:
    """A record for each command that Bee would have changed or whose failure was cut, the largest saving first."""
    counts, records = ReplayCounts(), dict[str, Replay]()
    for share in (share for output in outputs for share in output.shares):
        if (outcome := share.outcome) is None:
            continue
        is_cut_failure = outcome.has_failed and outcome.is_cut
        counts.commands += 1
        counts.shortened += outcome.characters < share.characters
        counts.lengthened += outcome.characters > share.characters
        counts.characters += share.characters
        counts.characters_with_bee += outcome.characters
        counts.failures += outcome.has_failed
        counts.cut_failures += is_cut_failure
        if outcome.characters != share.characters or is_cut_failure:
            record = records.setdefault(share.command, Replay(share.command, 0, 0, 0, 0))
            record.calls += 1
            record.characters += share.characters
            record.characters_with_bee += outcome.characters
            record.cut_failures += is_cut_failure
    ranked = sorted(records.values(), key=lambda it: it.characters_with_bee - it.characters)
    for record in ranked[MAIN_ROWS:]:
        record.minor = True
    return ranked, counts
