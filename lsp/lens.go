package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func (s *server) codeLens(ctx context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	if isMarkdown(params.TextDocument.URI) {
		return s.noteLenses(ctx, params.TextDocument.URI), nil
	}
	lenses := []protocol.CodeLens{}
	v, file, err := s.preview(ctx, params.TextDocument.URI)
	switch {
	case v != nil || err != nil:
	case s.client.Capabilities.Workspace.CodeLens.RefreshSupport:
		v, file, err = s.glance(ctx, params.TextDocument.URI)
	default: // it cannot be told to ask again
		v, file, err = s.look(ctx, params.TextDocument.URI)
	}
	// The error keeps the lenses that are shown, but is logged. At the start there are none to keep.
	if errors.Is(err, errStale) && slices.ContainsFunc(s.allFolders(), func(f *folder) bool { return f.latest() == nil }) {
		return lenses, nil
	}
	if file == nil || v.settings.Lenses == noLenses {
		return lenses, err
	}

	var symbols []graph.Symbol
	for id := 1; id < len(file.Keys); id++ {
		if symbol := file.Symbol(facts.DeclID(id)); v.mayHaveLens(symbol) {
			symbols = append(symbols, symbol)
		}
	}
	slices.SortFunc(symbols, graph.Symbol.Compare)
	for _, summary := range v.summarise(symbols...) {
		for _, f := range summary.figures() {
			where := v.nameRange(summary.Symbol)
			subject := argument{Target: summary.ID(), URI: params.TextDocument.URI, Position: &where.Start, List: f.list}
			lenses = append(lenses, protocol.CodeLens{Range: where, Command: &protocol.Command{Title: f.text, Command: showImpact, Arguments: []any{subject}}})
		}
	}
	return lenses, nil
}

// mayHaveLens leaves out variables, and fields that are no columns, until they change: they are too many.
func (v *view) mayHaveLens(s graph.Symbol) bool {
	change, d := v.changes[s.Key()], s.Decl()
	switch {
	case change != nil && len(change.Findings) > 0:
		return true
	case runsUnnamed(s) || d.Transparent() || d.Flags&(facts.Overload|facts.Accessor|facts.Local) != 0:
		return false
	case d.Kind.Callable() || d.Kind == facts.Class || len(v.graph.Stores(s.Key())) > 0:
		return change != nil || v.settings.Lenses == allLenses
	}
	return change != nil && change.Kind != impact.Added
}

// figures returns one lens each, so that a click on a number lists what it
// counts. There are none if there is nothing to add.
func (s *summary) figures() (figures []figure) {
	if s.view.partial {
		return s.partialFigures()
	}
	if harm := s.damage.figures(); len(harm) > 0 {
		return harm
	}
	if len(s.handles) > 0 {
		own := oneLine(s.handles[0].String())
		if more := len(s.handles) - 1; more > 0 {
			own += fmt.Sprintf(" and %d more", more)
		}
		figures = append(figures, figure{own, routesList})
	}
	if len(s.starts) > 0 {
		figures = append(figures, figure{oneLine(s.starts[0].Framework + " " + s.starts[0].Kind.String()), entriesList})
	}
	if s.Decl().Flags&facts.Anonymous != 0 && strings.Contains(s.Name(), "/") {
		// Its one user is the call that registers it, so the lens says what it is called.
		if len(figures) == 0 {
			figures = []figure{{oneLine(s.Name()), callersList}}
		}
		return figures
	}
	figures = append(figures, s.counts()...)
	switch {
	case s.isNested() && len(s.handles)+len(s.starts) == 0:
		return nil // its callers are on the same screen
	case len(figures) == 0:
		return s.unused()
	case s.change != nil && s.change.Kind != impact.Added:
		figures[0].text = "Changed" + separator + figures[0].text
	}
	return figures
}

func (s *summary) isNested() bool {
	return s.Source.Facts.Encloser(s.Index) != facts.Module && s.Parent().Decl().Form != facts.Literal ||
		s.Decl().Flags&facts.Anonymous != 0 && s.Name() != "default"
}

func (s *summary) unused() []figure {
	switch kind := s.Decl().Kind; {
	case !kind.Callable() && kind != facts.Class, s.Source.Kind == graph.TestCode, s.mayBeRegistered():
		return nil
	case len(s.doubts()) > 0:
		return []figure{{"No known " + s.noun() + "s" + separator + strings.Join(s.doubts(), separator), unknownList}}
	}
	return []figure{{"No " + s.noun() + "s", callersList}}
}
