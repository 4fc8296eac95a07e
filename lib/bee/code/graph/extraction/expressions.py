"""Expressions and types of every language, reduced to what decides which declaration a name means."""

from typing import TYPE_CHECKING

from bee.code.graph.facts import (
    CALL,
    EACH,
    IMPORT,
    INDEX,
    LITERAL,
    MAPPING_OF,
    NULL,
    OPAQUE,
    PARAMETER,
    SEQUENCE_OF,
    SHAPE,
    SUPER,
    THIS,
    TYPE,
    Expression,
)  # fmt: skip
from bee.code.sources.languages import text_of
from bee.code.syntax.nodes import INDEXINGS, MEMBERS, NAMES

if TYPE_CHECKING:
    from tree_sitter import Node

MOST_STEPS = 12
_MOST_ARGUMENTS = 64
_UNKNOWN: Expression = (OPAQUE,)

_KEYWORDS = {
    "this": THIS, "self": THIS, "super": SUPER, "base": SUPER, "crate": "crate", "none": NULL, "null": NULL,
    "null_literal": NULL, "undefined": NULL, "nil": NULL,
}  # fmt: skip
_LITERALS = frozenset({
    "string", "concatenated_string", "template_string", "integer", "float", "number", "true", "false", "regex", "list",
    "tuple", "set", "dictionary", "array", "list_comprehension", "set_comprehension", "dictionary_comprehension",
    "string_literal", "interpolated_string_expression", "integer_literal", "primitive_type", "integral_type",
})  # fmt: skip
_CALLS = frozenset({"call", "call_expression", "invocation_expression"})
# Nodes that stand for their first named child, and for their last.
_AS_FIRST = frozenset({
    "parenthesized_expression", "await", "await_expression", "non_null_expression", "try_expression", "generic_name",
    "generic_function", "generic_type", "postfix_unary_expression", "satisfies_expression", "instantiation_expression",
    "expression_list",
})  # fmt: skip
_AS_LAST = frozenset({"reference_expression", "assignment", "assignment_expression", "alias_qualified_name"})
# Nodes whose value has the type in one of these fields.
_TYPED = {
    "new_expression": "constructor", "object_creation_expression": "type", "composite_literal": "type",
    "struct_expression": "name", "cast_expression": "type", "type_assertion_expression": "type",
}  # fmt: skip
_TYPE_WRAPPERS = frozenset({
    "type", "type_annotation", "nullable_type", "pointer_type", "reference_type", "parenthesized_type", "type_elem",
    "dynamic_type", "abstract_type", "ref_type", "annotated_type", "parameter_declaration", "readonly_type",
})  # fmt: skip
_ANY_TYPE = frozenset({"Any", "object", "Object", "any", "unknown", "dynamic", "var"})
# Generic types through which the members of their first argument are reached.
_SEE_THROUGH = frozenset({
    "Optional", "Final", "ClassVar", "Annotated", "Type", "type", "Awaitable", "Promise", "Readonly", "Task",
    "ValueTask", "Box", "Rc", "Arc", "Awaited", "InstanceType", "NonNullable", "Omit", "Partial", "Pick", "PromiseLike",
    "Required",
})  # fmt: skip
_SEQUENCES = frozenset({
    "list", "List", "set", "Set", "frozenset", "Sequence", "Iterable", "Iterator", "Collection", "deque", "Array",
    "ReadonlyArray", "IEnumerable", "IList", "ICollection", "IReadOnlyList", "IReadOnlyCollection", "HashSet",
    "ArrayList", "Vec", "ReadonlySet",
})  # fmt: skip
_MAPPINGS = frozenset(
    {
        "dict",
        "Dict",
        "Mapping",
        "MutableMapping",
        "defaultdict",
        "Record",
        "Dictionary",
        "IDictionary",
        "Map",
        "WeakMap",
        "ReadonlyMap",
    }
)
_LITERAL_TYPES = {
    "string_literal": "string", "interpolated_string_expression": "string", "verbatim_string_literal": "string",
    "integer_literal": "int", "decimal_integer_literal": "int", "real_literal": "double", "character_literal": "char",
    "decimal_floating_point_literal": "double", "boolean_literal": "bool", "true": "bool", "false": "bool",
}  # fmt: skip
_SHAPES = ("object", "object_type", "function_type", "call_signature")
_NUMBER_SUFFIXES = {"l": "long", "f": "float", "m": "decimal"}


def parts_of(node: "Node") -> list["Node"]:
    return [child for child in node.named_children if not child.is_extra]


def member_name(node: "Node") -> "Node | None":
    """The name in `owner.name`; for anything else that can be called, the name by which it is."""
    while node.type not in NAMES:
        kind = node.type
        if kind == "method_invocation":
            inner = node.child_by_field_name("name")
        elif kind in MEMBERS or kind in ("member_binding_expression", "conditional_access_expression"):
            inner = node.child(node.child_count - 1)
        elif kind in _AS_FIRST and node.named_child_count:
            inner = node.named_child(0)
        else:
            return None
        if inner is None:
            return None
        node = inner
    return node


def member_of(node: "Node", name: "Node", depth: int = 0) -> Expression:
    """The expression of a member access, whose last step is `name`."""
    owner: Node | None
    if node.type == "method_invocation":
        if (owner := node.child_by_field_name("object")) is None:
            return (text_of(name),)
    elif node.type == "member_binding_expression":
        owner = node.parent
        while owner and not (owner.type == "conditional_access_expression" and owner.start_byte < node.start_byte):
            owner = owner.parent
        owner = owner and owner.child(0)
    else:
        owner = node.child(0)
    return (*(expression_of(owner, depth + 1) if owner else _UNKNOWN), text_of(name))


def expression_of(node: "Node", depth: int = 0) -> Expression:
    kind = node.type
    if kind in NAMES:
        text = text_of(node)
        # TypeScript's `import("a")` as a type was given to the grammar as a name.
        return (IMPORT, text[7:-1].strip()[1:-1]) if text.startswith("import(") else (text,)
    if kind in _KEYWORDS:
        return (_KEYWORDS[kind],)
    if kind == "array" and node.named_child_count == 1 and node.named_children[0].type == "spread_element":
        return (*expression_of(node.named_children[0].named_children[0], depth + 1), EACH, SEQUENCE_OF)
    if kind in _LITERALS:
        return (LITERAL,)
    if kind == "object":
        return SHAPE, str(node.start_byte)
    if depth > MOST_STEPS or not node.child_count:
        return _UNKNOWN
    if kind in MEMBERS or kind in ("method_invocation", "member_binding_expression"):
        name = member_name(node)
        return member_of(node, name, depth) + (CALL,) * (kind == "method_invocation") if name else _UNKNOWN
    if kind in _CALLS:
        return _call(node, depth)
    if kind == "new_expression" and (arguments := node.child_by_field_name("type_arguments")):
        return _generic(node.named_children[0], parts_of(arguments), depth)
    if kind in _TYPED:
        return type_of(node.child_by_field_name(_TYPED[kind]), depth + 1)
    parts = parts_of(node)
    if not parts or (kind == "expression_list" and len(parts) > 1):
        return _UNKNOWN
    if kind in INDEXINGS:
        return _UNKNOWN if parts[-1].type == "slice" else (*expression_of(parts[0], depth + 1), INDEX)
    if kind == "as_expression":
        return type_of(parts[-1], depth + 1) if len(parts) > 1 else expression_of(parts[0], depth + 1)
    if kind in _AS_FIRST or (kind == "binary_expression" and node.children[1].type == "??"):
        return expression_of(parts[0], depth + 1)
    if kind in (*_AS_LAST, "conditional_access_expression") or (
        kind == "unary_expression" and text_of(node)[0] in "&*"
    ):
        return expression_of(parts[-1], depth + 1)
    return _UNKNOWN


def _call(node: "Node", depth: int) -> Expression:
    function = node.child_by_field_name("function")
    if function is None:
        return _UNKNOWN
    if module := loaded_module(node, function):
        return (IMPORT, module) if function.type == "import" else (IMPORT, module, "default")
    called = expression_of(function, depth + 1)
    if called == ("super",):
        return (SUPER,)
    arguments = node.child_by_field_name("arguments")
    # Python's `cast(T, x)`, and Go's `new(T)`.
    takes_a_type = (
        called in (("cast",), ("typing", "cast"), ("t", "cast")) if node.type == "call" else called == ("new",)
    )
    if takes_a_type and arguments and (parts := parts_of(arguments)):
        return type_of(parts[0], depth + 1)
    return (*called, CALL)


def loaded_module(call: "Node", function: "Node") -> str | None:
    """The module in JavaScript's `require("x")` and `import("x")`."""
    if call.type == "call_expression" and function.end_byte - function.start_byte <= len("require"):
        arguments = call.child_by_field_name("arguments")
        first = arguments.named_child(0) if arguments and arguments.named_child_count else None
        if first and first.type == "string" and function.text in (b"require", b"import"):
            return text_of(first)[1:-1]
    return None


def type_of(node: "Node | None", depth: int = 0) -> Expression:
    """The expression for a value of this type."""
    if node is None or depth > MOST_STEPS:
        return _UNKNOWN
    kind, parts = node.type, parts_of(node)
    if kind in _TYPE_WRAPPERS and parts:
        return type_of(parts[-1], depth + 1)
    if kind in _SHAPES:
        return SHAPE, str(node.start_byte)
    if kind == "type_query" and parts:
        return expression_of(parts[0], depth + 1)
    if kind == "parameter_list" and parts:
        return type_of(parts[0], depth + 1)
    if kind in ("union_type", "binary_operator"):
        return _only_type(parts, depth)
    if kind in ("array_type", "slice_type") and parts:
        return (*type_of(node.child_by_field_name("element") or parts[0], depth + 1), SEQUENCE_OF)
    if kind == "map_type" and parts:
        return (*type_of(parts[-1], depth + 1), MAPPING_OF)
    if kind in ("generic_type", "generic_name", "subscript") and len(parts) > 1:
        return _generic(parts[0], parts[1:] if kind == "subscript" else parts_of(parts[-1]), depth)
    if kind == "string":
        return _named_type(tuple(text_of(node).strip("\"'").split(".")))
    if kind == "predefined_type":
        return _UNKNOWN if text_of(node) in _ANY_TYPE else (LITERAL,)
    if kind == "literal_type" and parts:
        return expression_of(parts[0], depth + 1)
    if kind == "this_type":
        return (THIS,)
    expression = expression_of(node, depth + 1)
    if expression[0] == IMPORT:
        return TYPE, *expression
    return expression if expression[0] in (NULL, LITERAL) else _named_type(expression)


def _named_type(names: Expression) -> Expression:
    if names[-1] == "Self":
        return (THIS,)
    is_named = all(name.replace("$", "_").isidentifier() for name in names[names[0] == SUPER :])
    return (TYPE, *names) if is_named and names[-1] not in _ANY_TYPE else _UNKNOWN


def _only_type(options: list["Node"], depth: int) -> Expression:
    types = {type_of(option, depth + 1) for option in options} - {(NULL,)}
    return types.pop() if len(types) == 1 else _UNKNOWN


def _generic(base: "Node", arguments: list["Node"], depth: int) -> Expression:
    named = type_of(base, depth + 1)
    arguments = [argument for argument in arguments if argument.type != "lifetime"]
    name = named[-1] if arguments else ""
    if name == "Union":
        return _only_type(arguments, depth)
    if name == "ReturnType":
        return (*type_of(arguments[0], depth + 1), CALL)
    if name in ("Exclude", "Extract", "Parameters"):
        return _UNKNOWN
    if name in _SEQUENCES:
        return (*type_of(arguments[0], depth + 1), SEQUENCE_OF)
    if name in _MAPPINGS:
        return (*type_of(arguments[-1], depth + 1), MAPPING_OF)
    if name in ("Result", "Option") and base.type != "identifier":
        # Rust reaches the value with `?`, which an expression does not record.
        return type_of(arguments[0], depth + 1)
    return type_of(arguments[0], depth + 1) if name in _SEE_THROUGH else named


def expected_of(function: "Node") -> Expression:
    """The type that its place gives to a JavaScript function: that of a parameter, a variable or a result."""
    holder = None if function.is_extra else function.parent
    if holder and holder.type == "arguments" and holder.child_count < _MOST_ARGUMENTS and (call := holder.parent):
        called = call.child_by_field_name("function") or call.child_by_field_name("constructor")
        return (*(expression_of(called) if called else _UNKNOWN), f"{PARAMETER}{parts_of(holder).index(function)}")
    if holder and holder.type == "return_statement" and (block := holder.parent) and block.parent:
        return type_of(block.parent.child_by_field_name("return_type"))
    return type_of(holder.child_by_field_name("type")) if holder and holder.type == "variable_declarator" else _UNKNOWN


def written_type(value: "Node") -> str:
    """The type of a C# or Java value that shows it: a literal, a creation or a cast. Otherwise empty."""
    if value.type in ("object_creation_expression", "cast_expression"):
        declared = value.child_by_field_name("type")
        return text_of(declared) if declared else ""
    plain = _LITERAL_TYPES.get(value.type, "")
    if plain in ("int", "double") and not (text := text_of(value).lower()).startswith("0x"):
        return _NUMBER_SUFFIXES.get(text[-1:], plain)
    return plain
