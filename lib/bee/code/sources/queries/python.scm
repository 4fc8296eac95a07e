;;; declarations
(class_definition name: (_) @name) @class
(function_definition name: (_) @name) @function
(module (expression_statement (assignment left: (identifier) @name) @variable))
(module (expression_statement (assignment left: [(pattern_list) (tuple_pattern) (list_pattern)] @pattern) @variable))
(module (expression_statement (assignment right: (assignment left: (identifier) @name)) @variable))
(module (try_statement [
  (block (expression_statement (assignment left: (identifier) @name) @variable))
  (_ (block (expression_statement (assignment left: (identifier) @name) @variable)))]))
(module (if_statement condition: (_) @_condition [
  (block (expression_statement (assignment left: (identifier) @name) @variable))
  (_ (block (expression_statement (assignment left: (identifier) @name) @variable)))])
  (#not-match? @_condition "__main__"))
(class_definition body: (block (expression_statement (assignment left: [(pattern_list) (tuple_pattern)] @pattern) @field)))
(class_definition body: (block (expression_statement (assignment left: (identifier) @name) @field)))
(module (type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type)

;;; bindings
[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
[(import_statement) (import_from_statement)] @import
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))
(function_definition return_type: (_) @returns)
(return_statement (_) @result)
(yield) @result
(parameters . [(identifier) @receiver (typed_parameter (identifier) @receiver)])
(parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @parameter)
(lambda_parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @parameter)
(default_parameter name: (_) @parameter)
(typed_parameter (identifier) @parameter type: (_) @type)
(typed_parameter [(list_splat_pattern) (dictionary_splat_pattern)] @parameter)
(typed_default_parameter name: (_) @parameter type: (_) @type)
(assignment left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @bind !type right: (_) @value)
(assignment left: (identifier) @bind type: (_) @type)
(assignment left: (attribute object: (identifier) @object attribute: (_) @attribute) !type right: (_) @value)
(assignment left: (attribute object: (identifier) @object attribute: (_) @attribute) type: (_) @type)
(named_expression name: (_) @bind value: (_) @value)
(for_statement left: (_) @bind right: (_) @elements)
(for_in_clause left: (_) @bind right: (_) @elements)
(as_pattern . (_) @entered alias: (as_pattern_target (_) @bind))
(case_pattern (dotted_name . (identifier) @bind .))
(global_statement (identifier) @outer)
(nonlocal_statement (identifier) @outer)

;;; uses
(identifier) @use
(attribute) @member
(call) @call
(decorator [(identifier) (attribute)] @callee)
(keyword_argument name: (_) @skip)
