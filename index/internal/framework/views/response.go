package views

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Responses works out what a view returns when it succeeds.
type Responses struct {
	*describe.Reader
	// Special returns the schema of a value that only the framework knows, or nil. It may be nil.
	Special func(x Expr) *endpoint.Schema
}

// Of returns the schema of the last result of a function of which anything is known, or nil.
func (r Responses) Of(function graph.Symbol) *endpoint.Schema { return r.of(function, 3) }

func (r Responses) of(function graph.Symbol, depth int) *endpoint.Schema {
	if depth == 0 || !function.Decl().Kind.Callable() {
		return nil
	}
	for _, id := range slices.Backward(function.Source.Facts.List(function.Decl().Returns)) {
		if schema := r.value(Expr{function.Source, facts.ExprID(id)}, depth); schema != nil {
			return schema
		}
	}
	return nil
}

func (r Responses) value(x Expr, depth int) *endpoint.Schema {
	if x.Source == nil {
		return nil
	}
	x.Source, x.ID = r.Written(x.Source, x.ID)
	if r.Special != nil {
		if schema := r.Special(x); schema != nil {
			return schema
		}
	}
	f := x.Source.Facts
	switch e := &f.Exprs[x.ID]; e.Kind {
	case facts.Dict, facts.List, facts.ListOf:
		return new(r.Value(x.Source, x.ID))
	case facts.Tuple: // with a status
		if parts := f.Parts(e); len(parts) > 1 && !isFailure(Expr{x.Source, facts.ExprID(parts[1])}) {
			return r.value(Expr{x.Source, facts.ExprID(parts[0])}, depth)
		}
	case facts.Call:
		return r.called(x, depth)
	}
	return nil
}

func (r Responses) called(call Expr, depth int) *endpoint.Schema {
	f := call.Source.Facts
	callee := r.Eval(call.Source, f.Exprs[call.ID].Operand())
	switch _, name := callee.Origin(); {
	case callee.Is(link.Function):
		return r.of(callee.Symbol, depth-1)
	case name == "jsonify" && call.Argument(0, "").Source == nil:
		object := &endpoint.Schema{Type: endpoint.Object}
		for _, arg := range f.Parts(&f.Exprs[call.ID]) {
			if x := &f.Exprs[arg]; x.Kind == facts.Keyword {
				object.Add(endpoint.Field{Name: f.Name(facts.NameID(x.A)), Required: true, Schema: r.Value(call.Source, x.Operand()), Evidence: endpoint.Observed})
			}
		}
		return object
	case name == "jsonify", name == "make_response", name == "JsonResponse", name == "Response":
		if !isFailure(call.Argument(1, "status")) {
			return r.value(call.Argument(0, "data"), depth)
		}
	}
	return nil
}

// isFailure reports whether a status is written as that of an error.
func isFailure(status Expr) bool {
	if status.Source == nil {
		return false
	}
	f := status.Source.Facts
	digits, _, _ := strings.Cut(strings.TrimPrefix(cmp.Or(f.Literal(status.ID), f.Name(f.NameOf(status.ID))), "HTTP_"), "_")
	code, _ := strconv.Atoi(digits)
	return code >= 400
}
