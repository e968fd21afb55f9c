package impact

import (
	"fmt"
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// findUnmetContracts reports the values that are given for an interface, and no longer have all its methods.
func (c *comparison) findUnmetContracts() {
	seen := map[graph.Key]bool{}
	check := func(contract graph.Symbol) {
		if contract.Exists() && contract.Decl().Kind == facts.Class && !seen[contract.Key()] && c.is(contract.Source).IsContract(contract) {
			seen[contract.Key()] = true
			c.checkContract(contract)
		}
	}
	altersMethod := func(change *Change) bool {
		return change.Subject().Decl().Kind == facts.Method && change.Kind != Body && change.Kind != Rerouted
	}
	for _, class := range c.touchedClasses(func(change *Change) bool { return altersMethod(change) && !change.gone() || change.Kind == Renamed }) {
		check(class.Symbol)
	}
	for _, change := range c.Changes {
		if altersMethod(change) && change.Before.Exists() {
			for _, use := range c.before.UsesBy(change.Before.Key()) {
				if base := c.before.Symbol(use.To); use.Kind == graph.Overrides && base.Exists() {
					check(c.now.Symbol(base.Parent().Key()))
				}
			}
		}
	}
}

// checkContract looks at the declarations that name an interface, and at their users.
func (c *comparison) checkContract(contract graph.Symbol) {
	old := c.before.Symbol(contract.Key())
	if !old.Exists() || old.Decl().Kind != facts.Class {
		return
	}
	seen := map[graph.Key]bool{}
	visit := func(use graph.Use) {
		if user := use.User(); !seen[user.Key()] && use.Kind.Spreads() {
			seen[user.Key()] = true
			c.checkGivenFor(contract, old, use.File, user)
		}
	}
	for _, use := range c.now.Uses(contract.Key()) {
		if visit(use); use.Kind.Spreads() && use.Site != 0 && use.File.Facts.StmtOf(use.Site) == use.User().Decl().Stmt {
			for _, further := range c.now.Uses(use.User().Key()) {
				visit(further)
			}
		}
	}
}

func (c *comparison) checkGivenFor(contract, old graph.Symbol, file *graph.File, user graph.Symbol) {
	f, in := file.Facts, c.is(file.Source)
	isContract := func(s shape.Shape) bool { return s.Class == contract }
	for id, end := f.ExprsUnder(user.Decl().Stmt); id < end; id++ {
		if x := &f.Exprs[id]; x.Kind != facts.Name && x.Kind != facts.Member && x.Kind != facts.Call && x.Kind != facts.Unpack || x.Flags&(facts.Called|facts.InType) != 0 {
			continue
		}
		wanted := func(to shape.Destination) bool {
			declared := to.Type.Without(shape.Nothing)
			return len(declared) == 1 && isContract(declared[0])
		}
		if !slices.ContainsFunc(in.Destinations(file.Source, id), wanted) {
			continue
		}
		for _, s := range in.Value(file.Source, id) {
			if s.Kind == shape.Object && !isContract(s) {
				c.checkMeets(s.Class, contract, old, file, id)
			}
		}
	}
}

func (c *comparison) checkMeets(class, contract, old graph.Symbol, file *graph.File, site facts.ExprID) {
	in, former := c.is(file.Source), c.before.Symbol(class.Key())
	unmet := in.Unmet(class, contract)
	if len(unmet) == 0 || !former.Exists() || former.Decl().Kind != facts.Class || len(c.was(file.Source).Unmet(former, old)) > 0 || len(in.Unimplemented(class)) > 0 {
		return
	}
	method := unmet[0]
	cause := c.byKey[method.Key()]
	if cause == nil {
		cause = c.first(func(change *Change) bool { return change.Before.Exists() && change.Before.Name() == method.Name() })
	}
	if cause == nil {
		return
	}
	score, what := Hard, fmt.Sprintf("lacks %q", method.Name())
	if in.Has(class, method.Name()) {
		what = fmt.Sprintf("has another signature for %q", method.Name())
	}
	if !in.Compiled || isLenient(file.Source) {
		score = Medium
	}
	c.report(file, visible(file.Facts, site), score, "missing-implementation", fmt.Sprintf("%s no longer satisfies %s: it %s", class.Name(), contract.Name(), what), cause)
}
