package sql

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/graph"
)

// use is a word that names a table, or a column of one.
type use struct {
	token
	isTable bool
	table   string // of a column
	access  graph.EdgeKind
	flags   graph.EdgeFlags
	// outer is set for a column that a fragment takes from the query around it.
	outer bool
}

// scope holds the names of one query.
type scope struct {
	parent  *scope
	sources []source
	common  []source // the queries that its WITH names
	aliases []string // of its outputs
	starred []string // the qualifier of each star among its outputs
}

// source is something that rows come from. Its tables are those whose columns it is known to pass on.
type source struct {
	name   string
	tables []string
}

// reference is a column whose table is worked out once all of its statement is read.
type reference struct {
	token
	qualifier string
	scope     *scope
	access    graph.EdgeKind
}

// deepest is how far brackets may nest.
const deepest = 64

// parser reads one statement or fragment. It accepts one that stops early, as code may add the rest.
type parser struct {
	tokens     []token
	at, depth  int
	failed     bool
	scope      *scope
	hidden     []string // the names that here mean an output
	tables     []use
	references []reference
}

// parseStatements returns the uses in each statement that is understood.
func parseStatements(text string, upperCaseOnly bool) (uses []use) {
	for tokens := tokenize(text); len(tokens) > 0; {
		length := slices.IndexFunc(tokens, func(t token) bool { return t.key == ";" })
		if length < 0 {
			length = len(tokens)
		}
		p := parser{tokens: tokens[:length]}
		if !upperCaseOnly || p.isUpperCase() {
			p.statement()
			uses = append(uses, p.uses(nil)...)
		}
		tokens = tokens[min(length+1, len(tokens)):]
	}
	return uses
}

// isUpperCase reports whether the verb, and the keyword that tells a statement from a sentence, are.
func (p *parser) isUpperCase() bool {
	for _, keys := range [][]string{{"select", "insert", "update", "delete", "replace"}, {"from", "into", "set"}} {
		i := slices.IndexFunc(p.tokens, func(t token) bool { return slices.Contains(keys, t.key) })
		if i < 0 || p.tokens[i].text != strings.ToUpper(p.tokens[i].text) {
			return false
		}
	}
	return true
}

// parseFragment returns the uses in a part of a query on a table.
func parseFragment(text, table string, access graph.EdgeKind) []use {
	root := &scope{sources: []source{{table, []string{table}}}}
	p := parser{tokens: tokenize(text), scope: root}
	if first := p.peek(0); first.key == "select" || first.key == "with" {
		p.statement()
	} else {
		if p.accept("and", "or"); !joiners[first.key] && !clauseWords[first.key] || p.peek(1).key == "(" {
			p.outputs()
		}
		p.clauses(true)
	}
	for i := range p.references {
		if p.references[i].scope == root {
			p.references[i].access = access
		}
	}
	return p.uses(root)
}

// uses resolves what was read. Unknown qualifiers are tables if there is a query around it.
func (p *parser) uses(around *scope) []use {
	if p.failed || p.peek(0).kind != end {
		return nil
	}
	uses := p.tables
	for _, r := range p.references {
		tables, declared := r.scope.tablesOf(r.qualifier)
		if !declared && around != nil {
			tables = []string{r.qualifier}
		}
		for i, table := range tables {
			outer := !declared || r.scope == around && r.qualifier == "" && i == 0
			uses = append(uses, use{token: r.token, table: table, access: r.access, outer: outer})
		}
	}
	return uses
}

// tablesOf returns the tables that a column may be of. Without a qualifier those are
// all of its own query: just one can have it, or the database would refuse it.
func (s *scope) tablesOf(qualifier string) (tables []string, declared bool) {
	if qualifier == "" {
		for _, from := range s.sources {
			tables = append(tables, from.tables...)
		}
		return tables, true
	}
	for ; s != nil; s = s.parent {
		if from, found := named(s.sources, qualifier); found {
			return from.tables, true
		}
	}
	return nil, false
}

// passedOn returns the tables whose columns are all among the outputs.
func (s *scope) passedOn() (tables []string) {
	for _, qualifier := range s.starred {
		starred, _ := s.tablesOf(qualifier)
		tables = append(tables, starred...)
	}
	slices.Sort(tables)
	return slices.Compact(tables)
}

func named(sources []source, name string) (source, bool) {
	for _, s := range slices.Backward(sources) {
		if strings.EqualFold(s.name, name) {
			return s, true
		}
	}
	return source{}, false
}

func (p *parser) peek(ahead int) token {
	if i := p.at + ahead; i >= 0 && i < len(p.tokens) && !p.failed {
		return p.tokens[i]
	}
	return token{}
}

func (p *parser) next() token {
	t := p.peek(0)
	p.at++
	return t
}

// accept takes the next token if it is any of some keywords or symbols.
func (p *parser) accept(keys ...string) bool {
	found := slices.Contains(keys, p.peek(0).key)
	if found {
		p.at++
	}
	return found
}

// acceptAll takes the next tokens if they are these.
func (p *parser) acceptAll(keys ...string) bool {
	for i, key := range keys {
		if p.peek(i).key != key {
			return false
		}
	}
	p.at += len(keys)
	return true
}

func (p *parser) expect(key string) {
	if !p.accept(key) && p.peek(0).kind != end {
		p.failed = true
	}
}

// skipRest passes over all up to the bracket that closes the present one.
func (p *parser) skipRest() {
	for open := 0; p.peek(0).kind != end && (open > 0 || p.peek(0).key != ")"); {
		switch p.next().key {
		case "(":
			open++
		case ")":
			open--
		}
	}
}

// skipBrackets passes over them, if they come next.
func (p *parser) skipBrackets() bool {
	found := p.accept("(")
	if found {
		p.skipRest()
		p.expect(")")
	}
	return found
}

// descend counts a level of nesting, and returns what ends it.
func (p *parser) descend() func() {
	p.depth++
	p.failed = p.failed || p.depth > deepest
	return func() { p.depth-- }
}
