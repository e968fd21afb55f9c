package pydantic

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Key is a keyword of a call, or a key of a dictionary.
type Key struct {
	link.Word
	// Always is set if it is there on every run.
	Always bool
}

// Keywords returns those of a call, with the keys of the dictionaries that it spreads.
func Keywords(l *link.FileLinker, c link.Call) []Key { return keyReader{l, 0}.listed(c.Args()) }

// Keys returns those that are known of a dictionary, or of each in a list. It may
// be written out or dumped from a schema, and may have passed through a local variable.
func Keys(l *link.FileLinker, id facts.ExprID) []Key { return keyReader{l, 0}.keys(id) }

type keyReader struct {
	*link.FileLinker
	depth int
}

func (r keyReader) listed(parts []int32) (keys []Key) {
	for _, part := range parts {
		if kind := r.Source.Facts.Exprs[part].Kind; kind == facts.Keyword || kind == facts.SpreadKeywords {
			keys = append(keys, r.keys(facts.ExprID(part))...)
		}
	}
	return keys
}

func (r keyReader) keys(id facts.ExprID) (keys []Key) {
	const deepest = 8
	if r.depth++; r.depth > deepest {
		return nil
	}
	f := r.Source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Keyword:
		return []Key{{r.WordAt(id), true}}
	case facts.Pair:
		if f.Exprs[x.A].Kind == facts.String {
			return []Key{{r.WordAt(facts.ExprID(x.A)), true}}
		}
	case facts.Spread, facts.SpreadKeywords, facts.ListOf:
		return r.keys(x.Operand())
	case facts.List, facts.Dict:
		for _, part := range f.Parts(x) {
			keys = append(keys, r.keys(facts.ExprID(part))...)
		}
	case facts.Name:
		return r.local(id)
	case facts.Call:
		if f.Exprs[x.B].Kind == facts.Name && f.Name(f.NameOf(id)) == "dict" {
			return r.listed(f.Parts(x))
		}
		return r.dumped(link.Call{Evaluator: r.Evaluator, Source: r.Source, Site: id})
	}
	return keys
}

// dumped returns the keys of schema.model_dump().
func (r keyReader) dumped(c link.Call) (keys []Key) {
	f := r.Source.Facts
	dumped := c.Arg(0, "obj")
	switch name, callee := f.Name(f.NameOf(c.Site)), &f.Exprs[f.Exprs[c.Site].B]; {
	case (name == "dict" || name == "model_dump") && callee.Kind == facts.Member:
		dumped = callee.Operand()
	case name != "jsonable_encoder":
		return nil
	}
	schema := soleInstance(r.Eval(r.Source, dumped))
	if !r.Inherits(schema, isModel) || c.Arg(-1, "by_alias") != 0 || overridesDump(r.Evaluator, schema) {
		return nil
	}
	excluded, knowsExcluded := r.names(c.Arg(-1, "exclude"))
	included, knowsIncluded := r.names(c.Arg(-1, "include"))
	if !knowsExcluded || !knowsIncluded {
		return nil
	}
	sparse := c.Arg(-1, "exclude_unset") != 0 || c.Arg(-1, "exclude_defaults") != 0
	for _, field := range fieldsOf(r.Evaluator, schema) {
		name := field.Name()
		if !field.excluded && !slices.Contains(excluded, name) && (included == nil || slices.Contains(included, name)) {
			always := (!sparse || !field.hasDefault) && (c.Arg(-1, "exclude_none") == 0 || !field.nullable)
			keys = append(keys, Key{link.Word{Name: name, Site: c.Site, Via: field.Symbol}, always})
		}
	}
	return keys
}

func overridesDump(e *link.Evaluator, schema *link.Value) bool {
	return e.Member(schema, "dict").Decl.Exists() || e.Member(schema, "model_dump").Decl.Exists()
}

// names returns the strings of a set or a list, and whether they are all known.
func (r keyReader) names(id facts.ExprID) (names []string, known bool) {
	if isChanged(r.Source.Facts, id) {
		return nil, false
	}
	source, id := r.Written(r.Source, id)
	f := source.Facts
	x := &f.Exprs[id]
	if x.Kind != facts.Set && x.Kind != facts.List && x.Kind != facts.Tuple {
		return nil, id == 0
	}
	for _, part := range f.Parts(x) {
		if f.Exprs[part].Kind != facts.String {
			return nil, false
		}
		names = append(names, f.Literal(facts.ExprID(part)))
	}
	return names, true
}

// isChanged reports whether a name is that of a collection whose methods the file calls.
func isChanged(f *facts.File, id facts.ExprID) bool {
	return f.Exprs[id].Kind == facts.Name && slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		return x.Kind == facts.Member && f.Exprs[x.B].Kind == facts.Name && f.Exprs[x.B].A == f.Exprs[id].A
	})
}

// local returns the keys of a variable, without those that are taken out of it on the way to a use.
func (r keyReader) local(use facts.ExprID) []Key {
	f := r.Source.Facts
	def := &f.Defs[f.Exprs[use].Def()]
	if def.Kind != facts.Assigned || def.Decl != 0 || def.Value == 0 || def.Value > use {
		return nil
	}
	keys := r.keys(def.Value)
	isIt := func(id facts.ExprID) bool { return f.Exprs[id].Kind == facts.Name && f.NameOf(id) == def.Name }
	for id := def.Value + 1; id < use && len(keys) > 0; id++ {
		var taken facts.ExprID
		switch x := &f.Exprs[id]; {
		case x.Kind == facts.Index && x.Flags&facts.Stored != 0 && isIt(x.Operand()):
			taken = facts.ExprID(x.A)
		case x.Kind != facts.Call:
			continue
		case f.Name(f.NameOf(id)) == "pop" && f.Exprs[x.B].Kind == facts.Member && isIt(f.Exprs[x.B].Operand()):
			taken = f.Argument(id, 0, "")
		case !slices.ContainsFunc(f.Parts(x), func(arg int32) bool {
			return isIt(facts.ExprID(arg)) || f.Exprs[arg].Kind == facts.Keyword && isIt(f.Exprs[arg].Operand())
		}):
			continue
		}
		if f.Exprs[taken].Kind == facts.String {
			keys = slices.DeleteFunc(keys, func(key Key) bool { return key.Name == f.Literal(taken) })
			continue
		}
		// It was handed to a function, or lost a key that is not known.
		for i := range keys {
			keys[i].Always = false
		}
	}
	return keys
}

// linkAssignments links setattr(row, key, value) in a loop over the items of a dump.
func linkAssignments(l *link.FileLinker, c link.Call) {
	f := l.Source.Facts
	row, key := soleInstance(c.Value(0, "")), &f.Exprs[c.Arg(1, "")]
	if key.Kind != facts.Name || !isRow(l.Evaluator, row) {
		return
	}
	id := f.Defs[key.Def()].Value
	for _, kind := range [...]facts.ExprKind{facts.Unpack, facts.Element, facts.Call, facts.Member} {
		if f.Exprs[id].Kind != kind {
			return
		}
		id = f.Exprs[id].Operand()
	}
	for _, key := range Keys(l, id) {
		l.UseWord(row, key.Word, graph.Writes, false)
	}
}
