"""The allow and deny rules of bee.toml. They catch mistakes; they are no sandbox."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase

from bee.state.config import Config
from bee.stream.context import Context
from bee.stream.problems import BeeError
from bee.workspace.shellwords import simple_commands

_SHELLS = ("sh", "bash", "dash", "ksh", "zsh")
# Programs whose arguments hold another command.
_WRAPPERS = (
    "builtin", "command", "doas", "env", "exec", "find", "nice", "nohup", "setsid", "stdbuf", "sudo", "time",
    "timeout", "watch", "xargs",
)  # fmt: skip


def require_allowed(context: Context, command: str | Sequence[str]) -> None:
    """No simple command may match a deny rule and, if there are allow rules, each must match one."""
    policy = Config(context).policy
    if not (policy.allow or policy.deny):
        return
    allow, deny = _rules(policy.allow), _rules(policy.deny)
    try:
        commands = simple_commands(command) if isinstance(command, str) else [list(command)]
        _require_not_denied(commands, deny)
    except (ValueError, RecursionError) as error:
        raise BeeError("denied", f"the command cannot be checked against the policy: {error}; simplify it") from None
    for words in commands:
        if allow and not any(_starts_with(words, rule) for rule in allow):
            shown = shlex.join(words).replace("\0", "...")[:100]
            raise BeeError("denied", f"no allow rule in bee.toml covers: {shown}")


def require_input_allowed(context: Context, chars: str) -> None:
    """A session may be a shell, so the deny rules hold for each line of input that reads as a command."""
    if deny := chars and _rules(Config(context).policy.deny):
        for line in chars.split("\n"):
            with suppress(ValueError, RecursionError):
                _require_not_denied(simple_commands(line), deny)


def _rules(texts: list[str]) -> list[list[str]]:
    rules = []
    for text in texts:
        try:
            rules.append(shlex.split(text))
        except ValueError:
            rules.append([])
        if not rules[-1]:
            raise BeeError("invalid-config", f"the rule {text!r} in bee.toml is not a list of words; correct it")
    return rules


def _require_not_denied(commands: list[list[str]], rules: list[list[str]]) -> None:
    for words in (inner for command in commands for inner in _within(command)):
        for rule in rules:
            if _denies(rule, words):
                raise BeeError("denied", f"the rule {' '.join(rule)!r} in bee.toml denies this command")


def _within(words: list[str], wrapped: bool = False) -> Iterator[list[str]]:
    """The command, and those that it visibly runs."""
    yield words
    program = os.path.basename(words[0])
    scripts = [" ".join(words[1:])] if program == "eval" else []
    if program in _SHELLS and any(re.fullmatch(r"-[a-zA-Z]*c[a-zA-Z]*", word) for word in words):
        scripts = [word for word in words[1:] if not word.startswith("-")]
    for script in scripts:
        for command in simple_commands(script):
            yield from _within(command)
    if program in _WRAPPERS and not wrapped:
        for start in range(1, len(words)):
            yield from _within(words[start:], wrapped=True)


def _starts_with(words: list[str], rule: list[str]) -> bool:
    return len(words) >= len(rule) and all(map(fnmatchcase, words, rule))


def _denies(rule: list[str], words: list[str]) -> bool:
    """The rule's options may stand anywhere. Its other words come first, apart from options and their values."""
    if not (fnmatchcase(words[0], rule[0]) or fnmatchcase(os.path.basename(words[0]), rule[0])):
        return False
    wanted = [word for word in rule[1:] if not word.startswith("-")]
    follows_option = False
    for word in words[1:]:
        if wanted and not word.startswith("-"):
            if fnmatchcase(word, wanted[0]):
                del wanted[0]
            elif not follows_option:
                return False
        follows_option = word.startswith("-") and "=" not in word
    return not wanted and all(_has_option(words[1:], word) for word in rule[1:] if word.startswith("-"))


def _has_option(arguments: list[str], option: str) -> bool:
    if any(fnmatchcase(word, option) or fnmatchcase(word.partition("=")[0], option) for word in arguments):
        return True
    letters = {letter for word in arguments if re.fullmatch(r"-[a-zA-Z]+", word) for letter in word[1:]}
    return bool(re.fullmatch(r"-[a-zA-Z]+", option)) and set(option[1:]) <= letters
