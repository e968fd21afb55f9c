// Package impact compares two snapshots: what changed, which sites now fail,
// and which routes run them.
//
// Invariant: a finding is a site that fails now, did not fail in the baseline,
// and uses something that is changed or new. A hard one is proven against the
// static types.
package impact

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Score says how sure it is that something breaks.
type Score float64

// The scores.
const (
	Hard   Score = 1   // it fails
	Medium Score = 0.5 // it may fail
	Soft   Score = 0.1 // it behaves differently
)

// Report is what the pending change does. It never changes.
type Report struct {
	Before, Now *index.Snapshot
	Changes     []*Change  // by file and position
	Findings    []*Finding // by file and position
	Routes      []Route    // by score, then path
	// Silenced has the findings that a comment leaves out. They count for nothing else.
	Silenced []*Finding
	// Unparsed lists the files that have a new syntax error.
	Unparsed []string
	// Bounded lists the changes whose effects went on past the bounds of the search.
	Bounded []*Change

	// heirs has what was renamed or moved by its former key, and forebears the reverse.
	heirs, forebears map[graph.Key]graph.Symbol
	contracts        atomic.Pointer[[]ContractChange] // once they have been asked for
}

// comparison is the work of one Compare.
type comparison struct {
	Report
	before, now *graph.Graph
	byKey       map[graph.Key]*Change // by the key before, and by the key now
	// differing has the files whose text or links are not the baseline's.
	differing []*graph.File
	// lost and gained have the outermost declarations that only the baseline has, and only the present.
	lost, gained []graph.Symbol
	// dropped has the imports that changed files no longer make. Few are
	// re-exports, so one is a change only once it has a finding.
	dropped []*Change
	// stored has the tables and columns that the baseline's differing files stated.
	stored []graph.Store
	// formers and sortedEdges keep a file of many calls from being searched for each.
	formers     map[callKey]*formerCalls
	sortedEdges map[*graph.File][]graph.Edge
	// was and is give the inspectors of the two snapshots.
	was, is func(*graph.Source) *index.Inspector
	// abandoned reports whether the report is no longer wanted.
	abandoned func() bool
}

// Compare returns the difference from a baseline to the present. It fails only if ctx ends.
func Compare(ctx context.Context, before, now *index.Snapshot) (*Report, error) {
	c := &comparison{Report: Report{Before: before, Now: now}, before: before.Graph(), now: now.Graph(), byKey: map[graph.Key]*Change{}}
	c.formers, c.sortedEdges = map[callKey]*formerCalls{}, map[*graph.File][]graph.Edge{}
	var doneBefore, doneNow func()
	c.was, doneBefore = before.Inspectors()
	c.is, doneNow = now.Inspectors()
	c.abandoned = func() bool { return ctx.Err() != nil }
	for _, step := range []func(){
		c.compareFiles,
		c.recordLostAndGained,
		c.findMissingNames,
		c.findUnboundCalls,
		c.findUnfilledRecords,
		c.findLostColumns,
		c.followChangedValues,
		c.findMistypedArguments,
		c.findUncaughtErrors,
		c.findUnfitConstructions,
		c.findUnimplementedMembers,
		c.findUnmetContracts,
		c.findUnfitOverrides,
		c.findUnhandledMembers,
		c.settleFindings,
		func() { c.Routes = scoreRoutes(c.now, c.Findings, c.Changes) },
		c.compareRoutes,
	} {
		if !c.abandoned() {
			step()
		}
	}
	doneBefore()
	doneNow()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(c.Changes, func(a, b *Change) int { return a.Subject().Compare(b.Subject()) })
	return &c.Report, nil
}

func (c *comparison) compareFiles() {
	for was, is := range graph.Differences(c.before, c.now) {
		switch file := cmp.Or(is, was); {
		case file.IsCode():
			c.compareFile(was, is)
		case file.Kind == graph.Manifest:
			c.compareManifest(was, is)
		}
	}
}

func (c *comparison) compareFile(was, is *graph.File) {
	if is != nil && is.Unparsed {
		c.Unparsed = append(c.Unparsed, is.Path)
	}
	if was != nil && (is == nil || is.Skipped == "" && !slices.Equal(was.Stores, is.Stores)) {
		c.stored = append(c.stored, was.Stores...)
	}
	edited := was == nil || is == nil || was.Hash != is.Hash
	if is != nil && (edited || was.Sum != is.Sum) {
		c.differing = append(c.differing, is)
	}
	// Nothing is known of the declarations in a file that was skipped.
	if edited && (was == nil || was.Skipped == "") && (is == nil || is.Skipped == "") {
		c.compareDeclarations(was, is)
		c.compareOrders(was, is)
	}
}

// compareManifest notes a change to what imports are resolved by. Most, such as a new version, are none.
func (c *comparison) compareManifest(was, is *graph.File) {
	var before, after graph.Symbol
	var old, fresh []graph.Answer
	if was != nil {
		before, old = was.Symbol(facts.Module), was.Answers
	}
	if is != nil {
		if after, fresh = is.Symbol(facts.Module), is.Answers; is.Unparsed {
			c.Unparsed = append(c.Unparsed, is.Path)
		}
	}
	if !slices.Equal(old, fresh) {
		c.record(Settings, Soft, before, after)
	}
}

func (c *comparison) report(file *graph.File, site facts.ExprID, score Score, code, message string, cause *Change) *Finding {
	finding := &Finding{File: file, Site: site, Score: score, Code: code, Message: message, Cause: cause}
	c.Findings = append(c.Findings, finding)
	return finding
}

func (c *comparison) reportAt(s graph.Symbol, score Score, code, message string, cause *Change) {
	c.report(c.now.File(s.Source.Path), 0, score, code, message, cause).at = s.Index
}

// settleFindings keeps the worst finding of each site, and gives each change its own.
func (c *comparison) settleFindings() {
	slices.SortFunc(c.Findings, func(a, b *Finding) int {
		return cmp.Or(
			strings.Compare(a.File.Path, b.File.Path),
			cmp.Compare(a.Span().Start, b.Span().Start),
			cmp.Compare(b.Score, a.Score),
			cmp.Compare(len(a.Steps), len(b.Steps)),
			strings.Compare(a.Message, b.Message),
		)
	})
	for i := len(c.Findings) - 1; i > 0; i-- {
		if kept, f := c.Findings[i-1], c.Findings[i]; f.sameSite(kept) && f.Cause == kept.Cause && len(kept.Steps) == 0 {
			kept.Steps = f.Steps
		}
	}
	c.Findings = slices.CompactFunc(c.Findings, (*Finding).sameSite)
	c.silenceFindings()
	for _, f := range c.Findings {
		if len(f.Cause.Findings) == 0 && slices.Contains(c.dropped, f.Cause) {
			c.Changes = append(c.Changes, f.Cause)
		}
		f.Cause.Findings = append(f.Cause.Findings, f)
		f.Cause.Score = max(f.Cause.Score, f.Score)
	}
}
