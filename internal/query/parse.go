package query

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/syntax"
)

type parser struct {
	scanner
	language *syntax.Language
	query    *Query

	// Of the rule that is being read.
	rule     *rule
	declared map[string]capture
	depth    int
}

func (p *parser) rules() {
	if p.done() {
		p.fail(0, "it has no pattern")
	}
	for !p.done() {
		p.rule, p.declared = &rule{}, map[string]capture{}
		p.rule.pattern = p.pattern()
		for p.takesPredicate() {
			continue // one that follows a pattern can only be meant for it
		}
		for _, predicate := range p.rule.predicates {
			p.bind(predicate)
		}
		p.query.rules = append(p.query.rules, p.rule)
	}
}

// pattern reads a pattern with its field, quantifier and captures.
func (p *parser) pattern() *pattern {
	start := p.skip()
	if p.depth++; p.depth > MaxNesting {
		p.fail(start, "patterns may be nested at most %d deep", MaxNesting)
	}
	defer func() { p.depth-- }()

	var role syntax.Role
	if name := p.word(); name != "" && p.takes(":") {
		role = p.role(name, start)
	} else {
		p.at = start
	}
	read := p.bare()
	read.offset = start
	if role != 0 {
		read.firstNodes(func(first *pattern) { first.role = role })
	}
	for {
		switch at := p.skip(); {
		case p.takes("?"):
			read.optional = true
		case p.takes("+"):
			read.repeats = true
		case p.takes("*"):
			read.optional, read.repeats = true, true
		case p.takes("@"):
			c := p.declare(p.word(), at)
			read.firstNodes(func(first *pattern) { first.captures = append(first.captures, c) })
		default:
			return read
		}
	}
}

func (p *parser) bare() *pattern {
	start := p.skip()
	switch {
	case p.sees(`"`):
		return &pattern{symbol: p.token()}
	case p.takes("["):
		read := &pattern{form: choice}
		for !p.closes("]", start) {
			read.parts = append(read.parts, p.pattern())
			read.optional = read.optional || read.parts[len(read.parts)-1].optional
		}
		return p.filled(read, start)
	case p.takes("("):
		if p.sees("#") {
			p.fail(start, "a predicate belongs after a pattern")
		}
		if !p.sees("(") && !p.sees("[") && !p.sees(`"`) && !p.sees(")") {
			return p.parts(p.head(start), start)
		}
		read := p.filled(p.parts(&pattern{form: sequence}, start), start)
		if len(read.parts) == 1 && !read.closed {
			return read.parts[0]
		}
		read.optional = !slices.ContainsFunc(read.parts, func(part *pattern) bool { return !part.optional })
		return read
	case p.done():
		p.fail(start, "a pattern is missing at the end")
	case p.sees(")") || p.sees("]"):
		p.fail(start, "a pattern is missing before this bracket, or it closes nothing")
	}
	if name := p.word(); name != "_" && name != "_?" {
		p.fail(start, `expected a pattern, such as (identifier), "if" or _`)
	}
	p.at = start + 1
	return &pattern{}
}

func (p *parser) filled(read *pattern, start int) *pattern {
	if len(read.parts) == 0 {
		p.fail(start, "these brackets hold no pattern")
	}
	return read
}

// head reads the type of a node.
func (p *parser) head(opened int) *pattern {
	start := p.skip()
	name := p.word()
	switch supertype := p.language.Supertypes[name]; {
	case name == "":
		p.closes(")", opened)
		p.fail(start, "expected a type of node")
	case name == "_":
		return &pattern{named: true}
	case name == "MISSING" && p.sees(`"`):
		return &pattern{missing: true, symbol: p.token()}
	case name == "MISSING" && p.sees(")"):
		return &pattern{missing: true}
	case name == "MISSING":
		return &pattern{missing: true, symbol: p.nextType()}
	case supertype != 0 && p.takes("/"):
		return &pattern{supertype: supertype, symbol: p.nextType()}
	case supertype != 0:
		return &pattern{supertype: supertype}
	}
	return &pattern{symbol: p.nodeType(name, start)}
}

// parts reads children or siblings, up to the parenthesis that closes the one at opened.
func (p *parser) parts(read *pattern, opened int) *pattern {
	anchored := false
	for !p.closes(")", opened) {
		switch {
		case p.takesPredicate():
		case p.takes("."):
			anchored = true
		case read.form == node && p.takes("!"):
			start := p.skip()
			read.lacks = append(read.lacks, p.role(p.word(), start))
		default:
			part := p.pattern()
			part.anchored, anchored = anchored, false
			read.parts = append(read.parts, part)
		}
	}
	read.closed = anchored
	return read
}

func (p *parser) nextType() syntax.Symbol {
	start := p.skip()
	return p.nodeType(p.word(), start)
}

func (p *parser) nodeType(name string, offset int) syntax.Symbol {
	return find(&p.scanner, p.language.Nodes, name, offset, p.language.Name+" has no type of node %q")
}

func (p *parser) token() syntax.Symbol {
	start := p.skip()
	return find(&p.scanner, p.language.Tokens, p.quoted(), start, p.language.Name+" has no keyword or operator %q; to match a name, capture it and use #eq?")
}

func (p *parser) role(name string, offset int) syntax.Role {
	return find(&p.scanner, p.language.Roles, name, offset, p.language.Name+" has no field %q")
}

func (p *parser) declare(name string, offset int) capture {
	if name == "" || p.at != offset+len("@")+len(name) {
		p.fail(offset, "a name must follow @")
	}
	i := slices.Index(p.query.names[1:], name) + 1
	if i == 0 {
		i, p.query.names = len(p.query.names), append(p.query.names, name)
	}
	p.declared[name] = capture(i)
	return capture(i)
}

// checkNestings refuses a child that its parent never has, which would silently match nothing.
func (p *parser) checkNestings() {
	var nestings []syntax.Nesting
	var offsets []int
	var visit func(*pattern)
	visit = func(parent *pattern) {
		for _, child := range parent.parts {
			if n, ok := p.nesting(parent, child); ok && !slices.Contains(nestings, n) {
				nestings, offsets = append(nestings, n), append(offsets, child.offset)
			}
			visit(child)
		}
	}
	for _, r := range p.query.rules {
		visit(r.pattern)
	}
	if len(nestings) == 0 {
		return
	}
	if i := p.language.Impossible(nestings); i >= 0 {
		n, child := nestings[i], "child"
		if n.Child != 0 {
			child = "child (" + p.language.SymbolName(n.Child) + ")"
		}
		if n.Role != 0 {
			child += " in the field " + p.language.RoleName(n.Role)
		}
		p.fail(offsets[i], "in %s, (%s) never has a %s", p.language.Name, p.language.SymbolName(n.Parent), child)
	}
}

// nesting returns what the grammar can judge of a child.
func (p *parser) nesting(parent, child *pattern) (syntax.Nesting, bool) {
	if parent.symbol == 0 || parent.symbol == syntax.ErrorSymbol || child.form != node || child.missing {
		return syntax.Nesting{}, false
	}
	n := syntax.Nesting{Parent: parent.symbol, Role: child.role}
	if child.symbol != 0 {
		name := p.language.SymbolName(child.symbol)
		if child.symbol == syntax.ErrorSymbol || strings.HasSuffix(name, "comment") || name == "line_continuation" {
			return n, false // these may stand anywhere
		}
		if p.language.Nodes[name] == child.symbol {
			n.Child = child.symbol
		}
	}
	return n, p.language.Nodes[p.language.SymbolName(parent.symbol)] == parent.symbol
}
