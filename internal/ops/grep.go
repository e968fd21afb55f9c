package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/conc/stream"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/query"
	"github.com/faultline/faultline/internal/syntax"
	"github.com/faultline/faultline/internal/words"
)

// GrepRequest asks for the code that matches a tree-sitter query.
type GrepRequest struct {
	// Query is the text of one, or a name among query.AllNamed.
	Query string `json:"query"`
	// Without a Language, each that the query is valid in is searched.
	Language string `json:"language"`
	// Route keeps to the code that a route may run, and Paths to some files and folders.
	Route   string   `json:"route"`
	Paths   []string `json:"paths"`
	NoTests bool     `json:"no_tests"`
	// Tree adds the syntax tree of each match.
	Tree bool `json:"tree"`
	// Zero is the default for each bound.
	Limit   int           `json:"limit"`
	Timeout time.Duration `json:"timeout"`
}

// The default bounds of a search by structure.
const (
	DefaultGrepLimit   = 100
	DefaultGrepTimeout = time.Minute
)

// GrepResult has the matches by file and position.
type GrepResult struct {
	Matches   []GrepMatch `json:"matches"`
	Omitted   int         `json:"omitted"` // by the limit
	Languages []string    `json:"languages"`
	Searched  int         `json:"searched"`
	// Unsearched counts the files that time left no room for.
	Unsearched int `json:"unsearched"`
	// Cut has the files that were searched only in part, or could not be read again.
	Cut     []Skipped `json:"cut"`
	Skipped []Skipped `json:"skipped"`
}

// GrepMatch is a place that matches. Its columns count UTF-16 code units from 1.
type GrepMatch struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
	Text      string `json:"text"` // of its first line
	// Function is the innermost declaration around it, or else its file. Routes are those that may run that.
	Function Declaration   `json:"function"`
	Routes   []string      `json:"routes"`
	Captures []GrepCapture `json:"captures"`
	Tree     string        `json:"tree,omitempty"`

	owner graph.Key
}

// GrepCapture is a part of a match that the query names.
type GrepCapture struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// The most that is shown of one match.
const (
	maxExcerpt  = 200
	maxCaptures = 20
)

// Grep searches the indexed files by structure.
func (s *Service) Grep(ctx context.Context, request GrepRequest) (*GrepResult, error) {
	if request.Limit < 0 || request.Timeout < 0 {
		return nil, errors.New("the limit and the timeout cannot be negative")
	}
	snapshot, err := s.Workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph()
	search := &grep{snapshot: snapshot, limit: cmp.Or(request.Limit, DefaultGrepLimit), trees: request.Tree}
	if search.queries, err = compileQueries(request, g.Files()); err != nil {
		return nil, err
	}
	files, err := s.filesUnder(g, request.Paths)
	if err != nil {
		return nil, err
	}
	descent := g.Descent()
	if request.Route != "" {
		route, err := s.routeNamed(g, request.Route)
		if err != nil {
			return nil, err
		}
		search.within = descent.Run(*route)
	}
	files = slices.DeleteFunc(files, func(f *graph.File) bool { return !search.covers(f) || request.NoTests && f.Kind == graph.TestCode })

	timed, stop := context.WithTimeout(ctx, cmp.Or(request.Timeout, DefaultGrepTimeout))
	defer stop()
	result := search.all(timed, files)
	addRoutes(g, descent, result.Matches)
	return result, ctx.Err()
}

func (s *Service) routeNamed(g *graph.Graph, name string) (*graph.Route, error) {
	if !routePattern.MatchString(strings.TrimSpace(name)) {
		return nil, fmt.Errorf("%q is no route: write one as 'GET /users/{id}'", name)
	}
	target, err := s.Resolve(g, Subject{Target: name})
	return target.Route, err
}

// filesUnder returns the files at or below some paths, or with none all files.
func (s *Service) filesUnder(g *graph.Graph, paths []string) ([]*graph.File, error) {
	chosen := map[*graph.File]bool{}
	for _, typed := range paths {
		folder, isFolder := s.relative(typed), false
		for _, f := range g.Files() {
			if folder == "." || strings.HasPrefix(f.Path, folder+"/") {
				chosen[f], isFolder = true, true
			}
		}
		if !isFolder {
			file, err := s.file(g, typed)
			if err != nil {
				return nil, err
			}
			chosen[file] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(g.Files()), func(f *graph.File) bool { return len(paths) > 0 && !chosen[f] }), nil
}

func addRoutes(g *graph.Graph, descent *graph.Descent, matches []GrepMatch) {
	if len(matches) == 0 {
		return
	}
	routes := map[graph.Key][]string{}
	for _, m := range matches {
		routes[m.owner] = []string{}
	}
	for _, route := range g.Routes() {
		run, name := descent.Run(route), route.String()
		for owner, names := range routes {
			if run.Has(owner) {
				routes[owner] = append(names, name)
			}
		}
	}
	for i, m := range matches {
		matches[i].Routes = routes[m.owner]
	}
}

// grep is one search.
type grep struct {
	snapshot *index.Snapshot
	queries  map[*syntax.Language]*query.Query
	within   *graph.Run // or nil
	limit    int
	trees    bool
}

func (g *grep) covers(f *graph.File) bool {
	compiled := func(grammar func() *syntax.Language) bool { return g.queries[grammar()] != nil }
	return f.Skipped == "" && slices.ContainsFunc(grammarsOf[f.Language], compiled) && (g.within == nil || slices.ContainsFunc(f.Keys, g.within.Has))
}

// all searches files in parallel and takes their matches in order, so that a limit always keeps the same.
func (g *grep) all(ctx context.Context, files []*graph.File) *GrepResult {
	result := &GrepResult{Matches: []GrepMatch{}, Cut: []Skipped{}, Skipped: SkippedIn(g.snapshot.Graph())}
	languages := map[string]bool{}
	workers := stream.New().WithMaxGoroutines(runtime.GOMAXPROCS(0))
	for _, file := range files {
		workers.Go(func() stream.Callback {
			if ctx.Err() != nil {
				return func() { result.Unsearched++ }
			}
			matches, count, err := g.file(ctx, file)
			return func() {
				kept := min(len(matches), g.limit-len(result.Matches))
				result.Matches, result.Omitted = append(result.Matches, matches[:kept]...), result.Omitted+count-kept
				result.Searched, languages[queryLanguages[file.Language]] = result.Searched+1, true
				if errors.Is(err, context.DeadlineExceeded) {
					result.Cut = append(result.Cut, Skipped{File: file.Path, Reason: "time ran out"})
				} else if err != nil {
					result.Cut = append(result.Cut, Skipped{File: file.Path, Reason: err.Error()})
				}
			}
		})
	}
	workers.Wait()
	result.Languages = append([]string{}, slices.Sorted(maps.Keys(languages))...)
	return result
}

// file returns the first matches in a file, and how many there are. With an error, that is of those found so far.
func (g *grep) file(ctx context.Context, file *graph.File) (matches []GrepMatch, count int, err error) {
	code, language, err := g.snapshot.Code(ctx, file.Path)
	if err != nil {
		return nil, 0, err
	}
	grammar := grammarsOf[language][0]()
	if g.queries[grammar] == nil {
		return nil, 0, nil
	}
	tree, err := grammar.Parse(code)
	if err != nil {
		return nil, 0, err
	}
	found, err := g.queries[grammar].Search(ctx, tree)
	ownerOf := func(m query.Match) graph.Symbol {
		start := tree.Nodes[m.First].Start
		return file.Symbol(file.Facts.DeclAt(facts.Span{Start: start, End: start}))
	}
	for _, m := range found {
		if g.within != nil && ctx.Err() != nil {
			return matches, count, ctx.Err()
		}
		if g.within == nil || g.within.Has(ownerOf(m).Key()) {
			if count++; count <= g.limit {
				matches = append(matches, g.describe(tree, m, ownerOf(m)))
			}
		}
	}
	return matches, count, err
}

func (g *grep) describe(tree *syntax.Concrete, m query.Match, owner graph.Symbol) GrepMatch {
	layout, start, end := &owner.Source.Facts.Layout, tree.Nodes[m.First].Start, tree.Nodes[m.Last].End
	match := GrepMatch{
		File: owner.Source.Path, Line: layout.Line(start), Column: layout.Column(start) + 1, EndLine: layout.Line(end), EndColumn: layout.Column(end) + 1,
		Text: words.LineAt(tree.Text, int(start), maxExcerpt), Function: Declare(owner), Captures: []GrepCapture{}, owner: owner.Key(),
	}
	for _, c := range m.Captures[:min(len(m.Captures), maxCaptures)] {
		match.Captures = append(match.Captures, GrepCapture{c.Name, layout.Line(tree.Nodes[c.Node].Start), words.Clip(tree.TextOf(c.Node), maxExcerpt)})
	}
	if g.trees {
		match.Tree = query.Outline(tree, m.First)
	}
	return match
}
