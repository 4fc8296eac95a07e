"""What a module, a namespace or a type has under a name."""

from collections.abc import Callable, Hashable, Iterable
from typing import Protocol

from bee.code.declarations.nesting import TYPES
from bee.code.graph import facts
from bee.code.graph.facts import Binding, Expression, Scope
from bee.code.graph.project import Entity, File, Project
from bee.code.graph.resolution.modules import Module, Modules
from bee.code.graph.resolution.values import Anonymous, Beyond, Outside, Value, Variable, module_value

_MOST_BASES = 64


class Meanings(Protocol):
    """What is asked of the resolver, since a base type or an import is itself an expression."""

    def once(self, key: Hashable, find: Callable[[], Iterable[Value]], cyclic: list[Value]) -> list[Value]: ...
    def meaning(self, file: File, scope: int, position: int, expression: Expression) -> list[Value]: ...
    def values(self, file: File, scope: int, position: int, expression: Expression) -> list[Value]: ...
    def bound_to(self, file: File, bindings: list[Binding]) -> list[Value]: ...
    def imported(self, file: File, binding: Binding) -> list[Value]: ...
    def result_of(self, entity: Entity) -> list[Value]: ...


class Members:
    def __init__(self, project: Project, modules: Modules, resolver: Meanings) -> None:
        self._project, self._modules, self._resolver = project, modules, resolver

    def of(self, user: File, owner: Value, name: str) -> list[Value]:
        """What `owner.name` means in the file `user`."""
        if owner in (Outside.UNKNOWN, Outside.EXTERNAL):
            return [owner]
        if isinstance(owner, Module):
            return self._in_module(owner, name) or [Outside.EXTERNAL if owner.kind == "namespace" else Outside.UNKNOWN]
        if isinstance(owner, Beyond):
            bases = self.lineage(owner.entity)[len(self._parts(owner.entity)) :]
            missing = Outside.UNKNOWN if Outside.UNKNOWN in bases else Outside.FOREIGN_MEMBER
            return self._in_lineage(bases, name) or [missing]
        if isinstance(owner, Anonymous):
            return self._in_lineage([owner], name) or [Outside.UNKNOWN]
        if not isinstance(owner, Entity):
            return self._extensions(user, name) or [Outside.FOREIGN_MEMBER]
        if name == "super" and user.family == "rust":
            return self.rust_module(owner.file, owner.file.facts.scope_of[owner.index], name)
        if found := self.declared_in(owner, name) or self._extensions(user, name):
            return found
        # In a dynamic language a subclass or any other code may supply it.
        is_inherited = user.family not in ("python", "javascript") and Outside.FOREIGN in self.lineage(owner)
        return [Outside.FOREIGN_MEMBER if is_inherited else Outside.UNKNOWN]

    def declared_in(self, owner: Entity, name: str) -> list[Value]:
        """Its own or inherited."""
        return self._resolver.once((owner, name), lambda: self._in_lineage(self.lineage(owner), name), [])

    def _in_lineage(self, lineage: list[Value], name: str) -> list[Value]:
        found: list[Value] = []
        attributes: list[Value] = []
        for part in (it for it in lineage if isinstance(it, Entity | Anonymous)):
            here = self._resolver.bound_to(part.file, part.scope.names.get(name, []))
            if isinstance(part, Entity):
                here = here or self._attached(part, name)
            if isinstance(part, Entity) and part.declaration.kind == "namespace":
                here = here or self.through_wildcards(part.file, part.scope, name)
            attributes += [it for it in here if isinstance(it, Variable)]
            found += [it for it in here if not isinstance(it, Variable)]
            # Overloads may be spread over a type's parts and bases.
            if found and not all(isinstance(it, Entity) and it.scope.arity and name[0] != "@" for it in found):
                break
        return _unhidden(found) or attributes

    def _attached(self, owner: Entity, name: str) -> list[Value]:
        """Methods that are declared outside their type: Go's, and those put on a JavaScript prototype."""
        file = owner.file
        if file.family not in ("go", "javascript") or name[0] == "@":
            return []
        paths = self._project.declaring(name, "go") if file.family == "go" else [file.path]
        near = (self._project.file(path) for path in paths if path.rpartition("/")[0] == file.folder)
        return [it for other in near for it in other.attached.get(f"{owner.declaration.name}.{name}", ())]

    def _extensions(self, user: File, name: str) -> list[Value]:
        """What the project adds to types that it need not own."""
        if user.family == "csharp":
            return [it for it in self._project.named(name, "csharp") if "(this " in it.declaration.signature]
        if user.family == "rust":
            for parent in (it.parent for it in self._project.named(name, "rust")):
                if parent and parent.declaration.kind == "impl" and not self._implemented(parent):
                    return [Outside.UNKNOWN]
        return []

    def _implemented(self, block: Entity) -> list[Entity]:
        return [it for it in self._resolver.result_of(block) if isinstance(it, Entity)]

    def _parts(self, owner: Entity) -> list[Entity]:
        """A type with its other partial declarations, or its `impl` blocks."""
        it, family = owner.declaration, owner.file.family
        if family == "csharp" and "partial " in it.signature:
            return [part for part in self._project.named(it.name, family) if part.identity == owner.identity]
        if family == "rust" and it.kind in TYPES and it.kind != "impl":
            blocks = [block for block in self._project.named(it.name, family) if block.declaration.kind == "impl"]
            own = [block for block in blocks if owner in self._implemented(block)]
            return [owner, *sorted(own, key=lambda block: facts.BASES in block.scope.names)]
        return [owner]

    def lineage(self, owner: Entity) -> list[Value]:
        """The type's parts, then its bases, each before those that it derives from."""

        def find() -> list[Value]:
            parts = self._parts(owner)
            inherited: list[Value] = []
            for part in parts:
                for binding in part.scope.names.get(facts.BASES, []):
                    for base in self._resolver.values(part.file, binding.scope, binding.position, binding.value):
                        inherited += self.lineage(base) if isinstance(base, Entity) else [base]
            bases = list(reversed(dict.fromkeys(reversed(inherited))))
            return [*parts, *bases[:_MOST_BASES], *[Outside.UNKNOWN] * (len(bases) > _MOST_BASES)]

        return self._resolver.once((owner, facts.BASES), find, [owner])

    def _in_module(self, module: Module, name: str) -> list[Value]:
        def find() -> list[Value]:
            if module.kind == "namespace":
                return self._in_namespace(module, name)
            if module.family == "go":
                return self._in_folder(module.name, name)
            found = self._in_file(module, name) if module.kind == "file" else []
            return found or self._submodule(module, name)

        # `from . import x` in a package's __init__.py leads back here, and means the file x.py.
        return self._resolver.once((module, name), find, self._submodule(module, name))

    def _submodule(self, module: Module, name: str) -> list[Value]:
        folder, _, file = module.name.rpartition("/")
        if module.family != "python" or (module.kind == "file" and not file.startswith("__init__.")):
            return []
        found = self._modules.python_at(f"{folder if module.kind == 'file' else module.name}/{name}".lstrip("/"))
        return [found] if found else []

    def _in_file(self, module: Module, name: str) -> list[Value]:
        file = self._project.file(module.name)
        if module.family == "rust" and name == "super":
            return [module_value(self._modules.rust_parent(module.name))]
        names = file.scopes[0].names
        exported = self._resolver.bound_to(file, names.get(facts.EXPORT + name, []))
        found = [it for it in exported if it is not Outside.UNKNOWN or name not in names]
        # What JavaScript imports, it does not thereby export.
        own = [it for it in names.get(name, []) if it.kind != "import" or module.family != "javascript"]
        found = found or self._resolver.bound_to(file, own)
        if name == "default" and module.family == "javascript":
            return found or [module]
        return found or self.through_wildcards(file, file.scopes[0], name)

    def through_wildcards(self, file: File, scope: Scope, name: str) -> list[Value]:
        if facts.WILDCARD not in scope.names:
            return []
        sources = [it for binding in scope.names[facts.WILDCARD] for it in self._resolver.imported(file, binding)]
        return self._in_any(sources, name)

    def _in_any(self, sources: list[Value], name: str) -> list[Value]:
        found: list[Value] = []
        for source in sources:
            if isinstance(source, Module):
                found += [
                    it
                    for it in self._in_module(source, name)
                    if not (isinstance(it, Module) and it.kind == "namespace")
                ]
            elif isinstance(source, Entity):
                found += self.declared_in(source, name)
        return list(dict.fromkeys(found))

    def _in_namespace(self, namespace: Module, name: str) -> list[Value]:
        full_name = f"{namespace.name}.{name}".lstrip(".")
        named = self._project.named(name, namespace.family)
        types = {
            it.identity: it for it in reversed(named) if it.full_name == full_name and it.declaration.kind in TYPES
        }
        if types or not self._project.declaring(f"{full_name}.", namespace.family):
            return list(types.values())
        return [Module("namespace", namespace.family, full_name)]

    def _in_folder(self, folder: str, name: str, package: str | None = None) -> list[Value]:
        paths = [path for path in self._project.declaring(name, "go") if path.rpartition("/")[0] == folder]
        files = [file for file in map(self._project.file, paths) if package in (None, file.facts.package)]
        bindings: list[tuple[File, list[Binding]]] = [(file, file.scopes[0].names.get(name, [])) for file in files]
        return [Entity(file, it.declaration) for file, bound in bindings for it in bound if it.kind == "declaration"]

    def in_package(self, file: File, name: str) -> list[Value]:
        """What a Go, Java or C# file sees of its neighbours without importing it."""
        if file.family == "go":
            return self._in_folder(file.folder, name, file.facts.package)
        return self._in_module(Module("namespace", file.family, file.facts.package), name)

    def in_namespaces_around(self, namespace: Entity, name: str) -> list[Value]:
        parts = namespace.declaration.qualified.split(".")
        outwards = (Module("namespace", "csharp", ".".join(parts[:length])) for length in range(len(parts), 0, -1))
        return next(filter(None, (self._in_module(module, name) for module in outwards)), [])

    def around_file(self, file: File, name: str) -> list[Value]:
        """The last resort: Java's top packages, and C#'s `global using`."""
        if file.family == "java":
            return [it for it in self._in_module(Module("namespace", "java", ""), name) if isinstance(it, Module)]
        if file.family != "csharp":
            return []
        others = map(self._project.file, self._project.declaring(facts.GLOBAL_IMPORTS, "csharp"))
        imports = [(other, expression) for other in others for expression in other.facts.global_imports]
        return self._in_any([it for other, path in imports for it in self._resolver.meaning(other, 0, 0, path)], name)

    def rust_module(self, file: File, scope: int, keyword: str) -> list[Value]:
        """`crate`, `self` or `super`."""
        if keyword == "crate":
            return [module_value(self._modules.rust_root(file))]
        index = file.scopes[scope].declaration
        entity = Entity(file, index) if index >= 0 else None
        around: list[Value] = []
        while entity:
            around += [entity] if entity.declaration.kind == "namespace" else []
            entity = entity.parent
        around += [Module("file", "rust", file.path), module_value(self._modules.rust_parent(file.path))]
        return [around[keyword == "super"]]


def _unhidden(found: list[Value]) -> list[Value]:
    """Of methods with the same parameters, the first hides the rest."""
    by_parameters: dict[object, Value] = {}
    for it in found:
        overload = (
            it.declaration.local_id.rpartition(it.declaration.name)[2]
            if isinstance(it, Entity) and it.scope.arity
            else it
        )
        by_parameters.setdefault(overload, it)
    return list(by_parameters.values())
