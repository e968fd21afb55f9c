; Async callbacks that await inside forEach, which does not wait for them
((call_expression
   function: (member_expression property: (property_identifier) @match)
   arguments: (arguments . [(arrow_function "async") (function_expression "async")] @_callback))
  (#eq? @match "forEach")
  (#has-descendant? @_callback await_expression))
