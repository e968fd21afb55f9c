package walk

import "regexp"

// Past these lengths a string is prose or data, and is not kept in the facts.
const (
	longestConstant = 200
	longestQuery    = 32_000
)

var clause = regexp.MustCompile(`(?i)^([\s(),]|\\n?)*(--|/\*|(select|insert|update|delete|with|from|where|join|left|inner|and|order|group|set|values|case|\w+\.\w+)\s)`)

// Keeps reports whether a string may be a name, a path or a part of a query.
func Keeps(text []byte) bool {
	return len(text) <= longestConstant || len(text) <= longestQuery && clause.Match(text[:longestConstant])
}
