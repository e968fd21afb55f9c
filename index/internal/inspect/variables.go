package inspect

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// read returns what a name or a member holds where it is used.
func (in *Inspector) read(source *graph.Source, id facts.ExprID) (held shape.Any) {
	f := source.Facts
	x := &f.Exprs[id]
	if x.Kind == facts.Name && x.Def() != 0 && f.Defs[x.B].Decl == 0 && f.Defs[x.B].Kind != facts.Imported {
		held = in.filled(in.definition(source, x.Def()), source, id)
	} else if decl := in.Resolve(source, id).Decl; decl.Exists() {
		held = in.Held(decl)
	}
	switch guard := guardOf(f, id); {
	case guard == byType:
		return shape.Anything
	case guard == byPresence:
		held = held.Without(shape.Nothing)
	}
	if !held.Known() && !held.Has(shape.Nothing) && !held.IsLazy() {
		return in.Typed(source, id)
	}
	return held
}

func (in *Inspector) definition(source *graph.Source, id facts.DefID) shape.Any {
	return remembered(in.definitions, definition{source, id}, func() (held shape.Any) {
		f := source.Facts
		switch d := &f.Defs[id]; d.Kind {
		case facts.Merged:
			for _, part := range f.List(facts.ListID(d.Of)) {
				held = held.Or(in.deeper(func() shape.Any { return in.definition(source, facts.DefID(part)) }))
			}
			return held
		case facts.Parameter:
			return in.Parameter(source.Symbol(f.Stmts[d.Stmt].Owner), int(d.Of))
		case facts.Reassigned, facts.Assigned, facts.Alias, facts.Receiver:
			if in.keepsFirstType(f, d) {
				return in.definition(source, facts.DefID(d.Of))
			}
			if d.Type != 0 && (in.Compiled || d.Value == 0) {
				return in.Type(source, d.Type)
			}
			if held = in.Value(source, d.Value); !held.Known() && !held.IsLazy() && d.Type != 0 {
				return in.Type(source, d.Type)
			}
			return held
		}
		return shape.Anything
	})
}

// keepsFirstType reports whether a definition assigns to a variable that got its type from its first one.
func (in *Inspector) keepsFirstType(f *facts.File, d *facts.Def) bool {
	if d.Kind != facts.Reassigned || d.Type != 0 || !in.Compiled || f.Dialect&facts.Lenient != 0 {
		return false
	}
	first := &f.Defs[d.Of]
	return first.Kind == facts.Parameter || first.Type != 0 || first.Value != 0 && f.Exprs[first.Value].Kind != facts.Nothing
}

// Parameter returns what one is declared to take.
func (in *Inspector) Parameter(function graph.Symbol, index int) shape.Any {
	p := function.Params()[index]
	if p.Kind == facts.Rest || p.Kind == facts.RestKeywords || p.Type == 0 {
		return shape.Anything
	}
	declared := in.Type(function.Source, p.Type)
	if p.Default != 0 && (in.Structural || function.Source.Facts.Exprs[p.Default].Kind == facts.Nothing) {
		declared = declared.Or(in.Of(shape.Nothing))
	}
	return declared
}

// filled allows for what the other uses of a local variable may put into it.
func (in *Inspector) filled(held shape.Any, source *graph.Source, use facts.ExprID) shape.Any {
	if !held.Has(shape.Mapping, shape.List, shape.Set) {
		return held
	}
	if items, known := in.appended(source, use); known && len(held) == 1 && held[0].Kind == shape.List && len(held[0].Items) == 1 {
		return in.Of(shape.List, held[0].Items[0].Or(items))
	}
	keys, known := in.Stored(source, use)
	if !known {
		return vague(held)
	}
	return held.Map(func(s shape.Shape) shape.Any {
		if s.Kind != shape.Mapping && len(keys) > 0 {
			return vague(shape.Any{s})
		}
		s.Keys, s.Items = slices.Clone(s.Keys), slices.Clone(s.Items)
		for _, key := range keys {
			if i := slices.Index(s.Keys, key); i >= 0 {
				s.Items[i] = shape.Anything
			} else if s.Keys != nil {
				s.Keys, s.Items = append(s.Keys, key), append(s.Items, shape.Anything)
			}
		}
		return shape.Any{s}
	})
}

// appended returns the items that the earlier uses of a list add to it, if that is all they do.
func (in *Inspector) appended(source *graph.Source, use facts.ExprID) (items shape.Any, known bool) {
	f, consumers := source.Facts, in.Consumers(source, use)
	for _, read := range consumers.Reads[f.Exprs[use].Def()] {
		if read >= use {
			break
		}
		methods := consumers.Operations[read]
		if len(methods) != 1 || !adders[f.Name(f.NameOf(methods[0]))] || len(consumers.Operations[methods[0]]) != 1 {
			return nil, false
		}
		items = items.Or(in.Value(source, f.Argument(consumers.Operations[methods[0]][0], 0, "")))
	}
	return items, len(items) > 0
}

var adders = map[string]bool{"append": true, "push": true}

// Stored returns the literal keys under which the other uses of a name in its function store
// something. They are not known if one of those may alter it in another way.
func (in *Inspector) Stored(source *graph.Source, use facts.ExprID) (keys []string, known bool) {
	f, consumers := source.Facts, in.Consumers(source, use)
	first, end := f.ExprsUnder(f.Decls[f.Runner(f.StmtOf(use))].Stmt)
	for id := first; id < end; id++ {
		if x := &f.Exprs[id]; x.Kind != facts.Name || x.A != f.Exprs[use].A || id == use {
			continue
		}
		if len(consumers.Definitions[id]) > 0 && id < use {
			return nil, false
		}
		for _, consumer := range consumers.Operations[id] {
			c, key := &f.Exprs[consumer], useBy(f, consumer).Key
			if c.Kind == facts.Index {
				key = f.Literal(facts.ExprID(c.A))
			}
			switch stores := c.Flags&facts.Stored != 0; {
			case stores && key != "":
				keys = append(keys, key)
			case stores, id < use && (c.Kind == facts.Call || c.Kind == facts.Keyword || c.Kind == facts.Union || c.Flags&facts.Called != 0 && !readers[key]):
				return nil, false
			}
		}
	}
	return keys, true
}
