package index

import (
	"context"
	"fmt"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/inspect"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/graph"
)

// Snapshot is one version of a workspace. It is safe for concurrent use.
type Snapshot struct {
	state  *link.State
	tree   *source.Tree
	parsed int

	// Only a baseline has these.
	past *source.Baseline
	name string
}

// Graph returns the files, symbols, edges and routes.
func (s *Snapshot) Graph() *graph.Graph { return s.state.Graph }

// Name says which version a baseline is, such as "origin/main (1a2b3c4)".
func (s *Snapshot) Name() string { return s.name }

// Work returns how many files were parsed and linked to get here from the
// snapshot before, or from the cache.
func (s *Snapshot) Work() (parsed, linked int) { return s.parsed, s.state.Relinked }

// Text returns the text that a file's facts describe, with "\n" for line ends.
// It fails if that is no longer to be had.
func (s *Snapshot) Text(ctx context.Context, path string) ([]byte, error) {
	file := s.Graph().File(path)
	switch {
	case file == nil:
		return nil, fmt.Errorf("%s is not indexed", path)
	case file.Text != nil:
		return file.Text, nil
	}
	if content, err := s.tree.Read(path); err == nil && content.Hash == file.Hash {
		return content.Text, nil
	}
	if s.past != nil {
		contents, err := s.past.Read(ctx, []string{path})
		if err != nil {
			return nil, err
		}
		if content, ok := contents[path]; ok && content.Hash == file.Hash {
			return content.Text, nil
		}
	}
	return nil, fmt.Errorf("%s changed while it was being read: try again", path)
}

// Finder returns a function that repeats here a look-up that failed in another
// snapshot, and gives the declaration that it finds. It is for one goroutine.
func (s *Snapshot) Finder() func(*graph.File, graph.Miss) (graph.Symbol, bool) {
	return s.state.Prober().Find
}

// Importer returns a function that gives the module that a file would import by a spelling, or
// the first file of the package. The file need not be in the snapshot. It is for one goroutine.
func (s *Snapshot) Importer() func(from *graph.Source, spelling string) graph.Symbol {
	return s.state.Importer()
}

// Inspector says how the values of one language behave in one snapshot.
type Inspector = inspect.Inspector

// Inspectors returns a function that gives the Inspector of a source file's language.
// It is for one goroutine, which calls done when it has no more use for them.
func (s *Snapshot) Inspectors() (of func(*graph.Source) *Inspector, done func()) {
	purpose := link.Inspecting
	if s.name != "" {
		purpose = link.InspectingBaseline
	}
	made := map[string]*Inspector{}
	var borrowed []func()
	of = func(source *graph.Source) *Inspector {
		if made[source.Language] == nil {
			e, giveBack := s.state.Borrow(source.Language, purpose)
			made[source.Language], borrowed = newInspector(e), append(borrowed, giveBack)
		}
		return made[source.Language]
	}
	return of, func() {
		for _, giveBack := range borrowed {
			giveBack()
		}
	}
}

// Describer returns a function that reads what a route takes and gives. It is for one goroutine.
func (s *Snapshot) Describer() func(graph.Route) *endpoint.Contract {
	programs, memo := map[string]*replay.Program{}, describe.Memo{}
	return func(route graph.Route) *endpoint.Contract {
		handler := s.Graph().Symbol(route.Handler)
		if !handler.Exists() {
			return &endpoint.Contract{Parameters: []endpoint.Parameter{}, Security: []endpoint.Security{}}
		}
		program := programs[handler.Source.Language]
		if program == nil {
			e := s.state.Evaluator(handler.Source.Language)
			program = replay.New(e, replayRules(e))
			for _, file := range s.Graph().Files() {
				if len(file.SetUp) > 0 && file.Language == handler.Source.Language {
					program.Files = append(program.Files, file)
				}
			}
			programs[handler.Source.Language] = program
		}
		return describe.Contract(s.Graph(), route, program, describeRules(program.Evaluator), memo)
	}
}
