package nest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/replay"
)

var optionalPart = regexp.MustCompile(`\{([^{}?]*)\}`)

// pathOf returns a path with the parts that it may leave out, and with its parameters in braces.
func pathOf(v replay.Value) string {
	return replay.Colons(optionalPart.ReplaceAllString(replay.Text(v), "$1"))
}

// pathsOf returns those of a decorator, which may have one, several or none.
func pathsOf(v replay.Value) (paths []string) {
	for _, path := range each(v) {
		paths = append(paths, pathOf(path))
	}
	if len(paths) == 0 {
		return []string{""}
	}
	return paths
}

// pattern picks out routes, for middleware or to leave them out of something.
type pattern struct {
	method string // empty for all
	path   *regexp.Regexp
}

var patternPart = regexp.MustCompile(`/\{\*\w*\}|\(\.\*\)|\*\w*|:\w+(?:\([^()]*\))?\??|[^{}]`)

// compile returns what matches the paths of routes, and with below also those under them.
func compile(path string, below bool) *regexp.Regexp {
	expression := "^"
	for _, part := range patternPart.FindAllString(replay.JoinTrimmed("", "/"+strings.TrimPrefix(path, "/")), -1) {
		switch {
		case strings.HasPrefix(part, "/{"):
			expression += "(/.*)?"
		case part == "(.*)", part[0] == '*':
			expression += ".*"
		case part[0] == ':':
			expression += "[^/]+"
		default:
			expression += regexp.QuoteMeta(strings.ToValidUTF8(part, ""))
		}
	}
	if below {
		expression += "(/.*)?"
	}
	return regexp.MustCompile(expression + "/?$")
}

// patternOf reads a path, or an object with a path and a method.
func (a *application) patternOf(v replay.Value) pattern {
	if path, ok := v.(string); ok {
		return pattern{path: compile(path, false)}
	}
	path := replay.Text(a.Option(v, "path"))
	if version, ok := a.Option(v, "version").(string); ok && a.versioned {
		path = replay.Join("/"+a.versionPrefix+version, path)
	}
	method := strings.TrimPrefix(externalName(a.Option(v, "method")), "RequestMethod.")
	return pattern{strings.TrimPrefix(method, "ALL"), compile(path, false)}
}

func (a *application) patternsOf(values ...replay.Value) (patterns []pattern) {
	for _, v := range each(values...) {
		patterns = append(patterns, a.patternOf(v))
	}
	return patterns
}

func anyMatches(patterns []pattern, method, path string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool {
		return (p.method == "" || p.method == method || method == "ANY") && (p.path.MatchString(path) || path == "" && p.path.MatchString("/"))
	})
}
