package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A result is what ran in one application, and what was predicted.
type result struct {
	name             string
	routes, requests int
	ran              map[pair]entrance
	predicted        map[pair]bool
}

// A verdict says how the prediction of a pair compares with the trace.
type verdict string

const (
	right        verdict = "right"
	missed       verdict = "missed"
	needless     verdict = "predicted, not seen"
	templateOnly verdict = "only from a template"
	callbackOnly verdict = "only as a callback"
)

func (r result) verdicts() map[pair]verdict {
	verdicts := map[pair]verdict{}
	for p := range r.predicted {
		verdicts[p] = needless
	}
	for p, way := range r.ran {
		switch {
		case way == fromTemplate:
			verdicts[p] = templateOnly
		case way == asCallback:
			verdicts[p] = callbackOnly
		case r.predicted[p]:
			verdicts[p] = right
		default:
			verdicts[p] = missed
		}
	}
	return verdicts
}

func table(results []result) string {
	var b strings.Builder
	b.WriteString("| Application | Routes | Requests | Only from a template | Only as a callback | Of those, predicted | Other pairs seen | Missed | Predicted, not seen | Recall | Predicted per seen |\n")
	b.WriteString("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n")
	for i, r := range results {
		b.WriteString(row(r.name, results[i:i+1]))
	}
	b.WriteString(row("**All**", results))
	return b.String()
}

// row sets aside the pairs that are left out on both sides. Any prediction that was not seen counts against us.
func row(name string, results []result) string {
	var routes, requests, predicted int
	count := map[verdict]int{}
	for _, r := range results {
		routes, requests, predicted = routes+r.routes, requests+r.requests, predicted+len(r.predicted)
		for _, v := range r.verdicts() {
			count[v]++
		}
	}
	seen, counted := count[right]+count[missed], count[right]+count[needless]
	return fmt.Sprintf("| %s | %d | %d | %d | %d | %d | %d | %d | %d | %.3f | %.2f |\n", name, routes, requests,
		count[templateOnly], count[callbackOnly], predicted-counted, seen, count[missed], count[needless],
		float64(count[right])/float64(seen), float64(counted)/float64(seen))
}

func differences(results []result) string {
	routes := map[string][]string{}
	for _, r := range results {
		for p, v := range r.verdicts() {
			if v != right {
				heading := fmt.Sprintf("%s, %s: `%s`", r.name, v, p.function)
				routes[heading] = append(routes[heading], p.route)
			}
		}
	}
	var b strings.Builder
	for _, heading := range slices.Sorted(maps.Keys(routes)) {
		slices.Sort(routes[heading])
		fmt.Fprintf(&b, "- %s on %d: %s\n", heading, len(routes[heading]), strings.Join(routes[heading], ", "))
	}
	return b.String()
}
