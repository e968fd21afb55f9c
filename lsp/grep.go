package lsp

import (
	"context"
	"errors"
	"slices"

	"github.com/faultline/faultline/internal/ops"
)

// grepArgument has the fields that only faultline.grep takes.
type grepArgument struct {
	Language string   `json:"language,omitempty"`
	Route    string   `json:"route,omitempty"`
	Paths    []string `json:"paths,omitempty"`
	NoTests  bool     `json:"no_tests,omitempty"`
	Tree     bool     `json:"tree,omitempty"`
}

// grep passes over a folder that the request does not fit, such as one in another language, unless it fits none.
func (s *server) grep(ctx context.Context, a argument) (any, error) {
	folders, err := s.scope(ctx, a)
	if err != nil {
		return nil, err
	}
	request := ops.GrepRequest{Query: a.Query, Language: a.Language, Route: a.Route, Paths: a.Paths, NoTests: a.NoTests, Tree: a.Tree, Limit: a.Limit}
	var refusals []error
	result, _ := across(folders, mergeGrep, func(f *folder) (*ops.GrepResult, error) {
		part, err := f.Grep(ctx, request)
		if err != nil {
			part, refusals = new(ops.GrepResult), append(refusals, err)
		}
		return part, nil
	})
	if len(refusals) == len(folders) {
		return nil, errors.Join(slices.CompactFunc(refusals, func(a, b error) bool { return a.Error() == b.Error() })...)
	}
	return result, ctx.Err()
}

func mergeGrep(all, part *ops.GrepResult, f *folder) {
	place := func(s *ops.Skipped) { s.File = f.absolute(s.File) }
	all.Matches = union(all.Matches, part.Matches, func(m *ops.GrepMatch) { m.File, m.Function = f.absolute(m.File), f.absoluteDeclaration(m.Function) })
	all.Languages = union(all.Languages, part.Languages, func(*string) {})
	all.Cut, all.Skipped = union(all.Cut, part.Cut, place), union(all.Skipped, part.Skipped, place)
	all.Omitted, all.Searched, all.Unsearched = all.Omitted+part.Omitted, all.Searched+part.Searched, all.Unsearched+part.Unsearched
}
