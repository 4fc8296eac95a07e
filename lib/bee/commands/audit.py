from collections.abc import Iterator

from bee.cli.definition import Command, Run
from bee.cli.flags import argument, option, switch
from bee.cli.options import Options
from bee.context.records import AuditSummary
from bee.stream.entries import Item
from bee.stream.problems import UsageError
from bee.stream.records import Fields


class _Options(Options):
    file = argument("FILE", "the Markdown source (default: standard input)")
    source = option("--from", "the same as FILE", "FILE")
    against = option("--against", "files, or folders of Markdown, to compare it with", "PATH").several()
    near = switch("--near", "also find re-wrapped or reworded blocks and list items")
    stale = switch("--stale", "find what is named and does not exist")


def _with_returned_findings(document: Fields) -> Fields:
    returned, total = len(document["findings"]), document["totalFindings"]
    return document | {"returnedFindings": returned, "omittedFindings": total and max(total - returned, 0)}


def _run(run: Run, options: _Options) -> Iterator[Item]:
    from bee.context.audit import audit_markdown

    if options.long_spelling:
        run.use_layout(_with_returned_findings)
    if options.file and options.source:
        raise UsageError("there is one source: give FILE or --from, and the others after --against")
    whole_project = options.stale and run.context.stdin_is_device()
    source = options.file or options.source or (run.context.root if whole_project else "-")
    return audit_markdown(run.context, source, against=options.against, near=options.near, stale=options.stale)


COMMAND = Command(
    summary=AuditSummary,
    purpose="tokens",
    headline="Find repeated or outdated text in instructions such as AGENTS.md",
    description="""\
Finds passages of FILE, from 64 characters up, that also stand in the files of
--against, or else twice in FILE. It also lists the largest sections. Every path
must lie in the root, and nothing is edited.

A match does not prove that a rule is safe to delete, because the agent that
reads one file may never read the other.

--stale looks instead for paths, links, @ imports, make targets, package scripts
and rule globs that lead nowhere. FILE may then be a folder to search for
instruction files. With nothing piped in, the default is the root.

Long spelling: bee context audit --from FILE --against PATH.""",
    examples=(
        "bee-audit AGENTS.md --against docs README.md --as text",
        "bee-audit CLAUDE.md --near",
        "bee-audit --stale . --as text",
    ),
    exits={
        0: "nothing is repeated or stale",
        1: "some block also stands elsewhere, or a reference is stale",
        5: "a path is outside the root, a link, irregular, unreadable or too large",
    },
    options=_Options,
    run=_run,
)
