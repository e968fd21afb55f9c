package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/search"
)

// SearchRequest asks where the code for some words is.
type SearchRequest struct {
	Query string   `json:"query"`
	Kinds []string `json:"kinds"` // none for all
	Limit int      `json:"limit"` // zero for the default
}

// SearchResult has the best matches first.
type SearchResult struct {
	Results []Match `json:"results"`
	// Omitted counts the others that have any of the words.
	Omitted int       `json:"omitted"`
	Skipped []Skipped `json:"skipped"`
}

// Match is a declaration that was found. A route is found at its handler, and a table at its model.
type Match struct {
	Declaration
	Kind search.Kind `json:"kind"`
	Name string      `json:"name,omitempty"` // of a route, a table or a column
}

const (
	defaultMatches = 10
	maxQuery       = 500 // in bytes
)

// Search ranks declarations, routes and columns.
func (s *Service) Search(ctx context.Context, request SearchRequest) (*SearchResult, error) {
	query := strings.TrimSpace(request.Query)
	switch {
	case query == "":
		return nil, errors.New("a search needs some words")
	case len(query) > maxQuery:
		return nil, fmt.Errorf("a search takes at most %d bytes of words", maxQuery)
	case request.Limit < 0:
		return nil, errors.New("the limit cannot be negative")
	}
	kinds, err := choose("kind", request.Kinds, search.Kinds)
	if err != nil {
		return nil, err
	}
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	best, total, err := s.memory().search.Find(ctx, snapshot, query, kinds, min(cmp.Or(request.Limit, defaultMatches), math.MaxInt32))
	if err != nil {
		return nil, err
	}
	result := &SearchResult{Results: []Match{}, Omitted: total - len(best), Skipped: SkippedIn(snapshot.Graph())}
	for _, m := range best {
		result.Results = append(result.Results, Match{Declare(m.Symbol), m.Kind, m.Name})
	}
	return result, nil
}

// choose returns the choices that some words name.
func choose[Choice ~string](what string, typed []string, known []Choice) (chosen []Choice, err error) {
	for _, word := range typed {
		if chosen = append(chosen, Choice(strings.ToLower(word))); !slices.Contains(known, chosen[len(chosen)-1]) {
			return nil, fmt.Errorf("there is no %s %q: choose from %v", what, word, known)
		}
	}
	return chosen, nil
}
