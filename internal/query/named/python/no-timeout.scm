; Calls of requests without a timeout, which may wait for ever
((call
   function: (attribute object: (identifier) @_module attribute: (identifier) @_verb)
   arguments: (argument_list . (_)) @_arguments) @match
  (#eq? @_module "requests")
  (#any-of? @_verb "get" "post" "put" "patch" "delete" "head" "options" "request")
  (#not-mentions? @_arguments "timeout" "**"))
