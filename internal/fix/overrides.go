package fix

import (
	"slices"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// renameOrphans gives the overrides and implementations of a method its new name, with all their uses.
func (p *Planner) renameOrphans(change *impact.Change) *plan {
	if change.Kind != impact.Renamed {
		return nil
	}
	old, name := change.Before.Name(), change.After.Name()
	methods := p.orphansOf(change.Before)
	mended := &plan{title: "Change " + old + " to " + name + " in what implements " + change.After.QualifiedName()}
	if contract := p.soleContractOf(change.Before); contract.Exists() {
		methods, mended.title = append(methods, contract), "Change "+contract.QualifiedName()+" to "+name
	}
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

// soleContractOf returns the method of an interface that one method alone implemented, if it still has that name.
// With several implementations, it is not plain that all are meant to follow.
func (p *Planner) soleContractOf(method graph.Symbol) graph.Symbol {
	bases := slices.DeleteFunc(slices.Clone(p.before.UsesBy(method.Key())), func(use graph.Use) bool { return use.Kind != graph.Overrides })
	if len(bases) != 1 {
		return graph.Symbol{}
	}
	contract := p.now.Symbol(bases[0].To)
	if !contract.Exists() || contract.Parent().Decl().Form != facts.Interface || len(p.orphansOf(contract)) > 0 {
		return graph.Symbol{}
	}
	return contract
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
