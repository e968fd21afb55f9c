package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/intent"
	"github.com/faultline/faultline/internal/words"
)

// The codes of the diagnostics of notes and rules.
const (
	forbidden     = "forbidden"
	staleNote     = "stale-note"
	malformedNote = "malformed"
)

const (
	// driftPause is how long the typing must have stopped before notes are held against the code.
	driftPause = 250 * time.Millisecond
	hoverNotes = 4
)

// drifts are the last that were found, by note. A note that has been edited since has none until the next.
type drifts map[*intent.Note][]intent.Drift

// findDriftsLater has a later update show the stale notes of a view, if that is news. It can be stopped.
func (f *folder) findDriftsLater(v *view) (stop func()) {
	return f.later(driftPause, "notes", func(ctx context.Context) error { return f.findDrifts(ctx, v) })
}

func (f *folder) findDrifts(ctx context.Context, v *view) error {
	if v.snapshot == nil {
		return nil
	}
	f.mu.Lock()
	earlier := f.review
	f.mu.Unlock()
	review, err := v.book.Against(v.snapshot).Review(ctx, earlier, v.report)
	if err != nil {
		return err
	}
	f.mu.Lock()
	f.review = review
	f.mu.Unlock()
	if !maps.EqualFunc(review.Stale, v.drifts, slices.Equal) {
		f.note(func() {
			if f.view.graph == v.graph {
				f.drifts = review.Stale
			}
		})
	}
	return nil
}

func (v *view) diagnoseNotes(byPath map[string][]protocol.Diagnostic) {
	for _, m := range v.book.Mistakes {
		byPath[m.File] = append(byPath[m.File], diagnostic(wholeLine(m.Line), protocol.DiagnosticSeverityWarning, malformedNote, m.Message))
	}
	for n, own := range v.drifts {
		for i := 0; i < len(own) && v.book.At(n.Path) == n; i++ {
			byPath[n.Path] = append(byPath[n.Path], driftDiagnostic(own[i]))
		}
	}
}

func driftDiagnostic(d intent.Drift) protocol.Diagnostic {
	return diagnostic(wholeLine(d.Target.Line()), protocol.DiagnosticSeverityInformation, staleNote, "This note is stale: "+d.String())
}

// diagnoseRules gives an Error where the pending change breaks a rule. An older breach is a remark, and only in an open file.
func (v *view) diagnoseRules(byPath map[string][]protocol.Diagnostic) {
	before := v.report.Before.Graph()
	add := func(violation intent.Violation, severity protocol.DiagnosticSeverity) {
		d := diagnostic(v.rangeOf(violation.File.Source, violation.Span()), severity, forbidden, violation.Message())
		d.RelatedInformation = append(d.RelatedInformation, related(v.uri(index.ConfigFile), wholeLine(violation.Rule.Line), "the rule"))
		byPath[violation.File.Path] = append(byPath[violation.File.Path], d)
	}
	for _, violation := range v.violations {
		add(violation, protocol.DiagnosticSeverityError)
	}
	for path := range v.documents {
		if file := v.graph.File(path); file != nil && len(v.book.Rules) > 0 {
			for _, violation := range intent.ViolationsIn(v.book.Rules, before, v.graph, file) {
				if !violation.New {
					add(violation, protocol.DiagnosticSeverityInformation)
				}
			}
		}
	}
}

// notes names those that cover a symbol, and those that they serve. All of their text stays text.
func (h *hover) notes() string {
	notes := h.view.book.Upward(h.view.book.Covering(h.view.graph, h.Symbol)...)
	var lines []string
	for _, n := range shortened(notes, hoverNotes) {
		label := n.Label()
		if len(h.view.drifts[n]) > 0 {
			label += ", stale"
		}
		lines = append(lines, strings.ToUpper(label[:1])+label[1:]+": "+h.link(n.Title, h.view.linkToLine(n.Path, n.TitleLine)))
	}
	if more := len(notes) - len(lines); more > 0 {
		lines = append(lines, "and "+words.Count(more, "more note"))
	}
	return strings.Join(lines, "  \n")
}

// noteIn returns the note that a document is, once the view has the client's text of it.
func (s *server) noteIn(ctx context.Context, uri string) (*view, *intent.Note) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	file, _ := pathOf(uri)
	for f, path := range holding(s.allFolders(), file) {
		d := f.document(path)
		if v, err := f.await(ctx, func(v *view) bool { return v.describes(ctx, path, d) }); err == nil && v.book.At(path) != nil {
			return v, v.book.At(path)
		}
	}
	return nil, nil
}

func isMarkdown(uri string) bool {
	return strings.HasSuffix(strings.ToLower(uri), ".md") || strings.HasSuffix(strings.ToLower(uri), ".markdown")
}

func (s *server) noteLenses(ctx context.Context, uri string) []protocol.CodeLens {
	lenses := []protocol.CodeLens{}
	v, n := s.noteIn(ctx, uri)
	if n == nil || n.Kind == "" || v.settings.Lenses == noLenses {
		return lenses
	}
	lists := v.listsOf(n)
	for _, which := range noteLists {
		text := words.Count(len(lists[which]), map[list]string{codeList: "place", routesList: "route", testsList: "test"}[which])
		switch {
		case len(lists) == 0 && which == codeList:
			text = "No code"
		case len(lists[which]) == 0:
			continue
		case which == codeList:
			text += " in the code"
		}
		where := wholeLine(n.TitleLine)
		where.End = where.Start
		subject := argument{Target: n.Path, URI: uri, List: which}
		lenses = append(lenses, protocol.CodeLens{Range: where, Command: &protocol.Command{Title: text, Command: showImpact, Arguments: []any{subject}}})
	}
	return lenses
}

var noteLists = []list{codeList, routesList, testsList}

func (v *view) listsOf(n *intent.Note) map[list][]entry {
	code, lists := v.folder.CodeOf(v.snapshot, n), map[list][]entry{}
	for _, s := range code.Symbols {
		lists[codeList] = append(lists[codeList], entryAt(s, s.QualifiedName(), ""))
	}
	for _, route := range code.Routes {
		if handler := v.graph.Symbol(route.Handler); handler.Exists() {
			lists[routesList] = append(lists[routesList], entryAt(handler, route.String(), ""))
		}
	}
	for _, test := range code.Tests {
		file := v.graph.File(test.File)
		at := file.Facts.Layout.LineSpan(test.Line).Start
		lists[testsList] = append(lists[testsList], entry{file.Source, facts.Span{Start: at, End: at}, strings.TrimPrefix(test.ID, test.File+"::"), test.Route})
	}
	return lists
}

// noteFixes offers to have a note follow each rename in a range.
func (s *server) noteFixes(ctx context.Context, params *protocol.CodeActionParams) []protocol.CodeAction {
	v, n := s.noteIn(ctx, params.TextDocument.URI)
	x := fixer{view: v, actions: []protocol.CodeAction{}}
	if n == nil {
		return x.actions
	}
	for _, d := range v.book.Against(v.snapshot).Drifts(n, v.report) {
		if line := protocol.UInteger(d.Target.Line() - 1); d.Successor != "" && params.Range.Start.Line <= line && line <= params.Range.End.Line {
			x.offer("Cover "+d.Successor+" in place of "+d.Target.Text, n.Follow(d), driftDiagnostic(d))
		}
	}
	return x.actions
}

// offerNotes offers, at a declaration that was renamed, to have each note on it follow.
func (x *fixer) offerNotes(file *graph.File, within func(protocol.Position) bool) {
	for _, change := range x.report.Changes {
		if heir := change.Heir; !heir.Exists() || heir.Source != file.Source || !within(x.nameRange(heir).Start) {
			continue
		}
		r := x.book.Against(x.snapshot)
		for _, n := range x.book.Covering(x.report.Before.Graph(), change.Before) {
			for _, d := range r.Drifts(n, x.report) {
				if d.Successor == change.Heir.ID() {
					x.offer(fmt.Sprintf("Have the %s in %s cover %s", n.Kind, n.Path, change.Heir.QualifiedName()), n.Follow(d))
				}
			}
		}
	}
}
