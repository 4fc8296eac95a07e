"""How a program in C or C++ dies: failed assertions, uncaught exceptions and sanitizers' reports."""

import re
from collections.abc import Iterator

from bee.findings.libraries import is_library_path
from bee.findings.result import Result

PATH = r"(?:[A-Za-z]:)?[^\s:]++"
# glibc; musl, then macOS and the BSDs, then Windows; libstdc++'s own checks.
ASSERTIONS = (
    rf"(?:[^\s:]++: )?(?P<path>{PATH}):(?P<line>\d+): (?>.*?: (?=Assertion ))"
    r"(?P<message>Assertion [`'‘].*['’] failed)\.$",
    rf"(?P<message>Assertion failed: .*) \((?P<path>{PATH}): [^:]++: (?P<line>\d+)\)$",
    r"(?P<message>Assertion failed: .*?),(?: function [^,]++,)? file (?P<path>[^,]++), line (?P<line>\d+)\.?$",
)
UNCAUGHT = r"terminate called (?:after|without|recursively)|libc\+\+abi(?:\.dylib)?: terminating"
CORRUPTION = (
    r"(?:free|malloc|realloc|munmap_chunk|malloc_consolidate)\(\): \w|double free or corruption"
    r"|corrupted (?:size|double-linked)|\*\*\* (?:stack smashing|buffer overflow) detected|pure virtual method called$"
)
SANITIZER = r"(?:==\d+== ?)?(?:ERROR|WARNING): (?P<message>\w+Sanitizer: .*)"
UNDEFINED = rf"(?P<path>{PATH}):(?P<line>\d+):\d+: (?P<message>runtime error: .*)"
_FRAME = r"\s+#\d+ +(?:0x[0-9a-f]+ +(?:in )?)?(?P<symbol>.*?) ?(?P<path>\S++)(?: \(\S+\))?(?: \(BuildId: \w+\))?$"
_REPORT_END = r"SUMMARY: \w+Sanitizer"
AFTER_REPORT = rf"{_REPORT_END}|Shadow byte|(?:  |=>)0x[0-9a-f]+:|  [A-Z][\w ]+: [0-9a-f ]+$|==\d+==ABORTING|={{18}}$"
_ADDRESSES = r" (?:(?:on|at) (?:unknown )?(?:address |pc )?|bp |sp )?0x[0-9a-f]{6,}| \((?:pc |pid=).*\)| thread T\d+$"
_LONGEST_REPORT = 3000


def crashes_in(lines: list[str]) -> Iterator[tuple[range, Result]]:
    """Each with the indexes of its lines."""
    at = 0
    while at < len(lines):
        text, end = lines[at], at + 1
        if found := re.match(SANITIZER, text):
            ahead = range(end, min(len(lines), at + _LONGEST_REPORT))
            end = next((index + 1 for index in ahead if re.match(_REPORT_END, lines[index])), ahead.stop)
            results = _sanitized(found["message"], lines[at + 1 : end])
            while end < len(lines) and re.match(AFTER_REPORT, lines[end]):
                end += 1
            yield from ((range(at, end), result) for result in results)
        elif found := re.match(UNDEFINED, text):
            while end < len(lines) and re.match(_FRAME, lines[end]):
                end += 1
            yield range(at, end), _placed(found, _frames(lines[at + 1 : end]))
        elif found := next(filter(None, (re.match(pattern, text) for pattern in ASSERTIONS)), None):
            yield range(at, end), _placed(found, [])
        elif re.match(UNCAUGHT, text):
            what = [line.partition("what():")[2] for line in lines[end : end + 1] if line.startswith("  what():")]
            end += len(what)
            yield range(at, end), Result(message=": ".join([text, *map(str.strip, what)]))
        elif re.match(CORRUPTION, text):
            yield range(at, end), Result(message=text)
        at = end


def _placed(found: re.Match[str], frames: list[str]) -> Result:
    return Result(message=found["message"], file=found["path"], line=found["line"], trace="\n".join(frames))


def _frames(lines: list[str]) -> list[str]:
    """Those of the project that have a place, without their addresses."""
    found = filter(None, (re.match(_FRAME, line) for line in lines))
    placed = (it for it in found if re.search(r":\d+$", it["path"]) and not is_library_path(it["path"]))
    return [f"at {it['path']} in {it['symbol']}" for it in placed]


def _sanitized(headline: str, lines: list[str]) -> Iterator[Result]:
    """A report is a row of stacks, each under a line that says whose it is. Each leak is a finding."""
    stacks: list[tuple[str, list[str]]] = []
    for above, line in zip(["", *lines], lines, strict=False):
        if re.match(r"\s+#0 ", line):
            stacks.append((re.sub(_ADDRESSES, "", above).strip(" :"), []))
        if stacks and re.match(r"\s+#\d", line):
            stacks[-1][1].append(line)
    headline = re.sub(_ADDRESSES, "", headline).rstrip(":")
    if leaks := [(title, stack) for title, stack in stacks if title.startswith("Direct leak")]:
        for title, stack in leaks:
            message = f"LeakSanitizer: {title.removesuffix(' allocated from')}"
            yield Result(message=message, trace="\n".join(_frames(stack)))
        return
    (title, stack), *others = stacks or [("", [])]
    if re.match(r"(?i)(?:atomic )?(?:read|write) of size", title):
        headline += f": {title}"
    if not _frames(stack) and (summary := re.match(rf"{_REPORT_END}: .*( in .+)", lines[-1] if lines else "")):
        headline += summary[1]
    related = [
        f"{title.removesuffix(' here').removesuffix(' at')} {it}" for title, s in others for it in _frames(s)[:1]
    ]
    trace = _frames(stack or lines) or [frame for _, other in others for frame in _frames(other)]
    yield Result(message="\n".join([headline, *related[:2]]), trace="\n".join(trace))
