// Command slices makes seeded breaking edits in real repositories, slices one finding of each, and prints
// Markdown: whether the slices are enough, how small they are, and how long they take. docs/slices.md has the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/faultline/faultline/internal/lsptest"
)

type bench struct {
	seed             uint64
	edits, subjects  int // of each corpus
	faultline, peer  string
	scratch, corpora string

	trials  []*trial
	timings []timing
}

func main() {
	log.SetFlags(0)
	home, _ := os.UserHomeDir()
	b := &bench{corpora: cmp.Or(os.Getenv("CORPORA"), filepath.Join(home, "corpora"))}
	names := flag.String("corpora", "dispatch,saleor,overseerr,answer", "those of bench/corpora.toml to measure on")
	flag.Uint64Var(&b.seed, "seed", 1, "of every choice")
	flag.IntVar(&b.edits, "edits", 50, "breaking edits of each corpus")
	flag.IntVar(&b.subjects, "subjects", 100, "symbols, and as many routes, to time in each corpus")
	flag.StringVar(&b.faultline, "faultline", "", "the program to measure (default: build it)")
	flag.StringVar(&b.peer, "codegraph", ".tools/codegraph/bin/codegraph", "the peer; empty for none")
	verbose := flag.Bool("v", false, "also print each finding's slice, and the slowest subjects")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := b.run(ctx, strings.Split(*names, ",")); err != nil {
		log.Fatal("slices: ", err)
	}
	b.report(os.Stdout, *verbose)
}

func (b *bench) run(ctx context.Context, names []string) error {
	corpora, err := loadCorpora(names)
	if err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "faultline-slices-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if err := b.findPrograms(ctx); err != nil {
		return err
	}
	for _, c := range corpora {
		if err := b.measure(ctx, c); err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	return nil
}

func (b *bench) findPrograms(ctx context.Context) (err error) {
	if b.peer != "" {
		if b.peer, err = filepath.Abs(b.peer); err != nil {
			return err
		}
	}
	if b.faultline == "" {
		b.faultline = filepath.Join(b.scratch, "faultline")
		_, err = output(exec.CommandContext(ctx, "go", "build", "-o", b.faultline, "./cmd/faultline"))
	}
	return err
}

func (b *bench) measure(ctx context.Context, c *corpus) error {
	log.Printf("%s: Faultline", c.Name)
	if err := c.clone(ctx, b.corpora, b.scratch); err != nil {
		return err
	}
	// Each kind of subject has a new server, in which every file is sliced for the first time.
	random, first := rand.New(rand.NewPCG(b.seed, 0)), len(b.trials)
	for _, work := range []func(*session) error{
		func(s *session) error { return b.breakThings(ctx, s) },
		func(s *session) error { return s.timeSymbols(ctx, random, b.subjects) },
		func(s *session) error { return s.timeRoutes(ctx, random, b.subjects) },
	} {
		if err := b.serve(ctx, c, work); err != nil {
			return err
		}
	}
	if b.peer == "" {
		return nil
	}
	log.Printf("%s: codegraph", c.Name)
	if _, err := b.codegraph(ctx, c, "init", "-y", "."); err != nil {
		return err
	}
	for _, t := range b.trials[first:] {
		if err := b.askCodegraph(ctx, c, t); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) breakThings(ctx context.Context, s *session) error {
	for number := range b.edits {
		t, err := s.trial(ctx, b.seed, number)
		if err != nil {
			return err
		}
		b.trials = append(b.trials, t)
	}
	return nil
}

// serve runs the language server, and a judge, for as long as some work takes.
func (b *bench) serve(ctx context.Context, c *corpus, work func(*session) error) (err error) {
	j, err := languages[c.Language].judge(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, j.Close()) }()
	cmd := exec.CommandContext(ctx, b.faultline, "lsp")
	cmd.Env, cmd.Stderr = append(cmd.Environ(), "FAULTLINE_CACHE_DIR="+filepath.Join(b.scratch, "cache")), os.Stderr
	server, err := lsptest.Spawn(cmd, c.root)
	if err != nil {
		return err
	}
	defer server.Kill()
	if _, err := server.Initialize(ctx, nil); err != nil {
		return err
	}
	s := &session{corpus: c, Client: server.Client, pid: cmd.Process.Pid, judge: j, tried: map[string]bool{}}
	if r, err := s.check(ctx); err != nil {
		return err
	} else if len(r.Changes) > 0 {
		return fmt.Errorf("%s has changed before any edit", r.Changes[0].ID)
	}
	if err := work(s); err != nil {
		return err
	}
	b.timings = append(b.timings, s.timings...)
	return server.Shutdown(ctx)
}
