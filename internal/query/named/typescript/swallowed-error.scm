; Catch clauses and .catch() callbacks that call nothing, throw nothing and do not use the error
((catch_clause !parameter body: (_) @_body) @match
  (#not-has-descendant? @_body call_expression new_expression throw_statement))

((catch_clause parameter: (identifier) @_error body: (_) @_body) @match
  (#not-has-descendant? @_body call_expression new_expression throw_statement)
  (#not-mentions? @_body @_error))

((call_expression
   function: (member_expression property: (property_identifier) @match)
   arguments: (arguments
     . (arrow_function
         [parameter: (identifier) @_error
          parameters: (formal_parameters . (_ pattern: (identifier) @_error)? .)]
         body: [(statement_block) (null) (undefined) (true) (false) (array) (parenthesized_expression)] @_body)))
  (#eq? @match "catch")
  (#not-has-descendant? @_body call_expression new_expression throw_statement)
  (#not-mentions? @_body @_error))
