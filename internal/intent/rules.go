package intent

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/globs"
	"github.com/faultline/faultline/internal/graph"
)

// Rule forbids some files to import or call what is in others.
type Rule struct {
	From, To, Reason string
	Line             int

	from, to globs.Set
}

func (b *Book) readRules(f *facts.File) {
	for v := range slices.Chunk(f.Values(facts.Rule), 4) {
		line, _ := strconv.Atoi(v[0])
		b.Rules = append(b.Rules, Rule{v[1], v[2], v[3], line, globs.New(v[1]), globs.New(v[2])})
	}
	for v := range slices.Chunk(f.Values(facts.BadRule), 2) {
		line, _ := strconv.Atoi(v[0])
		b.Mistakes = append(b.Mistakes, Mistake{index.ConfigFile, line, v[1] + ". This rule is ignored until it is mended"})
	}
}

// Violation is a site that breaks a rule.
type Violation struct {
	graph.Use
	Rule   Rule
	Target graph.Symbol
	// New is set if the baseline did not have it.
	New bool
}

// Line returns that of the site, from 1.
func (v Violation) Line() int { return v.File.Facts.Layout.Line(v.Span().Start) }

// Message says what is forbidden, and why.
func (v Violation) Message() string {
	verb := cmp.Or(map[graph.EdgeKind]string{graph.Imports: "imports", graph.Calls: "calls"}[v.Kind], "uses")
	message := fmt.Sprintf("this %s %s, but %s must not use %s", verb, v.Target.ID(), v.Rule.From, v.Rule.To)
	if v.Rule.Reason != "" {
		message += ": " + v.Rule.Reason
	}
	return message
}

// NewViolations returns those that a change adds, by file and position.
func NewViolations(rules []Rule, before, now *graph.Graph) (all []Violation) {
	if len(rules) == 0 {
		return nil
	}
	for was, is := range graph.Differences(before, now) {
		if is != nil && (was == nil || was.Hash != is.Hash || was.Sum != is.Sum) {
			all = append(all, slices.DeleteFunc(ViolationsIn(rules, before, now, is), func(v Violation) bool { return !v.New })...)
		}
	}
	return all
}

// ViolationsIn returns all those of one file. Code that was moved or renamed within it adds none.
func ViolationsIn(rules []Rule, before, now *graph.Graph, file *graph.File) []Violation {
	all := violations(rules, now, file)
	if len(all) == 0 {
		return nil
	}
	type pair struct{ user, target graph.Key }
	had, spare := map[pair]int{}, map[int]int{}
	if old := before.File(file.Path); old != nil {
		for _, v := range violations(rules, before, old) {
			had[pair{v.User().Key(), v.To}]++
			if !now.Symbol(v.User().Key()).Exists() || !now.Symbol(v.To).Exists() {
				spare[int(v.Kind)]++
			}
		}
	}
	for i, v := range all {
		if p := (pair{v.User().Key(), v.To}); had[p] > 0 {
			had[p]--
		} else if spare[int(v.Kind)] > 0 && (!before.Symbol(p.user).Exists() || !before.Symbol(p.target).Exists()) {
			spare[int(v.Kind)]--
		} else {
			all[i].New = true
		}
	}
	return all
}

// violations has one for each site, by the first rule that it breaks.
func violations(rules []Rule, g *graph.Graph, file *graph.File) (all []Violation) {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return !r.from.Match(file.Path) || r.to.Match(file.Path) })
	if len(rules) == 0 {
		return nil
	}
	broken := map[*graph.Source]int{}
	for _, e := range file.Edges {
		target := g.Symbol(e.To)
		if e.Site == 0 || !target.Exists() || target.Key() != e.To {
			continue
		}
		imports := e.Kind == graph.Imports && file.Facts.Exprs[e.Site].Kind == facts.ImportOf
		if !imports && e.Kind != graph.Calls && !explore.NamesPackage(file.Facts, e.Site, target) {
			continue
		}
		i, known := broken[target.Source]
		if !known {
			i = slices.IndexFunc(rules, func(r Rule) bool { return r.to.Match(target.Source.Path) })
			broken[target.Source] = i
		}
		if i >= 0 {
			all = append(all, Violation{Use: graph.Use{File: file, Edge: e}, Rule: rules[i], Target: target})
		}
	}
	slices.SortStableFunc(all, func(a, b Violation) int { return cmp.Compare(a.Span().Start, b.Span().Start) })
	return slices.CompactFunc(all, func(a, b Violation) bool { return a.Span().Start == b.Span().Start })
}
