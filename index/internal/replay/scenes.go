package replay

import (
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Scene is one run of a function or a module, of which only what is asked for is worked out.
type Scene struct {
	program *Program
	frame   *frame
}

// SceneOf returns a run of a function. Its arguments are those of a call, or if that is nil what given says.
func (p *Program) SceneOf(function graph.Symbol, self Value, c *Call, given func(parameter int) Value) Scene {
	module := p.module(function.Source)
	if !function.Decl().Kind.Callable() {
		return Scene{p, module}
	}
	if super, ok := self.(above); ok {
		self = super.object
	}
	f := function.Source.Facts
	fr := module.inner(f.ExprsUnder(function.Decl().Stmt))
	if c != nil {
		p.bind(fr, &closure{function: function, frame: module, self: self}, c)
	} else {
		fr.self, fr.method, fr.params = self, function, map[facts.DefID]lazy{}
		for i, param := range function.Params() {
			fr.params[param.Def] = p.parameter(fr, param.Def, func() Value { return given(i) })
		}
		if params := function.Params(); self != nil && len(params) > 0 && p.Language().ExplicitReceiver {
			fr.params[params[0].Def] = known(self)
		}
	}
	// As the linker has it, a library's context manager gives itself.
	for id := fr.first; id < fr.end; id++ {
		if x := &f.Exprs[id]; x.Kind == facts.Entered {
			if v := p.eval(fr, x.Operand()); Making(v) != nil && Making(v).Callee().Is(link.External) || isProduct(v) && IsUnknown(v) {
				fr.values[id] = v
			}
		}
	}
	return Scene{p, fr}
}

// Value returns that of an expression.
func (s Scene) Value(id facts.ExprID) Value { return s.program.eval(s.frame, id) }

// Call returns the arguments of a call, without running it.
func (s Scene) Call(id facts.ExprID) *Call { return s.program.newCall(s.frame, id) }

// Rounds returns a scene for each item of the loops around an expression.
func (s Scene) Rounds(id facts.ExprID) []Scene {
	f := s.frame.source.Facts
	return s.rounds(f.Stmts[f.StmtOf(id)].Parent)
}

func (s Scene) rounds(stmt facts.StmtID) (rounds []Scene) {
	f := s.frame.source.Facts
	first, end := f.ExprsUnder(stmt)
	if stmt == 0 || first < s.frame.first {
		return []Scene{s}
	}
	outer := s.rounds(f.Stmts[stmt].Parent)
	if f.Stmts[stmt].Kind != facts.Loop {
		return outer
	}
	for _, around := range outer {
		items, variable := s.program.loopItems(around.frame, stmt)
		for _, item := range items[:min(len(items), maxWrapped-len(rounds))] {
			body := around.frame.inner(first, end)
			body.values[variable] = item
			rounds = append(rounds, Scene{s.program, body})
		}
	}
	return rounds
}

// loopItems returns what a loop sees, and the expression that stands for each.
func (p *Program) loopItems(fr *frame, stmt facts.StmtID) (items []Value, variable facts.ExprID) {
	f := fr.source.Facts
	for id, end := f.ExprsOf(stmt); id < end; id++ {
		if x := &f.Exprs[id]; x.Kind == facts.Element {
			items, variable = Items(p.eval(fr, x.Operand())), id
		} else if x.Kind == facts.Call && f.Exprs[x.B].Kind == facts.Form && f.Name(facts.NameID(f.Exprs[x.B].A)) == p.Protocol().Range {
			items, variable = Pairs(p.eval(fr, f.Argument(id, 0, ""))), id
		}
	}
	// A list that is written empty is filled later.
	if len(items) == 0 {
		return []Value{nil}, variable
	}
	return items, variable
}

// Instance returns an object of a class, whose fields are what field says. That gets each that the class or a base binds.
func (p *Program) Instance(class graph.Symbol, field func(self Value, holder graph.Symbol, b *facts.Binding) Value) Value {
	object := p.newObject(&link.Value{Kind: link.Instance, Symbol: class})
	for _, base := range p.Lineage(object.Class) {
		if !base.Is(link.Class) {
			continue
		}
		f := base.Symbol.Source.Facts
		bindings := f.BindingsOf(base.Symbol.Index)
		for i, b := range bindings {
			if name := f.Name(b.Name); object.fields[name] == nil && f.Decls[b.Decl].Kind == facts.Field {
				object.fields[name] = once(func() Value { return field(object, base.Symbol, &bindings[i]) })
			}
		}
	}
	return object
}
