package main

import (
	"context"
	"fmt"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/ops"
)

// A product is Faultline, opened on one application.
type product struct {
	*ops.Service
	snapshot *index.Snapshot
	// predicted has the routes in the impact of each function that was asked about.
	predicted map[pair]bool
}

// predict asks for the impact of every function outside tests.
func predict(ctx context.Context, workspace *index.Workspace) (*product, error) {
	snapshot, err := workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	p := &product{&ops.Service{Workspace: workspace}, snapshot, map[pair]bool{}}
	for _, file := range snapshot.Graph().Files() {
		for id, d := range file.Facts.Decls {
			if file.Kind == graph.Code && d.Kind.Callable() {
				if _, err := p.functionAt(ctx, file.Path, file.Symbol(facts.DeclID(id)).Line()); err != nil {
					return nil, err
				}
			}
		}
	}
	return p, nil
}

// functionAt runs "faultline impact FILE:LINE", notes its routes, and returns the id of its target.
// A function without a name of its own so counts as the declaration that it is in.
func (p *product) functionAt(ctx context.Context, file string, line int) (string, error) {
	impact, err := p.Impact(ctx, ops.ImpactRequest{Subject: ops.Subject{Target: fmt.Sprintf("%s:%d", file, line)}})
	if err != nil {
		return "", err
	}
	for _, route := range impact.Routes {
		p.predicted[pair{impact.Target, route.Method + " " + route.Path}] = true
	}
	return impact.Target, nil
}
