package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/panics"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// job is the reading of one file that may have changed.
type job struct {
	link.Change
	stamp   source.Stamp
	onDisk  bool
	buffer  *buffer
	content *source.Content // if it is already at hand
	old     *graph.Source
	good    *graph.Source // the version that stands in for half-typed code
	again   bool          // it is to be read even if its text is the same
	parsed  bool
	unread  bool // the cache has it under this stamp
}

func (w *Workspace) newJob(path string, stamp source.Stamp, onDisk, admitted bool) *job {
	j := &job{Change: link.Change{Path: path}, stamp: stamp, onDisk: onDisk}
	if admitted {
		j.buffer = w.buffers[path]
	}
	if file := w.state.Graph.File(path); file != nil {
		j.old = file.Source
	}
	return j
}

func (j *job) differs() bool { return j.Source != j.old }

// slowToParse is the size in bytes from which a whole parse is felt in a keystroke.
const slowToParse = 16 << 10

// manyFiles is the number from which reading is worth showing progress for.
const manyFiles = 50

// read does the jobs in parallel, and returns how many files it had to parse.
// Where they are many it keeps no texts that the disk has.
func (w *Workspace) read(ctx context.Context, jobs []*job, first bool, progress func(done, total int)) (parsed int, err error) {
	var next atomic.Int64
	var mu sync.Mutex
	var workers conc.WaitGroup
	done, many := 0, first || len(jobs) >= manyFiles && w.tree.InGit()
	for range min(runtime.GOMAXPROCS(0), runtime.NumCPU(), len(jobs)) {
		workers.Go(func() {
			parser := syntax.NewParser()
			defer parser.Close()
			for i := int(next.Add(1)) - 1; i < len(jobs) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				j := jobs[i]
				w.readOne(j, parser, first, many)
				mu.Lock()
				if done++; j.parsed {
					parsed++
				}
				if progress != nil && len(jobs) >= manyFiles {
					progress(done, len(jobs))
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	return parsed, ctx.Err()
}

func (w *Workspace) readOne(j *job, parser *syntax.Parser, first, many bool) {
	if j.buffer == nil && j.content == nil && !j.onDisk {
		return
	}
	language, kind := classify(j.Path)
	s := &graph.Source{Path: j.Path, Language: language.Name, Kind: kind}
	j.Source = s
	if j.buffer != nil {
		parser = j.buffer.parser
	} else if first && w.cache.restoreUnchanged(j) {
		j.unread = true
		return
	}

	content, err := w.contentOf(j)
	if errors.Is(err, fs.ErrNotExist) {
		j.Source, j.onDisk = nil, false
		return
	}
	s.Hash = content.Hash
	if !many || j.buffer != nil || j.content != nil {
		s.Text = content.Text
	}
	switch same := j.old != nil && j.old.Hash == s.Hash && !j.again; {
	case err != nil:
		skip(s, nil, err)
		if same && j.old.Skipped == s.Skipped {
			j.Source = j.old
		}
	case same && (j.old.Text != nil || j.buffer == nil):
		j.Source = j.old
	case same: // only opened in an editor
		*s = *j.old
		if s.Text = content.Text; len(s.Text) > slowToParse {
			_, _ = extract(j.Path, parser, s.Text) // so that the first keystroke has a tree to go on from
		}
	case !w.cache.restore(j):
		j.parsed = s.IsCode()
		if f, err := extract(j.Path, parser, content.Text); err != nil {
			skip(s, content.Text, err)
		} else {
			s.SetFacts(f)
		}
	}
	if j.Source == s && len(s.Facts.Errors) > 0 {
		s.Text = content.Text
		if reasons := s.Facts.Values(facts.Mistake); len(reasons) > 0 {
			s.Mistake, s.MistakeLine = reasons[0], s.Facts.Layout.Line(s.Facts.Errors[0].Start)
		}
	}
}

func (w *Workspace) contentOf(j *job) (source.Content, error) {
	switch {
	case j.content != nil:
		return *j.content, nil
	case j.buffer != nil:
		return source.NewContent(j.buffer.text)
	}
	return w.tree.Read(j.Path)
}

func skip(s *graph.Source, text []byte, reason error) {
	s.Skipped = reason.Error()
	s.SetFacts(facts.Blank(text))
}

// extract returns the facts of a text, or why there are none.
func extract(path string, parser *syntax.Parser, text []byte) (f *facts.File, err error) {
	language, _ := classify(path)
	if failure := panics.Try(func() { f, err = language.Extract(parser, text) }); failure != nil {
		slog.Error("cannot read", "file", path, "panic", failure.String())
		return nil, fmt.Errorf("internal error: %v", failure.Value)
	}
	return f, err
}
