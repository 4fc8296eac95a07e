;;; declarations
(namespace_definition name: (_) @name) @namespace
(class_specifier name: (_) @declarator body: (_)) @class
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type

;;; bindings
(lambda_expression) @scope
(for_range_loop) @block
(for_range_loop declarator: (_) @bind)
(optional_parameter_declaration declarator: (_) @parameter)

;;; uses
(namespace_identifier) @use
(call_expression function: [
  (qualified_identifier) @callee (template_function) @callee
  (field_expression field: [(template_method) (qualified_identifier) (dependent_name)] @callee)])
(new_expression type: (_) @callee)
(compound_literal_expression type: [(type_identifier) (qualified_identifier) (template_type)] @callee)
(declaration type: (_) @callee declarator: (init_declarator value: [(argument_list) (initializer_list)]))
(compound_statement (declaration type: (_) @callee declarator: [(identifier) (function_declarator)]))
(field_initializer . (_) @callee)
(function_declarator declarator: (qualified_identifier) @skip)
