"""`bee`: picks a command and its defaults, and nothing more."""

from collections.abc import Sequence
from typing import NoReturn

from bee import __version__
from bee.budget.output import DEFAULT_BUDGET
from bee.cli.definition import Command, Handler, Purpose, Run, Verbatim, command_names, load_command
from bee.cli.options import Options
from bee.cli.runner import run_as_process
from bee.stream.problems import UsageError
from bee.stream.summary import Summary

# The words of each long spelling, and the command and arguments that they stand for. Longest first.
LONG_SPELLINGS = {
    "code coverage import": "lcov",
    "code analyze": "analyze",
    "code runs": "runs",
    "context audit": "audit",
    "graph outline": "outline",
    "test summarize": "trx",
    "token estimate": "estimate",
    "budget --measured": "rollout",
    "budget": "budget",
    "graph": "graph",
    "init": "store init",
}
SHELLS = ("bash", "zsh")
HEADLINE = "Fit what tools print into a budget, without hiding a failure"
_FIRST_STEPS = {
    "bee setup claude": "condense a coding agent's shell output",
    "make 2>&1 | bee log": "show every distinct failure in what a tool printed",
    "bee exec -- pytest": "run a command, and fit its output into a budget",
    "bee recall ID": "bring back what was cut",
    "bee compare OLD NEW": "show which failures are new, and which are fixed",
}
_PURPOSES: dict[Purpose, str] = {
    "reports": "Read reports",
    "streams": "Cut, recall and show streams",
    "code": "Find the code",
    "workspace": "Work in a workspace",
    "tokens": "See where the tokens go",
    "context": "Keep rules and memory",
    "agents": "Serve agents",
}
DESCRIPTION = f"""\
Each command has two names. `bee NAME` prints text within a budget of {DEFAULT_BUDGET:,}
characters (UTF-16 units). `bee-NAME` prints a stream of JSON lines for the next
command in a pipe. `bee NAME --help` gives a command's options."""


def help_sections() -> dict[str, str]:
    commands = {name: load_command(name) for name in command_names()}
    sections = {"Start here": "\n".join(f"  {call:<22}{does}" for call, does in _FIRST_STEPS.items())}
    sections |= {
        title: "\n".join(f"  {name:<10}{it.headline}" for name, it in commands.items() if it.purpose == purpose)
        for purpose, title in _PURPOSES.items()
    }
    spellings = [(words, meant) for words, meant in sorted(LONG_SPELLINGS.items()) if words != meant]
    sections["Long spellings"] = "\n".join(f"  bee {words:<22}bee-{meant}" for words, meant in spellings)
    sections["Examples"] = (
        "  bee trx TestResults\n  bee-trx report.xml | bee-truncate --budget 2048\n"
        f'  eval "$(bee --completion bash)"    # or {", ".join(SHELLS[1:])}'
    )
    sections["Exit codes"] = "  0 nothing to act on, 1 findings, 4 invalid usage, 5 incomplete"
    return {title: text for title, text in sections.items() if text}


def _help() -> str:
    sections = "\n\n".join(f"{title}:\n{text}" for title, text in help_sections().items())
    return f"usage: bee NAME [arguments]\n\n{HEADLINE}.\n\n{DESCRIPTION}\n\n{sections}\n"


def _own_answer(words: Sequence[str]) -> Handler[Options]:
    def refuse(message: str) -> NoReturn:
        raise UsageError(f"{message}; see bee --help")

    def answer(_run: Run, _options: Options) -> Verbatim:
        first = words[0] if words else refuse("usage: bee NAME [arguments]")
        if first in ("--help", "-h", "help"):
            return Verbatim([_help().encode()])
        if first == "--version":
            return Verbatim([f"bee {__version__}\n".encode()])
        if first != "--completion":
            longer = [f"bee {spelled}" for spelled in LONG_SPELLINGS if spelled.startswith(f"{first} ")]
            refuse(f"expected {' or '.join(longer)}" if longer else f"no command {first!r}")
        if len(words) != 2 or words[1] not in SHELLS:
            refuse(f"--completion takes {' or '.join(SHELLS)}")
        from bee.cli.completion import completion_script

        return Verbatim([completion_script(words[1], SHELLS, LONG_SPELLINGS).encode()])

    return answer


def main(words: Sequence[str]) -> int:
    names, words = command_names(), list(words)
    if words[:1] == ["help"] and words[1:]:
        words = [*words[1:], "--help"]
    if words[:1] == ["budget"] and "--measured" in words[: (*words, "--").index("--")]:
        words.insert(1, words.pop(words.index("--measured")))
    for spelled, meant in LONG_SPELLINGS.items():
        name, *arguments = meant.split()
        length = len(spelled.split())
        if words[:length] == spelled.split() and name in names:
            prog = "bee store" if arguments else f"bee {spelled}"
            return run_as_process(load_command(name), arguments + words[length:], "long", prog)
    if words and words[0] in names:
        return run_as_process(load_command(words[0]), words[1:], "front-door", f"bee {words[0]}")
    itself = Command(
        summary=Summary, purpose="streams", headline=HEADLINE, description="", examples=(), exits={},
        options=Options, run=_own_answer(words),
    )  # fmt: skip
    return run_as_process(itself, [word for word in words if word == "--json"], "front-door")
