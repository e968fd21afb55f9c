package link

import (
	"slices"
	"sync"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
)

// structure remembers where imports lead and what wildcards bring in. These cost
// most in a small update, and few edits alter them, so they outlive one.
type structure struct {
	modules sync.Map // importKey to foundModule
	stars   sync.Map // path to slot

	evaluators sync.Map // shelfKey to *Evaluator
}

type importKey struct{ from, spelling string }

type foundModule struct {
	value *Value
	asked []graph.Question
}

// structureAfter returns what holds after some changes. A first index asks everything once, so it
// remembers nothing. Nor does a large update, whose evaluators would keep the whole old graph alive.
func (s *State) structureAfter(changes []Change) *structure {
	if len(s.Graph.Files()) == 0 || len(changes) > fewFiles {
		return nil
	}
	if slices.ContainsFunc(changes, func(c Change) bool {
		old := s.Graph.File(c.Path)
		if c.Source != nil && c.Source.Kind == graph.Prose {
			return false
		}
		return old == nil || c.Source == nil || structureSum(old.Source) != structureSum(c.Source)
	}) {
		return new(structure)
	}
	return s.structure
}

// structureSum covers all that a file adds to the structure.
func structureSum(source *graph.Source) uint64 {
	f := source.Facts
	sum := uint64(f.Decls[facts.Module].Flags)<<32 + uint64(len(f.Public))<<1
	if f.HasPublic {
		sum++
	}
	add := func(name facts.NameID, more uint64) {
		sum = fingerprint.Mix(sum+more, fingerprint.String(f.Name(name)))
	}
	add(f.Package, 0)
	for _, b := range f.BindingsOf(facts.Module) {
		add(b.Name, uint64(b.Wildcards))
	}
	for _, imported := range f.Imports {
		if imported.Wildcard {
			add(imported.Module, 0)
		}
	}
	for _, name := range f.Public {
		add(name, 0)
	}
	for _, tag := range f.Tags {
		add(tag.Name, uint64(source.Keys[tag.Decl]))
	}
	for _, setting := range f.Settings {
		add(setting.Key, 0)
		add(setting.Value, 0)
	}
	return sum
}

// findModule returns the module that a file means by a spelling, or nil.
func (e *Evaluator) findModule(from, spelling string) *Value {
	known, key := e.world.structure, importKey{from, spelling}
	if known == nil {
		return e.language.Module(Layout{e}, from, spelling)
	}
	if entry, ok := known.modules.Load(key); ok {
		found, _ := entry.(foundModule)
		e.pending = append(e.pending, found.asked...)
		return e.refreshed(found.value)
	}
	first := len(e.pending)
	module := e.language.Module(Layout{e}, from, spelling)
	if !module.Is(Class) {
		known.modules.Store(key, foundModule{module, slices.Clone(e.pending[first:])})
	}
	return module
}

// refreshed returns a module that an earlier update found, as it is now.
func (e *Evaluator) refreshed(module *Value) *Value {
	if module == nil || !module.Symbol.Exists() {
		return module
	}
	now := *module
	e.ask(pathQuestion(module.Symbol.Source.Path))
	now.Symbol.Source = e.world.source(module.Symbol.Source.Path)
	return &now
}

// rememberedStars is like memoised, for the slot of a module's wildcard imports.
func (e *Evaluator) rememberedStars(s *slot, source *graph.Source, work func() Meaning) *Value {
	known := e.world.structure
	if known == nil || source == e.own || s.state != empty {
		return e.memoised(s, source, work).Value
	}
	if entry, ok := known.stars.Load(source.Path); ok {
		*s, _ = entry.(slot)
	}
	table := e.memoised(s, source, work).Value
	if s.state == done && !s.tainted {
		known.stars.Store(source.Path, *s)
	}
	return table
}
