package intent_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/intent"
)

var today = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// ranks gives each score as a part of that of one note.
func ranks(memories []intent.Memory, unit string) (all []string) {
	var one float64
	for _, m := range memories {
		if m.Path == unit {
			one = m.Score
		}
	}
	for _, m := range memories {
		all = append(all, fmt.Sprintf("%s %.2f", m.Path, m.Score/one))
	}
	return all
}

func TestWeights(t *testing.T) {
	const body = "# Retrying payments"
	r := open(t, note("plain.md", "kind: decision, date: 2020-01-01", body)+
		note("failed.md", "kind: decision, outcome: failed", body)+
		note("warning.md", "kind: warning, supersedes: old.md", body)+
		note("old.md", "kind: decision, date: 2019-01-01", body)+
		note("month.md", "kind: learning, date: 2026-01-31", body)+
		note("quarter.md", "kind: learning, date: 2025-12-02", body)+
		note("other.md", "kind: warning", "# Pictures")).read()
	equal(t, "ranks", ranks(r.Recall("retry payment", graph.Symbol{}, today), "plain.md"),
		[]string{"failed.md 1.50", "warning.md 1.20", "plain.md 1.00", "month.md 0.50", "old.md 0.25", "quarter.md 0.12"})
}

func TestNearness(t *testing.T) {
	r := open(t, payments+
		note("caller.md", "kind: pattern, covers: 'pay.py::charge'", "# A")+
		note("own.md", "kind: pattern, covers: 'pay.py::round_up'", "# B")+
		note("far.md", "kind: pattern, covers: 'pay.py::spare'", "# C")).read()
	equal(t, "from below", ranks(r.Recall("", symbol(r, "pay.py::round_up"), today), "own.md"), []string{"own.md 1.00", "caller.md 0.50"})
	equal(t, "from above", ranks(r.Recall("", symbol(r, "pay.py::charge"), today), "caller.md"), []string{"caller.md 1.00", "own.md 0.50"})
}

func TestResemblance(t *testing.T) {
	r := open(t, note("failed.md", "kind: learning, outcome: failed", "# Cache the prices\n\nThey went stale.")+
		note("worked.md", "kind: learning, outcome: worked", "# Cache the prices")).read()
	for title, want := range map[string][]string{"Caching prices in Redis": {"failed.md"}, "Resize the pictures": nil} {
		_, fresh, err := intent.Draft{Kind: intent.Learning, Title: title}.Compose()
		must(t, err)
		equal(t, title, paths(r.Resembling(fresh)), want)
	}
}
