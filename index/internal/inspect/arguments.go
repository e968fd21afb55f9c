package inspect

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// argument follows a value into what is called with it. Arg is the value, or its keyword.
func (o *onward) argument(call, arg facts.ExprID) {
	x := &o.f.Exprs[call]
	args := o.f.Parts(x)
	position, keyword := slices.Index(args, int32(arg)), ""
	if o.f.Exprs[arg].Kind == facts.Keyword {
		position, keyword = -1, o.f.Name(o.f.NameOf(arg))
	} else if slices.ContainsFunc(args[:position], func(id int32) bool { return o.f.Exprs[id].Kind == facts.Spread }) {
		return
	}
	callee := o.Eval(o.source, x.Operand())
	switch {
	case x.Flags&facts.Fields != 0:
		o.field(x.Operand(), keyword)
	case position > 0 && callee.Is(link.External) && callee.Text == o.Append:
		o.declared(o.Value(o.source, facts.ExprID(args[0])).Map(shape.Shape.Element))
	case callee.Is(link.Class):
		o.constructed(callee, position, keyword)
	case callee.Is(link.Function):
		o.parameter(callee, position, keyword)
	default:
		op, known := o.Needs(link.Call{Evaluator: o.Evaluator, Source: o.source, Site: call, Callee: soleCallee(callee)}, position)
		use := shape.Use{Op: op}
		if op == shape.Compute && len(args) == 2 && o.f.Exprs[x.B].Kind == facts.Form {
			use.Peer = o.Value(o.source, facts.ExprID(args[1-position]))
		}
		if op == shape.Iterate && o.Pointers {
			use.Count = len(o.consumers.Operations[call])
		}
		if op != 0 {
			o.use(o.id, use)
		} else if !known {
			o.add(shape.Destination{Way: shape.Escapes, Site: o.id})
		}
	}
}

func soleCallee(callee *link.Value) *link.Value {
	if callee.Is(link.Union) {
		return nil
	}
	return callee
}

// field follows a value into a literal of a class, or into an item of one of a container.
func (o *onward) field(class facts.ExprID, key string) {
	whole := o.AsType(o.Eval(o.source, class))
	switch s := o.Member(whole, key).Decl; {
	case whole.Is(link.Instance) && s.Exists():
		o.kept(s)
	case whole.Is(link.Collection):
		o.declared(o.Type(o.source, class).Map(shape.Shape.Element))
	}
}

func (o *onward) constructed(class *link.Value, position int, keyword string) {
	if initialiser := o.Initialiser(class); initialiser != nil {
		o.parameter(initialiser, position, keyword)
		return
	}
	if o.Pointers { // a conversion
		if o.IsContract(class.Symbol) {
			o.declared(o.instance(class))
		}
		return
	}
	fields, _, _ := o.Constructor(class.Symbol)
	for i, field := range fields {
		if field.Keyword != keyword && (i != position || field.KeywordOnly) {
			continue
		}
		if held := o.Held(field.Symbol); o.Converts(field.Symbol) && len(held) == 1 && held.Has(shape.List, shape.Set, shape.Tuple) {
			o.use(o.id, shape.Use{Op: shape.Iterate}) // it is copied item by item
		} else {
			o.kept(field.Symbol)
		}
		return
	}
	o.add(shape.Destination{Way: shape.Escapes, Site: o.id})
}

func (o *onward) parameter(callee *link.Value, position int, keyword string) {
	s := callee.Symbol
	index := parameterFor(s, callee.Has(link.Bound), position, keyword)
	if index < 0 || callee.Has(link.Overloaded|link.Unchecked) {
		return
	}
	d := shape.Destination{Way: shape.Passed, Site: o.id, Symbol: s, Position: index, Uncertain: callee.Has(link.Loose | link.Indirect)}
	if p := s.Params()[index]; p.Kind == facts.Rest && o.Pointers {
		d.Way, d.Type = shape.Declared, o.Type(s.Source, p.Type)
	} else if p.Kind == facts.Rest {
		return
	} else if p.Type != 0 {
		d.Type = o.Parameter(s, index)
	}
	o.add(d)
}

// parameterFor returns the index of the parameter that takes an argument, or -1.
func parameterFor(function graph.Symbol, bound bool, position int, keyword string) int {
	if bound && position >= 0 {
		position++
	}
	for i, p := range function.Params() {
		byName := keyword != "" && p.Keyword() && function.Source.Facts.Name(p.Name) == keyword
		if byName || i == position && p.Positional() || p.Kind == facts.Rest && i <= position {
			return i
		}
	}
	return -1
}

// visited follows the results of a callback through the call that it is written in.
func (o *onward) visited(callback facts.ExprID) {
	arg, keyword := callback, ""
	if uses := o.consumers.Operations[arg]; len(uses) == 1 && o.f.Exprs[uses[0]].Kind == facts.Keyword {
		arg, keyword = uses[0], o.f.Name(o.f.NameOf(uses[0]))
	}
	for _, call := range o.consumers.Operations[arg] {
		x := &o.f.Exprs[call]
		if x.Kind != facts.Call || o.Visitor == nil {
			continue
		}
		c := link.Call{Evaluator: o.Evaluator, Source: o.source, Site: call, Callee: soleCallee(o.Eval(o.source, x.Operand()))}
		if op, collects := o.Visitor(c, slices.Index(o.f.Parts(x), int32(arg)), keyword); op != 0 {
			o.use(o.id, shape.Use{Op: op})
		} else if collects {
			o.add(shape.Destination{Way: shape.Carried, Site: call, Wrap: func(item shape.Any) shape.Any { return o.Of(shape.List, item) }})
		}
	}
}
