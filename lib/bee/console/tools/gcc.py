"""gcc and clang, for C and C++.

A diagnostic is its context (includes, the function, the chain of instantiations), its own line, and notes. One that
lies in a system header is moved to the project's line that led there, and further such errors there add nothing.
"""

import re

from bee.console.lines import Lines
from bee.console.reader import Reader, level_of, rule
from bee.console.tools._native import PATH
from bee.findings.libraries import is_library_path
from bee.findings.result import Result

_EXTENSIONS = r"(?:c|cc|cpp|cxx|c\+\+|C|cppm|cu|cuh|h|hh|hpp|hxx|h\+\+|H|inc|inl|ipp|tcc|tpp|def|m|mm|ino)"
# The standard library's headers have no extension.
_SOURCE = rf"\s*+(?:[A-Za-z]:)?(?:[^\s:]+\.{_EXTENSIONS}|(?>[^\s:]*/c\+\+/)[^\s:]++|<[a-z -]++>)"
_LEVEL = r"(?:fatal |internal compiler )?error|warning|note|remark|sorry, unimplemented"
_PLACE = r"\s*+(?P<path>(?:[A-Za-z]:)?[^:]++):(?:(?P<line>\d{1,9}):(?:(?P<column>\d+):)?)?"
_HEAD = rf"{_PLACE} (?P<level>{_LEVEL}): (?P<message>.*)"
_INCLUDED = rf"\s*+(?:In file included | )?from (?P<path>{PATH}):(?P<line>\d+)(?::\d+)?[,:]$"
_INLINED = rf"\s*+inlined from .* at (?P<path>{PATH}):(?P<line>\d+):(?P<column>\d+)[,:]$"
_SCOPE = r": (?:In [a-z]|At (?:top level|global scope))"
_INLINED_INTO = r"\s*+In (?:[a-z]++ ){1,3}[‘'].*[’'],$"
_REQUIRED = r"  +(?P<message>(?:recursively )?required |in |\[ skipping ).*"
_CONTEXT = re.sub(r"\?P<\w+>", "?:", rf"{_INCLUDED}|{_INLINED}|{_INLINED_INTO}|[^:]++{_SCOPE}|{_PLACE}{_REQUIRED}")
_GUTTER = r"\s*+(?:\d+|\+\+\+|\.\.\.+)? *+\|(?:[ +]|$)|\s*+\.{5,}$"
_CARET = r"[\s~]*+\^[\s~^]*+$"
# Notes that lead from a template or a macro to its use.
_LEADS_BACK = r"in (?:expansion of macro|instantiation of|call to)|.* (?:requested|required|needed) here$|while "
_SAYS_NOTHING = r"each undeclared identifier|in definition of macro|\s|forward declaration|to match this"
_OPTION = r" \[((?:-Werror[=,])?-?[A-Za-z][\w+#=.,-]*+)\]$"
_DRIVER = r"(?:\S*[/\\-])?(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+|cc\d|cc\dplus|lto\d)(?:-[\d.]+)?(?:\.exe)?"
_LINES_TO_CLANGS_COUNT = 500
_REMEMBERED_PLACES = 200
_LINES_OF_CASCADE = 3

Step = re.Match[str]


def _take_excerpt(lines: Lines) -> None:
    """The source under a diagnostic: beside a gutter, or bare above a caret and perhaps a correction."""
    if not lines.take_while(_GUTTER) and re.match(_CARET, lines.peek(1) or ""):
        caret, below = lines.take(2)[1], lines.peek() or ""
        start = len(below) - len(below.lstrip())
        if below[:1] == " " and caret[start : start + 1] in ("^", "~") and not re.match(_HEAD, below):
            lines.take()


def _take_notes(lines: Lines, indent: int) -> list[Step]:
    notes = []
    while True:
        _take_excerpt(lines)
        ahead = 0
        while re.match(f"{_CONTEXT}|{_GUTTER}", text := lines.peek(ahead) or ""):
            ahead += 1
        if re.match(rf" {{{indent + 2},}}[•*] ", text):
            # Since gcc 16, notes are a nested list.
            lines.take(ahead + 1)
            lines.take_while(" " * (indent + 2))
        elif (note := re.match(_HEAD, text)) and note["level"] == "note":
            lines.take(ahead + 1)
            notes.append(note)
        else:
            return notes


def _in_project(steps: list[Step]) -> list[Step]:
    return [step for step in steps if step["line"] and not is_library_path(step["path"])]


def _matches(pattern: str, texts: list[str]) -> list[Step]:
    return list(filter(None, (re.match(pattern, text) for text in texts)))


def _without_option(message: str) -> tuple[str, str | None]:
    """The option is named as it is without -Werror. clang-tidy puts its check there."""
    option = re.search(_OPTION, message)
    if not option or "-" not in option[1]:
        return message, None
    if option[1] == "-fpermissive":
        return message[: option.start()], None
    name = re.sub(r"^-Werror,|,-warnings-as-errors$", "", option[1]).replace("-Werror=", "-W")
    return message[: option.start()], name.rstrip("=")


class Gcc(Reader):
    name = "gcc"
    routine = (
        rf"\s*+(?:libtool: \w+: +|ccache )?{_DRIVER} .*-[co] ",
        r"(?:ar [a-z]+|ranlib) \S+\.a\b",
        r"  (?:CC|CXX|CCLD|CXXLD|AR|LD) +\S+$",
    )

    def __init__(self) -> None:
        super().__init__()
        self._is_named = self._has_error = False
        self._forget()

    def _forget(self) -> None:
        self._has_led_back = False
        self._last_error: tuple[str, int] | None = None
        # The levels and places of the diagnostics that follow one another without a gap.
        self._places: set[tuple[str, str, str]] = set()

    @rule(rf"{_SOURCE}:(?:\d+:(?:\d+:)?)? (?:{_LEVEL}): (?!undefined reference)")
    @rule(rf"{_SOURCE}(?:{_SCOPE}|:\d+:\d+:   (?:recursively )?required )")
    @rule(r"\s*+In file included from \S")
    @rule(_INLINED_INTO)
    def diagnosis(self, _found: re.Match[str], lines: Lines) -> None:
        if lines.before(1) or len(self._places) > _REMEMBERED_PLACES:
            self._forget()
        context, text = [], lines.text
        while re.match(_CONTEXT, text) or not (head := re.match(_HEAD, text)):
            context.append(text)
            lines.take_while(_GUTTER)
            if not re.match(f"{_CONTEXT}|{_HEAD}", text := lines.peek() or ""):
                return
            lines.take()
        notes = _take_notes(lines, len(text) - len(text.lstrip()))
        if head["level"] != "note":
            self._name_compiler(context, lines)
            self._report(head, context, notes)

    def _name_compiler(self, context: list[str], lines: Lines) -> None:
        """The two write alike, but only clang ends with a count."""
        if not self._is_named and not any(re.search(_SCOPE, text) for text in context):
            ahead = (lines.peek(offset) or "" for offset in range(_LINES_TO_CLANGS_COUNT))
            self.name = "clang" if any(text.endswith(" generated.") for text in ahead) else "gcc"
        self._is_named = True

    def _report(self, head: Step, context: list[str], notes: list[Step]) -> None:
        level, place = level_of(head["level"]), head
        uses = _matches(_PLACE + _REQUIRED, context) + _matches(_INLINED, context)
        uses = _in_project(uses + [note for note in notes if re.match(_LEADS_BACK, note["message"])])
        if is_library_path(head["path"]):
            # A chain of instantiations is printed once, for the first of its errors.
            includes = [] if self._has_led_back else _in_project(_matches(_INCLUDED, context))
            # gcc lists includes from the innermost, and clang from the outermost.
            place = next(iter(uses or includes[:: -1 if self.name == "clang" else 1]), head)
            self._has_led_back |= bool(uses)
            is_known = place is head and any(known[0] == level for known in self._places)
            if is_known or (level, place["path"], place["line"]) in self._places:
                return
        follows = level == "error" and self._follows(place["path"], int(place["line"] or 0), context)
        self._has_error |= level == "error"
        self._places.add((level, place["path"], place["line"]))
        message, option = _without_option(head["message"])
        telling = [note for note in _in_project(notes) if not re.match(_SAYS_NOTHING, note["message"])]
        related = [step for step in uses + telling if step.group("path", "line") != place.group("path", "line")]
        for step in related[:1] if level == "error" else ():
            said = step["message"] if step in notes else "required from here"
            message += f"\n{step['path']}:{step['line']}: {said}"
        path = None if place["path"].startswith("<") else place["path"]
        self.diagnostic(
            level, message, path, path and place["line"], place.groupdict().get("column"), option, follows=follows
        )

    def _follows(self, path: str, line: int, context: list[str]) -> bool:
        """A compiler that has lost its way errs again in the next lines of the same function."""
        last, self._last_error = self._last_error, (path, line)
        is_near = last is not None and last[0] == path and 0 <= line - last[1] <= _LINES_OF_CASCADE
        return is_near and not any(re.search(_SCOPE, text) for text in context)

    @rule(rf"\s*+{_DRIVER}: (?P<level>{_LEVEL}): (?P<message>.+)")
    def driver(self, found: re.Match[str], lines: Lines) -> None:
        self.name = "clang" if "clang" in lines.text.partition(": ")[0] else self.name
        if level_of(found["level"]) != "error":
            message, option = _without_option(found["message"])
            self.diagnostic(level_of(found["level"]), message, rule=option)
        else:
            self._has_error = True
            is_echo = found["message"].startswith(("linker command failed", "no input files"))
            self.run_error(Result(self.name, message=found["message"]), echo=is_echo)

    @rule(r"\s*+(?:\d+ warnings? and )?\d+ errors? generated\.$")
    @rule(r"\s*+(?:compilation terminated(?: due to \S+)?\.$|fatal error: too many errors emitted)")
    def gave_up(self, _found: re.Match[str], lines: Lines) -> None:
        self._forget()
        if not self._has_error:
            self.run_error(Result(self.name, message=lines.text), echo=True)

    @rule(r"\s*+(?:\d+ warnings? generated\.|cc\d\w*: (?:all|some) warnings being treated as errors)$")
    def closing(self, _found: re.Match[str], _lines: Lines) -> None:
        self._forget()


READER = Gcc
