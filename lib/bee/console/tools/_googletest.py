"""What one GoogleTest test printed, whether its program ran alone or under CTest."""

import re
from collections.abc import Iterator

from bee.findings.result import Result

RUN = r"\[ RUN      \] (?P<name>\S+)"
# It follows the test's output directly, which may lack a line end.
VERDICT = (
    r"\[ +(?P<verdict>OK|FAILED|SKIPPED) +\] (?P<name>[^\s,]+\.[^\s,]+)(?P<where>, where .*?)?(?: \((?P<ms>\d+) ms\))?$"
)
BANNER = r"\[(?:={10}|-{10})\]"
FAILURE = r"(?:(?P<path>(?:[A-Za-z]:)?[^:]++):(?P<line>\d+)|unknown file): Failure$"
# As it is written for Visual Studio.
_WINDOWS_FAILURE = r"(?:(?P<path>.+)\((?P<line>\d+)\)|unknown file): error: (?P<said>.*)"
_MESSAGE_END = rf"{BANNER}|\[ RUN |.*: Skipped$|Stack trace:$|GMOCK WARNING:$|Running main\(\)|\[ +FAILED"


def failure_in(output: list[str]) -> Result | None:
    """The first failed check as the message, and all of them as the trace."""
    heads = [(at, re.match(FAILURE, text) or re.match(_WINDOWS_FAILURE, text)) for at, text in enumerate(output)]
    starts = [(at, head) for at, head in heads if head]
    if not starts:
        return None
    (start, head), end = starts[0], starts[1][0] if starts[1:] else len(output)
    end = next((at for at in range(start, end) if re.match(_MESSAGE_END, output[at])), end)
    said = "\n".join([head.groupdict().get("said", ""), *output[start + 1 : end]]).strip()
    # FAIL() << "why" says "Failed" first.
    result = Result(message=said.removeprefix("Failed\n"), file=head["path"] or "", line=head["line"] or "")
    result.trace = "\n".join(output[start:]) if starts[1:] else output[start] if head["path"] else ""
    return result


def failed_test(verdict: re.Match[str], output: list[str]) -> Result:
    return named(failure_in(output) or Result(output="\n".join(output)), verdict)


def named(result: Result, verdict: re.Match[str]) -> Result:
    result.name, result.rerun = verdict["name"] + (verdict["where"] or ""), verdict["name"]
    result.seconds = int(verdict["ms"][:12]) / 1000 if verdict["ms"] else None
    return result


def failed_tests_in(lines: list[str]) -> Iterator[tuple[range, Result]]:
    """Those of a program's whole output, each with the indexes of its lines."""
    start, is_listing = 0, False
    for at, text in enumerate(lines):
        if re.match(f"{BANNER}|\\[ RUN ", text):
            start, is_listing = at, " ran." in text
        elif verdict := re.search(VERDICT, text):
            if verdict["verdict"] == "FAILED" and not is_listing:
                yield range(start, at + 1), failed_test(verdict, [*lines[start:at], text[: verdict.start()]])
            start = at + 1
