package link

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// overloadFor returns a function as the first of its signatures that a call
// fits, by the number of its arguments and by which of them are functions.
func (e *Evaluator) overloadFor(function *Value, source *graph.Source, site facts.ExprID) *Value {
	if !function.Has(Overloaded) {
		return function
	}
	e.askAbout(askParams, function.Symbol)
	for _, id := range function.Symbol.Source.Facts.List(function.Symbol.Decl().Overloads) {
		signature := *function
		signature.Symbol, signature.Traits = function.Symbol.Source.Symbol(facts.DeclID(id)), function.Traits&^Overloaded
		if e.fits(&signature, source, site) {
			return New(signature)
		}
	}
	return function
}

func (e *Evaluator) fits(signature *Value, source *graph.Source, site facts.ExprID) bool {
	e.askAbout(askParams, signature.Symbol)
	f, params := source.Facts, signature.Symbol.Params()
	args := f.Parts(&f.Exprs[site])
	least, most := 0, len(params)
	for i, p := range params {
		if p.Required() {
			least++
		} else if rest := e.params(signature.Symbol).Arg(i); p.Kind == facts.Rest && rest.Is(Tuple) {
			least, most = least+len(rest.Args), i+len(rest.Args)
		} else if p.Kind == facts.Rest {
			most = len(args)
		}
	}
	if len(args) < least || len(args) > most {
		return false
	}
	for i, id := range args {
		x := &f.Exprs[id]
		isText, isFunction := x.Kind == facts.String || x.Kind == facts.Template, x.Kind == facts.Lambda || x.Kind == facts.Name && x.A == 0
		if !isText && !isFunction {
			continue
		}
		expected, callable := e.Expected(signature, i, nil), false
		for alternative := range expected.Alternatives {
			callable = callable || e.signature(alternative) != nil
		}
		if expected != nil && callable != isFunction && (isFunction || !expected.Is(Union)) {
			return false
		}
	}
	return true
}
