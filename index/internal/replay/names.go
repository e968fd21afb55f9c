package replay

import (
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// global is an assignment to a module's variable. Whoever names that must get
// the object that the assigning function made.
type global struct {
	source *graph.Source
	def    facts.DefID
}

func (p *Program) def(fr *frame, id facts.DefID) Value {
	for outer := fr; outer != nil; outer = outer.parent {
		if param := outer.params[id]; param != nil {
			return param()
		}
	}
	switch d := &fr.source.Facts.Defs[id]; {
	case d.Kind == facts.Declared:
		return p.declared(fr, fr.source.Symbol(d.Decl))
	case d.Kind == facts.Parameter:
		return nil
	case d.Kind == facts.Receiver:
		return p.receiver(fr, id)
	case d.Kind == facts.Narrowed:
		return p.def(fr, facts.DefID(d.Of))
	case d.Kind == facts.Merged:
		return p.merged(fr, id)
	case d.Kind == facts.Reassigned && d.Decl != 0:
		key := global{fr.source, id}
		if _, known := p.globals[key]; !known {
			p.globals[key] = p.eval(fr, d.Value)
		}
		return p.globals[key]
	case d.Value == 0 && p.Language().Embedding:
		return p.zero(fr, id)
	default:
		return p.eval(fr, d.Value)
	}
}

// zero returns the one struct that a variable without a value holds, if it is of one.
func (p *Program) zero(fr *frame, id facts.DefID) Value {
	key := global{fr.source, id}
	if typed := p.Defined(fr.source, id); p.globals[key] == nil && typed.Is(link.Instance) && typed.Symbol.Decl().Form == facts.Struct {
		p.globals[key] = p.byType(typed)
	}
	return p.globals[key]
}

// packageVariable returns the one that an expression names, if any.
func (p *Program) packageVariable(fr *frame, id facts.ExprID) graph.Symbol {
	if kind := fr.source.Facts.Exprs[id].Kind; kind == facts.Name || kind == facts.Member {
		if s := p.Resolve(fr.source, id).Decl; s.Exists() && s.Decl().Kind == facts.Variable {
			return s
		}
	}
	return graph.Symbol{}
}

// receiver makes one up, once, for a method that nothing was seen to call.
func (p *Program) receiver(fr *frame, id facts.DefID) Value {
	for fr.parent != nil && fr.parent.parent != nil && fr.self == nil {
		fr = fr.parent
	}
	if fr.self == nil && fr.parent != nil {
		fr.self = p.byType(p.Defined(fr.source, id))
	}
	return fr.self
}

func (p *Program) merged(fr *frame, id facts.DefID) Value {
	if p.steps++; p.steps > maxSteps || p.nesting == maxNesting {
		return nil
	}
	p.nesting++
	defer func() { p.nesting-- }()
	f := fr.source.Facts
	var values []Value
	for _, part := range f.List(facts.ListID(f.Defs[id].Of)) {
		// Only a loop makes a definition refer to a later one, and then it is already listed.
		if f.Defs[part].Kind != facts.Merged || facts.DefID(part) < id {
			values = append(values, p.def(fr, facts.DefID(part)))
		}
	}
	return Either(values...)
}

func (p *Program) declared(fr *frame, s graph.Symbol) Value {
	if s.Decl().Kind == facts.Class {
		return p.Declared(s)
	}
	return &closure{function: s, frame: fr}
}

// fromLinker follows what the linker found for a name to the value that it has here.
func (p *Program) fromLinker(found link.Meaning) Value {
	s := found.Decl
	if !s.Exists() || s.Index == facts.Module {
		if found.Value.Is(link.Module) || found.Value.Is(link.Package) || found.Value.Is(link.External) {
			return found.Value
		}
		return nil
	}
	fr := p.module(s.Source)
	if kind := s.Decl().Kind; kind != facts.Variable && kind != facts.Field {
		return p.declared(fr, s)
	}
	if b := s.Source.Facts.Binding(s.Decl().Parent, s.Name()); b != nil && b.Def != 0 && b.Decl == s.Index {
		return p.def(fr, b.Def)
	}
	return p.eval(fr, s.Source.Facts.Assigned(s.Index))
}
