// Package fix works out the edits that make a site follow a rename or a move.
//
// Invariant: a fix is offered only if the site will then mean what it meant in
// the baseline, and no other name is captured. It changes no other byte.
package fix

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Edit replaces some bytes of the text that a file's facts describe.
type Edit struct {
	File *graph.Source
	Span facts.Span
	Text string
}

// Fix mends one finding. That of an import mends the uses of its name too.
type Fix struct {
	Title string
	Edits []Edit // by file and position
}

// Planner finds the fixes of one report. It is for one goroutine.
type Planner struct {
	*impact.Report
	before, now *workspace

	findings  map[place]*impact.Finding // those that are all of their site
	documents map[string]*document
	imports   map[place]*plan
	qualified map[place]*plan // by the import that names are taken from
	text      func(path string) ([]byte, error)
}

type place struct {
	path string
	site facts.ExprID
}

// NewPlanner does no work until it is asked for a fix.
func NewPlanner(ctx context.Context, report *impact.Report) *Planner {
	p := &Planner{
		Report: report, before: newWorkspace(report.Before), now: newWorkspace(report.Now),
		findings: map[place]*impact.Finding{}, documents: map[string]*document{}, imports: map[place]*plan{}, qualified: map[place]*plan{},
		text: func(path string) ([]byte, error) { return report.Now.Text(ctx, path) },
	}
	for _, f := range report.Findings {
		if f.Was.Exists() && f.Part.Length == 0 {
			p.findings[place{f.File.Path, f.Site}] = f
		}
	}
	return p
}

// plan is a fix in the making. The nil plan is that there is none.
type plan struct {
	title string
	edits []Edit
	// uses has the further edits of an import, by the sites that use what it binds.
	uses map[facts.ExprID][]Edit
	// binds is the name that a site now imports or exports, if that is another.
	binds string
}

func (p *plan) all() []Edit {
	all := slices.Clone(p.edits)
	for _, edits := range p.uses {
		all = append(all, edits...)
	}
	return all
}

// For returns the fix of a finding, or nil.
func (p *Planner) For(f *impact.Finding) *Fix {
	made := p.planFor(f)
	if made == nil {
		return nil
	}
	edits, fits := ordered(made.all())
	if !fits || len(edits) == 0 {
		return nil
	}
	return &Fix{made.title, edits}
}

func (p *Planner) planFor(f *impact.Finding) *plan {
	_, atDeclaration := f.Declaration()
	site := &f.File.Facts.Exprs[f.Site]
	switch {
	case f.Code == "unfit-override", f.Code == "missing-implementation":
		return p.renameOrphans(f.Cause)
	case atDeclaration:
		return nil
	case site.Kind == facts.Call && !f.Was.Exists() && f.Respelled == "":
		return p.renameKeywords(f)
	case f.Respelled == "" && !f.Was.Exists():
		return nil
	}
	d := p.open(f.File.Path)
	switch {
	case d == nil:
		return nil
	case f.Respelled != "":
		return p.respellSQL(d, f)
	case site.Kind == facts.ImportOf:
		return p.mendImport(d, f.Site)
	case site.Kind == facts.Name && f.Part.Length == 0:
		return p.mendName(d, f)
	}
	return p.mendMember(d, f)
}

// Together returns the edits of as many of the fixes as agree with those before them, and how many that is.
func Together(fixes []*Fix) (edits []Edit, count int) {
	byFile := map[*graph.Source][]Edit{}
	for _, f := range fixes {
		if slices.ContainsFunc(f.Edits, func(e Edit) bool { return slices.ContainsFunc(byFile[e.File], e.clashes) }) {
			continue
		}
		for _, e := range f.Edits {
			if !slices.Contains(byFile[e.File], e) {
				byFile[e.File], edits = append(byFile[e.File], e), append(edits, e)
			}
		}
		count++
	}
	edits, _ = ordered(edits)
	return edits, count
}

// ByFile yields the path of each file that some ordered edits are for, and those edits.
func ByFile(edits []Edit) iter.Seq2[string, []Edit] {
	return func(yield func(string, []Edit) bool) {
		for start, end := 0, 0; start < len(edits); start = end {
			for end < len(edits) && edits[end].File == edits[start].File {
				end++
			}
			if !yield(edits[start].File.Path, edits[start:end]) {
				return
			}
		}
	}
}

func (e Edit) clashes(other Edit) bool {
	return e != other && e.File == other.File && e.Span.Start < other.Span.End && other.Span.Start < e.Span.End
}

// ordered sorts edits and drops repeats. It reports whether they can all be made.
func ordered(edits []Edit) ([]Edit, bool) {
	slices.SortFunc(edits, func(a, b Edit) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End), strings.Compare(a.Text, b.Text))
	})
	edits = slices.Compact(edits)
	for i := 1; i < len(edits); i++ {
		if edits[i].clashes(edits[i-1]) {
			return nil, false
		}
	}
	return edits, true
}

func changeTitle(old, name string) string { return "Change " + old + " to " + name }
