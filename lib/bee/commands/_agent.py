"""Flags that the commands for agents share."""

from bee.budget.output import DEFAULT_BUDGET, LEAST_BUDGET
from bee.cli.flags import option, switch
from bee.cli.values import whole_number

TOOLS = option(
    "--tools",
    (
        "the tools that may be called: names, read-only (the default), all or none. Naming only tools that write adds"
        " them to the default"
    ),
    "NAME,...",
)
NO_CONFINE = switch("--no-confine", "let tools follow paths outside the workspace")
APPROVE = option(
    "--approve",
    "before each write or command, ask at the terminal, or run a command that reads the call and exits 0",
    "ask|COMMAND",
)
CALL_BUDGET = option(
    "--call-budget", "the budget of each tool's result (default: 16000)", "N", whole_number(LEAST_BUDGET)
).or_else(DEFAULT_BUDGET)
