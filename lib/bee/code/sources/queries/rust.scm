;;; declarations
(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(enum_variant name: (_) @name) @variant
(trait_item name: (_) @name) @trait
(impl_item type: [
  (type_identifier) @name
  (scoped_type_identifier name: (_) @name)
  (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
  (reference_type type: [(type_identifier) @name (primitive_type) @name (generic_type type: (_) @name)])
  (primitive_type) @name (tuple_type) @name (array_type) @name (dynamic_type) @name (pointer_type) @name
  (unit_type) @name (function_type) @name]) @impl
(mod_item name: (_) @name) @namespace
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(field_declaration name: (_) @name) @field
(macro_definition name: (_) @name) @macro

;;; bindings
(closure_expression) @scope
[(block) (match_arm) (for_expression) (if_expression) (while_expression)] @block
[(use_declaration) (mod_item !body)] @import
(impl_item type: (_) @returns)
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds (_) @base))
(type_item type: (_) @base)
(function_item return_type: (_) @returns)
(function_signature_item return_type: (_) @returns)
(type_parameter name: (_) @generic)
(parameter pattern: (_) @parameter type: (_) @type)
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern)] @parameter)
(field_declaration name: (_) @bind type: (_) @type)
(let_declaration pattern: (_) @bind type: (_)? @type value: (_)? @value)
(let_condition pattern: (_) @bind value: (_) @whole)
(for_expression pattern: (_) @bind value: (_) @elements)
(match_arm pattern: (match_pattern . (_) @bind))

;;; uses
[(identifier) (type_identifier)] @use
[(field_expression) (scoped_identifier) (scoped_type_identifier)] @member
[(call_expression) (macro_invocation)] @call
(token_tree) @tokens
(field_initializer field: (_) @property)
