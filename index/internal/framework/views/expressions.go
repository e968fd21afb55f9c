package views

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Expr is an expression in a file. The zero Expr is none.
type Expr struct {
	Source *graph.Source
	ID     facts.ExprID
}

// Argument returns that of a call, or none.
func (x Expr) Argument(position int, keyword string) Expr {
	if x.Source == nil || x.Source.Facts.Exprs[x.ID].Kind != facts.Call {
		return Expr{}
	}
	if id := x.Source.Facts.Argument(x.ID, position, keyword); id != 0 {
		return Expr{x.Source, id}
	}
	return Expr{}
}

// SiteOf returns where a call stands. The call may be nil.
func SiteOf(c *replay.Call) Expr {
	if c == nil {
		return Expr{}
	}
	source, id := c.Site()
	return Expr{source, id}
}

// Named returns the classes and external names within an expression, and within the variables that it names.
func Named(e *link.Evaluator, x Expr) []*link.Value {
	if x.Source == nil {
		return nil
	}
	return named(e, x, maxWrappers)
}

func named(e *link.Evaluator, x Expr, depth int) (all []*link.Value) {
	f := x.Source.Facts
	first, _ := f.ExprsOf(f.StmtOf(x.ID))
	for id := x.ID; id >= first && f.Exprs[id].Pos >= start(f, x.ID); id-- {
		if kind := f.Exprs[id].Kind; kind != facts.Name && kind != facts.Member || f.Exprs[id].Flags&facts.Stored != 0 {
			continue
		}
		if source, written := e.Written(x.Source, id); (source != x.Source || written != id) && depth > 0 {
			all = append(named(e, Expr{source, written}, depth-1), all...)
			continue
		}
		for v := range e.Eval(x.Source, id).Alternatives {
			if v.Is(link.Class) || v.Is(link.External) {
				all = slices.Insert(all, 0, v)
			}
		}
	}
	return all
}

// start returns where an expression begins, as a member or a call stands at its last name.
func start(f *facts.File, id facts.ExprID) uint32 {
	if x := &f.Exprs[id]; x.Kind == facts.Call || x.Kind == facts.Member && x.B != 0 && f.Exprs[x.B].Kind == facts.Call {
		return start(f, x.Operand())
	}
	return f.Exprs[id].Pos
}

// Members returns those that the workspace gives a class and whose names match, overridden ones too.
func Members(e *link.Evaluator, class *link.Value, match func(name string) bool) (members []graph.Symbol) {
	for _, base := range e.Lineage(class) {
		if !base.Is(link.Class) {
			continue
		}
		f := e.Read(base.Symbol)
		for _, b := range f.BindingsOf(base.Symbol.Index) {
			if b.Def != 0 && b.Decl != 0 && match(f.Name(b.Name)) {
				members = append(members, base.Symbol.Source.Symbol(b.Decl))
			}
		}
	}
	return members
}

// Base returns the name of an external class, or of the first base of a class that a library gives it.
func Base(e *link.Evaluator, class *link.Value, isLibrary func(string) bool) string {
	for _, base := range append(slices.Clip(e.Lineage(class)), class) {
		if library, name := base.Origin(); isLibrary(library) {
			return name
		}
	}
	return ""
}

// Callee returns what an expression calls, if it is a call.
func Callee(e *link.Evaluator, x Expr) *link.Value {
	if x.Source == nil || x.Source.Facts.Exprs[x.ID].Kind != facts.Call {
		return nil
	}
	return e.DecoratorHead(x.Source, x.ID)
}

// Assigned returns what a variable or field is declared with, or none.
func Assigned(s graph.Symbol) Expr {
	if !s.Exists() || s.Source.Facts.Assigned(s.Index) == 0 {
		return Expr{}
	}
	return Expr{s.Source, s.Source.Facts.Assigned(s.Index)}
}

// Literal returns the text of a plain string, number or boolean, and otherwise "".
func (x Expr) Literal() string {
	if x.Source == nil {
		return ""
	}
	return x.Source.Facts.Literal(x.ID)
}

// Items returns those of a list or tuple that is written out, here or where a name is given it.
func Items(e *link.Evaluator, list Expr) (items []Expr) {
	if list.Source == nil {
		return nil
	}
	source, id := e.Written(list.Source, list.ID)
	if x := &source.Facts.Exprs[id]; x.Kind == facts.List || x.Kind == facts.Tuple {
		for _, part := range source.Facts.Parts(x) {
			items = append(items, Expr{source, facts.ExprID(part)})
		}
	}
	return items
}

// Distinct returns each of some classes and external names once.
func Distinct(values []*link.Value) (distinct []*link.Value) {
	for _, v := range values {
		if !slices.ContainsFunc(distinct, func(old *link.Value) bool { return old.Symbol == v.Symbol && old.Text == v.Text }) {
			distinct = append(distinct, v)
		}
	}
	return distinct
}
