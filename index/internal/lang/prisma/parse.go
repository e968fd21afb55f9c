package prisma

import (
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
)

// block is a model, a view, a type, an enum, a generator or a datasource.
type block struct {
	keyword, name token
	span, header  facts.Span
	lines         []line
}

// line is a field, a value of an enum, a setting, or an attribute of its block, which has no name.
type line struct {
	name           token
	span           facts.Span
	value          term // a field's type, or what a setting is
	list, optional bool
	attributes     []term

	typeSum, attributesSum uint64
}

// term is a constant, a name, a list or a call.
type term struct {
	token
	label string
	parts []term // the items of a list, or the arguments of a call
}

func (t term) isList() bool { return t.kind == mark }

func (t term) unquoted() string { return strings.TrimSuffix(strings.TrimPrefix(t.text, `"`), `"`) }

// argument returns the one with a label. The first may go without if it is the main one.
func (t term) argument(label string, main bool) term {
	for i, part := range t.parts {
		if part.label == label || main && i == 0 && part.label == "" {
			return part
		}
	}
	return term{}
}

const (
	maxErrors = 100
	maxDepth  = 32
)

type parser struct {
	tokens []token
	at     int
	failed bool // on this line
	errors []facts.Span
}

// parse leaves out each line that has an error.
func parse(source string) (blocks []block, errors []facts.Span) {
	p := parser{tokens: scan(source)}
	for p.skipLines(); p.peek().kind != end; p.skipLines() {
		if p.atBlock() {
			blocks = append(blocks, p.block())
		} else {
			p.fail()
			p.finishLine()
		}
	}
	return blocks, p.errors
}

func (p *parser) peek() token { return p.tokens[p.at] }

func (p *parser) last() token { return p.tokens[p.at-1] }

func (p *parser) take() token {
	t := p.peek()
	p.at = min(p.at+1, len(p.tokens)-1)
	return t
}

func (p *parser) accept(text string) bool {
	found := p.peek().text == text
	if found {
		p.take()
	}
	return found
}

func (p *parser) fail() {
	if !p.failed && len(p.errors) < maxErrors {
		p.errors = append(p.errors, p.peek().Span)
	}
	p.failed = true
}

func (p *parser) skipLines() {
	for p.peek().kind == newline {
		p.take()
	}
}

// finishLine reports whether the line was sound, and skips its rest if not.
func (p *parser) finishLine() bool {
	if p.peek().kind > newline && p.peek().text != "}" {
		p.fail()
	}
	sound := !p.failed
	for p.failed && p.peek().kind > newline {
		p.take()
	}
	p.failed = false
	return sound
}

func (p *parser) atBlock() bool {
	switch next := p.tokens[p.at:]; next[0].text {
	case "model", "view", "type", "enum", "generator", "datasource":
		return next[1].kind == word && next[2].text == "{"
	}
	return false
}

func (p *parser) block() (b block) {
	b.keyword, b.name = p.take(), p.take()
	b.header = facts.Span{Start: b.keyword.Start, End: p.take().End}
	for p.skipLines(); !p.accept("}"); p.skipLines() {
		if p.peek().kind == end || p.atBlock() {
			p.fail()
			p.failed = false
			break
		}
		if l := p.line(b.keyword.text); p.finishLine() {
			b.lines = append(b.lines, l)
		}
	}
	b.span = facts.Span{Start: b.header.Start, End: p.last().End}
	return b
}

func (p *parser) line(keyword string) (l line) {
	l.span.Start = p.peek().Start
	if p.peek().kind == word {
		l.name = p.take()
	}
	from := p.at
	switch {
	case l.name.kind != word:
		if p.peek().text != "@@" {
			p.fail()
		}
	case keyword == "generator", keyword == "datasource":
		if !p.accept("=") {
			p.fail()
		}
		l.value = p.term(0)
	case keyword != "enum":
		if p.peek().kind != word {
			p.fail()
		}
		l.value, l.list, l.optional = p.term(0), p.accept("[]"), p.accept("?")
	}
	l.typeSum, from = p.sum(from), p.at
	for !p.failed && (p.accept("@") || l.name.kind != word && p.accept("@@")) {
		if p.peek().kind != word {
			p.fail()
		}
		l.attributes = append(l.attributes, p.term(0))
	}
	l.attributesSum, l.span.End = p.sum(from), p.last().End
	return l
}

func (p *parser) term(depth int) (t term) {
	switch t.token = p.peek(); {
	case p.failed:
	case depth > maxDepth:
		p.fail()
	case t.kind == quoted, t.kind == number, t.text == "[]":
		p.take()
	case p.accept("["):
		t.parts = p.terms("]", depth)
	case t.kind == word:
		for p.take(); p.peek().text == "." && p.tokens[p.at+1].kind == word; {
			t.text += p.take().text + p.take().text
		}
		if p.accept("(") {
			t.parts = p.terms(")", depth)
		}
	default:
		p.fail()
	}
	return t
}

func (p *parser) terms(closer string, depth int) (parts []term) {
	for !p.failed && !p.accept(closer) {
		var label string
		if p.peek().kind == word && p.tokens[p.at+1].text == ":" {
			label = p.take().text
			p.take()
		}
		part := p.term(depth + 1)
		part.label = label
		if parts = append(parts, part); !p.accept(",") && p.peek().text != closer {
			p.fail()
		}
	}
	return parts
}

// sum is a fingerprint of the tokens that were taken since one.
func (p *parser) sum(from int) (sum uint64) {
	for _, t := range p.tokens[from:p.at] {
		sum = fingerprint.Mix(sum, fingerprint.String(t.text))
	}
	return sum
}
