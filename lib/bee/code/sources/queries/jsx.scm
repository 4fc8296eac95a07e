;;; uses
(jsx_opening_element name: (_) @callee (#match? @callee "^[A-Z]|\\."))
(jsx_self_closing_element name: (_) @callee (#match? @callee "^[A-Z]|\\."))
(jsx_opening_element name: (identifier) @skip (#match? @skip "^[a-z]"))
(jsx_self_closing_element name: (identifier) @skip (#match? @skip "^[a-z]"))
(jsx_closing_element name: [(identifier) @skip (member_expression object: (_) @skip property: (_) @skip)])
