package impact

import (
	"fmt"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Finding is a site that fails, or may.
type Finding struct {
	File    *graph.File
	Site    facts.ExprID
	Part    graph.Part
	Score   Score
	Code    string
	Message string
	Cause   *Change
	// Steps lead from the cause to the site, where that does not name it.
	Steps []Step
	// Was is the declaration in the baseline that the site names, where it no longer finds that.
	Was graph.Symbol
	// Respelled is the name that a table or column in SQL has now, if it has another.
	Respelled string
	// Reason is what the comment that silences it gives.
	Reason string

	// at is set where the finding stands at a declaration's name. Site is then within it, or none.
	at facts.DeclID
	// entry is set where the site fails only when it is reached from there.
	entry graph.Symbol
}

// Step is one place that a changed value passes.
type Step struct {
	Source *graph.Source
	Site   facts.ExprID
	Text   string
}

// Line returns the line of the step, from 1.
func (s Step) Line() int { return s.Source.Line(s.Site) }

// Span returns where the step stands.
func (s Step) Span() facts.Span { return s.Source.Facts.SpanOf(s.Site) }

func stepAt(source *graph.Source, site facts.ExprID, format string, args ...any) Step {
	return Step{source, visible(source.Facts, site), fmt.Sprintf(format, args...)}
}

// Span returns where the finding stands.
func (f *Finding) Span() facts.Span {
	if f.at != 0 {
		return f.File.Facts.NameSpan(f.at)
	}
	return f.Part.In(f.File.Facts, f.Site)
}

// Declaration returns the one at whose name the finding stands, if it is at no expression.
func (f *Finding) Declaration() (graph.Symbol, bool) { return f.File.Symbol(f.at), f.at != 0 }

// Line returns the line of the finding, from 1.
func (f *Finding) Line() int { return f.File.Facts.Layout.Line(f.Span().Start) }

// Owner returns the declaration that the finding is in.
func (f *Finding) Owner() graph.Symbol {
	if f.at != 0 {
		return f.File.Symbol(f.at)
	}
	return f.File.Symbol(f.File.Facts.Owner(f.Site))
}

func (f *Finding) sameSite(other *Finding) bool {
	return f.File == other.File && f.Span() == other.Span()
}
