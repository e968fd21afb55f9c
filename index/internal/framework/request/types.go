package request

import (
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// TypeArguments returns those of the call that registers the route, and those of the handler's request.
func (t *Trace) TypeArguments() (lists [][]endpoint.Schema) {
	add := func(source *graph.Source, id facts.ExprID) {
		f := source.Facts
		if x := &f.Exprs[id]; x.Kind == facts.Index && f.Exprs[x.A].Kind == facts.Tuple && !t.Resolve(source, x.Operand()).Decl.Exists() {
			var types []endpoint.Schema
			for _, argument := range f.Parts(&f.Exprs[x.A]) {
				types = append(types, t.Annotated(source, facts.ExprID(argument)))
			}
			lists = append(lists, types)
		}
	}
	if source, site := t.Registration(); source != nil {
		add(source, source.Facts.Exprs[site].Operand())
	}
	if t.Handler.Exists() && len(t.Handler.Params()) > 0 {
		add(t.Handler.Source, t.Handler.Params()[0].Type)
	}
	return lists
}
