package typeorm

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// walker links the attributes that objects, lists and strings name.
type walker struct {
	l      *link.FileLinker
	access graph.EdgeKind
	// fails says whether an attribute that is missing is an error. Strict limits
	// that to what the compiler checks: objects that are written in place.
	fails, strict bool
	// plain is set where any property will do, and not only one that is stored.
	plain bool
	// source is set within a constant of another file, whose words then stand at the site that names it.
	source *graph.Source
	site   facts.ExprID
	depth  int
}

// maxDepth bounds the objects, lists and names on the way to a word.
const maxDepth = 16

func reader(l *link.FileLinker) walker { return walker{l: l, access: graph.Reads, fails: true} }

func (w walker) in() *graph.Source {
	if w.source != nil {
		return w.source
	}
	return w.l.Source
}

func (w walker) use(class *link.Value, word link.Word) graph.Symbol {
	if w.source != nil {
		word = link.Word{Name: word.Name, Site: w.site}
	}
	if !w.plain && isEntity(w.l.Evaluator, class) {
		return w.l.UseQueried(class, word, w.access, w.fails).Decl
	}
	return w.l.UseWord(class, word, w.access, w.fails).Decl
}

// literals visits each object and string that an expression may be, list or spread.
func (w walker) literals(id facts.ExprID, visit func(walker, facts.ExprID)) {
	f := w.in().Facts
	if w.depth++; w.depth > maxDepth {
		return
	}
	switch x := &f.Exprs[id]; x.Kind {
	case facts.String, facts.Template, facts.Add:
		visit(w, id)
	case facts.Dict, facts.Object:
		visit(w, id)
		w.fails = w.fails && !w.strict
		for _, spread := range spreadsOf(f, id) {
			w.literals(spread, visit)
		}
	case facts.List, facts.Tuple, facts.Either:
		for _, part := range f.Parts(x) {
			w.literals(facts.ExprID(part), visit)
		}
	case facts.Otherwise:
		w.literals(facts.ExprID(x.A), visit)
		w.literals(x.Operand(), visit)
	case facts.Spread:
		w.literals(x.Operand(), visit)
	case facts.Call:
		w.fails = w.fails && !w.strict
		if first := f.Argument(id, 0, ""); f.Exprs[x.B].Kind == facts.Form {
			w.literals(first, visit) // a cast
		} else if f.Name(f.NameOf(id)) == "map" && f.Exprs[first].Kind == facts.Lambda {
			w.literals(f.Exprs[first].Operand(), visit)
		}
	case facts.Name, facts.Member:
		w.fails = w.fails && !w.strict
		w.follow(id, visit)
	}
}

// follow goes on to what a name stands for.
func (w walker) follow(name facts.ExprID, visit func(walker, facts.ExprID)) {
	f := w.in().Facts
	if x := &f.Exprs[name]; x.Kind == facts.Name && (f.Defs[x.Def()].Kind == facts.Merged || f.Defs[x.Def()].Kind == facts.Reassigned) {
		for _, value := range valuesOf(f, x.Def()) {
			if f.Exprs[value].Kind != facts.Name {
				w.literals(value, visit)
			}
		}
		return
	}
	source, written := w.l.Written(w.in(), name)
	if source == w.in() && written == name {
		return
	}
	if w.source == nil && source != w.l.Source {
		w.site = name
	}
	if w.source = source; source == w.l.Source {
		w.source = nil
	}
	w.literals(written, visit)
}

// valuesOf returns all that a definition may be.
func valuesOf(f *facts.File, def facts.DefID) (values []facts.ExprID) {
	for seen, i := []facts.DefID{def}, 0; i < len(seen); i++ {
		d := &f.Defs[seen[i]]
		if d.Kind != facts.Merged {
			values = append(values, d.Value)
			continue
		}
		for _, part := range f.List(facts.ListID(d.Of)) {
			if !slices.Contains(seen, facts.DefID(part)) {
				seen = append(seen, facts.DefID(part))
			}
		}
	}
	return values
}

func spreadsOf(f *facts.File, object facts.ExprID) (spreads []facts.ExprID) {
	if x := &f.Exprs[object]; x.Kind == facts.Dict {
		for _, part := range f.Parts(x) {
			if f.Exprs[part].Kind == facts.SpreadKeywords {
				spreads = append(spreads, f.Exprs[part].Operand())
			}
		}
	} else {
		for _, base := range f.List(f.Decls[x.A].Bases) {
			if f.Exprs[base].Kind == facts.Call {
				spreads = append(spreads, f.Argument(facts.ExprID(base), 0, ""))
			}
		}
	}
	return spreads
}

// entries yields the keys of an object with their values. An object that is kept has no sites for keys.
func entries(f *facts.File, object facts.ExprID) func(yield func(link.Word, facts.ExprID) bool) {
	return func(yield func(link.Word, facts.ExprID) bool) {
		switch x := &f.Exprs[object]; x.Kind {
		case facts.Dict:
			for _, part := range f.Parts(x) {
				if pair := &f.Exprs[part]; pair.Kind == facts.Pair && !yield(link.Word{Name: f.Literal(facts.ExprID(pair.A)), Site: facts.ExprID(pair.A)}, pair.Operand()) {
					return
				}
			}
		case facts.Object:
			for _, b := range f.BindingsOf(facts.DeclID(x.A)) {
				if value := f.Defs[b.Def].Value; value != 0 && !yield(link.Word{Name: f.Name(b.Name), Site: value}, value) {
					return
				}
			}
		}
	}
}

// path links each name of one such as "author.profile", and returns the class that it leads to.
func (w walker) path(class *link.Value, word link.Word) *link.Value {
	if !strings.Contains(word.Name, ".") {
		return inner(w.l.Evaluator, w.use(class, word))
	}
	offset := int(word.Part.Offset)
	for name := range strings.SplitSeq(word.Name, ".") {
		if class == nil {
			break
		}
		class = inner(w.l.Evaluator, w.use(class, link.WordIn(word.Site, offset, name)))
		offset += len(name) + 1
	}
	return class
}

// keys links those of objects, at every depth of relations and embedded classes.
func (w walker) keys(class *link.Value, id facts.ExprID) {
	w.literals(id, func(w walker, object facts.ExprID) {
		for key, value := range entries(w.in().Facts, object) {
			if related := w.path(class, key); related != nil {
				w.keys(related, value)
			}
		}
	})
}

// names links strings that are paths, and the conflictPaths of an upsert's options.
func (w walker) names(class *link.Value, id facts.ExprID) {
	w.literals(id, func(w walker, id facts.ExprID) {
		if f := w.in().Facts; f.Exprs[id].Kind == facts.String {
			w.path(class, link.Word{Name: f.Literal(id), Site: id})
		} else {
			w.names(class, f.Entry(id, "conflictPaths"))
		}
	})
}

var settings = lang.Words("skip take cache lock withDeleted loadRelationIds loadEagerRelations transaction comment join relationLoadStrategy")

func (w walker) options(class *link.Value, id facts.ExprID) {
	if !class.Is(link.Instance) {
		return
	}
	w.literals(id, func(w walker, object facts.ExprID) {
		for key, value := range entries(w.in().Facts, object) {
			switch key.Name {
			case "select", "relations":
				w.names(class, value)
				w.keys(class, value)
			case "where", "order":
				w.keys(class, value)
			default:
				// Before version 0.3, conditions could stand in place of options.
				if !settings[key.Name] {
					if related := w.path(class, key); related != nil {
						w.keys(related, value)
					}
				}
			}
		}
	})
}
