// Package query matches tree-sitter's query language against syntax trees.
//
// Invariant: whatever the query and the tree, a search ends within a fixed
// number of steps, and its stack is no deeper than the query is long. That is
// why it does not use tree-sitter's own engine, which cannot be interrupted and
// on some queries does not end.
package query

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/faultline/faultline/internal/syntax"
)

// The limits of a query.
const (
	MaxLength  = 16 << 10
	MaxNesting = 64
)

// Query is a list of patterns for one language. It is safe for concurrent use.
type Query struct {
	rules []*rule
	names []string // of the captures
}

// capture numbers a name.
type capture int32

// outermost is taken, without being written, by the outermost nodes of each pattern.
const outermost capture = 0

// rule is a pattern at the top level, with the predicates written in it.
type rule struct {
	pattern    *pattern
	predicates []*predicate
}

type form uint8

const (
	node     form = iota // its parts are its children
	sequence             // its parts are siblings
	choice
)

type pattern struct {
	form   form
	offset int
	parts  []*pattern

	// What a node must be. The zero values allow any.
	symbol, supertype syntax.Symbol
	role              syntax.Role
	lacks             []syntax.Role
	named, missing    bool

	optional, repeats bool
	// No named sibling may come between an anchored pattern and what precedes
	// it, nor after the last part of a closed one.
	anchored, closed bool

	captures []capture
	// Whether a capture is in it, and in anything after it.
	binds, followed bool
}

// Error is a mistake in a query.
type Error struct {
	Query  string
	Offset int
	Cause  string
	// Progress is how many bytes were read before it was found.
	Progress int
	// Unknown is set for a name that is not among those Known.
	Unknown string
	Known   []string
}

// Error gives the position, the cause, and the line with a mark under the place.
func (e *Error) Error() string {
	const context = 60
	start := strings.LastIndexByte(e.Query[:e.Offset], '\n') + 1
	rest, _, _ := strings.Cut(e.Query[e.Offset:], "\n")
	before, after := []rune(printable(e.Query[start:e.Offset])), []rune(printable(rest))
	column := len(before) + 1
	before, after = before[max(len(before)-context, 0):], after[:min(len(after), context)]
	return fmt.Sprintf("line %d, column %d of the query: %s\n  %s\n  %s^", strings.Count(e.Query[:start], "\n")+1, column, e.Cause,
		strings.TrimRight(string(before)+string(after), " "), strings.Repeat(" ", len(before)))
}

func printable(text string) string {
	return strings.Map(func(r rune) rune { return max(r, ' ') }, strings.ToValidUTF8(text, string(utf8.RuneError)))
}

// Compile reads a query. Its error is an *Error.
func Compile(language *syntax.Language, text string) (q *Query, err error) {
	p := &parser{scanner: scanner{text: strings.TrimPrefix(text, "\ufeff")}, language: language, query: &Query{names: []string{outermost: "_"}}}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *Error:
			q, err = nil, failure
		default:
			panic(failure)
		}
	}()
	if len(p.text) > MaxLength {
		p.fail(MaxLength, "a query may have at most %d bytes", MaxLength)
	}
	p.rules()
	p.checkNestings()
	for _, r := range p.query.rules {
		r.pattern.captureNodes(outermost)
		r.pattern.plan(false)
	}
	return p.query, nil
}

// plan notes where captures are, so that a search need not try other ways that would capture the same.
func (p *pattern) plan(followed bool) {
	p.followed = followed
	for i := len(p.parts) - 1; i >= 0; i-- {
		p.parts[i].plan(followed || p.binds && p.form != choice)
		p.binds = p.binds || p.parts[i].binds
	}
	p.binds = p.binds || len(p.captures) > 0
}

// firstNodes visits the patterns of the nodes that p can begin with.
func (p *pattern) firstNodes(visit func(*pattern)) {
	if p.form == node {
		visit(p)
		return
	}
	for _, part := range p.parts {
		if part.firstNodes(visit); p.form == sequence && !part.optional {
			return
		}
	}
}

// captureNodes gives a capture to all the outermost nodes of p.
func (p *pattern) captureNodes(c capture) {
	if p.form == node {
		p.captures = append(p.captures, c)
		return
	}
	for _, part := range p.parts {
		part.captureNodes(c)
	}
}
