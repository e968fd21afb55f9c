package link

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// GapKind says why the target of a call is not known.
type GapKind string

// The kinds of gap.
const (
	BareParameter GapKind = "untyped-parameter"
	BareResult    GapKind = "untyped-result"
	BareVariable  GapKind = "untyped-variable"
	VagueType     GapKind = "vague-type"
	LibraryValue  GapKind = "library-value"
	FunctionValue GapKind = "function-value"
	Undeclared    GapKind = "undeclared-name"
	LostImport    GapKind = "import-not-found"
	Computed      GapKind = "computed-value"
)

// Gap is where what is known of a value ends.
type Gap struct {
	Kind   GapKind
	Name   string // of the parameter, function, module or the like
	Source *graph.Source
	Pos    uint32
}

// GapOf follows an unresolved call back to the first value that is not known.
func (e *Evaluator) GapOf(source *graph.Source, call facts.ExprID) Gap {
	callee := source.Facts.Exprs[call].Operand()
	t := &gapTracer{Evaluator: e}
	gap := t.expr(source, callee)
	// No type would say which function a parameter or an item holds.
	if kind := source.Facts.Exprs[callee].Kind; kind != facts.Member && gap.Kind != Undeclared && gap.Kind != LostImport && gap.Kind != LibraryValue {
		return gapAt(FunctionValue, source, callee)
	}
	return gap
}

// maxGapSteps ends a trace through definitions that refer to one another.
const maxGapSteps = 100

type gapTracer struct {
	*Evaluator
	steps int
}

func gapAt(kind GapKind, source *graph.Source, id facts.ExprID) Gap {
	f := source.Facts
	return Gap{kind, f.Name(f.NameOf(id)), source, f.Exprs[id].Pos}
}

// declaration traces what a variable holds or a function returns. It stops there, where an
// annotation would mend all uses at once, unless the value is a library's.
func (t *gapTracer) declaration(s graph.Symbol) Gap {
	d, f := s.Decl(), s.Source.Facts
	here, values := Gap{BareResult, s.QualifiedName(), s.Source, d.Pos}, f.List(d.Returns)
	if !d.Kind.Callable() {
		here.Kind, values = BareVariable, []int32{int32(f.Assigned(s.Index))}
	}
	if d.Type != 0 {
		here.Kind = VagueType
	} else if len(values) > 0 {
		return orLibrary(here, t.expr(s.Source, facts.ExprID(values[len(values)-1])))
	}
	return here
}

func orLibrary(near, far Gap) Gap {
	if far.Kind == LibraryValue {
		return far
	}
	return near
}

func (t *gapTracer) expr(source *graph.Source, id facts.ExprID) Gap {
	if t.steps++; t.steps > maxGapSteps {
		return gapAt(Computed, source, id)
	}
	f := source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Name:
		if x.Def() == 0 {
			return t.declared(source, id)
		}
		return t.definition(source, x.Def(), id)
	case facts.ImportOf:
		if t.importedModule(source, facts.ImportID(x.A)) == nil {
			return Gap{LostImport, f.Name(f.Imports[x.A].Module), source, x.Pos}
		}
		return t.declared(source, id)
	case facts.Member:
		switch owner := t.object(source, x); {
		case owner == nil, owner.Is(Nothing), owner.Is(Mapping), owner.Is(Collection):
			return t.expr(source, x.Operand())
		case isOutside(owner):
			return Gap{LibraryValue, libraryName(owner), source, x.Pos}
		}
		return t.declared(source, id)
	case facts.Call:
		return t.result(source, id)
	case facts.Index, facts.Slice, facts.Await, facts.Element, facts.Spread, facts.Entered, facts.Unpack, facts.Narrow,
		facts.ListOf, facts.SetOf, facts.GeneratorOf, facts.Assign:
		if whole := t.Eval(source, x.Operand()); isOutside(whole) {
			return Gap{LibraryValue, libraryName(whole), source, x.Pos}
		}
		return t.expr(source, x.Operand())
	case facts.Otherwise:
		return t.expr(source, facts.ExprID(x.A))
	case facts.Given:
		// What a collection's method gives its callback comes from the collection.
		if call := &f.Exprs[x.B]; call.Kind == facts.Call {
			return t.result(source, x.Operand())
		}
	}
	return gapAt(Computed, source, id)
}

// declared traces a name that is looked up in another module or in a class.
func (t *gapTracer) declared(source *graph.Source, id facts.ExprID) Gap {
	switch m := t.Resolve(source, id); {
	case m.Decl.Exists() && m.Decl.Decl().Kind != facts.Class && m.Decl.Index != facts.Module:
		return t.declaration(m.Decl)
	case isOutside(m.Value):
		return Gap{LibraryValue, libraryName(m.Value), source, source.Facts.Exprs[id].Pos}
	case m.Value != nil && m.Value.Kind != Missing:
		return gapAt(Computed, source, id)
	}
	return gapAt(Undeclared, source, id)
}

func (t *gapTracer) result(source *graph.Source, call facts.ExprID) Gap {
	x := &source.Facts.Exprs[call]
	for callee := range t.Eval(source, x.Operand()).Alternatives {
		switch {
		case callee.Is(Function):
			return t.declaration(callee.Symbol)
		case callee.Is(Method) && (callee.Of.Is(Collection) || callee.Of.Is(Mapping)) && source.Facts.Exprs[x.B].Kind == facts.Member:
			return t.expr(source, source.Facts.Exprs[x.B].Operand())
		case isOutside(callee):
			return Gap{LibraryValue, libraryName(callee), source, x.Pos}
		}
	}
	return t.expr(source, x.Operand())
}

func (t *gapTracer) definition(source *graph.Source, id facts.DefID, use facts.ExprID) Gap {
	f := source.Facts
	d := &f.Defs[id]
	here := Gap{VagueType, f.Name(d.Name), source, f.Stmts[d.Stmt].Span.Start}
	switch t.steps++; {
	case t.steps > maxGapSteps:
	case d.Kind == facts.Parameter:
		function := source.Symbol(f.Stmts[d.Stmt].Owner)
		if here.Pos = function.Decl().Pos; function.Params()[d.Of].TypeHash != 0 {
			return here
		}
		here.Kind = BareParameter
		return orLibrary(here, t.expr(source, d.Value))
	case d.Kind == facts.Merged:
		// A variable often begins as nothing, and gets its value later.
		for _, part := range f.List(facts.ListID(d.Of)) {
			if part != 0 && !t.Defined(source, facts.DefID(part)).Is(Nothing) {
				return t.definition(source, facts.DefID(part), use)
			}
		}
	case d.Kind == facts.Narrowed:
		return t.definition(source, facts.DefID(d.Of), use)
	case d.Kind == facts.Declared:
		return gapAt(Undeclared, source, use)
	case d.Type != 0 && f.Exprs[d.Type].Kind != facts.Opaque, d.Type != 0 && d.Value == 0:
		return here
	case d.Value != 0:
		if gap := t.expr(source, d.Value); gap.Kind != Computed {
			return gap
		}
	}
	here.Kind = BareVariable
	return here
}

func isOutside(v *Value) bool { return v.Is(External) || v.Is(Foreign) || v.Is(Method) }

func libraryName(v *Value) string {
	if v.Is(Method) && isOutside(v.Of) {
		return libraryName(v.Of) + "." + v.Text
	}
	return v.Text
}
