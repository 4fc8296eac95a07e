"""Runs a command from a command line: the one place that prints."""

import io
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, BinaryIO, Literal, TextIO

from msgspec import Struct

from bee.budget.output import DEFAULT_BUDGET, Bounds, Output, form_named
from bee.cli.arguments import HelpRequested, output_options, parse
from bee.cli.definition import Command, Run, Spelling, Verbatim
from bee.cli.invocation import items_of, told
from bee.cli.options import NO_BUDGET, Options
from bee.stream import signals
from bee.stream.context import Context
from bee.stream.entries import Item
from bee.stream.forms import inert
from bee.stream.problems import FINDINGS, INCOMPLETE, BeeError, BudgetTooSmall, UsageError
from bee.stream.summary import Summary

# What a shell reports for a program that SIGPIPE ended.
CLOSED_PIPE = 141
# Called as `bee-NAME`, as `bee NAME`, or by a long spelling.
Entrance = Literal["filter", "front-door", "long"]


class Streams(Struct):
    """Standard input is the process's own where it is None."""

    stdout: BinaryIO
    stderr: TextIO | None
    stdin: BinaryIO | None = None

    def complain(self, text: str) -> None:
        """A standard error that is closed or full must not change the exit code."""
        if self.stderr:
            with suppress(OSError):
                self.stderr.write(text)
                self.stderr.flush()


def execute(
    command: Command[Any], words: Sequence[str], streams: Streams, entrance: Entrance = "filter", prog: str = ""
) -> int:
    """Run a command with these arguments, and return its exit code."""
    try:
        return _Call(command, streams, entrance, prog or command.name).run(words)
    except BrokenPipeError:
        return CLOSED_PIPE
    except OSError as error:
        streams.complain(f"{command.name}: cannot write the output: {error.strerror or error}\n")
        return INCOMPLETE


class _Call:
    def __init__(self, command: Command[Any], streams: Streams, entrance: Entrance, prog: str) -> None:
        self._command, self._streams, self._entrance, self._prog = command, streams, entrance, prog
        self._spelling = (command.spelling if entrance == "long" else None) or Spelling()

    def run(self, words: Sequence[str]) -> int:
        try:
            options = self._options(words)
            context = self._context(options)
        except HelpRequested as request:
            from bee.cli.help import help_text

            text = help_text(self._command, self._prog, request, self._entrance == "long")
            return self._print_verbatim(Verbatim([text.encode()]))
        except BeeError as error:
            options, context = output_options(words), Context()
            context.fail(error)
            return self._print(Run(options, context, self._output(options)), context.finish(self._command.summary()))
        run = Run(options, context, self._output(options))
        run.flush = self._streams.stdout.flush
        if self._streams.stderr and self._streams.stderr.isatty():
            from bee.cli.progress import Progress

            progress = Progress(self._command.name)
            context.observers.append(progress.observe)
            run.stop_progress = progress.stop
        try:
            items = items_of(self._command, run, self._told)
            first = next(items)
            if isinstance(first, Verbatim):
                run.stop_progress()
                return self._print_verbatim(first)
            return self._print(run, (item for item in chain([first], items) if not isinstance(item, Verbatim)))
        finally:
            run.stop_progress()

    def _options(self, words: Sequence[str]) -> Options:
        spelling = self._spelling
        options = parse(self._command, self._prog, words, self._entrance == "long")
        if options.json and options.form not in (None, "json"):
            raise UsageError(f"--json contradicts --as {options.form}")
        if spelling.budget_range and options.budget is not None:
            least, most = spelling.budget_range
            if options.budget != NO_BUDGET and options.budget < least:
                raise BudgetTooSmall(least)
            if options.budget == NO_BUDGET or options.budget > most:
                raise UsageError(f"{self._prog} takes a --budget from {least} to {most}")
        options.json = options.json or options.form == "json"
        if spelling.prepare:
            spelling.prepare(options)
        return options

    def _context(self, options: Options) -> Context:
        if not os.path.isdir(options.root):
            raise BeeError("not-found", "the root is not a folder; check --root", options.root)
        return Context(
            options.root,
            follow_links=options.follow_links,
            encoding=options.encoding,
            max_bytes=options.max_bytes,
            partial=options.partial,
            stdin=self._streams.stdin,
        )

    def _output(self, options: Options) -> Output:
        command = self._command
        form, budget = "json" if options.json else options.form, options.budget
        unbounded = command.unbounded or any(a.unbounded and a.name == options.action for a in command.actions)
        if self._entrance != "filter" and not unbounded:
            budget = budget or self._spelling.budget
            if not (self._entrance == "long" and form == "json"):
                budget = budget or DEFAULT_BUDGET
            form = form or "text"
        budget = budget or command.budget
        colour = self._streams.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        bounds = Bounds(None if budget == NO_BUDGET else budget, options.limit, not options.no_save)
        bounds.budget_flag = self._spelling.budget_flag
        options.form = form
        return Output(form_named(form or command.form, colour), bounds)

    def _told(self, error: BaseException) -> BeeError:
        if isinstance(error, BeeError) and error.issue.code == "no-input":
            from bee.cli.help import usage_of

            usage = usage_of(self._prog, self._command.options, bool(self._command.actions))
            return UsageError(f"{error}; usage: {usage}", "no-input")
        if os.environ.get("BEE_DEBUG") == "1" and not isinstance(error, BeeError | KeyboardInterrupt):
            import traceback

            self._streams.complain("".join(traceback.format_exception(error)))
        return told(error)

    def _print(self, run: Run, items: Iterable[Item]) -> int:
        stdout, output = self._streams.stdout, run.output

        def write_to_terminal(data: bytes) -> None:
            run.stop_progress()
            stdout.write(data)
            stdout.flush()

        write = write_to_terminal if stdout.isatty() else stdout.write
        try:
            output.write(items, write)
            stdout.flush()
            for finish in run.after_output:
                finish()
        except OSError:
            raise
        except (Exception, KeyboardInterrupt) as error:
            # The output itself failed, so say it in the plainest way that the form allows.
            run.context.fail(self._told(error))
            output = Output(type(output.form)(), Bounds(output.bounds.budget, save=False))
            output.write([run.context.close(Summary(self._command.name))], write)
            stdout.flush()
        run.stop_progress()
        summary = output.summary
        if summary.exit_code > FINDINGS:
            reason = " ".join(str(summary.issues[0] if summary.issues else summary.status).split())
            self._streams.complain(inert(f"{summary.command}: {reason}") + "\n")
        return summary.exit_code

    def _print_verbatim(self, answer: Verbatim) -> int:
        for chunk in answer.chunks:
            self._streams.stdout.write(chunk)
        self._streams.stdout.flush()
        if answer.exit_code > FINDINGS:
            self._streams.complain(f"{self._command.name}: this ended with exit {answer.exit_code}\n")
        return answer.exit_code


def run_as_process(command: Command[Any], words: Sequence[str], entrance: Entrance = "filter", prog: str = "") -> int:
    if sys.stdout is None:
        Streams(io.BytesIO(), sys.stderr).complain(f"{command.name}: cannot write the output: it is closed\n")
        _flush_or_drop(sys.stderr)
        return INCOMPLETE
    # Buffered whatever PYTHONUNBUFFERED says, and never flushed again at exit.
    stdout = open(sys.stdout.fileno(), "wb", 1 << 16, closefd=False)  # noqa: SIM115
    # The server has no summary to print, and its thread that waits for input would keep it from ending.
    signals.listen(interrupts=command.name != "bee-mcp")
    exit_code = execute(command, words, Streams(stdout, sys.stderr), entrance, prog)
    _flush_or_drop(stdout, sys.stderr)
    return exit_code


def _flush_or_drop(*streams: BinaryIO | TextIO | None) -> None:
    for stream in filter(None, streams):
        try:
            stream.flush()
        except OSError:
            # Python would try again as it exits, and change the exit code.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
