package typescript

import (
	"maps"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Place is an expression that is being searched for keys.
type Place struct {
	Source *graph.Source
	ID     facts.ExprID
	// Held is set once a variable or a function lies between it and its use, so that no compiler checks its keys.
	Held bool

	origin  facts.ExprID // the first name that was followed to it
	through facts.ExprID // the site that leads to it, if it is in another file
}

// Key is one that an object has.
type Key struct {
	link.Word
	// Value has no ID where the key is known only from a type.
	Value Place
	// Doubtful is set if the object may not have the key after all.
	Doubtful bool
}

// Keys finds the keys of the objects that one file passes to a library. It follows
// spreads, conditions, lists, variables, later assignments and the file's own functions.
type Keys struct {
	*link.FileLinker
	// Skips says which types of a variable have their keys checked where they are written.
	Skips func(*link.Value) bool

	additions map[facts.DefID][]facts.ExprID // what stores in or pushes to a variable
	depth     int
	steps     int
}

// These bound the search, as a function may call itself and a variable be used twice at each step.
const (
	deepestKey = 64
	mostSteps  = 200_000
)

// At returns the place of an expression in the file.
func (k *Keys) At(id facts.ExprID) Place { return Place{Source: k.Source, ID: id} }

func (p Place) at(id facts.ExprID) Place {
	p.ID = id
	return p
}

// under returns the place of the value of a key.
func (p Place) under(id facts.ExprID) Place {
	p.ID, p.origin = id, 0
	return p
}

// WordAt returns the word of a string or member. In another file, its site is the name that leads there.
func (p Place) WordAt(id facts.ExprID) link.Word {
	w := link.Word{Name: p.Source.Facts.Name(p.Source.Facts.NameOf(id)), Site: id}
	if p.through != 0 {
		w.Site = p.through
	}
	return w
}

// Each visits the keys of what is at a place, or of its items.
func (k *Keys) Each(p Place, visit func(Key)) { k.search(p, search{key: visit}) }

// Under returns the place of the value of one key. It has no ID if there is none.
func (k *Keys) Under(p Place, name string) (value Place) {
	k.Each(p, func(key Key) {
		if key.Name == name {
			value = key.Value
		}
	})
	return value
}

// Strings visits the strings that a place may hold or list.
func (k *Keys) Strings(p Place, visit func(link.Word)) {
	k.search(p, search{key: func(Key) {}, text: visit})
}

// Fills says that an object written at a place, or each in a list there, has all of a class's required fields.
func (k *Keys) Fills(p Place, class graph.Symbol) {
	f := p.Source.Facts
	switch object := &f.Exprs[p.ID]; {
	case p.Held:
	case object.Kind == facts.List, object.Kind == facts.Tuple:
		for _, item := range f.Parts(object) {
			k.Fills(p.at(facts.ExprID(item)), class)
		}
	case object.Kind == facts.Dict:
		// The call that lists its keys comes before it, with the objects around it.
		for id := p.ID - 1; id > 0 && p.ID-id < 2*largestRecord; id-- {
			if x := &f.Exprs[id]; x.Flags&facts.Fields != 0 && x.Pos == object.Pos {
				k.Edge(class, id, graph.References, graph.Implicit|graph.Fills)
				return
			}
		}
	}
}

type search struct {
	key  func(Key)
	text func(link.Word)
	// hidden are the keys that a later one replaces, or that a pattern takes out.
	hidden map[string]bool
	within []Place
}

func (s search) without(names ...string) search {
	hidden := make(map[string]bool, len(s.hidden)+len(names))
	maps.Copy(hidden, s.hidden)
	for _, name := range names {
		hidden[name] = true
	}
	s.hidden = hidden
	return s
}

func (s search) visit(key Key) {
	if !s.hidden[key.Name] {
		s.key(key)
	}
}

func (k *Keys) search(p Place, s search) {
	again := func(outer Place) bool { return outer.Source == p.Source && outer.ID == p.ID }
	if k.steps++; p.ID == 0 || k.depth > deepestKey || k.steps > mostSteps || slices.ContainsFunc(s.within, again) {
		return
	}
	k.depth++
	defer func() { k.depth-- }()
	s.within = append(s.within, p)
	f := p.Source.Facts
	switch x := &f.Exprs[p.ID]; x.Kind {
	case facts.String:
		if s.text != nil {
			s.text(p.WordAt(p.ID))
		}
	case facts.Dict, facts.Object:
		k.object(p, s)
	case facts.List, facts.Tuple, facts.Either:
		for _, part := range f.Parts(x) {
			k.search(p.at(facts.ExprID(part)), s)
		}
	case facts.Otherwise:
		k.search(p.at(facts.ExprID(x.A)), s)
		k.search(p.at(x.Operand()), s)
	case facts.Spread, facts.Await, facts.Lambda:
		k.search(p.at(x.Operand()), s)
	case facts.Call:
		k.call(p, s)
	case facts.Name, facts.Member, facts.Element:
		k.name(p, s)
	}
}

func (k *Keys) object(p Place, s search) {
	f := p.Source.Facts
	var names []string
	eachEntry(f, p.ID, func(key, value facts.ExprID) {
		w := p.WordAt(key)
		if names = append(names, w.Name); !isUndefined(f, value) {
			s.visit(Key{Word: w, Value: p.under(value)})
		}
	})
	for _, id := range Spreads(f, p.ID) {
		k.search(p.at(id), s.without(names...))
	}
}

// eachEntry visits the keys and values of an object that is written out.
func eachEntry(f *facts.File, object facts.ExprID, visit func(key, value facts.ExprID)) {
	if x := &f.Exprs[object]; x.Kind == facts.Dict {
		for _, id := range f.Parts(x) {
			if part := &f.Exprs[id]; part.Kind == facts.Pair {
				visit(facts.ExprID(part.A), part.Operand())
			}
		}
	} else if x.Kind == facts.Object {
		for _, b := range f.BindingsOf(facts.DeclID(x.A)) {
			if def := &f.Defs[b.Def]; def.Of != 0 && (def.Kind == facts.Assigned || def.Kind == facts.Alias) {
				visit(facts.ExprID(def.Of), def.Value)
			}
		}
	}
}

// Spreads returns what is spread into an object that is written out.
func Spreads(f *facts.File, object facts.ExprID) (spreads []facts.ExprID) {
	if x := &f.Exprs[object]; x.Kind == facts.Dict {
		for _, id := range f.Parts(x) {
			if part := &f.Exprs[id]; part.Kind == facts.SpreadKeywords {
				spreads = append(spreads, part.Operand())
			}
		}
	} else if x.Kind == facts.Object {
		for _, id := range f.List(f.Decls[x.A].Bases) {
			if formOf(f, facts.ExprID(id)) == formTypeOf {
				spreads = append(spreads, f.Argument(facts.ExprID(id), 0, ""))
			}
		}
	}
	return spreads
}

// isUndefined tells that from null, which is a value like any other.
func isUndefined(f *facts.File, id facts.ExprID) bool {
	return f.Exprs[id].Kind == facts.Nothing && f.Name(facts.NameID(f.Exprs[id].A)) == "undefined"
}

// formOf returns the name of the operation that an expression is, if it is one.
func formOf(f *facts.File, id facts.ExprID) string {
	if x := &f.Exprs[id]; x.Kind == facts.Call && f.Exprs[x.B].Kind == facts.Form {
		return f.Name(facts.NameID(f.Exprs[x.B].A))
	}
	return ""
}

func (k *Keys) call(p Place, s search) {
	f := p.Source.Facts
	callee, first := f.Exprs[p.ID].Operand(), p.at(f.Argument(p.ID, 0, ""))
	method := ""
	if f.Exprs[callee].Kind == facts.Member {
		method = f.Name(f.NameOf(callee))
	}
	switch form := formOf(f, p.ID); {
	case form == formAs, form == formPromise, method == "map", method == "flatMap", method == "freeze":
		k.search(first, s)
	case method == "parse", method == "parseAsync":
		k.parsed(p, p.Source, f.Exprs[callee].Operand(), s)
	case method == "filter":
		k.search(p.at(f.Exprs[callee].Operand()), s)
	case k.Skips(k.Eval(p.Source, p.ID)):
	default:
		function := k.Eval(p.Source, callee)
		if !function.Is(link.Function) || function.Symbol.Source != k.Source {
			k.typed(p, s)
			return
		}
		own := k.Source.Facts
		for _, result := range own.List(function.Symbol.Decl().Returns) {
			k.search(Place{Source: k.Source, ID: facts.ExprID(result), Held: true}, s)
		}
	}
}

func (k *Keys) name(p Place, s search) {
	f := p.Source.Facts
	m := k.Resolve(p.Source, p.ID)
	if k.Skips(m.Value) {
		return
	}
	if p.Held = true; p.origin == 0 && p.through == 0 {
		p.origin = p.ID
	}
	switch x := &f.Exprs[p.ID]; {
	case x.Kind == facts.Name && p.Source == k.Source && x.Def() != 0 && f.Defs[x.Def()].Kind != facts.Imported:
		k.variable(p, x.Def(), s)
	case m.Decl.Exists() && m.Decl.Decl().Kind == facts.Variable:
		if p.through == 0 {
			p.through = p.ID
		}
		if p.Source = m.Decl.Source; p.Source == k.Source {
			p.through = 0
		}
		k.search(p.at(k.Read(m.Decl).Assigned(m.Decl.Index)), s)
	case x.Kind == facts.Member && f.Name(f.NameOf(p.ID)) == "data" && m.Value == nil:
		if source, result := k.Written(p.Source, x.Operand()); strings.HasPrefix(source.Facts.Name(source.Facts.NameOf(result)), "safeParse") {
			k.parsed(p, source, receiverOf(source.Facts, result), s)
		}
	default:
		k.typed(p, s)
	}
}

func (k *Keys) variable(p Place, id facts.DefID, s search) {
	f := k.Source.Facts
	def := &f.Defs[id]
	s = s.without(takenOut(f, def)...)
	for _, addition := range k.addedTo(id) {
		if x := &f.Exprs[addition]; x.Kind == facts.Member {
			s = s.without(f.Name(facts.NameID(x.A)))
		}
	}
	switch {
	case def.Kind == facts.Merged:
		for _, part := range f.List(facts.ListID(def.Of)) {
			if facts.DefID(part) < id {
				k.variable(p, facts.DefID(part), s)
			}
		}
	case def.Kind == facts.Parameter, def.Value == 0, f.Exprs[def.Value].Kind == facts.Given:
		k.typed(p, s)
		k.inferred(p, annotationOf(f, def), s)
	default:
		k.search(p.at(def.Value), s)
	}
	for _, addition := range k.addedTo(id) {
		switch x := &f.Exprs[addition]; {
		case x.Kind == facts.Assign && !isUndefined(f, x.Operand()):
			s.visit(Key{Word: p.WordAt(facts.ExprID(x.A)), Value: p.under(x.Operand())})
		case x.Kind == facts.Call:
			for _, item := range f.Parts(x) {
				k.search(p.at(facts.ExprID(item)), s)
			}
		}
	}
}

// takenOut returns the keys that a pattern names beside the rest that a definition is.
func takenOut(f *facts.File, def *facts.Def) (names []string) {
	for id := def.Value + 1; def.Value != 0 && int(id) < len(f.Exprs) && f.StmtOf(id) == f.StmtOf(def.Value); id++ {
		if x := &f.Exprs[id]; x.Kind == facts.Member && x.Operand() == def.Value {
			names = append(names, f.Name(facts.NameID(x.A)))
		}
	}
	return names
}

// addedTo returns the assignments to a variable's members, the calls that push to it, and the members that are deleted.
func (k *Keys) addedTo(variable facts.DefID) []facts.ExprID {
	if k.additions != nil {
		return k.additions[variable]
	}
	k.additions = map[facts.DefID][]facts.ExprID{}
	f := k.Source.Facts
	for id := range f.Exprs {
		var member *facts.Expr
		switch x := &f.Exprs[id]; {
		case x.Kind == facts.Assign:
			member = &f.Exprs[x.A]
		case x.Kind == facts.Call && f.Name(f.NameOf(facts.ExprID(id))) == "push":
			member = &f.Exprs[x.B]
		case formOf(f, facts.ExprID(id)) == formDelete:
			id = int(f.Argument(facts.ExprID(id), 0, ""))
			member = &f.Exprs[id]
		default:
			continue
		}
		if member.Kind == facts.Member && f.Exprs[member.B].Kind == facts.Name {
			def := f.Exprs[member.B].Def()
			k.additions[def] = append(k.additions[def], facts.ExprID(id))
		}
	}
	return k.additions[variable]
}
