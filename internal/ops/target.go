package ops

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Subject is what a request is about: a target as users write it, or a cursor.
type Subject struct {
	// Target is a symbol id, a bare or dotted name, a path, path:line, path:first-last, or a route.
	Target string  `json:"target"`
	Cursor *Cursor `json:"-"`
}

// Given reports whether there is a subject at all.
func (s Subject) Given() bool { return s.Target != "" || s.Cursor != nil }

func (s Subject) isPlace() bool {
	return s.Cursor != nil || placePattern.MatchString(strings.TrimSpace(s.Target))
}

// Cursor is a place in a file. Line counts from 1, and Column from 0 in UTF-16 code units.
type Cursor struct {
	File         string
	Line, Column int
}

// Target is a subject that was found.
type Target struct {
	Symbol graph.Symbol // of a route, its handler
	Route  *graph.Route // if one was named
	// File and Line are set if the subject was a place.
	File *graph.File
	Line int
	// Ranges has the first and last line of each, if it was more than one line. Line is then the first of all.
	Ranges [][2]int
}

var (
	routePattern = regexp.MustCompile(`^([A-Za-z]+)\s+((?:/|\{\?\}).*)$`)
	placePattern = regexp.MustCompile(`^(.+?):(?:(\d+)(?::\d+)?|(\d+(?:-\d+)?(?:, ?\d+(?:-\d+)?)*))$`)
)

// Resolve finds a subject in a graph of this workspace.
func (s *Service) Resolve(g *graph.Graph, subject Subject) (Target, error) {
	if c := subject.Cursor; c != nil {
		file, err := s.file(g, c.File)
		if err != nil {
			return Target{}, err
		}
		offset := file.Facts.Layout.Offset(c.Line, c.Column)
		symbol, _ := SymbolAt(g, file, offset)
		if !symbol.Exists() {
			symbol = file.Symbol(file.Facts.DeclAt(file.Facts.Layout.LineSpan(c.Line)))
		}
		return Target{Symbol: symbol, File: file, Line: c.Line}, nil
	}

	text := strings.TrimSpace(subject.Target)
	if text == "" {
		return Target{}, errors.New("name a symbol, a path:line or a route")
	}
	if m := routePattern.FindStringSubmatch(text); m != nil {
		return findRoute(g, strings.ToUpper(m[1]), m[2])
	}
	if m := placePattern.FindStringSubmatch(text); m != nil && !strings.Contains(text, "::") {
		return s.findLines(g, m[1], m[2]+m[3])
	}
	within := g.Files()
	if p, name, isID := strings.Cut(text, "::"); isID {
		file, err := s.file(g, p)
		if err != nil {
			return Target{}, err
		}
		within, text = []*graph.File{file}, name
	} else if name, isTable := strings.CutPrefix(text, "table:"); isTable {
		return findStore(g, name)
	} else if file, err := s.file(g, text); err == nil {
		return Target{Symbol: file.Symbol(facts.Module)}, nil
	} else if strings.ContainsAny(text, `/\`) || strings.Contains(text, ".") && s.isFile(text) {
		return Target{}, err
	}
	symbol, err := findName(within, norm.NFKC.String(text))
	if err == nil || len(within) < len(g.Files()) {
		return Target{Symbol: symbol}, err
	}
	switch stored, missing := findStore(g, text); {
	case missing != nil:
		return Target{}, err
	case errors.Is(err, errAmbiguous):
		return Target{}, fmt.Errorf("%w\n  table:%s", err, text)
	default:
		return stored, nil
	}
}

// findStore finds the model or the field of a table or a column, by its name in SQL.
func findStore(g *graph.Graph, name string) (Target, error) {
	table, column, _ := strings.Cut(name, ".")
	if s := g.Symbol(graph.StoreKey(table, column)); s.Exists() {
		return Target{Symbol: s}, nil
	}
	var near suggestions
	for _, store := range g.AllStores() {
		near.consider(name, store.String(), func() string { return "table:" + store.String() })
	}
	return Target{}, near.notFound("table or column " + name)
}

// SymbolAt returns what the name at an offset declares or stands for, and where that name is.
func SymbolAt(g *graph.Graph, file *graph.File, offset uint32) (graph.Symbol, facts.Span) {
	f := file.Facts
	for id := facts.DeclID(1); int(id) < len(f.Decls); id++ {
		if span := f.NameSpan(id); span.Contains(offset) && !f.Decls[id].Transparent() {
			return file.Symbol(id), span
		}
	}
	var found graph.Symbol
	var where facts.Span
	for _, e := range file.Edges {
		if e.Site == 0 || e.Flags&graph.Implicit != 0 || !e.Part.In(f, e.Site).Contains(offset) {
			continue
		}
		// An import names its module first, and then the member.
		if !found.Exists() || found.Index == facts.Module {
			found, where = g.Symbol(e.To), e.Part.In(f, e.Site)
		}
	}
	return found, where
}

// relative returns a path from the root, given that or an absolute one.
func (s *Service) relative(typed string) string {
	if relative, err := filepath.Rel(s.Workspace.Root(), typed); err == nil && filepath.IsAbs(typed) {
		typed = relative
	}
	return path.Clean(filepath.ToSlash(typed))
}

func (s *Service) isFile(p string) bool {
	info, err := os.Lstat(filepath.Join(s.Workspace.Root(), p))
	return err == nil && !info.IsDir()
}

// file finds a file by a path as people type it.
func (s *Service) file(g *graph.Graph, typed string) (*graph.File, error) {
	p := s.relative(typed)
	file := g.File(p)
	if file == nil && !s.isFile(p) {
		// A path may leave out its first folders, or spell an accent in the other way.
		var matches []string
		p = norm.NFC.String(p)
		for _, f := range g.Files() {
			if strings.HasSuffix("/"+norm.NFC.String(f.Path), "/"+p) {
				file, matches = f, append(matches, f.Path)
			}
		}
		if len(matches) > 1 {
			return nil, ambiguous(typed, matches)
		}
	}
	switch {
	case file == nil && !filepath.IsLocal(p):
		return nil, fmt.Errorf("%s is outside the root, %s", typed, s.Workspace.Root())
	case file != nil && s.Book(g).At(file.Path) != nil:
		return nil, fmt.Errorf("%s is a note, which only slice and why take: name some code that it covers", typed)
	case file == nil && s.isFile(p), file != nil && !file.IsCode():
		return nil, fmt.Errorf("%s is not in the index of %s: it is ignored, left out, behind a link, or no source file", typed, s.Workspace.Root())
	case file == nil:
		return nil, fmt.Errorf("%s is not a source file in the index of %s", typed, s.Workspace.Root())
	case file.Skipped != "":
		return nil, fmt.Errorf("%s was skipped: %s", file.Path, file.Skipped)
	}
	return file, nil
}

func (s *Service) findLines(g *graph.Graph, p, ranges string) (Target, error) {
	file, err := s.file(g, p)
	if err != nil {
		return Target{}, err
	}
	layout, target := &file.Facts.Layout, Target{File: file}
	end := layout.Line(max(layout.Size, 1) - 1)
	for text := range strings.SplitSeq(ranges, ",") {
		from, to, _ := strings.Cut(strings.TrimSpace(text), "-")
		first, _ := strconv.Atoi(from) // one too great comes out as the greatest
		last, _ := strconv.Atoi(cmp.Or(to, from))
		switch {
		case first < 1 || first > end:
			return Target{}, fmt.Errorf("%s has no line %s: its last is %d", file.Path, from, end)
		case last < first:
			return Target{}, fmt.Errorf("the range %s-%s ends before it begins", from, to)
		}
		target.Ranges = append(target.Ranges, [2]int{first, min(last, end)})
	}
	target.Line = target.Ranges[0][0]
	target.Symbol = file.Symbol(file.Facts.DeclAt(layout.LineSpan(target.Line)))
	if !strings.ContainsAny(ranges, ",-") {
		target.Ranges = nil
	}
	return target, nil
}

var pathParameter = regexp.MustCompile(`\{[^{}]*\}`)

func findRoute(g *graph.Graph, method, p string) (Target, error) {
	routes := g.Routes()
	unnamed := func(p string) string { return strings.TrimSuffix(pathParameter.ReplaceAllString(p, "{}"), "/") }
	for _, same := range []func(string) bool{
		func(other string) bool { return other == p },
		func(other string) bool { return unnamed(other) == unnamed(p) },
		func(other string) bool { return unnamed(strings.TrimPrefix(other, "{?}")) == unnamed(p) },
		func(other string) bool { return fills(p, other) },
	} {
		for i, route := range routes {
			if (route.Method == method || route.Method == "ANY") && same(route.Path) {
				return Target{Symbol: g.Symbol(route.Handler), Route: &routes[i]}, nil
			}
		}
	}
	var near suggestions
	for _, route := range routes {
		if route.Method == method && strings.Contains(route.Path, p) {
			near.add(len(route.Path)-strings.LastIndex(route.Path, p)-len(p), route.String())
		} else {
			near.consider(method+" "+p, route.String(), route.String)
		}
	}
	return Target{}, near.notFound("route " + method + " " + p)
}

// fills reports whether a path is that of a route with a value for each parameter.
func fills(path, pattern string) bool {
	path, _, _ = strings.Cut(path, "?")
	return slices.EqualFunc(strings.Split(path, "/"), strings.Split(pattern, "/"), func(value, segment string) bool {
		return value == segment || pathParameter.MatchString(segment) && value != ""
	})
}
