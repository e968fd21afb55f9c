package fix

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// binds reports whether a definition gives a name to the code that a function or the module runs.
func (d *document) binds(def facts.Def, name string, runner facts.DeclID) bool {
	f := d.Facts
	if f.Name(def.Name) != name || def.Kind == facts.Merged || def.Kind == facts.Narrowed {
		return false
	}
	// Only Python lets the body of a class name its members.
	kind := f.Decls[def.Decl].Kind
	return kind != facts.Field && kind != facts.Method || d.isPython() && f.Encloser(def.Decl) == runner
}

// isCaptured reports whether a name might, at a site, mean something local other than one declaration.
func (d *document) isCaptured(site facts.ExprID, name string, meant graph.Symbol) bool {
	f := d.Facts
	top := f.StmtOf(site)
	runner := f.Runner(top)
	for f.Stmts[top].Parent != 0 {
		top = f.Stmts[top].Parent
	}
	return slices.ContainsFunc(f.Defs, func(def facts.Def) bool {
		return top <= def.Stmt && def.Stmt < f.Stmts[top].After && d.binds(def, name, runner) && def.Kind != facts.Alias && d.Symbol(def.Decl) != meant
	})
}

// hasLocal reports whether the body of a function defines a name.
func (d *document) hasLocal(function graph.Symbol, name string) bool {
	header := function.Decl().Stmt
	return slices.ContainsFunc(d.Facts.Defs, func(def facts.Def) bool {
		return header < def.Stmt && def.Stmt < d.Facts.Stmts[header].After && d.binds(def, name, function.Index)
	})
}

// isFree reports whether the module could bind a name without hiding anything that it has or uses.
func (d *document) isFree(name string) bool {
	f := d.Facts
	return !slices.ContainsFunc(f.Defs, func(def facts.Def) bool { return d.binds(def, name, -1) && f.Runner(def.Stmt) == facts.Module }) &&
		!slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
			return x.Kind == facts.Name && x.Def() == 0 && f.Name(facts.NameID(x.A)) == name
		})
}

// claim reserves a name for an import, unless another has it.
func (d *document) claim(name string, to address) bool {
	if _, taken := d.claims[name]; !taken {
		d.claims[name] = to
	}
	return d.claims[name] == to
}

// importOf returns the import that alone gives a name its meaning at a site, or none.
func (d *document) importOf(site facts.ExprID) facts.ExprID {
	x := &d.Facts.Exprs[site]
	if x.Kind != facts.Name {
		return 0
	}
	def := d.Facts.Defs[x.Def()]
	for def.Kind == facts.Narrowed {
		def = d.Facts.Defs[def.Of]
	}
	if def.Kind != facts.Imported {
		return 0
	}
	return def.Value
}

// boundBy returns the name that an import binds in its file, or "".
func (d *document) boundBy(site facts.ExprID) string {
	for _, def := range d.Facts.Defs {
		if def.Kind == facts.Imported && def.Value == site {
			return d.Facts.Name(def.Name)
		}
	}
	return ""
}

// usesOf returns the sites that use what an import binds, and whether they surely are all.
func (d *document) usesOf(site facts.ExprID) (uses []facts.ExprID, complete bool) {
	f, name := d.Facts, d.boundBy(site)
	known := map[uint32]bool{}
	for _, decl := range f.Decls {
		known[decl.Pos] = true
	}
	for i, x := range f.Exprs {
		id := facts.ExprID(i)
		if x.Kind > facts.Keyword && x.Kind != facts.ImportOf || d.nameOf(id) != name {
			continue
		}
		if known[x.Pos] = true; d.importOf(id) == site {
			uses = append(uses, id)
		} else if x.Kind == facts.Name && (x.Def() == 0 || f.Defs[x.Def()].Kind == facts.Merged) {
			return nil, false
		}
	}
	for n := range d.within(syntax.Root, kIdentifier) {
		if d.textOf(n) == name && !known[d.tree.Start(n)] && d.around(n, kImport, kClosingTag) == syntax.None {
			return nil, false
		}
	}
	return uses, true
}

// rebind returns the edits of the uses of an import that is to bind another name, or nil if it cannot.
func (d *document) rebind(site facts.ExprID, name string) map[facts.ExprID][]Edit {
	uses, complete := d.usesOf(site)
	if !complete || !d.isFree(name) || d.isCaptured(site, name, graph.Symbol{}) {
		return nil
	}
	edits := map[facts.ExprID][]Edit{site: d.republish(d.boundBy(site), name)}
	for _, use := range uses {
		if edits[use], _ = d.spellName(use, name); edits[use] == nil || d.isCaptured(use, name, graph.Symbol{}) {
			return nil
		}
	}
	return edits
}

// republish returns the edits of Python's __all__.
func (d *document) republish(old, name string) (edits []Edit) {
	for statement := range d.tree.NamedChildren(syntax.Root) {
		if !d.isPython() || !strings.HasPrefix(d.textOf(statement), "__all__") {
			continue
		}
		for n := range d.within(statement, kString) {
			if d.textAt(d.content(n)) == old {
				edits = append(edits, d.replace(d.content(n), name))
			}
		}
	}
	return edits
}
