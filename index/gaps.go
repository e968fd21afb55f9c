package index

import (
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Gap is where what is known of a value ends: its Kind, and the Name at Pos in Source.
type Gap = link.Gap

// Gaps returns a function that says why a call is unresolved. It is for one goroutine.
func (s *Snapshot) Gaps() func(*graph.Source, facts.ExprID) Gap {
	evaluators := map[string]*link.Evaluator{}
	return func(source *graph.Source, call facts.ExprID) Gap {
		if evaluators[source.Language] == nil {
			evaluators[source.Language] = s.state.Evaluator(source.Language)
		}
		return evaluators[source.Language].GapOf(source, call)
	}
}
