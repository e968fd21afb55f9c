package impact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/shape"
)

// judge returns how surely a value now fails where it did not, and the alternatives that do. The score may be zero.
func judge(v value, was, is func(shape.Shape) shape.Verdict) (score Score, failing shape.Any, worst shape.Verdict) {
	var failedBefore shape.Any
	for _, s := range v.was {
		if was(s) >= shape.Risky {
			failedBefore = append(failedBefore, s)
		}
	}
	if len(failedBefore) > 0 && len(failedBefore.Without(shape.Nothing)) == len(v.was.Without(shape.Nothing)) {
		return 0, nil, 0
	}
	for _, s := range v.now.Since(v.was) {
		if verdict := is(s); verdict >= shape.Risky && !failedBefore.Has(s.Kind) {
			failing, worst = append(failing, s), max(worst, verdict)
		}
	}
	values := v.now.Without(shape.Nothing)
	switch {
	case len(failing) == 0:
		return 0, nil, 0
	case worst == shape.Risky, slices.ContainsFunc(values, func(s shape.Shape) bool { return is(s) != shape.Fails }),
		len(values) > 0 && len(failing.Without(shape.Nothing)) == 0,
		!v.was.Known() && !v.was.Has(shape.Awaitable) && failing.Has(shape.Object):
		return Medium, failing, worst
	}
	return v.ceiling, failing, worst
}

// checkUse reports whether it has found a use to fail.
func (t *trace) checkUse(file *graph.File, from facts.ExprID, to shape.Destination, v value) bool {
	f, use, was, in := file.Facts, to.Use, t.was(file.Source), t.is(file.Source)
	if f.Exprs[from].Kind == facts.Name && use.Op&(shape.Index|shape.Member|shape.Seek) != 0 && v.now.Has(shape.Mapping) {
		if keys, known := in.Stored(file.Source, from); !known || slices.Contains(keys, use.Key) {
			return true // it may have been given that key since
		}
	}
	score, failing, worst := judge(v, func(s shape.Shape) shape.Verdict { return was.Allows(s, use) }, func(s shape.Shape) shape.Verdict { return in.Allows(s, use) })
	if score == 0 {
		t.checkRepeated(file, from, to, v)
		return false
	}
	site := &f.Exprs[to.Site]
	switch {
	case in.Probed(file.Source, from, failing[0], use),
		use.Op == shape.Compute && use.Peer == nil && v.was.Has(shape.List) && failing.Has(shape.Iterator), // what took a list there takes any items
		site.Kind == facts.Index && slices.ContainsFunc(t.Findings, func(found *Finding) bool { return found.File == file && found.Site == facts.ExprID(site.A) }):
		return true
	}
	if worst == shape.Risky && (!t.stood(file, to.Site) && (in.Promises || use.Op != shape.Discard) || v.ceiling != Hard && (v.altered || use.Op == shape.Test) || use.Op == shape.Test && v.hops > 0) {
		return false // it may be meant so
	}
	if isLenient(file.Source) || isLenient(t.origin.Subject().Source) {
		if use.Op&(shape.Iterate|shape.Call) == 0 && site.Flags&facts.Called == 0 && !failing.Has(shape.Nothing) {
			score = Medium // it only gives undefined
		}
	}
	v.now = failing
	t.reportValue(file, to.Site, score, codeOf(failing, use), v, describeMisuse(failing[0], use, worst, in.Promises))
	return !failing.Has(shape.Nothing)
}

func isLenient(source *graph.Source) bool { return source.Facts.Dialect&facts.Lenient != 0 }

// checkRepeated reports a second loop over what can now be run through only once.
func (t *trace) checkRepeated(file *graph.File, from facts.ExprID, to shape.Destination, v value) {
	f := file.Facts
	if to.Use.Op != shape.Iterate || to.Use.Key != "" || f.Exprs[from].Kind != facts.Name || !v.now.Has(shape.Iterator) || v.was.Has(shape.Iterator) || t.is(file.Source).Pointers {
		return
	}
	def := stop{file: file, id: f.Exprs[from].B}
	first, again := t.iterated[def]
	if !again {
		t.iterated[def] = from
		return
	}
	for stmt := f.StmtOf(from); stmt > 0 && first < from; stmt = f.Stmts[stmt].Parent {
		if s := f.Stmts[stmt]; s.Parent == f.Stmts[f.StmtOf(first)].Parent && s.Clause < facts.Alternative {
			t.reportValue(file, from, Medium, "exhausted-iterator", v, fmt.Sprintf(", which line %d has already used up", file.Line(first)))
			return
		}
	}
}

// checkType reports whether a value no longer fits where a type is declared for it.
func (t *trace) checkType(file *graph.File, to shape.Destination, v value, what string) bool {
	in := t.is(file.Source)
	if to.Type == nil || in.Pointers && v.now.Has(shape.Tuple) { // several results are spread over the parameters
		return false
	}
	v.was = t.inPresent(v.was) // as the type is
	fits := func(s shape.Shape) shape.Verdict { return in.Fits(s, to.Type) }
	score, failing, worst := judge(v, fits, fits)
	if score == 0 && in.Compiled && v.now.IsLazy() && !to.Type.Known() && !to.Type.IsLazy() && to.Way != shape.Returned {
		t.warnOfPassing(file, to.Site, v, "it is passed on as it is")
	}
	if score == 0 || worst == shape.Risky && !t.stood(file, to.Site) {
		return false
	}
	if !in.Compiled || isLenient(file.Source) || isLenient(t.origin.Subject().Source) || failing.Has(shape.Nothing) && len(v.now) > 1 {
		score = Medium
	}
	v.now = failing
	t.reportValue(file, to.Site, score, "mismatched-type", v, fmt.Sprintf(", and %s where %s is declared", what, to.Type))
	return true
}

// warnOfPassing reports an unedited site that hands on what is now another sort of thing.
func (t *trace) warnOfPassing(file *graph.File, site facts.ExprID, v value, what string) {
	if v.hops == 0 && !t.origin.made.Exists() && v.now.Transforms(v.was) && t.stood(file, site) {
		v.now = v.now.Since(v.was)
		t.reportValue(file, site, Medium, "passed-on", v, ", and "+what)
	}
}

func (t *trace) reportValue(file *graph.File, site facts.ExprID, score Score, code string, v value, rest string) {
	message := t.origin.summary()
	switch now := v.now.String(); {
	case !v.altered || strings.HasSuffix(message, now):
	case strings.HasSuffix(message, otherContents):
		message = strings.TrimSuffix(message, otherContents) + " that holds " + now
	default:
		message += ", so this is now " + now
	}
	finding := t.report(file, visible(file.Facts, site), score, code, message+rest, t.origin.Change)
	finding.Steps, finding.entry = v.steps, v.entry
}

// visible returns an expression that has a name to underline: a site itself, or its operand.
func visible(f *facts.File, site facts.ExprID) facts.ExprID {
	for id := site; id != 0; id = f.Exprs[id].Operand() {
		if x := &f.Exprs[id]; f.NameOf(id) != 0 && x.Kind != facts.Index {
			return id
		} else if x.Kind < facts.Index || x.Kind > facts.Unpack {
			break
		}
	}
	return site
}

func codeOf(failing shape.Any, use shape.Use) string {
	switch s := failing[0]; {
	case s.Kind == shape.Nothing:
		return "may-be-nothing"
	case s.Kind == shape.Awaitable:
		return "missing-await"
	case s.Kind == shape.Tuple && use.Key != "" && use.Op != shape.Member:
		return "tuple-length"
	case s.Kind == shape.Mapping && use.Key != "" && s.Closed:
		return "missing-key"
	}
	return "unsupported-use"
}

var inabilities = map[shape.Op]string{
	shape.Index: "cannot be indexed", shape.Slice: "cannot be sliced", shape.Store: "cannot be written to", shape.Call: "cannot be called",
	shape.Iterate: "cannot be iterated", shape.IterateAsync: "cannot be iterated asynchronously", shape.Advance: "is no iterator",
	shape.Await: "cannot be awaited", shape.Enter: "is no context manager", shape.Measure: "has no length", shape.Search: "cannot be searched",
	shape.EnterAsync: "is no asynchronous context manager", shape.Reverse: "cannot be reversed", shape.Add | shape.Iterate: "cannot be added",
	shape.Add: "cannot be added", shape.Compute: "takes no part in arithmetic or ordering", shape.Repeat: "cannot be multiplied",
	shape.Compare: "never equals this", shape.Test: "is no condition", shape.Format: "does not print as its value", shape.Serialise: "cannot be written as JSON",
	shape.Spread: "has no keys to spread", shape.Discard: "does not run unless it is used",
}

func describeMisuse(s shape.Shape, use shape.Use, verdict shape.Verdict, eager bool) string {
	what := inabilities[use.Op]
	switch keyed := use.Op&(shape.Index|shape.Seek) != 0 && use.Key != ""; {
	case s.Kind == shape.Plain && use.Op == shape.Call:
		return ", and its value is called"
	case s.Kind == shape.Plain && verdict == shape.Risky:
		return ", which may no longer be awaitable"
	case s.Kind == shape.Mapping && (keyed || use.Op == shape.Member && eager):
		return fmt.Sprintf(", and this reads %q", use.Key)
	case use.Op == shape.Member:
		what = fmt.Sprintf("has no %q", use.Key)
	case s.Kind == shape.Context && use.Op == shape.Enter:
		what = "must be entered asynchronously"
	case s.Kind == shape.Iterator && use.Op == shape.Iterate:
		what = "gives a loop only one value at a time"
	case s.Kind == shape.Tuple && use.Count > 0:
		what = fmt.Sprintf("is unpacked into %d", use.Count)
	case s.Kind == shape.Tuple && use.Key != "":
		what = "has no item " + use.Key
	case use.Op == shape.Test && verdict == shape.Risky:
		what = "is always true"
	case use.Op == shape.Discard && eager && s.Kind == shape.Awaitable:
		what = "nothing waits for"
	case use.Op == shape.Add && verdict == shape.Risky:
		what = inabilities[shape.Format]
	}
	if s.Kind == shape.Awaitable && use.Op != shape.Discard {
		what += " until it is awaited"
	}
	return ", which " + what
}

// stood reports whether the baseline had the statement of a site, word for word, in the same declaration.
func (c *comparison) stood(file *graph.File, site facts.ExprID) bool {
	old := c.before.File(file.Path)
	if old == nil || old.Hash == file.Hash {
		return old != nil
	}
	stmt := file.Facts.StmtOf(site)
	owner := file.Keys[file.Facts.Stmts[stmt].Owner]
	words := func(f *facts.File, id facts.StmtID) []facts.Expr {
		first, end := f.ExprsOf(id)
		return f.Exprs[first:end]
	}
	for id, s := range old.Facts.Stmts {
		if old.Keys[s.Owner] == owner && sameWords(old.Facts, file.Facts, words(old.Facts, facts.StmtID(id)), words(file.Facts, stmt)) {
			return true
		}
	}
	return false
}
