package query

import (
	"bytes"
	"cmp"
	"regexp"
	regexpsyntax "regexp/syntax"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/syntax"
)

// predicate is a condition on the nodes of a capture.
type predicate struct {
	name      string
	offset    int
	arguments []argument

	subject capture
	test    test
	// It holds if all of the nodes pass, or with some set if one does.
	negated, some bool
}

type argument struct {
	text     string
	offset   int
	captured bool
}

type test func(*search, syntax.Node) bool

// tests makes each kind of test from the arguments after the first, of which there is at least one.
var tests = map[string]func(*parser, []argument) test{
	"eq?":             func(p *parser, with []argument) test { return p.equalsOneOf([]argument{p.only(with)}) },
	"any-of?":         (*parser).equalsOneOf,
	"match?":          (*parser).matches,
	"mentions?":       (*parser).mentions,
	"has-parent?":     (*parser).hasParent,
	"has-ancestor?":   (*parser).hasAncestor,
	"has-descendant?": (*parser).hasDescendant,
}

type spelling struct {
	test          string
	negated, some bool
}

var spellings = func() map[string]spelling {
	all := map[string]spelling{}
	for name := range tests {
		all[name], all["not-"+name] = spelling{name, false, false}, spelling{name, true, false}
	}
	for _, name := range []string{"eq?", "match?"} {
		all["any-"+name], all["any-not-"+name] = spelling{name, false, true}, spelling{name, true, true}
	}
	return all
}()

// takesPredicate reads a predicate, if one is next.
func (p *parser) takesPredicate() bool {
	opened := p.skip()
	if !p.takes("(") || !p.takes("#") {
		p.at = opened
		return false
	}
	read := &predicate{offset: p.skip()}
	read.name = p.word()
	for !p.closes(")", opened) {
		a := argument{offset: p.skip()}
		if p.sees(`"`) {
			a.text = p.quoted()
		} else {
			a.captured = p.takes("@")
			if a.text = p.word(); a.text == "" {
				p.fail(a.offset, "expected a capture, a string or )")
			}
		}
		read.arguments = append(read.arguments, a)
	}
	if !strings.HasSuffix(read.name, "!") { // a directive, which only an editor has use for
		p.rule.predicates = append(p.rule.predicates, read)
	}
	return true
}

// bind completes a predicate, once all captures of its rule are known.
func (p *parser) bind(read *predicate) {
	s := find(&p.scanner, spellings, read.name, read.offset, "there is no predicate #%s")
	if len(read.arguments) < 2 || !read.arguments[0].captured {
		p.fail(read.offset, "#%s takes a capture, and then what to compare it with", read.name)
	}
	read.subject, read.negated, read.some = p.captureOf(read.arguments[0]), s.negated, s.some
	read.test = tests[s.test](p, read.arguments[1:])
}

func (p *parser) captureOf(a argument) capture {
	return find(&p.scanner, p.declared, a.text, a.offset, "this pattern has no capture @%s")
}

func (p *parser) only(arguments []argument) argument {
	if len(arguments) > 1 {
		p.fail(arguments[1].offset, "this argument is one too many")
	}
	return arguments[0]
}

func (p *predicate) holds(s *search) bool {
	s.spend(len(s.taken))
	for _, t := range s.taken {
		if t.capture == p.subject && (p.test(s, t.node) != p.negated) == p.some {
			return p.some
		}
	}
	return !p.some
}

// equalsOneOf compares with strings, and with the text of other captures.
func (p *parser) equalsOneOf(arguments []argument) test {
	texts := map[string]bool{}
	var others []capture
	for _, a := range arguments {
		if a.captured {
			others = append(others, p.captureOf(a))
		} else {
			texts[a.text] = true
		}
	}
	return func(s *search, n syntax.Node) bool {
		text := s.tree.TextOf(n)
		return s.spend(1+len(text)/bytesPerStep) && (texts[string(text)] || len(others) > 0 && slices.ContainsFunc(s.taken, func(t taken) bool {
			return s.spend(len(others)+len(text)/bytesPerStep) && slices.Contains(others, t.capture) && bytes.Equal(text, s.tree.TextOf(t.node))
		}))
	}
}

// maxInstructions bounds the size of a compiled regular expression, which counted repeats multiply.
const maxInstructions = 2000

func (p *parser) matches(arguments []argument) test {
	a := p.only(arguments)
	if a.captured {
		p.fail(a.offset, "expected a regular expression in quotes")
	}
	parsed, err := regexpsyntax.Parse(a.text, regexpsyntax.Perl)
	if err != nil {
		p.fail(a.offset, "%s", printable(err.Error()))
	}
	program, err := regexpsyntax.Compile(parsed.Simplify())
	if err != nil || len(program.Inst) > maxInstructions {
		p.fail(a.offset, "this regular expression is too large")
	}
	expression, size := regexp.MustCompile(a.text), len(program.Inst)
	return func(s *search, n syntax.Node) bool {
		// It cannot be stopped once begun, so it is paid for first.
		text := s.tree.TextOf(n)
		return s.spend(1+len(text)*size/bytesPerStep) && expression.Match(text)
	}
}

// mentions looks for a token within a node. The text of a string is none.
func (p *parser) mentions(arguments []argument) test {
	equals, quoted := p.equalsOneOf(arguments), cmp.Or(p.language.Nodes["string_content"], p.language.Nodes["string_fragment"])
	return func(s *search, n syntax.Node) bool {
		for d := n; d < s.nodes[n].After && s.spend(1); d++ {
			if s.nodes[d].After == d+1 && s.nodes[d].Symbol != quoted && equals(s, d) {
				return true
			}
		}
		return false
	}
}

func (p *parser) isOneOf(arguments []argument) test {
	types := map[syntax.Symbol]bool{}
	for _, a := range arguments {
		if a.captured {
			p.fail(a.offset, "expected a type of node")
		}
		types[p.nodeType(a.text, a.offset)] = true
	}
	return func(s *search, n syntax.Node) bool { return n != syntax.None && types[s.nodes[n].Symbol] }
}

func (p *parser) hasParent(arguments []argument) test {
	is := p.isOneOf(arguments)
	return func(s *search, n syntax.Node) bool { return is(s, s.nodes[n].Parent) }
}

func (p *parser) hasAncestor(arguments []argument) test {
	is := p.isOneOf(arguments)
	return func(s *search, n syntax.Node) bool {
		for n != syntax.None && s.spend(1) {
			if n = s.nodes[n].Parent; is(s, n) {
				return true
			}
		}
		return false
	}
}

func (p *parser) hasDescendant(arguments []argument) test {
	is := p.isOneOf(arguments)
	return func(s *search, n syntax.Node) bool {
		for d := n + 1; d < s.nodes[n].After && s.spend(1); d++ {
			if is(s, d) {
				return true
			}
		}
		return false
	}
}
