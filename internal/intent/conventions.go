package intent

import (
	"fmt"
	"go/token"
	"path"
	"strings"
	"unicode"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// A convention is what nearly all of enough names of one sort do.
const (
	enoughNames = 20
	nearlyAll   = 0.95
)

// style is a way to write names. One word in lower case fits several.
type style struct {
	name string
	fits func(string) bool
}

// styles has the narrowest first.
var styles = []style{
	{"snake_case", func(name string) bool { return !has(name, unicode.IsUpper) && !strings.Contains(name, "-") }},
	{"kebab-case", func(name string) bool { return !has(name, unicode.IsUpper) && !strings.Contains(name, "_") }},
	{"camelCase", func(name string) bool { return !token.IsExported(name) && !strings.ContainsAny(name, "_-") }},
	{"PascalCase", func(name string) bool { return token.IsExported(name) && !strings.ContainsAny(name, "_-") }},
	{"UPPER_CASE", func(name string) bool { return !has(name, unicode.IsLower) }},
	{"mixedCaps", func(name string) bool { return !strings.ContainsAny(name, "_-") }},
}

func has(name string, is func(rune) bool) bool { return strings.ContainsFunc(name, is) }

// sort is the names that are expected to look alike.
type sort struct {
	language string
	kind     facts.DeclKind
	capital  bool
}

// sortOf keeps apart what a capital has a meaning for: Go's exported names, and the components among a script's functions.
func sortOf(s graph.Symbol, name string) sort {
	kind := s.Decl().Kind
	telling := s.Source.Facts.Package != 0 && kind != facts.ModuleDecl || kind == facts.Function && s.Source.Language != "python"
	return sort{s.Source.Language, kind, telling && token.IsExported(name)}
}

// conventions counts, for each sort, its names and then those that fit each style.
type conventions map[sort][]int

// chosenName returns the name of a declaration without its marks, or "" if its author had no say in it.
func chosenName(g *graph.Graph, s graph.Symbol) string {
	d, name := s.Decl(), s.Name()
	if d.Kind == facts.ModuleDecl {
		name, _, _ = strings.Cut(path.Base(name), ".")
	}
	if s.Source.Kind != graph.Code || d.Flags&(facts.Anonymous|facts.Local|facts.Replaces) != 0 || strings.HasPrefix(name, "__") ||
		d.Kind == facts.Field || d.Form == facts.Namespace || d.Kind == facts.Method && (s.Parent().Decl().Bases != 0 || s.Parent().Decl().Form == facts.Literal) ||
		s.Source.Facts.Encloser(s.Index) != facts.Module || len(g.Stores(s.Key())) > 0 && d.Kind != facts.Class {
		return ""
	}
	if name = strings.Trim(name, "_$#"); has(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }) {
		return ""
	}
	return name
}

func learnConventions(g *graph.Graph) conventions {
	c := conventions{}
	for _, file := range g.Files() {
		for id := 0; id < len(file.Keys) && file.Kind == graph.Code; id++ {
			s := file.Symbol(facts.DeclID(id))
			name := chosenName(g, s)
			if name == "" {
				continue
			}
			sort := sortOf(s, name)
			if c[sort] == nil {
				c[sort] = make([]int, 1+len(styles))
			}
			c[sort][0]++
			for i, style := range styles {
				if style.fits(name) {
					c[sort][1+i]++
				}
			}
		}
	}
	return c
}

// breach says how a name goes against the convention for its sort, or is empty.
func (c conventions) breach(g *graph.Graph, s graph.Symbol) string {
	name := chosenName(g, s)
	counts := c[sortOf(s, name)]
	if name == "" || counts == nil || counts[0] < enoughNames {
		return ""
	}
	best := 0
	for i := range styles {
		if counts[1+i] > counts[1+best] && (styles[i].name != "mixedCaps" || float64(counts[1+best]) < nearlyAll*float64(counts[0])) {
			best = i
		}
	}
	if float64(counts[1+best]) < nearlyAll*float64(counts[0]) || styles[best].fits(name) {
		return ""
	}
	return fmt.Sprintf("%s is not in %s, as %d of the %d %s names in %s are", name, styles[best].name, counts[1+best], counts[0], s.Decl().Kind, s.Source.Language)
}
