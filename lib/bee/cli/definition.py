"""How a command is declared. Its flags, help, man page, completions and launcher all come from this."""

import importlib
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from msgspec import Struct

from bee.budget.output import Output
from bee.cli.options import Options
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.forms import DocumentForm, Layout
from bee.stream.summary import Summary

if TYPE_CHECKING:
    from bee.workspace.running.commands import Caller

# The options of one command or action.
Own = TypeVar("Own", bound=Options)
# How `bee --help` groups the commands.
Purpose = Literal["reports", "streams", "tokens", "code", "context", "workspace", "agents"]


class Verbatim(Struct):
    """Bytes to print as they are, in place of a stream: no summary, no form, no budget."""

    chunks: Iterable[bytes]
    exit_code: int = 0


class Run:
    """One call of a command."""

    def __init__(self, options: Options, context: Context, output: Output) -> None:
        self.options, self.context, self.output = options, context, output
        # Called once everything has been printed and flushed.
        self.after_output: list[Callable[[], object]] = []
        # Sends on what has been printed so far, for a command that answers while it reads.
        self.flush: Callable[[], object] = lambda: None
        self.stop_progress: Callable[[], object] = lambda: None
        # From a tool call: the text that stands in for standard input, and the program that outlives the call.
        self.text: str | None = None
        self.caller: Caller | None = None

    def save_input_for_recall(self) -> None:
        """For a filter that passes its input on: a recall gives back those very bytes."""
        if not self.options.chain:
            self.context.observers.append(self.output.save_input_instead(self.context.encoding))

    def use_readers(self, *, unless: bool) -> None:
        """A cut of the command's text shows what the readers of bee-log find in it."""
        self.output.readers_root = None if unless else self.context.root

    def use_layout(self, layout: Layout) -> None:
        """Rearrange the `--json` document. The budget counts the result."""
        if isinstance(self.output.form, DocumentForm):
            self.output.form.layout = layout


Handler = Callable[[Run, Own], Iterable[Item] | Verbatim]


class Action(Struct, Generic[Own], frozen=True):
    """A command's first word, such as `list` in `bee-runs list`. `options.action` names it."""

    name: str
    help: str
    options: type[Own]
    run: Handler[Own]
    # The front door gives it neither its text form nor its budget.
    unbounded: bool = False


class Spelling(Struct, Generic[Own], frozen=True):
    """How a command differs when `bee` calls it by its long spelling."""

    budget: int | None = None
    budget_range: tuple[int, int] | None = None
    # The flag that bounds the whole output, for naming a remedy.
    budget_flag: str = "--budget"
    # Checks or changes the options, before `bee` adds its defaults. May raise UsageError.
    prepare: Callable[[Own], None] | None = None


# The range that the long spellings with a budget of their own accept.
SPELLED_BUDGETS = (2048, 65536)


class Command(Struct, Generic[Own], frozen=True, kw_only=True):
    """`run` gives the items to print, the last of them a summary that its context has closed.

    A command with `actions` has no `run` of its own.
    """

    summary: type[Summary]
    purpose: Purpose
    headline: str
    description: str
    examples: tuple[str, ...]
    # What 0 and 1 mean, if 1 can occur, and anything particular about 5.
    exits: dict[int, str]
    options: type[Own]
    run: Handler[Own] | None = None
    actions: tuple[Action[Any], ...] = ()
    spelling: Spelling[Own] | None = None
    form: str = "jsonl"
    budget: int | None = None
    unbounded: bool = False

    @property
    def name(self) -> str:
        return self.summary().command

    def action_named(self, name: str) -> Action[Any] | None:
        return next((action for action in self.actions if action.name == name), None)


def command_names() -> list[str]:
    """Without the `bee-`. A command is a module in bee.commands that defines COMMAND."""
    folder = os.path.join(os.path.dirname(os.path.dirname(__file__)), "commands")
    return sorted(name[:-3] for name in os.listdir(folder) if name.endswith(".py") and name[0] != "_")


def load_command(name: str) -> Command[Any]:
    command: Command[Any] = importlib.import_module(f"bee.commands.{name}").COMMAND
    return command
