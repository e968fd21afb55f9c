; Branches for err != nil that call nothing, do not use the error, and are empty, go on, or return nil for it
((if_statement
   condition: (binary_expression left: (identifier) @_error operator: "!=" right: (nil))
   consequence: [(block "{" . (comment)* . "}")
                 (block (continue_statement))
                 (block (return_statement (expression_list (_) (nil) .)))] @_body
   !alternative) @match
  (#match? @_error "^err$|Err$")
  (#not-has-descendant? @_body call_expression)
  (#not-mentions? @_body @_error))
