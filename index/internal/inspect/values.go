package inspect

import (
	"strconv"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

var literalKinds = map[facts.ExprKind]shape.Kind{
	facts.String: shape.Text, facts.Template: shape.Text, facts.Number: shape.Number, facts.Boolean: shape.Boolean,
	facts.List: shape.List, facts.ListOf: shape.List, facts.Set: shape.Set, facts.SetOf: shape.Set, facts.GeneratorOf: shape.Iterator,
}

// Value returns what an expression is.
func (in *Inspector) Value(source *graph.Source, id facts.ExprID) shape.Any {
	return in.deeper(func() shape.Any { return in.value(source, id) })
}

func (in *Inspector) value(source *graph.Source, id facts.ExprID) shape.Any {
	f := source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.String, facts.Template, facts.Number, facts.Boolean:
		kind := literalKinds[x.Kind]
		return shape.Any{{Kind: kind, Name: in.Usual[kind], Constant: true}}
	case facts.Nothing:
		if x.Flags&facts.Tested != 0 {
			return shape.Anything // whatever was empty on the left of an and
		}
		return in.Of(shape.Nothing)
	case facts.List, facts.Set:
		return in.Of(literalKinds[x.Kind], in.anyOf(source, f.Parts(x)))
	case facts.ListOf, facts.SetOf, facts.GeneratorOf:
		return in.Of(literalKinds[x.Kind], in.Value(source, x.Operand()))
	case facts.Tuple:
		return in.tuple(source, f.Parts(x))
	case facts.Dict:
		return in.mapping(source, f.Parts(x))
	case facts.DictOf:
		return in.Of(shape.Mapping)
	case facts.Object:
		return in.record(source.Symbol(facts.DeclID(x.A)))
	case facts.Either:
		return in.anyOf(source, f.Parts(x))
	case facts.Otherwise:
		return in.Value(source, facts.ExprID(x.A)).Without(shape.Nothing).Or(in.Value(source, x.Operand()))
	case facts.Keyword:
		return in.Value(source, x.Operand())
	case facts.Call:
		return in.called(source, id)
	case facts.Name, facts.Member:
		return in.read(source, id)
	case facts.Add:
		if left := in.Value(source, facts.ExprID(x.A)); len(left) == 1 && left.Has(shape.Text, shape.List) && !in.Structural {
			return vague(left)
		}
		fallthrough
	case facts.Opaque:
		// Only arithmetic on numbers is known to give one.
		isNumber := func(id int32) bool {
			held := in.Value(source, facts.ExprID(id))
			return len(held) == 1 && held.Has(shape.Number)
		}
		if x.A != 0 && x.B != 0 && !in.Pointers && isNumber(x.A) && isNumber(x.B) {
			return in.Of(shape.Number)
		}
	case facts.Await, facts.Element, facts.Unpack, facts.Index, facts.Slice:
		use := useBy(f, id)
		if part := in.Value(source, x.Operand()).Map(func(s shape.Shape) shape.Any { return s.Part(use) }); part.Known() || part.Has(shape.Nothing) {
			return part
		}
	}
	return in.Typed(source, id)
}

// useBy returns what an expression does with its operand B. Its Op is zero if that is nothing that can fail.
func useBy(f *facts.File, id facts.ExprID) shape.Use {
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Member:
		return shape.Use{Op: shape.Member, Key: f.Name(facts.NameID(x.A))}
	case facts.Index:
		if x.Flags&facts.Stored != 0 {
			return shape.Use{Op: shape.Store}
		}
		return shape.Use{Op: shape.Index, Key: f.Literal(facts.ExprID(x.A))}
	case facts.Unpack:
		return shape.Use{Op: shape.Iterate, Key: strconv.Itoa(int(x.A)), Count: int(x.Wants)}
	case facts.Entered:
		if x.Flags&facts.Awaited != 0 {
			return shape.Use{Op: shape.EnterAsync}
		}
	case facts.Element:
		if next := f.Exprs[min(int(id)+1, len(f.Exprs)-1)]; x.Flags&facts.Awaited != 0 || next.Kind == facts.Await && next.Pos == x.Pos {
			return shape.Use{Op: shape.IterateAsync}
		}
	}
	return shape.Use{Op: operations[f.Exprs[id].Kind]}
}

var operations = map[facts.ExprKind]shape.Op{
	facts.Call: shape.Call, facts.Slice: shape.Slice, facts.Await: shape.Await, facts.Element: shape.Iterate, facts.Spread: shape.Iterate,
	facts.SpreadKeywords: shape.Spread, facts.Entered: shape.Enter, facts.Template: shape.Format, facts.Add: shape.Add,
}

func (in *Inspector) anyOf(source *graph.Source, ids []int32) (all shape.Any) {
	for _, id := range ids {
		if all = all.Or(in.Value(source, facts.ExprID(id))); len(ids) > longestLiteral {
			return shape.Anything
		}
	}
	return all
}

// longestLiteral is the number of items past which a container is data, and they are not looked at.
const longestLiteral = 200

func (in *Inspector) tuple(source *graph.Source, parts []int32) shape.Any {
	var items []shape.Any
	for _, id := range parts {
		if source.Facts.Exprs[id].Kind == facts.Spread || len(parts) > longestLiteral {
			return in.Of(shape.Tuple)
		}
		items = append(items, in.Value(source, facts.ExprID(id)))
	}
	if in.Structural { // it is an array, of whatever length
		return in.Of(shape.Tuple, items...)
	}
	return in.TupleOf(items...)
}

// Keywords returns the mapping of a call's keywords.
func (in *Inspector) Keywords(c link.Call) shape.Any { return in.mapping(c.Source, c.Args()) }

func (in *Inspector) mapping(source *graph.Source, pairs []int32) shape.Any {
	s, f := in.Of(shape.Mapping)[0], source.Facts
	if len(pairs) > longestLiteral {
		return shape.Any{s}
	}
	// One that begins empty is there to be filled.
	s.Closed, s.Keys = len(pairs) > 0 && !in.Structural, []string{}
	for _, id := range pairs {
		pair, key := &f.Exprs[id], ""
		switch pair.Kind {
		case facts.Pair:
			key = f.Literal(facts.ExprID(pair.A))
		case facts.Keyword:
			key = f.Name(facts.NameID(pair.A))
		}
		if s.Closed = s.Closed && key != ""; key != "" {
			s.Keys, s.Items = append(s.Keys, key), append(s.Items, in.Value(source, pair.Operand()))
		}
	}
	return shape.Any{s}
}
