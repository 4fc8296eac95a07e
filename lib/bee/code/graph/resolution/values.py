"""What a name or an expression can turn out to be."""

from enum import Enum

from msgspec import Struct

from bee.code.graph.facts import Binding, Scope
from bee.code.graph.project import Entity, File
from bee.code.graph.resolution.modules import Found, Module


class Outside(Enum):
    UNKNOWN = "it could be anything"
    EXTERNAL = "a module, type or function from outside the project"
    FOREIGN = "a value of a type from outside the project"
    FOREIGN_MEMBER = "a member of such a value, which may hold anything"


class Variable(Struct, frozen=True, eq=False):
    """A parameter, a local variable or an attribute: bound, but no declaration."""

    file: File
    bindings: list[Binding]


class Many(Struct, frozen=True):
    """A sequence or a mapping of these values."""

    values: "tuple[Value, ...]"
    is_mapping: bool


class Operation(Struct, frozen=True):
    """A method of a JavaScript array, set or map or, if `is_callback`, the function that it is given."""

    many: Many
    name: str
    is_callback: bool = False


class Anonymous(Struct, frozen=True):
    """An object, or a type of object or function, that has no name."""

    file: File
    index: int

    @property
    def scope(self) -> Scope:
        return self.file.scopes[self.index]


class Beyond(Struct, frozen=True):
    """What `super` means in this type."""

    entity: Entity


# A type stands for its instances too: members are looked up alike in both.
Value = Entity | Module | Variable | Many | Operation | Anonymous | Beyond | Outside


def module_value(found: Found) -> Value:
    return found if isinstance(found, Module) else Outside.UNKNOWN if found == "unknown" else Outside.EXTERNAL
