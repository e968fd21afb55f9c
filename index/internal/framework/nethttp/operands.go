package nethttp

import (
	"slices"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/structtags"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Operand is an expression as one chain of calls from a route gets to it.
// A helper that takes anything is so read with what each caller gives it.
type Operand struct {
	r      *describe.Reader
	source *graph.Source
	id     facts.ExprID
	// caller is the call of the function that it is in, if that is known.
	caller *Operand
}

// The bounds of a chain of helpers, and of the names that stand for one value.
const (
	deepestHelper = 3
	longestAlias  = 16
)

// Calls returns a call once for each way in which the route gets to it, the handler's first.
func Calls(r *describe.Reader, c link.Call) []Operand {
	code := r.Code()
	var ways func(o Operand, depth int) []Operand
	ways = func(o Operand, depth int) (all []Operand) {
		function := o.function().Key()
		if function == r.Route.Handler || slices.Contains(r.Route.Before, function) || depth == deepestHelper {
			return []Operand{o}
		}
		for _, user := range code {
			for _, use := range r.Graph.UsesBy(user.Key()) {
				if use.To == function && use.Kind == graph.Calls && user.Source.Facts.IsCall(use.Site) {
					for _, caller := range ways(Operand{r: r, source: user.Source, id: use.Site}, depth+1) {
						all = append(all, Operand{r, o.source, o.id, &caller})
					}
				}
			}
		}
		if all == nil {
			return []Operand{o}
		}
		return all
	}
	return ways(Operand{r: r, source: c.Source, id: c.Site}, 0)
}

func (o Operand) expr() *facts.Expr { return &o.source.Facts.Exprs[o.id] }

// function returns the module for an operand that is absent.
func (o Operand) function() graph.Symbol {
	if o.id == 0 {
		return o.source.Symbol(facts.Module)
	}
	return o.source.Symbol(o.source.Facts.Owner(o.id))
}

func (o Operand) at(id facts.ExprID) Operand {
	o.id = id
	return o
}

// Name returns that of a variable, a member or a callee.
func (o Operand) Name() string { return o.source.Facts.Name(o.source.Facts.NameOf(o.id)) }

// Arg returns an argument of a call.
func (o Operand) Arg(position int) Operand {
	if o.expr().Kind != facts.Call {
		return o.at(0)
	}
	return o.at(o.source.Facts.Argument(o.id, position, ""))
}

// receiver returns what a member is of, or what a method is called on.
func (o Operand) receiver() Operand {
	if o.expr().Kind == facts.Call {
		o = o.at(o.expr().Operand())
	}
	if o.expr().Kind != facts.Member {
		return o.at(0)
	}
	return o.at(o.expr().Operand())
}

// previous returns what a variable or parameter was given, if that is known.
func (o Operand) previous() (Operand, bool) {
	f, x := o.source.Facts, o.expr()
	switch {
	case x.Kind == facts.Unpack && x.A == 0:
		return o.at(x.Operand()), true
	case x.Kind != facts.Name:
		return o, false
	}
	d := &f.Defs[x.Def()]
	switch given := o.caller != nil && f.Stmts[d.Stmt].Owner == o.function().Index; {
	case given && d.Kind == facts.Parameter:
		return o.caller.Arg(int(d.Of)), true
	case given && d.Kind == facts.Receiver:
		return o.caller.receiver(), true
	}
	return o.at(d.Value), (d.Kind == facts.Assigned || d.Kind == facts.Reassigned) && d.Value != 0
}

// Origin returns where a value comes from.
func (o Operand) Origin() Operand {
	for range longestAlias {
		if previous, ok := o.previous(); ok {
			o = previous
		}
	}
	return o
}

// Text returns the string that it is, or "".
func (o Operand) Text() string {
	o = o.Origin()
	return o.r.Text(o.source, o.id)
}

// Type returns the first type on the way to its origin that says more than "any".
func (o Operand) Type() *link.Value {
	for ok, steps := true, 0; ok && steps < longestAlias; steps++ {
		switch v := o.r.Eval(o.source, o.id); {
		case v.Is(link.TypeVar) && o.caller != nil:
			if given := (link.Call{Evaluator: o.r.Evaluator, Source: o.caller.source, Site: o.caller.id}).TypeArg(0); given != nil {
				return given
			}
		case v.Is(link.Tuple):
			return v.Arg(0)
		case v != nil && (!v.Is(link.Instance) || v.Symbol.Decl().Form != facts.Interface):
			return v
		}
		o, ok = o.previous()
	}
	return nil
}

var encoding = structtags.Codec{Key: "json"}

// schema returns that of its type, with what literals put in the parts that the type leaves open.
func (o Operand) schema(depth int) endpoint.Schema {
	t := o.Type()
	schema := encoding.Schema(o.r, t)
	if o = o.Origin(); depth == longestAlias || o.expr().Kind != facts.Call {
		return schema
	}
	f, x := o.source.Facts, o.expr()
	if callee := o.r.Eval(o.source, x.Operand()); callee.Is(link.Function) && isOpen(schema) {
		if returns := callee.Symbol.Source.Facts.List(callee.Symbol.Decl().Returns); len(returns) == 1 {
			if inner := (Operand{o.r, callee.Symbol.Source, facts.ExprID(returns[0]), &o}).schema(depth + 1); inner.Type != endpoint.Unknown {
				return inner
			}
		}
	}
	for _, id := range f.Parts(x) {
		part := o.at(facts.ExprID(id))
		switch value := part.at(part.expr().Operand()); part.expr().Kind {
		case facts.Pair:
			if key := o.at(facts.ExprID(part.expr().A)).Text(); key != "" {
				schema.Type = endpoint.Object
				schema.Add(endpoint.Field{Name: key, Required: true, Schema: value.schema(depth + 1), Evidence: endpoint.Observed})
			}
		case facts.Keyword:
			if decl := o.r.Member(t, part.Name()).Decl; decl.Exists() {
				if field := schema.Field(encoding.Name(decl)); field != nil && isOpen(field.Schema) {
					if given := value.schema(depth + 1); given.Type != endpoint.Unknown {
						field.Schema = given
					}
				}
			}
		}
	}
	return schema
}

// isOpen reports whether a schema is unknown, a map, or has a field that is unknown.
func isOpen(s endpoint.Schema) bool {
	return s.Type == endpoint.Unknown || s.Type == endpoint.Object && len(s.Fields) == 0 ||
		slices.ContainsFunc(s.Fields, func(f endpoint.Field) bool { return f.Schema.Type == endpoint.Unknown })
}
