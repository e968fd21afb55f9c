package intent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/globs"
	"github.com/faultline/faultline/internal/graph"
)

// Check names one of the things that the judge looks at.
type Check string

// The checks.
const (
	Findings   Check = "finding"
	Syntax     Check = "syntax"
	NewCalls   Check = "new-call"
	Rules      Check = "rule"
	Scope      Check = "scope"
	StaleNotes Check = "stale-note"
	Cycles     Check = "cycle"
	Orphans    Check = "orphan"
	Naming     Check = "naming"
	Settings   Check = "settings"
)

// Failing has the checks that can fail a verdict.
var Failing = []Check{Findings, Syntax, NewCalls, Rules, Scope, StaleNotes}

// Reason is one thing that the judge has to say.
type Reason struct {
	Check   Check  `json:"check"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Proven is set if it fails the verdict. Any other is advice.
	Proven bool `json:"-"`
}

// Trial is a pending change, with what it is held to.
type Trial struct {
	*impact.Report
	// Then is the baseline's book, whose rules and acceptances count whatever the change does to them.
	Then, Present *Book
	// Scope has the globs of the files that may be edited. Without any, all may.
	Scope []string
}

// Hear returns all that can be said against a change, by file and line.
func (t Trial) Hear(ctx context.Context) ([]Reason, error) {
	outside, err := t.outsideScope(ctx)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(t.findings(), t.syntax(), t.newCalls(), t.rules(), outside, t.staleNotes(), t.orphans(), t.names(), t.settings())
	slices.SortStableFunc(all, func(a, b Reason) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return slices.Compact(all), ctx.Err()
}

func (t Trial) findings() (all []Reason) {
	for _, f := range t.Findings {
		all = append(all, Reason{Findings, f.File.Path, f.Line(), f.Message, f.Score == impact.Hard})
	}
	for _, f := range t.Silenced {
		old := t.Before.Graph().File(f.File.Path)
		if old == nil || !slices.ContainsFunc(old.Facts.Silences, func(s facts.Silence) bool { return old.Facts.Name(s.Reason) == f.Reason }) {
			// New code may be wrong on purpose, as a test of a refusal is.
			proven := f.Score == impact.Hard && f.Cause.Kind != impact.Added
			all = append(all, Reason{Findings, f.File.Path, f.Line(), f.Message + "; the comment that silences this is not in the baseline", proven})
		}
	}
	for _, change := range t.Changes {
		if at := change.At; change.Kind == impact.Rerouted && at.Exists() {
			all = append(all, Reason{Findings, at.Source.Path, at.Line(), change.ID + " is no longer served, which breaks its clients", false})
		}
	}
	return all
}

func (t Trial) syntax() (all []Reason) {
	for _, path := range t.Unparsed {
		file := t.Now.Graph().File(path)
		all = append(all, Reason{Syntax, path, max(file.MistakeLine, 1), cmp.Or(file.Mistake, "this file has a new syntax error"), true})
	}
	return all
}

func (t Trial) newCalls() (all []Reason) {
	for _, m := range t.Mistakes() {
		all = append(all, Reason{NewCalls, m.File.Path, m.Line(), m.Message, m.Score == impact.Hard})
	}
	return all
}

func (t Trial) rules() (all []Reason) {
	for _, v := range NewViolations(slices.Concat(t.Then.Rules, t.Present.Rules), t.Before.Graph(), t.Now.Graph()) {
		all = append(all, Reason{Rules, v.File.Path, v.Line(), v.Message(), true})
	}
	return all
}

func (t Trial) outsideScope(ctx context.Context) (all []Reason, err error) {
	if len(t.Scope) == 0 {
		return nil, nil
	}
	paths, err := t.Before.Touched(ctx)
	for was, is := range graph.Differences(t.Before.Graph(), t.Now.Graph()) {
		if was == nil || is == nil || was.Hash != is.Hash { // an unsaved buffer too
			paths = append(paths, cmp.Or(is, was).Path)
		}
	}
	scope := globs.New(t.Scope...)
	for _, path := range paths {
		if !scope.Match(path) {
			all = append(all, Reason{Scope, path, t.firstChangeIn(path), "this file is outside the scope, " + strings.Join(t.Scope, " "), true})
		}
	}
	return all, err
}

func (t Trial) firstChangeIn(path string) int {
	for _, change := range t.Changes {
		if change.At.Exists() && change.At.Source.Path == path {
			return change.At.Line()
		}
	}
	return 1
}

// staleNotes has those that the change itself leaves behind.
func (t Trial) staleNotes() (all []Reason) {
	if len(t.Changes) == 0 {
		return nil
	}
	before, now := t.Then.Against(t.Before), t.Then.Against(t.Now)
	for _, n := range t.Then.Notes {
		for _, d := range now.Drifts(n, t.Report) {
			if slices.ContainsFunc(before.Drifts(n, nil), func(old Drift) bool { return old.Target == d.Target }) || t.followed(n, d, now) {
				continue
			}
			// Only a person's word on one contract binds. A whole folder is bound to change.
			binds := d.Was != "" && !d.Target.IsPlace() && !n.Proposed && n.Kind != Pattern && n.Kind != Learning
			all = append(all, Reason{StaleNotes, n.Path, d.Target.line, fmt.Sprintf("the %s %q is stale: %s", n.Kind, n.Title, d), binds})
		}
	}
	return all
}

// followed reports whether a note has gone with a rename that left the contract as it was.
func (t Trial) followed(n *Note, d Drift, now *Reading) bool {
	heir, err := ParseTarget(d.Successor)
	present := t.Present.At(n.Path)
	return err == nil && present != nil && (d.Was == "" || d.Was == now.contract(heir)) &&
		slices.ContainsFunc(present.Covers, func(t Target) bool { return t.key == heir.key })
}

// orphans has what the change has taken the last use from, or has added without one.
func (t Trial) orphans() (all []Reason) {
	if len(t.Changes) == 0 {
		return nil
	}
	now, before := explore.Unused(t.Now.Graph()), explore.Unused(t.Before.Graph())
	already := map[graph.Key]bool{}
	for _, s := range slices.Concat(before.Unused, before.Tested) {
		already[s.Key()], already[t.Heir(s).Key()] = true, true
	}
	for _, file := range before.Unimported {
		for _, key := range file.Keys {
			already[key] = true
		}
	}
	say := func(s graph.Symbol, ifOld, ifNew string) {
		if !t.Before.Graph().Symbol(s.Key()).Exists() {
			ifOld = ifNew
		}
		if ifOld != "" && !already[s.Key()] {
			all = append(all, Reason{Orphans, s.Source.Path, s.Line(), fmt.Sprintf(ifOld, s.QualifiedName()), false})
		}
	}
	for _, s := range now.Unused {
		say(s, "nothing reaches %s any more", "%s is new, and nothing reaches it")
	}
	for _, s := range now.Tested {
		say(s, "only tests reach %s now", "")
	}
	for _, file := range now.Unimported {
		say(file.Symbol(facts.Module), "nothing imports %s any more", "") // a new one may be loaded by its name
	}
	return all
}

func (t Trial) names() (all []Reason) {
	var learnt conventions
	for _, change := range t.Changes {
		if change.Kind != impact.Added && change.Kind != impact.Renamed {
			continue
		} else if learnt == nil {
			learnt = learnConventions(t.Before.Graph())
		}
		fresh := []graph.Key{cmp.Or(change.Heir, change.After).Key()}
		if change.Kind == impact.Added {
			fresh = explore.Keys(change.After)
		}
		for _, key := range fresh {
			if s := t.Now.Graph().Symbol(key); s.Exists() && learnt.breach(t.Now.Graph(), s) != "" {
				all = append(all, Reason{Naming, s.Source.Path, s.Line(), learnt.breach(t.Now.Graph(), s), false})
			}
		}
	}
	return all
}

// settings tells a reviewer what the change does to the terms of its own trial.
func (t Trial) settings() (all []Reason) {
	for _, rule := range t.Then.Rules {
		if !slices.ContainsFunc(t.Present.Rules, func(r Rule) bool { return r.From == rule.From && r.To == rule.To }) {
			all = append(all, Reason{Settings, index.ConfigFile, 1, fmt.Sprintf("the rule from %s to %s is taken out, and holds until that is merged", rule.From, rule.To), false})
		}
	}
	for _, m := range t.Present.Mistakes {
		if !slices.ContainsFunc(t.Then.Mistakes, func(old Mistake) bool { return old.File == m.File && old.Message == m.Message }) {
			all = append(all, Reason{Settings, m.File, m.Line, m.Message, false})
		}
	}
	return all
}

// Terms returns those of the configuration in a graph.
func Terms(g *graph.Graph) index.Terms {
	config := g.File(index.ConfigFile)
	if config == nil {
		return index.Terms{}
	}
	values := config.Facts.Values
	return index.Terms{Include: values(facts.Included), Exclude: values(facts.Excluded), Base: strings.Join(values(facts.Base), "")}
}
