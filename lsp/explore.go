package lsp

import (
	"context"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/search"
)

// inFolder makes a command of an operation. Without a subject, it runs in the folder that a URI names, or else that last worked in.
func inFolder[Request, Result any](
	run func(*ops.Service, context.Context, Request) (*Result, error),
	request func(argument, ops.Subject) Request,
) func(*server, context.Context, argument) (any, error) {
	return func(s *server, ctx context.Context, a argument) (any, error) {
		v, subject, err := s.subject(ctx, a)
		if err != nil {
			return nil, err
		}
		return run(&v.folder.Service, ctx, request(a, subject))
	}
}

func noRequest(argument, ops.Subject) struct{} { return struct{}{} }

func searchRequest(a argument, _ ops.Subject) ops.SearchRequest {
	return ops.SearchRequest{Query: a.Query, Kinds: a.Kinds, Limit: a.Limit}
}

func traceRequest(a argument, subject ops.Subject) ops.TraceRequest {
	return ops.TraceRequest{Subject: subject, Direction: a.Direction, Kinds: a.Kinds, Depth: a.Depth, Limit: a.Limit}
}

func pathRequest(a argument, subject ops.Subject) ops.PathRequest {
	return ops.PathRequest{Subject: subject, To: a.To}
}

func recallRequest(a argument, subject ops.Subject) ops.RecallRequest {
	return ops.RecallRequest{Subject: subject, Query: a.Query, Limit: a.Limit}
}

func judgeRequest(a argument, _ ops.Subject) ops.JudgeRequest {
	return ops.JudgeRequest{Base: a.Base, Scope: a.Scope}
}

const maxSymbols = 500

// workspaceSymbol lists routes and tables. All else is left to the language's own server.
func (s *server) workspaceSymbol(ctx context.Context, params *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	symbols := []protocol.SymbolInformation{}
	for _, f := range s.allFolders() {
		v := f.latest()
		if v == nil {
			continue // an editor shows no other server's symbols until it has ours
		}
		for _, m := range search.Landmarks(v.graph, strings.TrimSpace(params.Query), maxSymbols) {
			kind := protocol.SymbolKindStruct
			if m.Kind == search.Route {
				kind = protocol.SymbolKindEvent
			}
			symbols = append(symbols, protocol.SymbolInformation{
				Name: m.Name, Kind: kind, ContainerName: new(m.QualifiedName()),
				Location: protocol.Location{URI: v.uri(m.Source.Path), Range: v.rangeOf(m.Source, m.Source.Facts.NameSpan(m.Index))},
			})
		}
	}
	return symbols, nil
}

const importCycle = "import-cycle"

func (v *view) diagnoseCycles(byPath map[string][]protocol.Diagnostic) {
	for _, cycle := range v.folder.NewCycles(v.report) {
		byPath[cycle.File] = append(byPath[cycle.File], diagnostic(wholeLine(cycle.Line), protocol.DiagnosticSeverityHint, importCycle, cycle.Message()))
	}
}
