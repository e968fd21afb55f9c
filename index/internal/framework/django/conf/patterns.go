package conf

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/index/internal/replay"
)

// Join puts a pattern under a prefix. Django adds nothing between them.
func Join(prefix, path string) string {
	switch {
	case path == "":
		return prefix
	case strings.HasPrefix(path, replay.Hole):
		return strings.TrimSuffix(prefix, replay.Hole) + path
	case prefix == "", strings.HasSuffix(prefix, replay.Hole):
		return prefix + "/" + strings.TrimPrefix(path, "/")
	}
	return prefix + path
}

// Converter matches a part of a route such as <int:id>, with its converter and its name.
var Converter = regexp.MustCompile(`<(?:([^>:]+):)?([^>]+)>`)

// Route returns the path of a pattern with converters.
func Route(pattern string) string {
	if !strings.Contains(pattern, "<") {
		return pattern
	}
	return Converter.ReplaceAllString(pattern, "{$2}")
}

const (
	// maxSpellings bounds the paths of one regular expression.
	maxSpellings = 16
	// unnamed is a part that varies and is given to no parameter.
	unnamed = "{*}"
	// hole stands for what is unknown while an expression is parsed.
	hole = "\uE000"
)

// lookaround matches an assertion, which consumes nothing and which Go does not parse.
var lookaround = regexp.MustCompile(`\(\?<?[=!](?:[^()]|\([^()]*\))*\)`)

// Expression returns the paths of a regular expression, one for each way through its optional parts.
func Expression(pattern string) []string {
	// Strings are as they are written, and no path has a backslash of its own.
	pattern = strings.NewReplacer(`\\`, `\`, `\Z`, "$", replay.Hole, hole).Replace(pattern)
	parsed, err := syntax.Parse(lookaround.ReplaceAllString(pattern, ""), syntax.Perl)
	if err != nil {
		return []string{replay.Hole}
	}
	paths := spell(parsed)
	for i, path := range paths {
		paths[i] = strings.ReplaceAll(path, hole, replay.Hole)
	}
	return paths
}

func spell(re *syntax.Regexp) (paths []string) {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginText, syntax.OpEndText, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpWordBoundary:
		return []string{""}
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return []string{strings.ToLower(string(re.Rune))}
		}
		return []string{string(re.Rune)}
	case syntax.OpAnyCharNotNL:
		return []string{"."} // one that was meant to be escaped
	case syntax.OpCapture:
		if re.Name == "" {
			return spellUnnamed(re)
		}
		return []string{"{" + re.Name + "}"}
	case syntax.OpQuest:
		if paths = spell(re.Sub[0]); paths[0] != "/" {
			paths = append(paths, "")
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			paths = append(paths, spell(sub)...)
		}
	case syntax.OpConcat:
		paths = []string{""}
		for _, sub := range re.Sub {
			paths = combine(paths, spell(sub))
		}
	}
	if len(paths) == 0 || len(paths) > maxSpellings {
		return []string{unnamed}
	}
	return paths
}

// spellUnnamed numbers a group without a name, unless it only holds named ones.
func spellUnnamed(group *syntax.Regexp) []string {
	if slices.ContainsFunc(group.CapNames(), func(name string) bool { return name != "" }) {
		return spell(group.Sub[0])
	}
	return []string{"{arg" + strconv.Itoa(group.Cap) + "}"}
}

func combine(heads, tails []string) (paths []string) {
	if len(heads)*len(tails) > maxSpellings {
		tails = []string{unnamed}
	}
	for _, head := range heads {
		for _, tail := range tails {
			if strings.HasSuffix(head, unnamed) {
				tail = strings.TrimPrefix(tail, unnamed)
			}
			paths = append(paths, head+tail)
		}
	}
	return paths
}
