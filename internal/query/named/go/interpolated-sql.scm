; SQL that is put together with fmt.Sprintf in the call that runs it
((call_expression
   function: (selector_expression field: (field_identifier) @match)
   arguments: (argument_list
     (call_expression function: (selector_expression) @_format arguments: (argument_list . (_) @_sql))))
  (#match? @match "^((Query|QueryRow|Exec|Prepare)(x|Context)?|Raw|SQL|Get|Select)$")
  (#eq? @_format "fmt.Sprintf")
  (#match? @_sql "(?is)^[\"`][\\s(]*(select\\s.*\\bfrom|insert\\s+into|update\\s.*\\bset|delete\\s+from)\\b"))
