// Package ops has each operation that a user can ask for, once, with its request
// and its result. The command line and the protocols are thin faces of it.
//
// Invariant: an operation brings the index up to date, and then sees one
// snapshot. The JSON of a result is a contract, and its lists are never null.
package ops

import (
	"sync"
	"sync/atomic"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/intent"
	"github.com/faultline/faultline/internal/search"
)

// Service answers for one workspace. It is safe for concurrent use.
type Service struct {
	Workspace *index.Workspace
	// ClustersInBackground makes Check and Impact go by the last clusters, and
	// never wait for new ones. The owner then calls FindClusters when it has time.
	ClustersInBackground bool

	clusters atomic.Pointer[clustering]
	kept     atomic.Pointer[memory]

	mu   sync.Mutex
	last *impact.Report // many requests follow each edit, and need the same one

	described *index.Snapshot
	dossiers  *dossier.Compiler
}

// memory is what only some questions need. It is built on first use, file by file, and forks share it.
type memory struct {
	search  search.Index
	imports explore.Imports
	notes   intent.Shelf
}

func (s *Service) memory() *memory {
	s.kept.CompareAndSwap(nil, new(memory))
	return s.kept.Load()
}

// Declaration is a symbol with the place of its name.
type Declaration struct {
	ID   string `json:"id"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// Declare returns the Declaration of a symbol.
func Declare(s graph.Symbol) Declaration {
	if !s.Exists() {
		return Declaration{}
	}
	return Declaration{s.ID(), s.Source.Path, s.Line()}
}

// Skipped is a file that was not analysed.
type Skipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
	Line   int    `json:"line,omitempty"` // of the mistake in a project file
}

// SkippedIn returns the source and project files that could not be analysed.
func SkippedIn(g *graph.Graph) []Skipped {
	skipped := []Skipped{}
	for _, file := range g.Noted() {
		if file.Skipped != "" && file.Kind != graph.Template && file.Kind != graph.Prose {
			skipped = append(skipped, Skipped{file.Path, file.Skipped, 0})
		} else if file.Mistake != "" {
			skipped = append(skipped, Skipped{file.Path, file.Mistake, file.MistakeLine})
		}
	}
	return skipped
}
