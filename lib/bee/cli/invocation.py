"""The one way from a command's words to its items, for a command line and a tool call alike."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, TypeVar, cast

from bee.budget.output import Output
from bee.cli.arguments import parse
from bee.cli.definition import Command, Run, Verbatim
from bee.stream import signals
from bee.stream.context import Context, internal_error
from bee.stream.entries import Entry, Item, entry_of
from bee.stream.inputs import Input
from bee.stream.problems import BeeError, UsageError
from bee.stream.records import Record
from bee.stream.summary import Summary

if TYPE_CHECKING:
    from bee.workspace.running.commands import Caller

T = TypeVar("T")
# Gives the issue for an exception.
Teller = Callable[[BaseException], BeeError]


class NoSummary(RuntimeError):
    pass


def told(error: BaseException) -> BeeError:
    if isinstance(error, BeeError):
        return error
    return signals.interruption() if isinstance(error, KeyboardInterrupt) else internal_error(error)


def guarded(items: Iterable[T], context: Context, summary: Callable[[], Summary], tell: Teller) -> Iterator[T | Item]:
    """The items, which end with a summary whatever happens. What came before a fault is kept."""
    try:
        item: T | Item | None = None
        for given in items:
            # Encoded here, so that a record that breaks its schema is an error like any other.
            yield (item := entry_of(given) if isinstance(given, Record | Summary) else given)
        if not (isinstance(item, Verbatim) or (isinstance(item, Entry) and isinstance(item.value, Summary))):
            raise NoSummary("the command wrote no summary")
    except (Exception, KeyboardInterrupt) as error:
        context.fail(tell(error))
        yield from context.finish(summary())


def items_of(command: Command[Any], run: Run, tell: Teller = told) -> Iterator[Item | Verbatim]:
    def answered() -> Iterator[Item | Verbatim]:
        if run.options.chain:
            yield from _upstream(run.context)
        handler = (command.action_named(run.options.action) or command).run
        assert handler
        answer = handler(run, run.options)
        if isinstance(answer, Verbatim) and run.options.chain:
            raise UsageError("this prints no stream, so it cannot follow one; leave out --chain")
        yield from [answer] if isinstance(answer, Verbatim) else answer

    return guarded(answered(), run.context, command.summary, tell)


def _upstream(context: Context) -> Iterator[Item]:
    from bee.stream.reading import StreamReader

    with context.open("-", listed=False) as source:
        reader = StreamReader(context, source)
        # Text from upstream travels as records, so that it cannot be taken for this command's own.
        for item in reader:
            yield from [item] if isinstance(item, Entry) else item.records()
    if not context.upstream_summaries and not context.issue_count:
        context.warn(
            "no-verdict", "the chained input has no summary, so it cannot vouch for its program; start with bee-exec"
        )


def invoke(
    command: Command[Any],
    words: Sequence[str],
    context: Context,
    output: Output,
    *,
    text: str | None = None,
    caller: "Caller | None" = None,
) -> Iterator[Item]:
    """Run a command that answers with a stream, for `output` to print. Raises UsageError if the words are wrong.

    The context and the output stand in for the options that every command has.
    """
    run = Run(parse(command, command.name, words), context, output)
    run.text, run.caller = text, caller
    return cast(Iterator[Item], items_of(command, run))


def invoke_apart(pipeline: Sequence[tuple[str, Sequence[str]]], context: Context) -> Iterator[Item]:
    """Run each command, by name and words, as a process in the root: it may then fork, and take paths from there."""
    import subprocess

    from bee.stream.reading import StreamReader

    with ExitStack() as processes:
        stream: Any = subprocess.DEVNULL
        for name, words in pipeline:
            # -P, so that no module in the workspace is imported.
            program = [sys.executable, "-P", "-c", f"from bee.launch import {name}; raise SystemExit({name}())"]
            process = subprocess.Popen(
                [*program, *words], cwd=context.root, stdin=stream, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
            processes.enter_context(process)
            processes.callback(process.kill)
            stream = process.stdout
        yield from StreamReader(context, Input(stream, "-"))
