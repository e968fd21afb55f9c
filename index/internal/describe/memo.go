package describe

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/graph"
)

// Memo keeps the schemas of classes from one route of a snapshot to the next.
type Memo map[plainInstance]remembered

type plainInstance struct {
	class  graph.Symbol
	traits link.Traits
}

type remembered struct {
	schema endpoint.Schema
	steps  int
}

// Of returns the schema of a value, by its type. One that was cut short is not
// kept, and one that is kept costs the same steps, so no answer depends on the routes before.
func (r *Reader) Of(v *link.Value) endpoint.Schema {
	if !v.Is(link.Instance) || len(v.Args) > 0 || v.Of != nil || v.Text != "" {
		return r.read(v)
	}
	key := plainInstance{v.Symbol, v.Traits}
	if kept, known := r.memo[key]; known && r.steps+kept.steps <= maxSteps && !slices.Contains(r.open, v.Symbol) {
		r.steps += kept.steps
		return clone(kept.schema)
	}
	steps, cuts := r.steps, r.cuts
	schema := r.read(v)
	if r.steps < maxSteps && r.cuts == cuts {
		r.memo[key] = remembered{clone(schema), r.steps - steps}
	}
	return schema
}

// clone is needed because rules refine the schemas that they are given.
func clone(s endpoint.Schema) endpoint.Schema {
	if s.Items != nil {
		s.Items = new(clone(*s.Items))
	}
	s.Fields, s.Enum = slices.Clone(s.Fields), slices.Clone(s.Enum)
	for i := range s.Fields {
		s.Fields[i].Schema = clone(s.Fields[i].Schema)
	}
	return s
}
