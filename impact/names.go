package impact

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// findMissingNames reports each look-up that fails now and succeeds in the baseline.
func (c *comparison) findMissingNames() {
	find := c.Before.Finder()
	for _, file := range c.differing {
		for _, miss := range file.Misses {
			was, found := find(file, miss)
			if !found && len(c.heirs) > 0 {
				was, found = c.findAsBefore(find, file, miss)
			}
			if !found {
				was = c.formerLocal(file, miss)
			}
			if found || was.Exists() {
				c.reportMiss(file, miss, was)
			} else if miss.Via != 0 && miss.Proven {
				c.reportUnmirrored(file, miss)
			}
		}
	}
}

// findAsBefore repeats a look-up as it was before its file, or the module or class that it asks, was moved or renamed.
func (c *comparison) findAsBefore(find func(*graph.File, graph.Miss) (graph.Symbol, bool), file *graph.File, miss graph.Miss) (graph.Symbol, bool) {
	f := file.Facts
	site := &f.Exprs[miss.Site]
	if old := c.forebears[file.Keys[facts.Module]]; old.Exists() && site.Kind == facts.ImportOf && makesImport(old.Source.Facts, f.Name(f.Imports[site.A].Module)) {
		unmoved := *file.Source
		unmoved.Path = old.Source.Path
		if was, found := find(&graph.File{Source: &unmoved}, miss); found {
			return was, true
		}
	}
	owner := miss.Owner
	if site.Kind == facts.ImportOf {
		owner = c.holder(file, miss).Key()
	}
	if old := c.forebears[owner]; old.Exists() && site.Kind != facts.Name {
		miss.Owner, miss.Name = old.Key(), miss.Sought(f)
		was, found := find(file, miss)
		if cause := c.byKey[was.Key()]; found && cause != nil && cause.gone() && was != old {
			return was, true
		}
	}
	return graph.Symbol{}, false
}

func makesImport(f *facts.File, module string) bool {
	return slices.ContainsFunc(f.Imports, func(i facts.Import) bool { return f.Name(i.Module) == module })
}

// formerLocal returns the declaration in its own file that an unbound name used
// to mean, or the module if it was an import.
func (c *comparison) formerLocal(file *graph.File, miss graph.Miss) graph.Symbol {
	f := file.Facts
	if f.Exprs[miss.Site].Kind != facts.Name || miss.Name != "" {
		return graph.Symbol{}
	}
	name := f.Name(f.NameOf(miss.Site))
	if member := c.formerSibling(file.Symbol(f.Owner(miss.Site)), name); member.Exists() {
		return member
	}
	for scope := f.Runner(f.StmtOf(miss.Site)); ; scope = f.Encloser(scope) {
		if key := file.Keys[scope].Child(name); c.before.Symbol(key).Exists() && !c.now.Symbol(key).Exists() {
			return c.before.Symbol(key)
		}
		if scope == facts.Module {
			break
		}
	}
	if miss.Proven && slices.ContainsFunc(c.dropped, func(d *Change) bool { return d.At.Source == file.Source && d.name == name }) {
		return cmp.Or(c.renamedImport(file, name), c.before.Symbol(file.Keys[facts.Module]))
	}
	return graph.Symbol{}
}

// formerSibling returns the field that a member used by its bare name, as the body of a Python class may, if that is gone.
func (c *comparison) formerSibling(member graph.Symbol, name string) graph.Symbol {
	change := c.byKey[member.Holder().Key().Child(name)]
	if change == nil || !change.gone() || change.Before.Decl().Kind != facts.Field {
		return graph.Symbol{}
	}
	for _, use := range c.before.Uses(change.Before.Key()) {
		if x := &use.File.Facts.Exprs[use.Site]; use.User().Key() == member.Key() && x.Kind == facts.Name && x.Def() != 0 {
			return change.Before
		}
	}
	return graph.Symbol{}
}

// renamedImport returns the declaration that a file used to import under its own name, if that has since been renamed.
func (c *comparison) renamedImport(file *graph.File, name string) graph.Symbol {
	for _, e := range c.before.File(file.Path).Edges {
		if heir := c.heirs[e.To]; e.Kind == graph.Imports && heir.Exists() && heir.Name() != name && c.before.Symbol(e.To).Name() == name {
			return c.before.Symbol(e.To)
		}
	}
	return graph.Symbol{}
}

func (c *comparison) reportMiss(file *graph.File, miss graph.Miss, was graph.Symbol) {
	f := file.Facts
	name, score := miss.Sought(f), Hard
	if was.Exists() {
		if holder := c.now.File(was.Source.Path); holder != nil && holder.Skipped != "" || !miss.Proven && callsInherited(was) {
			return
		}
	}
	if c.suppliedAnew(file, miss, was, name) || testsForName(f, miss.Site, name) {
		return
	}
	holder := c.holder(file, miss)
	// In JavaScript a member that is missing is only undefined, until it is called.
	undefined := f.Dialect&facts.Lenient != 0 && f.Exprs[miss.Site].Flags&facts.Called == 0 && f.Exprs[miss.Site].Kind == facts.Member
	if !miss.Proven || undefined || holder.Exists() && holder.Decl().Transparent() && holder.Source.Facts.Dialect&facts.Lenient != 0 {
		score = Medium
	}
	cause := c.causeOfMiss(file, miss, was, name)
	if cause == nil {
		return
	}
	code, message := c.describeMiss(file, miss, was, cause, name)
	if via := c.now.Symbol(miss.Via); via.Exists() && via.Decl().Kind.Callable() {
		message += ", and " + via.QualifiedName() + " still uses it"
	} else if via.Exists() {
		message += ", and " + via.QualifiedName() + " still mirrors it"
	} else if miss.Queried && f.Exprs[miss.Site].Kind == facts.Member {
		message += "; this is now only what a method assigns, and is neither loaded nor saved"
	} else if !miss.Proven && (f.Exprs[miss.Site].Kind == facts.Keyword || f.Exprs[miss.Site].Kind == facts.String) {
		message += "; this argument may be ignored or refused"
	} else if !miss.Proven {
		message += "; this fails unless code outside the workspace supplies it"
	} else if c.isAddedByQuery(holder, name) {
		score, message = Medium, message+"; this fails unless these rows come from the query that now adds it"
	} else if miss.Name == "" && mayBeRuledOut(file, miss.Site) {
		score, message = Medium, message+ruledOut
	}
	finding := c.report(file, miss.Site, score, code, message, cause)
	finding.Part, finding.Was = miss.Part, was

	site := &f.Exprs[miss.Site]
	// The first part of a dotted import may well be there still.
	if site.Kind != facts.ImportOf || f.Imports[site.A].Head && strings.Contains(name, ".") {
		return
	}
	for id := range f.Exprs {
		if x := &f.Exprs[id]; x.Kind == facts.Name && f.Defs[x.Def()].Kind == facts.Imported && f.Defs[x.Def()].Value == miss.Site {
			c.report(file, facts.ExprID(id), score, code, message, cause).Was = was
		}
	}
}

// suppliedAnew reports whether the change also gives the name by a way that
// look-ups do not follow: a fallback, a framework, or a method that is assigned.
func (c *comparison) suppliedAnew(file *graph.File, miss graph.Miss, was graph.Symbol, name string) bool {
	holder := c.holder(file, miss)
	if !miss.Proven && holder.Exists() && c.first(func(change *Change) bool {
		return change.After.Source == holder.Source && change.After.Decl().Flags&facts.Fallback != 0
	}) != nil {
		return true
	}
	if holder.Exists() && holder.Decl().Form == facts.Interface && holder.Source.Facts.Package == 0 && c.mergedElsewhere(holder, name) {
		return true
	}
	return was.Exists() && was.Parent().Decl().Kind == facts.Class && slices.ContainsFunc(c.differing, func(other *graph.File) bool {
		assigns := func(m graph.Miss) bool {
			return m.Owner == miss.Owner && other.Facts.Exprs[m.Site].Flags&facts.Stored != 0 && other.Facts.Name(other.Facts.NameOf(m.Site)) == name
		}
		return was.Decl().Kind == facts.Method && was.Decl().Decorators == 0 && c.isEdited(other) && slices.ContainsFunc(other.Misses, assigns) ||
			slices.ContainsFunc(other.Roles, func(r graph.Role) bool { return r.Kind == graph.Supplier && r.Name == name })
	})
}

// isAddedByQuery reports whether some rows of a model still have a name. A declared type does not say which.
func (c *comparison) isAddedByQuery(model graph.Symbol, name string) bool {
	if !model.Exists() {
		return false
	}
	adds := graph.Role{Kind: graph.Supplier, Name: model.Name() + "." + name}
	return slices.ContainsFunc(c.differing, func(file *graph.File) bool { return slices.Contains(file.Roles, adds) })
}

// mergedElsewhere reports whether an edited file gives a member to an interface of
// the same name in a namespace, as one that adds to another module does.
func (c *comparison) mergedElsewhere(contract graph.Symbol, name string) bool {
	return slices.ContainsFunc(c.differing, func(file *graph.File) bool {
		f := file.Facts
		return c.isEdited(file) && slices.ContainsFunc(f.Bindings, func(b facts.Binding) bool {
			scope := file.Symbol(b.Scope)
			return f.Name(b.Name) == name && scope.Name() == contract.Name() && scope.Parent().Decl().Form == facts.Namespace
		})
	})
}

func (c *comparison) isEdited(file *graph.File) bool {
	old := c.before.File(file.Path)
	return old == nil || old.Hash != file.Hash
}

// callsInherited reports whether a method shows, by calling it, that a base has one of its name.
func callsInherited(method graph.Symbol) bool {
	f, d := method.Source.Facts, method.Decl()
	first, _ := f.ExprsOf(d.Stmt)
	_, end := f.ExprsOf(f.Stmts[d.Stmt].After - 1)
	return d.Kind == facts.Method && slices.ContainsFunc(f.Exprs[first:end], func(x facts.Expr) bool {
		return x.Kind == facts.Member && facts.NameID(x.A) == d.Name && f.Exprs[x.B].Kind == facts.Call
	})
}

// causeOfMiss returns the change that took a name away.
func (c *comparison) causeOfMiss(file *graph.File, miss graph.Miss, was graph.Symbol, name string) *Change {
	if was.Exists() {
		if change := c.changeAround(was); change != nil && (change.gone() || givesName(change, miss, name)) {
			return change
		}
	}
	// The declaration is still there, so the way to it was cut.
	if old := c.forebears[file.Keys[facts.Module]]; old.Exists() && file.Facts.Exprs[miss.Site].Kind == facts.ImportOf {
		return c.byKey[old.Key()]
	}
	holder := c.holder(file, miss)
	if holder.Exists() && holder.Decl().Transparent() {
		return cmp.Or(c.byKey[holder.Holder().Key()], c.anyCause(holder))
	}
	if holder.Exists() && holder.Index != facts.Module {
		return cmp.Or(c.byKey[holder.Key()], c.first(func(change *Change) bool { return change.Kind == Header && change.Score == Hard }), c.anyCause(holder))
	}
	var elsewhere *Change
	for _, dropped := range c.dropped {
		if dropped.name == name && dropped.At == holder {
			return dropped
		} else if dropped.name == name {
			elsewhere = cmp.Or(elsewhere, dropped)
		}
	}
	return cmp.Or(elsewhere, c.anyCause(holder))
}

// givesName reports whether a changed field is what a class had a name from,
// as a relation gives one to the model at its other end.
func givesName(change *Change, miss graph.Miss, name string) bool {
	was := change.Before
	return was.Exists() && was.Decl().Kind == facts.Field && (miss.Queried || was.Name() != name)
}

// holder returns the module or class in which a name was looked for, if it exists.
func (c *comparison) holder(file *graph.File, miss graph.Miss) graph.Symbol {
	return holderIn(c.now, file, miss)
}

func holderIn(g *graph.Graph, file *graph.File, miss graph.Miss) graph.Symbol {
	owner := miss.Owner
	if i := slices.IndexFunc(file.Edges, func(e graph.Edge) bool { return e.Site == miss.Site && e.Kind == graph.Imports }); i >= 0 {
		owner = file.Edges[i].To
	}
	return g.Symbol(owner)
}

func (c *comparison) first(match func(*Change) bool) *Change {
	if i := slices.IndexFunc(c.Changes, match); i >= 0 {
		return c.Changes[i]
	}
	return nil
}

// anyCause returns the likeliest change to have altered what a name near a symbol means.
func (c *comparison) anyCause(near graph.Symbol) *Change {
	var path string
	if near.Exists() {
		path = near.Source.Path
	}
	return cmp.Or(
		c.byKey[graph.ModuleKey(path)],
		c.first(func(change *Change) bool { return change.Subject().Source.Path == path }),
		c.first(func(change *Change) bool { return change.Kind == Settings }),
		c.first(func(change *Change) bool { return change.Subject().Index == facts.Module }),
		c.first(func(*Change) bool { return true }),
	)
}

func (c *comparison) describeMiss(file *graph.File, miss graph.Miss, was graph.Symbol, cause *Change, name string) (code, message string) {
	holder := c.holder(file, miss)
	if cause.Heir == file.Symbol(facts.Module) && file.Facts.Exprs[miss.Site].Kind == facts.ImportOf {
		return "missing-module", fmt.Sprintf("this import led to %s before this file moved from %s", cmp.Or(was, cause.Heir).Source.Path, cause.ID)
	}
	if !cause.gone() || cause.name != "" {
		switch {
		case !holder.Exists():
			return "missing-module", fmt.Sprintf("%s can no longer be imported", name)
		case holder.Decl().Transparent():
			return "missing-member", fmt.Sprintf("the object from %s no longer has %s", holder.Holder().Name(), name)
		case holder.Index != facts.Module && givesName(cause, miss, name):
			return "missing-member", fmt.Sprintf("%s no longer gives %s the name %s", cause.Before.QualifiedName(), holder.Name(), name)
		case holder.Index != facts.Module:
			return "missing-member", fmt.Sprintf("%s no longer inherits %s", holder.Name(), name)
		case holder.Source == file.Source:
			return "missing-name", fmt.Sprintf("%s is no longer imported", name)
		}
		if successor := c.newExport(holder, was); successor != "" {
			return "missing-name", fmt.Sprintf("%s is now exported by %s as %s", name, holder.Source.Path, successor)
		}
		return "missing-name", fmt.Sprintf("%s is no longer exported by %s", name, holder.Source.Path)
	}

	if cause.Before.Index == facts.Module && was.Index != facts.Module && isMovable(was) && file.Facts.Exprs[miss.Site].Kind != facts.ImportOf && c.Heir(was).Exists() {
		return "missing-name", was.QualifiedName() + " has moved to " + c.Heir(was).Source.Path
	}
	was = cause.Before
	code, subject := "missing-name", was.QualifiedName()
	if stores := c.before.Stores(was.Key()); len(stores) > 0 && stores[0].Column != "" {
		code, subject = "missing-column", "column "+subject
	} else if kind := was.Decl().Kind; kind == facts.Method || kind == facts.Field {
		code = "missing-member"
	}
	switch {
	case was.Index == facts.Module && was.Source.Facts.Package != 0 && cause.Heir.Exists():
		return "missing-module", fmt.Sprintf("%s has moved to %s", path.Dir(subject), path.Dir(cause.Heir.Source.Path))
	case was.Index == facts.Module && cause.Heir.Exists():
		return "missing-module", subject + " " + cause.Fate()
	case was.Index == facts.Module:
		return "missing-module", fmt.Sprintf("%s was removed", subject)
	case cause.Heir.Exists():
		return code, subject + " " + cause.Fate()
	case code == "missing-name":
		return code, fmt.Sprintf("%s was removed from %s", subject, was.Source.Path)
	}
	return code, fmt.Sprintf("%s was removed", subject)
}
