"""What the model reads of a command's output. Every client's hook asks here, and so does a replay of its logs."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import BinaryIO

from msgspec import Struct

from bee.budget.output import LEAST_BUDGET, Bounds, Output
from bee.hook.asking import asks_to_see, ends_by_comparing
from bee.hook.cuts import MOST_WHOLE_BYTES, is_surely_whole, own_cut
from bee.hook.light import RUN_BUDGET, chosen_budget, installed, is_turned_off, quoted, turns_it_off
from bee.hook.records import HookSummary
from bee.state.cuts import ID_LENGTH
from bee.stream.context import Context
from bee.stream.entries import Item, TextChunk
from bee.stream.forms import TextForm
from bee.stream.summary import Summary
from bee.stream.units import units
from bee.workspace.running.transcript import Transcript

# A page of a recall fits under every client's cut.
_PAGE = 8_000
# What a program of the agent's own prints before it crashes, or logs, is likely to be wanted up to here.
_LONG_LOG_BYTES = 10_000
_CHUNK_BYTES = 1 << 18


class Rules(Struct, frozen=True):
    """`budget` is the user's, if any. `root` is that of the paths in findings, and `recall` the program to name."""

    client: str
    budget: int | None = None
    root: str = "."
    recall: str = "bee-recall"
    # Without it, the answer has a made-up recall id.
    saves: bool = True

    def condensed(self, command: str, output: BinaryIO, exit_code: int | None, is_cut: bool = False) -> str | None:
        """The answer in place of this output, or None if it is to pass. `is_cut` is for a log's partial copy."""
        if turns_it_off(command):
            return None
        start = output.read(MOST_WHOLE_BYTES + 1)
        text = start.decode(errors="replace")
        is_whole = not is_cut and len(start) <= MOST_WHOLE_BYTES and self.own_cut(command, text, exit_code) == text
        if is_whole and units(text) <= (self.budget or RUN_BUDGET):
            return None
        is_asked = asks_to_see(command)
        if is_whole and (is_asked or not self._is_known_run(start, exit_code)):
            return None
        budget = min(max(self.budget or (_PAGE if is_asked else RUN_BUDGET), 2 * LEAST_BUDGET), MOST_WHOLE_BYTES)
        while not is_surely_whole("x" * budget, exit_code, self.client):
            budget = budget * 7 // 8
        while True:
            output.seek(0)
            answer, summary = self._cut(iter(lambda: output.read(_CHUNK_BYTES), b""), exit_code, budget)
            # Some clients count bytes or lines.
            if is_surely_whole(answer, exit_code, self.client):
                break
            budget //= 2
        is_recallable = bool(summary.output and summary.output.recall) or not self.saves
        return None if summary.status != "complete" or (is_whole and not is_recallable) else answer

    def own_cut(self, command: str, text: str, exit_code: int | None) -> str:
        """Claude Code knows that a comparison which exits 1 has not failed."""
        return own_cut(text, 0 if exit_code == 1 and ends_by_comparing(command) else exit_code, self.client)

    def _is_known_run(self, data: bytes, exit_code: int | None) -> bool:
        """Whether it is a test or build run, or a long log or crash, that the readers can speak for."""
        from bee.console.reading import Reading
        from bee.text.excerpt import Excerpt

        reading = Reading(Context(self.root), Excerpt(RUN_BUDGET, False))
        reading.add(0, TextChunk(data, 1))
        reading.finish()
        account, failed = reading.account, exit_code != 0
        is_known = account.has_known_tool or account.has_verdict or (account.tools and len(data) > _LONG_LOG_BYTES)
        return bool(is_known) and (reading.is_explained(succeeded=not failed) or (failed and account.failures > 0))

    def _cut(self, chunks: Iterable[bytes], exit_code: int | None, budget: int) -> tuple[str, Summary]:
        def items() -> Iterator[Item]:
            summary = HookSummary(producer_exit_code=exit_code)
            transcript = Transcript(summary.counts)
            for chunk in chunks:
                yield from transcript.add(chunk)
            yield from transcript.finish()
            yield Context(self.root).close(summary, findings=exit_code != 0)

        pieces: list[bytes] = []
        output = Output(_Answer(self), Bounds(budget, save=self.saves))
        output.readers_root = self.root
        output.write(items(), pieces.append)
        return b"".join(pieces).decode(), output.summary


class _Answer(TextForm):
    """Ends with the command's exit code alone, and names a recall that the model can run as it stands."""

    most_repeats = 10

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self._rules = rules

    def _summary(self, summary: Summary) -> str:
        lines = super()._summary(summary).split("\n")[:-1]
        recall = (summary.output and summary.output.recall) if self._rules.saves else "0" * ID_LENGTH
        if lines and recall:
            command = f"{self._rules.recall} {recall} --omitted --as text --budget {_PAGE}"
            lines[-1] = f"{lines[-1].rpartition('; ')[0]}; see {command}"
        return "\n".join([*lines, f"{summary.command}: {summary.describe()}"])


def condensed(client: str, command: str, output: BinaryIO, exit_code: int | None) -> str | None:
    """The answer for a client that is running now, under the user's settings. None if the output is to pass."""
    import shutil

    if is_turned_off():
        return None
    # A login shell may have reset PATH.
    recall = "bee-recall" if shutil.which("bee-recall") else quoted(installed("bee-recall"))
    return Rules(client, chosen_budget(), recall=recall).condensed(command, output, exit_code)


def would_condense(
    root: str, client: str, command: str, output: str, exit_code: int | None, is_cut: bool
) -> str | None:
    """The answer that a command in a log would have had. Nothing is saved."""
    data = BytesIO(output.encode(errors="replace"))
    return Rules(client, root=root, saves=False).condensed(command, data, exit_code, is_cut)


def model_reads(command: str, output: str, exit_code: int | None, client: str, budget: int | None = None) -> str:
    """What the model reads behind the hook; `own_cut` gives what it reads without. Nothing is saved."""
    data = BytesIO(output.encode(errors="replace"))
    rules = Rules(client, budget, saves=False)
    answer = rules.condensed(command, data, exit_code)
    return rules.own_cut(command, output, exit_code) if answer is None else answer
