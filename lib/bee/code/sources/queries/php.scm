;;; declarations
(namespace_definition name: (_) @name) @namespace
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(enum_case name: (_) @name) @variant
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name (#eq? @name "__construct")) @constructor
(method_declaration name: (_) @name) @method
(const_declaration (const_element . (name) @name) @constant)
(property_declaration (property_element name: (variable_name (name) @name)) @field)

;;; bindings
(namespace_definition name: (_) @package)
(namespace_use_declaration (namespace_use_clause . (_) @module alias: (_)? @alias))
(namespace_use_declaration (namespace_name) @prefix (namespace_use_group (namespace_use_clause . (_) @module alias: (_)? @alias)))
(expression_statement (_ [
  (string) @module (encapsed_string) @module (binary_expression right: [(string) (encapsed_string)] @module)
  (parenthesized_expression [(string) @module (encapsed_string) @module (binary_expression right: [(string) (encapsed_string)] @module)])]) @_loader
  (#match? @_loader "^(require|include)(_once)?\\b"))

;;; uses
(name) @use
(variable_name (name) @skip)
(scoped_property_access_expression name: (variable_name (name) @member))
(argument name: (_) @skip)
(namespace_name (name) @skip)
(function_call_expression function: [(name) (qualified_name)] @callee)
[(member_call_expression name: (name) @callee) (nullsafe_member_call_expression name: (name) @callee)
 (scoped_call_expression name: (name) @callee)]
(object_creation_expression [(name) (qualified_name)] @callee)
(attribute . (_) @callee)
