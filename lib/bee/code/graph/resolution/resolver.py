"""From an expression to the declarations that it can mean, through scopes, imports and declared types."""

import builtins
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Literal

from bee.code.declarations.nesting import CALLABLES, TYPES, VARIABLES
from bee.code.graph import facts
from bee.code.graph.facts import Binding, Expression
from bee.code.graph.project import Entity, File, Project
from bee.code.graph.resolution.members import Members
from bee.code.graph.resolution.modules import Module, Modules
from bee.code.graph.resolution.values import Anonymous, Beyond, Many, Operation, Outside, Value, Variable, module_value
from bee.code.sources.languages import MATCHED_BY_NAME

# Types and methods can share their names with variables.
Wanted = Literal["any", "type", "callable"]

_DEEPEST = 40
_MOST_DECLARATIONS = 32
_PYTHON_VALUES = ("list", "dict", "set", "frozenset", "tuple", "str", "bytes", "bytearray", "sorted", "open", "deque")
_KEEP_THE_TYPE = ("unwrap", "expect", "clone", "iter", "iter_mut", "into_iter", "as_ref", "as_mut")
_BUILT_IN = {
    "javascript": ("Array", "Date", "Error", "JSON", "Map", "Math", "Object", "Promise", "Set", "console", "fetch"),
    "go": ("append", "cap", "close", "copy", "delete", "error", "len", "make", "max", "min", "new", "panic"),
    "rust": ("Box", "Err", "None", "Ok", "Option", "Result", "Some", "String", "Vec", "std"),
}  # fmt: skip
# Methods of arrays, sets and maps: those that give an element, those that give them all, and those with a callback.
_GIVE_ONE = ("at", "find", "findLast", "get", "pop", "shift")
_GIVE_ALL = ("concat", "filter", "reverse", "slice", "sort", "splice", "toReversed", "toSorted", "values")
_VISIT = ("every", "filter", "find", "findIndex", "findLast", "flatMap", "forEach", "map", "some", "sort")
_UNKNOWN: list[Value] = [Outside.UNKNOWN]


class Resolver:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.modules = Modules(project)
        self.members = Members(project, self.modules, self)
        self._known: dict[Hashable, list[Value]] = {}
        self._depth = 0
        # Kept for `matching`.
        self.referents: dict[Hashable, Any] = {}

    def once(self, key: Hashable, find: Callable[[], Iterable[Value]], cyclic: list[Value] = _UNKNOWN) -> list[Value]:
        """Remember an answer. A question that leads back to itself gets `cyclic`."""
        if key not in self._known:
            if self._depth > _DEEPEST:
                return _UNKNOWN
            self._known[key] = cyclic
            self._depth += 1
            self._known[key] = list(dict.fromkeys(find()))
            self._depth -= 1
        return self._known[key]

    def meaning(
        self, file: File, scope: int, position: int, expression: Expression, is_call: bool = False
    ) -> list[Value]:
        """What the last step names."""
        head, *steps = expression
        if file.family in MATCHED_BY_NAME:
            module = module_value(self.modules.find(file, steps[0])) if head == facts.IMPORT else Outside.UNKNOWN
            return _UNKNOWN if isinstance(module, Module) and len(steps) > 1 else [module]
        names_type = head == facts.TYPE
        if names_type:
            head, *steps = steps
        if head == facts.IMPORT:
            written, *steps = steps
            values = [module_value(self.modules.find(file, written))]
        elif head == facts.SHAPE:
            index = file.facts.shapes.get(steps.pop(0))
            values = _UNKNOWN if index is None else [Anonymous(file, index)]
        elif head.startswith("@") or head == "Self":
            values = self._keyword(file, scope, head)
        else:
            is_called = steps[:1] == [facts.CALL] or (is_call and not steps)
            wanted: Wanted = (
                "type" if names_type else "callable" if is_called and file.family in ("java", "csharp") else "any"
            )
            values = self.lookup(file, scope, position, head, wanted)
        for step in _without_unwrapping(steps) if file.family == "rust" else steps:
            values = _as_written(values, names_type) if file.family == "javascript" else values
            values = [found for value in values for found in self._step(file, value, head, step)]
            values, head = list(dict.fromkeys(values)), step
            names_type = names_type and step[0] not in "@(["
        return (
            _as_written(values, names_type) if file.family == "javascript" and expression[0] != facts.IMPORT else values
        )

    def values(self, file: File, scope: int, position: int, expression: Expression) -> list[Value]:
        """What the expression holds."""
        found: list[Value] = []
        for meant in self.meaning(file, scope, position, expression):
            held = self.held_by(meant)
            found += (_as_type(meant, it) for it in held) if expression[0] == facts.TYPE else held
        return found

    def held_by(self, value: Value) -> list[Value]:
        if isinstance(value, Variable):
            return self.once(tuple(map(id, value.bindings)), lambda: self.bound_values(value.file, value.bindings))
        if isinstance(value, Entity) and (
            value.declaration.kind in (*VARIABLES, "property") or value.scope.is_property
        ):
            # An object literal has its methods in its own scope.
            has_members = value.file.family == "javascript" and any(it[0] != "@" for it in value.scope.names)
            return [value] if has_members else self.result_of(value)
        if isinstance(value, Entity) and value.declaration.kind == "variant":
            return [value.parent] if value.parent else _UNKNOWN
        return _UNKNOWN if value is Outside.FOREIGN_MEMBER else [value]

    def result_of(self, entity: Entity | Anonymous) -> list[Value]:
        return self.once(
            (entity, facts.RESULT), lambda: self.bound_values(entity.file, entity.scope.names.get(facts.RESULT, []))
        )

    def bound_values(self, file: File, bindings: list[Binding]) -> list[Value]:
        declared = [it for it in bindings if it.kind == "type"]
        found = [value for it in declared or bindings for value in self.values(file, it.scope, it.position, it.value)]
        return found or _UNKNOWN

    def _keyword(self, file: File, scope: int, head: str) -> list[Value]:
        if head == facts.NULL:
            return []
        if head == facts.LITERAL:
            return [Outside.FOREIGN]
        if head not in (facts.THIS, facts.SUPER, "Self"):
            return _UNKNOWN
        own = self.this(file, scope)
        if head != facts.SUPER:
            return own
        return [Beyond(it) if isinstance(it, Entity) else it for it in own]

    def this(self, file: File, scope: int) -> list[Value]:
        around = scope
        while file.family == "javascript" and around > 0:
            here = file.scopes[around]
            if facts.THIS in here.names:
                return self.bound_values(file, here.names[facts.THIS])
            around = 0 if here.kind == "declaration" else here.parent
        index = file.scopes[scope].declaration
        entity = Entity(file, index) if index >= 0 else None
        is_member = False
        while entity:
            it = entity.declaration
            if it.kind == "impl":
                return self.result_of(entity)
            if it.kind in TYPES or (is_member and it.kind == "variable"):
                return [entity]
            if it.owner:
                return self.lookup(file, 0, 0, it.owner, "any")
            if is_member and file.family == "javascript":
                break
            is_member = it.kind == "method" and not entity.scope.is_arrow
            if is_member and file.scopes[entity.scope.parent].kind == "shape":
                return [Anonymous(file, entity.scope.parent)]
            entity = entity.parent
        return _UNKNOWN

    def _step(self, file: File, value: Value, before: str, step: str) -> list[Value]:
        if step in (facts.SEQUENCE_OF, facts.MAPPING_OF):
            elements = (_as_type(value, it) for it in self.held_by(value))
            return [Many(tuple(elements), step == facts.MAPPING_OF)]
        found: list[Value] = []
        for held in self.held_by(value):
            if isinstance(held, Operation):
                found += _operated(held, step)
            elif isinstance(held, Many) and file.family == "javascript" and step in (*_GIVE_ONE, *_GIVE_ALL, *_VISIT):
                found.append(Operation(held, step))
            elif step.startswith(facts.PARAMETER):
                found += self._parameter(held, step)
            elif step == facts.CALL:
                found += self._called(file, held, before)
            elif step == facts.ENTER:
                # A context manager is taken to give itself, and a generator what it yields.
                found += held.values if isinstance(held, Many) else [held]
            elif step in (facts.INDEX, facts.EACH):
                has_elements = isinstance(held, Many) and not (held.is_mapping and step == facts.EACH)
                found += held.values if isinstance(held, Many) and has_elements else _UNKNOWN
            else:
                found += self.members.of(file, held, step)
        return found

    def _signatures(self, value: Value) -> list[Entity | Anonymous]:
        """The ways in which a JavaScript value can be called."""
        if isinstance(value, Entity) and value.declaration.kind == "class":
            return [it for it in self.members.declared_in(value, facts.CONSTRUCTOR) if isinstance(it, Entity)]
        if isinstance(value, Entity) and value.declaration.kind in TYPES:
            shapes = (it for it in self.members.lineage(value) if isinstance(it, Anonymous))
            return [it for shape in shapes for it in self._signatures(shape)]
        if isinstance(value, Anonymous) and facts.BASES in value.scope.names:
            return [
                it for it in self.bound_values(value.file, value.scope.names[facts.BASES]) if isinstance(it, Anonymous)
            ]
        return [value] if isinstance(value, Entity | Anonymous) else []

    def _parameter(self, function: Value, key: str) -> list[Value]:
        typed = (Variable(it.file, it.scope.names[key]) for it in self._signatures(function) if key in it.scope.names)
        return [value for it in typed for value in self.held_by(it)] or _UNKNOWN

    def _called(self, file: File, value: Value, name: str) -> list[Value]:
        is_type = isinstance(value, Entity) and value.declaration.kind in ("interface", "type")
        if file.family == "javascript" and (is_type or isinstance(value, Anonymous)):
            signatures = (it for it in self._signatures(value) if facts.RESULT in it.scope.names)
            return [result for it in signatures for result in self.result_of(it)] or _UNKNOWN
        if isinstance(value, Entity):
            return self.result_of(value) if value.declaration.kind in CALLABLES else [value]
        makes_its_own = file.family == "go" or (
            file.family == "python" and (name[:1].isupper() or name in _PYTHON_VALUES)
        )
        return [Outside.FOREIGN] if value is Outside.EXTERNAL and makes_its_own else _UNKNOWN

    def bound_to(self, file: File, bindings: list[Binding]) -> list[Value]:
        """What a name with these bindings means. Imports are followed."""
        if len(bindings) > _MOST_DECLARATIONS and bindings[0].kind == "declaration":
            return self.once((id(bindings[0]), file), lambda: _some_of(file, bindings))
        found: list[Value] = [Entity(file, it.declaration) for it in bindings if it.kind == "declaration"]
        imported = [value for it in bindings if it.kind == "import" for value in self.imported(file, it)]
        # A module that imports its own declaration, as for a demonstration, leads back here.
        found += [value for value in imported if not (found and value is Outside.UNKNOWN)]
        if generics := [it for it in bindings if it.kind == "generic"]:
            return self.once(id(generics[0]), lambda: self.bound_values(file, generics))
        return found or ([Variable(file, bindings)] if bindings and all(it.kind != "import" for it in bindings) else [])

    def imported(self, file: File, binding: Binding) -> list[Value]:
        return self.once(id(binding), lambda: self.meaning(file, binding.scope, binding.position, binding.value), [])

    def lookup(self, file: File, scope: int, position: int, name: str, wanted: Wanted) -> list[Value]:
        if file.family == "rust" and name in ("crate", "self", "super"):
            return self.members.rust_module(file, scope, name)
        sees_class = file.family == "python"
        while scope >= 0:
            if found := _only(wanted, self._in_scope(file, scope, position, name, sees_class)):
                return found
            here = file.scopes[scope]
            kind = file.facts.declarations[here.declaration].kind if here.kind == "declaration" else here.kind
            sees_class = sees_class and kind in VARIABLES
            if kind == "namespace" and file.family == "rust":
                break
            scope = here.parent
        return _only(wanted, self.members.around_file(file, name)) or self._unbound(file, name)

    def _in_scope(self, file: File, scope: int, position: int, name: str, sees_class: bool) -> list[Value]:
        here = file.scopes[scope]
        bindings = here.names.get(name, [])
        owner = Entity(file, here.declaration) if here.kind == "declaration" else None
        kind = owner.declaration.kind if owner else None
        if owner and kind in TYPES and file.family in ("csharp", "java"):
            return self.members.declared_in(owner, name)
        if (kind in TYPES and not sees_class) or kind in VARIABLES or here.kind == "shape":
            bindings = [it for it in bindings if it.kind == "generic"]
        elif bindings and scope > 0 and file.family in ("go", "rust"):
            bindings = _in_effect(bindings, position)
        found = self.bound_to(file, bindings)
        if owner and kind == "namespace" and file.family == "csharp":
            found = self.members.in_namespaces_around(owner, name) or found
        if not found and not scope and file.family in ("java", "csharp", "go"):
            found = self.members.in_package(file, name)
        return found or ([] if file.family == "javascript" else self.members.through_wildcards(file, here, name))

    def _unbound(self, file: File, name: str) -> list[Value]:
        if file.family == "rust" and (crate := self.modules.rust_crate(name)):
            return [crate]
        is_builtin = hasattr(builtins, name) if file.family == "python" else name in _BUILT_IN.get(file.family, ())
        return _UNKNOWN if not is_builtin and self.project.declaring(name, file.family) else [Outside.EXTERNAL]


def _some_of(file: File, bindings: list[Binding]) -> list[Value]:
    """Of very many declarations of a name, a few. If those are not all one thing, its uses are matched by name."""
    entities = [Entity(file, it.declaration) for it in bindings if it.kind == "declaration"]
    return [*entities[:4], *entities[-4:]] if len({it.identity for it in entities}) == 1 else _UNKNOWN


def _as_type(meant: Value, held: Value) -> Value:
    if isinstance(meant, Entity) and held is Outside.FOREIGN:
        return Outside.UNKNOWN  # a variable as a type, such as a TypeVar
    return Outside.FOREIGN if held is Outside.EXTERNAL else held


def _as_written(values: list[Value], is_type: bool) -> list[Value]:
    """In TypeScript a type and a value can have one name."""
    if len(values) < 2:
        return values
    unwanted = ("variable", "function") if is_type else ("interface", "type")
    return [it for it in values if not (isinstance(it, Entity) and it.declaration.kind in unwanted)] or values


def _operated(operation: Operation, step: str) -> list[Value]:
    many, name = operation.many, operation.name
    if step == f"{facts.PARAMETER}0" and name in _VISIT:
        return list(many.values) if operation.is_callback else [Operation(many, name, is_callback=True)]
    if step == facts.CALL and name in _GIVE_ONE:
        return list(many.values)
    return [Many(many.values, False)] if step == facts.CALL and name in _GIVE_ALL else _UNKNOWN


def _in_effect(bindings: list[Binding], position: int) -> list[Binding]:
    """Where a variable can be declared again: the last so far, which hides any item of its name."""
    variables = [it for it in bindings if it.kind in ("value", "type")]
    return [it for it in variables if it.visible <= position][-1:] or [it for it in bindings if it not in variables]


def _without_unwrapping(steps: list[str]) -> list[str]:
    """Rust's `Result<T>` and `Option<T>` are already taken for T."""
    calls = {
        index for index, step in enumerate(steps[:-1]) if step in _KEEP_THE_TYPE and steps[index + 1] == facts.CALL
    }
    return [step for index, step in enumerate(steps) if index not in calls and index - 1 not in calls]


def _only(wanted: Wanted, values: list[Value]) -> list[Value]:
    if wanted == "any":
        return values
    unwanted = (*CALLABLES, "property", "field", "variant") if wanted == "type" else ("property", "field", "variant")
    return [
        it
        for it in values
        if not (isinstance(it, Variable) and (wanted == "type" or it.file.family == "java"))
        and not (isinstance(it, Entity) and it.declaration.kind in unwanted and not _may_be(wanted, it))
    ]


def _may_be(wanted: Wanted, it: Entity) -> bool:
    """A JavaScript function is a type too, and a C# field may hold a delegate."""
    if wanted == "type":
        return it.file.family in ("javascript", "rust") and it.declaration.kind in ("function", "variant")
    return it.file.family == "csharp"
