"""What several readers need of Rust: panics, a failed test's output, and the compiler's labels."""

import re
from itertools import takewhile

from bee.console.lines import Lines
from bee.findings.result import Result

PANIC = r"thread '(?P<thread>[^']*+)'(?: \(\d+\))? (?:panicked at |has overflowed its stack)"
_BACKTRACE = r"\s*(?:stack backtrace:|note: (?:[Rr]un with|Some details)|\d+: \S|at \S+:\d|fatal runtime error: )"
_AFTER_MESSAGE = rf"\s*(?:stack backtrace:|note: (?:[Rr]un with|panic did not)|(?:test .* \.\.\. )?{PANIC})"
# The lines of an assertion's message, which has no end mark.
_MORE_MESSAGE = r"\s+\S|[\])}]|.*', \S+\.rs:\d+(?::\d+)?$"
# A thread that only passes on another's panic.
_PASSED_ON = r"Any \{ \.\. \}|JoinError::Panic|PoisonError|a scoped thread panicked"
_MOST_MESSAGE_LINES = 40


def take_panic(lines: Lines, first: str) -> list[str]:
    """Among other output, a message is one line unless indentation or the runtime's own next line shows more."""
    taken = [first, *lines.take()] if first.endswith(":") else [first]
    for at in range(_MOST_MESSAGE_LINES):
        text = lines.peek(at)
        if not text or re.match(rf"test |{PANIC}", text):
            break
        if re.match(_AFTER_MESSAGE, text):
            taken += lines.take(at) if at else []
            break
    return taken + lines.take_while(rf"{_MORE_MESSAGE}|{_BACKTRACE}")


def panic(output: list[str]) -> Result | None:
    """The last panic in these lines, or the first if the last only passes it on."""
    starts = [at for at, text in enumerate(output) if re.match(rf"\s*{PANIC}", text)]
    if not starts:
        return None
    result = _panic(output[starts[-1] :])
    return _panic(output[starts[0] : starts[1]]) if starts[1:] and re.search(_PASSED_ON, result.message) else result


def _panic(lines: list[str]) -> Result:
    if "panicked at " not in lines[0]:
        return Result(message=re.sub(r" \(\d+\)", "", lines[0].strip()), reported_outcome="SIGABRT")
    end = next((at for at, text in enumerate(lines) if at and re.match(_AFTER_MESSAGE, text)), len(lines))
    said = "\n".join(lines[:end]).partition("panicked at ")[2].strip()
    # Before Rust 1.73 the message came first, in quotes.
    old = re.match(r"(?s)'(.*)', (\S+\.rs:\d+(?::\d+)?)", said)
    place, _, message = (old[2], "", old[1]) if old else said.partition("\n")
    frames = _callers(lines[end:], place.rstrip(":"))
    expected = [text.strip() for text in lines[end:] if text.lstrip().startswith("expected substring:")]
    return Result(message="\n".join([message, *expected]), trace="\n".join([f"panicked at {place}", *frames]))


def _callers(backtrace: list[str], place: str) -> list[str]:
    """The frames below the panic's own, without the closure in which the harness wraps a test."""
    frames = re.findall(r"(?m)^\s*\d+: (?:.*0x\w+ - )?(.+?)(?:::h[0-9a-f]{16})?\n(\s+at .+)", "\n".join(backtrace))
    start = next((at + 1 for at, (_, text) in enumerate(frames) if text.endswith(place)), 0)
    called = ["", *(function for function, _ in frames)]
    return [
        text for at, (function, text) in enumerate(frames) if at >= start and function != called[at] + "::{{closure}}"
    ]


def failed_test(name: str, output: list[str]) -> Result:
    """From all that the test printed."""
    result = panic(output)
    if result is None or "the test returned a termination value" in result.message:
        result = _without_panic(output)
    result.name = result.rerun = name
    if documented := re.fullmatch(r"(\S+) - (.*?) ?\(line (\d+)\)", name):
        result.rerun = documented[2] or documented[1]
        # An example's own lines are numbered in a file that rustdoc makes up.
        is_in_example = result.message.startswith("assertion") or re.search(r"doctest|:\d+:1$", result.trace)
        if not result.file and (is_in_example or not result.trace):
            result.trace, result.file, result.line = "", documented[1], documented[3]
    return result


def _without_panic(output: list[str]) -> Result:
    text = "\n".join(output).strip()
    if found := re.search(r"note: (test did not panic as expected)(?: at (\S+?):(\d+))?", text):
        return Result(message=found[1], file=found[2] or "", line=found[3] or "")
    if found := re.search(r"(?m)^error(?:\[\w+\])?: (.+)\n +--> (\S+?):(\d+)", text):
        message = labelled(found[1], text[found.end() :].split("\n"))
        return Result(message=message, file=found[2], line=found[3])
    if found := re.search(rf"(?ms)^\s*(Error: .*?)(?:^\s*{PANIC}|^Stack backtrace:|\Z)", text):
        return Result(message=found[1])
    return Result(output=text)


def labelled(message: str, excerpt: list[str]) -> str:
    """A compiler's message with the label of its `^^^`, which stands after the marks or hangs below them."""
    for at, text in enumerate(excerpt):
        if re.match(r"(?:note|help|error)\b", text):
            break
        if marks := re.match(r" +\|[ |_/-]*+(\^+)([ ^_-]*)(.*)", text):
            label = marks[3]
            if "-" in marks[2] or not label:
                column = marks.start(1)
                below = takewhile(lambda line: re.match(r" +\|.", line), excerpt[at + 1 :])
                hanging = (line[column:] for line in below if re.match(r" [^\s|]", line[column - 1 :]))
                label = next(hanging, "" if "-" in marks[2] else label)
            return with_label(message, label)
    return message


def with_label(message: str, label: str) -> str:
    is_new = label and label not in message and not label.startswith(("help:", "not found in "))
    return f"{message}: {label}" if is_new else message
