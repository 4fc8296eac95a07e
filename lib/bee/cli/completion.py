"""Shell completion for `bee` and every `bee-NAME`."""

import argparse
from collections.abc import Mapping, Sequence

import shtab

from bee.cli.definition import command_names, load_command
from bee.cli.help import describe

_PATH_WORDS = ("FILE", "DIR", "PATH", "REPORT", "TARGET")


def _completing_paths(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    for argument in parser._actions:
        if any(word in str(argument.metavar) for word in _PATH_WORDS):
            argument.complete = shtab.FILE  # type: ignore[attr-defined]
    return parser


def completion_script(shell: str, shells: Sequence[str], long_spellings: Mapping[str, str]) -> str:
    front = argparse.ArgumentParser("bee")
    front.add_argument("--completion", choices=shells)
    levels = {"": front.add_subparsers()}
    scripts = []
    names = command_names()
    routes = {name: name for name in names} | {words: meant.split()[0] for words, meant in long_spellings.items()}
    for spelled, name in routes.items():
        *groups, last = spelled.split()
        if name not in names or (groups and groups[0] in names):
            continue
        for depth, group in enumerate(groups):
            above, here = " ".join(groups[:depth]), " ".join(groups[: depth + 1])
            if here not in levels:
                levels[here] = levels[above].add_parser(group, help=group).add_subparsers()
        command = load_command(name)
        parser = _completing_paths(describe(command, command.name))
        levels[" ".join(groups)].add_parser(last, help=command.headline, parents=[parser], add_help=False)
        if spelled == name:
            scripts.append(shtab.complete(parser, shell))
    return "\n".join([shtab.complete(front, shell), *scripts])
