package lsp

import (
	"context"
	"errors"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/impact"
)

// codeAction offers, for the findings and the changes in a range, their fixes and then their slices.
func (s *server) codeAction(ctx context.Context, params *protocol.CodeActionParams) (any, error) {
	actions := []protocol.CodeAction{}
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	if isMarkdown(params.TextDocument.URI) {
		return s.noteFixes(ctx, params), nil
	}
	v, file, err := s.glance(ctx, params.TextDocument.URI)
	if errors.Is(err, errStale) {
		return actions, nil
	}
	if file == nil || v.report == nil {
		return actions, err
	}
	asked := func(at protocol.Position) bool {
		return params.Range.Start.Line <= at.Line && at.Line <= params.Range.End.Line
	}
	var findings []*impact.Finding
	var changes []*impact.Change
	for _, finding := range v.report.Findings {
		if finding.File.Path == file.Path && asked(v.position(file.Source, finding.Span().Start)) {
			findings = append(findings, finding)
		}
	}
	for _, change := range v.report.Changes {
		if len(change.Findings) == 0 {
			continue
		}
		if source, span := v.placeOf(change); source == file.Source && asked(v.position(source, span.Start)) {
			changes = append(changes, change)
		}
	}
	actions = append(actions, v.quickFixes(ctx, findings, changes)...)
	notes := fixer{view: v}
	notes.offerNotes(file, asked)
	actions = append(actions, notes.actions...)
	return append(actions, v.sliceActions(params.TextDocument.URI, findings)...), nil
}

// sliceActions offers one slice for each line.
func (v *view) sliceActions(uri string, findings []*impact.Finding) (actions []protocol.CodeAction) {
	for _, finding := range findings {
		d := v.findingDiagnostic(finding)
		if last := len(actions) - 1; last >= 0 && actions[last].Diagnostics[0].Range.Start.Line == d.Range.Start.Line {
			actions[last].Diagnostics = append(actions[last].Diagnostics, d)
			continue
		}
		title := "Show the context slice for: " + finding.Message
		actions = append(actions, protocol.CodeAction{
			Title: title, Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: []protocol.Diagnostic{d},
			Command: &protocol.Command{Title: title, Command: showSlice, Arguments: []any{argument{URI: uri, Position: &d.Range.Start}}},
		})
	}
	return actions
}
