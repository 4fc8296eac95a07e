"""What went wrong in one result, and where."""

import re
import textwrap
from collections.abc import Callable
from functools import lru_cache

from bee.findings.frames import CHAINED, Frame, parse_trace, past_helpers, project_frames, root_cause
from bee.findings.gist import CAUSED_BY, condensed, kind_of_difference
from bee.findings.result import Result
from bee.stream.forms import without_colour
from bee.stream.units import MARKER_UNITS, abridged, clip, units

_MESSAGE_UNITS = 1000
_REPEATED_MESSAGE_UNITS = 200
_STACK_UNITS = 1200
_STACK_FRAMES = 8
_SAYS_NOTHING = ("", "failed", "failure", "error", "test failure", "collection failure")
_TRACE_STARTS = ("thread '", "Traceback (most recent call last)", "self = <")
_ERROR_NAME = r"(?<![\w.$\\])(?:[\w$]+[.\\])*([A-Z][\w$]*(?:Error|Exception|Failure|Fault)|Error|Exception)\b"
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_TEMPORARY = r"(?:/tmp|\\Temp)[\\/]\S+"
_VARYING = (
    rf"(?=[\da-fA-F/\\])(?:{_UUID}|0x[0-9a-fA-F]+|\b(?=[a-f]*\d)[0-9a-f]{{6,}}\b|{_TEMPORARY}"
    r"|(?<![A-Za-z_\d])\d+(?:[.,:]\d+)*)"
)
_INCIDENTAL = (
    rf"{_UUID}|0x[0-9a-fA-F.]{{6,}}|@[0-9a-f]{{6,8}}\b|{_TEMPORARY}|\d{{4}}-\d\d-\d\d[T ]\d\d:[\d:.,]+"
    r"|\b\d+(?:\.\d+)? ?(?:[mnµu]?s|seconds)\b|\b(?:line|pid|port|goroutine|id=)['= ]?\d+|(?<=[A-Za-z])(?::\d+)+"
)
# Lines of a trace that are a runner's scaffolding, not its message.
_SCAFFOLDING = r"\s*(?:=== \w+ |--- FAIL|Traceback \(|note: run with|stack backtrace:|thread '.*panicked at \S+$)"
_FRAME_START = r"\s*(?:at \S|❯ |goroutine \d|File \"|\S+\.php:\d+$)"
_ASSERTION = r"(?i)assert|expectation|comparison|^(?:Error: )?expect(?:ed\b|\()|^Failed: DID NOT"
_CRASH = (
    r"(?im)^(?:panic:|fatal error:|the program died)"
    r"|\bC\+\+ exception\b|\bseg(?:mentation )?fault|\b(?-i:SIG(?:SEGV|ABRT|BUS|ILL|FPE|KILL))\b|aborted\b"
)
_QUOTED = r"""(?<!\w)(?:"[^"\n]*"|'[^'\n]*'|`[^`\n]*`)|(?<=:)<[^\n]*?>(?= |$)"""
# In captured output: the line at which a failure is told, and a runner's own lines, which end it.
_TELLS_FAILURE = r"(?i)fail|error|assert|exception|panic|abort|segmentation|unable to"
_BANNER = r"\[[ =A-Z-]{8,}\]|Note: Google Test|Running main\(\) from|={10}"
_ARGUMENTS = r"[\[(]| with data set"
_OUTPUT_LINES = 8
_SEARCHED = 20_000


def masked(text: str) -> str:
    """Without the numbers, addresses and temporary paths in which two tellings of one failure differ."""
    return " ".join([word if word.isalpha() else _masked_word(word) for word in text[:2000].split()])


@lru_cache(maxsize=1024)
def _masked_word(word: str) -> str:
    return re.sub(_VARYING, "#", word)


def steady(text: str) -> str:
    """Without what differs between two runs of one failure: addresses, times and line numbers. Values stay."""
    return " ".join(re.sub(_INCIDENTAL, "#", text).split())


@lru_cache(maxsize=256)
def _has(pattern: str, kind: str) -> bool:
    return re.search(pattern, kind) is not None


def _tidy(text: str) -> str:
    text = without_colour(text).replace("\r\n", "\n").replace("\r", "\n")
    if "\n" not in text:
        return text.strip()
    if text[0].isspace():
        return textwrap.dedent(text).strip()
    # That is all that `dedent` would do, in a fifth of its time.
    return "\n".join([line if line.strip(" \t") else "" for line in text.split("\n")]).strip()


def _failure_in(output: str) -> str:
    """The lines of captured output that tell of a failure, or else its last ones."""
    lines = _tidy(output).split("\n")
    if lines[-1].startswith("[ RUN "):
        return "the program died in this test"
    is_own = [bool(line.strip()) and not re.match(_BANNER, line) for line in lines]
    start = next((at for at, line in enumerate(lines) if is_own[at] and re.search(_TELLS_FAILURE, line)), None)
    if start is None:
        return "\n".join([line for line, own in zip(lines, is_own, strict=True) if own][-3:])
    end = next((at for at in range(start, len(lines)) if not is_own[at]), len(lines))
    return "\n".join(lines[start : min(end, start + _OUTPUT_LINES)])


def _with_line_ends(message: str, stack: str) -> str:
    """An XML attribute loses a message's line ends, which its copy in the trace still has."""
    if "\n" in message or message in stack or len(stack) > _SEARCHED:
        return message
    squeezed = "".join(message.split())
    at = "".join(stack.split()).rfind(squeezed)
    if at < 0:
        return message
    places = [found.start() for found in re.finditer(r"\S", stack)]
    return stack[places[at] : places[at + len(squeezed) - 1] + 1]


def _said_once(message: str, result: Result) -> str:
    """PHPUnit starts with the test's name and GoogleTest with the place; Mocha gives the message twice."""
    headline, _, rest = message.partition("\n")
    names_test = result.name and f"::{result.name}" in headline and " " not in headline.partition("::")[0]
    if rest and (names_test or re.fullmatch(r"(?:.+:\d+|unknown file): Failure", headline)):
        return rest.strip()
    again = re.search(rf"(?m)^(\w+(?: \[\w+\])?: ){re.escape(headline)}$", rest) if f": {headline}" in rest else None
    return f"{again[1]}{headline}\n{rest[: again.start()]}".strip() if again else message


class Diagnosis:
    """`raised` says that the code threw or crashed, as opposed to giving a value that an assertion refused."""

    def __init__(self, result: Result, relative: Callable[[str], str], raised: bool = False) -> None:
        self.stack = _tidy(result.trace)
        self.message = _tidy(result.message)
        self._relative = relative
        # Some runners give a trace as the message, and its point comes last.
        is_trace = self.message.startswith(_TRACE_STARTS)
        self.stack = self.stack or self.message * is_trace
        self.trace = parse_trace(self.stack)
        if not self.trace.frames:
            self.trace = parse_trace(self.message)
        if not self.trace.frames and "panicked at" in result.output:
            panic = _tidy(result.output[result.output.rfind("\n", 0, result.output.rfind("panicked at")) + 1 :])
            self.stack, self.trace = f"{self.stack}\n{panic}".strip(), parse_trace(panic)
        if self.message.lower() in _SAYS_NOTHING or is_trace:
            self.message = self._message_in_stack() or self.message
        if self.message.lower() in _SAYS_NOTHING and (told := _failure_in(result.output)):
            self.message, self.trace = told, self.trace if self.trace.frames else parse_trace(told)
        self.message = _said_once(_with_line_ends(self.message, self.stack), result)
        self.kind = self._kind(result.kind)
        if self.kind and self.kind not in self.message and re.fullmatch(_ERROR_NAME, self.kind):
            self.message = f"{self.kind}: {self.message}" if self.message else self.kind
        self.raised = raised or self._was_raised(result)
        if (root := root_cause(self.stack, self.trace.language)) and (
            root.partition(": ")[2] or root
        ) not in self.message:
            self.message += f"\n{CAUSED_BY}{root}"
        self.frames = project_frames(self.trace, result.class_name)
        # The frames that tell this failure from another, the last of which is its place.
        self._telling = self.frames[:1] if self.raised else past_helpers(self.trace, self.frames, result.name)
        self.path, self.line = self._place(result)
        self.fingerprint = self._fingerprint(result)

    def _was_raised(self, result: Result) -> bool:
        headline = self.message[:400].partition("\n")[0]
        if _has(_ASSERTION, self.kind) or re.match(_ASSERTION, headline.removeprefix(f"{self.kind}: ")):
            return False
        is_panic = self.trace.language == "rust" or (self.trace.language == "go" and "panic: " in self.stack)
        said = f"{result.reported_outcome}\n{self.message[:400]}"
        return bool(is_panic or _has(_ERROR_NAME, self.kind) or re.search(_CRASH, said))

    def _place(self, result: Result) -> tuple[str | None, int | None]:
        if self._telling:
            return self._relative(self._telling[-1].path), self._telling[-1].line
        if "." not in result.file.lstrip("."):
            return None, None
        line = result.line.strip()
        # pytest counts from zero.
        number = int(line) + (result.runner == "pytest") if line.isdecimal() and len(line) < 10 else 0
        return self._relative(result.file), number or None

    def _message_in_stack(self) -> str:
        lines = self.stack.split("\n")
        if self.trace.language == "pytest" or any(line.startswith("E   ") for line in lines):
            start = max((at for at, line in enumerate(lines) if line.startswith(CHAINED)), default=0)
            said = [line[1:] for line in lines[start:] if line.startswith("E ")]
            return textwrap.dedent(
                "\n".join(said[-1:] if said and re.match(r"\s*(?:Syntax|Indentation|Tab)Error", said[-1]) else said)
            ).strip()
        if self.trace.language == "python":
            frame = max((at for at, line in enumerate(lines) if line.lstrip().startswith('File "')), default=-1)
            start = next((at for at in range(frame + 1, len(lines)) if lines[at][:1].strip()), len(lines))
            return "\n".join(lines[start:]).strip()
        said = []
        for line in lines:
            if re.match(_FRAME_START, line) and said:
                break
            if not re.match(_SCAFFOLDING, line) and not re.match(_FRAME_START, line):
                said.append(line)
        return _tidy("\n".join(said))

    def _kind(self, declared: str) -> str:
        if self.trace.language == "pytest":
            # The last line names the exception, also where the message is a bare `assert`.
            named = re.search(r"\.py:\d+: ([\w.]+)$", self.stack[-400:])
            if named:
                return named[1] if named[1] != "AssertionError" or not self.message.startswith("assert") else "assert"
        if found := re.search(_ERROR_NAME, declared) or re.search(_ERROR_NAME, self.message[:400]):
            return found[1]
        # Node declares only its runner's wrapper.
        cause = re.search(r"\bcause: (\w*Error)\b", self.stack) if declared == "testCodeFailure" else None
        return cause[1] if cause else declared.strip()

    def _fingerprint(self, result: Result) -> str:
        """Equal for failures that are surely one: at one place, of one kind and, if asserted, in the same words."""
        if not self._telling:
            if self.message.lower() in _SAYS_NOTHING or self.message.startswith("the program died"):
                # Nothing shows that this is the same failure as another.
                return f"{result.class_name} {result.name} {result.reported_outcome}"
            # Without a place, two tests that each got a wrong number are not known to share a bug.
            is_comparison = not self.raised and any(re.search(_ASSERTION, it) for it in (self.kind, self.message[:40]))
            test = f"{result.class_name} {re.split(_ARGUMENTS, result.name)[0]}" if is_comparison else ""
            return (
                f"{self.path}:{self.line} " * bool(self.line and not self.raised)
                + test
                + self.kind
                + masked(self.message)
            )
        # These frames have bare file names, so the package tells two `Util.java` apart.
        packages = {"jvm": self._telling[0].symbol.rsplit(".", 2)[0], "go": result.class_name}
        places = " ".join(f"{self._relative(frame.path)}:{frame.line}" for frame in self._telling)
        package = "" if self.raised and self.trace.language == "go" else packages.get(self.trace.language, "")
        said = "" if self.raised else " " + masked(re.sub(_QUOTED, "#", self.message[:400].partition("\n")[0]))
        difference = "" if self.raised or self.trace.language == "go" else kind_of_difference(self.message)
        return f"{package} {places} {self.kind}{said}{difference}"

    def bounded_message(self, leads: bool) -> str:
        if not leads:
            return abridged(self.message, _REPEATED_MESSAGE_UNITS)
        if units(self.message) <= _MESSAGE_UNITS + MARKER_UNITS:
            return self.message
        # Of the many lines that a Go test logs, those from its place on matter most.
        is_long_log = self.trace.language == "go" and len(self.message) > _MESSAGE_UNITS
        start = self.message.find(f"\n{self.path}:{self.line}:") + 1 if is_long_log else 0
        return condensed(self.message[start:], _MESSAGE_UNITS)

    def bounded_stack(self) -> str:
        """The project's frames from the innermost outwards, then the last calls into a library that threw."""
        if not self.trace.frames:
            return "" if self.stack.removeprefix("E   ") in self.message else abridged(self.stack, _STACK_UNITS)
        deeper = self.trace.frames[: self.trace.frames.index(self.frames[0]) if self.frames else _STACK_FRAMES]
        frames = self.frames + deeper[: 2 * self.raised if self.frames else None]
        lines = list(dict.fromkeys(map(self._frame_text, frames)))[:_STACK_FRAMES]
        return clip("\n".join(line for line in lines if line not in self.message), _STACK_UNITS)

    def _frame_text(self, frame: Frame) -> str:
        text = frame.text.replace(frame.path, self._relative(frame.path)).removesuffix(":")
        statement = self._statement(frame)
        return f"{text}\n  {statement}" if statement else text

    def _statement(self, frame: Frame) -> str:
        """The source line that a Python trace shows for the frame."""
        at = self.stack.rfind(frame.text) if self.trace.language in ("pytest", "python") else -1
        if at < 0 or frame is not (self.frames or self.trace.frames)[0]:
            return ""
        if self.trace.language == "pytest" and ": in " not in frame.text:
            shown = self.stack[self.stack.rfind("\n>", 0, at) + 2 :] if "\n>" in self.stack[:at] else ""
        else:
            shown = self.stack[at + len(frame.text) + 1 :]
        first = shown.partition("\n")[0]
        return first.strip() if first.startswith(" ") else ""

    def loses_nothing(self, message: str, stack: str) -> bool:
        """Leaving out what the message already says, or a root from a path, loses nothing."""
        if stack == self.stack or self.stack.removeprefix("E   ") in message:
            return True
        kept = {line.strip() for line in stack.split("\n")}
        kept |= {frame.text for frame in self.trace.frames if self._frame_text(frame) in kept}
        rest = self.stack.replace(self.message, "") if self.message else self.stack
        return all(line.strip() in kept for line in rest.split("\n") if line.strip())
