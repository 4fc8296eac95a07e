;;; declarations
(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @owner
    (generic_type type: (_) @owner)
    (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(type_spec type: (interface_type (method_elem name: (_) @name) @method))
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (_) @name) @field)))
(source_file (const_declaration (const_spec (identifier) @name) @constant) (#not-eq? @name "_"))
(source_file
  (var_declaration [(var_spec name: (identifier) @name) @variable (var_spec_list (var_spec name: (identifier) @name) @variable)])
  (#not-eq? @name "_"))

;;; bindings
[(func_literal) (function_type)] @scope
[(block) (if_statement) (for_statement) (type_switch_statement) (expression_case) (type_case)] @block
[(package_clause) (import_spec)] @import
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base))))
(interface_type (type_elem (_) @base))
(type_alias type: (_) @base)
(function_declaration result: (_) @returns)
(method_declaration result: (_) @returns)
(method_elem result: (_) @returns)
(type_parameter_declaration name: (_) @generic)
(parameter_declaration name: (_) @parameter type: (_) @type)
(variadic_parameter_declaration name: (_) @parameter)
(field_declaration name: (_) @bind type: (_) @type)
(var_spec name: (identifier) @bind type: (_) @type)
(var_spec name: (identifier) @bind !type value: (_) @value)
(const_spec name: (identifier) @bind)
(short_var_declaration left: (expression_list (identifier) @bind) right: (_) @whole)
(short_var_declaration left: (expression_list . (identifier) @bind) right: (expression_list . (_) @value))
(range_clause left: (expression_list . (identifier) @bind))
(range_clause left: (expression_list (_) (identifier) @bind) right: (_) @elements)
(type_switch_statement alias: (_) @bind)

;;; uses
[(identifier) (type_identifier)] @use
[(selector_expression) (qualified_type)] @member
[(call_expression) (type_conversion_expression)] @call
(keyed_element key: (literal_element (identifier) @property))
