"""One step through the graph: the uses of a declaration, the calls in it, and imports both ways."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from bee.code.declarations.nesting import TYPES
from bee.code.graph import facts
from bee.code.graph.facts import Expression, Import, Use
from bee.code.graph.project import Entity, File, family_of
from bee.code.graph.resolution.matching import constructors_of, is_constructor, match, namesakes, referents_of
from bee.code.graph.resolution.modules import Module
from bee.code.graph.resolution.namesakes import OWN_CLASS
from bee.code.graph.resolution.resolver import Resolver
from bee.code.graph.resolution.values import Outside
from bee.code.graph.store import UNNAMED_IMPORT
from bee.code.graph.targets import last_name
from bee.code.records import Relation, RelationKind, Resolution
from bee.code.sources.languages import MATCHED_BY_NAME, kin_of

# What a query starts from: a declaration, a file, or only a name that nothing in the project declares.
Node = Entity | File | str

# A call of a name with more declarations is given by its name alone.
_MOST_NAMESAKES = 200
_SPELLED = {
    facts.THIS: "this", facts.SUPER: "super", facts.TYPE: "", facts.IMPORT: "", facts.EACH: facts.INDEX,
    facts.SEQUENCE_OF: facts.INDEX, facts.MAPPING_OF: facts.INDEX,
}  # fmt: skip


class Edge(Struct):
    relation: Relation
    # Where `--depth` goes on from.
    onward: list[Node]


def _spelled(expression: Expression) -> str:
    expression = expression[:1] + expression[2:] if expression[0] == facts.SHAPE else expression
    steps = (_SPELLED.get(step, "?" if step.startswith("@") else step) for step in expression)
    return ".".join(filter(None, steps)).replace(f".{facts.CALL}", facts.CALL).replace(f".{facts.INDEX}", facts.INDEX)


def _around(file: File, index: int) -> Entity | None:
    entity = Entity(file, index) if index >= 0 else None
    return entity if entity and entity.declaration.kind != "namespace" else None


def _relation(file: File, use: Use, resolution: Resolution, to: Entity | None, minor: bool = False) -> Relation:
    kind: RelationKind = "import" if use.is_import else "call" if use.is_call else "reference"
    around = _around(file, use.around)
    name = None if to else _spelled(use.expression)
    return Relation(
        kind,
        file.path,
        use.line,
        around.id if around else file.path,
        resolution,
        to.id if to else None,
        name,
        minor=minor,
    )


class Relations:
    """Each step notes what it looked for and where, so that `report_gaps` can say what it may have missed."""

    def __init__(self, resolver: Resolver) -> None:
        self.project, self.modules = resolver.project, resolver.modules
        # The names that were looked for, and the files that have one or were read.
        self.sought: set[str] = set()
        self.consulted: set[str] = set()
        self.lines_read: dict[str, list[tuple[int, int]]] = {}
        self.imports_read: set[str] = set()
        # What was asked about that an import could lead to, and the files that were found to import it.
        self.imported: list[Entity | File] = []
        self.importing: set[str] = set()
        self._resolver, self._project, self._store = resolver, resolver.project, resolver.project.store

    def using(self, name: str) -> list[str]:
        paths = self._project.using(name)
        self.sought.add(name)
        self.consulted.update(paths)
        return paths

    def callers(self, node: Node) -> Iterator[Edge]:
        # Reading a property is what calls it.
        is_property = isinstance(node, Entity) and (node.declaration.kind == "property" or node.scope.is_property)
        return self.references(node, calls_only=not is_property)

    def references(self, node: Node, calls_only: bool = False) -> Iterator[Edge]:
        if isinstance(node, File):
            return
        self.imported += [node] if isinstance(node, Entity) and node.declaration.top_level else []
        for name in self._names_of(node) if isinstance(node, Entity) else [last_name(node)]:
            for path in self.using(name):
                if isinstance(node, Entity) and family_of(path) not in kin_of(node.file.family):
                    continue
                for use in self._store.uses(path, name):
                    if use.is_call or not calls_only:
                        yield from self._edge_to(node, self._project.file(path), use)

    def _edge_to(self, node: Entity | str, file: File, use: Use) -> Iterator[Edge]:
        if isinstance(node, str):
            if not f".{_spelled(use.expression)}".endswith("." + node.replace("::", ".")):
                return
            relation = _relation(file, use, "name-only", None)
        elif found := match(self._resolver, file, use, node):
            relation = _relation(
                file, use, "resolved" if found == "resolved" else "name-only", node, found == "unlikely"
            )
        else:
            return
        around = _around(file, use.around)
        yield Edge(relation, [around] if around and not relation.minor else [])

    def _names_of(self, target: Entity) -> list[str]:
        """Its own name, and those that imports give it. A constructor goes by its class's, and its heirs'."""
        made = target.parent if is_constructor(target) else None
        names = list(dict.fromkeys([target.declaration.name, *([made.declaration.name] if made else [])]))
        meant = {(made or target).identity}
        if target.file.family in MATCHED_BY_NAME:
            makers = (target.holder, *OWN_CLASS.get(target.file.family, ())) if is_constructor(target) else ()
            return list(dict.fromkeys([target.declaration.name, *makers]))
        if target.file.family == "java" and (accessor := re.fullmatch(r"[gs]et([A-Z])(.*)", names[0])):
            # To Kotlin it is a property.
            property_name = accessor[1].lower() + accessor[2]
            names += [property_name] * any(family_of(it) == "kotlin" for it in self._project.using(property_name))
        if not (made or target.declaration.top_level or target.file.family in ("rust", "csharp")):
            return names
        for name in names:
            for file in (
                self._project.file(path) for path in self.using(name) if family_of(path) == target.file.family
            ):
                for other in self._other_names(file, name, meant, heirs=made is not None):
                    if other not in names:
                        names.append(other)
            if name in ("default", target.declaration.name) and target.file.family == "javascript":
                names += [it for it in self._other_names(target.file, name, meant, heirs=False) if it not in names]
        return names

    def _other_names(self, file: File, name: str, meant: set[str], heirs: bool) -> Iterator[str]:
        for scope in file.scopes:
            for key, bindings in scope.names.items():
                is_heir = heirs and key == facts.BASES and facts.CONSTRUCTOR not in scope.names
                for it in bindings:
                    if key == name or it.value[-1] != name or not (is_heir or it.kind == "import"):
                        continue
                    values = self._resolver.meaning(file, it.scope, it.position, it.value)
                    if any(isinstance(value, Entity) and value.identity in meant for value in values):
                        if is_heir:
                            meant.add((heir := Entity(file, scope.declaration)).identity)
                        yield heir.declaration.name if is_heir else key.removeprefix(facts.EXPORT)

    def callees(self, node: Node) -> Iterator[Edge]:
        if isinstance(node, str):
            return
        file = node if isinstance(node, File) else node.file
        self.consulted.add(file.path)
        inside = set(range(-1, len(file.facts.declarations))) if isinstance(node, File) else _inside(node)
        declared = [file.facts.declarations[it] for it in inside if it >= 0]
        lines = [(1, sys.maxsize)] if isinstance(node, File) else [(it.first_line, it.end_line) for it in declared]
        self.lines_read.setdefault(file.path, []).extend(lines)
        for use in self._project.calls_in(file.path):
            if use.around in inside:
                yield from self._edges_from(file, use)

    def _edges_from(self, file: File, use: Use) -> Iterator[Edge]:
        found = referents_of(self._resolver, file, use)
        entities, name = found.entities, use.expression[-1]
        if found.is_open and not entities:
            is_common = len(self._project.named(name, file.family)) > _MOST_NAMESAKES
            entities = [] if is_common else namesakes(self._resolver, file, use)
            if is_common or len({it.identity for it in entities}) > 1:
                yield Edge(_relation(file, use, "name-only", None), [])
                return
        if not entities:
            if found.is_open:
                self.using(name)
            yield Edge(_relation(file, use, "name-only" if found.is_variable else "external", None, minor=True), [])
        for it in {it.identity: it for it in entities}.values():
            onward: list[Node] = (
                [*constructors_of(self._resolver, it, use).entities] if it.declaration.kind in TYPES else [it]
            )
            yield Edge(_relation(file, use, "resolved" if found.is_certain else "name-only", it), onward)

    def imports(self, node: Node) -> Iterator[Edge]:
        if isinstance(node, str):
            return
        file = node if isinstance(node, File) else node.file
        self.consulted.add(file.path)
        self.imports_read.add(file.path)
        for it in file.facts.imports:
            module = self._module_of(file, it)
            onward: list[Node] = (
                [*map(self._project.file, self._files_of(module))] if isinstance(module, Module) else []
            )
            yield Edge(self._import_relation(file, it, module), onward)

    def importers(self, node: Node) -> Iterator[Edge]:
        if isinstance(node, Entity):
            imports = (edge.relation for edge in self.references(node) if edge.relation.kind == "import")
            yield from (Edge(relation, [self._project.file(relation.path)]) for relation in imports)
            return
        words = (
            _words_for(node)
            if isinstance(node, File)
            else {posixpath.basename(node.replace("::", "/").replace(".", "/"))}
        )
        paths = {path for word in words for path in self._project.using(word)}
        paths.update(self.using(module_word(node.path) if isinstance(node, File) else min(words)))
        if isinstance(node, File):
            self.imported.append(node)
            paths.update(self._through_aliases.get(node.path, ()) if node.family == "javascript" else ())
        for path in sorted(paths):
            if isinstance(node, File) and family_of(path) not in kin_of(node.family):
                continue
            file = self._project.file(path)
            for it in file.facts.imports:
                module = self._module_of(file, it)
                if self._means(module, it, node) and file is not node:
                    self.importing.add(path)
                    yield Edge(self._import_relation(file, it, module), [file])

    @cached_property
    def _through_aliases(self) -> dict[str | None, list[str]]:
        """The importers of each file by a package's name or an alias, which need have no word of its path."""
        importers = defaultdict(list)
        for path, written in self._store.bare_imports():
            importers[self.modules.packages.find(path.rpartition("/")[0], written)].append(path)
        return importers

    def _means(self, module: Module | Outside, it: Import, node: File | str) -> bool:
        if isinstance(node, str):
            is_named = it.written == node or it.written.startswith((f"{node}.", f"{node}/", f"{node}::"))
            return is_named or (isinstance(module, Module) and module.name == node)
        if isinstance(module, Module):
            return node.path in self._files_of(module)
        stem, ending = posixpath.splitext(posixpath.basename(node.path))
        return module is Outside.UNKNOWN and re.split(r"::|[./\\]", it.written.removesuffix(ending))[-1] == stem

    def _import_relation(self, file: File, it: Import, module: Module | Outside) -> Relation:
        around = _around(file, file.scopes[it.scope].declaration)
        origin = around.id if around else file.path
        if isinstance(module, Module):
            return Relation("import", file.path, it.line, origin, "resolved", module.name or ".")
        return Relation(
            "import",
            file.path,
            it.line,
            origin,
            "name-only" if module is Outside.UNKNOWN else "external",
            None,
            it.written,
        )

    def _module_of(self, file: File, it: Import) -> Module | Outside:
        """The last module along the imported path, or the file of an imported Java or C# type."""
        module: Module | Outside = Outside.UNKNOWN
        first = 2 if it.expression[0] == facts.IMPORT else 1
        for length in range(first, len(it.expression) + 1):
            value = next(iter(self._resolver.meaning(file, it.scope, 0, it.expression[:length])), Outside.UNKNOWN)
            in_namespace = isinstance(module, Module) and module.kind == "namespace"
            if isinstance(value, Module) and (file.family != "javascript" or length == first):
                module = value
            elif isinstance(value, Entity):
                return Module("file", file.family, value.file.path) if in_namespace or length == first else module
            else:
                return value if isinstance(value, Outside) and (in_namespace or length == first) else module
        return module

    def _files_of(self, module: Module) -> list[str]:
        if module.kind == "file":
            return [module.name]
        if module.kind == "folder":
            paths = (path for path in self._project.paths if path.rpartition("/")[0] == module.name)
            return sorted(path for path in paths if module.family == "go" == family_of(path))
        files = map(self._project.file, self._project.declaring(f"{module.name}.", module.family))
        return [file.path for file in files if module.name in _namespaces_of(file)]


def _inside(entity: Entity) -> set[int]:
    """The declaration, the others of its identity in its file, and all that they hold."""
    inside = set()
    name = entity.declaration.name
    for index, it in enumerate(entity.file.facts.declarations):
        if it.parent in inside or (it.name == name and Entity(entity.file, index).identity == entity.identity):
            inside.add(index)
    return inside


def _namespaces_of(file: File) -> set[str]:
    return {file.facts.package, *(it.qualified for it in file.facts.declarations if it.kind == "namespace")}


def module_word(path: str) -> str:
    """What an import is most likely to call the file."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders[-1] if folders and (stem in ("index", "__init__", "mod") or name.endswith(".go")) else stem


def _words_for(file: File) -> set[str]:
    """An import of the file has one of these in it."""
    # A folder's package.json may lead to any file below it.
    folders = file.path.split("/")[0 if file.family == "javascript" else -3 : -1]
    stem = posixpath.basename(file.path).partition(".")[0]
    words = {stem, UNNAMED_IMPORT, *folders, *(it.rpartition(".")[2] for it in _namespaces_of(file))}
    if file.family in ("java", "csharp", "rust", "kotlin", "php") or not folders:
        words.update(it.name for it in file.facts.declarations if it.top_level)
    return words - {""}
