package link

import (
	"fmt"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Evaluator works out what expressions are, on demand, in one version of the
// workspace. It is for one goroutine.
type Evaluator struct {
	world    *world
	language *Language
	memos    map[*graph.Source]*fileMemo

	keeps bool            // it may be kept for another update
	owned []*graph.Source // the files that it has linked, if so

	folders map[string][]*graph.Source
	units   map[unit]map[string][]place
	routers map[string]*Library // by the name of a class
	shared  map[any]shared[any]
	members map[memberKey]shared[foundMember]

	// The file being linked is always worked out afresh, so that all of its
	// questions are noted.
	own        *graph.Source
	ownMemo    fileMemo
	ownMembers map[memberKey]foundMember
	// linked has the values of its expressions so far. Without it a chain of
	// calls would take quadratic time.
	linked []linkedExpr

	frame        frame
	provisional  []*slot
	nesting      int
	clock, guard int32 // tainted slots born before guard are not trusted

	asked, pending []graph.Question
}

type linkedExpr struct {
	Meaning
	done bool
}

func (w *world) evaluator(language *Language) *Evaluator {
	return &Evaluator{
		world: w, language: language,
		memos: map[*graph.Source]*fileMemo{}, folders: map[string][]*graph.Source{}, units: map[unit]map[string][]place{},
		routers: map[string]*Library{}, shared: map[any]shared[any]{}, members: map[memberKey]shared[foundMember]{},
	}
}

// Protocol returns the names of the methods that the language calls by itself.
func (e *Evaluator) Protocol() *Protocol { return &e.language.Protocol }

// StringClass returns the qualified name of the class of strings.
func (e *Evaluator) StringClass() string { return e.language.String.Text }

// Eval returns the value of an expression, which may be none.
func (e *Evaluator) Eval(source *graph.Source, id facts.ExprID) *Value {
	if v := e.Resolve(source, id).Value; !v.Is(Missing) {
		return v
	}
	return nil
}

// maxNesting bounds the expressions within expressions, through a whole chain of definitions.
const maxNesting = 20_000

var errTooNested = fmt.Errorf("a value rests on expressions nested more than %d deep", maxNesting)

// Resolve is like Eval, and also gives the declaration that a name stands for.
func (e *Evaluator) Resolve(source *graph.Source, id facts.ExprID) Meaning {
	if source == e.own && e.frame.depth == 0 && e.linked[id].done {
		return e.linked[id].Meaning
	}
	if e.nesting++; e.nesting > maxNesting {
		panic(errTooNested) // which can be recovered from, as the end of the stack cannot
	}
	m := e.resolve(source, id)
	e.nesting--
	return m
}

func (e *Evaluator) resolve(source *graph.Source, id facts.ExprID) Meaning {
	f := source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Name:
		return e.name(source, id).as(x)
	case facts.Member:
		return e.Member(e.object(source, x), f.Name(facts.NameID(x.A))).as(x)
	case facts.ImportOf:
		return e.imported(source, facts.ImportID(x.A))
	case facts.Index:
		return e.subscript(source, x)
	}
	return Meaning{Value: e.compute(source, id)}
}

// as takes the type or the value of a name that is both, by where it is used.
func (m Meaning) as(use *facts.Expr) Meaning {
	switch {
	case !m.Value.Is(Dual) || use.Flags&facts.Exported != 0:
	case use.Flags&facts.InType == 0:
		m.Value = m.Value.Args[0]
	default:
		if m.Value = m.Value.Args[1]; m.Value.Is(Class) {
			m.Decl = m.Value.Symbol
		}
	}
	return m
}

// object returns what a member is looked for in.
func (e *Evaluator) object(source *graph.Source, member *facts.Expr) *Value {
	v := e.Eval(source, member.Operand())
	if v.Is(TypeVar) {
		return v.Of
	}
	return v
}

// subscript reads B[A]. What is given type arguments is still named by it.
func (e *Evaluator) subscript(source *graph.Source, x *facts.Expr) Meaning {
	m := e.Resolve(source, x.Operand())
	switch {
	case m.Value.Is(Missing):
		return Meaning{}
	case m.Value.Is(Function):
		m.Value = e.instantiate(m.Value, e.AsTypes(e.subscripts(source, facts.ExprID(x.A))))
	case x.Flags&(facts.Called|facts.InType) == facts.Called|facts.InType:
		if m.Value.Is(Class) {
			m.Value = New(Value{Kind: Class, Traits: m.Value.Traits, Symbol: m.Value.Symbol, Args: e.AsTypes(e.subscripts(source, facts.ExprID(x.A)))})
		} else if container := e.Container(m.Value); container.Is(Collection) || container.Is(Mapping) {
			return Meaning{Value: e.index(source, x, m.Value)} // only the type tells it from a generic call
		} else if source.Facts.Exprs[x.B].Kind == facts.Form || m.Value.Is(Type) {
			m.Value = e.index(source, x, m.Value)
		}
	default:
		return Meaning{Value: e.index(source, x, m.Value)}
	}
	return m
}

func (e *Evaluator) compute(source *graph.Source, id facts.ExprID) *Value {
	f := source.Facts
	x := &f.Exprs[id]
	operand := func() *Value { return e.Eval(source, x.Operand()) }
	switch x.Kind {
	case facts.String, facts.Template:
		return e.language.String
	case facts.Number:
		return e.language.Number
	case facts.Boolean:
		return e.language.Boolean
	case facts.Nothing:
		return nothing
	case facts.Ellipsis:
		return ellipsis
	case facts.Call:
		return e.call(source, id, operand())
	case facts.Keyword, facts.Assign:
		return operand()
	case facts.List, facts.Set:
		return Wrap(Collection, e.anyOf(source, f.Parts(x)))
	case facts.Tuple:
		return e.tuple(source, f.Parts(x))
	case facts.Dict:
		return e.mapping(source, f.Parts(x))
	case facts.Either:
		return e.anyOf(source, f.Parts(x))
	case facts.Otherwise:
		return UnionOf(e.Eval(source, facts.ExprID(x.A)).Map(func(v *Value) *Value { return v }), operand())
	case facts.Add:
		return e.add(e.Eval(source, facts.ExprID(x.A)), operand)
	case facts.Union:
		return e.either(e.Eval(source, facts.ExprID(x.A)), operand())
	case facts.Form:
		return &Value{Kind: External, Text: f.Name(facts.NameID(x.A))}
	case facts.Object:
		return &Value{Kind: Instance, Traits: Exact, Symbol: source.Symbol(facts.DeclID(x.A))}
	case facts.This:
		return e.this(source, x)
	case facts.Super:
		return New(Value{Kind: Super, Symbol: source.Symbol(facts.DeclID(x.A)), Of: e.this(source, x)})
	case facts.Given:
		return e.given(source, x)
	case facts.Narrow:
		return e.narrowPath(operand(), source, facts.DefID(x.A))
	case facts.Slice:
		return e.slice(operand())
	case facts.Await:
		return awaited(operand())
	case facts.Element, facts.Spread:
		return e.element(operand(), x.Flags&facts.Awaited != 0)
	case facts.Entered:
		return e.Entered(operand(), x.Flags&facts.Awaited != 0)
	case facts.Unpack:
		return e.item(operand(), int(x.A))
	case facts.ListOf, facts.SetOf, facts.GeneratorOf:
		return Wrap(Collection, operand())
	case facts.DictOf:
		return e.mapping(source, []int32{x.B})
	case facts.Lambda:
		return Wrap(Lambda, operand())
	}
	return nil
}

func (e *Evaluator) this(source *graph.Source, x *facts.Expr) *Value {
	if x.Flags&facts.OfClass != 0 {
		return New(Value{Kind: Class, Traits: Self | Indirect, Symbol: source.Symbol(facts.DeclID(x.A))})
	}
	class := source.Symbol(facts.DeclID(x.A))
	return New(Value{Kind: Instance, Traits: Self, Symbol: class, Args: e.evalAll(source, source.Facts.List(class.Decl().TypeParams))})
}

// anyOf returns the union of expressions.
func (e *Evaluator) anyOf(source *graph.Source, ids []int32) *Value {
	var room [maxAlternatives]*Value
	values := room[:0]
	for _, id := range ids {
		values = append(values, e.Eval(source, facts.ExprID(id)))
	}
	return UnionOf(values...)
}

func (e *Evaluator) evalAll(source *graph.Source, ids []int32) []*Value {
	values := make([]*Value, len(ids))
	for i, id := range ids {
		values[i] = e.Eval(source, facts.ExprID(id))
	}
	return values
}
