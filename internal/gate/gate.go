// Package gate turns the result of a check into a verdict, and writes it for
// the places where pull requests are reviewed.
//
// Invariant: what comes from the workspace, be it a name, a path or a reason,
// stays text in each format. It never becomes markup, a command or a mention.
package gate

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

// Check is a result with the circumstances that its readers need.
type Check struct {
	*ops.CheckResult
	Policy Policy
	Root   string // absolute
	// Folder is the root within its repository, with forward slashes. Reviews name files from the top.
	Folder  string
	Version string
}

func (c Check) path(file string) string { return path.Join(c.Folder, file) }

// Cause is a change with its findings.
type Cause struct {
	ops.Change
	Findings []ops.Finding
}

// Causes returns the changes that have findings, in the order of the result. Those are in the order of repair.
func Causes(r *ops.CheckResult) (causes []Cause) {
	findings := map[string][]ops.Finding{}
	for _, f := range r.Findings {
		findings[f.Cause] = append(findings[f.Cause], f)
	}
	for _, change := range r.Changes {
		if own := findings[change.ID]; own != nil {
			slices.SortStableFunc(own, func(a, b ops.Finding) int { return a.Order - b.Order })
			causes = append(causes, Cause{change, own})
			delete(findings, change.ID)
		}
	}
	return causes
}

var routeID = regexp.MustCompile(`^[A-Z]+ [/{]`)

// RouteChanges returns the changes that break the clients of a route, or may.
func RouteChanges(r *ops.CheckResult) []ops.Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c ops.Change) bool {
		return c.Score < impact.Medium || !routeID.MatchString(c.ID)
	})
}

// RoutesAt returns the routes that have one score.
func RoutesAt(r *ops.CheckResult, score impact.Score) []ops.ScoredRoute {
	return slices.DeleteFunc(slices.Clone(r.Routes), func(route ops.ScoredRoute) bool { return route.Score != score })
}

// EntriesFrom returns the other entry points that have at least some score.
func EntriesFrom(r *ops.CheckResult, score impact.Score) []ops.EntryPoint {
	return slices.DeleteFunc(slices.Clone(r.Entries), func(e ops.EntryPoint) bool { return e.Score < score })
}

// Name returns the id of a change without its path.
func Name(id string) string {
	if _, name, ok := strings.Cut(id, "::"); ok && !routeID.MatchString(id) {
		return name
	}
	return id
}

// Describe says what happened to the subject of a change, in words that follow its name.
func Describe(c ops.Change) string {
	switch {
	case c.Kind == impact.Renamed && c.Now != "":
		return "is now called " + Name(c.Now)
	case c.Kind == impact.Moved && c.Now != "" && Name(c.Now) == Name(c.ID):
		return "has moved to " + strings.TrimSuffix(c.Now, "::"+Name(c.ID))
	case c.Now != "":
		return "is now " + c.Now
	case c.Detail != "" && c.Kind == impact.Signature && c.Score == impact.Hard:
		return "has another signature, and " + c.Detail
	case c.Detail != "":
		return c.Detail
	}
	switch c.Kind {
	case impact.Rerouted:
		return "was removed"
	case impact.Added, impact.Removed, impact.Renamed, impact.Moved, impact.Redeclared:
		return "was " + string(c.Kind)
	case impact.Header:
		return "has other decorators or bases"
	case impact.Imports, impact.Settings:
		return "has other " + string(c.Kind)
	}
	return "has another " + string(c.Kind)
}

// Tally counts the errors and the warnings, and the findings that are silenced if there are any.
func Tally(r *ops.CheckResult) string {
	errors := 0
	for _, f := range r.Findings {
		if f.Score == impact.Hard {
			errors++
		}
	}
	tally := words.Count(errors, "error") + ", " + words.Count(len(r.Findings)-errors, "warning")
	if len(r.Silenced) > 0 {
		tally += ", " + words.Count(len(r.Silenced), "finding") + " silenced"
	}
	return tally
}

// Gaps says what the check could not see, other than files.
func Gaps(r *ops.CheckResult) (gaps []string) {
	if r.Unresolved > 0 {
		gaps = append(gaps, words.Count(r.Unresolved, "unresolved call")+" with the name of something that changed")
	}
	const maxNamed = 5
	var names []string
	for _, id := range r.Bounded[:min(len(r.Bounded), maxNamed)] {
		names = append(names, Name(id))
	}
	if left := len(r.Bounded) - maxNamed; left > 0 {
		names = append(names, words.Count(left, "other change"))
	}
	if len(names) > 0 {
		gaps = append(gaps, "the furthest uses of "+strings.Join(names, ", ")+", which lie past the bounds of the search")
	}
	return gaps
}

// Severity is the word that SARIF, GitHub and the text all have for a score.
func Severity(score impact.Score) string {
	if score == impact.Hard {
		return "error"
	}
	return "warning"
}

// visible replaces the characters that would end a line, or hide or reorder text.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return utf8.RuneError
		}
		return r
	}, text)
}
