; SQL that is put together with an f-string, % or format() in the call that runs it
((call
   function: [(identifier) @_run (attribute attribute: (identifier) @_run)]
   arguments: (argument_list
     . (comment)*
     . [(string (interpolation))
        (concatenated_string (string (interpolation)))
        (binary_operator left: [(string) (concatenated_string)] operator: "%")
        (call function: (attribute object: [(string) (concatenated_string)] attribute: (identifier) @_format))] @_sql)) @match
  (#any-of? @_run "execute" "executemany" "executescript" "exec_driver_sql" "raw" "text" "RawSQL")
  (#eq? @_format "format")
  (#match? @_sql "(?is)^\\w*[\"'\\s(]+(select\\s.*\\bfrom|insert\\s+into|update\\s.*\\bset|delete\\s+from)\\b"))
