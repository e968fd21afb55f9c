package slice

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Where more than fewAlike sites break in one way, examples of them are shown, and the rest listed.
const (
	fewAlike = 4
	examples = 2
)

// byInterest puts one finding of each message before those that break alike, and sets apart the many.
// Errors come before warnings, tests last, and a use says more than an import.
func (c *cutter) byInterest(findings []*impact.Finding) (shown []*impact.Finding, listed [][]*impact.Finding) {
	imports := func(f *impact.Finding) int {
		if f.File.Facts.Exprs[f.Site].Kind == facts.ImportOf {
			return 1
		}
		return 0
	}
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b *impact.Finding) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.File.Kind, b.File.Kind), cmp.Compare(imports(a), imports(b)))
	})
	var alike []*impact.Finding
	for _, group := range groupBy(findings, func(f *impact.Finding) string { return f.Message }) {
		if len(group) > fewAlike && c.Mode != Full {
			group, listed = group[:examples], append(listed, group[examples:])
		}
		shown, alike = append(shown, group[0]), append(alike, group[1:]...)
	}
	return append(shown, alike...), listed
}

// proposeList proposes the places of findings that have one message, a file at a time.
func (c *cutter) proposeList(findings []*impact.Finding) {
	c.announce(otherBreaks, len(findings), findings[0].Message)
	for _, inFile := range groupBy(findings, func(f *impact.Finding) *graph.File { return f.File }) {
		var lines []string
		var each []piece
		for _, f := range inFile {
			lines, each = append(lines, strconv.Itoa(f.Line())), append(each, piece{rank: otherBreaks, role: aFinding, of: f.Owner(), site: f.Site})
		}
		c.propose(piece{
			rank: otherBreaks, standsFor: each,
			cut: func(e *excerpt) {
				e.footer = []string{inFile[0].File.Path + ":" + strings.Join(slices.Compact(lines), ", ")}
			},
		})
	}
}

// lessBulk returns the users to show. Where many read a field only in bulk, it proposes a list of those past the examples.
func (c *cutter) lessBulk(users [][]graph.Use) (shown [][]graph.Use) {
	var bulk []piece
	var example graph.Use
	for _, uses := range users {
		if manner(uses) == inBulk {
			bulk, example = append(bulk, piece{rank: manyUsers, role: aUser, of: uses[0].User()}), uses[0]
		}
		if manner(uses) != inBulk || len(bulk) <= examples {
			shown = append(shown, uses)
		}
	}
	if len(bulk) <= fewAlike || c.Mode == Full {
		return users
	}
	c.announce(manyUsers, len(bulk)-examples, c.reasonFor(example))
	for _, inFile := range groupBy(bulk[examples:], func(p piece) *graph.Source { return p.of.Source }) {
		names := []string{inFile[0].fullName()}
		for _, p := range inFile[1:] {
			names = append(names, p.shortName())
		}
		c.propose(piece{rank: manyUsers, standsFor: inFile, cut: func(e *excerpt) { e.footer = []string{strings.Join(names, ", ")} }})
	}
	return shown
}

// announce proposes the heading of a list.
func (c *cutter) announce(r rank, count int, what string) {
	c.propose(piece{rank: r, role: someFlow, cut: func(e *excerpt) {
		e.footer = []string{"[" + strconv.Itoa(count) + " more alike, each a target to slice: " + what + "]"}
	}})
}
