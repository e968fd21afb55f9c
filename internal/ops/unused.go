package ops

import (
	"context"

	"github.com/faultline/faultline/internal/explore"
	"github.com/faultline/faultline/internal/graph"
)

// UnusedResult has the declarations that no entry point and no public API reaches, by file and position.
type UnusedResult struct {
	Unused []Declaration `json:"unused"`
	Tested []Declaration `json:"only_tested"`
	// Unimported has the files that only declare and that nothing imports. They are taken to be loaded by name.
	Unimported []string `json:"unimported"`
	// Doubtful counts those that are left out because an unresolved name, a string or a template may mean them.
	Doubtful int       `json:"doubtful"`
	Skipped  []Skipped `json:"skipped"`
}

// Unused finds the code that nothing reaches.
func (s *Service) Unused(ctx context.Context, _ struct{}) (*UnusedResult, error) {
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	found := explore.Unused(snapshot.Graph())
	result := &UnusedResult{declareAll(found.Unused), declareAll(found.Tested), []string{}, found.Doubtful, SkippedIn(snapshot.Graph())}
	for _, file := range found.Unimported {
		result.Unimported = append(result.Unimported, file.Path)
	}
	return result, nil
}

func declareAll(symbols []graph.Symbol) []Declaration {
	all := []Declaration{}
	for _, s := range symbols {
		all = append(all, Declare(s))
	}
	return all
}
