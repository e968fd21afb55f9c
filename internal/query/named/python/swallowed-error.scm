; Handlers of any exception that call nothing, raise nothing and do not use it
((except_clause . (comment)* . (block) @_body) @match
  (#not-has-descendant? @_body call raise_statement assert_statement))

((except_clause
   . [(identifier) @_type
      (tuple (identifier) @_type)
      (as_pattern . [(identifier) @_type (tuple (identifier) @_type)] alias: (_) @_error)]
   (block) @_body) @match
  (#any-of? @_type "Exception" "BaseException")
  (#not-has-descendant? @_body call raise_statement assert_statement)
  (#not-mentions? @_body @_error))
