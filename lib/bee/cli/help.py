"""A command's definition as an argparse parser, from which its help, man page and completions are written."""

import argparse
from typing import Any

from bee import __version__
from bee.cli.arguments import HelpRequested
from bee.cli.definition import Command
from bee.cli.flags import Flag
from bee.cli.options import Options, flags_of

HELP_WIDTH = 80
_COMMON_EXITS = {
    4: "invalid usage, or a budget too small for the summaries",
    5: "incomplete: input missing, damaged, unsafe or over a limit",
}


def _formatter(prog: str) -> argparse.HelpFormatter:
    return argparse.RawDescriptionHelpFormatter(prog, width=HELP_WIDTH, max_help_position=26)


_SETTINGS: dict[str, Any] = {"add_help": False, "allow_abbrev": False, "formatter_class": _formatter}


def _add(group: Any, key: str, flag: Flag[Any]) -> None:
    settings: dict[str, Any] = {"help": flag.help.replace("%", "%%")}
    if flag.is_switch:
        settings |= {"action": "store_true"}
    elif flag.is_option:
        settings |= {"metavar": flag.value, "choices": flag.choices, "required": flag.is_required}
        settings |= {"*": {"action": "append"}, "+": {"action": "extend", "nargs": "+"}}.get(flag.count or "", {})
    else:
        count = flag.count or (None if flag.is_required else "?")
        settings |= {"metavar": flag.name, "choices": flag.choices, "nargs": count}
    group.add_argument(*(flag.name, *flag.aliases) * flag.is_option, dest=key, **settings)


def usage_of(prog: str, options: type[Options], has_actions: bool = False) -> str:
    words = [prog, *["ACTION"] * has_actions, "[options]"]
    flags = flags_of(options).values()
    words += [f"{flag.name} {flag.value}" for flag in flags if flag.is_option and flag.is_required]
    for flag in flags:
        if not flag.is_option:
            word = f"{flag.name} ..." if flag.count else flag.name
            words.append(word if flag.is_required else f"[{word}]")
    return " ".join(words)


def closing_help(command: Command[Any]) -> dict[str, str]:
    """The sections that follow the flags, in `--help` and in the man page."""
    exits = sorted((_COMMON_EXITS | command.exits).items())
    return {
        "examples": "\n".join(f"  {example}" for example in command.examples),
        "exit codes": "\n".join(f"  {code}  {meaning}" for code, meaning in exits),
    }


def _new_parser(command: Command[Any], prog: str, usage: str, description: str) -> argparse.ArgumentParser:
    epilog = "\n\n".join(f"{title}:\n{text}" for title, text in closing_help(command).items())
    return argparse.ArgumentParser(prog, usage, description.replace("%(", "%%("), epilog, **_SETTINGS)


def _fill(parser: argparse.ArgumentParser, options: type[Options], long_spelling: bool) -> None:
    common = parser.add_argument_group("options of every command")
    for key, flag in flags_of(options, long_spelling).items():
        _add(common if key in vars(Options) else parser, key, flag)
    common.add_argument("-h", "--help", action="store_true", help="print this help")
    common.add_argument("--version", action="store_true", help="print the version")


def describe(command: Command[Any], prog: str, long_spelling: bool = False) -> argparse.ArgumentParser:
    """The whole command, with its actions."""
    usage = usage_of(prog, command.options, bool(command.actions))
    parser = _new_parser(command, prog, usage, f"{command.headline}.\n\n{command.description}")
    if command.actions:
        choices = parser.add_subparsers(title="actions", metavar="ACTION", prog=prog)
        for action in command.actions:
            usage = usage_of(f"{prog} {action.name}", action.options)
            child = choices.add_parser(action.name, help=action.help, description=action.help, usage=usage, **_SETTINGS)
            for key, flag in flags_of(action.options, beyond=command.options).items():
                _add(child, key, flag)
    _fill(parser, command.options, long_spelling)
    return parser


def help_text(command: Command[Any], prog: str, request: HelpRequested, long_spelling: bool) -> str:
    action = request.action
    if request.version_only:
        return f"{command.name} {__version__}\n"
    if action is None:
        text = describe(command, prog, long_spelling).format_help()
        return text + (f"\n{prog} ACTION --help gives an action's own options.\n" if command.actions else "")
    parser = _new_parser(command, prog, usage_of(f"{prog} {action.name}", action.options), action.help)
    _fill(parser, action.options, long_spelling)
    return parser.format_help()
