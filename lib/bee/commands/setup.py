from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, switch
from bee.cli.options import Options
from bee.cli.values import one_of
from bee.hook.cuts import CLIENTS
from bee.setup.records import SetupSummary
from bee.stream.entries import Item
from bee.stream.problems import UsageError


class _Options(Options):
    client = argument("CLIENT", f"one of {', '.join(CLIENTS)}", one_of(*CLIENTS)).required()
    user = switch("--user", "set up all your projects, and not just this one")
    dry_run = switch("--dry-run", "show the change, and make none")
    remove = switch("--remove", "take the hook and the skill out again")
    check = switch("--check", "try the hook, and say what is left to do by hand")


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.setup.install import check, set_up
    from bee.setup.places import ClientFolder

    place = ClientFolder(options.client, run.context.root, options.user)
    if options.check and (options.remove or options.dry_run):
        raise UsageError("--check changes nothing; leave out --remove and --dry-run")
    if options.check:
        return check(run.context, place)
    run.output.require_room_for(SetupSummary(client=options.client))
    return set_up(run.context, place, remove=options.remove, dry_run=options.dry_run)


COMMAND = Command(
    summary=SetupSummary,
    purpose="agents",
    headline="Put Bee between a coding agent and its shell",
    description="""\
Adds bee-hook and a short skill to the client's settings for this project. The
agent then types the same commands, but reads only the distinct failures of a
long output. It also gets the rules from bee-store, at the start and after its
conversation is compacted.

No other setting or permission changes, and a second run changes nothing. Hooks
run outside the sandbox, so if Bee is installed where the agent can write, only
the skill is added.""",
    examples=("bee-setup claude --as text", "bee-setup codex --user --dry-run", "bee-setup gemini --check"),
    exits={
        0: "done; with --check, the hook works and nothing is left to do",
        1: "there is no hook; with --check, something is left to do",
        5: "settings that cannot be parsed or written",
    },
    options=_Options,
    run=_run,
)
