; SQL that is put together with a template string in the call that runs it
((call_expression
   function: [(member_expression property: (property_identifier) @match)
              (await_expression (member_expression property: (property_identifier) @match))]
   arguments: (arguments . (comment)* . (template_string (template_substitution)) @_sql))
  (#any-of? @match "query" "execute" "exec" "raw" "prepare" "unsafe" "$queryRawUnsafe" "$executeRawUnsafe")
  (#match? @_sql "(?is)^`[\\s(]*(select\\s.*\\bfrom|insert\\s+into|update\\s.*\\bset|delete\\s+from)\\b"))
