package gate

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

const (
	// maxSummary is in bytes. GitHub takes 65,536 characters in a comment.
	maxSummary = 60_000
	// maxItems is how much of a list can be taken in at a glance.
	maxItems = 10
)

// WriteMarkdown writes a summary for a pull request.
func WriteMarkdown(w io.Writer, c Check) error {
	for limit := maxItems; ; limit-- {
		s := summary{Check: c, limit: limit}
		if s.write(); s.out.Len() <= maxSummary || limit == 1 {
			_, err := io.WriteString(w, s.out.String())
			return err
		}
	}
}

// summary is one attempt at fitting a check in a comment.
type summary struct {
	Check
	limit int // of the items in each list
	cut   bool
	out   strings.Builder
}

func (s *summary) write() {
	s.paragraph("### Faultline: %s", s.headline())
	s.paragraph("%s.", strings.Join(s.figures(), " · "))
	if spread := Spread(s.CheckResult, code); spread != "" {
		s.paragraph("%s", spread)
	}
	s.causes()
	if changes := RouteChanges(s.CheckResult); len(changes) > 0 {
		s.paragraph("**%s for clients**", words.Count(len(changes), "route change"))
		list(s, changes, "change", func(c ops.Change) string { return code(c.ID) + " " + prose(Describe(c)) })
	}
	s.routes(impact.Hard, "broken")
	s.routes(impact.Medium, "at risk")
	if entries := EntriesFrom(s.CheckResult, impact.Medium); len(entries) > 0 {
		s.paragraph("**%s broken or at risk**", words.Count(len(entries), "other entry point"))
		list(s, entries, "entry point", func(e ops.EntryPoint) string { return e.Kind + " " + code(e.Name) })
	}
	if len(s.Notes) > 0 {
		s.paragraph("**Features and requirements reached**")
		list(s, s.Notes, "note", func(n ops.ReachedNote) string {
			return fmt.Sprintf("%s: %s %s, in %s", n.State(), n.Kind, code(n.Title), code(s.path(n.File)))
		})
	}
	if len(s.BrokenRules) > 0 {
		s.paragraph("**%s**", words.Count(len(s.BrokenRules), "forbidden use"))
		list(s, s.BrokenRules, "use", func(r ops.BrokenRule) string { return s.place(r.File, r.Line) + " " + prose(r.Message) })
	}
	if s.Coverage != nil {
		fold(s, s.Coverage.Title(), s.Coverage.Untested, "route", func(r ops.HandledRoute) string { return code(r.Method + " " + r.Path) })
	}
	if len(s.Unparsed) > 0 {
		s.paragraph("**%s with a new syntax error**", words.Count(len(s.Unparsed), "file"))
		list(s, s.Unparsed, "file", func(file string) string { return code(s.path(file)) })
	}
	fold(s, words.Count(len(s.Silenced), "finding")+" silenced", s.Silenced, "finding", func(f ops.Finding) string {
		return fmt.Sprintf("%s %s. Reason: %s", s.place(f.File, f.Line), prose(f.Message), prose(f.Reason))
	})
	fold(s, "Not checked", s.allGaps(), "gap", func(gap string) string { return "Left out: " + prose(gap) })
	if s.cut {
		s.paragraph("Lists are cut short here. `faultline check` prints them in full.")
	}
}

func (s *summary) headline() string {
	switch {
	case len(s.Findings) > 0:
		return Tally(s.CheckResult)
	case len(s.Unparsed) > 0:
		return "the change does not parse"
	case len(RouteChanges(s.CheckResult)) > 0:
		return "clients of routes may break"
	}
	return "nothing is broken"
}

func (s *summary) figures() []string {
	verdict := "Passes"
	if s.Policy.Fails(s.CheckResult) {
		verdict = "**Fails**"
	} else if s.Policy.Never {
		verdict = "For information"
	}
	figures := []string{verdict, words.Count(len(s.Changes), "change") + " since " + code(s.Base)}
	if soft := len(RoutesAt(s.CheckResult, impact.Soft)); soft > 0 {
		figures = append(figures, "changed code also runs in "+words.Count(soft, "route"))
	}
	return figures
}

// causes puts errors first, so that they are the last to be cut.
func (s *summary) causes() {
	causes := Causes(s.CheckResult)
	for _, cause := range causes {
		slices.SortStableFunc(cause.Findings, func(a, b ops.Finding) int { return cmp.Compare(b.Score, a.Score) })
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Compare(b.Findings[0].Score, a.Findings[0].Score) })
	shown := min(len(causes), s.limit)
	for _, cause := range causes[:shown] {
		s.paragraph("**%s** %s, in %s", code(Name(cause.ID)), prose(Describe(cause.Change)), s.place(cause.File, cause.Line))
		list(s, cause.Findings, "finding", func(f ops.Finding) string {
			return fmt.Sprintf("%s %s: %s", s.place(f.File, f.Line), Severity(f.Score), prose(f.Message))
		})
	}
	left := 0
	for _, cause := range causes[shown:] {
		left += len(cause.Findings)
	}
	if left > 0 {
		s.cut = true
		s.paragraph("… and %s, with %s.", words.Count(len(causes)-shown, "more change"), words.Count(left, "finding"))
	}
}

func (s *summary) routes(score impact.Score, state string) {
	if routes := RoutesAt(s.CheckResult, score); len(routes) > 0 {
		s.paragraph("**%s %s**", words.Count(len(routes), "route"), state)
		list(s, routes, "route", func(r ops.ScoredRoute) string { return code(r.Method + " " + r.Path) })
	}
}

func (s *summary) place(file string, line int) string {
	return code(fmt.Sprintf("%s:%d", s.path(file), line))
}

func (s *summary) paragraph(format string, args ...any) {
	fmt.Fprintf(&s.out, format+"\n\n", args...)
}

// list writes the first items, and counts the rest.
func list[T any](s *summary, items []T, noun string, show func(T) string) {
	for _, item := range items[:min(len(items), s.limit)] {
		fmt.Fprintf(&s.out, "- %s\n", show(item))
	}
	if left := len(items) - s.limit; left > 0 {
		s.cut = true
		fmt.Fprintf(&s.out, "- … and %s\n", words.Count(left, "more "+noun))
	}
	s.out.WriteByte('\n')
}

// fold writes a list that opens on a click, or nothing if it is empty. The title is our own text.
func fold[T any](s *summary, title string, items []T, noun string, show func(T) string) {
	if len(items) > 0 {
		s.paragraph("<details><summary>%s</summary>", title)
		list(s, items, noun, show)
		s.paragraph("</details>")
	}
}
