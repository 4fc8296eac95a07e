"""The stored graph as files and declarations, loaded as a query reaches them."""

import posixpath
from collections.abc import Iterator
from functools import cache, cached_property

from msgspec import Struct

from bee.code.declarations.nesting import CALLABLES, Declaration, symbol_of
from bee.code.graph.facts import Facts, Scope, Use
from bee.code.graph.store import GraphStore
from bee.code.records import Symbol
from bee.code.sources.languages import MATCHED_BY_NAME, Family, language_of


def family_of(path: str) -> Family:
    language = language_of(path)
    assert language
    return language.family


def ancestors(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def joined(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


class File:
    def __init__(self, path: str, facts: Facts) -> None:
        self.path, self.family, self.facts = path, family_of(path), facts
        self.folder = path.rpartition("/")[0]
        # A file that could not be read has none.
        self.scopes = facts.scopes or [Scope("file", -1, -1)]

    @cached_property
    def attached(self) -> dict[str, list["Entity"]]:
        """The methods that are declared outside their type, by qualified name."""
        found: dict[str, list[Entity]] = {}
        for it in (it for it in self.entities() if it.declaration.owner):
            found.setdefault(it.declaration.qualified, []).append(it)
        return found

    def entities(self) -> list["Entity"]:
        return [Entity(self, index) for index in range(len(self.facts.declarations))]


class Entity(Struct, frozen=True):
    """A declaration in its file."""

    file: File
    index: int

    @property
    def declaration(self) -> Declaration:
        return self.file.facts.declarations[self.index]

    @property
    def id(self) -> str:
        return self.declaration.id_in(self.file.path)

    @property
    def scope(self) -> Scope:
        return self.file.scopes[self.file.facts.scope_of[self.index]]

    @property
    def parent(self) -> "Entity | None":
        parent = self.declaration.parent
        return None if parent is None else Entity(self.file, parent)

    @property
    def holder(self) -> str:
        """The name of the type or namespace that it belongs to, in whichever file that is."""
        it = self.declaration
        return it.qualified[: -len(it.name)].rstrip(".").rpartition(".")[2]

    @property
    def full_name(self) -> str:
        """With its package or namespace."""
        package = self.file.facts.package if self.file.family in ("java", "kotlin") else ""
        return f"{package}.{self.declaration.qualified}".lstrip(".")

    @property
    def identity(self) -> str:
        """The same for declarations that are one thing to a caller: accessors, typed overloads, partial classes."""
        it = self.declaration
        if self.file.family in ("csharp", "java"):
            return it.local_id if it.kind not in CALLABLES and "partial " in it.signature else self.id
        if self.file.family in MATCHED_BY_NAME:
            # A name cannot tell overloads apart, and what can be reopened is one thing in every file.
            is_shared = it.kind == "namespace" or (it.kind == "class" and self.file.family == "ruby")
            return it.qualified if is_shared else f"{self.file.path}#{it.qualified}"
        if self.file.family == "rust" or it.local_id.endswith(it.name):
            return self.id
        return f"{self.parent.identity}.{it.name}" if self.parent else f"{self.file.path}#{it.qualified}"

    def symbol(self) -> Symbol:
        return symbol_of(self.file.path, self.file.facts.declarations, self.declaration)


def without_prototypes(entities: list[Entity]) -> list[Entity]:
    """A prototype gives way to a definition, and so does what a `.d.ts` file declares."""
    defined = [it for it in entities if not (it.declaration.is_prototype or it.file.path.endswith(".d.ts"))]
    names, kept = {(it.holder, it.declaration.name) for it in defined}, set(defined)
    return [it for it in entities if it in kept or (it.holder, it.declaration.name) not in names]


class Project:
    def __init__(self, root: str, store: GraphStore) -> None:
        self.root, self.store = root, store
        self.paths = frozenset(store.paths)
        self.file = cache(self._file)
        self.declaring = cache(self._declaring)
        self.named = cache(self._named)
        self.holders = cache(lambda name: {it.holder for it in self.named(name)})
        self.using = cache(store.using)
        self.calls_in = cache(self._calls_in)

    def _calls_in(self, path: str) -> list[Use]:
        return [use for use in self.store.uses(path) if use.is_call]

    def _file(self, path: str) -> File:
        return File(path, self.store.facts(path))

    def _declaring(self, name: str, family: Family | None = None) -> list[str]:
        return [path for path in self.store.declaring(name) if family in (None, family_of(path))]

    def _named(self, name: str, family: Family | None = None) -> list[Entity]:
        files = map(self.file, self.declaring(name, family))
        return [
            Entity(file, index) for file in files for index, it in enumerate(file.facts.declarations) if it.name == name
        ]
