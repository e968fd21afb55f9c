; Defers in a loop, which run only when the function returns
(for_statement
  body: (block
    [(defer_statement) @match
     (if_statement consequence: (block (defer_statement) @match))]))
