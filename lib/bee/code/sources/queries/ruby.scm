;;; declarations
(module name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @namespace
(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @class
(assignment
  left: (constant) @name
  right: (call receiver: (constant) @_maker method: (identifier) @_new block: (_)? @body)
  (#any-of? @_maker "Struct" "Class" "Data") (#any-of? @_new "new" "define")) @class
(method name: (_) @name (#eq? @name "initialize")) @constructor
(method name: (_) @name) @function
(singleton_method name: (_) @name) @method
(alias name: (_) @name) @method
(call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name) block: (_)? @body
  (#any-of? @_macro "alias_method" "define_method" "scope")) @method
(call !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)
  (#match? @_macro "^[cm]?attr_(reader|writer|accessor)$")) @property
(assignment left: (constant) @name) @constant

;;; bindings
[(block) (do_block) (lambda)] @scope
(call !receiver method: (identifier) @_loader arguments: (argument_list (string . (string_content) @module .) .)
  (#any-of? @_loader "require" "require_relative" "load" "autoload"))
[(method_parameters (identifier) @parameter) (block_parameters (identifier) @parameter) (lambda_parameters (identifier) @parameter)]
[(optional_parameter name: (_) @parameter) (keyword_parameter name: (_) @parameter) (splat_parameter name: (_) @parameter)
 (hash_splat_parameter name: (_) @parameter) (block_parameter name: (_) @parameter) (destructured_parameter) @parameter]
(assignment left: (identifier) @bind)
(operator_assignment left: (identifier) @bind)
(left_assignment_list (identifier) @bind)
(exception_variable (identifier) @bind)
(for pattern: (identifier) @bind)

;;; uses
[(constant) (simple_symbol)] @use
; Any name that is no variable is a call.
(identifier) @invoked
(call method: (_) @callee)
(block_argument (simple_symbol) @callee)
(call receiver: [(constant) (scope_resolution)] @callee method: (identifier) @_new (#eq? @_new "new"))
(assignment left: (call method: (_) @setter))
(operator_assignment left: (call method: (_) @setter))
(setter name: (_) @skip)
