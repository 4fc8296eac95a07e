"""The tests that a project's source declares."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from bee.code.declarations.nesting import CALLABLES
from bee.code.graph.links import SURE, Links
from bee.code.graph.project import Entity, File
from bee.code.graph.walks import TOP, Node, Part, Strengths, strongest
from bee.code.sources.files import read_source
from bee.code.sources.languages import language_of
from bee.code.sources.roles import is_named_as_test, role_of
from bee.diffs.declarations import indent_of
from bee.stream.context import Context
from bee.stream.problems import BeeError

_TEST_NAME = re.compile(r"(?i:test)|(?:Example|Fuzz)(?![a-z])")
_MARKED = re.compile(r"(?:@|#\[|\[|, )(?:[\w.:]*(?:Test|test|Fact|Theory)(?:Case\w*|Method|Factory|_case)?)\b(?![.:])")
# A test that is a call with a callback or a block, or a macro with a body.
_OPENS_TEST = re.compile(
    r"\s*(?:await )?(?:(?:t|tap|Deno|QUnit)\.)?(?:(?:it|test|specify|scenario)"
    r"(?:\.(?!describe|before|after|use|extend)\w+)*"
    r"(?:[(`]| ['\"{]| do\b)|(?:TYPED_)?TEST(?:_[FP]|_CASE\w*)?\()"
)
_OPENS_GROUP = re.compile(r"\s*(?:\w+\.)?(?:describe|context|suite)(?:\.\w+)*[( ]")
_TITLE = re.compile(r"""(['"`])((?:\\.|(?!\1).)+)\1""")
_ALWAYS_RUN = re.compile(r"autouse\s*=\s*True|@Before|@After|\[(?:OneTime)?(?:SetUp|TearDown)\b")
# Code around the tests may be set-up for any of them.
_SHARED = 0.4


class Case(Struct, frozen=True):
    """One test in the source. It may run several times, with other parameters."""

    name: str
    part: Part
    first_line: int
    line: int
    end_line: int


class Suite:
    def __init__(self, context: Context, links: Links) -> None:
        self.links, self.project = links, links.project
        self.lines = cache(self._lines)
        self.cases_in = cache(self._cases_in)
        self._context = context
        self._set_up = cache(self._set_up_in)

    def paths(self) -> list[str]:
        """The files that may hold tests. Rust has them beside the code."""
        roles = ((path, role_of(path)) for path in sorted(self.project.paths))
        return [path for path, role in roles if role == "test" or (role == "source" and path.endswith(".rs"))]

    def starts_of(self, case: Case) -> Strengths:
        """The test, and what runs around it."""
        shared = self._set_up(case.part.path)
        around = (it for (first, last), links in shared.items() if first <= case.line <= last for it in links.items())
        return strongest([(case.part, 1), *around])

    def part_at(self, path: str, line: int) -> Part:
        """The test around a line, or else the innermost declaration."""
        cases = (it.part for it in self.cases_in(path) if it.first_line <= line <= it.end_line)
        return next(cases, None) or self.links.part_at(path, line)

    def span_of(self, part: Part) -> tuple[int, int]:
        if part.declaration == TOP:
            return part.lines if part.lines[0] else (1, len(self.lines(part.path)))
        it = self.project.file(part.path).facts.declarations[part.declaration]
        return it.first_line, it.end_line

    def text_of(self, path: str, first: int, last: int) -> str:
        return "\n".join(self.lines(path)[first - 1 : last])

    def _lines(self, path: str) -> list[str]:
        try:
            source = read_source(self._context, os.path.join(self._context.root, path), language_of(path))
        except BeeError:
            return []
        return source.code.decode().split("\n")

    def _decorators(self, entity: Entity) -> str:
        it = entity.declaration
        return self.text_of(entity.file.path, it.first_line, it.line).rpartition(it.name)[0]

    def _cases_in(self, path: str) -> list[Case]:
        file = self.project.file(path)
        if role_of(path) != "test" and file.family != "rust":
            return []
        cases = list(self._callbacks(file)) if file.family not in ("python", "go", "rust", "java", "csharp") else []
        cases = cases or [
            Case(it.qualified, Part(path, entity.index), it.first_line, it.line, it.end_line)
            for entity in file.entities()
            if self._is_test(entity)
            for it in [entity.declaration]
        ]
        if cases or not is_named_as_test(path) or file.family == "go" or not self.lines(path):
            return cases
        # A script that asserts as it goes, or tests of a form that is not known.
        return [Case(path, Part(path, TOP, (1, last := len(self.lines(path)))), 1, 1, last)]

    def _is_test(self, entity: Entity) -> bool:
        it, parent, family = entity.declaration, entity.parent, entity.file.family
        if it.kind not in CALLABLES or (parent and parent.declaration.kind in CALLABLES):
            return False
        decorators = self._decorators(entity)
        if family in ("python", "go"):
            is_collected = is_named_as_test(entity.file.path) or (family == "python" and parent is not None)
            return (
                is_collected
                and bool(_TEST_NAME.match(it.name))
                and it.name != "TestMain"
                and ".fixture" not in decorators
            )
        return bool(_MARKED.search(decorators) or (family not in ("rust", "csharp") and it.name.startswith("test")))

    def _callbacks(self, file: File) -> Iterator[Case]:
        lines, at = self.lines(file.path), 0
        while at < len(lines):
            if not _OPENS_TEST.match(lines[at]):
                at += 1
                continue
            first, at = at + 1, _end_of_block(lines, at)
            title = _title_of(lines[first - 1 : at])
            yield Case(title, Part(file.path, TOP, (first, at)), first, first, at)

    def _set_up_in(self, path: str) -> dict[tuple[int, int], Strengths]:
        """By the lines for whose tests it runs."""
        lines, cases = self.lines(path), self.cases_in(path)
        shared: dict[tuple[int, int], Strengths] = defaultdict(dict)
        if any(case.part.lines[0] for case in cases):
            inside = {line for case in cases for line in range(case.line, case.end_line + 1)}
            groups = [(at + 1, _end_of_block(lines, at)) for at, text in enumerate(lines) if _OPENS_GROUP.match(text)]
            for first, last in reversed([(1, len(lines)), *groups]):
                own = set(range(first, last + 1)) - inside
                inside |= own
                links = strongest(self.links.of_lines(path, own.__contains__))
                shared[first, last] = {node: strength * _SHARED for node, strength in links.items()}
        folders = path.split("/")[:-1]
        homes = {path, *("/".join([*folders[:depth], "conftest.py"]) for depth in range(len(folders) + 1))}
        for home in sorted(homes & self.project.paths):
            shared[0, len(lines)] |= dict.fromkeys(self._always_run(home), SURE * _SHARED)
        return shared

    def _always_run(self, path: str) -> Iterator[Node]:
        for it in self.project.file(path).entities():
            is_hook = (
                it.declaration.name.startswith(("pytest_", "setup_", "setUpModule", "teardown_")) and not it.parent
            )
            if is_hook or _ALWAYS_RUN.search(self._decorators(it)):
                yield Part(path, it.index)


def _end_of_block(lines: list[str], start: int) -> int:
    """The number of its last line. Only a closing line stands as far left as its first, unless it is in a string."""
    indent, last, in_string = indent_of(lines[start]), start, lines[start].count("`") % 2
    for at in range(start + 1, len(lines)):
        text = lines[at].strip()
        least_indent = indent if re.match(r"[]){}`]|end\b", text) else indent + 1
        if text and not in_string and indent_of(lines[at]) < least_indent:
            break
        in_string ^= text.count("`") % 2 if not text.startswith(("//", "#", "*")) else 0
        last = at if text else last
        if _OPENS_TEST.match(lines[at]) and indent_of(lines[at]) <= indent:
            return at
    return last + 1


def _title_of(lines: list[str]) -> str:
    if macro := re.match(r"\s*\w*TEST\w*\((\w+), *(\w+)", lines[0]):
        return f"{macro[1]}.{macro[2]}"
    text = "\n".join(lines)
    # After a table of parameters comes a second call, which has the title.
    second_call = re.search(r"""[)`]\(\s*(?=['"`])""", text) if re.search(r"\.(?:each|for|\w+If)\b", lines[0]) else None
    found = _TITLE.search(text[second_call.end() :] if second_call else "\n".join(lines[:2]))
    return re.sub(r"\\(.)", r"\1", found[2]) if found else lines[0].strip()
