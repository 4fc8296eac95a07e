;;; declarations
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @record
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name) @variant
(method_declaration name: (_) @name) @method
(annotation_type_element_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @constructor
(compact_constructor_declaration name: (_) @name) @constructor
(field_declaration declarator: (variable_declarator name: (_) @name) @field)
(constant_declaration declarator: (variable_declarator name: (_) @name) @constant)

;;; bindings
(lambda_expression) @scope
[(block) (for_statement) (enhanced_for_statement) (catch_clause)] @block
[(package_declaration) (import_declaration)] @import
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(method_declaration type: (_) @returns)
(type_parameter (type_identifier) @generic)
(formal_parameter type: (_) @type name: (_) @parameter)
(spread_parameter (variable_declarator name: (_) @parameter))
(lambda_expression parameters: [(identifier) (inferred_parameters)] @parameter)
(catch_formal_parameter (catch_type . (_) @type) name: (_) @bind)
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @bind value: (_)? @value))
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @bind))
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @bind))
(enhanced_for_statement type: (_) @type name: (_) @bind value: (_) @elements)
(resource type: (_) @type name: (_) @bind value: (_) @value)
(instanceof_expression right: (_) @type name: (_) @bind)

;;; uses
[(identifier) (type_identifier)] @use
[(field_access) (method_invocation) (method_reference) (scoped_type_identifier) (scoped_identifier)] @member
[(method_invocation) (object_creation_expression)] @call
(element_value_pair key: (_) @skip)
