package ops

import (
	"fmt"
	"strings"

	"github.com/faultline/faultline/internal/tokens"
	"github.com/faultline/faultline/internal/words"
)

// overviewBudget leaves room under 1,000 tokens for a line that says whose overview it is.
const overviewBudget = 940

// fit returns the longest text that is within the budget.
func (r *OverviewResult) fit() string {
	for longest := 16; ; longest-- {
		if text := r.text(longest); tokens.Count(text) <= overviewBudget || longest == 0 {
			return text
		}
	}
}

// text gives each list up to some number of items, and twice that where they are short.
func (r *OverviewResult) text(longest int) string {
	var out strings.Builder
	if r.Notes > 0 {
		fmt.Fprintf(&out, "%s, ", words.Count(r.Notes, "note"))
	}
	fmt.Fprintf(&out, "%s, %s, %s.\n", words.Count(r.Files, "file"), words.Count(r.Tests, "test"), words.Count(r.Unresolved, "unresolved call"))
	if len(r.Skipped) > 0 {
		fmt.Fprintf(&out, "%s could not be read.\n", words.Count(len(r.Skipped), "file"))
	}
	list := func(heading, separator string, all Rankings, most int) {
		var items []string
		for _, item := range all[:min(len(all), most)] {
			items = append(items, fmt.Sprintf("%s (%d)", item.Name, item.Count))
		}
		if len(all) > most {
			items = append(items, fmt.Sprintf("and %d more", len(all)-most))
		}
		if len(all) > 0 {
			fmt.Fprintf(&out, "\n%s:\n  %s\n", heading, strings.Join(items, separator))
		}
	}
	list("Languages, by lines", ", ", r.Languages, len(r.Languages))
	list(words.Count(len(r.Clusters), "cluster")+", by declarations", "\n  ", r.Clusters, longest)
	list(words.Count(r.Routes.sum(), "route")+", by path", ", ", r.Routes, longest)
	list(words.Count(r.Entries.sum(), "other entry point"), "\n  ", r.Entries, (longest+1)/2)
	list(words.Count(len(r.Tables), "table")+", by users", ", ", r.Tables, 2*longest)
	list("Most depended on, by files that use it", "\n  ", r.Central[:min(len(r.Central), longest)], longest)
	notes := func(heading string, all []Note) {
		for i, n := range all[:min(len(all), (longest+2)/3)] {
			if i == 0 {
				fmt.Fprintf(&out, "\n%s:\n", heading)
			}
			fmt.Fprintf(&out, "  %s (%s): %s\n", n.File, n.Label, n.Title)
		}
	}
	notes(words.Count(len(r.StaleNotes), "stale note"), r.StaleNotes)
	notes("Recent notes", r.RecentNotes)
	return out.String()
}

func (all Rankings) sum() (n int) {
	for _, item := range all {
		n += item.Count
	}
	return n
}
