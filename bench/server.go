package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/faultline/faultline/internal/lsptest"
)

// A session is an editor's time with one server on one workspace.
type session struct {
	*lsptest.Client
	*workspace
	began time.Time
	pid   int
	pace  time.Duration // between keystrokes
}

// serve runs a tool's language server for as long as work takes, and records its peak memory.
func (b *bench) serve(ctx context.Context, w *workspace, t tool, subcommand string, hello lsptest.Object, work func(session) error) (err error) {
	var stderr strings.Builder
	cmd := b.command(ctx, t, w, subcommand)
	cmd.Stderr = &stderr
	began := time.Now()
	server, err := lsptest.Spawn(cmd, w.root)
	if err != nil {
		return err
	}
	defer func() {
		server.Kill()
		if err != nil {
			err = fmt.Errorf("%w\n%s", err, strings.TrimSpace(stderr.String()))
		}
	}()

	if _, err := server.Initialize(ctx, hello); err != nil {
		return err
	}
	if err := work(session{server.Client, w, began, cmd.Process.Pid, pace}); err != nil {
		return err
	}
	if err := server.Shutdown(ctx); err != nil {
		return err
	}
	state, err := server.Wait(ctx)
	if err != nil {
		return err
	}
	w.figures.addMemory(t, serverMemory, state)
	return nil
}

const editorName = "the benchmark"

// edit serves a workspace with Faultline, to a client that has a status bar.
func (b *bench) edit(ctx context.Context, w *workspace, work func(session) error) error {
	return b.serve(ctx, w, faultline, "lsp", lsptest.Object{
		"clientInfo": lsptest.Object{"name": editorName},
		"capabilities": lsptest.Object{
			"textDocument": lsptest.Object{
				"hover":              lsptest.Object{"contentFormat": []string{"markdown"}},
				"publishDiagnostics": lsptest.Object{"relatedInformation": true},
			},
			"workspace":    lsptest.Object{"codeLens": lsptest.Object{"refreshSupport": true}},
			"window":       lsptest.Object{"workDoneProgress": true},
			"experimental": lsptest.Object{"faultlineStatus": true},
		},
	}, work)
}

// editor measures Faultline's server, started on an empty cache.
func (b *bench) editor(ctx context.Context, w *workspace) error {
	if err := w.dropCache(); err != nil {
		return err
	}
	return b.edit(ctx, w, func(s session) error {
		if err := s.expectClean(ctx); err != nil {
			return err
		}
		times, err := s.keystrokes(ctx, w.Edit, b.rounds)
		if err != nil {
			return err
		}
		s.figures.addKeystrokes(faultline, times)
		for m, e := range map[measure]*edit{routerP95: w.Router, columnP95: w.Column} {
			if e == nil {
				continue
			}
			if err := s.timeKeystrokes(ctx, m, *e, b.rounds); err != nil {
				return err
			}
		}
		if err := s.requestsAtRest(ctx, b.sample); err != nil {
			return err
		}
		return s.explore(ctx, b.sample)
	})
}

// check waits until the server has caught up, and returns the places that it holds to be broken, or else those that may be.
func (s session) check(ctx context.Context, proven bool) ([]lsptest.Place, error) {
	var report struct {
		Findings []struct {
			lsptest.Place
			Score float64
		}
	}
	err := s.Command(ctx, "faultline.check", nil, &report)
	var broken []lsptest.Place
	for _, finding := range report.Findings {
		if (finding.Score == 1) == proven {
			broken = append(broken, finding.Place)
		}
	}
	return lsptest.SortedPlaces(broken), err
}

// catchUp waits for what was sent so far, with a small question. A check would read the disk again.
func (s session) catchUp(ctx context.Context) error { return s.expectDeclared(ctx, s.Subject) }

func (s session) expectDeclared(ctx context.Context, id string) error {
	return s.Command(ctx, "faultline.path", lsptest.Object{"target": id, "to": id}, nil)
}

// expectClean also makes sure that no error of one round is left to be counted in the next.
func (s session) expectClean(ctx context.Context) error {
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	if shown, changes := s.Findings(lsptest.Error), s.status().Changes; len(shown) > 0 || changes > 0 {
		return fmt.Errorf("%d changes without an edit, and errors at %v", changes, shown)
	}
	return nil
}

// The server sends its status after the diagnostics of each update.
const statusMethod = "faultline/status"

type status struct{ Changes, Errors, Warnings int }

// statuses returns those that have come, but for the first few.
func (s session) statuses(skip int) (all []status) {
	for _, message := range s.Received(statusMethod)[skip:] {
		var next status
		_ = json.Unmarshal(message, &next) // No edit can be timed without its counts.
		all = append(all, next)
	}
	return all
}

func (s session) updates() int { return len(s.Received(statusMethod)) }

// status returns the latest.
func (s session) status() status {
	if last := s.statuses(max(s.updates()-1, 0)); len(last) > 0 {
		return last[len(last)-1]
	}
	return status{}
}
