package sql

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/internal/graph"
)

var (
	prefixes  = lang.Words("not case when distinct all binary both leading trailing")
	infixes   = lang.Words("and or xor in is like ilike between when then else escape regexp rlike glob match against div mod overlaps")
	suffixes  = lang.Words("not end asc desc isnull notnull precision varying")
	constants = lang.Words(`null true false default current_date current_time current_timestamp current_user localtime
		localtimestamp sysdate`)
	units = lang.Words("microsecond second minute hour day week month quarter year")
	// The first argument of these is a unit of time.
	unitFunctions = lang.Words("extract dateadd datediff datepart datename timestampadd timestampdiff")
)

func (p *parser) list() {
	for more := true; more; more = p.accept(",") {
		p.expression()
	}
}

// expression reads operands and operators in turn. Precedence does not bear on what a name means.
func (p *parser) expression() {
	for p.operand(); p.operator(); {
		p.operand()
	}
}

func isOperator(t token) bool { return t.kind == symbol && !strings.Contains("(),;", t.key) }

func (p *parser) operand() {
	for t := p.peek(0); prefixes[t.key] || isOperator(t) && t.key != "*"; t = p.peek(0) {
		p.at++
	}
	switch t, after := p.peek(0), p.peek(1); {
	case p.accept("("):
		p.brackets()
	case t.kind == literal, t.key == "*", constants[t.key] && after.key != "(":
		p.at++
	case t.key == "interval" && (after.kind == literal || after.kind == hole):
		if p.at += 2; units[strings.TrimSuffix(p.peek(0).key, "s")] {
			p.at++
		}
	case t.isName() && after.kind == literal: // DATE '2000-01-01'
		p.at += 2
	case after.key == "(" && (t.key == "left" || t.key == "right" || t.key == "values"):
		p.at += 2
		p.brackets()
	default:
		p.nameOrCall()
	}
}

func (p *parser) nameOrCall() {
	before := p.peek(-1).key
	path := p.path()
	switch {
	case len(path) == 0:
	case p.accept("("):
		if unitFunctions[path[0].key] && (units[p.peek(0).key] || path[0].key == "extract") {
			p.at++
		}
		p.brackets()
	case len(path) == 1 && path[0].maybeString && p.mayBeValue(before):
	case len(path) > 1 || !slices.Contains(p.hidden, strings.ToLower(path[0].text)):
		p.refer(path, p.scope, graph.Reads)
	}
}

// mayBeValue reports whether a string is likelier than a column after a token.
func (p *parser) mayBeValue(before string) bool {
	if before == "," || before == "(" {
		i := p.at - 2
		for i > 0 && (p.tokens[i].key == "," || p.tokens[i].maybeString) {
			i--
		}
		return i > 0 && p.tokens[i].key == "(" && p.tokens[i-1].key == "in"
	}
	return before == "=" || before == ">" || before == "like" || before == "then" || before == "else"
}

func (p *parser) refer(path []token, s *scope, access graph.EdgeKind) {
	r := reference{token: path[len(path)-1], scope: s, access: access}
	if len(path) > 1 {
		r.qualifier = path[len(path)-2].text
	}
	if (r.kind == word || r.kind == quoted) && (len(path) == 1 || r.qualifier != "") {
		p.references = append(p.references, r)
	}
}

// operator reads what follows an operand, and reports whether another must come.
func (p *parser) operator() bool {
	for {
		switch t, after := p.peek(0), p.peek(1); {
		case t.kind == literal && p.peek(-1).kind == literal, t.kind == hole, t.key == "]", suffixes[t.key]:
			p.at++
		case p.accept("::", "collate", "nulls"):
			p.next()
			p.skipBrackets()
			_ = p.acceptAll("with", "time", "zone") || p.acceptAll("without", "time", "zone")
		case p.acceptAll("over", "("), p.acceptAll("filter", "("), p.acceptAll("within", "group", "("):
			p.brackets()
		case p.accept("over"):
			p.next()
		case p.acceptAll("is", "distinct", "from"), p.acceptAll("is", "not", "distinct", "from"),
			p.acceptAll("at", "time", "zone"), p.acceptAll("similar", "to"):
			return true
		case isOperator(t), infixes[t.key]:
			p.at++
			return true
		default:
			// A hole may have ended with an operator or a comma.
			return p.peek(-1).kind == hole && t.isName() && isOperator(after)
		}
	}
}

// brackets reads the rest of a subquery, a list, the arguments of a function or a window.
func (p *parser) brackets() {
	defer p.descend()()
	if key := p.peek(0).key; key == "select" || key == "with" {
		p.statement()
	}
	for p.peek(0).kind != end && !p.accept(")") {
		p.acceptAll("partition", "by")
		p.expression()
		switch t := p.peek(0); {
		case t.key == ")", p.accept(",", "from", "for", "where", "separator"), p.acceptAll("order", "by"):
		case t.kind == word: // a type, or the frame of a window
			p.skipRest()
		case t.kind != end:
			p.failed = true
		}
	}
}
