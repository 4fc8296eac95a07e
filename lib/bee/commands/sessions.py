from bee.cli.definition import Command
from bee.cli.options import Options
from bee.workspace.running.commands import list_exec_sessions
from bee.workspace.running.records import SessionsSummary

COMMAND = Command(
    summary=SessionsSummary,
    purpose="workspace",
    headline="List the sessions, which are commands that bee-exec left running",
    description="""\
Gives an `exec-session` record for each session of this workspace and BEE_SCOPE.
A session that no call has used for 30 minutes (BEE_SESSION_IDLE_SECONDS) is
ended and removed. Listing it does not count as a use.""",
    examples=("bee-sessions --as text",),
    exits={0: "the sessions were listed", 5: "the cache cannot be used"},
    options=Options,
    run=lambda run, _options: list_exec_sessions(run.context, caller=run.caller),
)
