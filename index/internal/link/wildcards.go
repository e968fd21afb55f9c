package link

import (
	"cmp"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
)

// A module answers for the names that its wildcard imports bring in. Were each
// importer to search for itself, it would depend on hundreds of files.

// starred is where a wildcard import takes a name from.
type starred struct {
	holder   *Value // the module that binds it, perhaps as an earlier update saw it
	position int    // among the wildcard imports
}

// maxWildcards bounds a chain of wildcard imports, each link of which has the names of all before it.
const maxWildcards = 100

// stars returns the names that a module's wildcard imports bring in.
func (e *Evaluator) stars(source *graph.Source) map[string]starred { return e.starTable(source).stars }

var noStars = new(Value)

// starTable has as its weight the longest chain of wildcard imports from a module. It is
// Open if it lacks the names of one that is too long.
func (e *Evaluator) starTable(source *graph.Source) *Value {
	m := e.memo(source)
	if len(m.wildcards) == 0 {
		return noStars
	}
	table := e.rememberedStars(&m.stars, source, func() Meaning {
		if e.frame.depth == maxDepth {
			e.frame.head, e.frame.tainted = 1, true
			return Meaning{Value: &Value{weight: maxWildcards, Traits: Open}}
		}
		table := &Value{stars: map[string]starred{}}
		for position, id := range m.wildcards {
			module := e.importedModule(source, id)
			if !module.Is(Module) || !module.Symbol.Exists() {
				continue
			}
			e.askAbout(askShape, module.Symbol)
			chain := e.starTable(module.Symbol.Source).weight + 1
			if table.weight = max(table.weight, min(chain, maxWildcards)); chain > maxWildcards {
				table.Traits = Open
				continue
			}
			e.eachPublic(module.Symbol.Source, func(name string, holder *Value) { table.stars[name] = starred{holder, position} })
		}
		return Meaning{Value: table}
	})
	return cmp.Or(table, noStars)
}

// eachPublic visits each name that a wildcard import takes from a module, in no order.
func (e *Evaluator) eachPublic(source *graph.Source, visit func(name string, holder *Value)) {
	f, module, stars := source.Facts, e.moduleOf(source), e.stars(source)
	offer := func(name string) {
		if star, ok := stars[name]; ok {
			if b := f.Binding(facts.Module, name); b == nil || int(b.Wildcards) <= star.position {
				visit(name, star.holder)
				return
			}
		}
		visit(name, module)
	}
	if f.HasPublic {
		for _, name := range f.Public {
			offer(f.Name(name))
		}
		return
	}
	for _, b := range f.BindingsOf(facts.Module) {
		if _, twice := stars[f.Name(b.Name)]; !twice && !e.language.Private(f.Name(b.Name)) {
			visit(f.Name(b.Name), module)
		}
	}
	for name := range stars {
		if !e.language.Private(name) {
			offer(name)
		}
	}
}

func (e *Evaluator) shapeSum(source *graph.Source) (sum uint64) {
	if source.Facts.Package != 0 {
		return 0
	}
	for _, id := range e.memo(source).wildcards {
		sum = fingerprint.Mix(sum, e.importedModule(source, id).sum())
	}
	sum += settingsSum(source.Facts) + uint64(e.starTable(source).weight)<<32
	e.eachPublic(source, func(name string, holder *Value) { sum += uint64(holder.Symbol.Key().Child(name)) })
	return sum + uint64(source.Facts.Decls[facts.Module].Flags)
}

// fromWildcards finds a name in the wildcard imports of a module, from the first given.
func (e *Evaluator) fromWildcards(source *graph.Source, first int, name string) (Meaning, bool) {
	star, ok := e.stars(source)[name]
	if !ok || star.position < first {
		return Meaning{}, false
	}
	module := e.refreshed(star.holder)
	holder := module.Symbol
	if b := e.binding(holder, name); b != nil {
		return e.bound(holder.Source, b), true
	}
	// It is listed as public without being bound.
	if submodule := e.language.Submodule(Layout{e}, module, name); submodule != nil {
		return moduleMeaning(submodule), true
	}
	return Meaning{}, false
}

// rebound finds a name that its module bound, and that a later wildcard import replaced.
func (e *Evaluator) rebound(source *graph.Source, use facts.ExprID) (Meaning, bool) {
	f := source.Facts
	x := &f.Exprs[use]
	if wildcards := e.memo(source).wildcards; len(wildcards) > 0 && e.language.Unbound == InModule {
		name := f.Name(facts.NameID(x.A))
		b := f.Binding(facts.Module, name)
		if b != nil && b.Def == x.Def() && int(b.Wildcards) < len(wildcards) && f.Runner(f.StmtOf(use)) != facts.Module {
			return e.fromWildcards(source, int(b.Wildcards), name)
		}
	}
	return Meaning{}, false
}

// openings returns what may give a module names that cannot be seen: the
// external modules that it takes all names of, and nil for anything else.
func (e *Evaluator) openings(source *graph.Source) []*Value {
	e.askAbout(askResult, source.Symbol(facts.Module))
	if open := e.opened(source); open != nil {
		return open.Args
	}
	return nil
}

func (e *Evaluator) opened(source *graph.Source) *Value {
	m := e.memo(source)
	return e.memoised(&m.decls.at(int(facts.Module)).result, source, func() Meaning {
		var open []*Value
		if source.Facts.Decls[facts.Module].Flags&facts.Dynamic != 0 || e.starTable(source).Has(Open) {
			open = append(open, nil)
		}
		for _, id := range m.wildcards {
			if module := e.importedModule(source, id); module.Is(External) {
				open = append(open, module)
			} else if module.Is(Module) && module.Symbol.Exists() {
				open = append(open, e.openings(module.Symbol.Source)...)
			}
		}
		if open = slices.CompactFunc(open, (*Value).equal); len(open) == 0 {
			return Meaning{}
		}
		// Two say as much as many: that it cannot be known which has a name.
		return Meaning{Value: &Value{Kind: Tuple, Args: open[:min(len(open), 2)]}}
	}).Value
}
