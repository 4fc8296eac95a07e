"""From a command's definition to an argparse parser, and from words to options."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from bee import __version__
from bee.budget.output import LEAST_BUDGET
from bee.cli.definition import Action, Command, Flag, Options
from bee.cli.values import encoding_label, whole_number
from bee.stream.forms import FORMS
from bee.stream.inputs import MAX_INPUT_BYTES
from bee.stream.problems import UsageError

HELP_WIDTH = 80
NO_BUDGET = "none"


def _budget(text: str) -> int | str:
    return text if text == NO_BUDGET else whole_number(LEAST_BUDGET)(text)


OUTPUT_FLAGS = (
    Flag("--as", f"the form of output: {', '.join(FORMS)}", "FORM", choices=FORMS, dest="form"),
    Flag("--json", "the same as --as json"),
    Flag("--budget", f"print at most N UTF-16 units (from {LEAST_BUDGET}, or {NO_BUDGET})", "N", _budget),
    Flag("--limit", "print at most N records", "N", whole_number()),
    Flag("--no-save", "keep no copy of a cut stream for bee-recall"),
)
COMMON_FLAGS = (
    *OUTPUT_FLAGS,
    Flag("--root", "where paths in records start (default: here)", "DIR", default=".", aliases=("--workspace",)),
    Flag("--chain", "first copy standard input, and carry its verdict"),
    Flag("--partial", "accept an empty stream, or one with no summary"),
    Flag("--follow-links", "read inputs through symbolic links"),
    Flag("--encoding", "for input without a BOM (default: utf-8)", "NAME", encoding_label),
    Flag("--max-bytes", "refuse a larger input (default: 4 GiB)", "N", whole_number(1), MAX_INPUT_BYTES),
)
_COMMON_EXITS = {
    4: "invalid usage, or a budget too small for the summaries",
    5: "incomplete: input missing, damaged, unsafe or over a limit",
}


class HelpRequested(Exception):
    """Its argument is the text to print."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def _formatter(prog: str) -> argparse.HelpFormatter:
    return argparse.RawDescriptionHelpFormatter(prog, width=HELP_WIDTH, max_help_position=26)


def _checked(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    def checked(text: str) -> Any:
        try:
            return parse(text.removeprefix("\0"))
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"expected {error}, not {text.lstrip(chr(0))!r}") from None

    return checked


def _add(group: Any, flag: Flag) -> None:
    settings: dict[str, Any] = {"help": flag.help.replace("%", "%%")}
    if flag.is_switch:
        group.add_argument(flag.name, *flag.aliases, dest=flag.key, action="store_true", **settings)
        return
    default = [] if flag.count in ("*", "+") and flag.default is None else flag.default
    settings |= {"type": _checked(flag.parse), "choices": flag.choices, "default": default}
    if not flag.is_option:
        group.add_argument(flag.key, metavar=flag.name, nargs=flag.count, **settings)
        return
    shape: dict[str | None, dict[str, str]] = {
        "*": {"action": "append"},
        "+": {"action": "extend", "nargs": "+"},
    }
    settings |= shape.get(flag.count, {})
    group.add_argument(flag.name, *flag.aliases, dest=flag.key, metavar=flag.value, required=flag.required, **settings)


def usage_of(prog: str, flags: Sequence[Flag], actions: Sequence[Action] = ()) -> str:
    shapes = {None: "{}", "?": "[{}]", "*": "[{} ...]", "+": "{} ..."}
    words = [prog, *["ACTION"] * bool(actions), "[options]"]
    words += [f"{flag.name} {flag.value}" for flag in flags if flag.required]
    return " ".join(words + [shapes[flag.count].format(flag.name) for flag in flags if not flag.is_option])


def closing_help(command: Command) -> dict[str, str]:
    """The sections that follow the flags, in `--help` and in the man page."""
    exits = sorted((_COMMON_EXITS | command.exits).items())
    return {
        "examples": "\n".join(f"  {example}" for example in command.examples),
        "exit codes": "\n".join(f"  {code}  {meaning}" for code, meaning in exits),
    }


def _fill(parser: argparse.ArgumentParser, flags: Sequence[Flag], documented: bool) -> None:
    for flag in flags:
        _add(parser, flag)
    own = {flag.name for flag in flags}
    common = parser.add_argument_group("options of every command")
    for flag in COMMON_FLAGS:
        if flag.name not in own:
            _add(common, flag)
    if documented:
        common.add_argument("-h", "--help", action="store_true", help="print this help")
        common.add_argument("--version", action="store_true", help="print the version")


def _new_parser(prog: str, **settings: Any) -> argparse.ArgumentParser:
    return _Parser(prog, add_help=False, allow_abbrev=False, formatter_class=_formatter, **settings)


def describe(command: Command, prog: str, extra: Sequence[Flag] = ()) -> argparse.ArgumentParser:
    """The whole command, with its actions, for help, man pages and completions."""
    flags = [*command.flags, *extra]
    parser = _new_parser(
        prog,
        usage=usage_of(prog, flags, command.actions),
        description=f"{command.headline}.\n\n{command.description}".replace("%(", "%%("),
        epilog="\n\n".join(f"{title}:\n{text}" for title, text in closing_help(command).items()),
    )
    if command.actions:
        choices = parser.add_subparsers(title="actions", metavar="ACTION", prog=prog)
        for action in command.actions:
            usage = usage_of(f"{prog} {action.name}", [*action.flags, *flags])
            child = choices.add_parser(
                action.name, help=action.help, description=action.help, usage=usage, add_help=False,
                allow_abbrev=False, formatter_class=_formatter,
            )  # fmt: skip
            for flag in action.flags:
                _add(child, flag)
    _fill(parser, flags, documented=True)
    return parser


def _help(command: Command, prog: str, action: Action | None, extra: Sequence[Flag]) -> str:
    if action is None:
        text = describe(command, prog, extra).format_help()
        return text + (f"\n{prog} ACTION --help gives an action's own options.\n" if command.actions else "")
    flags = [*action.flags, *command.flags, *extra]
    parser = _new_parser(prog, usage=usage_of(f"{prog} {action.name}", flags), description=action.help)
    parser.epilog = "\n\n".join(f"{title}:\n{text}" for title, text in closing_help(command).items())
    _fill(parser, flags, documented=True)
    return parser.format_help()


def _unambiguous(words: Sequence[str], flags: Sequence[Flag]) -> list[str]:
    """Mark with a NUL each word that is a value although it may start with a dash."""
    takes_value = {name for flag in flags if flag.value for name in (flag.name, *flag.aliases)}
    marked: list[str] = []
    for index, word in enumerate(words):
        if marked and marked[-1] in takes_value:
            marked.append(f"\0{word}")
        elif word == "--":
            return marked + [f"\0{rest}" for rest in words[index + 1 :]]
        else:
            marked.append(word)
    return marked


def _take_action(command: Command, words: list[str], flags: Sequence[Flag]) -> Action | None:
    takes_value = {name for flag in flags if flag.value for name in (flag.name, *flag.aliases)}
    for index, word in enumerate(words):
        if not word.startswith("-") and (index == 0 or words[index - 1] not in takes_value):
            action = next((action for action in command.actions if action.name == word), None)
            if action:
                del words[index]
            return action
    return None


def parse(command: Command, prog: str, words: Sequence[str], extra: Sequence[Flag] = ()) -> Options:
    """The options, with `action` if the command has actions. Raises UsageError or HelpRequested."""
    every_flag = [
        *command.flags,
        *extra,
        *COMMON_FLAGS,
        *(f for action in command.actions for f in action.flags),
    ]
    marked = _unambiguous(words, every_flag)
    action = _take_action(command, marked, every_flag)
    if "--help" in marked or "-h" in marked:
        raise HelpRequested(_help(command, prog, action, extra))
    if "--version" in marked:
        raise HelpRequested(f"{command.name} {__version__}\n")
    if command.actions and action is None:
        raise UsageError(f"expected one of {', '.join(action.name for action in command.actions)}; see {prog} --help")
    flags = [*(action.flags if action else ()), *command.flags, *extra]
    parser = _new_parser(prog, usage=usage_of(prog, flags))
    _fill(parser, flags, documented=False)
    options, unknown = parser.parse_known_intermixed_args(marked)
    if unknown:
        parser.error(f"unknown arguments: {' '.join(unknown)}".replace("\0", ""))
    return Options(action=action and action.name, **vars(options))


def output_options(words: Sequence[str]) -> Options:
    """As much as can be understood of how to print, for telling of a usage error in the form that was asked for."""
    options = Options(form=None, json=False, budget=None, limit=None, no_save=False, action=None)
    for flag in OUTPUT_FLAGS:
        parser = _new_parser("bee")
        _add(parser, flag)
        try:
            vars(options).update(vars(parser.parse_known_args(_unambiguous(words, OUTPUT_FLAGS))[0]))
        except UsageError:
            continue
    return options
