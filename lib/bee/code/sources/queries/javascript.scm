;;; declarations
(field_definition property: (_) @name value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @method
(field_definition property: (_) @name) @field

;;; bindings
(class_heritage (_) @base)
(formal_parameters (_) @parameter)
(field_definition property: (_) @bind value: (_) @value)
