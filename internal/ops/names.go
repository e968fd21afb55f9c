package ops

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// findName finds the declaration whose dotted name, with that of its module, ends in name.
func findName(files []*graph.File, name string) (graph.Symbol, error) {
	// In one file, the whole name is an id. That of a handler may have dots of its own.
	if len(files) == 1 {
		for id := range files[0].Keys {
			if s := files[0].Symbol(facts.DeclID(id)); s.QualifiedName() == name {
				return s, nil
			}
		}
	}
	last, _, _ := strings.Cut(name[strings.LastIndexByte(name, '.')+1:], "#")
	var matches []graph.Symbol
	eachSymbol(files, func(s graph.Symbol) {
		if s.Name() == last && strings.HasSuffix("."+dottedName(s), "."+name) {
			matches = append(matches, s)
		}
	})
	switch len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		var near suggestions
		eachSymbol(files, func(s graph.Symbol) {
			if s.Name() == last {
				near.add(0, s.ID())
			} else {
				near.consider(last, s.Name(), s.ID)
			}
		})
		return graph.Symbol{}, near.notFound("symbol " + name)
	}
	var ids []string
	for _, s := range matches {
		ids = append(ids, s.ID())
	}
	return graph.Symbol{}, ambiguous(name, ids)
}

func eachSymbol(files []*graph.File, visit func(graph.Symbol)) {
	for _, file := range files {
		for id := 1; id < len(file.Keys); id++ {
			if s := file.Symbol(facts.DeclID(id)); !s.Decl().Transparent() && s.Decl().Flags&facts.Overload == 0 {
				visit(s)
			}
		}
	}
}

func dottedName(s graph.Symbol) string {
	module := strings.TrimSuffix(strings.TrimSuffix(s.Source.Path, path.Ext(s.Source.Path)), "/__init__")
	if f := s.Source.Facts; f.Package != 0 {
		module = path.Join(path.Dir(path.Dir(module)), f.Name(f.Package))
	}
	return strings.ReplaceAll(module, "/", ".") + "." + s.QualifiedName()
}

const (
	maxCandidates  = 20
	maxSuggestions = 5
)

var errAmbiguous = errors.New("is ambiguous")

func ambiguous(name string, candidates []string) error {
	list := strings.Join(candidates[:min(len(candidates), maxCandidates)], "\n  ")
	if more := len(candidates) - maxCandidates; more > 0 {
		list += fmt.Sprintf("\n  and %d more", more)
	}
	return fmt.Errorf("%s %w. Name one of:\n  %s", name, errAmbiguous, list)
}

// suggestions collects the names that are near a mistyped one.
type suggestions []suggestion

type suggestion struct {
	distance int
	text     string
}

func (s *suggestions) add(distance int, text string) { *s = append(*s, suggestion{distance, text}) }

func (s *suggestions) consider(typed, name string, text func() string) {
	typed, name = strings.ToLower(typed), strings.ToLower(name)
	limit := 1 + len(typed)/4
	if len(typed) > 3 && strings.Contains(name, typed) {
		s.add(min(len(name)-len(typed), limit+1), text())
	} else if max(len(name)-len(typed), len(typed)-len(name)) <= limit {
		if distance := words.Distance(typed, name); distance <= limit {
			s.add(distance, text())
		}
	}
}

func (s suggestions) notFound(what string) error {
	if len(s) == 0 {
		return fmt.Errorf("there is no %s", what)
	}
	slices.SortStableFunc(s, func(a, b suggestion) int { return cmp.Compare(a.distance, b.distance) })
	var list strings.Builder
	for _, near := range s[:min(len(s), maxSuggestions)] {
		list.WriteString("\n  " + near.text)
	}
	return fmt.Errorf("there is no %s. Did you mean:%s", what, list.String())
}
