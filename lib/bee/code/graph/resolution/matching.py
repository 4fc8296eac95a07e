"""What one use refers to, and whether that is a given declaration."""

import operator
import re

from msgspec import Struct

from bee.code.declarations.nesting import CALLABLES, TYPES
from bee.code.graph import facts
from bee.code.graph.facts import Use
from bee.code.graph.project import Entity, File, without_prototypes
from bee.code.graph.resolution.namesakes import Match, by_name_alone
from bee.code.graph.resolution.resolver import Resolver
from bee.code.graph.resolution.values import Outside, Value, Variable
from bee.code.sources.languages import MATCHED_BY_NAME, kin_of

_SYNONYMS = {
    "String": "string",
    "Integer": "int",
    "boolean": "bool",
    "Boolean": "bool",
    "Double": "double",
    "Long": "long",
}
# Each plain type, and the others that take its values.
_WIDER = {
    "string": (), "bool": (), "decimal": (), "double": (), "float": ("double",), "long": ("float", "double", "decimal"),
    "int": ("long", "float", "double", "decimal"), "char": ("int", "long", "float", "double", "decimal"),
}  # fmt: skip


class Referents(Struct):
    """The declarations that a use can mean, one for each identity. If `is_open`, it can mean others too."""

    entities: list[Entity]
    is_open: bool
    is_variable: bool
    identities: frozenset[str]

    @property
    def is_certain(self) -> bool:
        return len(self.entities) == 1 and not self.is_open


def referents_of(resolver: Resolver, file: File, use: Use) -> Referents:
    """Found once for all the uses that look in the same scope, however many declarations have the name."""
    head = use.expression[use.expression[0] == facts.TYPE]
    scope, here = use.scope, file.scopes[use.scope]
    while scope > 0 and head not in here.names and facts.WILDCARD not in here.names and _is_code(file, here):
        scope, here = here.parent, file.scopes[here.parent]
    own = tuple(resolver.this(file, use.scope)) if head in (facts.THIS, facts.SUPER, "Self") else ()
    position = use.position if scope and head in here.names and file.family in ("go", "rust") else 0
    key = file, scope, scope == use.scope, own, position, use.expression, use.is_call, use.arguments
    if key not in resolver.referents:
        values = resolver.meaning(file, use.scope, use.position, use.expression, use.is_call)
        resolver.referents[key] = _referents(values, use)
    found: Referents = resolver.referents[key]
    return found


def _is_code(file: File, scope: facts.Scope) -> bool:
    return scope.kind != "declaration" or file.facts.declarations[scope.declaration].kind in CALLABLES


def _referents(values: list[Value], use: Use) -> Referents:
    entities = {it.identity: it for it in values if isinstance(it, Entity)}
    fitting = _overloads_for(list(entities.values()), use)
    is_variable = any(isinstance(it, Variable) for it in values)
    return Referents(fitting, Outside.UNKNOWN in values, is_variable, frozenset(it.identity for it in fitting))


def _overloads_for(entities: list[Entity], use: Use) -> list[Entity]:
    if len(entities) < 2 or use.arguments is None:
        return entities
    fitting = [it for it in entities if takes(it, use)] or entities
    for suits in (_may_convert, operator.eq):
        fitting = [it for it in fitting if all(suits(*pair) for pair in _known_arguments(it, use.arguments))] or fitting
    # One that needs neither a default nor a variable number of arguments is preferred.
    if all(use.arguments):
        fitting = [it for it in fitting if it.scope.arity == (len(use.arguments),) * 2] or fitting
    return fitting


def takes(entity: Entity, use: Use) -> bool:
    """Whether the number of arguments suits it, as far as that is known."""
    if entity.scope.arity is None or use.arguments is None:
        return True
    least, most = entity.scope.arity
    given = len(use.arguments)
    return least <= given <= most or ("(this " in entity.declaration.signature and least <= given + 1 <= most)


def _known_arguments(entity: Entity, arguments: tuple[str, ...]) -> list[tuple[str, str]]:
    """The type of each argument that has a known one, with that of its parameter."""
    parameters = _without_generics(entity.declaration.local_id.rpartition("(")[2].partition(")")[0]).split(",")
    if "(this " in entity.declaration.signature and len(parameters) > len(arguments):
        parameters = parameters[1:]
    return [(_plain(given), _plain(taken)) for given, taken in zip(arguments, parameters, strict=False) if given]


def _without_generics(text: str) -> str:
    while (shorter := re.sub(r"<[^<>]*>", "", text)) != text:
        text = shorter
    return text


def _plain(written: str) -> str:
    name = _without_generics(written).rstrip("?&.").rpartition(".")[2]
    return _SYNONYMS.get(name, name)


def _may_convert(given: str, taken: str) -> bool:
    return given == taken or taken not in _WIDER or taken in _WIDER.get(given, ())


def is_constructor(entity: Entity) -> bool:
    return entity.declaration.kind == "constructor" or entity.declaration.name == "__init__"


def constructors_of(resolver: Resolver, made: Entity, use: Use) -> Referents:
    return _referents(resolver.members.declared_in(made, facts.CONSTRUCTOR), use)


def match(resolver: Resolver, file: File, use: Use, target: Entity) -> Match | None:
    found = referents_of(resolver, file, use)
    name = use.expression[-1]
    if file.family != target.file.family or file.family in MATCHED_BY_NAME:
        is_open = found.is_open if file.family in MATCHED_BY_NAME else not found.entities
        return by_name_alone(resolver.project, file, use, target) if is_open else None
    if is_constructor(target) and name != "__init__":
        return _match_creation(resolver, use, found, target)
    if target.identity in found.identities:
        return "resolved" if found.is_certain else "name-only"
    if name != target.declaration.name:
        return None
    if found.is_open:
        return by_name(file, use, target)
    return "name-only" if any(_may_dispatch(resolver, file, use, it, target) for it in found.entities) else None


def _match_creation(resolver: Resolver, use: Use, found: Referents, target: Entity) -> Match | None:
    if not use.is_call:
        return None
    for made in found.entities:
        chosen = constructors_of(resolver, made, use) if made.declaration.kind in TYPES else None
        if chosen and any(it.identity == target.identity for it in chosen.entities):
            return "resolved" if found.is_certain and chosen.is_certain else "name-only"
    is_namesake = found.is_open and target.parent and target.parent.declaration.name == use.expression[-1]
    return "name-only" if is_namesake and takes(target, use) else None


def namesakes(resolver: Resolver, file: File, use: Use) -> list[Entity]:
    """What a call that could not be resolved may well mean."""
    named = (it for family in kin_of(file.family) for it in resolver.project.named(use.expression[-1], family))
    callables = [it for it in named if it.declaration.kind in (*CALLABLES, *TYPES) and it.declaration.kind != "impl"]
    if file.family not in MATCHED_BY_NAME:
        return [it for it in callables if by_name(file, use, it) == "name-only"]
    made = {it.declaration.name for it in callables if it.declaration.kind in TYPES}
    callables = without_prototypes([it for it in callables if not (is_constructor(it) and it.holder in made)])
    return [it for it in callables if by_name_alone(resolver.project, file, use, it) == "name-only"]


def by_name(file: File, use: Use, target: Entity) -> Match | None:
    """How well a use that could not be resolved suits a declaration of its name."""
    it, parent = target.declaration, target.parent
    is_bare = len(use.expression) == 1 + (use.expression[0] == facts.TYPE)
    is_member = it.kind in ("method", "property", "field") or (parent is not None and parent.declaration.kind in TYPES)
    if not (is_member or it.top_level) or not takes(target, use):
        return None
    if is_bare:
        return None if is_member and file.family not in ("csharp", "java") else "name-only"
    if parent and parent.declaration.kind in CALLABLES:
        return "unlikely"  # a method of an object that one function makes
    return "name-only" if is_member or use.is_import or it.kind in TYPES else "unlikely"


def _may_dispatch(resolver: Resolver, file: File, use: Use, declared: Entity, target: Entity) -> bool:
    """Whether a call of `declared` may reach `target`, which overrides or implements it."""
    base, owner = declared.parent, target.parent
    if target.declaration.kind not in ("method", "property") or is_constructor(target) or base is None:
        return False
    if file.family == "go":
        return base.declaration.kind == "interface"
    if owner is None or declared.scope.arity != target.scope.arity or use.expression[0] == facts.SUPER:
        return False
    lineage = {it.identity for it in resolver.members.lineage(owner) if isinstance(it, Entity)}
    if base.identity not in lineage - {owner.identity}:
        return False
    receiver = use.expression[:-1]
    if not receiver:
        return file.family in ("csharp", "java")
    if receiver[-1] == base.declaration.name or receiver[-2:] == (base.declaration.name, facts.CALL):
        return False
    held = resolver.values(file, use.scope, use.position, receiver)
    return any(isinstance(it, Entity) and it.identity in lineage for it in held)
