; What C and C++ share. `@declarator` holds the name, and decides between a variable and a function.

;;; declarations
(function_definition declarator: (_) @declarator) @function
(type_definition type: (struct_specifier body: (_) @body) . declarator: (_) @declarator) @struct
(type_definition type: (union_specifier body: (_) @body) . declarator: (_) @declarator) @struct
(type_definition type: (enum_specifier body: (_) @body) . declarator: (_) @declarator) @enum
(type_definition type: (_ body: (_)) declarator: (_) @declarator @type)
(type_definition declarator: (_) @declarator) @type
(struct_specifier name: (_) @declarator body: (_)) @struct
(union_specifier name: (_) @declarator body: (_)) @struct
(enum_specifier name: (_) @declarator body: (_)) @enum
(enumerator name: (_) @name) @variant
(field_declaration declarator: (_) @declarator) @field
(declaration declarator: (_) @declarator) @variable
(preproc_function_def name: (_) @name value: (_)? @body) @macro
(preproc_def name: (_) @name value: (_) @body) @constant

;;; bindings
[(compound_statement) (for_statement)] @block
(preproc_include path: (_) @module)
(parameter_declaration declarator: (_) @parameter)
(compound_statement (declaration declarator: [(identifier) @bind (init_declarator declarator: (_) @bind)]))
(compound_statement (declaration declarator: (pointer_declarator declarator: (identifier) @bind)))
(for_statement initializer: (declaration declarator: (init_declarator declarator: (_) @bind)))

;;; uses
[(identifier) (type_identifier) (field_identifier)] @use
(call_expression function: [(identifier) @callee (field_expression field: (field_identifier) @callee)])
(function_declarator declarator: [(identifier) (field_identifier)] @skip)
(preproc_arg) @loose
