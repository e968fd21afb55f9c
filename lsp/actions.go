package lsp

import (
	"context"
	"errors"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// codeAction offers the slice of each line in a range that has a finding.
func (s *server) codeAction(ctx context.Context, params *protocol.CodeActionParams) (any, error) {
	actions := []protocol.CodeAction{}
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	v, file, err := s.glance(ctx, params.TextDocument.URI)
	if errors.Is(err, errStale) {
		return actions, nil
	}
	if file == nil || v.report == nil {
		return actions, err
	}
	for _, finding := range v.report.Findings {
		if finding.File.Path != file.Path {
			continue
		}
		d := v.findingDiagnostic(finding)
		line := d.Range.Start.Line
		if line < params.Range.Start.Line || line > params.Range.End.Line {
			continue
		}
		if last := len(actions) - 1; last >= 0 && actions[last].Diagnostics[0].Range.Start.Line == line {
			actions[last].Diagnostics = append(actions[last].Diagnostics, d)
			continue
		}
		title := "Show the context slice for: " + finding.Message
		actions = append(actions, protocol.CodeAction{
			Title: title, Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: []protocol.Diagnostic{d},
			Command: &protocol.Command{Title: title, Command: showSlice, Arguments: []any{argument{URI: params.TextDocument.URI, Position: &d.Range.Start}}},
		})
	}
	return actions, nil
}
