"""rustc and Clippy in their human, short and JSON formats, and Cargo's own errors."""

import re

import msgspec
from msgspec import Struct

from bee.console.lines import Lines
from bee.console.reader import NOT_MINE, Reader, level_of, rule
from bee.console.tools._rust import labelled, panic, with_label
from bee.findings.result import Result

_HEADLINE = r"(?P<level>error|warning)(?:\[(?P<code>E\d+)\])?: (?P<message>.+)"
_PLACE = r" *+(?:-->|:::) (?P<path>.+?):(?P<line>\d+):(?P<column>\d+)$"
_EXCERPT = r" *+(?:\d+ *[|+~-]|\||= |--> |::: |\.\.\.)|(?:note|help)(?::|$)|  +\S"
_FOREIGN = r"/rustc/|.*[\\/](?:\.cargo|\.rustup|rustlib)[\\/]"
_ECHO = (
    r"[Cc]ould not (?:compile|document) `|aborting due to |(?:doc)?test failed, to rerun |\d+ targets? failed:"
    r"|test run failed$|build failed$"
)
# `error:` alone could be any program's.
_CARGOS = (
    r"could not find `Cargo\.toml`|no such (?:sub)?command: `|no matching package |failed to select a version "
    r"|no (?:\w+ target named|library targets) |package(?: ID specification|\(s\))? `|the lock file |manifest path `"
    r"|rustc [\d.]+ is not supported|cyclic package dependency|linker `|no tests to run|none of the selected packages "
    r"|the package .* does not contain th|a bin target must|`cargo run` could not|process didn't exit successfully: `"
    r"|toolchain '|couldn't read `?\S+\.rs"
)
_MOST_LINTS = 500


class _Span(Struct):
    file_name: str
    line_start: int
    column_start: int
    is_primary: bool
    label: str | None = None


class _Code(Struct):
    code: str


class _CompilerMessage(Struct):
    message: str
    level: str
    spans: list[_Span]
    code: _Code | None = None


class _CargoEvent(Struct):
    message: _CompilerMessage


class Rustc(Reader):
    name = "rustc"
    routine = (
        r" ++(?:Compiling|Checking|Downloaded|Downloading|Documenting|Fresh|Adding) [\w-]++ v\d",
        r" ++(?:Finished \S+ (?:profile )?\[|Blocking waiting for file lock|Updating \S+ index|Locking \d+ package)",
        r'\{"reason":"(?:compiler-artifact|build-script-executed|build-finished)"',
    )

    def __init__(self) -> None:
        super().__init__()
        # rustc names a lint only the first time, so its wording has to stand for it.
        self._lints: dict[str, str] = {}

    @rule(r"Some errors have detailed explanations: |For more information about (?:this|an) error, try `rustc ")
    @rule(r"warning: (?:`[^`]++` \(.*\) generated \d+ warning|\d+ warnings? emitted|build failed, waiting for other)")
    def closing(self, _found: re.Match[str], _lines: Lines) -> None:
        pass

    @rule(_HEADLINE)
    def headline(self, found: re.Match[str], lines: Lines) -> bool | None:
        self.name = "rustc"
        # The rest of a message of several lines is indented.
        below = next((text for at in range(8) if not re.match(r" {7,}[^\s|=-]", text := lines.peek(at) or "")), "")
        place = re.match(_PLACE, below)
        if place and (found["code"] or place["path"].endswith((".rs", "Cargo.toml"))):
            self._placed(found, lines.take_while(_EXCERPT))
        elif found["level"] == "warning":
            return NOT_MINE
        elif re.match(_ECHO, found["message"]):
            causes = self._take_causes(lines)
            self.name = "rustc" if found["message"].startswith("aborting") else "cargo"
            result = Result(self.name, message=" ".join([found["message"], *causes[:1]]))
            self.run_error(result, echo=not re.search(r"\(signal: ", result.message))
        elif found["code"] or re.match(r" +(?:\|$|= (?:note|help): )", below):
            self._unplaced(found, lines.take_while(_EXCERPT))
        elif (causes := self._take_causes(lines)) or re.match(_CARGOS, found["message"]):
            more = lines.take_while(r" +\S|(?!error|warning)[a-z ]+: |required by |versions ")
            self._cargo_error("\n".join([found["message"], *more]), causes)
        else:
            return NOT_MINE
        return None

    def _placed(self, found: re.Match[str], excerpt: list[str]) -> None:
        places = [place for text in excerpt if (place := re.match(_PLACE, text))]
        place = next((it for it in places if not re.match(_FOREIGN, it["path"])), places[0])
        lint = found["code"] or self._lint(found["message"], "\n".join(excerpt))
        message = labelled(found["message"], excerpt)
        notes = [text.strip()[2:] for text in excerpt if re.match(r" += note: (?:expected|found) ", text)]
        self.diagnostic(level_of(found["level"]), "\n".join([message, *notes]), place[1], place[2], place[3], lint)

    def _lint(self, message: str, excerpt: str) -> str | None:
        wording = re.sub(r"`[^`]*`", "", message)[:200]
        if named := re.search(r"rust-clippy/\S+#(\w+)", excerpt):
            return f"clippy::{named[1]}"
        named = re.search(r"= note: `(?:#\[(?:warn|deny|forbid)\(|-[DWF] )([\w:-]+)", excerpt)
        if named and len(self._lints) < _MOST_LINTS:
            self._lints[wording] = named[1].replace("-", "_")
        return self._lints.get(wording)

    def _unplaced(self, found: re.Match[str], notes: list[str]) -> None:
        """A linker's own words stand in a note, after its command line."""
        said = [text.strip().removeprefix("= note: ") for text in notes if len(text) < 400]
        telling = [text for text in said if re.search(r"undefined|cannot find|not found|multiple def|duplicate", text)]
        source = re.search(r"referenced by \S+ \((\S+):(\d+)\)|(\S+\.rs):(\d+):", "\n".join(said))
        path, line = filter(None, source.groups()) if source else ("", "")
        message = "\n".join(dict.fromkeys([*telling[:1], found["message"], *telling[1:5]]))
        self.run_error(Result(self.name, message=message, file=path, line=line))

    def _take_causes(self, lines: Lines) -> list[str]:
        if "Caused by:" not in (lines.peek(), lines.peek(1)) and not lines.text.endswith("failed:"):
            return []
        taken = lines.take_while(r"Caused by:$|  |note: To improve backtraces", blanks=True)
        return [text.strip() for text in taken if text.startswith("  ")]

    def _cargo_error(self, message: str, causes: list[str]) -> None:
        # The last cause is the root.
        is_chain = "--- stderr" not in causes
        result = panic(causes) or Result(message=": ".join(map(str.strip, causes[-2 if is_chain else -8 :])))
        result.name = self.name = "cargo"
        result.message = f"{message}: {result.message}".removesuffix(": ")
        self.run_error(result)

    @rule(rf"(?P<path>(?:[A-Za-z]:)?[^\s:]+\.rs):(?P<line>\d+):(?P<column>\d+): {_HEADLINE}")
    def short(self, found: re.Match[str], _lines: Lines) -> None:
        message = found["message"].partition(": help: ")[0]
        self.diagnostic(level_of(found["level"]), message, *found.group("path", "line", "column", "code"))

    @rule(r"Diff in (?P<path>.+\.rs)(?: at line |:)(?P<line>\d+):$")
    def unformatted(self, found: re.Match[str], lines: Lines) -> None:
        lines.take_while(r"[ +-]", blanks=True)
        self.name = "rustfmt"
        self.diagnostic("error", "not formatted; run cargo fmt", found["path"], found["line"])

    @rule(r'\{"reason":"compiler-message",')
    def json(self, _found: re.Match[str], lines: Lines) -> bool | None:
        try:
            told = msgspec.json.decode(lines.text, type=_CargoEvent).message
        except msgspec.DecodeError:
            return NOT_MINE
        if span := next((it for it in told.spans if it.is_primary), None):
            place = span.file_name, span.line_start, span.column_start
            message = with_label(told.message, span.label or "")
            self.diagnostic(level_of(told.level), message, *place, told.code.code if told.code else None)
        elif told.level == "error":
            self.run_error(Result(self.name, message=told.message), echo=bool(re.match(_ECHO, told.message)))
        return None


READER = Rustc
