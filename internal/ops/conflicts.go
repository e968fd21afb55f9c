package ops

import (
	"context"
	"fmt"
	"strings"

	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/intent"
)

// ConflictsRequest names pieces of work: branches, or else tasks, each as its targets with commas between them.
type ConflictsRequest struct {
	Work     []string `json:"work"`
	Branches bool     `json:"branches"`
}

// maxWork bounds the pairs, each of which is a merge.
const maxWork = 20

// ConflictsResult says which pieces of work can go together.
type ConflictsResult struct {
	Pairs []WorkPair `json:"pairs"`
	// Waves has groups, each of which can go in parallel after those before it.
	Waves [][]string `json:"waves"`
	// Unresolved counts the calls that bear the name of a task's target, and whose own is not known.
	Unresolved int       `json:"unresolved"`
	Skipped    []Skipped `json:"skipped"`
}

// WorkPair is two pieces of work. If they are ordered, the first goes first.
type WorkPair struct {
	First    string          `json:"first"`
	Second   string          `json:"second"`
	Relation intent.Relation `json:"relation"`
	Reasons  []intent.Ground `json:"reasons"`
}

// Clean reports whether all can go in parallel.
func (r *ConflictsResult) Clean() bool { return len(r.Waves) == 1 }

// Conflicts relates each two of some tasks or branches.
func (s *Service) Conflicts(ctx context.Context, request ConflictsRequest) (*ConflictsResult, error) {
	if len(request.Work) < 2 || len(request.Work) > maxWork {
		return nil, fmt.Errorf("name from 2 to %d tasks or branches", maxWork)
	}
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph()
	result := &ConflictsResult{Skipped: SkippedIn(g)}
	var pairs []intent.Pair
	if request.Branches {
		if pairs, err = intent.CompareBranches(ctx, s.Workspace, request.Work); err != nil {
			return nil, err
		}
	} else {
		tasks := make([][]graph.Symbol, len(request.Work))
		for i, task := range request.Work {
			for text := range strings.SplitSeq(task, ",") {
				target, err := s.Resolve(g, Subject{Target: text})
				if err != nil {
					return nil, err
				} else if target.Symbol.Exists() {
					tasks[i] = append(tasks[i], target.Symbol)
					result.Unresolved += UnknownUses(g, target.Symbol).Unresolved
				}
			}
		}
		pairs = intent.CompareTasks(g, tasks)
	}
	for _, p := range pairs {
		result.Pairs = append(result.Pairs, WorkPair{request.Work[p.First], request.Work[p.Second], p.Relation, p.Grounds})
	}
	for _, wave := range intent.Waves(len(request.Work), pairs) {
		var names []string
		for _, i := range wave {
			names = append(names, request.Work[i])
		}
		result.Waves = append(result.Waves, names)
	}
	return result, nil
}
