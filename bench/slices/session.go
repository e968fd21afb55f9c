package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/faultline/faultline/internal/lsptest"
)

// A session is an editor's time with one server on one corpus.
type session struct {
	*corpus
	*lsptest.Client
	pid     int
	judge   judge
	tried   map[string]bool // the edits so far
	timings []timing
}

// A timing is what one slice took: until its reply, and of the server's processors.
type timing struct {
	corpus, subject, target string
	wall, cpu               time.Duration
}

type finding struct {
	File         string
	Line, Column int
}

type report struct {
	Changes  []struct{ ID string }
	Findings []finding
}

func (s *session) check(ctx context.Context) (r report, err error) {
	err = s.Command(ctx, "faultline.check", nil, &r)
	return r, err
}

func (s *session) slice(ctx context.Context, subject string, argument lsptest.Object) (string, error) {
	var result struct{ Text string }
	used, began := s.cpu(), time.Now()
	err := s.Command(ctx, "faultline.slice", argument, &result)
	s.timings = append(s.timings, timing{s.Name, subject, fmt.Sprint(argument["target"]), time.Since(began), s.cpu() - used})
	return result.Text, err
}

// cpu returns how long the server's threads have run, which only Linux tells so finely. Elsewhere it is zero.
func (s *session) cpu() (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.pid))
	for _, thread := range threads {
		var ran time.Duration
		text, _ := os.ReadFile(thread)
		if _, err := fmt.Sscan(string(text), &ran); err == nil {
			total += ran
		}
	}
	return total
}

// timeSymbols slices declarations, each once.
func (s *session) timeSymbols(ctx context.Context, random *rand.Rand, count int) error {
	seen := map[string]bool{}
	for draws := 0; len(seen) < count && draws < count*maxDraws; draws++ {
		file := s.draw(random)
		text, declarations, err := s.declarations(file)
		if err != nil {
			return err
		}
		if len(declarations) == 0 {
			continue
		}
		target := fmt.Sprintf("%s:%d", file, 1+strings.Count(text[:pick(random, declarations).At], "\n"))
		if seen[target] {
			continue
		}
		seen[target] = true
		if _, err := s.slice(ctx, "symbol", lsptest.Object{"target": target}); err != nil {
			return err
		}
	}
	return nil
}

// timeRoutes slices routes that are handled in the workspace, each once.
func (s *session) timeRoutes(ctx context.Context, random *rand.Rand, count int) error {
	var listed struct {
		Routes []struct {
			Method, Path string
			Handler      struct{ File string }
		}
	}
	if err := s.Command(ctx, "faultline.routes", nil, &listed); err != nil {
		return err
	}
	served := map[string]int{}
	for _, r := range listed.Routes {
		served[r.Method+" "+r.Path]++
	}
	for _, i := range random.Perm(len(listed.Routes)) {
		r := listed.Routes[i]
		if target := r.Method + " " + r.Path; count > 0 && served[target] == 1 && r.Handler.File != "" {
			if _, err := s.slice(ctx, "route", lsptest.Object{"target": target}); err != nil {
				return err
			}
			count--
		}
	}
	return nil
}
