// Package sql links the tables and columns that SQL in string literals names,
// in any language. What it does not understand, it leaves alone.
package sql

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
)

// Rules link whole statements. The rules of an ORM link its fragments, with LinkFragment or Words.
var Rules = framework.Rules{Link: link.Library{LinkFile: linkFile}}

// purpose is what the code around a string shows it to be.
type purpose uint8

const (
	executed purpose = 1 << iota // it starts what is given to a call that runs SQL
	tagged                       // a template whose values are parameters
	ignored                      // a message, or part of a longer string
)

var (
	executors = lang.Words(`execute executemany executescript exec exec_driver_sql execute_sql execute_query text raw rawsql sql
		read_sql read_sql_query fetch fetchrow fetchval fetch_one fetch_all fetch_val query queryrow queryx queryrowx
		namedexec namedquery mustexec prepare preparex preparenamed rebind queue get select all run each one oneornone many
		manyornone any none unsafe $queryraw $queryrawunsafe $executeraw $executerawunsafe`)
	reporters = lang.Words(`log debug info warn warning error exception critical fatal panic trace print println new
		skip fail it test describe _ gettext`)
)

func linkFile(l *link.FileLinker) {
	f := l.Source.Facts
	if !slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool { return x.Kind == facts.String && opens(f.Name(facts.NameID(x.A))) }) {
		return
	}
	linked, all := map[use]bool{}, purposes(l)
	for i, purpose := range all {
		site := facts.ExprID(i)
		isOtherString := f.Exprs[site].Kind == facts.String && !opens(f.Literal(site))
		if purpose&ignored != 0 || !isText(f, site) || isOtherString || f.Stmts[f.StmtOf(site)].Kind == facts.Doc {
			continue
		}
		text := assemble(l, site, purpose&tagged == 0)
		if !opens(text.String()) {
			continue
		}
		for _, u := range parseStatements(text.String(), purpose&tagged == 0 && all[origin(l, site)]&executed == 0) {
			text.link(u, linked)
		}
	}
}

// opens reports whether a text starts as a statement or a comment does.
func opens(text string) bool {
	for text = strings.TrimLeft(text, " \t\r\n("); len(text) > 1 && text[0] == '\\'; {
		text = strings.TrimLeft(text[2:], " \t\r\n(")
	}
	for _, start := range [...]string{"select", "insert", "update", "delete", "replace", "with", "--", "/*"} {
		if n := len(start); len(text) > n && text[0]|' ' == start[0] && !isLetter(text[n]) && strings.EqualFold(text[:n], start) {
			return true
		}
	}
	return false
}

// purposes returns that of each expression of the file.
func purposes(l *link.FileLinker) []purpose {
	f := l.Source.Facts
	all := make([]purpose, len(f.Exprs))
	mark := func(id facts.ExprID, p purpose) { all[id] |= p }
	for id := range f.Exprs {
		switch x := &f.Exprs[id]; x.Kind {
		case facts.Add:
			mark(facts.ExprID(x.A), ignored)
			mark(facts.ExprID(x.B), ignored)
		case facts.Template:
			for _, part := range f.Parts(x) {
				mark(facts.ExprID(part), ignored)
			}
		case facts.Call:
			p := purposeOfCall(f, facts.ExprID(id))
			for _, part := range f.Parts(x) {
				switch arg := facts.ExprID(part); {
				case f.Exprs[arg].Kind == facts.Spread:
					mark(f.Exprs[arg].Operand(), p|tagged)
				case p == executed && origin(l, arg) != 0:
					mark(origin(l, arg), p)
				default:
					mark(arg, p)
				}
			}
		}
	}
	return all
}

func purposeOfCall(f *facts.File, call facts.ExprID) purpose {
	name := strings.TrimSuffix(strings.ToLower(f.Name(f.NameOf(call))), "context")
	switch {
	case executors[name]:
		return executed
	case reporters[name], reporters[strings.TrimSuffix(name, "f")], reporters[strings.TrimSuffix(name, "ln")],
		strings.HasSuffix(name, "error"), strings.HasSuffix(name, "exception"):
		return ignored
	}
	return 0
}

// origin follows an argument to the literal of this file that it starts with.
func origin(l *link.FileLinker, id facts.ExprID) facts.ExprID {
	f := l.Source.Facts
	for range mostParts {
		switch x, name := &f.Exprs[id], f.Name(f.NameOf(id)); {
		case x.Kind == facts.Add:
			id = facts.ExprID(x.A)
		case x.Kind == facts.Template && len(f.Parts(x)) > 0:
			id = facts.ExprID(f.Parts(x)[0])
		case x.Kind == facts.Keyword:
			id = x.Operand()
		case x.Kind == facts.Call && (name == "format" || name == "strip") && f.Exprs[x.B].Kind == facts.Member:
			id = f.Exprs[x.B].Operand()
		case x.Kind == facts.Call && (name == "Sprintf" || name == "dedent"):
			id = f.Argument(id, 0, "")
		case x.Kind == facts.Name:
			source, value := valueOf(l, id)
			if source != l.Source || value == id {
				return 0
			}
			id = value
		default:
			return id
		}
	}
	return 0
}
