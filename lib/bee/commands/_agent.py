"""Flags that the commands for agents share."""

from bee.budget.output import DEFAULT_BUDGET, LEAST_BUDGET
from bee.cli.definition import Flag
from bee.cli.values import whole_number

TOOLS = Flag(
    "--tools",
    "the tools that may be called: names, read-only (the default), all or none. Naming only tools that write adds"
    " them to the default",
    "NAME,...",
)
NO_CONFINE = Flag("--no-confine", "let tools follow paths outside the workspace")
APPROVE = Flag(
    "--approve",
    "before each write or command, ask at the terminal, or run a command that reads the call and exits 0",
    "ask|COMMAND",
)
CALL_BUDGET = Flag(
    "--call-budget", "for each tool's result (default: 16000)", "N", whole_number(LEAST_BUDGET), DEFAULT_BUDGET
)
