"""What went wrong in one result, and where."""

import hashlib
import re
import textwrap
from collections.abc import Callable

from bee.findings.frames import Frame, parse_trace, project_frames
from bee.results.report import Result
from bee.stream.forms import without_colour
from bee.stream.units import clip

_MESSAGE_UNITS = 1000
_REPEATED_MESSAGE_UNITS = 200
_STACK_UNITS = 1200
_STACK_FRAMES = 8
_SAYS_NOTHING = ("", "failed", "failure", "error", "test failure", "collection failure")
_TRACE_STARTS = ("thread '", "Traceback (most recent call last)", "self = <")
_ERROR_NAME = r"(?<![\w.$\\])(?:[\w$]+[.\\])*([A-Z][\w$]*(?:Error|Exception|Failure|Fault)|Error|Exception)\b"
_VARYING = (
    r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|0x[0-9a-fA-F]+|\b(?=[a-f]*\d)[0-9a-f]{6,}\b"
    r"|(?:/tmp|\\Temp)[\\/]\S+|(?<![A-Za-z_\d])\d+(?:[.,:]\d+)*"
)
# Lines of a trace that are a runner's scaffolding, not its message.
_SCAFFOLDING = r"\s*(?:=== \w+ |--- FAIL|Traceback \(|note: run with|stack backtrace:|thread '.*panicked at \S+$)"
_FRAME_START = r"\s*(?:at \S|❯ |goroutine \d|File \"|\S+\.php:\d+$)"


def _tidy(text: str) -> str:
    text = without_colour(text).replace("\r\n", "\n").replace("\r", "\n")
    return text.strip() if "\n" not in text else textwrap.dedent(text).strip()


class Diagnosis:
    def __init__(self, result: Result, relative: Callable[[str], str]) -> None:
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
        self.frames = project_frames(self.trace, result.class_name)
        if self.message.lower() in _SAYS_NOTHING or is_trace:
            self.message = self._message_in_stack() or self.message
        self.kind = self._kind(result.kind)
        if self.kind and self.kind not in self.message and re.fullmatch(_ERROR_NAME, self.kind):
            self.message = f"{self.kind}: {self.message}" if self.message else self.kind
        self.path, self.line = self._place(result)

    def _place(self, result: Result) -> tuple[str | None, int | None]:
        if self.frames:
            return self._relative(self.frames[0].path), self.frames[0].line
        if "." not in result.file.lstrip("."):
            return None, None
        line = result.line.strip()
        # pytest counts from zero.
        number = int(line) + (result.runner == "pytest") if line.isdecimal() and len(line) < 10 else 0
        return self._relative(result.file), number or None

    def _message_in_stack(self) -> str:
        lines = self.stack.split("\n")
        if self.trace.language == "pytest" or any(line.startswith("E   ") for line in lines):
            said = [line[1:] for line in lines if line.startswith("E ")]
            return textwrap.dedent("\n".join(said[-1:] if "SyntaxError" in self.stack else said)).strip()
        if self.trace.language == "python":
            last = max((index for index, line in enumerate(lines) if line.startswith(" ")), default=-1)
            return "\n".join(lines[last + 1 :]).strip()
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
        return declared.strip()

    def cause(self, result: Result) -> str:
        """Equal for failures at one place of one kind or, with no frame, with one message."""
        if self.frames:
            # JVM frames have bare file names, so the package tells two `Util.java` apart.
            package = self.frames[0].symbol.rsplit(".", 2)[0] if self.trace.language == "jvm" else ""
            key = f"{package} {self.path}:{self.line} {self.kind}"
        elif self.message.lower() in _SAYS_NOTHING:
            # Nothing shows that this is the same failure as another.
            key = f"{result.class_name} {result.name} {result.reported_outcome}"
        else:
            key = self.kind + " ".join(re.sub(_VARYING, "#", self.message[:2000]).split())
        return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:8]

    def bounded_message(self, leads: bool) -> str:
        return clip(self.message, _MESSAGE_UNITS if leads else _REPEATED_MESSAGE_UNITS)

    def bounded_stack(self) -> str:
        """The project's frames from the innermost outwards, then a few others."""
        if not self.trace.frames:
            return "" if self.stack.removeprefix("E   ") in self.message else clip(self.stack, _STACK_UNITS)
        own = {id(frame) for frame in self.frames}
        others = [frame for frame in self.trace.frames if id(frame) not in own]
        frames = self.frames + others[: 2 if self.frames else _STACK_FRAMES]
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

    def shows_only(self, trace: str, stack: str) -> bool:
        """Whether `stack` has every line of `trace`."""
        kept = {line.strip() for line in stack.split("\n")}
        kept |= {frame.text for frame in self.trace.frames if self._frame_text(frame) in kept}
        return all(line.strip() in kept for line in trace.split("\n") if line.strip())
