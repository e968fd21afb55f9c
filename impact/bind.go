package impact

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// call is a call with its callee, both of one snapshot.
type call struct {
	graph.Use
	callee graph.Symbol
}

func (c call) args() []int32 {
	site := &c.File.Facts.Exprs[c.Site]
	switch {
	case site.Kind != facts.Call:
		return []int32{0} // what a decorator decorates
	case c.Flags&graph.Partial != 0:
		return c.File.Facts.Parts(site)[1:]
	}
	return c.File.Facts.Parts(site)
}

func (c call) name() string { return c.File.Facts.Name(c.File.Facts.NameOf(c.Site)) }

// shownName is the callee as the reader would call it.
func (c call) shownName() string {
	if c.Flags&graph.Implicit != 0 || c.callee.Decl().Kind == facts.Method {
		return c.callee.QualifiedName()
	}
	return c.callee.Name()
}

// params returns the parameters that the arguments are for.
func (c call) params() []facts.Param {
	params := c.callee.Params()
	if c.Flags&graph.Bound != 0 && len(params) > 0 && params[0].Positional() {
		return params[1:]
	}
	return params
}

func (c call) paramName(p facts.Param) string { return c.callee.Source.Facts.Name(p.Name) }

func (c call) positional() (names []string) {
	for _, p := range c.params() {
		if p.Positional() {
			names = append(names, c.paramName(p))
		}
	}
	return names
}

// leadingArguments counts the arguments whose position is known.
func (c call) leadingArguments() int {
	for i, id := range c.args() {
		if kind := c.File.Facts.Exprs[id].Kind; kind == facts.Keyword || kind == facts.Spread || kind == facts.SpreadKeywords {
			return i
		}
	}
	return len(c.args())
}

// fault is why arguments do not fit parameters.
type fault struct {
	code  string
	names []string
	given int
}

const (
	missingArgument   = "missing-argument"
	unknownArgument   = "unknown-argument"
	tooManyArguments  = "too-many-arguments"
	repeatedArgument  = "repeated-argument"
	positionalKeyword = "positional-only-argument"
	misplacedSpread   = "misplaced-spread"
	resultCount       = "result-count"
	missingReceiver   = "missing-receiver"
)

// bind fits the arguments to any signature that callers see, and otherwise gives the fault of the first.
func (c call) bind() (first fault, fails bool) {
	for i, id := range c.callee.Source.Facts.List(c.callee.Decl().Overloads) {
		fault, unfit := call{c.Use, c.callee.Source.Symbol(facts.DeclID(id))}.bindSignature()
		if !unfit {
			return fault, false
		} else if i == 0 {
			first, fails = fault, true
		}
	}
	if fails {
		return first, true
	}
	return c.bindSignature()
}

// bindSignature takes a spread to hold whatever is needed.
func (c call) bindSignature() (fault, bool) {
	f, params := c.File.Facts, c.params()
	has := func(kind facts.ParamKind) bool {
		return slices.ContainsFunc(params, func(p facts.Param) bool { return p.Kind == kind })
	}
	if c.Flags&graph.Bound != 0 && len(params) == len(c.callee.Params()) && !has(facts.Rest) {
		return fault{code: missingReceiver}, true
	}
	var room [16]string
	keywords, given, spread, spreadKeywords := room[:0], 0, false, false
	for _, id := range c.args() {
		switch x := &f.Exprs[id]; x.Kind {
		case facts.Keyword:
			keywords = append(keywords, f.Name(facts.NameID(x.A)))
		case facts.Spread:
			spread = true
		case facts.SpreadKeywords:
			spreadKeywords = true
		default:
			given++
		}
	}
	given = max(given, int(c.Arguments))

	for _, keyword := range keywords {
		i := slices.IndexFunc(params, func(p facts.Param) bool { return c.paramName(p) == keyword })
		switch {
		case i >= 0 && params[i].Kind == facts.Ordinary && i < given:
			return fault{code: repeatedArgument, names: []string{keyword}}, true
		case i >= 0 && params[i].Keyword(), has(facts.RestKeywords):
		case i >= 0 && params[i].Kind == facts.PositionalOnly:
			return fault{code: positionalKeyword, names: []string{keyword}}, true
		default:
			return fault{code: unknownArgument, names: []string{keyword}}, true
		}
	}
	if spread && f.Dialect&facts.Variadic != 0 {
		if !has(facts.Rest) || given != len(params)-1 {
			return fault{code: misplacedSpread, given: given}, true
		}
	}
	if given > 0 && (given > len(params) || !params[given-1].Positional()) && !has(facts.Rest) && !c.lenient() {
		return fault{code: tooManyArguments, given: given}, true
	}
	var lacking []string
	for i, p := range params {
		byPosition := p.Positional() && (i < given || spread)
		byName := p.Keyword() && (spreadKeywords || slices.Contains(keywords, c.paramName(p)))
		if p.Required() && !byPosition && !byName {
			lacking = append(lacking, c.paramName(p))
		}
	}
	if len(lacking) > 0 && c.Flags&graph.Partial == 0 {
		return fault{code: missingArgument, names: lacking}, true
	}
	wants, gives := int(f.Exprs[c.Site].Wants), int(c.callee.Decl().Results)-1
	return fault{code: resultCount, given: wants}, wants > 0 && gives >= 0 && wants != gives
}

// lenient reports whether a call runs whatever the number of its arguments.
func (c call) lenient() bool {
	return (c.File.Facts.Dialect|c.callee.Source.Facts.Dialect)&facts.Lenient != 0
}

// describe says what is wrong. Altered tells a callee that changed from a new one.
func (f fault) describe(c call, altered bool) string {
	now, not := "", "not"
	if altered {
		now, not = "now ", "no longer"
	}
	var what string
	switch f.code {
	case missingArgument:
		what = fmt.Sprintf("lacks %s, which %s %srequired", quoted(f.names), isOrAre(len(f.names)), now)
	case unknownArgument:
		what = fmt.Sprintf("passes %s, which is %s a parameter", quoted(f.names), not)
	case tooManyArguments:
		kind := "argument"
		if slices.ContainsFunc(c.params(), facts.Param.Keyword) {
			kind = "positional argument"
		}
		what = fmt.Sprintf("passes %s, but it %stakes %d", words.Count(f.given, kind), now, len(c.positional()))
	case repeatedArgument:
		what = fmt.Sprintf("%sgives %s twice, by position and by name", now, quoted(f.names))
	case positionalKeyword:
		what = fmt.Sprintf("names %s, which is %spositional only", quoted(f.names), now)
	case misplacedSpread:
		what = fmt.Sprintf("spreads a slice after %s, which is %s where its variadic parameter is", words.Count(f.given, "argument"), not)
	case resultCount:
		what = fmt.Sprintf("is used as %s, but it %sreturns %d", words.Count(f.given, "value"), now, c.callee.Decl().Results-1)
	case missingReceiver:
		what = fmt.Sprintf("passes its receiver, for which there is %sno parameter", now)
	}
	return "call to " + c.shownName() + " " + what
}

func isOrAre(count int) string {
	if count > 1 {
		return "are"
	}
	return "is"
}

func quoted(names []string) string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = strconv.Quote(name)
	}
	if last := len(all) - 1; last > 0 {
		return strings.Join(all[:last], ", ") + " and " + all[last]
	}
	return all[0]
}
