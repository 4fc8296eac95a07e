;;; declarations
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_body [(property_identifier) @name (enum_assignment name: (_) @name)] @variant)
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name) @namespace
(module name: (_) @name) @namespace
(function_signature name: (_) @name) @function
(class_body (method_signature name: (_) @name (#eq? @name "constructor")) @constructor)
(class_body (method_signature name: (_) @name) @method)
(interface_body (method_signature name: (_) @name) @method)
(type_alias_declaration value: (object_type (method_signature name: (_) @name) @method))
(abstract_method_signature name: (_) @name) @method
(interface_body (property_signature name: (_) @name) @property)
(public_field_definition name: (_) @name value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @method
(public_field_definition name: (_) @name) @field
(ambient_declaration [
  (_ (variable_declarator name: (identifier) @name) @variable)
  (statement_block (_ (variable_declarator name: (identifier) @name) @variable))])
(internal_module body: (_ (_ (variable_declarator name: (identifier) @name) @variable)))
(module body: (_ (_ (variable_declarator name: (identifier) @name) @variable)))

;;; bindings
(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(type_alias_declaration value: [(type_identifier) (generic_type) (nested_type_identifier) (function_type) (object_type)] @base)
(type_alias_declaration value: [(intersection_type (_) @base) (intersection_type (intersection_type (_) @base))])
[(interface_body (call_signature) @base) (object_type (call_signature) @base)]
(function_declaration return_type: (_) @returns)
(function_signature return_type: (_) @returns)
(method_definition return_type: (_) @returns)
(method_signature return_type: (_) @returns)
(abstract_method_signature return_type: (_) @returns)
(arrow_function return_type: (_) @returns)
(function_type return_type: (_) @returns)
(call_signature return_type: (_) @returns)
[(function_type) (call_signature) (object_type)] @shape
(return_statement (as_expression . (object) @shape))
[(method_signature) (construct_signature) (constructor_type)] @scope
(type_parameter name: (_) @generic constraint: (constraint (_) @type)?)
(required_parameter pattern: (_) @parameter type: (_)? @type)
(optional_parameter pattern: (_) @parameter type: (_)? @type)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @attribute type: (_) @type)
(variable_declarator name: (_) @bind type: (_) @type)
(property_signature name: (_) @bind type: (_) @type)
(public_field_definition name: (_) @bind type: (_) @type)
(public_field_definition name: (_) @bind value: (_) @value)

;;; uses
(type_identifier) @use
(nested_type_identifier) @member
