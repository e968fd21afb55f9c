package fix

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// missesOf returns the look-ups that failed at a finding: one for each class that its receiver may be.
func missesOf(f *impact.Finding) (misses []graph.Miss) {
	for _, miss := range f.File.Misses {
		if miss.Site == f.Site && miss.Part == f.Part {
			misses = append(misses, miss)
		}
	}
	return misses
}

// styles are the ways in which code spells a declaration: as it is, as the key of a relation, and as a client's name for a model.
var styles = []func(string) string{
	func(name string) string { return name },
	func(name string) string { return name + "_id" },
	func(name string) string { return strings.ToLower(name[:1]) + name[1:] },
}

// mendMember mends a member, a keyword, a key or a word in a string.
func (p *Planner) mendMember(d *document, f *impact.Finding) *plan {
	misses, heir, word := missesOf(f), p.Heir(f.Was), d.textAt(f.Span())
	if len(misses) == 0 || misses[0].Via != 0 || word != misses[0].Sought(d.Facts) {
		return nil
	}
	if owner := p.now.Symbol(misses[0].Owner); (!owner.Exists() || owner.Index == facts.Module) && len(misses) == 1 {
		return p.mendQualified(d, f, misses[0].Owner)
	}
	if !heir.Exists() || heir.Name() == "" || f.Was.Name() == "" || isHidden(heir, d.Source) || p.stillNames(d, f.Site, f.Part, word) {
		return nil
	}
	i := slices.IndexFunc(styles, func(style func(string) string) bool { return style(f.Was.Name()) == word })
	if i < 0 || heir.Name() == f.Was.Name() {
		return nil
	}
	name := styles[i](heir.Name())
	for _, miss := range misses {
		// A subclass may have something else of that name.
		miss.Name = name
		if found, _ := p.now.finder()(d.File, miss); found != heir {
			return nil
		}
	}
	if d.Facts.Exprs[f.Site].Kind == facts.String && p.readsResultBy(d, f, word) || d.hasSibling(f.Site, name) {
		return nil
	}
	return &plan{title: changeTitle(word, name), edits: d.spellKey(f.Span(), name)}
}

// stillNames reports whether a word also means something that has kept the name, such as a member of another class in a union.
func (p *Planner) stillNames(d *document, site facts.ExprID, part graph.Part, word string, except ...graph.Symbol) bool {
	return slices.ContainsFunc(d.Edges, func(e graph.Edge) bool {
		if x := &d.Facts.Exprs[e.Site]; e.Part != part || e.Site != site && (x.Kind != facts.Call || x.Operand() != site) {
			return false
		}
		s := p.now.Symbol(e.To)
		return s.Exists() && s.Name() == word && !slices.Contains(except, s)
	})
}

// hasSibling reports whether the call that has a keyword has one of another name too.
func (d *document) hasSibling(keyword facts.ExprID, name string) bool {
	f := d.Facts
	if f.Exprs[keyword].Kind != facts.Keyword {
		return false
	}
	for id := keyword + 1; int(id) < len(f.Exprs); id++ {
		if x := &f.Exprs[id]; x.Kind == facts.Call && slices.Contains(f.Parts(x), int32(keyword)) {
			return f.Argument(id, -1, name) != 0
		}
	}
	return false
}

// renameKeywords mends a call whose keywords name parameters that have other names now.
func (p *Planner) renameKeywords(f *impact.Finding) *plan {
	file := f.File.Facts
	var callees []graph.Symbol
	for _, e := range f.File.Edges {
		if s := p.now.Symbol(e.To); e.Site == f.Site && e.Kind == graph.Calls && s.Exists() && s.Decl().Kind.Callable() {
			callees = append(callees, s)
		}
	}
	var titles []string
	var edits []Edit
	for _, id := range file.Parts(&file.Exprs[f.Site]) {
		keyword := facts.ExprID(id)
		if file.Exprs[keyword].Kind != facts.Keyword || len(callees) == 0 {
			continue
		}
		old := file.Name(file.NameOf(keyword))
		name := p.NewParameterName(callees[0], old)
		if name == "" || slices.ContainsFunc(callees, func(s graph.Symbol) bool { return p.NewParameterName(s, old) != name }) {
			continue
		}
		if d := p.open(f.File.Path); d != nil && d.textAt(file.SpanOf(keyword)) == old && !d.hasSibling(keyword, name) {
			titles, edits = append(titles, old+" to "+name), append(edits, d.replace(file.SpanOf(keyword), name))
			edits = append(edits, p.renameInBody(callees[0], old, name)...)
		}
	}
	return &plan{title: "Change " + strings.Join(titles, ", "), edits: edits}
}

// renameInBody returns the edits of a function that still uses the old name of a parameter.
func (p *Planner) renameInBody(function graph.Symbol, old, name string) (edits []Edit) {
	d := p.open(function.Source.Path)
	if d == nil {
		return nil
	}
	_, first := d.Facts.ExprsOf(function.Decl().Stmt)
	_, end := d.Facts.ExprsUnder(function.Decl().Stmt)
	for id := first; id < end; id++ {
		if x := &d.Facts.Exprs[id]; x.Kind != facts.Name || d.nameOf(id) != old {
			continue
		} else if x.Def() != 0 || d.Facts.Runner(d.Facts.StmtOf(id)) != function.Index || d.hasLocal(function, name) {
			return nil
		}
		spelled, _ := d.spellName(id, name)
		edits = append(edits, spelled...)
	}
	return edits
}

// renameOrphans gives the overrides and implementations of a method its new name, with all their uses.
func (p *Planner) renameOrphans(change *impact.Change) *plan {
	if change.Kind != impact.Renamed {
		return nil
	}
	old, name := change.Before.Name(), change.After.Name()
	methods := p.orphansOf(change.Before)
	mended := &plan{title: "Change " + old + " to " + name + " in what implements " + change.After.QualifiedName()}
	for _, method := range methods {
		d := p.open(method.Source.Path)
		if d == nil || isHidden(change.After, d.Source) || !p.mayRename(d, method, name, methods) {
			return nil
		}
		mended.edits = append(mended.edits, d.spellKey(d.Facts.NameSpan(method.Index), name)...)
		for _, use := range p.now.Uses(method.Key()) {
			if use.Site == 0 || use.Kind == graph.Overrides || use.Flags&graph.Implicit != 0 {
				continue
			}
			user := p.open(use.File.Path)
			if user == nil || p.stillNames(user, use.Site, use.Part, old, methods...) {
				return nil
			}
			// An alias keeps its own name.
			if s := use.Part.In(user.Facts, use.Site); user.textAt(s) == old && !user.isVariable(use.Site) {
				mended.edits = append(mended.edits, user.spellKey(s, name)...)
			}
		}
	}
	return mended
}

func (d *document) isVariable(site facts.ExprID) bool {
	x := &d.Facts.Exprs[site]
	return x.Kind == facts.Name || x.Kind == facts.Call && d.Facts.Exprs[x.B].Kind == facts.Name
}

// orphansOf returns the methods that overrode one in the baseline, at any remove, and still have its name.
func (p *Planner) orphansOf(base graph.Symbol) (methods []graph.Symbol) {
	for queue := []graph.Key{base.Key()}; len(queue) > 0; queue = queue[1:] {
		for _, use := range p.before.Uses(queue[0]) {
			if method := p.now.Symbol(use.User().Key()); use.Kind == graph.Overrides && method.Exists() && !slices.Contains(methods, method) {
				methods, queue = append(methods, method), append(queue, method.Key())
			}
		}
	}
	return methods
}

// mayRename reports whether a name is not taken in a method's class, and nothing but the others binds it to the old one.
func (p *Planner) mayRename(d *document, method graph.Symbol, name string, others []graph.Symbol) bool {
	holder := method.Holder().Key()
	if receiver := method.Decl().Receiver; receiver != 0 {
		class, _ := p.now.member(d.File, graph.ModuleKey(unitOf(d.Source)), d.Facts.Name(receiver))
		if found, _ := p.now.member(d.File, class.Key(), name); !class.Exists() || found.Exists() && found != class && found.Parent().Decl().Form != facts.Interface {
			return false
		}
	} else if p.now.Symbol(holder.Child(name)).Exists() || p.now.Symbol(method.Key()+1).Exists() {
		return false
	}
	return !slices.ContainsFunc(p.now.UsesBy(method.Key()), func(use graph.Use) bool {
		return use.Kind == graph.Overrides && !slices.Contains(others, p.now.Symbol(use.To))
	})
}
