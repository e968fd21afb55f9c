package typescript

import (
	"slices"
	"strconv"
	"sync"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// An object that is written where a type is expected must have that type's
// required fields, and no others. Its keys are linked as a component's props are.

// writtenFor lists the keys of n and of the objects within it, if it has any.
// Expected makes the expression of its type.
func (x *extractor) writtenFor(n syntax.Node, expected func() facts.ExprID) {
	t := x.Tree
	if kind := t.Kind(n); kind != kObject && kind != kArray || x.Dialect&facts.Lenient != 0 || t.After(n)-n > largestRecord {
		return
	}
	if t.Kind(n) == kArray {
		item := sync.OnceValue(func() facts.ExprID { return x.Operate(formItem, n, expected()) })
		for c := range t.NamedChildren(n) {
			x.writtenFor(c, item)
		}
		return
	}
	record, mark := expected(), len(x.Operands)
	for c := range t.NamedChildren(n) {
		key := max(t.Child(c, fKey), t.Child(c, fName))
		if t.Kind(c) == kIdentifier {
			key = c
		}
		if !x.isName(key) {
			x.Push(x.Unary(facts.SpreadKeywords, c, 0))
			continue
		}
		x.Push(x.AddExpr(facts.Expr{Kind: facts.Keyword, Pos: x.namePos(key), A: int32(x.name(key))}))
		x.writtenFor(x.unwrap(t.Child(c, fValue)), func() facts.ExprID {
			return x.Operate(formItem, c, record, x.Leaf(facts.String, key, x.name(key)))
		})
	}
	id := x.PopCall(x.Operate(formExpected, n, record), mark)
	x.Exprs[id].Flags |= facts.Fields
}

// expectedArgument returns the type of a parameter, where just one signature can be meant.
func expectedArgument(c link.Call) *link.Value {
	callee := c.Value(0, "")
	function := callee
	if callee.Is(link.Class) {
		function = c.Initialiser(callee)
	}
	if !function.Is(link.Function) || function.Has(link.Overloaded|link.Unchecked|link.Indirect) {
		return nil
	}
	position, _ := strconv.Atoi(c.Literal(1, ""))
	expected := c.Expected(function, position, nil)
	if callee.Symbol.Decl().TypeParams != 0 {
		return nil // a bound lets an argument have more
	}
	return link.Wrap(link.Type, expected)
}

// expectedItem returns the type of a member of what is expected, or of any item of a list.
func expectedItem(c link.Call) *link.Value {
	whole := link.Awaited(c.AsType(c.Value(0, "")))
	switch key := c.Literal(1, ""); {
	case whole.Is(link.Collection) && key == "":
		return link.Wrap(link.Type, whole.Of)
	case whole.Is(link.Mapping) && key != "":
		return link.Wrap(link.Type, whole.Arg(1))
	case whole.Is(link.Instance) && key != "" && whole.Has(link.Loose):
		return link.Wrap(link.Type, c.Member(whole, key).Value.Map(loose))
	case whole.Is(link.Instance) && key != "":
		return link.Wrap(link.Type, c.Member(whole, key).Value)
	}
	return nil
}

// WrittenFor returns the type that an object is written for, if c is the call that lists its keys.
func WrittenFor(c link.Call) *link.Value {
	if c.Callee.Is(link.Foreign) && c.Callee.Text == formExpected {
		return c.Callee.Arg(0)
	}
	return nil
}

// linkWrittenObject links the keys of an object to the fields of the types that it is written for.
func linkWrittenObject(l *link.FileLinker, c link.Call) {
	record := WrittenFor(c)
	if record == nil {
		return
	}
	parts := slices.DeleteFunc(slices.Collect(record.Alternatives), func(v *link.Value) bool { return v.Is(link.Nothing) })
	if slices.ContainsFunc(parts, func(v *link.Value) bool { return !v.Is(link.Instance) || v.Symbol.Decl().Form > facts.Interface }) {
		return
	}
	f := c.Source.Facts
	for _, arg := range c.Args() {
		if f.Exprs[arg].Kind != facts.Keyword {
			continue
		}
		name := f.Name(f.NameOf(facts.ExprID(arg)))
		has := func(part *link.Value) bool { return c.Member(part, name).Decl.Exists() }
		if slices.ContainsFunc(parts, func(part *link.Value) bool { return !has(part) && c.Container(part).Is(link.Mapping) }) {
			continue // it takes any key
		}
		found := slices.ContainsFunc(parts, has)
		for _, part := range parts {
			if !found || has(part) {
				l.UseMember(part, facts.ExprID(arg), graph.Writes, !part.Has(link.Open))
			}
		}
	}
	// What a part inherits is left out, as a base such as Partial<T> requires nothing.
	for _, part := range parts {
		if !part.Has(link.Loose) && part.Symbol.Decl().Form == facts.Interface {
			l.Edge(part.Symbol, c.Site, graph.References, graph.Implicit|graph.Fills)
		}
	}
}
