package lsp

import (
	"context"
	"fmt"
	"time"
	"weak"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/impact"
)

// contractPause is how long the typing must have stopped before the contracts of routes are compared.
const contractPause = 250 * time.Millisecond

// compareContractsLater is for after the diagnostics of a view are out. It can be stopped.
func (f *folder) compareContractsLater(v *view) (stop func()) {
	return f.later(contractPause, "contracts", func(ctx context.Context) error { return f.compareContracts(ctx, v) })
}

// compareContracts has the next update show what a view's change does to the clients of routes, if that is news.
func (f *folder) compareContracts(ctx context.Context, v *view) error {
	if v.report == nil {
		return nil
	}
	changes, err := v.report.ContractChanges(ctx)
	if err == nil && len(changes)+len(v.contracts.changes) > 0 && v.contracts.of.Value() != v.report {
		f.note(func() {
			if f.view.report == v.report {
				f.contracts = contracts{weak.Make(v.report), changes}
			}
		})
	}
	return err
}

// contracts are the last that were compared. They stay on show while newer ones are due, so that they do not flicker.
type contracts struct {
	of      weak.Pointer[impact.Report]
	changes []impact.ContractChange
}

// diagnoseContracts is Information: the clients are not here, so no site is proven to fail.
func (v *view) diagnoseContracts(byPath map[string][]protocol.Diagnostic) {
	if len(v.report.Changes) == 0 {
		return
	}
	for _, change := range v.contracts.changes {
		handler := v.graph.Symbol(change.Handler)
		if !handler.Exists() {
			continue
		}
		harm := "breaks"
		if change.Score < impact.Hard {
			harm = "may break"
		}
		d := diagnostic(v.nameRange(handler), protocol.DiagnosticSeverityInformation, routeChanged, fmt.Sprintf("%s %s, which %s its clients", change.Route, change.Detail(), harm))
		for _, breach := range change.Breaches[:min(len(change.Breaches), maxLinks)] {
			if at := v.graph.Symbol(breach.At.Key()); at.Exists() && at != handler {
				d.RelatedInformation = append(d.RelatedInformation, related(v.uri(at.Source.Path), v.nameRange(at), change.String()+" "+breach.Text))
			}
		}
		byPath[handler.Source.Path] = append(byPath[handler.Source.Path], d)
	}
}
