"""How a command is declared. Its flags, help, man page, completions and launcher all come from this."""

import importlib
import os
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from bee.budget.output import Output
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.forms import DocumentForm, Layout
from bee.stream.summary import Summary

if TYPE_CHECKING:
    from bee.workspace.running.commands import Caller

Options = SimpleNamespace
# How `bee --help` groups the commands.
Purpose = Literal["reports", "streams", "tokens", "code", "context", "workspace", "agents"]


class Flag(Struct, frozen=True):
    """An option such as `--full`, or a positional argument such as `FILE`.

    An option without a `value` (the value's name in the help) is a switch. `count` is "?", "*" or "+"
    as in a regular expression; an option with "*" can be repeated, one with "+" takes several values.
    `parse` raises ValueError with what it expected.
    """

    name: str
    help: str
    value: str | None = None
    parse: Callable[[str], Any] = str
    default: Any = None
    choices: tuple[str, ...] | None = None
    count: Literal["?", "*", "+"] | None = None
    required: bool = False
    aliases: tuple[str, ...] = ()
    dest: str | None = None

    @property
    def is_option(self) -> bool:
        return self.name.startswith("-")

    @property
    def is_switch(self) -> bool:
        return self.is_option and self.value is None

    @property
    def key(self) -> str:
        """Its attribute in the options."""
        return self.dest or self.name.lstrip("-").replace("-", "_").lower()


PLAIN = Flag("--plain", "cut text by its lines alone, without the readers of bee-log")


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

    def use_readers(self) -> None:
        """For a command that has `PLAIN` among its flags: a cut of its text shows what the readers find in it."""
        self.output.readers_root = None if self.options.plain else self.context.root

    def use_layout(self, layout: Layout) -> None:
        """Rearrange the `--json` document. The budget counts the result."""
        if isinstance(self.output.form, DocumentForm):
            self.output.form.layout = layout


Handler = Callable[[Run], Iterable[Item] | Verbatim]


class Action(Struct, frozen=True):
    """A command's first word, such as `list` in `bee-runs list`. `options.action` names it."""

    name: str
    help: str
    flags: tuple[Flag, ...] = ()
    # The front door gives it neither its text form nor its budget.
    unbounded: bool = False


class Spelling(Struct, frozen=True):
    """How a command differs when `bee` calls it by its long spelling."""

    budget: int | None = None
    budget_range: tuple[int, int] | None = None
    # The flag that bounds the whole output, for naming a remedy.
    budget_flag: str = "--budget"
    flags: tuple[Flag, ...] = ()
    # Checks or changes the options, before `bee` adds its defaults. May raise UsageError.
    prepare: Callable[[Options], None] | None = None


# The range that the long spellings with a budget of their own accept.
SPELLED_BUDGETS = (2048, 65536)


class Command(Struct, frozen=True, kw_only=True):
    """`run` gives the items to print, the last of them a summary that its context has closed."""

    summary: type[Summary]
    purpose: Purpose
    headline: str
    description: str
    examples: tuple[str, ...]
    # What 0 and 1 mean, if 1 can occur, and anything particular about 5.
    exits: dict[int, str]
    run: Handler
    flags: tuple[Flag, ...] = ()
    actions: tuple[Action, ...] = ()
    spelling: Spelling | None = None
    form: str = "jsonl"
    budget: int | None = None
    unbounded: bool = False

    @property
    def name(self) -> str:
        return self.summary().command


def command_names() -> list[str]:
    """Without the `bee-`. A command is a module in bee.commands that defines COMMAND."""
    folder = os.path.join(os.path.dirname(os.path.dirname(__file__)), "commands")
    return sorted(name[:-3] for name in os.listdir(folder) if name.endswith(".py") and name[0] != "_")


def load_command(name: str) -> Command:
    command: Command = importlib.import_module(f"bee.commands.{name}").COMMAND
    return command
