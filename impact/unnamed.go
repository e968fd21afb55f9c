package impact

import (
	"fmt"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// A name that the baseline had is proven to be gone. Of one that it never had, nothing shows
// that it was looked for in the right place, so much less is proven.

// namesNothing returns the mistake of a call or an import whose name was not found, or nil.
func namesNothing(g *graph.Graph, file *graph.File, miss graph.Miss) *Finding {
	f := file.Facts
	x, name, holder := &f.Exprs[miss.Site], miss.Sought(f), holderIn(g, file, miss)
	if !miss.Proven || miss.Name != "" || testsForName(f, miss.Site, name) {
		return nil
	}
	// Nothing holds plain JavaScript to what it declares, and a declaration file exports more than it says.
	isLoose := f.Dialect&facts.Lenient != 0 ||
		holder.Exists() && (holder.Source.Facts.Dialect&facts.Lenient != 0 || strings.Contains(path.Base(holder.Source.Path), ".d."))
	mistake := func(proven bool, code, format string, args ...any) *Finding {
		m := &Finding{File: file, Site: miss.Site, Part: miss.Part, Score: Medium, Code: code, Message: fmt.Sprintf(format, args...)}
		if proven && !isLoose && !mayBeRuledOut(file, miss.Site) {
			m.Score = Hard
		}
		return m
	}
	switch isImport := x.Kind == facts.ImportOf; {
	case isImport && f.Imports[x.A].Member == 0, !isImport && x.Flags&facts.Called == 0:
	case x.Kind == facts.Name:
		// A script's globals are declared by its host, its test runner and its bundler.
		if proven := file.Language == "python" || f.Package != 0; proven || !isLoose && file.Kind == graph.Code {
			return mistake(proven, "missing-name", "%s is not defined", name)
		}
	case !holder.Exists(): // a module that is not here may be installed
		if f.Package != 0 && !isImport {
			return mistake(true, "missing-name", "%s is not in its package", name)
		}
	case holder.Index == facts.Module:
		if isSurelyImported(file, holder) {
			return mistake(!isImport || name != "default" && !isTentative(f, miss.Site), "missing-name", "%s has no %s", holder.Name(), name)
		}
	case f.Package != 0:
		return mistake(true, "missing-member", "%s has no %s", holder.QualifiedName(), name)
	case !isLoose && isStated(f, x.Operand()) && !strings.Contains(name, "_"+holder.Name()+"__") && !mayGain(g, file, holder, name):
		return mistake(holder.Decl().Form == facts.Plain && !holder.Decl().Transparent(), "missing-member", "%s has no %s", holder.QualifiedName(), name)
	}
	return nil
}

// isTentative reports whether an import is under a condition or an attempt, as that of a file which git ignores is.
func isTentative(f *facts.File, site facts.ExprID) bool {
	return f.Stmts[f.Stmts[f.StmtOf(site)].Parent].Kind == facts.Branch
}

// isSurelyImported is false where a Python file also spells the folder around a module as a package.
// That folder is then not on the search path, and the module's bare name may be a library's.
func isSurelyImported(file *graph.File, module graph.Symbol) bool {
	f := file.Facts
	own := strings.TrimSuffix(strings.TrimSuffix(module.Source.Path, ".py"), "/__init__")
	spells := func(is func(string) bool) bool {
		return slices.ContainsFunc(f.Imports, func(i facts.Import) bool { return is(f.Name(i.Module)) })
	}
	return file.Language != "python" || !spells(func(s string) bool { return s == path.Base(own) }) ||
		!spells(func(s string) bool { return strings.Contains("."+s, "."+path.Base(path.Dir(own))+".") })
}

// isStated reports whether the class of a receiver is written where its name is defined, and not worked out from further away.
func isStated(f *facts.File, receiver facts.ExprID) bool {
	x := &f.Exprs[receiver]
	if x.Kind == facts.Member { // as a service that was injected is
		return f.Exprs[x.B].Kind == facts.This
	} else if x.Kind != facts.Name {
		return x.Kind == facts.This
	}
	switch d := &f.Defs[x.Def()]; d.Kind {
	case facts.Parameter, facts.Receiver, facts.Imported, facts.Declared:
		return true
	case facts.Assigned:
		return d.Type != 0 || f.Exprs[d.Value].Kind == facts.Call && token.IsExported(f.Name(f.NameOf(d.Value)))
	}
	return false
}

// mayGain reports whether an object may have a member that its class lacks. A mixin calls what its subclasses have, and anyone may assign one.
func mayGain(g *graph.Graph, file *graph.File, class graph.Symbol, name string) bool {
	f := file.Facts
	return slices.ContainsFunc(g.Subclasses(class), func(sub graph.Symbol) bool {
		return sub.Source.Facts.Binding(sub.Index, name) != nil || len(sub.Source.Facts.List(sub.Decl().Bases)) > 1
	}) || slices.ContainsFunc(file.Misses, func(m graph.Miss) bool { return f.Exprs[m.Site].Flags&facts.Stored != 0 && m.Sought(f) == name })
}
