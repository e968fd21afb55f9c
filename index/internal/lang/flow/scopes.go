// Package flow tells each use of a name which definition reaches it, while an
// extractor walks a file once, in order of evaluation.
package flow

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
)

// ScopeKind says when a scope's code runs and who can see its names.
type ScopeKind uint8

// The kinds of scope.
const (
	ModuleScope   ScopeKind = iota
	ClassScope              // runs at once; its functions do not see its names
	FunctionScope           // runs later, so it may see any definition of an outer name
	HeaderScope             // holds the type parameters of a declaration
	BlockScope              // runs at once, in a language whose names are declared
	InlineScope             // runs at once, such as a comprehension
)

// Variable is one name in one scope.
type Variable struct {
	Decl facts.DeclID // the declaration that it stands for, if it has one
	Type facts.ExprID // its annotation

	name     facts.NameID
	declared bool // it hides outer names even before it has a definition
	isPath   bool
	scope    *scope
	current  facts.DefID
	all      []facts.DefID
	escapes  *scope        // the outer scope that the name really belongs to
	remote   []facts.DefID // definitions made by inner scopes
	outside  facts.DefID   // what code that runs later sees
}

type scope struct {
	kind   ScopeKind
	decl   facts.DeclID
	parent *scope
	byName map[facts.NameID]*Variable
	all    []*Variable

	// The state of the enclosing scope, to return to.
	trail int
	dead  bool
}

// use is a name that no definition had reached when it was met.
type use struct {
	expr  facts.ExprID
	scope *scope
	// narrowed is what a test around the function has shown of an outer variable.
	narrowed facts.DefID
}

// Scopes is the state of the walk. The zero value needs a Reset.
type Scopes struct {
	b       *facts.Builder
	module  *scope
	scope   *scope
	trail   []change
	dead    bool // control cannot get here
	pending []use
	escaped []*Variable
	steps   int           // taken so far on branches and loops
	bases   []facts.DefID // scratch space
}

// Reset begins a file, in its module scope.
func (s *Scopes) Reset(b *facts.Builder) {
	module := &scope{}
	*s = Scopes{b: b, module: module, scope: module, trail: s.trail[:0], pending: s.pending[:0], bases: s.bases}
}

// Push enters a scope.
func (s *Scopes) Push(kind ScopeKind, decl facts.DeclID) {
	s.scope = &scope{kind: kind, decl: decl, parent: s.scope, trail: len(s.trail), dead: s.dead}
	s.dead = false
}

// Pop leaves a scope. A class leaves its bindings in the facts.
func (s *Scopes) Pop() {
	left := s.scope
	if left.kind == ClassScope {
		s.export(left)
	}
	kept := slices.DeleteFunc(s.trail[left.trail:], func(c change) bool { return c.variable.scope == left })
	s.scope, s.dead, s.trail = left.parent, left.dead || s.dead && left.kind == BlockScope, s.trail[:left.trail+len(kept)]
}

// Kind returns the kind of the innermost scope.
func (s *Scopes) Kind() ScopeKind { return s.scope.kind }

// Variable returns the variable of a name in the innermost scope, new if need be.
func (s *Scopes) Variable(name facts.NameID) *Variable { return s.scope.variable(name) }

// Declare is like Variable, and makes the name mean this one in all of the scope.
func (s *Scopes) Declare(name facts.NameID) *Variable {
	v := s.Variable(name)
	v.declared = true
	return v
}

// DeclareHoisted is like Declare, for the innermost function or module.
func (s *Scopes) DeclareHoisted(name facts.NameID) *Variable {
	v := s.Hoisted(name)
	v.declared = true
	return v
}

// Has reports whether the innermost scope has a variable of a name.
func (s *Scopes) Has(name facts.NameID) bool { return s.scope.byName[name] != nil }

// Knows reports whether a name is declared in any scope around.
func (s *Scopes) Knows(name facts.NameID) bool {
	v, _ := s.nearest(name)
	return v != nil
}

func (s *Scopes) nearest(name facts.NameID) (v *Variable, remote bool) {
	for sc := s.scope; sc != nil; sc = sc.parent {
		if v := sc.byName[name]; v != nil && v.declared {
			return v, remote
		}
		remote = remote || sc.kind == FunctionScope
	}
	return nil, false
}

// Assign gives a declared variable, of whatever scope, a new value. It reports
// whether that is a local one.
func (s *Scopes) Assign(name facts.NameID, value facts.ExprID) bool {
	v, remote := s.nearest(name)
	if v == nil {
		return false
	}
	def := facts.Def{Kind: facts.Reassigned, Name: name, Decl: v.Decl, Value: value, Type: v.Type}
	if len(v.all) > 0 {
		def.Of = int32(v.all[0])
	}
	if remote {
		v.remote = append(v.remote, s.b.AddDef(def))
	} else {
		s.Define(v, def)
	}
	return v.Decl == 0
}

// Add gives a variable another meaning beside those that it has, as a type and
// a value of one name have.
func (s *Scopes) Add(v *Variable, def facts.DefID) {
	v.all = append(v.all, def)
	s.set(v, s.Merge([]facts.DefID{v.current, def}))
}

// Hoisted is like Variable, for the innermost function, class or module.
func (s *Scopes) Hoisted(name facts.NameID) *Variable {
	sc := s.scope
	for sc.kind == InlineScope || sc.kind == BlockScope {
		sc = sc.parent
	}
	return sc.variable(name)
}

func (sc *scope) variable(name facts.NameID) *Variable {
	v := sc.byName[name]
	if v == nil {
		if sc.byName == nil {
			sc.byName = map[facts.NameID]*Variable{}
		}
		v = &Variable{name: name, scope: sc}
		sc.byName[name], sc.all = v, append(sc.all, v)
	}
	return v
}

// Escape says that a name belongs to the module, or else to an outer function.
func (s *Scopes) Escape(name facts.NameID, toModule bool) {
	if s.scope == s.module {
		return
	}
	v := s.Variable(name)
	v.escapes = s.scope.parent
	for v.escapes != s.module && (toModule || v.escapes.kind != FunctionScope || v.escapes.byName[name] == nil) {
		v.escapes = v.escapes.parent
	}
	s.escaped = append(s.escaped, v)
}

// Define gives a variable a new definition.
func (s *Scopes) Define(v *Variable, def facts.Def) facts.DefID {
	def.Name = v.name
	id := s.b.AddDef(def)
	v.all = append(v.all, id)
	s.set(v, id)
	return id
}

// Use binds a name expression, now or when the file is finished.
func (s *Scopes) Use(expr facts.ExprID) {
	e := &s.b.Exprs[expr]
	if v := s.bound(facts.NameID(e.A)); v != nil {
		e.B = int32(v.current)
	} else {
		s.pending = append(s.pending, use{expr, s.scope, s.narrowedOutside(facts.NameID(e.A))})
	}
}

func (s *Scopes) narrowedOutside(name facts.NameID) facts.DefID {
	if v, _ := s.nearest(name); v != nil && s.b.Defs[v.current].Kind == facts.Narrowed {
		return v.current
	}
	return 0
}

// bound finds a name that has a definition at this point of this run.
func (s *Scopes) bound(name facts.NameID) *Variable {
	for sc := s.scope; sc != nil; sc = sc.parent {
		v := sc.byName[name]
		if v != nil && v.current != 0 && (sc.kind != ClassScope || s.seesClass(sc)) {
			return v
		}
		if sc.kind == FunctionScope || v != nil && v.declared {
			break
		}
	}
	return nil
}

// seesClass reports whether the code being walked is in a class's own body.
func (s *Scopes) seesClass(class *scope) bool {
	return s.scope == class || s.scope.kind == HeaderScope && s.scope.parent == class
}

// Narrow says that from here on a name holds an instance of the class is, or
// none of the class isNot.
func (s *Scopes) Narrow(name facts.NameID, is, isNot facts.ExprID) {
	if v := s.bound(name); v != nil {
		s.narrow(v, is, isNot)
	}
}

// NarrowPath is like Narrow for a dotted path, which it treats as a name.
func (s *Scopes) NarrowPath(path facts.NameID, is, isNot facts.ExprID) {
	v := s.Variable(path)
	v.isPath = true
	s.narrow(v, is, isNot)
}

// MaxNarrowings is how many tests of one name hold at once. A further one replaces the latest.
const MaxNarrowings = 64

func (s *Scopes) narrow(v *Variable, is, isNot facts.ExprID) {
	of, tests := v.current, 0
	for def := of; s.b.Defs[def].Kind == facts.Narrowed; def = facts.DefID(s.b.Defs[def].Of) {
		tests++
	}
	if tests == MaxNarrowings {
		of = facts.DefID(s.b.Defs[of].Of)
	}
	if s.spend(stepsToDefine) {
		s.set(v, s.b.AddDef(facts.Def{Kind: facts.Narrowed, Name: v.name, Decl: v.Decl, Type: is, Value: isNot, Of: int32(of)}))
	}
}

// Path returns what narrows a dotted path here, or none.
func (s *Scopes) Path(path facts.NameID) facts.DefID {
	if v := s.bound(path); v != nil && s.b.Defs[v.current].Kind == facts.Narrowed {
		return v.current
	}
	return 0
}

// ForgetPath ends the narrowing of a path that is assigned to.
func (s *Scopes) ForgetPath(path facts.NameID) {
	if v := s.bound(path); v != nil {
		s.set(v, 0)
	}
}

// Finish binds the remaining uses.
func (s *Scopes) Finish() {
	for _, v := range slices.Backward(s.escaped) {
		owner := v.escapes.variable(v.name)
		for _, def := range v.all {
			s.b.Defs[def].Decl = owner.Decl
		}
		owner.remote = slices.Concat(owner.remote, v.all, v.remote)
	}
	for _, u := range s.pending {
		e := &s.b.Exprs[u.expr]
		switch v := u.scope.visible(facts.NameID(e.A)); {
		case v == nil:
		case u.narrowed != 0 && len(v.all)+len(v.remote) == 1: // it is never assigned again
			e.B = int32(u.narrowed)
		default:
			e.B = int32(s.Outside(v))
		}
	}
}

// ExportModule makes a binding of each of the module's names.
func (s *Scopes) ExportModule() { s.export(s.module) }

// visible finds the variable behind a name that was not yet bound in from.
// A module's or class's own later definition does not count: it has not run.
func (from *scope) visible(name facts.NameID) *Variable {
	later := false
	for sc := from; sc != nil; sc = sc.parent {
		later = later || sc.kind == FunctionScope
		switch v := sc.byName[name]; {
		case v != nil && v.declared:
			return v
		case v == nil || sc.kind == ClassScope || sc.kind == ModuleScope && !later:
		case v.escapes != nil:
			return v.escapes.byName[name]
		default:
			return v
		}
	}
	return nil
}

// Outside returns what a variable may hold when other code gets to see it.
func (s *Scopes) Outside(v *Variable) facts.DefID {
	if v.outside == 0 {
		defs := v.all
		if v.current != 0 && (v.scope.kind == ModuleScope || v.scope.kind == ClassScope) {
			defs = []facts.DefID{v.current}
		}
		v.outside = s.Merge(slices.Concat(defs, v.remote))
	}
	return v.outside
}

func (s *Scopes) export(sc *scope) {
	for _, v := range sc.all {
		if def := s.Outside(v); def != 0 && v.escapes == nil && !v.isPath {
			s.b.Bindings = append(s.b.Bindings, facts.Binding{Scope: sc.decl, Name: v.name, Decl: s.b.Defs[def].Decl, Def: def})
		}
	}
}
