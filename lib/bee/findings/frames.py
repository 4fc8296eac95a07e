"""The frames of a stack trace, in the shapes of each language's runners."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from bee.findings.libraries import DOTNET_LIBRARIES, JVM_LIBRARIES, is_library_path

_LONGEST_FRAME = 2000
CHAINED = ("During handling of the above exception", "The above exception was the direct cause")
_TEST_CODE = r"(?:(?<![A-Za-z])(?:conf)?(?:test|spec)|Test|Spec|TEST)(?:s|ing)?(?![a-z])"
_SUPPORT_CODE = r"(?i)helper|util|support|conftest|setup"


class Frame(Struct):
    path: str
    line: int
    # The line of the trace that names the frame.
    text: str
    symbol: str = ""
    library: bool = False


class Trace(Struct):
    """Frames from the innermost outwards. `language` is empty if none was recognised."""

    language: str = ""
    frames: list[Frame] = []


_Reader = Callable[[list[str]], Iterator[Frame]]


def _frames(pattern: str, lines: list[str], libraries: tuple[str, ...] = ()) -> Iterator[Frame]:
    return (Frame(*fields) for text in lines if (fields := _fields_of_frame(pattern, text, libraries)))


# The failures of one run pass through the same few frames.
@lru_cache(maxsize=2048)
def _fields_of_frame(pattern: str, text: str, libraries: tuple[str, ...]) -> tuple[str, int, str, str, bool] | None:
    if (found := re.search(pattern, text)) is None:
        return None
    parts = found.groupdict("")
    path, symbol = parts["path"].strip(), parts.get("symbol", "")
    if len(parts["line"]) >= 10 or not int(parts["line"]):
        return None
    return path, int(parts["line"]), text.strip(), symbol, symbol.startswith(libraries) or is_library_path(path)


def _dotnet(lines: list[str]) -> Iterator[Frame]:
    # The words for "at", "in" and "line" are translated, and Mono leaves out the last.
    pattern = (
        r"^\s*(?:\S+ )?(?P<symbol>[^\s(]+) ?\(.*\)(?: \[0x\w+\])?(?: \S+ | ?位置 ?)"
        r"(?P<path>\S.*\.(?:cs|fs|fsx|vb|cshtml|razor|feature|xaml|cpp|ps1)):(?:[^\d:]{1,12} ?)?(?P<line>\d+)\W*$"
    )
    return _frames(pattern, lines, DOTNET_LIBRARIES)


def _jvm(lines: list[str]) -> Iterator[Frame]:
    pattern = (
        r"^\s*at (?:\S*/)?(?P<symbol>[^\s/(][^/(]*)"
        r"\((?P<path>[^():/\\]+\.(?:java|kt|kts|scala|groovy|clj)):(?P<line>\d+)\)"
    )
    return _frames(pattern, _causes_first(lines), JVM_LIBRARIES)


def _causes_first(lines: list[str]) -> list[str]:
    """The last "Caused by" is where it began."""
    sections: list[list[str]] = [[]]
    for line in lines:
        if line.startswith("Caused by:"):
            sections.append([])
        sections[-1].append(line)
    return [line for section in reversed(sections) for line in section]


def _pytest(lines: list[str]) -> Iterator[Frame]:
    pattern = r"^\s*(?P<path>(?:[A-Za-z]:)?[^\s:\"'=>#][^:\"=]*\.py):(?P<line>\d+):(?: in \S+| [\w.]*|)\s*$"
    own_lines = [line for line in lines if ".py:" in line and not line.startswith("E ")]
    frames = list(_frames(pattern, own_lines))
    # A syntax error stands in the message, below the frames of the import that met it.
    if frames and any(re.match(r"E\s+(?:Syntax|Indentation|Tab)Error", line) for line in lines if line[:1] == "E"):
        frames += _frames(r'^E\s+File "(?P<path>[^"]+)", line (?P<line>\d+)$', lines)
    return reversed(frames)


def _python(lines: list[str]) -> Iterator[Frame]:
    return reversed(list(_frames(r'^[\s|]*[Ff]ile "?(?P<path>[^"]+?)"?, line (?P<line>\d+)(?:, in .*)?\s*$', lines)))


def _of_last_exception(read: _Reader) -> _Reader:
    """Python tells a handled exception first. Its frames count only if the last has none of the project's."""

    def read_last(lines: list[str]) -> Iterator[Frame]:
        start = max((index for index, line in enumerate(lines) if line.startswith(CHAINED)), default=0)
        frames = list(read(lines[start:]))
        return read(lines) if start and all(frame.library for frame in frames) else iter(frames)

    return read_last


def _javascript(lines: list[str]) -> Iterator[Frame]:
    pattern = (
        r"^\s*(?:at (?:async )?(?:.*? \()?|❯ (?:(?:new |(?:\S+\.)?[gs]et )?\S+ (?:\[as \S+\] )?)?)"
        r"(?:file://(?:/(?=[A-Za-z]:))?|webpack(?:-internal)?://(?:@[^/]+/)?[^/]*/(?:\(\w+\)/)?(?:\./)?)?"
        r"(?P<path>node:[\w/]+|\S.*?\.(?:[cm]?[jt]sx?|vue|svelte|coffee))(?:\?\S*?)?:(?P<line>\d+):\d+\)?(?: \{)?\s*$"
    )
    return _frames(pattern, _causes_first(lines))


def _go(lines: list[str]) -> Iterator[Frame]:
    # In a goroutine's stack, each place stands below its call.
    stack = [place for call, place in pairwise(lines) if call.endswith(")") or "created by " in call]
    yield from _frames(r"^\s+(?P<path>\S.*\.go):(?P<line>\d+)(?: \+0x\w+)?(?: fp=.*)?\s*$", stack)
    yield from _frames(r"^\s*Error Trace:\s+(?P<path>\S.*\.go):(?P<line>\d+)\s*$", lines)
    # t.Log looks like t.Error, and what comes last is the likelier to be the failure.
    # A trace of nothing but such lines, as go-junit-report writes it, comes without their indentation.
    logged = r"^(?:\s+|(?=[^\s:]+_test\.go))(?P<path>[^\s:]+\.go):(?P<line>\d+):(?: |$)"
    yield from reversed(list(_frames(logged, lines)))
    yield from _frames(r"^(?P<path>[^\s:]+\.go):(?P<line>\d+):(?:\d+:)? ", lines)


def _rust(lines: list[str]) -> Iterator[Frame]:
    yield from _frames(r"panicked at (?:'.*', )?(?P<path>\S.*?\.rs):(?P<line>\d+):\d+", lines)
    yield from _frames(r"^(?:\s+at|.*',) (?P<path>\S+\.rs):(?P<line>\d+):\d+\s*$", lines)


def _php(lines: list[str]) -> Iterator[Frame]:
    return _frames(
        r"^\s*(?:#\d+ |at )?(?P<path>(?:[A-Za-z]:|phar:)?[^\s:][^:]*\.phpt?)[:(](?P<line>\d+)(?:\):.*)?\s*$",
        lines,
    )


def _ruby(lines: list[str]) -> Iterator[Frame]:
    return _frames(r"^\s*(?:# |from )?(?P<path>(?:[A-Za-z]:)?[^\s:][^:]*):(?P<line>\d+):in [`']", lines)


def _other(lines: list[str]) -> Iterator[Frame]:
    # Catch2, GoogleTest, Swift, Ruby, and compilers.
    pattern = (
        r"(?:^\s*(?:at |# )?|\[)(?P<path>(?:[A-Za-z]:)?[\w./\\~@+-]+\.(?:c|cc|cpp|cxx|h|hpp|hh|hxx|cu|inl|ipp|tcc|m|mm"
        r"|swift|rb|exs?|dart"
        r"|lua|[cm]?[jt]sx?|json|py|cs|sh|bats))[:(](?P<line>\d+)\b"
    )
    return _frames(pattern, lines)


# Each with what a trace must contain to be worth the patterns' time.
_LANGUAGES: dict[str, tuple[tuple[str, ...], _Reader]] = {
    "dotnet": (
        (".cs:", ".fs:", ".vb:", ".fsx:", ".cshtml:", ".razor:", ".feature:", ".xaml:", ".cpp:line", ".ps1:"),
        _dotnet,
    ),
    "jvm": ((".java:", ".kt:", ".kts:", ".scala:", ".groovy:", ".clj:"), _jvm),
    "pytest": ((".py:",), _of_last_exception(_pytest)),
    "python": ((", line ",), _of_last_exception(_python)),
    "javascript": (("at ", "❯"), _javascript),
    "go": ((".go:",), _go),
    "rust": ((".rs:",), _rust),
    "php": ((".php",), _php),
    "ruby": ((":in ",), _ruby),
    "other": ((":", "("), _other),
}


def parse_trace(text: str) -> Trace:
    lines = [line for line in text.split("\n") if len(line) < _LONGEST_FRAME]
    for language, (signs, read) in _LANGUAGES.items():
        if any(map(text.__contains__, signs)) and (frames := list(read(lines))):
            return Trace(language, frames)
    return Trace()


def root_cause(text: str, language: str) -> str:
    """The first line of the exception with which a chain began; empty if there is no chain."""
    if language in ("python", "pytest"):
        chained = re.search(rf"(?m)^(?:{'|'.join(CHAINED)})", text) if "above exception" in text else None
        pattern = r"(?m)^E +([\w.]+(?:: .*)?)$" if language == "pytest" else r"(?m)^(?!Traceback)([\w.]+(?:: .*)?)$"
        causes = re.findall(pattern, text[: chained.start()])[:1] if chained else []
    else:
        has_cause = "Caused by: " in text or "[cause]: " in text or "---> " in text
        causes = re.findall(r"(?m)^(?:Caused by: |\s*\[cause\]: | ?---> )(?!\()(.+)", text) if has_cause else []
    return causes[-1].strip()[:_LONGEST_FRAME] if causes else ""


def project_frames(trace: Trace, class_name: str) -> list[Frame]:
    """The frames that are neither library nor test framework, innermost first."""
    if trace.language in ("jvm", "dotnet") and "." in class_name:
        # A test's own namespace is the project's, even if that project is a well-known library.
        packages = class_name.split(".")[:-1]
        shared = ".".join(packages[: 3 if class_name.startswith("org.apache.") else 2]) + "."
        own = [frame for frame in trace.frames if frame.symbol.startswith(shared)]
        if trace.language == "jvm" and own:
            return own
        return [frame for frame in trace.frames if not frame.library] or own
    return [frame for frame in trace.frames if not frame.library]


def past_helpers(trace: Trace, frames: list[Frame], test_name: str) -> list[Frame]:
    """Of a failed assertion's project frames, those up to the test's own, since many tests may share a helper."""
    if len(frames) < 2 or trace.language in ("go", "other"):
        return frames[:1]
    # An assertion in the code under test is a place of its own. A JVM frame has no folder to tell that by.
    through_library = trace.language == "jvm" and trace.frames[0] is not frames[0]
    if not (through_library or re.search(_TEST_CODE, frames[0].path)):
        return frames[:1]
    method = re.match(r"(?:\w+\.)*(\w+)(?:$|[(\[]| with data)", test_name)
    for at, frame in enumerate(frames):
        if method and method[1] in re.split(r"\W+", frame.text.replace(frame.path, "")):
            return frames[: at + 1]
    tests = [at for at, frame in enumerate(frames) if re.search(_TEST_CODE, frame.path)]
    own = [at for at in tests if not re.search(_SUPPORT_CODE, re.split(r"[\\/]", frames[at].path)[-1])]
    return frames[: (own or tests or [0])[-1] + 1]
