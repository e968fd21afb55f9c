package python

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// annotation walks an expression in which strings stand for types.
func (x *extractor) annotation(n syntax.Node) facts.ExprID {
	if x.Tree.Kind(x.unwrap(n)) == kConstrainedType { // "a: b: c"
		x.ReportError(x.Span(n))
	}
	outer := x.inType
	x.inType = true
	id := x.expr(n)
	x.inType = outer
	return id
}

// quotesTypes reports whether a string at some position in form[...] names a type.
func quotesTypes(inType bool, form string, position int) bool {
	switch form {
	case "Literal":
		return false
	case "Annotated":
		return position == 0
	case "Optional", "Union", "List", "Type":
		return true
	}
	return inType
}

// quotedType reads a forward reference. The grammar of types is so small that
// this is cheaper than a second parse.
func (x *extractor) quotedType(content syntax.Node) facts.ExprID {
	exprs, operands := len(x.Exprs), len(x.Operands)
	q := quoted{x: x, text: x.Tree.Source()[:x.Tree.End(content)], at: x.Tree.Start(content)}
	id := q.union()
	if q.peek() == 0 && !q.failed && x.Tree.End(content)-x.Tree.Start(content) <= longestHeader {
		for i := exprs; i < len(x.Exprs); i++ {
			if x.Exprs[i].Kind == facts.Name {
				x.Scopes.Use(facts.ExprID(i))
			}
		}
		return id
	}
	x.Exprs, x.Operands = x.Exprs[:exprs], x.Operands[:operands]
	return x.Leaf(facts.Opaque, content, 0)
}

type quoted struct {
	x      *extractor
	text   []byte
	at     uint32
	failed bool
}

// peek returns the next byte that is not a space, or 0.
func (q *quoted) peek() byte {
	for ; int(q.at) < len(q.text); q.at++ {
		if c := q.text[q.at]; c != ' ' && c != '\n' && c != '\t' {
			return c
		}
	}
	return 0
}

func (q *quoted) accept(c byte) bool {
	if q.failed || q.peek() != c {
		return false
	}
	q.at++
	return true
}

func (q *quoted) union() facts.ExprID {
	id := q.primary()
	for q.accept('|') {
		right := q.primary()
		id = q.x.AddExpr(facts.Expr{Kind: facts.Union, Pos: q.at, A: int32(id), B: int32(right)})
	}
	return id
}

func (q *quoted) primary() facts.ExprID {
	x, mark := q.x, len(q.x.Operands)
	switch {
	case q.accept('['):
		q.items()
		return x.PopExpr(facts.List, q.at, mark)
	case q.accept('.'):
		q.failed = !bytes.HasPrefix(q.text[q.at:], []byte(".."))
		q.at += 2
		return x.AddExpr(facts.Expr{Kind: facts.Ellipsis, Pos: q.at})
	}
	id := q.name(facts.Name, 0)
	for q.accept('.') {
		id = q.name(facts.Member, id)
	}
	if q.accept('[') {
		q.items()
		id = x.index(id, mark)
	}
	return id
}

func (q *quoted) items() {
	for !q.failed && !q.accept(']') {
		q.x.Push(q.union())
		q.accept(',')
	}
}

func (q *quoted) name(kind facts.ExprKind, object facts.ExprID) facts.ExprID {
	q.peek()
	start := q.at
	for int(q.at) < len(q.text) && isNameByte(q.text[q.at]) {
		q.at++
	}
	name := q.text[start:q.at]
	q.failed = q.failed || len(name) == 0
	if string(name) == "None" {
		return q.x.AddExpr(facts.Expr{Kind: facts.Nothing, Pos: start})
	}
	return q.x.AddExpr(facts.Expr{Kind: kind, Pos: start, A: int32(q.x.Intern(norm.NFKC.Bytes(name))), B: int32(object)})
}

func isNameByte(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
}
