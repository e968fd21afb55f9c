package inspect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// Errors returns the classes that a raised or caught expression stands for. They are nil if any is not known.
func (in *Inspector) Errors(source *graph.Source, id facts.ExprID) (all []shape.Error) {
	f := source.Facts
	v := in.Eval(source, id)
	if x := &f.Exprs[id]; x.Kind == facts.Call && !v.Is(link.Instance) {
		v = in.Eval(source, x.Operand())
	}
	classes := []*link.Value{v}
	if v.Is(link.Tuple) {
		classes = v.Args
	}
	for _, class := range classes {
		e, lineage := shape.Error{Complete: true}, []*link.Value{class}
		switch {
		case class.Is(link.Class) && !class.Has(link.Indirect), class.Is(link.Instance) && class.Has(link.Exact):
			e.Name, lineage = class.Symbol.Name(), in.Lineage(class)
		case class.Is(link.External):
			_, e.Name = class.Origin()
			e.External = true
		default:
			return nil
		}
		for _, base := range lineage {
			in.descend(&e, base)
		}
		all = append(all, e)
	}
	return all
}

// Catches returns the classes that a handler catches. It has none if it may catch anything.
func (in *Inspector) Catches(source *graph.Source, handler facts.StmtID) (all []shape.Error) {
	id, end := source.Facts.ExprsOf(handler)
	if in.Structural { // it catches all, and then tests what it has
		id, end = source.Facts.ExprsUnder(handler)
	}
	for ; id < end; id++ {
		if source.Facts.Exprs[id].Flags&facts.Caught != 0 {
			classes := in.Errors(source, id)
			if classes == nil {
				return nil
			}
			all = append(all, classes...)
		}
	}
	return all
}

func (in *Inspector) descend(e *shape.Error, base *link.Value) {
	switch {
	case base.Is(link.Class):
		e.Lineage = append(e.Lineage, base.Symbol.ID())
	case base == nil:
		e.Complete = false
	case !base.Has(link.Decorates):
		library, name := base.Origin()
		e.Complete = e.Complete && in.Evaluator.Language().Standard(base.Text)
		for class := cmp.Or(in.Synonyms[library+"."+name], library+"."+name); class != ""; class = in.Parent(class) {
			e.Lineage = append(e.Lineage, class)
		}
	}
}

// IsAnswered reports whether a framework turns an error into a response by itself.
func (in *Inspector) IsAnswered(e shape.Error) bool {
	for _, rules := range in.rules {
		for _, answered := range rules.Answers {
			if slices.ContainsFunc(e.Lineage, func(class string) bool { return strings.HasPrefix(class, answered) }) {
				return true
			}
		}
	}
	return false
}
