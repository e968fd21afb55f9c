package impact

import (
	"cmp"
	"fmt"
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

// formerLocal returns the declaration in its own file that an unbound name used
// to mean, or the module if it was an import.
func (c *comparison) formerLocal(file *graph.File, miss graph.Miss) graph.Symbol {
	f := file.Facts
	if f.Exprs[miss.Site].Kind != facts.Name || miss.Name != "" {
		return graph.Symbol{}
	}
	name := f.Name(f.NameOf(miss.Site))
	for scope := f.Runner(f.StmtOf(miss.Site)); ; scope = f.Encloser(scope) {
		if key := file.Keys[scope].Child(name); c.before.Symbol(key).Exists() && !c.now.Symbol(key).Exists() {
			return c.before.Symbol(key)
		}
		if scope == facts.Module {
			break
		}
	}
	if miss.Proven && slices.ContainsFunc(c.dropped, func(d *Change) bool { return d.At.Source == file.Source && d.name == name }) {
		return c.before.Symbol(file.Keys[facts.Module])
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
	code, message := c.describeMiss(file, miss, cause, name)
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
	c.report(file, miss.Site, score, code, message, cause).Part = miss.Part

	site := &f.Exprs[miss.Site]
	// The first part of a dotted import may well be there still.
	if site.Kind != facts.ImportOf || f.Imports[site.A].Head && strings.Contains(name, ".") {
		return
	}
	for id := range f.Exprs {
		if x := &f.Exprs[id]; x.Kind == facts.Name && f.Defs[x.Def()].Kind == facts.Imported && f.Defs[x.Def()].Value == miss.Site {
			c.report(file, facts.ExprID(id), score, code, message, cause)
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
	owner := miss.Owner
	if i := slices.IndexFunc(file.Edges, func(e graph.Edge) bool { return e.Site == miss.Site && e.Kind == graph.Imports }); i >= 0 {
		owner = file.Edges[i].To
	}
	return c.now.Symbol(owner)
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

func (c *comparison) describeMiss(file *graph.File, miss graph.Miss, cause *Change, name string) (code, message string) {
	holder := c.holder(file, miss)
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
		return "missing-name", fmt.Sprintf("%s is no longer exported by %s", name, holder.Source.Path)
	}

	was := cause.Before
	code, subject := "missing-name", was.QualifiedName()
	if stores := c.before.Stores(was.Key()); len(stores) > 0 && stores[0].Column != "" {
		code, subject = "missing-column", "column "+subject
	} else if kind := was.Decl().Kind; kind == facts.Method || kind == facts.Field {
		code = "missing-member"
	}
	switch {
	case was.Index == facts.Module:
		return "missing-module", fmt.Sprintf("%s was removed", subject)
	case cause.Kind == Renamed:
		return code, fmt.Sprintf("%s is now called %s", subject, cause.After.Name())
	case code == "missing-name":
		return code, fmt.Sprintf("%s was removed from %s", subject, was.Source.Path)
	}
	return code, fmt.Sprintf("%s was removed", subject)
}
