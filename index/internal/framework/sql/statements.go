package sql

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/internal/graph"
)

var (
	reserved = lang.Words(`select insert update delete from where join inner left right full cross natural outer straight_join
		on using group order by having limit for union intersect except returning set values into as and or not in is
		like between case when then else distinct all asc desc with do`)
	joiners     = lang.Words("join inner left right full cross natural outer straight_join")
	clauseWords = lang.Words("from where group order having")
	// These may name a column, but are no alias without AS.
	unfitAliases = lang.Words("offset fetch window lock use force ignore default value output")
	// A table of another schema is not the one that a model of its name stands for.
	usualSchemas = lang.Words("public main dbo")
)

// statement reads one in a scope of its own, which it returns.
func (p *parser) statement() *scope {
	defer p.descend()()
	s, hidden := &scope{parent: p.scope}, p.hidden
	p.scope, p.hidden = s, nil
	if p.accept("with") {
		p.commonTables()
	}
	switch {
	case p.accept("insert", "replace"):
		p.insert()
	case p.accept("update"):
		p.update()
	case p.acceptAll("delete", "from"):
		p.table(graph.Writes, 0)
		p.clauses(true)
	default:
		p.query()
	}
	p.scope, p.hidden = s.parent, hidden
	return s
}

func (p *parser) commonTables() {
	p.accept("recursive")
	for more := true; more; more = p.accept(",") {
		s, i := p.scope, len(p.scope.common)
		s.common = append(s.common, source{name: p.next().text})
		renames := p.skipBrackets()
		p.expect("as")
		p.accept("not")
		p.accept("materialized")
		p.expect("(")
		if inner := p.statement(); !renames {
			s.common[i].tables = inner.passedOn()
		}
		p.expect(")")
	}
}

func (p *parser) query() {
	first := p.scope
	for p.selection(); p.accept("union", "intersect", "except"); p.selection() {
		p.accept("all", "distinct")
		p.scope = &scope{parent: &scope{parent: first.parent, common: first.common}, aliases: slices.Clone(first.aliases)}
	}
	p.scope = first
}

func (p *parser) selection() {
	switch {
	case p.accept("("):
		p.statement()
		p.expect(")")
	case p.accept("select"):
		if p.acceptAll("distinct", "on") && p.accept("(") {
			p.brackets()
		}
		if p.peek(0).key == "top" && p.peek(1).kind == literal {
			p.at += 2
		}
		p.outputs()
	case p.accept("values", "value"):
		p.list()
	case p.next().kind != hole:
		p.failed = true
	}
	p.clauses(false)
}

func (p *parser) insert() {
	if p.accept("or") {
		p.next()
	}
	p.accept("ignore")
	p.expect("into")
	target := p.table(graph.Writes, graph.Creates)
	if p.peek(1).key != "select" && p.accept("(") {
		p.targets()
	}
	if !p.acceptAll("default", "values") && p.peek(0).key != "set" && p.peek(0).kind != end {
		// What is inserted cannot see the table.
		own := p.scope
		p.scope = &scope{parent: own.parent, common: own.common}
		p.statement()
		p.scope = own
	}
	p.scope.sources = append(p.scope.sources, source{"excluded", target.tables})
	p.clauses(true)
}

func (p *parser) update() {
	if p.accept("or") {
		p.next()
	}
	p.table(graph.Writes, 0)
	if next := p.peek(0); next.key != "set" && !joiners[next.key] {
		p.failed = true
	}
	p.clauses(true)
}

// clauses reads all that follow, with those of a statement that writes if it is one.
func (p *parser) clauses(writes bool) {
	for p.join() || p.clause() || writes && p.writingClause() {
	}
}

func (p *parser) clause() bool {
	switch {
	case p.accept("from", "using"):
		p.table(graph.Reads, 0)
	case p.accept("where", "and", "or"):
		p.expression()
	case p.acceptAll("group", "by"), p.acceptAll("order", "by"), p.accept("having"):
		p.hidden = p.scope.aliases
		p.list()
		p.hidden = nil
		p.acceptAll("with", "rollup")
	case p.accept("limit", "offset"):
		before := len(p.references)
		p.list()
		p.accept("rows", "row")
		p.references = p.references[:before]
	case p.accept("fetch", "window"), p.acceptAll("lock", "in"), p.acceptAll("for", "update"), p.acceptAll("for", "share"), p.acceptAll("for", "no"):
		p.skipRest()
	case p.peek(0).kind == hole:
		p.expression()
	default:
		return false
	}
	return true
}

func (p *parser) writingClause() bool {
	switch {
	case p.accept("set"), p.acceptAll("do", "update", "set"), p.acceptAll("on", "duplicate", "key", "update"):
		p.assignments()
	case p.acceptAll("on", "conflict", "on", "constraint"):
		p.next()
	case p.acceptAll("on", "conflict"):
		if p.accept("(") {
			p.brackets()
		}
	case p.accept("returning"):
		p.outputs()
	default:
		return p.acceptAll("do", "nothing")
	}
	return true
}

func (p *parser) join() bool {
	start := p.at
	for joiners[p.peek(0).key] {
		p.at++
	}
	if p.at == start && (len(p.scope.sources) == 0 || !p.accept(",")) {
		return false
	}
	p.table(graph.Reads, 0)
	if p.acceptAll("using", "(") {
		p.brackets()
	} else if after := p.peek(1).key; after != "conflict" && after != "duplicate" && p.accept("on") {
		p.expression()
	}
	return true
}

// table reads a source of rows with its alias, and adds it to the scope.
func (p *parser) table(access graph.EdgeKind, flags graph.EdgeFlags) (from source) {
	p.accept("only", "lateral")
	if p.accept("(") {
		from.tables = p.statement().passedOn()
		p.expect(")")
	} else if path := p.path(); len(path) == 0 {
		p.failed = p.failed || p.peek(0).kind != end
	} else if access == graph.Reads && p.accept("(") {
		p.brackets()
	} else {
		from = p.namedTable(path, access, flags)
	}
	if alias, found := p.alias(); found {
		from.name = alias
		if access == graph.Reads && p.skipBrackets() {
			from.tables = nil // its columns have new names
		}
	}
	if p.acceptAll("use", "index") || p.acceptAll("force", "index") || p.peek(1).key == "(" && p.accept("with") {
		p.skipBrackets()
	}
	p.scope.sources = append(p.scope.sources, from)
	return from
}

func (p *parser) namedTable(path []token, access graph.EdgeKind, flags graph.EdgeFlags) source {
	name := path[len(path)-1]
	for s := p.scope; s != nil && len(path) == 1; s = s.parent {
		if common, found := named(s.common, name.text); found {
			return common
		}
	}
	if name.kind == hole || len(path) > 1 && !isUsualSchema(path[len(path)-2]) {
		return source{name: name.text}
	}
	p.tables = append(p.tables, use{token: name, isTable: true, access: access, flags: flags})
	return source{name.text, []string{name.text}}
}

func isUsualSchema(t token) bool { return t.kind == hole || usualSchemas[strings.ToLower(t.text)] }

// path reads a dotted name, any part of which may be a hole.
func (p *parser) path() (parts []token) {
	if first := p.peek(0); !first.isName() && first.kind != hole {
		return nil
	}
	for parts = append(parts, p.next()); p.accept("."); {
		parts = append(parts, p.next())
	}
	return parts
}

func (p *parser) alias() (string, bool) {
	if next := p.peek(0); p.accept("as") || next.isName() && !unfitAliases[next.key] {
		return p.next().text, true
	}
	return "", false
}

func (p *parser) outputs() {
	for more := true; more; more = p.accept(",") {
		p.expression()
		if p.peek(-1).key == "*" && p.peek(-2).key != "." {
			p.scope.starred = append(p.scope.starred, "")
		} else if p.peek(-1).key == "*" {
			p.scope.starred = append(p.scope.starred, p.peek(-3).text)
		}
		if alias, found := p.alias(); found {
			p.scope.aliases = append(p.scope.aliases, strings.ToLower(alias))
		}
	}
}

func (p *parser) assignments() {
	for more := true; more; more = p.accept(",") {
		if p.accept("(") {
			p.targets()
		} else {
			p.target()
		}
		if p.accept("=") {
			p.expression()
		}
	}
}

// targets reads the rest of a list in brackets of the columns that are written.
func (p *parser) targets() {
	for more := true; more; more = p.accept(",") {
		p.target()
	}
	p.expect(")")
}

// target reads a column that is written. It is of none of the tables that come later.
func (p *parser) target() {
	if path := p.path(); len(path) > 0 {
		p.refer(path, &scope{sources: p.scope.sources}, graph.Writes)
	}
}
