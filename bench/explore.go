package main

import (
	"context"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/faultline/faultline/internal/lsptest"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/words"
)

// explore times the questions about the graph, each about other declarations. Every fourth search has a slip.
func (s session) explore(ctx context.Context, sample int) error {
	var around ops.ImpactResult
	if err := s.Command(ctx, "faultline.impact", lsptest.Object{"target": s.Subject}, &around); err != nil {
		return err
	}
	timed := func(m measure, command string, argument lsptest.Object) error {
		began := time.Now()
		err := s.Command(ctx, command, argument, nil)
		s.figures.addTimes(faultline, m, time.Since(began))
		return err
	}
	if err := timed(firstSearch, "faultline.search", lsptest.Object{"query": "first"}); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(2, 2))
	for round := range sample {
		id := around.Functions[random.IntN(len(around.Functions))].ID
		all := words.Split(id)
		query := strings.Join(all[max(len(all)-4, 0):], " ")
		if round%4 == 0 {
			query += "x"
		}
		for _, q := range []struct {
			measure  measure
			command  string
			argument lsptest.Object
		}{
			{searchP95, "faultline.search", lsptest.Object{"query": query}},
			{traceP95, "faultline.trace", lsptest.Object{"target": id}},
			{pathP95, "faultline.path", lsptest.Object{"target": id, "to": s.Subject}},
		} {
			if err := timed(q.measure, q.command, q.argument); err != nil {
				return err
			}
		}
	}
	return nil
}
