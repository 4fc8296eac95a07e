"""From what a package's failed tests printed to their findings, in any format of `go test`."""

import re
import textwrap

from msgspec import Struct

from bee.console.lines import Block
from bee.console.reader import Reader
from bee.console.tools._go import CRASH, crash, crash_length
from bee.findings.result import Result

# So many failures, and so many lines of each, wait for their package's end.
MOST_HELD = 500
_MOST_LINES = 2000
LOGGED = r"\s+(?P<place>[^\s:]+\.go:\d+):(?: |$)"
_FRAMING = r"\s*(?:=== [A-Z]+ |--- (?:FAIL|PASS|SKIP): |(?:FAIL|PASS)$|FAIL\t|exit status \d+$|={18}$)"
# t.Log looks like t.Error, so only its words can tell.
_COMPLAINT = r"(?i)\b(?:got|want|expect|fail|err|mismatch|should|diff|wrong|invalid|not\b)|!="
RACE_DETECTED = "race detected during execution of test"


class GoFailure(Struct):
    """A test, or without a name the package, and what it has printed."""

    name: str
    block: Block
    output: list[str] = []
    package: str = ""
    flaky: bool = False

    def add(self, output: list[str], block: Block) -> None:
        self.output += output
        self.block += block
        if len(self.output) > 2 * _MOST_LINES:
            del self.output[_MOST_LINES // 2 : -_MOST_LINES]


def report(reader: Reader, failures: list[GoFailure], package: str = "") -> None:
    """A test that failed only because its subtests did is left out."""
    last_child = {it.name[: found.start()]: it for it in failures for found in re.finditer("/", it.name)}
    for failure in failures:
        start = next((at for at, text in enumerate(failure.output) if text.startswith("panic: ")), None)
        if start is not None and failure.name in last_child:
            # A subtest's panic is printed once its parents have failed.
            child = last_child[failure.name]
            while child.name in last_child:
                child = last_child[child.name]
            child.add(failure.output[start:], failure.block)
            del failure.output[start:]
    for failure in failures:
        crashes, output = _crashes_apart(failure.output)
        result = _told(output)
        if failure.name in last_child and not (result.trace or crashes):
            continue
        # What a test logged before it crashed is a failure of its own only if it reads like one.
        if crashes and not (result.trace and re.search(_COMPLAINT, result.message)):
            result, *crashes = crashes
        result.name, result.class_name, result.runner = failure.name, failure.package or package, "go"
        if failure.flaky:
            result.outcome, result.flaky = "passed", True
        if failure.name:
            reader.test(result, failure.block)
        elif result.trace:
            reader.exception(result, failure.block)
        else:
            last = [text for text in output or failure.output if text][-3:]
            said = "\n".join(last) or "the test program failed"
            reader.run_error(Result(reader.name, message=f"{result.class_name}: {said}".lstrip(": ")), failure.block)
        for other in crashes:
            reader.exception(other, failure.block)


def _crashes_apart(output: list[str]) -> tuple[list[Result], list[str]]:
    crashes, rest, at = [], [], 0

    def peek(offset: int) -> str | None:
        return output[at + 1 + offset] if at + 1 + offset < len(output) else None

    while at < len(output):
        length = crash_length(output[at], peek) if re.match(CRASH, output[at]) else 0
        if length:
            crashes.append(crash(output[at : at + 1 + length]))
        elif not re.match(_FRAMING, output[at]):
            rest.append(output[at])
        at += 1 + length
    return crashes, [text for text in rest if not (crashes and text.endswith(RACE_DETECTED))]


def _told(output: list[str]) -> Result:
    """The entry that is likeliest to be the failure leads the message, and gives the place."""
    entries: list[list[str]] = []
    printed, indent = [], None
    for text in output:
        if indent is not None and text.startswith((f"{indent}    ", f"{indent}\t")):
            entries[-1].append(text)
        elif re.match(LOGGED, text):
            indent = text[: -len(text.lstrip())]
            entries.append([text.strip()])
        elif text:
            printed.append(text)
    if not entries:
        return _without_entries(printed)
    last = next((it for it in reversed(entries) if re.search(_COMPLAINT, _said(it))), entries[-1])
    place = last[0].partition(" ")[0]
    entries.sort(key=lambda entry: not entry[0].startswith(place))
    whole_path = next((it for it in entries[0] if "Error Trace:" in it and it.endswith(place[:-1])), "")
    message = "\n".join(f"{entry[0].partition(' ')[0]} {_said(entry)}" for entry in entries)
    return Result(message=message, trace=whole_path or message.partition("\n")[0])


def _said(entry: list[str]) -> str:
    first, rest = entry[0].partition(" ")[2], textwrap.dedent("\n".join(entry[1:]))
    if not first and (labelled := re.search(r"(?ms)^Error: +\t(.*)", rest)):
        # testify's table, whose other rows repeat the place and the test's name.
        rest = re.sub(r"(?m)^ +\t|\nTest: +\t.*", "", labelled[1])
    return f"{first}\n{rest}".strip()


def _without_entries(printed: list[str]) -> Result:
    if "got:" in printed and (wanted := re.search(r"(?ms)^got:\n(.*?)^(want.*)", "\n".join(printed))):
        return Result(message=f"got: {' '.join(wanted[1].split())}\n{' '.join(wanted[2].split())}")
    is_indented = bool(printed) and printed[-1][0].isspace()
    return Result(message="\n".join(printed) * is_indented, output="\n".join(printed))
