package gorm

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// step is one call of a chain.
type step struct {
	link.Call
	name string
}

// chain is the calls that lead up to one, last first, along every path through the code.
type chain struct {
	*link.Evaluator
	steps []step
	// handed is set if it began with a parameter, which may already have a table.
	handed bool
	seen   map[place]bool
}

type place struct {
	source *graph.Source
	id     facts.ExprID
	def    facts.DefID
}

// longestChain bounds the expressions and definitions that are followed.
const longestChain = 500

func chainOf(last step) *chain {
	ch := &chain{Evaluator: last.Evaluator, seen: map[place]bool{}}
	ch.follow(last.Source, last.Site, false)
	return ch
}

func (ch *chain) visit(p place) bool {
	if ch.seen[p] || len(ch.seen) == longestChain {
		return false
	}
	ch.seen[p] = true
	return true
}

func stepAt(e *link.Evaluator, source *graph.Source, id facts.ExprID) step {
	c := link.Call{Evaluator: e, Source: source, Site: id, Callee: e.Eval(source, source.Facts.Exprs[id].Operand())}
	return step{c, methodOf(c)}
}

// follow adds the steps of an expression. In a helper, the parameters are those that were followed at its call.
func (ch *chain) follow(source *graph.Source, id facts.ExprID, inHelper bool) {
	f := source.Facts
	x := &f.Exprs[id]
	if x.Kind == facts.Name {
		ch.followDef(source, x.Def(), inHelper)
	}
	if !f.IsCall(id) || !ch.visit(place{source: source, id: id}) {
		return
	}
	s := stepAt(ch.Evaluator, source, id)
	if s.name == "" {
		for _, arg := range s.Args() {
			if v := ch.Eval(source, facts.ExprID(arg)); v.Is(link.Foreign) && isQuery(v.Text) {
				ch.follow(source, facts.ExprID(arg), inHelper)
			}
		}
		ch.followResults(s.Callee)
		return
	}
	ch.steps = append(ch.steps, s)
	if s.name == "Scopes" {
		for _, arg := range s.Args() {
			ch.followScope(source, facts.ExprID(arg))
		}
	}
	if callee := &f.Exprs[x.B]; callee.Kind == facts.Member && s.name != "New" {
		ch.follow(source, callee.Operand(), inHelper)
	}
}

func (ch *chain) followDef(source *graph.Source, id facts.DefID, inHelper bool) {
	f := source.Facts
	switch d := &f.Defs[id]; {
	case id == 0 || d.Decl != 0 || !ch.visit(place{source: source, def: id}):
	case d.Kind == facts.Merged:
		for _, part := range f.List(facts.ListID(d.Of)) {
			ch.followDef(source, facts.DefID(part), inHelper)
		}
	case d.Kind == facts.Parameter:
		ch.handed = ch.handed || !inHelper
	default:
		ch.follow(source, d.Value, inHelper)
	}
}

// followResults adds the steps of what a function of the workspace returns.
func (ch *chain) followResults(function *link.Value) {
	if function.Is(link.Function) {
		for _, result := range ch.Read(function.Symbol).List(function.Symbol.Decl().Returns) {
			ch.followScope(function.Symbol.Source, facts.ExprID(result))
		}
	}
}

// followScope also goes into a function that is given the query.
func (ch *chain) followScope(source *graph.Source, id facts.ExprID) {
	f := source.Facts
	switch x := &f.Exprs[id]; {
	case x.Kind == facts.Lambda:
		for _, result := range f.Parts(&f.Exprs[f.Argument(x.Operand(), 0, "")]) {
			ch.follow(source, facts.ExprID(result), true)
		}
	case ch.Eval(source, id).Is(link.Function) && ch.visit(place{source: source, id: id}):
		ch.followResults(ch.Eval(source, id))
	default:
		ch.follow(source, id, true)
	}
}

// only returns what the steps of a name agree on. Found is set if there are any.
func only[T comparable](ch *chain, name string, read func(step) T) (value T, found bool) {
	var none T
	for _, s := range ch.steps {
		if s.name != name {
			continue
		}
		next := read(s)
		if found && next != value {
			return none, true
		}
		value, found = next, true
	}
	return value, found
}

func (ch *chain) has(name string) bool {
	return slices.ContainsFunc(ch.steps, func(s step) bool { return s.name == name })
}

// text returns an argument that is a constant string, or "".
func (s step) text(position int) string { return s.WrittenText(s.Source, s.Arg(position, "")) }

// class returns the struct that the first argument is or lists.
func (s step) class() graph.Symbol {
	if v := structOf(s.Evaluator, s.Value(0, "")); v != nil {
		return v.Symbol
	}
	return graph.Symbol{}
}

// tableAndAlias splits such as "users AS u". What is more than that has neither.
func tableAndAlias(text string) (table, alias string) {
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return strings.EqualFold(word, "as") })
	if len(words) == 0 || len(words) > 2 || strings.ContainsAny(text, "(),?") {
		return "", ""
	}
	return unqualified(words[0]), unqualified(words[len(words)-1])
}
