; What JavaScript and TypeScript share.

;;; declarations
(class_declaration name: (_) @name) @class
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(export_statement "default" @name value: [(function_expression !name body: (_) @body) (generator_function !name body: (_) @body) (arrow_function body: (_) @body)]) @function
(export_statement "default" @name value: (class !name body: (_) @body)) @class
(assignment_expression
  left: (member_expression) @_exports
  right: (object [
    (method_definition name: (_) @name)
    (pair key: (_) @name value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)])] @function)
  (#eq? @_exports "module.exports"))
(assignment_expression
  left: (member_expression) @_exports
  right: (function_expression name: (_) @name) @function
  (#eq? @_exports "module.exports"))
(assignment_expression
  left: (member_expression) @_exports
  right: (class name: (_) @name) @class
  (#eq? @_exports "module.exports"))
(class_body (method_definition name: (_) @name (#eq? @name "constructor")) @constructor)
(method_definition ["get" "set"] name: (_) @name) @property
(method_definition name: (_) @name) @method
(pair key: [(property_identifier) (string)] @name value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @method
(variable_declarator
  name: (identifier) @name
  value: [(function_expression body: (_) @body) (generator_function body: (_) @body) (arrow_function body: (_) @body)]) @function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]
  (#any-of? @_exports "exports" "module.exports")) @function
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: (class body: (_) @body)
  (#any-of? @_exports "exports" "module.exports")) @class
(program (expression_statement (assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(number) (string) (object) (array) (call_expression) (new_expression)] @_value
  (#any-of? @_exports "exports" "module.exports")
  (#not-match? @_value "^require\\(")) @variable))
(program (expression_statement (assignment_expression
  left: (member_expression
    object: [(identifier) @owner (member_expression object: (identifier) @owner)]
    property: (_) @name (#not-eq? @name "exports"))
  right: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @method))
(program [(lexical_declaration (variable_declarator name: (identifier) @name) @variable)
  (variable_declaration (variable_declarator name: (identifier) @name) @variable)]
  (#not-match? @variable "^[\\w$]+\\s*=\\s*require\\("))
(program [(lexical_declaration (variable_declarator name: [(object_pattern) (array_pattern)] @pattern value: (_) @_value) @variable)
  (variable_declaration (variable_declarator name: [(object_pattern) (array_pattern)] @pattern value: (_) @_value) @variable)]
  (#not-match? @_value "^(require|await import)\\("))
(export_statement [
  (lexical_declaration (variable_declarator name: [(identifier) @name (object_pattern) @pattern (array_pattern) @pattern]) @variable)
  (variable_declaration (variable_declarator name: [(identifier) @name (object_pattern) @pattern (array_pattern) @pattern]) @variable)])

;;; bindings
[(arrow_function) (function_expression) (generator_function)] @scope
[(return_statement (object) @shape) (arrow_function body: (parenthesized_expression (object) @shape))]
(return_statement (object (shorthand_property_identifier) @shorthand))
(arrow_function body: (expression) @result)
[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @block
[(import_statement) (export_statement)] @import
(call_expression function: [(import) (identifier)] @_loader arguments: (arguments . (string))
  (#any-of? @_loader "import" "require")) @import
(assignment_expression left: (member_expression) @_exports (#match? @_exports "^(module\\.)?exports\\b")) @import
(return_statement (_) @result)
(arrow_function parameter: (_) @parameter)
(function_expression name: (_) @parameter)
(variable_declarator name: (_) @bind value: (_) @value)
(variable_declarator name: (_) @bind !value)
(for_in_statement left: (_) @bind right: (_) @elements)
(catch_clause parameter: (_) @bind)
(assignment_expression left: (identifier) @assigned right: (_) @value)
(assignment_expression left: (member_expression object: (this) @object property: (_) @attribute) right: (_) @value)

;;; uses
[(identifier) (shorthand_property_identifier)] @use
(member_expression) @member
[(call_expression) (new_expression)] @call
(decorator [(identifier) (member_expression)] @callee)
