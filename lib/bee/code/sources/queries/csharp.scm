;;; declarations
(namespace_declaration name: (_) @name) @namespace
(file_scoped_namespace_declaration name: (_) @name) @namespace
(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(record_declaration name: (_) @name) @record
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_member_declaration name: (_) @name) @variant
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @method
(local_function_statement name: (_) @name) @function
(constructor_declaration name: (_) @name) @constructor
(destructor_declaration name: (_) @name) @method
(operator_declaration operator: _ @name) @method
(conversion_operator_declaration type: (_) @name) @method
(property_declaration name: (_) @name) @property
(indexer_declaration "this" @name) @property
(event_declaration name: (_) @name) @event
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name) @event))
(field_declaration (variable_declaration (variable_declarator name: (_) @name) @field))

;;; bindings
[(lambda_expression) (anonymous_method_expression) (query_expression)] @scope
[(block) (for_statement) (foreach_statement) (catch_clause)] @block
(using_directive) @import
(base_list [(identifier) (generic_name) (qualified_name)] @base)
(method_declaration returns: (_) @returns)
(local_function_statement type: (_) @returns)
(property_declaration type: (_) @returns)
(type_parameter name: (_) @generic)
(parameter type: (_)? @type name: (_) @parameter)
(parameter_list name: (_) @parameter)
(implicit_parameter) @parameter
(variable_declaration type: (_) @type (variable_declarator name: (_) @bind))
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @bind (_) @value))
(foreach_statement type: (_) @type left: (_) @bind right: (_) @elements)
(catch_declaration type: (_) @type name: (_) @bind)
(declaration_pattern type: (_) @type name: (_) @bind)
(declaration_expression type: (_) @type name: (_) @bind)
(from_clause name: (_) @bind)

;;; uses
(identifier) @use
[(member_access_expression) (member_binding_expression) (qualified_name)] @member
[(invocation_expression) (object_creation_expression) (implicit_object_creation_expression) (attribute)] @call
(argument name: (_) @skip)
(initializer_expression (assignment_expression left: (identifier) @property))
