package fix

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// address is what an import says: a module, and a member of it or "".
type address struct{ spelling, member string }

func (d *document) addressOf(site facts.ExprID) address {
	imported := d.Facts.Imports[d.Facts.Exprs[site].A]
	return address{d.Facts.Name(imported.Module), d.Facts.Name(imported.Member)}
}

// mendImport plans a whole statement at once, as each of its names may have gone elsewhere.
func (p *Planner) mendImport(d *document, site facts.ExprID) *plan {
	if _, known := p.imports[place{d.Path, site}]; !known && d.Facts.Exprs[site].Kind == facts.ImportOf {
		s := d.statementOf(site)
		for _, it := range s.items {
			p.imports[place{d.Path, it.site}] = nil // re-exports may lead back here
		}
		for _, it := range s.items {
			it.to, it.upstream, it.found = p.destination(d, it.site)
		}
		for site, mended := range p.rewrite(s) {
			p.imports[place{d.Path, site}] = mended
		}
	}
	return p.imports[place{d.Path, site}]
}

// destination returns what an import should say, and what must be edited elsewhere for that to work.
// One that cannot be mended follows its module.
func (p *Planner) destination(d *document, site facts.ExprID) (to address, upstream *plan, found bool) {
	from := d.addressOf(site)
	f := p.findings[place{d.Path, site}]
	if f == nil {
		return from, nil, false
	}
	unmoved := cmp.Or(p.Forebear(d.Symbol(facts.Module)), d.Symbol(facts.Module))
	former := p.before.resolve(unmoved.Source, from.spelling)
	to, heir := from, p.Heir(f.Was)
	if d.isPython() && from.member != "" && f.Was.Index == facts.Module && f.Was != former {
		return p.submoduleAddress(d, from, f.Was)
	}
	model, module := spelled{from.spelling, f.Was.Source.Path}, p.now.resolve(d.Source, from.spelling)
	if former.Exists() {
		model.path = former.Source.Path
	}
	if successor := p.heirOfModule(former); successor.Exists() && successor != module {
		module, to.spelling = successor, p.spell(d, successor, model)
		if to.spelling == "" {
			return from, nil, false
		}
	}
	if from.member == "" {
		return to, nil, to != from
	}
	if module.Exists() {
		if offer := p.offered(d, module.Key(), from.member, heir); offer != nil {
			return address{to.spelling, cmp.Or(offer.binds, from.member)}, offer, true
		}
	}
	if !heir.Exists() || heir.Index == facts.Module || heir.Source == d.Source {
		return to, nil, false
	}
	module = heir.Source.Symbol(facts.Module)
	direct := address{p.spell(d, module, model), p.now.nameIn(d.File, module.Key(), heir)}
	if direct.spelling == "" || direct.member == "" || (direct.member == "default") != (from.member == "default") || p.closesCycle(d, site, module) {
		return to, nil, false
	}
	return direct, nil, true
}

func (p *Planner) closesCycle(d *document, site facts.ExprID, module graph.Symbol) bool {
	return d.refusesCycles && d.Facts.Runner(d.Facts.StmtOf(site)) == facts.Module && p.now.wouldCycle(d.Source, module)
}

// heirOfModule returns none for a package whose files have gone different ways.
func (p *Planner) heirOfModule(old graph.Symbol) (heir graph.Symbol) {
	if !old.Exists() {
		return heir
	}
	for _, file := range p.before.filesOf(unitOf(old.Source)) {
		next := p.Heir(file.Symbol(facts.Module))
		if heir.Exists() && next.Exists() && unitOf(next.Source) != unitOf(heir.Source) {
			return graph.Symbol{}
		}
		heir = cmp.Or(heir, next)
	}
	return heir
}

// offered returns how a module or package gives what it gave by an old name, or nil if it does not.
// The plan binds the new name, if there is one, and mends the re-export that the name comes through.
func (p *Planner) offered(d *document, owner graph.Key, old string, heir graph.Symbol) *plan {
	if found, there := p.now.member(d.File, owner, old); there && (found == heir || found.Index == facts.Module) {
		return &plan{}
	}
	module := p.now.Symbol(owner)
	var through *document
	if module.Exists() {
		through = p.open(module.Source.Path)
	}
	if through != nil {
		if b := through.Facts.Binding(facts.Module, old); b != nil {
			if f := p.findings[place{through.Path, through.Facts.Defs[b.Def].Value}]; f != nil {
				return p.upstream(through, f.Site)
			}
		}
	}
	if name := p.now.nameIn(d.File, owner, heir); name != "" && name != "default" && old != "default" {
		return &plan{binds: name}
	}
	if through != nil && heir.Exists() && heir.Name() == old {
		return p.mendWildcard(through)
	}
	return nil
}

// upstream mends a re-export, with all else in its file that depends on the name.
func (p *Planner) upstream(d *document, site facts.ExprID) *plan {
	mended := p.planFor(p.findings[place{d.Path, site}])
	if mended == nil {
		return nil
	}
	return &plan{title: mended.title, edits: mended.all(), binds: mended.binds}
}

// mendWildcard mends the first import of all of a module that has moved.
func (p *Planner) mendWildcard(d *document) *plan {
	for id, x := range d.Facts.Exprs {
		if x.Kind == facts.ImportOf && d.Facts.Imports[x.A].Wildcard && p.findings[place{d.Path, facts.ExprID(id)}] != nil {
			return p.upstream(d, facts.ExprID(id))
		}
	}
	return nil
}

// spell returns an import by which a file is sure to get a module, or "".
func (p *Planner) spell(d *document, module graph.Symbol, model spelled) string {
	spellings := d.spellings(p, d, module, model)
	i := slices.IndexFunc(spellings, func(spelling string) bool {
		found := p.now.resolve(d.Source, spelling)
		return found.Exists() && unitOf(found.Source) == unitOf(module.Source)
	})
	if i < 0 {
		return ""
	}
	return spellings[i]
}

// models returns the imports of a file that lead into the workspace, after one that is preferred.
func (p *Planner) models(d *document, first spelled) (all []spelled) {
	if first.spelling != "" {
		all = append(all, first)
	}
	for _, imported := range d.Facts.Imports {
		spelling := d.Facts.Name(imported.Module)
		if module := p.now.resolve(d.Source, spelling); spelling != "" && module.Exists() {
			all = append(all, spelled{spelling, module.Source.Path})
		}
	}
	return all
}

// relative returns how many folders lead up from a file, and the path down from there to a target.
func relative(file, target string) (up int, down string) {
	for folder := path.Dir(file); folder != "."; folder, up = path.Dir(folder), up+1 {
		if rest, within := strings.CutPrefix(target+"/", folder+"/"); within {
			return up, strings.TrimSuffix(rest, "/")
		}
	}
	return up, target
}
