;;; declarations
(class_declaration "interface" name: (_) @name (class_body)? @body) @interface
(class_declaration (modifiers (class_modifier "enum")) name: (_) @name (enum_class_body)? @body) @enum
(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @class
(object_declaration name: (_) @name (class_body)? @body) @class
(enum_entry . (identifier) @name (class_body)? @body) @variant
(enum_entry (modifiers) . (identifier) @name (class_body)? @body) @variant
(type_alias type: (_) @name) @type
(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (block)? @body) @constructor
(source_file (property_declaration (variable_declaration (identifier) @name)) @variable)
(class_body (property_declaration (variable_declaration (identifier) @name)) @property)
(enum_class_body (property_declaration (variable_declaration (identifier) @name)) @property)
(class_parameter ["val" "var"] . (identifier) @name) @property

;;; bindings
[(lambda_literal) (anonymous_function)] @scope
[(block) (for_statement)] @block
(package_header (qualified_identifier) @package)
(import (qualified_identifier) @module (identifier)? @alias)
(parameter . (identifier) @parameter)
(variable_declaration (identifier) @bind)

;;; uses
(identifier) @use
(call_expression . [(identifier) (navigation_expression)] @callee)
(constructor_invocation (user_type) @callee)
(infix_expression . (_) . (identifier) @callee . (_) .)
(value_argument . (identifier) @skip . "=")
(class_parameter (identifier) @skip . ":")
