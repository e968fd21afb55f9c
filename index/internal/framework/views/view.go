// Package views knows what Python's web frameworks share: a view is a function
// or a class, under decorators, and a class is run through its library's hooks.
package views

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// View is what lies under the wrappers of something that serves a path.
type View struct {
	Function graph.Symbol
	// Class is of the workspace or external, and Made is the call of its as_view.
	Class *link.Value
	Made  *replay.Call
	// Decorators also has those that are applied by calling them.
	Decorators []Expr
}

// Exists reports whether anything is known of v.
func (v View) Exists() bool { return v.Function.Exists() || v.Class != nil }

// maxWrappers bounds those around one view.
const maxWrappers = 12

// Of returns the view that a value is or wraps.
func Of(v replay.Value) View { return unwrap(v, maxWrappers) }

func unwrap(v replay.Value, depth int) View {
	if function := replay.FunctionOf(v); function.Exists() {
		return View{Function: function, Decorators: Decorators(function)}
	}
	if class, ok := v.(*link.Value); ok && class.Is(link.Class) {
		return View{Class: class}
	}
	made := replay.Making(v)
	if made == nil || depth == 0 {
		return View{}
	}
	if receiver, name := made.Method(); name == "as_view" {
		class, _ := receiver.(*link.Value)
		return View{Class: class, Made: made}
	}
	returned := unwrap(replay.Returned(v), depth-1)
	if returned.Made != nil {
		return returned
	}
	if site := SiteOf(made); site.Source != nil {
		if inner := unwrap(made.Arg(0, ""), depth-1); inner.Function.Exists() || inner.Made != nil {
			inner.Decorators = append(inner.Decorators, Expr{site.Source, site.Source.Facts.Exprs[site.ID].Operand()})
			return inner
		}
	}
	return returned
}

// Decorators returns those of a function or class.
func Decorators(s graph.Symbol) (all []Expr) {
	for _, id := range s.Source.Facts.List(s.Decl().Decorators) {
		all = append(all, Expr{s.Source, facts.ExprID(id)})
	}
	return all
}

// Decorator returns the first of some decorators that has a name in a library, or none.
func Decorator(e *link.Evaluator, decorators []Expr, library, name string) Expr {
	for _, x := range decorators {
		if from, called := e.DecoratorHead(x.Source, x.ID).Origin(); from == library && called == name {
			return x
		}
	}
	return Expr{}
}

// Verbs returns the methods of HTTP in a list. One that is unknown is ANY.
func Verbs(list replay.Value) (verbs []string) {
	for _, item := range replay.Items(list) {
		verb, ok := item.(string)
		if verb = strings.ToUpper(verb); !ok || strings.Contains(verb, replay.Hole) {
			verb = "ANY"
		}
		if !slices.Contains(verbs, verb) {
			verbs = append(verbs, verb)
		}
	}
	return verbs
}

// Route is one method of a view, with what runs for it.
type Route struct {
	Verb    string
	Handler graph.Key
	Before  []graph.Key
}
