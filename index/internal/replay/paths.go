package replay

import (
	"regexp"
	"strings"
)

// Join puts one slash between a prefix and a path, and keeps the path's last.
func Join(prefix, path string) string {
	if path == "" {
		return prefix
	}
	// What is unknown may bring its own slash.
	if !strings.HasPrefix(path, Hole) {
		path = "/" + strings.TrimPrefix(path, "/")
	}
	return concatenate(strings.TrimSuffix(prefix, "/"), path)
}

// JoinTrimmed is Join for a framework to which a last slash makes no difference.
func JoinTrimmed(prefix, path string) string { return strings.TrimSuffix(Join(prefix, path), "/") }

var (
	colonParameter = regexp.MustCompile(`:(\w+)(\((?:[^()]|\([^()]*\))*\)|\{(?:[^{}]|\{[^{}]*\})*\})?[?*+]?`)
	wildcard       = regexp.MustCompile(`\*(\w*)|\(\.\*\)`)
)

// Colons rewrites the parameters of a path such as "/:id(\\d+)/*rest" as "{name}".
// A catch-all without a name is "{*}".
func Colons(path string) string {
	path = colonParameter.ReplaceAllString(path, "{$1}")
	return wildcard.ReplaceAllStringFunc(path, func(match string) string {
		if len(match) > 1 && match[0] == '*' {
			return "{" + match[1:] + "}"
		}
		return "{*}"
	})
}

// Scope is the paths that some middleware covers. The zero Scope is all.
type Scope struct {
	// Path may have parameters, which stand for any one segment.
	Path string
	// Exact leaves out what is below the path.
	Exact bool
	// Method is empty for all.
	Method string
}

func (s Scope) covers(method, path string) bool {
	split := func(path string) []string { return strings.FieldsFunc(path, func(r rune) bool { return r == '/' }) }
	wanted, segments := split(s.Path), split(path)
	if len(segments) < len(wanted) || s.Exact && len(segments) > len(wanted) || s.Method != "" && s.Method != method && method != "ANY" {
		return false
	}
	for i, segment := range wanted {
		if segment != segments[i] && (!strings.HasPrefix(segment, "{") || segment == Hole) {
			return false
		}
	}
	return true
}
