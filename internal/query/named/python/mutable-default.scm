; Parameters whose default is a list, dictionary or set that all calls share
(default_parameter value: [(list) (dictionary) (set)]) @match
(typed_default_parameter value: [(list) (dictionary) (set)]) @match
