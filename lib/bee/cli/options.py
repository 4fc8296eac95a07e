"""The options that every command has."""

from typing import Any, Final, Literal

from bee.budget.output import LEAST_BUDGET
from bee.cli.flags import Flag, option, switch
from bee.cli.values import encoding_label, one_of, whole_number
from bee.stream.forms import FORMS
from bee.stream.inputs import MAX_INPUT_BYTES

NO_BUDGET: Final = "none"
# By their attributes in the options.
Flags = dict[str, Flag[Any]]


def _budget(text: str) -> int | Literal["none"]:
    return NO_BUDGET if text == NO_BUDGET else whole_number(LEAST_BUDGET)(text)


class Options:
    """A command adds its own flags in a subclass, and an action adds its own in a subclass of that."""

    form = option("--as", f"the form of output: {', '.join(FORMS)}", "FORM", one_of(*FORMS))
    json = switch("--json", "the same as --as json")
    budget = option("--budget", f"print at most N UTF-16 units (from {LEAST_BUDGET}, or {NO_BUDGET})", "N", _budget)
    limit = option("--limit", "print at most N records", "N", whole_number())
    no_save = switch("--no-save", "do not save what is cut for bee-recall")
    root = option("--root", "where paths in records start (default: here)", "DIR").or_else(".").also("--workspace")
    chain = switch("--chain", "first pass on the piped stream, and its exit code")
    partial = switch("--partial", "accept an empty stream, or one with no summary")
    follow_links = switch("--follow-links", "read inputs through symbolic links")
    encoding = option("--encoding", "the encoding of input without a BOM (default: utf-8)", "NAME", encoding_label)
    max_bytes = option("--max-bytes", "refuse a larger input (default: 4 GiB)", "N", whole_number(1)).or_else(
        MAX_INPUT_BYTES
    )

    def __init__(self, action: str = "", long_spelling: bool = False) -> None:
        self.action, self.long_spelling = action, long_spelling


PLAIN = switch("--plain", "only choose lines, and do not turn them into findings")


def flags_of(options: type[Options], long_spelling: bool = False, *, beyond: type = object) -> Flags:
    """Its own flags first, then those that it inherits, up to the class `beyond`. The first with a name has it."""
    by_name: dict[str, tuple[str, Flag[Any]]] = {}
    for layer in options.__mro__[: options.__mro__.index(beyond)]:
        for key, flag in vars(layer).items():
            if isinstance(flag, Flag) and (long_spelling or not flag.is_long_only):
                by_name.setdefault(flag.name, (key, flag))
    return dict(by_name.values())
