"""From a command's words to its options.

The rules are argparse's, except that the word after an option is always its value, even if it starts with a dash.
argparse itself only writes the help: loading it would add a tenth to every small run.
"""

import re
from collections import deque
from collections.abc import Sequence
from typing import Any

from bee.cli.definition import Action, Command
from bee.cli.flags import Flag
from bee.cli.options import Flags, Options, flags_of
from bee.stream.problems import UsageError


class HelpRequested(Exception):
    def __init__(self, action: Action[Any] | None, version_only: bool) -> None:
        self.action, self.version_only = action, version_only


class _WordReader:
    """Fills the options with all that it understands, and lists the rest."""

    def __init__(self, options: Options, flags: Flags, words: Sequence[str]) -> None:
        self.faults: list[str] = []
        self.unknown: list[str] = []
        self._given, self._flags, self._words = vars(options), flags, deque(words)
        self._keys = {name: key for key, it in flags.items() if it.is_option for name in (it.name, *it.aliases)}
        self.surplus = self._place(self._read_options())
        if missing := [it.name for key, it in flags.items() if it.is_required and key not in self._given]:
            self.faults.append(f"the following arguments are required: {', '.join(missing)}")

    def _read_options(self) -> deque[str]:
        """Gives the words that belong to no option."""
        others: deque[str] = deque()
        while self._words and (word := self._words.popleft()) != "--":
            name, equals, attached = word.partition("=")
            if self._is_plain(word):
                others.append(word)
            elif name in self._keys:
                self._read_option(name, attached if equals else None)
            elif word[:2] in self._keys:
                self._read_letters(word)
            else:
                self.unknown.append(word)
        return others + self._words

    def _is_plain(self, word: str) -> bool:
        if word == "-" or not word.startswith("-"):
            return True
        names_option = word.partition("=")[0] in self._keys or word[:2] in self._keys
        return not names_option and bool(" " in word or re.fullmatch(r"-\d*\.?\d+", word))

    def _read_letters(self, word: str) -> None:
        """As in `-inC2`: switches, of which the last may instead be an option with its value."""
        for after, letter in enumerate(word[1:], 2):
            if f"-{letter}" not in self._keys:
                return self.unknown.append(word)
            if not self._flags[self._keys[f"-{letter}"]].is_switch:
                return self._read_option(f"-{letter}", word[after:] or None)
            self._read_option(f"-{letter}", None)
        return None

    def _read_option(self, name: str, attached: str | None) -> None:
        key = self._keys[name]
        flag = self._flags[key]
        if flag.is_switch and attached is None:
            self._given[key] = True
        elif flag.is_switch:
            self.faults.append(f"argument {name}: expected no value, not {attached!r}")
        elif attached is not None:
            self._take(key, flag, attached)
        elif not self._words:
            self.faults.append(f"argument {name}: expected a value")
        else:
            self._take(key, flag, self._words.popleft())
            while flag.count == "+" and self._words and self._is_plain(self._words[0]):
                self._take(key, flag, self._words.popleft())

    def _place(self, words: deque[str]) -> list[str]:
        """Gives the words for which there is no positional argument."""
        for key, flag in self._flags.items():
            for _ in range(0 if flag.is_option else len(words) if flag.count else min(len(words), 1)):
                self._take(key, flag, words.popleft())
        return list(words)

    def _take(self, key: str, flag: Flag[Any], word: str) -> None:
        try:
            value = flag.parse(word)
        except ValueError as error:
            return self.faults.append(f"argument {flag.name}: expected {error}, not {word!r}")
        if flag.count:
            self._given.setdefault(key, []).append(value)
        else:
            self._given[key] = value
        return None


def _take_action(command: Command[Any], words: list[str]) -> Action[Any] | None:
    """The action is the first word that is neither an option nor its value."""
    flags = [flag for action in command.actions for flag in flags_of(action.options, True).values()]
    takes_value = {name for flag in flags if flag.value for name in (flag.name, *flag.aliases)}
    index = 0
    while index < len(words) and words[index].startswith("-") and words[index] != "--":
        index += 1 + (words[index] in takes_value)
    action = command.action_named(words[index]) if index < len(words) else None
    if action:
        del words[index]
    return action


def parse(command: Command[Any], prog: str, words: Sequence[str], long_spelling: bool = False) -> Options:
    """Raises UsageError or HelpRequested."""
    words = list(words)
    action = _take_action(command, words)
    options: Options = (action or command).options(action.name if action else "", long_spelling)
    reader = _WordReader(options, flags_of(type(options), long_spelling), words)
    if requests := {"--help", "-h", "--version"}.intersection(reader.unknown):
        raise HelpRequested(action, requests == {"--version"})
    if command.actions and action is None:
        fault = f"expected one of {', '.join(action.name for action in command.actions)}"
    elif reader.faults:
        fault = reader.faults[0]
    elif reader.unknown or reader.surplus:
        fault = f"unknown arguments: {' '.join(reader.unknown + reader.surplus)}"
    else:
        return options
    raise UsageError(f"{fault}; see {prog} --help")


def output_options(words: Sequence[str]) -> Options:
    """As much as can be understood of how to print, for telling of a usage error in the form that was asked for."""
    options = Options()
    _WordReader(options, flags_of(Options), words)
    return options
