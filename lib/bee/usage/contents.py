"""What one log's conversation is made of. Of a text only the size is kept, and of a tool's output also a hash."""

import hashlib
from collections.abc import Callable, Hashable, Sequence

from msgspec import Struct

from bee.stream.entries import encode
from bee.stream.units import clip
from bee.usage.period import Period
from bee.usage.records import Source

_COMMAND_UNITS = 120
_SHELLS = ("sh", "bash", "zsh", "dash")
_TARGETS = ("file_path", "filePath", "absolute_path", "path")


class Call(Struct, gc=False):
    tool: str
    # What it ran, in full, or else the file that it names.
    command: str | None = None
    target: str | None = None
    written: str = ""


class Execution(Struct):
    """A shell command that has ended. `output` is the fullest copy in the log, and `is_cut` the client's doing."""

    command: str
    output: str
    exit_code: int | None
    is_cut: bool


class Outcome(Struct, gc=False):
    """Of a replay: how many characters the model would have got, and how the command really went."""

    characters: int
    has_failed: bool
    is_cut: bool


class Share(Struct, gc=False):
    """One command's part of a tool's output."""

    command: str
    characters: int
    outcome: Outcome | None = None


class ToolOutput(Struct, gc=False):
    mark: int
    # A database holds many threads under one path.
    thread: int
    tool: str
    command: str | None
    argument_characters: int
    characters: int
    # The same for two calls that ask for the same and get the same.
    digest: bytes
    shares: tuple[Share, ...]
    path: str
    line: int | None


def shell_command(command: object) -> str | None:
    if isinstance(command, list) and command:
        wrapped = len(command) == 3 and str(command[0]).rpartition("/")[2] in _SHELLS
        return str(command[2]) if wrapped else " ".join(map(str, command))
    return command if isinstance(command, str) else None


def label(text: object) -> str | None:
    """The first line only: what follows is often a file's content or a prompt."""
    if not isinstance(text, str):
        return None
    start = clip(text.strip().partition("\n")[0], _COMMAND_UNITS)
    return start + "…" * (start != text.strip())


def text_in(output: object) -> str:
    """The text of a string or of a list of content blocks. Images have none."""
    if isinstance(output, list):
        return "".join(map(text_in, output))
    if isinstance(output, dict):
        return text_in(output.get("text", output.get("content")))
    return output if isinstance(output, str) else ""


def as_written(value: object) -> str:
    return value if isinstance(value, str) else encode(value).decode()


def fields_of(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def entries_of(value: object) -> list[dict[str, object]]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def call_of(tool: object, arguments: object) -> Call:
    named = fields_of(arguments)
    command = shell_command(named.get("cmd") or named.get("command"))
    target = next((label(named[key]) for key in _TARGETS if named.get(key)), None)
    return Call(label(tool) or "unknown", command, target, as_written(arguments))


class Contents:
    """A `key` names a piece, so that one which is logged again, here or in another log, counts once."""

    def __init__(self, path: str, period: Period | None, replay: Callable[[Execution, int], Outcome] | None) -> None:
        self.passages: dict[int, tuple[Source, int]] = {}
        self.outputs: list[ToolOutput] = []
        # Calls that have no output yet, by their id.
        self.waiting: dict[str, Call] = {}
        self.has_system_prompt = False
        self._path, self._period, self._replay = path, period, replay
        self._line: int | None = None
        self._is_wanted = True

    def move_to(self, timestamp: str | None, line: int | None) -> None:
        """Where the next pieces stand."""
        self._line, self._is_wanted = line, self._period is None or self._period.holds(timestamp)

    def passage(self, key: Hashable, source: Source, text: str) -> None:
        """Of several versions the longest counts."""
        mark = hash((key, source))
        if self._is_wanted and len(text) > self.passages.get(mark, (source, 0))[1]:
            self.passages[mark] = source, len(text)

    def call(self, key: Hashable, call_id: object, call: Call) -> None:
        self.waiting[str(call_id)] = call
        self.passage(key, "toolCalls", call.written)

    def output(
        self, key: Hashable, call_id: object, text: str, steady: str | None = None, ran: Sequence[Execution] = ()
    ) -> None:
        """`steady` is the text without what differs on every run, such as the time taken."""
        call = self.waiting.pop(str(call_id), None) or Call("unknown")
        if not self._is_wanted:
            return
        self.passage(key, "toolOutput", text)
        asked_and_got = "\0".join([call.tool, call.command or call.written, text if steady is None else steady])
        digest = hashlib.blake2b(asked_and_got.encode(errors="surrogatepass"), digest_size=12).digest()
        shares = self._shares(ran, len(text))
        shown = label("; ".join(it.command for it in shares) if shares else call.command) or call.target
        shares = shares or ((Share(shown, len(text)),) if shown else ())
        sizes, place = (len(call.written), len(text)), (self._path, self._line)
        self.outputs.append(ToolOutput(hash(key), id(self), call.tool, shown, *sizes, digest, shares, *place))

    def _shares(self, ran: Sequence[Execution], characters: int) -> tuple[Share, ...]:
        """A script has one output for all its commands. It is divided as their own outputs are."""
        shares, weight = [], sum(len(it.output) + 1 for it in ran)
        for execution in ran:
            own = len(execution.output) + 1
            share = characters * own // weight
            outcome = self._replay(execution, share) if self._replay else None
            shares.append(Share(label(execution.command) or "", share, outcome))
            characters, weight = characters - share, weight - own
        return tuple(shares)
