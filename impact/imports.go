package impact

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func (c *comparison) compareImports(was, is *graph.File) {
	module, now := was.Symbol(facts.Module), is.Symbol(facts.Module)
	drop := func(name string) {
		if !slices.ContainsFunc(c.dropped, func(d *Change) bool { return d.At == now && d.name == name }) {
			c.dropped = append(c.dropped, &Change{ID: was.Path + "::" + name, Kind: Removed, Before: module, At: now, name: name})
		}
	}
	for _, b := range was.Facts.BindingsOf(facts.Module) {
		name := was.Facts.Name(b.Name)
		if is.Facts.Binding(facts.Module, name) == nil && (b.Decl == 0 || c.now.Symbol(was.Keys[b.Decl]).Exists()) {
			drop(name)
		}
	}
	kept := importedNames(is.Facts)
	for _, name := range importedNames(was.Facts) {
		if !slices.Contains(kept, name) {
			drop(name)
		}
	}
	if c.byKey[module.Key()] == nil && !slices.Equal(importsOf(was.Facts), importsOf(is.Facts)) {
		c.record(Imports, Soft, module, now)
	}
}

func importedNames(f *facts.File) (names []string) {
	for _, d := range f.Defs {
		if d.Kind == facts.Imported {
			names = append(names, f.Name(d.Name))
		}
	}
	return names
}

// importsOf describes a file's imports, whatever their order.
func importsOf(f *facts.File) (all []string) {
	describe := func(id facts.ImportID) string {
		return f.Name(f.Imports[id].Module) + " " + f.Name(f.Imports[id].Member)
	}
	for _, d := range f.Defs {
		if d.Kind == facts.Imported {
			all = append(all, describe(facts.ImportID(f.Exprs[d.Value].A))+" "+f.Name(d.Name))
		}
	}
	for id, imported := range f.Imports {
		if imported.Wildcard {
			all = append(all, describe(facts.ImportID(id)))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// newExport returns the one name that a module has gained for a declaration, or "".
func (c *comparison) newExport(module, was graph.Symbol) (name string) {
	heir, old, file := c.Heir(was), c.before.File(module.Source.Path), c.now.File(module.Source.Path)
	if !heir.Exists() || old == nil {
		return ""
	}
	f := file.Facts
	for _, b := range f.BindingsOf(facts.Module) {
		leadsThere := func(e graph.Edge) bool { return e.Site == f.Defs[b.Def].Value && e.To == heir.Key() }
		if old.Facts.Binding(facts.Module, f.Name(b.Name)) == nil && slices.ContainsFunc(file.Edges, leadsThere) {
			if name != "" {
				return ""
			}
			name = f.Name(b.Name)
		}
	}
	return name
}
