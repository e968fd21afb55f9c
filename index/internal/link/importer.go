package link

import "github.com/faultline/faultline/internal/graph"

// Importer returns a function that gives the module that a file would import by a
// spelling, or the first file of the package. It is for one goroutine.
func (s *State) Importer() func(from *graph.Source, spelling string) graph.Symbol {
	evaluators := map[string]*Evaluator{}
	return func(from *graph.Source, spelling string) graph.Symbol {
		if evaluators[from.Language] == nil {
			evaluators[from.Language] = s.Evaluator(from.Language)
		}
		module, _ := evaluators[from.Language].findImport(from.Path, spelling, "")
		return module
	}
}
