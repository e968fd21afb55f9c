package lsp

import (
	"context"
	"slices"
	"strconv"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

var symbolKinds = map[facts.DeclKind]protocol.SymbolKind{
	facts.ModuleDecl: protocol.SymbolKindModule,
	facts.Class:      protocol.SymbolKindClass,
	facts.Function:   protocol.SymbolKindFunction,
	facts.Method:     protocol.SymbolKindMethod,
	facts.Variable:   protocol.SymbolKindVariable,
	facts.Field:      protocol.SymbolKindField,
}

func (s *server) prepareCallHierarchy(ctx context.Context, params *protocol.CallHierarchyPrepareParams) ([]protocol.CallHierarchyItem, error) {
	v, file, err := s.look(ctx, params.TextDocument.URI)
	if file == nil {
		return nil, err
	}
	symbol, _ := v.symbolAt(file, params.Position)
	if !symbol.Exists() || !symbol.Decl().Kind.Callable() && symbol.Decl().Kind != facts.Class {
		return nil, nil
	}
	return []protocol.CallHierarchyItem{v.item(symbol)}, nil
}

func (s *server) incomingCalls(ctx context.Context, params *protocol.CallHierarchyIncomingCallsParams) ([]protocol.CallHierarchyIncomingCall, error) {
	calls := []protocol.CallHierarchyIncomingCall{}
	v, callee, err := s.findItem(ctx, params.Item)
	if !callee.Exists() {
		return calls, err
	}
	uses := v.graph.Uses(callee.Key())
	// A call of the method that it overrides may land here.
	for _, own := range v.graph.UsesBy(callee.Key()) {
		if own.Kind == graph.Overrides {
			uses = append(uses, slices.DeleteFunc(v.graph.Uses(own.To), func(u graph.Use) bool { return u.Flags&graph.Exact != 0 })...)
		}
	}
	for _, group := range v.groupCalls(uses, func(u graph.Use) graph.Symbol { return u.User() }) {
		calls = append(calls, protocol.CallHierarchyIncomingCall{From: v.item(group.symbol), FromRanges: group.sites})
	}
	return calls, nil
}

func (s *server) outgoingCalls(ctx context.Context, params *protocol.CallHierarchyOutgoingCallsParams) ([]protocol.CallHierarchyOutgoingCall, error) {
	calls := []protocol.CallHierarchyOutgoingCall{}
	v, caller, err := s.findItem(ctx, params.Item)
	if !caller.Exists() {
		return calls, err
	}
	for _, group := range v.groupCalls(v.graph.UsesBy(caller.Key()), func(u graph.Use) graph.Symbol { return v.graph.Symbol(u.To) }) {
		calls = append(calls, protocol.CallHierarchyOutgoingCall{To: v.item(group.symbol), FromRanges: group.sites})
	}
	return calls, nil
}

// mayRun also holds for a function that is handed on, as a lens counts that among its callers.
func (v *view) mayRun(u graph.Use) bool {
	target := v.graph.Symbol(u.To)
	return target.Exists() && (u.Kind == graph.Calls || u.Kind == graph.RunsBefore || u.Kind.Spreads() && target.Decl().Kind.Callable())
}

type callGroup struct {
	symbol graph.Symbol
	sites  []protocol.Range
}

// groupCalls groups the uses that may run their target by one of their ends, in order.
func (v *view) groupCalls(uses []graph.Use, end func(graph.Use) graph.Symbol) (groups []*callGroup) {
	bySymbol := map[graph.Symbol]*callGroup{}
	for _, use := range uses {
		if !v.mayRun(use) {
			continue
		}
		symbol := end(use)
		group := bySymbol[symbol]
		if group == nil {
			group = &callGroup{symbol: symbol}
			bySymbol[symbol], groups = group, append(groups, group)
		}
		if site := v.rangeOf(use.File.Source, use.Span()); !slices.Contains(group.sites, site) {
			group.sites = append(group.sites, site)
		}
	}
	return groups
}

// item carries the symbol's key, which still finds it after lines have moved.
// That is a string, as JavaScript would round the number.
func (v *view) item(s graph.Symbol) protocol.CallHierarchyItem {
	detail := s.Source.Path
	if i := slices.IndexFunc(v.graph.Routes(), func(r graph.Route) bool { return r.Handler == s.Key() }); i >= 0 {
		detail = oneLine(v.graph.Routes()[i].String())
	}
	// Editors refuse a name that is outside its range, as that of a field can be.
	whole, name := s.Decl().Span, s.Source.Facts.NameSpan(s.Index)
	whole = facts.Span{Start: min(whole.Start, name.Start), End: max(whole.End, name.End)}
	return protocol.CallHierarchyItem{
		Name: s.QualifiedName(), Kind: symbolKinds[s.Decl().Kind], Detail: &detail,
		URI: v.uri(s.Source.Path), Range: v.rangeOf(s.Source, whole), SelectionRange: v.rangeOf(s.Source, name),
		Data: strconv.FormatUint(uint64(s.Key()), 16),
	}
}

// findItem returns no symbol if the item's declaration is gone.
func (s *server) findItem(ctx context.Context, item protocol.CallHierarchyItem) (*view, graph.Symbol, error) {
	// The answer has positions in other files than the item's.
	if _, err := s.settle(ctx); err != nil {
		return nil, graph.Symbol{}, err
	}
	v, file, err := s.look(ctx, item.URI)
	if file == nil {
		return nil, graph.Symbol{}, err
	}
	data, _ := item.Data.(string)
	if key, err := strconv.ParseUint(data, 16, 64); err == nil && slices.Contains(file.Keys, graph.Key(key)) {
		return v, v.graph.Symbol(graph.Key(key)), nil
	}
	// An item that a folder around this one made has another key.
	symbol, _ := v.symbolAt(file, item.SelectionRange.Start)
	if symbol.Exists() && symbol.QualifiedName() != item.Name {
		symbol = graph.Symbol{}
	}
	return v, symbol, nil
}
