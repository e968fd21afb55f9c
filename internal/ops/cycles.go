package ops

import (
	"context"
	"slices"
	"strings"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/words"
)

// CyclesResult has the sets of files that import one another, the largest first.
type CyclesResult struct {
	// Cycles has those that close as the files load.
	Cycles [][]string `json:"cycles"`
	// Details has the same, and then those that only close through imports in functions or for types.
	Details []Cycle   `json:"details"`
	Skipped []Skipped `json:"skipped"`
}

// Cycle is a set of files, with few imports without which they would be no cycle.
type Cycle struct {
	Files []string `json:"files"`
	Kind  string   `json:"kind"` // load, function or type: that of the imports that it takes to close it
	Cut   []Import `json:"cut"`
}

// Summary says what kind of cycle it is, and how hard to end.
func (c Cycle) Summary() string {
	closed := map[string]string{"function": ", closed by imports in functions", "type": ", closed by imports for types"}
	return words.Count(len(c.Files), "file") + closed[c.Kind] + ", with " + words.Count(len(c.Cut), "import") + " to cut"
}

// Import is one of a file, or in Go of its package, by another.
type Import struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Target string `json:"target"`
	Kind   string `json:"kind"`
}

// When is empty for an import that takes effect as its file loads.
func (i Import) When() string {
	return map[string]string{"function": "in a function", "type": "for types only"}[i.Kind]
}

// Cycles finds those of imports.
func (s *Service) Cycles(ctx context.Context, _ struct{}) (*CyclesResult, error) {
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	result := &CyclesResult{Cycles: [][]string{}, Details: []Cycle{}, Skipped: SkippedIn(snapshot.Graph())}
	for _, found := range s.memory().imports.Cycles(snapshot.Graph()) {
		cycle := Cycle{Files: found.Files, Kind: found.Timing.String()}
		for _, i := range found.Cut {
			cycle.Cut = append(cycle.Cut, Import{i.File, i.Line, i.Target, i.Timing.String()})
		}
		if result.Details = append(result.Details, cycle); found.Timing == explore.AtLoad {
			result.Cycles = append(result.Cycles, found.Files)
		}
	}
	return result, nil
}

// NewCycle is an import of the pending change that closes a cycle as the files load.
type NewCycle struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Through has the files on a shortest way back to it.
	Through []string `json:"through"`
}

// Message says what is amiss at its line.
func (c NewCycle) Message() string {
	return "this import makes a cycle: " + strings.Join(slices.Concat([]string{c.File}, c.Through), " → ")
}

// NewCycles returns those of a report.
func (s *Service) NewCycles(report *impact.Report) []NewCycle {
	var paths []string
	for _, change := range report.Changes {
		paths = append(paths, change.Subject().Source.Path)
	}
	all := []NewCycle{}
	for _, imports := range s.memory().imports.NewCycles(report.Before.Graph(), report.Now.Graph(), slices.Compact(paths)) {
		cycle := NewCycle{File: imports[0].File, Line: imports[0].Line}
		for _, i := range imports {
			cycle.Through = append(cycle.Through, i.Target)
		}
		all = append(all, cycle)
	}
	return all
}
