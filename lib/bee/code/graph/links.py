"""What running one part of the code may run next, and how likely that is.

A query of the graph says who names a declaration. A walk from a test needs more, since much runs without being named:
constructors, operators, overrides, fixtures, and the top level of every imported file. A link's strength is 1 for a
resolved call, and less the more of a guess it is. Links are worked out as a walk reaches them.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property

import msgspec

from bee.code.declarations.nesting import CALLABLES, TYPES, VARIABLES
from bee.code.graph import facts
from bee.code.graph.facts import Use
from bee.code.graph.project import Entity, File, Project
from bee.code.graph.relations import Relations
from bee.code.graph.resolution.matching import by_name, constructors_of, is_constructor, referents_of
from bee.code.graph.resolution.resolver import Resolver
from bee.code.graph.resolution.values import Value
from bee.code.graph.walks import TOP, Name, Node, Part, Strengths, part_of, strongest
from bee.code.sources.languages import MATCHED_BY_NAME, Family, kin_of
from bee.code.sources.roles import role_of

# A link this strong rests on no guess.
SURE = 0.8
# One this weak only cannot be ruled out.
REMOTE = 0.04
_BY_NAME, _IMPLICIT, _LOADED, _UNLIKELY = 0.7, 0.5, 0.3, 0.15
_LONGEST_PATH = 5

# Names with which code runs other code that it does not name.
_REFLECTION = frozenset(
    {"getattr", "attrgetter", "methodcaller", "MethodByName", "getMethod", "GetMethod", "public_send"}
)
_INDIRECT = _REFLECTION | {
    "import_module", "__import__", "run_module", "run_path", "eval", "exec", "globals", "subprocess", "Popen",
    "execSync", "execFile", "execFileSync", "spawn", "spawnSync", "fork", "execa", "forName", "ProcessBuilder",
    "cargo_bin",
}  # fmt: skip
_CALLED_BY_THE_LANGUAGE = re.compile(
    r"__\w+|operator.*|~.*|\[Symbol.*|(?i:to_?(?:string|json|s))|valueOf|(?i:equals|(?:get)?hashCode|compareTo)"
    r"|String|Error|ServeHTTP|(?:Unm|M)arshal\w+|Dispose|initialize"
)
_CALLED_BY_LIBRARIES = frozenset({
    "len", "less", "swap", "push", "pop", "read", "write", "flush", "close", "get", "set", "run", "call", "next",
    "format",
})  # fmt: skip
_SET_UP = re.compile(r"(?i)(?:async)?(?:set_?up|tear_?down|before|after|TestMain|TestInitialize).*")


class Links:
    def __init__(self, project: Project) -> None:
        self.project = project
        # Names that are declared no more, to be added before any walk. A use of one links to `Name(name)`.
        self.lost: set[str] = set()
        # The links of every node that was asked for.
        self.known: dict[Node, Strengths] = {}
        # Among those, the uses that may run any code.
        self.indirect: dict[Part, Use] = {}
        self._resolver = Resolver(project)
        self._relations = Relations(self._resolver)
        self._first_use: dict[Name, tuple[File, Use]] = {}
        self._uses = cache(self._uses_by_declaration)
        self._children = cache(self._children_by_declaration)
        self._alike = cache(self._parts_by_identity)
        self._overrides = cache(self._overrides_by_base)

    def of(self, node: Node) -> Strengths:
        if node not in self.known:
            self.known[node] = strongest(self._of_name(node) if isinstance(node, Name) else self._of_part(node))
        return self.known[node]

    def backwards(self, stronger_than: float = 0) -> Callable[[Node], Strengths]:
        """The links that are known so far, reversed."""
        sources: defaultdict[Node, Strengths] = defaultdict(dict)
        for node, links in self.known.items():
            for other, strength in links.items():
                if strength > stronger_than:
                    sources[other][node] = strength
        return sources.__getitem__

    def spelled(self, path: list[Node]) -> list[str]:
        """A long path keeps its ends."""
        names = [self.label(it) for it in path if it is path[-1] or isinstance(it, Part)]
        return names if len(names) <= _LONGEST_PATH else [*names[:2], "…", *names[3 - _LONGEST_PATH :]]

    def label(self, node: Node) -> str:
        if isinstance(node, Name) or node.declaration == TOP:
            return node[0]
        return self.project.file(node.path).facts.declarations[node.declaration].qualified

    def part_at(self, path: str, line: int) -> Part:
        """The innermost declaration around a line."""
        declarations = self.project.file(path).facts.declarations
        around = (
            index
            for index, it in enumerate(declarations)
            if it.first_line <= line <= it.end_line and it.kind != "namespace"
        )
        return Part(path, max(around, default=TOP))

    def of_lines(self, path: str, is_within: Callable[[int], bool]) -> Iterator[tuple[Node, float]]:
        """What the uses on some lines link to."""
        uses = (use for uses in self._uses(path).values() for use in uses if is_within(use.line))
        return self._of_uses(Part(path), uses)

    def _uses_by_declaration(self, path: str) -> dict[int, list[Use]]:
        declarations, uses = self.project.file(path).facts.declarations, defaultdict(list)
        for use in self.project.store.uses(path):
            is_top = use.around < 0 or declarations[use.around].kind == "namespace"
            uses[TOP if is_top else use.around].append(use)
        return dict(uses)

    def _children_by_declaration(self, path: str) -> dict[int, list[Entity]]:
        children = defaultdict(list)
        for it in self.project.file(path).entities():
            children[TOP if it.declaration.parent is None else it.declaration.parent].append(it)
        return dict(children)

    def _parts_by_identity(self, path: str) -> dict[str, list[Part]]:
        parts = defaultdict(list)
        for it in self.project.file(path).entities():
            parts[it.identity].append(part_of(it))
        return parts

    def _to(self, entities: Iterable[Entity], strength: float) -> Iterator[tuple[Node, float]]:
        """With their overloads and accessors."""
        return ((part, strength) for it in entities for part in self._alike(it.file.path)[it.identity])

    def _of_name(self, name: Name) -> Iterator[tuple[Node, float]]:
        if name not in self._first_use:
            return
        file, use = self._first_use[name]
        named = (it for family in kin_of(file.family) for it in self.project.named(name.name, family))
        fits = ((it, "name-only" if file.family in MATCHED_BY_NAME else by_name(file, use, it)) for it in named)
        fitting = [(it, fit) for it, fit in fits if fit]
        share = max(sum(role_of(it.file.path) == "source" for it, _ in fitting), 1) ** -0.5
        for it, fit in fitting:
            is_likely = fit == "name-only" and role_of(it.file.path) == "source"
            yield part_of(it), share * (1 if is_likely else _UNLIKELY)

    def _of_part(self, part: Part) -> Iterator[tuple[Node, float]]:
        file = self.project.file(part.path)
        if part.lines[0]:
            first, last = part.lines
            yield from self.of_lines(part.path, lambda line: first <= line <= last)
            yield from ((part_of(it), _BY_NAME) for it in file.entities() if first <= it.declaration.line <= last)
        elif part.declaration == TOP:
            yield from self._of_top_level(file)
            return
        else:
            entity = Entity(file, part.declaration)
            yield from self._of_uses(part, self._uses(part.path).get(part.declaration, ()))
            yield from self._of_type(entity) if entity.declaration.kind in TYPES else self._of_other(entity)
        yield Part(part.path), _LOADED

    def _of_uses(self, part: Part, uses: Iterable[Use]) -> Iterator[tuple[Node, float]]:
        file = self.project.file(part.path)
        # Tests repeat themselves, and resolving is what takes the time.
        for use in {(it.expression, it.scope, it.is_call, it.arguments, it.is_import): it for it in uses}.values():
            name = use.expression[-1]
            if name in self.lost:
                yield Name(name), 1
            if use.is_import:
                continue
            found = referents_of(self._resolver, file, use)
            if name in _INDIRECT and not found.entities:
                self.indirect.setdefault(part, use)
            strength = 1 if use.is_call else _LOADED if use.expression[0] == facts.TYPE else SURE
            yield from self._to(found.entities, strength * (1 if found.is_certain else _BY_NAME))
            for made in (it for it in found.entities if use.is_call and it.declaration.kind in TYPES):
                yield from self._to(constructors_of(self._resolver, made, use).entities, strength)
            # An attribute may hold a function of its own name.
            if found.is_open or (found.is_variable and use.is_call and len(use.expression) > 1):
                namesakes = Name(name, file.family, len(use.expression) == 1 + (use.expression[0] == facts.TYPE))
                self._first_use.setdefault(namesakes, (file, msgspec.structs.replace(use, arguments=None)))
                yield namesakes, strength * _BY_NAME

    def _of_top_level(self, file: File) -> Iterator[tuple[Node, float]]:
        uses = self._uses(file.path).get(TOP, [])
        # In a file of tests, these uses are in the tests' callbacks.
        if file.family != "python" and role_of(file.path) == "test":
            uses = [use for use in uses if use.is_import or file.scopes[use.scope].kind == "file"]
        uses = list(_without_exports(file, uses)) if file.family == "javascript" else uses
        yield from ((node, strength * _IMPLICIT) for node, strength in self._of_uses(Part(file.path), uses))
        for edge in self._relations.imports(file):
            yield from ((Part(it.path), SURE) for it in edge.onward if isinstance(it, File))
        for it in file.facts.imports:
            yield from ((Name(word), 1) for word in re.findall(r"[\w$-]+", it.written) if word in self.lost)
        yield from ((Part(path), SURE) for path in self._loaded_with(file))
        for child in self._children(file.path).get(TOP, ()):
            declaration = child.declaration
            if file.family == "go" and declaration.name in ("init", "TestMain", "_"):
                yield part_of(child), _IMPLICIT
            elif file.family in ("python", "javascript") and self._is_registered(child):
                yield part_of(child), _UNLIKELY

    def _is_registered(self, entity: Entity) -> bool:
        """What has a decorator, or is a class, and is named nowhere, is there for something that collects such."""
        it = entity.declaration
        is_collected = it.first_line < it.line or (it.kind == "class" and facts.BASES in entity.scope.names)
        return is_collected and role_of(entity.file.path) != "test" and not self.project.using(it.name)

    def _loaded_with(self, file: File) -> Iterator[str]:
        if file.family == "go":
            yield from (
                it for it in self._in_folders[file.folder] if not it.endswith("_test.go") or "_test.go" in file.path
            )
        elif file.family == "python":
            names = ["__init__.py"] + ["conftest.py"] * (role_of(file.path) == "test")
            folders = file.path.split("/")[:-1]
            paths = ("/".join([*folders[:depth], name]) for depth in range(len(folders) + 1) for name in names)
            yield from filter(self.project.paths.__contains__, paths)

    @cached_property
    def _in_folders(self) -> dict[str, list[str]]:
        folders = defaultdict(list)
        for path in sorted(it for it in self.project.paths if it.endswith(".go")):
            folders[path.rpartition("/")[0]].append(path)
        return folders

    def _of_type(self, entity: Entity) -> Iterator[tuple[Node, float]]:
        """Members that run without being named."""
        lineage = self._resolver.members.lineage(entity)
        is_test = role_of(entity.file.path) == "test"
        is_reflected = any(map(self._reflects, (it for it in lineage if isinstance(it, Entity))))
        has_foreign_base = any(not isinstance(it, Entity) for it in lineage) or entity.file.family == "go"
        for it in self._members(entity):
            member = it.declaration
            if (
                is_constructor(it)
                or member.kind in (*VARIABLES, "variant")
                or (is_test and _SET_UP.fullmatch(member.name))
            ):
                yield part_of(it), _IMPLICIT
            elif _CALLED_BY_THE_LANGUAGE.fullmatch(member.name) or "(" in entity.declaration.local_id:
                yield part_of(it), _LOADED
            elif is_test and (member.name.lower().startswith("test") or member.first_line < member.line):
                continue
            elif is_reflected:
                yield part_of(it), REMOTE if self.project.using(member.name) else _LOADED
            elif has_foreign_base and (
                member.name.lower() in _CALLED_BY_LIBRARIES or not self.project.using(member.name)
            ):
                yield part_of(it), REMOTE
        yield from ((part_of(it), SURE) for it in lineage if isinstance(it, Entity) and it != entity)
        if is_test and entity.declaration.kind == "class" and entity.file.family != "javascript":
            yield from ((part_of(it), _LOADED) for it in self._heirs_of(entity))

    def _members(self, entity: Entity) -> list[Entity]:
        file, name = entity.file, entity.declaration.name
        members = self._children(file.path).get(entity.index, [])
        if file.family == "go":
            others = (self._children(path).get(TOP, ()) for path in self._in_folders[file.folder] if path != file.path)
            return members + [it for children in others for it in children if it.declaration.owner == name]
        return members

    def _reflects(self, entity: Entity) -> bool:
        """Whether it looks its own members up by a computed name, as a visitor does."""
        uses = self._uses(entity.file.path)
        members = self._children(entity.file.path).get(entity.index, ())
        return any(use.expression[-1] in _REFLECTION for it in members for use in uses.get(it.index, ()))

    def _heirs_of(self, entity: Entity) -> list[Entity]:
        files = map(self.project.file, self.project.using(entity.declaration.name))
        types = (it for file in files for it in file.entities() if facts.BASES in it.scope.names)
        return [it for it in types if it != entity and entity in self._resolver.members.lineage(it)]

    def _of_other(self, entity: Entity) -> Iterator[tuple[Node, float]]:
        file, it, parent = entity.file, entity.declaration, entity.parent
        is_object = it.kind in VARIABLES and file.family == "javascript"
        for child in self._children(file.path).get(entity.index, ()):
            yield part_of(child), _LOADED if is_object else SURE
        if parent and parent.declaration.kind in TYPES and role_of(file.path) == "test":
            yield part_of(parent), SURE
        elif parent and parent.declaration.kind in TYPES:
            yield part_of(parent), REMOTE
        if parent and it.kind in ("method", "property", "field") and not is_constructor(entity):
            is_interface = file.family == "go" and parent.declaration.kind == "interface"
            overrides = self._overrides(it.name, file.family).get(None if is_interface else parent, [])
            yield from self._to(overrides, _BY_NAME * max(len(overrides), 1) ** -0.5)
        if file.family == "python" and it.kind in CALLABLES and role_of(file.path) == "test":
            yield from self._to(self._fixtures_of(entity), SURE)

    def _overrides_by_base(self, name: str, family: Family) -> dict[Value | None, list[Entity]]:
        """In Go a method does not say what it implements, so all are under None."""
        overrides = defaultdict[Value | None, list[Entity]](list)
        for it in self.project.named(name, family):
            if family == "go":
                overrides[None] += [it] * bool(it.declaration.owner)
            elif (owner := it.parent) and owner.declaration.kind in TYPES:
                for base in self._resolver.members.lineage(owner):
                    overrides[base] += [it] * (base != owner)
        return overrides

    def _fixtures_of(self, test: Entity) -> Iterator[Entity]:
        """pytest gives a parameter the value of the function of its name."""
        for name in test.scope.names:
            for it in self.project.named(name, "python") if name.isidentifier() else ():
                is_near = it.file is test.file or (
                    it.file.path.endswith("conftest.py") and test.file.path.startswith(it.file.folder)
                )
                if is_near and it != test and it.declaration.first_line < it.declaration.line:
                    yield it


def _without_exports(file: File, uses: list[Use]) -> Iterator[Use]:
    """To export a function is not to run it."""
    ends = {
        it.position for name, bound in file.scopes[0].names.items() if name.startswith(facts.EXPORT) for it in bound
    }
    is_exported = False
    for use in uses:
        name = use.expression[-1]
        is_exported = name == "exports" or (is_exported and not use.is_call)
        if (
            use.is_call
            or use.is_import
            or not (is_exported or {use.position + len(name) + gap for gap in (0, 1)} & ends)
        ):
            yield use
