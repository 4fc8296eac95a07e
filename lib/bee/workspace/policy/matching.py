"""Which of the rules match a command, or any other command that it would run."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import chain, pairwise

from bee.state.config import Policy
from bee.stream.problems import BeeError
from bee.workspace.policy.shellwords import UNKNOWN, expanded, simple_commands, unescaped

_SHELLS = ("sh", "ash", "bash", "dash", "fish", "ksh", "mksh", "zsh")
# Programs whose arguments hold another command.
_WRAPPERS = (
    "bee-exec", "builtin", "busybox", "caffeinate", "chroot", "chrt", "command", "doas", "env", "exec", "fakeroot",
    "find", "flock", "ionice", "nice", "nohup", "parallel", "prlimit", "runuser", "setsid", "stdbuf", "strace", "sudo",
    "taskset", "time", "timeout", "unbuffer", "unshare", "watch", "xargs", "xvfb-run",
)  # fmt: skip
_WRAPPING_WORDS = (["bee", "exec"], ["bundle", "exec"], ["pipenv", "run"], ["poetry", "run"], ["uv", "run"])
# Programs that take a line for a shell as one argument.
_LINE_TAKERS = ("bee", "bee-exec", "flock", "parallel", "runuser", "script", "su", "trap", "watch")
# Programs that have no subcommands, so that a plain word in their rule is an operand like any other.
_FILE_TOOLS = (
    "cat", "chgrp", "chmod", "chown", "cp", "dd", "install", "kill", "killall", "ln", "mkdir", "mv", "rm", "rmdir",
    "rsync", "scp", "shred", "tee", "touch", "truncate", "unlink",
)  # fmt: skip
_MOST_WRAPPED_WORDS = 5000
_STANDARD_INPUT = ("-", "-s", "/dev/stdin", "/dev/fd/0", UNKNOWN)


def check_command(command: str | Sequence[str], policy: Policy) -> None:
    """No simple command may match a deny rule and, if there are allow rules, each must match one."""
    allow, deny = _rules(policy.allow), _rules(policy.deny)
    try:
        line = command if isinstance(command, str) else shlex.join(command)
        commands = simple_commands(command) if isinstance(command, str) else [list(command)]
        _require_not_denied(chain(commands, _run_by(line)) if deny else [], deny)
    except (ValueError, RecursionError) as error:
        raise BeeError("denied", f"the command cannot be checked against the policy: {error}; simplify it") from None
    for words in commands:
        if allow and not any(_starts_with(words, rule) for rule in allow):
            shown = shlex.join(words).replace("\0", "...")[:100]
            raise BeeError("denied", f"no allow rule in bee.toml covers: {shown}")


def check_input(chars: str, policy: Policy) -> None:
    """A session may be a shell, so the deny rules hold for each line of input that reads as a command."""
    if deny := _rules(policy.deny):
        _require_not_denied(_run_by_text(chars), deny)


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


def _require_not_denied(commands: Iterable[list[str]], rules: list[list[str]]) -> None:
    for words in commands:
        for rule in rules:
            if _denies(rule, words):
                raise BeeError("denied", f"the rule {' '.join(rule)!r} in bee.toml denies this command")


def _run_by(line: str) -> Iterator[list[str]]:
    """The commands of a line, and those that they visibly run."""
    inputs: list[str] = []
    commands = [inner for words in simple_commands(line, inputs) for inner in _unwrapped(words)]
    for words in commands:
        yield words
        for script in _scripts_of(words):
            yield from _run_by(script)
        if os.path.basename(words[0]) in _LINE_TAKERS and (words[0] != "bee" or words[1:2] == ["exec"]):
            yield from (inner for word in words[1:] for inner in _run_by_text(word))
    if any(map(_runs_its_input, commands)):
        # Pipes are not followed: any text that the line spells out may be what the shell reads.
        for words in commands:
            if os.path.basename(words[0]) in ("echo", "printf"):
                printed = [unescaped(word) for word in words[1:] if not re.fullmatch("-[neE]+", word)]
                inputs += dict.fromkeys([" ".join(printed), *printed])
        for text in inputs:
            yield from _run_by_text(text)


def _run_by_text(text: str) -> Iterator[list[str]]:
    """Of text that may not be meant for a shell. If it does not read as a script, some of its lines may."""
    try:
        yield from _run_by(text)
    except (ValueError, RecursionError):
        for line in text.split("\n"):
            with suppress(ValueError, RecursionError):
                yield from _run_by(line)


def _unwrapped(words: list[str]) -> Iterator[list[str]]:
    """The command with its braces expanded and, behind a wrapper, whatever may be the wrapped one."""
    words = [part for word in words for part in ([word] if re.search(r"\s", word) else expanded(word))]
    yield words
    program = os.path.basename(words[0])
    if program in _WRAPPERS or [program, *words[1:2]] in _WRAPPING_WORDS:
        if len(words) > _MOST_WRAPPED_WORDS:
            raise ValueError(f"{program} has over {_MOST_WRAPPED_WORDS} arguments")
        yield from (words[start:] for start in range(1, len(words)))


def _scripts_of(words: list[str]) -> list[str]:
    program = os.path.basename(words[0])
    if program == "eval":
        return [" ".join(words[1:])]
    if program == "env":
        options = (re.fullmatch(r"(?s)(?:-[a-z]*S|--split-string=?)(.*)", word) for word in words)
        return [" ".join([found[1], *words[at + 1 :]]) for at, found in enumerate(options) if found][:1]
    if program in _SHELLS and any(re.fullmatch(r"-[a-zA-Z]*c[a-zA-Z]*", word) for word in words):
        return [word for word in words[1:] if not word.startswith("-")]
    return []


def _runs_its_input(words: list[str]) -> bool:
    program = os.path.basename(words[0])
    if program not in (*_SHELLS, "su", "source", ".", "eval"):
        return False
    operands = [
        word for before, word in pairwise(words) if word[:1] not in "-+" and not re.fullmatch(r"[-+]\w*[oO]", before)
    ]
    return program == "su" or not operands or any(word in _STANDARD_INPUT for word in words[1:])


def _starts_with(words: list[str], rule: list[str]) -> bool:
    return len(words) >= len(rule) and all(map(fnmatchcase, words, rule))


def _denies(rule: list[str], words: list[str]) -> bool:
    """The rule's options may stand anywhere, and its other words among the operands, in their order.

    A plain first word is a subcommand, which only options and their values may precede.
    """
    program = os.path.basename(words[0])
    if not (fnmatchcase(words[0], rule[0]) or fnmatchcase(program, rule[0])):
        return False
    wanted = [word for word in rule[1:] if not word.startswith("-")]
    awaits_subcommand = bool(wanted and re.fullmatch(r"[a-z][\w:-]*\*?", wanted[0])) and program not in _FILE_TOOLS
    follows_option = options_ended = False
    for word in words[1:]:
        if wanted and (options_ended or not word.startswith(("-", "+") if awaits_subcommand else "-")):
            if fnmatchcase(word, wanted[0]) or fnmatchcase(os.path.normpath(word or "\0"), wanted[0]):
                del wanted[0]
                awaits_subcommand = False
            elif awaits_subcommand and not follows_option:
                return False
        follows_option = word.startswith("-") and "=" not in word
        options_ended |= word == "--"
    return not wanted and all(_has_option(words[1:], word) for word in rule[1:] if word.startswith("-"))


def _has_option(arguments: list[str], option: str) -> bool:
    if any(fnmatchcase(word, option) or fnmatchcase(word.partition("=")[0], option) for word in arguments):
        return True
    letters = {letter for word in arguments if re.fullmatch(r"-[a-zA-Z]+", word) for letter in word[1:]}
    return bool(re.fullmatch(r"-[a-zA-Z]+", option)) and set(option[1:]) <= letters
