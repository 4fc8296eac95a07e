"""Python's tracebacks: chained ones, exception groups, Rich's boxes, syntax errors of a script, and crashes."""

import re

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, rule
from bee.console.tools._python import TRACEBACK, members_of
from bee.findings.frames import CHAINED
from bee.findings.result import Result

_GROUP = f"  + Exception Group {TRACEBACK}"
_RAISED = r"[A-Za-z_][\w.<>]*+(?::(?: |$)|$)"
_ERROR = r"[\w.]*(?:Error|Exception)(?::|$)"
_LEVEL = r"\b(?:CRITICAL|FATAL|ERROR|WARN(?:ING)?|INFO|DEBUG)\b|(?<=\[)(?:error|warning|info|debug|[EWID])(?=[ \]])"
_TROUBLE = r"(?i)fail|error|exception|retry|ignor|could ?n|can ?not|unable|skip|time[d ]*out"
_IGNORED = r"Exception ignored |--- Logging error ---$|Error processing line \d+ of .*\.pth:$"
# These runners print no start, so only what follows shows that a test logged the trace.
_END_OF_RUN = r"Ran \d+ tests? in \d|\d+ (?:passed|failed)\b.* in \d+\.\d+s"
_NEXT_COMMAND = r"=+ test session starts|[$+>] |##\[|make\b|\S*python[\d.]* |pytest\b"
_THREAD_DUMP = (
    r"(?:Current t|T)hread 0x|Stack \(most|  (?:File |\.\.\.|<no Py|Garbage)|Extension modules|Python runtime"
)
_MOST_LINES_SEARCHED = 50_000


class _Margin:
    """The lines ahead, without the indentation or the prefix that each of them has."""

    def __init__(self, lines: Lines, width: int) -> None:
        self.lines, self._width = lines, width

    def peek(self, offset: int = 0) -> str:
        return (self.lines.peek(offset) or "")[self._width :]

    def take(self, count: int = 1) -> list[str]:
        return [line[self._width :] for line in self.lines.take(count)] if count else []

    def take_indented(self) -> list[str]:
        return [line[self._width :] for line in self.lines.take_while(lambda text: text[self._width :][:1].isspace())]

    def find(self, starts: str | tuple[str, ...], most: int) -> int | None:
        """How far off the next such line is, unless another trace starts first."""
        for offset in range(most):
            if self.peek(offset).startswith(starts):
                return offset
            if self.peek(offset).endswith(TRACEBACK):
                break
        return None


def _one_exception(margin: _Margin, header: str) -> list[str]:
    trace = [header, *margin.take_indented()]
    if header == _GROUP:
        return trace
    # Other output, or a wrapped path, may stand between two frames.
    while not re.match(_ERROR, margin.peek()) and margin.find(("  File", "    "), 3) and not _is_last(margin):
        margin.take(margin.find(("  File", "    "), 3) or 0)
        trace += margin.take_indented()
    if not re.match(_RAISED, margin.peek()):
        return trace
    trace += margin.take()
    if re.search(r"\d validation errors? for ", trace[-1]):
        while margin.peek(1).startswith("  ") and margin.peek():
            trace += [*margin.take(), *margin.take_indented()]
    elif trace[-1].endswith(":") and re.match(r"[A-Za-z\s]", margin.peek()) and TRACEBACK not in margin.peek():
        trace += margin.take()
    return trace


def _is_last(margin: _Margin) -> bool:
    return not margin.peek() or bool(re.match(_RAISED, margin.peek()) and margin.peek() != "File")


def _chain(margin: _Margin, header: str) -> list[str]:
    trace = _one_exception(margin, header)
    while (offset := margin.find(CHAINED, 20)) is not None and margin.peek(offset + 2).endswith(TRACEBACK):
        trace += margin.take(offset + 2)
        trace += _one_exception(margin, margin.take()[0])
    return trace


class PythonTraces(Reader):
    name = "python"
    is_fallback = True

    def __init__(self) -> None:
        super().__init__()
        self._searched = self._searched_to = 0
        self._run_passes = False

    @rule(r".*+(?<=Traceback \(most recent call last\):)")
    def traceback(self, _found: re.Match[str], lines: Lines) -> bool | None:
        header = _GROUP if lines.text.endswith(_GROUP.lstrip()) else TRACEBACK
        prefix = lines.text.removesuffix(header.lstrip()).removesuffix("  " * (header == _GROUP))
        margins = (_Margin(lines, width) for width in (len(prefix), 0))
        margin = next((it for it in margins if it.peek().startswith(('  File "', "  |"))), None)
        if margin is None and not lines.ends_within(0):
            return NOT_MINE
        margin = margin or _Margin(lines, 0)
        above = [line for line in lines.before(2) if line.strip()][-1:]
        trace = _chain(margin, header)
        is_handled = self._is_handled(prefix, "".join(above), trace)
        block = lines.block()
        for member in members_of("\n".join(trace)):
            self.exception(
                Result(trace=member, message="a traceback is cut off" * _is_cut(member)), block, handled=is_handled
            )
        return None

    def _is_handled(self, prefix: str, above: str, trace: list[str]) -> bool:
        if re.search(_IGNORED, above):
            return True
        last = max(at for at, line in enumerate(trace) if line in (TRACEBACK, _GROUP))
        # The trace of an exception that nothing caught starts at the top of the program.
        outermost = "".join(trace[last + 1 : last + 2])
        was_caught = not outermost.endswith((", in <module>", ", in _run_module_as_main"))
        said = prefix if prefix.strip(" .") else above
        level = "".join(re.findall(_LEVEL, said))[:1].upper()
        # A line of mere information may well stand above a trace that it has nothing to do with.
        if level == "W" or (level in ("I", "D") and re.search(_TROUBLE, said)):
            return was_caught
        return was_caught and not outermost.endswith(", in main") and self._is_in_passing_run()

    def _is_in_passing_run(self) -> bool:
        lines, offset = self.lines, 0
        if lines.number <= self._searched_to or self._searched > _MOST_LINES_SEARCHED:
            return self._run_passes and lines.number <= self._searched_to
        ends = re.compile(f"{_END_OF_RUN}|{_NEXT_COMMAND}").match
        while (text := lines.peek(offset)) is not None and not ends(text):
            offset += 1
        self._searched, self._searched_to = self._searched + offset, max(lines.taken) + offset
        verdict = lines.peek(offset + 2) if text and text.startswith("Ran") else text
        self._run_passes = re.match(r"OK\b|\d+ passed(?!.* errors?\b)", verdict or "") is not None
        return self._run_passes

    @rule(r'( *)  File ".*", line \d+(?:, in .*)?$')
    def without_header(self, found: re.Match[str], lines: Lines) -> bool | None:
        """A script's syntax error has none, and `tail` may have cut it off."""
        margin = _Margin(lines, len(found[1]))
        if not any(re.match(_ERROR, margin.peek(offset)) for offset in range(4)):
            return NOT_MINE
        above = [line for line in lines.before(40) if line[len(found[1]) :][:1].strip()]
        trace = [lines.text[len(found[1]) :], *margin.take_indented()]
        if not re.match(_ERROR, margin.peek()):
            return NOT_MINE
        # The frames above count too, unless they may be another's.
        earlier = [] if above else lines.take_before(40)
        self.exception(Result(trace="\n".join([*earlier, *trace, *margin.take()])))
        return None

    @rule(r"╭─+ Traceback \(most recent call last\) ─+╮$")
    def boxed(self, _found: re.Match[str], lines: Lines) -> None:
        frames = (re.match(r"│ (\S+):(\d+) in (\S+)", line) for line in lines.take_while("[│╰]"))
        trace = ['  File "{}", line {}, in {}'.format(*frame.groups()) for frame in frames if frame]
        self.exception(Result(message="".join(lines.take()), trace="\n".join(trace)))

    @rule(r"(?:\S++ )?[.sxXFE]*((?:Fatal Python error|Windows fatal exception): .+)")
    def crash(self, found: re.Match[str], lines: Lines) -> None:
        """faulthandler lists each thread, from its innermost frame outwards."""
        threads = "\n".join(lines.take_while(_THREAD_DUMP, blanks=True))
        frames = re.findall(r'(File ".*", line \d+) in (.*)', threads.rpartition("Current thread")[2].split("\n\n")[0])
        trace = "\n".join(f"  {place}, in {function}" for place, function in reversed(frames))
        # Windows also reports exceptions that the program goes on to catch.
        self.exception(Result(message=found[1], trace=trace), handled=": code 0x" in found[1])

    @rule(r"(?:\S*/)?python[\d.]*: ((?:No module named|can't open file|Error while finding module) .*)")
    def not_found(self, found: re.Match[str], _lines: Lines) -> None:
        self.run_error(Result(self.name, message=found[1]))


def _is_cut(trace: str) -> bool:
    return not re.search(r"(?m)^\S", trace.rpartition('  File "')[2].partition("\n")[2])


READER = PythonTraces
