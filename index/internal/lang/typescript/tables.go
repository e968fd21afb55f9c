package typescript

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// Drizzle's tables and relations are plain objects, but their members are columns
// that people rename and ask about. So these are declarations.

// Drizzle is the package whose tables are read so.
const Drizzle = "drizzle-orm"

// RelationsTag returns the tag of the objects that list the relations of a table, by the name that they give it.
func RelationsTag(table string) string { return "relations of:" + table }

// isTable reports whether n is a call such as pgTable("name", columns) or relations(table, callback).
func (x *extractor) isTable(n syntax.Node) bool {
	t := x.Tree
	if t.Kind(n) != kCall || x.function != nil || x.Decls[x.Owner].Kind != facts.Variable {
		return false
	}
	callee, args := t.Child(n, fCallee), t.Child(n, fArguments)
	if t.Kind(x.columnsOf(t.NamedChild(args, 1))) != kObject {
		return false
	}
	name, _ := x.calleeWords(callee)
	if name == "relations" || name == "withRLS" || strings.HasSuffix(name, "View") {
		return x.mentionsDrizzle
	}
	// A table's factory may come from another file, and then so do the columns' builders.
	return (name == "table" || strings.HasSuffix(name, "Table")) && (x.mentionsDrizzle || x.isFunction(t.NamedChild(args, 1)))
}

// columnsOf returns what an arrow gives at once, and anything else itself.
func (x *extractor) columnsOf(n syntax.Node) syntax.Node {
	if n = x.unwrap(n); x.Tree.Kind(n) == kArrow {
		return x.unwrap(x.Tree.Child(n, fBody))
	}
	return n
}

// hasColumns reports whether n is an object that tables may share: one with a member that a builder makes.
func (x *extractor) hasColumns(n syntax.Node) bool {
	t := x.Tree
	if !x.mentionsDrizzle || t.Kind(n) != kObject || n == x.columnsAt {
		return t.Kind(n) == kObject && n == x.columnsAt
	}
	for c := range t.NamedChildren(n) {
		if value := t.Child(c, fValue); t.Kind(value) == kCall {
			if _, root := x.calleeWords(value); x.isBuilder(root) {
				return true
			}
		}
	}
	return false
}

func (x *extractor) isBuilder(name string) bool {
	id := x.Lookup([]byte(name))
	return slices.ContainsFunc(x.Defs, func(d facts.Def) bool {
		if d.Kind != facts.Imported || d.Name != id || x.Exprs[d.Value].Kind != facts.ImportOf {
			return false
		}
		module := x.Name(x.Imports[x.Exprs[d.Value].A].Module)
		return strings.HasPrefix(module, Drizzle+"/") && strings.HasSuffix(module, "-core")
	})
}

func (x *extractor) table(n syntax.Node) facts.ExprID {
	t := x.Tree
	callee := x.expr(t.Child(n, fCallee))
	mark, givens := len(x.Operands), len(x.givens)
	for c := range t.NamedChildren(t.Child(n, fArguments)) {
		switch position, first := len(x.Operands)-mark, len(x.Exprs); position {
		case 0:
			x.Push(x.expr(c))
		case 1:
			x.Push(x.columns(x.unwrap(c)))
		default:
			x.Push(x.argument(n, callee, c, position))
			// An index is a detail: a change to its columns does not reach all who use the table.
			for i := range x.Exprs[first:] {
				if e := &x.Exprs[first+i]; e.Kind == facts.Member {
					e.Flags |= facts.Exported
				}
			}
		}
	}
	if x.Name(x.NameOf(callee)) == "relations" {
		tag := RelationsTag(x.Name(x.NameOf(x.Operands[mark])))
		x.Tags = append(x.Tags, facts.Tag{Name: x.Word(tag), Decl: x.Owner})
	}
	return x.finishCall(callee, mark, givens)
}

// columns walks an object of columns, or the arrow that gives one.
func (x *extractor) columns(n syntax.Node) facts.ExprID {
	if !x.isFunction(n) {
		return x.declared(n)
	}
	x.columnsAt = x.columnsOf(n)
	return x.callback(n, giver{argument: 1})
}

// declared walks an object whose members are fields. Unlike a literal's, they are not all used by whoever uses it.
func (x *extractor) declared(n syntax.Node) facts.ExprID {
	t := x.Tree
	id, mark, outer := x.nameless(facts.Record, n), len(x.Operands), x.Owner
	x.Nest(x.inside(n), func() {
		for c := range t.NamedChildren(n) {
			key, value := t.Child(c, fKey), t.Child(c, fValue)
			if t.Kind(c) == kIdentifier {
				key, value = c, c
			}
			if !x.isName(key) {
				x.Open(facts.Simple, x.Span(c))
				x.plainMember(id, c)
				continue
			}
			x.Owner, x.Apart[c] = id, true
			def := x.valueDecl(facts.Field, key, x.Span(c), syntax.None, value)
			x.Bind(id, def.Name, x.addDef(def))
			x.Owner = outer
		}
	})
	x.Decls[id].Bases = x.popSpreads(mark)
	return x.AddExpr(facts.Expr{Kind: facts.Object, Pos: t.Start(n), A: int32(id)})
}

// isFinder reports whether a callee is a relational query, whose options have callbacks that are given tables.
func (x *extractor) isFinder(callee facts.ExprID) bool {
	method := x.Exprs[callee]
	if name := x.Name(x.NameOf(callee)); method.Kind != facts.Member || name != "findMany" && name != "findFirst" {
		return false
	}
	table := x.Exprs[method.B]
	return table.Kind == facts.Member && x.Name(x.NameOf(table.Operand())) == "query"
}
