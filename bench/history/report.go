package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/intent"
)

//go:embed verdicts.toml
var verdictsTOML string

// verdict is what came of reading a commit's Errors. It holds only while their number is the same.
type verdict struct {
	Errors int
	Real   bool
	Why    string
	// Reasons is the number for which the judge fails it, where that is not the number of Errors.
	Reasons int
}

func loadVerdicts() (verdicts map[string]verdict, err error) {
	err = toml.NewDecoder(strings.NewReader(verdictsTOML)).DisallowUnknownFields().Decode(&verdicts)
	return verdicts, err
}

func (c commit) count(score impact.Score) (n int) {
	for _, f := range c.Findings {
		if f.Score == score {
			n++
		}
	}
	return n
}

func report(histories []history, verdicts map[string]verdict, verbose bool) string {
	var table, details strings.Builder
	table.WriteString("| Repository | Commits | With a real Error | With a false one | Not yet read | Failed by the judge | Of those, wrongly or not yet read | With a Warning | Warnings |\n|---|--:|--:|--:|--:|--:|--:|--:|---|\n")
	for _, h := range histories {
		var real, mistaken, unread, failed, wronged, warned int
		warnings := map[string]int{}
		for _, c := range h.commits {
			errors, v := c.count(impact.Hard), verdicts[c.id]
			switch {
			case errors == 0:
			case v.Errors != errors:
				unread++
			case v.Real:
				real++
				fmt.Fprintf(&details, "- %s `%s`: %s\n", h.name, c.id, v.Why)
			default:
				mistaken++
			}
			if reasons := c.judged.Reasons; len(reasons) > 0 {
				if failed++; !v.Real || len(reasons) != cmp.Or(v.Reasons, v.Errors) {
					wronged++
					for _, r := range reasons {
						fmt.Fprintf(&details, "    %s %s:%d judge, %s: %s\n", c.id, r.File, r.Line, r.Check, r.Message)
					}
				}
			}
			for _, r := range c.judged.Advice {
				if verbose && r.Check != intent.Findings {
					fmt.Fprintf(&details, "    %s %s:%d advice, %s: %s\n", c.id, r.File, r.Line, r.Check, r.Message)
				}
			}
			for _, change := range c.Changes {
				if verbose && (change.Kind == impact.Contract || change.Now != "") {
					fmt.Fprintf(&details, "    %s %s %.1f %s: %s%s\n", c.id, change.ID, change.Score, change.Kind, change.Now, change.Detail)
				}
			}
			warned += min(1, c.count(impact.Medium))
			for _, f := range c.Findings {
				if f.Score == impact.Medium {
					warnings[f.Code]++
				}
				if verbose || f.Score == impact.Hard && v.Errors != errors {
					fmt.Fprintf(&details, "    %s %s:%d %.1f %s: %s\n", c.id, f.File, f.Line, f.Score, f.Code, f.Message)
				}
			}
		}
		fmt.Fprintf(&table, "| %s | %d | %d | %d | %d | %d | %d | %d | %s |\n", h.name, len(h.commits), real, mistaken, unread, failed, wronged, warned, byCode(warnings))
	}
	return table.String() + "\n" + details.String()
}

func byCode(counts map[string]int) string {
	var parts []string
	for _, code := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d `%s`", counts[code], code))
	}
	return strings.Join(parts, ", ")
}
