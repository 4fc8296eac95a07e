"""What the graph stores of one file. Nothing here depends on another file, so each is refreshed alone."""

from typing import Final, Literal

from msgspec import Struct

from bee.code.declarations.nesting import Declaration

# A head and the steps after it: `cart.lines().add` is ("cart", "lines", CALL, "add").
Expression = tuple[str, ...]

# Heads, other than a name. IMPORT is followed by the module as written, and TYPE by an expression that names a type.
THIS: Final = "@this"
SUPER: Final = "@super"
IMPORT: Final = "@import"
TYPE: Final = "@type"
LITERAL: Final = "@literal"
NULL: Final = "@null"
OPAQUE: Final = "@opaque"
# Followed by the byte at which it begins: an object, or a type of object or function, that has no name.
SHAPE: Final = "@shape"
# Steps, other than a name.
CALL: Final = "()"
INDEX: Final = "[]"
EACH: Final = "@each"
ENTER: Final = "@enter"
SEQUENCE_OF: Final = "@sequence"
MAPPING_OF: Final = "@mapping"
# Followed by a number, from 0: what a function takes in that place. It is a key in the function's scope too.
PARAMETER: Final = "@parameter "
# Keys in a scope, other than a name.
RESULT: Final = "@result"
BASES: Final = "@bases"
WILDCARD: Final = "@wildcard"
CONSTRUCTOR: Final = "@constructor"
EXPORT: Final = "@export "
# Stands among a file's declared names if its imports hold for the whole project.
GLOBAL_IMPORTS: Final = "@global"

BindingKind = Literal["declaration", "import", "type", "value", "generic"]
ScopeKind = Literal["file", "declaration", "lambda", "block", "shape"]


class Binding(Struct, array_like=True, gc=False):
    """What a name stands for. `value` is read in `scope` at byte `position`, and holds from byte `visible`."""

    kind: BindingKind
    value: Expression = (OPAQUE,)
    scope: int = 0
    position: int = 0
    visible: int = 0
    declaration: int = -1


class Scope(Struct, array_like=True, gc=False):
    kind: ScopeKind
    parent: int
    # The declaration that it is, or else the nearest around it; -1 for none.
    declaration: int
    names: dict[str, list[Binding]] = {}
    is_property: bool = False
    # The fewest and the most arguments, where overloads go by them.
    arity: tuple[int, int] | None = None
    # An arrow function's `this` is the one around it.
    is_arrow: bool = False


class Use(Struct, array_like=True, gc=False):
    """Where overloads go by them, `arguments` has the type of each as written, or "" if that is not plain to see."""

    expression: Expression
    line: int
    position: int
    scope: int
    around: int
    is_call: bool = False
    arguments: tuple[str, ...] | None = None
    is_import: bool = False


class Import(Struct, array_like=True, gc=False):
    expression: Expression
    written: str
    line: int
    scope: int


class Facts(Struct, array_like=True, gc=False):
    declarations: list[Declaration]
    # The first is the file's, and `scope_of` has each declaration's.
    scopes: list[Scope]
    scope_of: list[int]
    imports: list[Import]
    # Java's, Kotlin's, Go's or PHP's.
    package: str = ""
    global_imports: list[Expression] = []
    # The lines with syntax errors, and the first line of each word in them.
    damaged: list[tuple[int, int]] = []
    unread: dict[str, int] | None = None
    # The scope of the shape that begins at a byte.
    shapes: dict[str, int] = {}
