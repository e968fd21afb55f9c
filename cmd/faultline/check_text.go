package main

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/gate"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

// untestedInCheck keeps a change of middleware from burying the findings under every route.
const untestedInCheck = 10

// writeCheck writes a check for people.
func writeCheck(w io.Writer, c gate.Check) error {
	p, r := newPrinter(w, c.Root), c.CheckResult
	p.linef(dim, "%s since %s", words.Count(len(r.Changes), "change"), r.Base)
	causes, routeChanges := gate.Causes(r), gate.RouteChanges(r)
	for _, cause := range causes {
		p.cause(cause)
	}
	p.otherDetails(r, causes, routeChanges)

	var rows [][]cell
	for _, change := range routeChanges {
		row := []cell{{bold, change.ID}, {plain, gate.Describe(change)}}
		if len(change.Fields) > 0 {
			row = append(row, p.place(change.Fields[0].File, change.Fields[0].Line))
		}
		rows = append(rows, row)
	}
	p.section(words.Count(len(rows), "route change")+" for clients", rows)
	p.scoredRoutes(gate.RoutesAt(r, impact.Hard), "broken")
	p.scoredRoutes(gate.RoutesAt(r, impact.Medium), "at risk")
	p.scoredEntryPoints(r.Entries, impact.Hard, "broken")
	p.scoredEntryPoints(r.Entries, impact.Medium, "at risk")
	rows = nil
	for _, n := range r.Notes {
		rows = append(rows, []cell{{cyan, string(n.Kind)}, {plain, n.Title}, {plain, n.State()}, p.place(n.File, n.Line)})
	}
	p.section("Features and requirements reached", rows)

	rows = nil
	for _, rule := range r.BrokenRules {
		rows = append(rows, []cell{p.place(rule.File, rule.Line), {plain, rule.Message}})
	}
	p.section(words.Count(len(rows), "forbidden use")+", which the judge fails", rows)
	if r.Coverage != nil {
		p.untested(r.Coverage.Gaps, untestedInCheck)
	}

	rows = nil
	for _, f := range r.Silenced {
		rows = append(rows, []cell{p.place(f.File, f.Line), {dim, f.Code}, {plain, f.Reason}})
	}
	p.section(words.Count(len(rows), "finding")+" silenced", rows)

	rows = nil
	for _, cycle := range r.NewCycles {
		rows = append(rows, []cell{p.place(cycle.File, cycle.Line), {plain, cycle.Message()}})
	}
	p.section(words.Count(len(rows), "new import cycle"), rows)

	rows = nil
	for _, file := range r.Unparsed {
		rows = append(rows, []cell{{plain, p.path(file)}})
	}
	p.section(words.Count(len(rows), "file")+" with a new syntax error, checked as last seen whole", rows)
	p.skipped(r.Skipped)
	p.verdict(r)
	return p.flush()
}

func (p *printer) cause(c gate.Cause) {
	p.line()
	p.line(cell{bold, gate.Name(c.ID)}, cell{plain, " " + gate.Describe(c.Change) + "  "}, p.place(c.File, c.Line))
	// Findings are aligned with one another as far as the next that has steps.
	var rows [][]cell
	for _, f := range c.Findings {
		rows = append(rows, p.finding(f))
		// Steps on its own line say nothing that the message does not.
		if !slices.ContainsFunc(f.Steps, func(s ops.Step) bool { return s.File != f.File || s.Line != f.Line }) {
			continue
		}
		var steps [][]cell
		for _, s := range f.Steps {
			steps = append(steps, []cell{p.place(s.File, s.Line), {dim, s.Text}})
		}
		p.table("  ", rows)
		p.table("      ", steps)
		rows = nil
	}
	p.table("  ", rows)
}

func (p *printer) finding(f ops.Finding) []cell {
	severity := cell{red, "error"}
	if f.Score < impact.Hard {
		severity = cell{yellow, "warning"}
	}
	// The code is what a silence names.
	return []cell{{plain, p.place(f.File, f.Line).text}, severity, {plain, f.Message}, {dim, "[" + f.Code + "]"}}
}

// otherDetails shows the changes of behaviour that break no site, such as a new default.
func (p *printer) otherDetails(r *ops.CheckResult, causes []gate.Cause, routeChanges []ops.Change) {
	shown := map[string]bool{}
	for _, c := range causes {
		shown[c.ID] = true
	}
	for _, c := range routeChanges {
		shown[c.ID] = true
	}
	var rows [][]cell
	for _, c := range r.Changes {
		if c.Detail != "" && !shown[c.ID] {
			rows = append(rows, []cell{p.place(c.File, c.Line), {plain, gate.Name(c.ID) + " " + gate.Describe(c)}})
		}
	}
	p.section(words.Count(len(rows), "change")+" of behaviour without findings", rows)
}

func (p *printer) scoredRoutes(routes []ops.ScoredRoute, state string) {
	var rows [][]cell
	for _, route := range routes {
		rows = append(rows, []cell{{cyan, route.Method}, {plain, route.Path}})
	}
	p.section(words.Count(len(rows), "route")+" "+state, rows)
}

func entryPointsAt(entries []ops.EntryPoint, score impact.Score) []ops.EntryPoint {
	return slices.DeleteFunc(slices.Clone(entries), func(e ops.EntryPoint) bool { return e.Score != score })
}

func (p *printer) scoredEntryPoints(entries []ops.EntryPoint, score impact.Score, state string) {
	var rows [][]cell
	for _, e := range entryPointsAt(entries, score) {
		rows = append(rows, []cell{{cyan, e.Kind}, {plain, e.Name}, p.place(e.File, e.Line)})
	}
	p.section(words.Count(len(rows), "entry point")+" "+state, rows)
}

func (p *printer) verdict(r *ops.CheckResult) {
	p.line()
	switch {
	case len(r.Findings) > 0:
		p.linef(bold, "%s.", gate.Tally(r))
	case len(r.Unparsed) > 0:
		p.linef(yellow, "The change cannot be checked in full until it parses.")
	case len(r.BrokenRules) > 0:
		p.linef(yellow, "No code is broken, but a rule is.")
	case len(gate.RouteChanges(r)) > 0:
		p.linef(yellow, "Nothing in this workspace is broken, but its clients may be.")
	case len(r.Silenced) > 0:
		p.linef(green, "Nothing is broken, but for what is silenced.")
	default:
		p.linef(green, "Nothing is broken.")
	}
	if spread := gate.Spread(r, strconv.Quote); spread != "" {
		p.linef(plain, "%s", spread)
	}
	if fixable := len(slices.DeleteFunc(slices.Clone(r.Findings), func(f ops.Finding) bool { return f.Fix == nil })); fixable > 0 {
		p.linef(plain, "`faultline fix` can mend %s.", words.Count(fixable, "finding"))
	}
	var soft []string
	if n := len(gate.RoutesAt(r, impact.Soft)); n > 0 {
		soft = append(soft, words.Count(n, "route"))
	}
	if n := len(entryPointsAt(r.Entries, impact.Soft)); n > 0 {
		soft = append(soft, words.Count(n, "entry point"))
	}
	if len(soft) > 0 {
		p.linef(plain, "Changed code also runs in %s.", strings.Join(soft, " and "))
	}
	if r.Coverage != nil && r.Coverage.Tests > 0 {
		p.linef(plain, "The change is reached by %s, which \"faultline tests\" lists.", words.Count(r.Coverage.Tests, "test"))
	} else if r.Coverage != nil && len(r.Changes) > 0 {
		p.linef(plain, "No test is seen to reach the change.")
	}
	for _, gap := range gate.Gaps(r) {
		p.linef(yellow, "Not checked: %s.", gap)
	}
}
