package ops

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// SearchRequest asks for the declarations whose names are like some words.
type SearchRequest struct {
	Query string `json:"query"`
	Limit int    `json:"limit"` // zero for the default
}

// SearchResult has the best matches first.
type SearchResult struct {
	Results []Match   `json:"results"`
	Omitted int       `json:"omitted"`
	Skipped []Skipped `json:"skipped"`
}

// Match is a declaration that was found.
type Match struct {
	Declaration
	Kind string `json:"kind"`
}

const defaultMatches = 20

// Search finds declarations by name.
func (s *Service) Search(ctx context.Context, request SearchRequest) (*SearchResult, error) {
	query := strings.ToLower(norm.NFKC.String(strings.TrimSpace(request.Query)))
	if query == "" || request.Limit < 0 {
		return nil, errors.New("a search needs a name or some words of one, and a limit that is not negative")
	}
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	type candidate struct {
		graph.Symbol
		distance int
	}
	var found []candidate
	eachSymbol(snapshot.Graph().Files(), func(s graph.Symbol) {
		if distance := nameDistance(query, s); distance >= 0 && s.Decl().Flags&(facts.Anonymous|facts.Local) == 0 {
			found = append(found, candidate{s, distance})
		}
	})
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.Source.Kind, b.Source.Kind), a.distance-b.distance)
	})
	kept := min(len(found), cmp.Or(request.Limit, defaultMatches))
	result := &SearchResult{Results: []Match{}, Omitted: len(found) - kept, Skipped: SkippedIn(snapshot.Graph())}
	for _, c := range found[:kept] {
		result.Results = append(result.Results, Match{Declare(c.Symbol), c.Decl().Kind.String()})
	}
	return result, nil
}

// nameDistance is zero for a symbol's own name, and negative if the query is nothing like it.
func nameDistance(query string, s graph.Symbol) int {
	const mistyped = 100
	name, qualified := strings.ToLower(s.Name()), strings.ToLower(s.QualifiedName())
	lacks := func(word string) bool { return !strings.Contains(qualified, word) }
	switch limit := len(query) / 4; {
	case query == name || query == qualified:
		return 0
	case !slices.ContainsFunc(strings.Fields(query), lacks):
		return 1 + max(len(qualified)-len(query), 0)
	case max(len(name)-len(query), len(query)-len(name)) <= limit && editDistance(query, name) <= limit:
		return mistyped
	}
	return -1
}
