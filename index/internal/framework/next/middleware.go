package next

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/graph"
)

// middleware is the one function that may run before any route of a project.
type middleware struct {
	code     []graph.Key
	matchers []matcher
}

func middlewareOf(p *replay.Program, home string) (m middleware) {
	for _, name := range []string{"middleware", "proxy"} {
		module := firstModule(p.Layout(), path.Join(home, name), ".ts", ".js", ".tsx", ".jsx")
		if module == nil {
			continue
		}
		p.Consult(module.Symbol.Source)
		if m.code = exported(p, module, name); m.code == nil {
			m.code = exported(p, module, "default")
		}
		for _, v := range replay.Flatten([]replay.Value{p.Option(p.Member(module, "config"), "matcher")}) {
			m.matchers = append(m.matchers, newMatcher(replay.Text(cmp.Or(p.Member(v, "source"), v))))
		}
		break
	}
	return m
}

func (m middleware) before(path string) []graph.Key {
	if slices.ContainsFunc(m.matchers, func(m matcher) bool { return m.matches(path) }) {
		return m.code
	}
	return nil
}

// matcher is a pattern of paths. Regular expressions in Go cannot look ahead, so
// an empty group marks each place where something must not follow.
type matcher struct {
	whole  *regexp.Regexp // nil if it is absent or not understood, and then it matches all
	unless []*regexp.Regexp
}

var parameter = regexp.MustCompile(`^/?:\w+`)

func newMatcher(source string) (m matcher) {
	if strings.Contains(source, replay.Hole) {
		return m
	}
	expression := ""
	for source = strings.ReplaceAll(source, `\\`, `\`); source != ""; {
		name := parameter.FindString(source)
		if name == "" && source[0] != '(' {
			expression, source = expression+regexp.QuoteMeta(source[:1]), source[1:]
			continue
		}
		pattern := "[^/]+"
		if source = source[len(name):]; strings.HasPrefix(source, "(") {
			pattern, source = group(source)
			pattern = m.withoutLookaheads(pattern)
		}
		expression += "(?:" + name[:strings.IndexByte(name+":", ':')] + pattern + ")"
		if source != "" && strings.Contains("*+?", source[:1]) {
			expression, source = expression+source[:1], source[1:]
		}
	}
	m.whole, _ = regexp.Compile("^" + strings.TrimSuffix(expression, "/") + "/?$")
	return m
}

// group splits a text after the parenthesis that closes its first.
func group(text string) (whole, rest string) {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return text[:i+1], text[i+1:]
			}
		}
	}
	return text, ""
}

const (
	lookahead = "(?!"
	mark      = "unless"
)

func (m *matcher) withoutLookaheads(pattern string) string {
	start := strings.Index(pattern, lookahead)
	if start < 0 {
		return pattern
	}
	whole, rest := group(pattern[start:])
	unless, _ := regexp.Compile("^(?:" + new(matcher).withoutLookaheads(whole[len(lookahead):]))
	m.unless = append(m.unless, unless)
	return pattern[:start] + "(?P<" + mark + ">)" + m.withoutLookaheads(rest)
}

func (m matcher) matches(path string) bool {
	if m.whole == nil {
		return true
	}
	path = cmp.Or(path, "/")
	found, unless := m.whole.FindStringSubmatchIndex(path), m.unless
	for i, name := range m.whole.SubexpNames() {
		if found == nil || name != mark || len(unless) == 0 {
			continue
		}
		if at := found[2*i]; at >= 0 && unless[0] != nil && unless[0].MatchString(path[at:]) {
			return false
		}
		unless = unless[1:]
	}
	return found != nil
}
