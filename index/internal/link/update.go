package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sourcegraph/conc"
	parallel "github.com/sourcegraph/conc/iter"
	"github.com/sourcegraph/conc/panics"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Change is a new version of a file.
type Change struct {
	Path   string
	Source *graph.Source // nil if the file is gone
	// Stored are links that an earlier run made for these bytes, under Digest.
	Stored *graph.Links
	Digest uint64
}

// update is one step from a state to the next. Links depend on facts alone,
// so no file is linked twice in it.
type update struct {
	*world
	files    map[string]*graph.File // those that differ from the old graph
	relinked map[string]bool
	changed  map[graph.Question]bool // questions with new answers
	followed map[graph.Question]bool // those of them whose askers have been linked
	workers  []worker
}

// worker keeps what it has worked out from one round to the next.
type worker struct {
	purpose Purpose
	linkers map[*Language]*FileLinker
}

// Update returns the state after some files have changed. It links them, then
// whatever asked a question that they now answer differently, and so on.
func (s *State) Update(ctx context.Context, changes []Change) (*State, error) {
	sources := make(map[string]*graph.Source, len(changes))
	for _, c := range changes {
		sources[c.Path] = c.Source
	}
	u := &update{
		world: newWorld(s.linker, s, sources),
		files: make(map[string]*graph.File, len(changes)), relinked: map[string]bool{}, changed: map[graph.Question]bool{}, followed: map[graph.Question]bool{},
		workers: make([]worker, min(runtime.GOMAXPROCS(0), runtime.NumCPU())),
	}

	var edit graph.Edit
	var dirty []*graph.Source
	for _, c := range changes {
		switch old := s.Graph.File(c.Path); {
		case c.Source == nil && old != nil:
			edit.Remove = append(edit.Remove, c.Path)
			differing(u.changed, old.Answers, nil)
			u.changed[wholeQuestion(old.Source)] = true
		case c.Stored != nil && !c.Stored.Entangled && old == nil:
			u.files[c.Path] = &graph.File{Source: c.Source, Links: c.Stored}
		case c.Source != nil:
			dirty = append(dirty, c.Source)
		}
	}
	restored := u.restoreAhead()
	u.updateLayout(changes)
	u.structure = s.structureAfter(changes)
	ahead := u.routesAhead(s.replayed)
	u.linkAll(ctx, dirty)
	if len(s.Graph.Files()) == 0 {
		u.linkAll(ctx, u.outdated(changes))
	}
	for ctx.Err() == nil {
		if dirty = u.askers(); len(dirty) == 0 {
			break
		}
		u.linkAll(ctx, dirty)
	}
	for _, w := range u.workers {
		for _, linker := range w.linkers {
			linker.giveBack(w.purpose)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	edit.Put = slices.SortedFunc(maps.Values(u.files), byPath)
	next := &State{Relinked: len(u.relinked), linker: s.linker, layout: u.layout, structure: cmp.Or(u.structure, new(structure)), tags: u.tags, replayed: s.replayed}
	routing := s.Graph.Routing()
	replay := conc.NewWaitGroup()
	stands := false
	if ahead != nil {
		routing, next.replayed, stands = ahead(edit.Put)
	}
	if !stands && (ahead != nil || u.touches(s.replayed, edit.Put)) {
		replay.Go(func() { routing, next.replayed = u.routes() })
	}
	edit.Routing = func() graph.Routing {
		replay.Wait()
		return routing
	}
	s.linker.askers.note(s.Graph, edit.Put)
	edit.Put = slices.DeleteFunc(slices.Clone(edit.Put), func(file *graph.File) bool { return !u.relinked[file.Path] })
	next.Graph = restored().Apply(edit)
	return next, nil
}

// restoreAhead builds the graph of the stored links while they are being checked. Few will be replaced.
func (u *update) restoreAhead() (await func() *graph.Graph) {
	restored, stored := u.old, slices.Collect(maps.Values(u.files))
	ahead := conc.NewWaitGroup()
	if len(stored) > 0 {
		ahead.Go(func() {
			slices.SortFunc(stored, byPath)
			restored = u.old.Apply(graph.Edit{Put: stored, Routing: u.old.Routing})
		})
	}
	return func() *graph.Graph {
		ahead.Wait()
		return restored
	}
}

func byPath(a, b *graph.File) int { return strings.Compare(a.Path, b.Path) }

func (u *update) updateLayout(changes []Change) {
	if !slices.ContainsFunc(changes, func(c Change) bool { return (c.Source == nil) != (u.old.File(c.Path) == nil) }) {
		return
	}
	var paths []string
	for _, source := range u.sources() {
		if source.Kind != graph.Template && source.Kind != graph.Prose {
			paths = append(paths, source.Path)
		}
	}
	old := u.layout
	u.layout = newLayout(paths)
	if len(u.old.Files()) == 0 {
		return
	}
	for _, l := range []*layout{old, u.layout} {
		for q := range l.answers {
			if old.answers[q] != u.layout.answers[q] {
				u.changed[q] = true
			}
		}
	}
}

// current yields each file with its latest links.
func (u *update) current(yield func(*graph.File) bool) {
	u.latest(u.old.Files(), func(*graph.File) bool { return true })(yield)
}

// latest is current for those of some old files, and of the new, that pass a test. That comes first, as it costs less than to look up each path.
func (u *update) latest(old []*graph.File, passes func(*graph.File) bool) iter.Seq[*graph.File] {
	return func(yield func(*graph.File) bool) {
		for _, file := range u.files {
			if passes(file) && !yield(file) {
				return
			}
		}
		for _, file := range old {
			if !passes(file) {
				continue
			}
			if _, replaced := u.world.changed[file.Path]; !replaced && u.files[file.Path] == nil && !yield(file) {
				return
			}
		}
	}
}

// outdated returns the files whose stored links rest on answers that no longer hold.
func (u *update) outdated(changes []Change) (dirty []*graph.Source) {
	// The digests judge all that has happened so far.
	clear(u.changed)
	if len(u.relinked) == len(u.files) {
		return nil
	}
	answers := collectAnswers(u.layout, u.current)
	isOutdated := func(c *Change) bool {
		return c.Stored != nil && !u.relinked[c.Path] && answers.Digest(c.Stored) != c.Digest
	}
	for i, outdated := range parallel.Map(changes, isOutdated) {
		if outdated {
			dirty = append(dirty, changes[i].Source)
		}
	}
	return dirty
}

// askers returns the files that asked a question whose answer has changed.
func (u *update) askers() (dirty []*graph.Source) {
	list := slices.DeleteFunc(slices.Collect(maps.Keys(u.changed)), func(q graph.Question) bool { return u.followed[q] })
	maps.Copy(u.followed, u.changed)
	// Few files ask about all of another, and every keystroke changes that answer.
	plain := slices.DeleteFunc(slices.Clone(list), func(q graph.Question) bool { return topicOf(q) == askWhole })
	asked := func(file *graph.File) bool {
		if file.Entangled {
			return anyChanged(file.Asked, u.changed, list)
		}
		return len(plain) > 0 && anyChanged(file.Asked, u.changed, plain)
	}
	for file := range u.latest(u.Linker.askers.candidates(u.old, list), asked) {
		if !u.relinked[file.Path] {
			dirty = append(dirty, file.Source)
		}
	}
	return dirty
}

// filesPerWorker keeps a small update on one goroutine, whose memory is then shared.
const filesPerWorker = 4

// fewFiles is the number up to which the order of files matters more than that neighbours share what they look up.
const fewFiles = 64

func (u *update) linkAll(ctx context.Context, sources []*graph.Source) {
	slices.SortFunc(sources, func(a, b *graph.Source) int { return strings.Compare(a.Path, b.Path) })
	if len(sources) < fewFiles {
		// No worker should begin the largest when the others are done.
		slices.SortStableFunc(sources, func(a, b *graph.Source) int { return len(b.Facts.Exprs) - len(a.Facts.Exprs) })
	}
	linked := make([]*graph.File, len(sources))
	var next atomic.Int64
	var group conc.WaitGroup
	for i := range min(len(u.workers), (len(sources)+filesPerWorker-1)/filesPerWorker) {
		if u.workers[i].linkers == nil {
			u.workers[i] = worker{linking + Purpose(i), map[*Language]*FileLinker{}}
		}
		group.Go(func() {
			for j := int(next.Add(1)) - 1; j < len(sources) && ctx.Err() == nil; j = int(next.Add(1)) - 1 {
				linked[j] = u.linkOne(u.workers[i], sources[j])
			}
		})
	}
	group.Wait()
	if ctx.Err() != nil {
		return
	}
	for _, file := range linked {
		var answers []graph.Answer
		if old := cmp.Or(u.files[file.Path], u.old.File(file.Path)); old != nil {
			answers = old.Answers
		}
		if len(u.old.Files()) > 0 || u.files[file.Path] != nil {
			differing(u.changed, answers, file.Answers)
			u.changed[wholeQuestion(file.Source)] = true
		}
		u.files[file.Path], u.relinked[file.Path] = file, true
	}
}

func (u *update) linkOne(w worker, source *graph.Source) *graph.File {
	file := &graph.File{Source: source, Links: new(graph.Links)}
	language := u.Languages[source.Language]
	if !source.IsCode() {
		file.Answers = manifestAnswers(source)
		for id := 1; id < len(source.Facts.Exprs); id++ {
			file.Unresolved = append(file.Unresolved, facts.ExprID(id))
		}
		return file
	}
	if w.linkers[language] == nil {
		w.linkers[language] = &FileLinker{Evaluator: u.borrow(language, w.purpose)}
	}
	if failure := panics.Try(func() { file.Links = w.linkers[language].link(source) }); failure != nil {
		delete(w.linkers, language)
		failed := *source
		if failed.Skipped = fmt.Sprint(failure.Value); !errors.Is(failure.AsError(), errTooNested) {
			slog.Error("cannot link", "file", source.Path, "panic", failure.String())
			failed.Skipped = "internal error: " + failed.Skipped
		}
		file.Source = &failed
	}
	return file
}
