"""How Node and its test runners print an error: a message, perhaps the source, the frames, and then its causes."""

import re
import textwrap

from bee.findings.result import Result

FRAME = r"\s+at \S.*(?::\d+(?::\d+)?\)?|\((?:<anonymous>|native|index \d+)\)|<anonymous>)(?: \{|,)?$"
ERROR_NAME = r"(?:[A-Z][\w$]*)?(?:Error|Exception|Rejection)(?: \[[\w ]+\])?(?::|$)"
_ANY_FRAME = rf"{FRAME}| ❯ .*:\d+:\d+$"
_SOURCE = r"\s*(?:> *)?\d+ *\|(?: |$)|\s+\|(?:[\s^]*$)"
_CAUSE = r"\s*(?:Caused by: |\[cause\]: |Cause:$)"
# A file that cannot be parsed is in no frame. Node, Babel, esbuild, Vite and Oxc each name it in their own way.
_SCRIPT = r"((?:[A-Za-z]:)?[^\s:][^:]*\.(?:[cm]?[jt]sx?|vue|svelte))"
_UNPARSED = (
    rf"(?:file://)?{_SCRIPT}:(\d+)(?:$|:\d+: ERROR: )|SyntaxError: {_SCRIPT}: .*\((\d+):\d+\):?$"
    rf"|(?:File: |╭─\[ ?){_SCRIPT}:(\d+):\d+"
)
_REMEMBERED = 20_000


def failure(name: str, lines: list[str]) -> Result:
    """The message as it stands above the first frame, and a trace of only the frames and the causes."""
    end = next((at for at, line in enumerate(lines) if re.match(rf"{_ANY_FRAME}|{_CAUSE}", line)), len(lines))
    said = [line for line in lines[:end] if not re.match(_SOURCE, line)]
    trace = _unparsed_place(said)
    for line, following in zip(lines[end:], [*lines[end + 1 :], ""], strict=False):
        if re.match(_ANY_FRAME, line):
            trace.append(f"    {line.strip().removesuffix(' {').removesuffix(',')}")
        elif cause := re.match(_CAUSE, line):
            trace.append(f"Caused by: {(line[cause.end() :] or following).strip()}")
    message = textwrap.dedent("\n".join(_below_caret(said))).strip()
    # Node's runner marks the class of each error that it has copied from a child process.
    return Result(name, message=re.sub(r"^(\w+) \[Error\]", r"\1", message), trace="\n".join(trace))


def _unparsed_place(lines: list[str]) -> list[str]:
    for line in lines:
        if found := re.match(_UNPARSED, line.strip()):
            path, number = filter(None, found.groups())
            return [f"    at {path}:{number}:1"]
    return []


def _below_caret(lines: list[str]) -> list[str]:
    """Above an uncaught error, Node quotes the statement that threw it."""
    start = next((at for at, line in enumerate(lines) if line.strip()), 0)
    if len(lines) > start + 2 and re.search(r"\S:\d+$", lines[start]) and not lines[start + 2].strip(" \t^"):
        return lines[start + 3 :]
    return lines


def tally(text: str) -> dict[str, int]:
    """`2 failed, 1 passed` by word."""
    return {word: int(number) for number, word in re.findall(r"(?<!\d)(\d+) ([a-z]+)", text)}


class Reported:
    """The failures that a runner will list again at its end. Of very many, all count as reported."""

    def __init__(self) -> None:
        self._hashes: set[int] = set()

    def add(self, key: str) -> None:
        if len(self._hashes) < _REMEMBERED:
            self._hashes.add(hash(key))

    def __contains__(self, key: str) -> bool:
        return len(self._hashes) >= _REMEMBERED or hash(key) in self._hashes
