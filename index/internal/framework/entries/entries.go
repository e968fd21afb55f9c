// Package entries finds the ways into a program other than its routes: scheduled
// jobs, the tasks of queues, and commands. Each library takes only a few lines, so they share a package.
package entries

import (
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// named returns an entry point that the call at a site registers.
func named(kind graph.EntryKind, framework, name string, site facts.ExprID) graph.EntryPoint {
	return graph.EntryPoint{Kind: kind, Framework: framework, Name: name, Site: site}
}

// text returns the string that an expression is written as, or names, and otherwise "".
func text(l *link.FileLinker, id facts.ExprID) string {
	if id == 0 {
		return ""
	}
	source, written := l.Written(l.Source, id)
	if source.Facts.Exprs[written].Kind != facts.String {
		return ""
	}
	return source.Facts.Literal(written)
}

// option returns the text of an argument of a decorator, which need not be a call.
func option(l *link.FileLinker, decorator facts.ExprID, position int, keyword string) string {
	if f := l.Source.Facts; f.Exprs[decorator].Kind == facts.Call {
		return text(l, f.Argument(decorator, position, keyword))
	}
	return ""
}

// origin returns the library and the name of a value's external class, which may be a base of its own.
func origin(e *link.Evaluator, v *link.Value) (library, name string) {
	for alternative := range v.Alternatives {
		if library, name = alternative.Origin(); library != "" {
			return library, name
		}
		for _, base := range e.Lineage(alternative) {
			if base.Is(link.Foreign) && !base.Has(link.Decorates) {
				return base.Origin()
			}
		}
	}
	return "", ""
}

// calleeOf returns the library and the name of an external function or method.
func calleeOf(e *link.Evaluator, callee *link.Value) (library, name string) {
	if callee.Is(link.Method) {
		library, _ = origin(e, callee.Of)
		return library, callee.Text
	}
	return callee.Origin()
}

// firstWord returns the name of a command from its line of usage.
func firstWord(usage string) string {
	word, _, _ := strings.Cut(usage, " ")
	return word
}

func only(id facts.ExprID) []facts.ExprID { return []facts.ExprID{id} }
