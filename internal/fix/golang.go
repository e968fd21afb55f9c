package fix

import (
	"path"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

func goSpellings(p *Planner, d *document, module graph.Symbol, _ spelled) (spellings []string) {
	manifest, folder := p.now.manifest(module.Source.Path, "go.mod"), unitOf(module.Source)
	if f := module.Source.Facts; manifest == nil || f.Name(f.Package) == "main" {
		return nil
	}
	if i := strings.LastIndex("/"+folder+"/", "/internal/"); i >= 0 && !strings.HasPrefix(d.Path, folder[:i]) {
		return nil
	}
	for _, name := range manifest.Facts.Values("module") {
		_, down := relative(manifest.Path, folder)
		spellings = append(spellings, path.Join(name, down))
	}
	return spellings
}

// respellPackage sees to the uses of a package that has another name in its new folder.
func (p *Planner) respellPackage(s *statement, it *item) {
	nameOf := func(module graph.Symbol) string { return module.Source.Facts.Name(module.Source.Facts.Package) }
	old, name := nameOf(p.findings[place{s.Path, it.site}].Was), nameOf(p.now.resolve(s.Source, it.to.spelling))
	if old == name {
		return
	}
	if _, taken := p.now.member(s.File, graph.ModuleKey(unitOf(s.Source)), name); !taken && s.boundBy(it.site) == old && s.claim(name, address{it.to.spelling, name}) {
		it.uses = s.rebind(it.site, name)
	}
	if it.uses == nil {
		it.uses = map[facts.ExprID][]Edit{it.site: {s.insert(s.module.Start-1, old+" ")}}
	}
}

// addGoImport keeps the last group of imports sorted, as gofmt would.
func addGoImport(d *document, spelling, _ string, _ graph.Symbol) (Edit, bool) {
	line, last := strconv.Quote(spelling), d.lastImport()
	if last == syntax.None {
		clause := d.tree.ChildOfKind(syntax.Root, kPackage)
		if clause == syntax.None {
			return Edit{}, false
		}
		return d.lineAfter(clause, "\nimport "+line)
	}
	above, below, end := syntax.None, syntax.None, uint32(0)
	for spec := range d.within(last, kSpecifier) {
		whole, _, _ := d.lines(spec)
		if whole.Start != end {
			above, below = syntax.None, syntax.None
		}
		if end = whole.End; d.textOf(d.tree.Child(spec, fModule)) < line {
			above = spec
		} else if below == syntax.None {
			below = spec
		}
	}
	switch {
	case d.tree.ChildOfKind(last, kList) == syntax.None || above == below:
		return d.lineAfter(last, "import "+line)
	case above != syntax.None:
		return d.lineAfter(above, line)
	}
	whole, indent, alone := d.lines(below)
	return d.insert(whole.Start, indent+line+"\n"), alone
}
