package lsp

import (
	"fmt"
	"path/filepath"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/ops"
)

// The codes of the diagnostics that are not findings.
const (
	blastRadius   = "blast-radius"
	skippedFile   = "skipped"
	projectFile   = "project-file"
	routeChanged  = "route-changed"
	configuration = "configuration"
)

// maxLinks bounds the findings that one summary links to.
const maxLinks = 500

// diagnose returns the diagnostics of each file that has any, by its absolute path.
func (v *view) diagnose() map[string]sheet {
	byPath := map[string][]protocol.Diagnostic{}
	if v.report != nil {
		for _, change := range v.report.Changes {
			if len(change.Findings) > 0 {
				v.diagnoseChange(change, byPath)
			} else if change.Kind == impact.Rerouted && change.At.Exists() {
				// Its clients are not here, so nothing is proven to fail.
				file, span := v.placeOf(change)
				message := describeChange(change) + ", which breaks its clients"
				byPath[file.Path] = append(byPath[file.Path], diagnostic(v.rangeOf(file, span), protocol.DiagnosticSeverityInformation, routeChanged, message))
			}
		}
		v.diagnoseContracts(byPath)
		v.diagnoseCycles(byPath)
		v.diagnoseRules(byPath)
	}
	v.diagnoseNotes(byPath)
	for _, remark := range ops.RemarksIn(v.graph) {
		byPath[remark.File] = append(byPath[remark.File], diagnostic(wholeLine(remark.Line), protocol.DiagnosticSeverityInformation, string(remark.Code), remark.Message))
	}
	for _, skipped := range v.skipped {
		if v.documents[skipped.File] != nil {
			message := "Faultline skips this file: " + skipped.Reason
			byPath[skipped.File] = append(byPath[skipped.File], diagnostic(wholeLine(1), protocol.DiagnosticSeverityInformation, skippedFile, message))
		}
	}
	for _, mistake := range v.mistakes {
		message := "Faultline cannot read this file, so some imports may not resolve: " + mistake.Reason
		byPath[mistake.File] = append(byPath[mistake.File], diagnostic(wholeLine(mistake.Line), protocol.DiagnosticSeverityWarning, projectFile, message))
	}
	if mistake := v.folder.Workspace.ConfigError(); mistake != nil {
		message := mistake.Message + ". The file is ignored until this is mended."
		if mistake.Key != "" {
			message = mistake.Key + ": " + message
		}
		byPath[index.ConfigFile] = []protocol.Diagnostic{diagnostic(wholeLine(mistake.Line), protocol.DiagnosticSeverityError, configuration, message)}
	}

	sheets := make(map[string]sheet, len(byPath))
	for path, diagnostics := range byPath {
		s := sheet{uri: v.uri(path), diagnostics: diagnostics}
		if d := v.documents[path]; d != nil {
			s.opened = d.opened
		}
		sheets[filepath.Join(v.folder.root, filepath.FromSlash(path))] = s
	}
	return sheets
}

// diagnoseChange adds the findings of a change and their summary, linked to one another.
func (v *view) diagnoseChange(change *impact.Change, byPath map[string][]protocol.Diagnostic) {
	file, span := v.placeOf(change)
	var toEdit, toFindings []protocol.DiagnosticRelatedInformation
	if file != nil {
		toEdit = append(toEdit, related(v.uri(file.Path), v.rangeOf(file, span), describeChange(change)))
	}
	for _, finding := range change.Findings {
		d := v.findingDiagnostic(finding)
		d.RelatedInformation = slices.Clip(toEdit)
		for _, step := range finding.Steps {
			if step.Source != finding.File.Source || step.Line() != finding.Line() {
				d.RelatedInformation = append(d.RelatedInformation, related(v.uri(step.Source.Path), v.rangeOf(step.Source, step.Span()), step.Text))
			}
		}
		byPath[finding.File.Path] = append(byPath[finding.File.Path], d)
		if len(toFindings) < maxLinks {
			toFindings = append(toFindings, related(v.uri(finding.File.Path), d.Range, d.Message))
		}
	}
	if file == nil {
		return
	}

	harm := v.damage[change]
	message := describeChange(change) + ": " + harm.describe()
	if slices.Contains(v.report.Bounded, change) {
		message += ", and more may be: its value goes further than is followed"
	}
	if left := len(change.Findings) - maxLinks; left > 0 {
		message += fmt.Sprintf(" (%d are not linked here)", left)
	}
	summary := diagnostic(toEdit[0].Location.Range, severity(harm.broken > 0), blastRadius, message)
	summary.RelatedInformation = toFindings
	byPath[file.Path] = append(byPath[file.Path], summary)
}

func (v *view) findingDiagnostic(f *impact.Finding) protocol.Diagnostic {
	return diagnostic(v.rangeOf(f.File.Source, f.Span()), severity(f.Score == impact.Hard), f.Code, f.Message)
}

func severity(proven bool) protocol.DiagnosticSeverity {
	if proven {
		return protocol.DiagnosticSeverityError
	}
	return protocol.DiagnosticSeverityWarning
}

func diagnostic(where protocol.Range, severity protocol.DiagnosticSeverity, code, message string) protocol.Diagnostic {
	return protocol.Diagnostic{Range: where, Severity: &severity, Code: &protocol.IntegerOrString{Value: code}, Source: new(serverName), Message: message}
}

func related(uri string, where protocol.Range, message string) protocol.DiagnosticRelatedInformation {
	return protocol.DiagnosticRelatedInformation{Location: protocol.Location{URI: uri, Range: where}, Message: message}
}

// wholeLine takes a line from 1.
func wholeLine(line int) protocol.Range {
	next := protocol.UInteger(max(line, 1))
	return protocol.Range{Start: protocol.Position{Line: next - 1}, End: protocol.Position{Line: next}}
}
