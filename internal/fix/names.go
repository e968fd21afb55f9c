package fix

import (
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// mendName mends a bare name: one from an import that fails, or one that nothing binds any more.
func (p *Planner) mendName(d *document, f *impact.Finding) *plan {
	old := d.nameOf(f.Site)
	if site := d.importOf(f.Site); site != 0 {
		whole := p.mendImport(d, site)
		if whole == nil {
			return nil
		}
		own := &plan{title: whole.title, edits: slices.Concat(whole.edits, whole.uses[site], whole.uses[f.Site])}
		if whole.binds != "" && isExportedAsItIs(d, f.Site, whole.binds) {
			own.binds = whole.binds
		}
		return own
	}
	if wildcard := p.mendWildcard(d); wildcard != nil {
		return wildcard
	}
	heir := p.Heir(f.Was)
	text, edits := p.refer(d, f.Site, heir)
	if text == "" {
		return nil
	}
	if text == old {
		return &plan{title: "Import " + old + " from " + heir.Source.Path, edits: edits}
	}
	spelled, exported := d.spellName(f.Site, text)
	if spelled == nil {
		return nil
	}
	mended := &plan{title: changeTitle(old, text), edits: slices.Concat(edits, spelled, d.republish(old, text))}
	if exported {
		mended.binds = text
	}
	return mended
}

func isExportedAsItIs(d *document, site facts.ExprID, name string) bool {
	_, exported := d.spellName(site, name)
	return exported
}

// refer returns the words by which a site can name a declaration, or "", and the edits that those need.
func (p *Planner) refer(d *document, site facts.ExprID, s graph.Symbol) (string, []Edit) {
	if !s.Exists() || s.Index == facts.Module || isHidden(s, d.Source) {
		return "", nil
	}
	if unitOf(s.Source) == unitOf(d.Source) {
		f := s.Source.Facts
		if d.isCaptured(site, s.Name(), s) || d.imported(s.Name()) || f.Name(f.Package) != d.Facts.Name(d.Facts.Package) {
			return "", nil
		}
		return s.Name(), nil
	}
	if s.Decl().Parent != facts.Module {
		return "", nil
	}
	module, name, member := s.Source.Symbol(facts.Module), s.Name(), ""
	if f := s.Source.Facts; f.Package != 0 {
		name, member = f.Name(f.Package), "."+s.Name()
	}
	if bound := p.alreadyImported(d, s); bound != "" {
		if d.isCaptured(site, bound, s) {
			return "", nil
		}
		return bound + member, nil
	}
	spelling := p.spell(d, module, spelled{})
	if spelling == "" || member == "" && p.now.nameIn(d.File, module.Key(), s) != name || p.now.wouldCycle(d.Source, module) {
		return "", nil
	}
	if edits := p.importAs(d, site, address{spelling, name}, s); edits != nil {
		return name + member, edits
	}
	// In Python the module's name may be free where that of its member is not.
	if to, nested := submoduleAt(spelling); nested && d.isPython() && p.isSubmodule(d, to, module) {
		if edits := p.importAs(d, site, to, s); edits != nil {
			return to.member + "." + name, edits
		}
	}
	return "", nil
}

// importAs returns the edit of a new import for a site, or nil if the name that it binds is taken.
func (p *Planner) importAs(d *document, site facts.ExprID, to address, s graph.Symbol) []Edit {
	// The sites that are about to be mended use the name too.
	free := d.isFree(to.member) || to.member == d.nameOf(site) && d.Facts.Exprs[site].Kind == facts.Name
	_, inPackage := p.now.member(d.File, graph.ModuleKey(unitOf(d.Source)), to.member)
	edit, placed := d.addImport(d, to.spelling, to.member, s)
	if !free || inPackage || d.isCaptured(site, to.member, s) || !placed || edit.Span.Start > d.Facts.Exprs[site].Pos || !d.claim(to.member, to) {
		return nil
	}
	return []Edit{edit}
}

// imported reports whether an import binds a name.
func (d *document) imported(name string) bool {
	return slices.ContainsFunc(d.Facts.Defs, func(def facts.Def) bool { return def.Kind == facts.Imported && d.Facts.Name(def.Name) == name })
}

// alreadyImported returns the name that a file has at its top level for a declaration, or for its package, or "".
func (p *Planner) alreadyImported(d *document, s graph.Symbol) string {
	f := d.Facts
	for _, def := range f.Defs {
		if def.Kind != facts.Imported || f.Stmts[def.Stmt].Parent != 0 || f.Exprs[def.Value].Kind != facts.ImportOf {
			continue
		}
		imported := f.Imports[f.Exprs[def.Value].A]
		if f.Package == 0 {
			isReexport := d.around(d.nodeAt(f.Exprs[def.Value].Pos), kExport) != syntax.None
			if !isReexport && slices.ContainsFunc(d.Edges, func(e graph.Edge) bool { return e.Site == def.Value && e.To == s.Key() }) {
				return f.Name(def.Name)
			}
		} else if module := p.now.resolve(d.Source, f.Name(imported.Module)); module.Exists() && unitOf(module.Source) == unitOf(s.Source) {
			if imported.Unnamed {
				return s.Source.Facts.Name(s.Source.Facts.Package)
			}
			return f.Name(def.Name)
		}
	}
	if found, _ := p.now.member(d.File, d.Keys[facts.Module], s.Name()); d.isPython() && found == s {
		return s.Name() // by a wildcard
	}
	return ""
}

// mendQualified mends a name that is taken from a module or a package.
func (p *Planner) mendQualified(d *document, f *impact.Finding, owner graph.Key) *plan {
	old := d.nameOf(f.Site)
	if offer := p.offered(d, owner, old, p.Heir(f.Was)); offer != nil {
		if offer.binds != "" {
			offer.title, offer.edits = changeTitle(old, offer.binds), append(offer.edits, d.spellKey(f.Span(), offer.binds)...)
		}
		return &plan{title: offer.title, edits: offer.edits}
	}
	x, root := &d.Facts.Exprs[f.Site], f.Site
	for d.Facts.Exprs[root].Kind == facts.Member {
		root = d.Facts.Exprs[root].Operand()
	}
	if site := d.importOf(root); f.Was.Index == facts.Module && p.findings[place{d.Path, site}] != nil {
		return p.mendImport(d, site) // of "a.b", which this spells out
	}
	if x.Kind != facts.Member || x.Flags&facts.Stored != 0 || d.importOf(x.Operand()) == 0 {
		return nil
	}
	// Whether the import is still needed depends on all its uses, so those are mended together.
	site := d.importOf(x.Operand())
	whole, known := p.qualified[place{d.Path, site}]
	if !known {
		whole = p.requalify(d, site)
		p.qualified[place{d.Path, site}] = whole
	}
	if whole.uses[f.Site] == nil {
		return nil
	}
	return &plan{title: "Take " + old + " from " + unitOf(p.Heir(f.Was).Source), edits: whole.all()}
}

// requalify mends all the names that are taken from one import and have moved out of it.
func (p *Planner) requalify(d *document, site facts.ExprID) *plan {
	f, whole := d.Facts, &plan{uses: map[facts.ExprID][]Edit{}}
	module := p.now.resolve(d.Source, f.Name(f.Imports[f.Exprs[site].A].Module))
	for i, x := range f.Exprs {
		id := facts.ExprID(i)
		finding := p.findings[place{d.Path, id}]
		if finding == nil || x.Kind != facts.Member || x.Flags&facts.Stored != 0 || d.importOf(x.Operand()) != site {
			continue
		}
		heir, written := p.Heir(finding.Was), facts.Span{Start: f.Exprs[x.B].Pos, End: f.SpanOf(id).End}
		if !heir.Exists() || unitOf(heir.Source) == unitOf(finding.Was.Source) && module.Exists() || d.textAt(written) != d.nameOf(x.Operand())+"."+d.nameOf(id) {
			continue
		}
		if text, edits := p.refer(d, id, heir); text != "" && d.spellWord(written, text) != nil {
			whole.uses[id] = append(edits, d.spellWord(written, text)...)
		}
	}
	// An import that is not used is an error in Go, and can be in TypeScript. In Python others may take it from here.
	if uses, complete := d.usesOf(site); complete && len(uses) == len(whole.uses) && !d.isPython() {
		whole.edits = d.dropImport(site)
	}
	return whole
}
