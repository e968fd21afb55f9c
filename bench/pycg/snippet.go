package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// An edge is a caller and its callee, by PyCG's dotted names.
type edge struct{ from, to string }

// A snippet is one small program, with its authors' edges and ours.
type snippet struct {
	category, name string
	want, got      map[edge]bool
	modules        map[string]bool
}

func readSnippets(ctx context.Context, dir string) ([]*snippet, error) {
	answers, err := fs.Glob(os.DirFS(dir), "*/*/callgraph.json")
	if err != nil {
		return nil, err
	}
	if len(answers) == 0 {
		return nil, fmt.Errorf("no snippets in %s: name a checkout of vitsalis/PyCG", dir)
	}
	var snippets []*snippet
	for _, answer := range answers {
		category, name, _ := strings.Cut(path.Dir(answer), "/")
		s := &snippet{category, name, map[edge]bool{}, map[edge]bool{}, map[string]bool{}}
		file := filepath.Join(dir, filepath.FromSlash(answer))
		if err := errors.Join(s.readAnswer(file), s.index(ctx, filepath.Dir(file))); err != nil {
			return nil, fmt.Errorf("%s/%s: %w", category, name, err)
		}
		snippets = append(snippets, s)
	}
	return snippets, nil
}

func (s *snippet) readAnswer(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var callees map[string][]string
	if err := json.Unmarshal(data, &callees); err != nil {
		return err
	}
	for from := range callees {
		for _, to := range callees[from] {
			s.want[edge{from, to}] = true
		}
	}
	return nil
}

func (s *snippet) index(ctx context.Context, root string) (err error) {
	workspace, err := index.Open(root, index.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, workspace.Close()) }()
	snapshot, err := workspace.Snapshot(ctx)
	if err != nil {
		return err
	}
	g := snapshot.Graph()
	for _, file := range g.Files() {
		s.modules[moduleName(file.Path)] = true
		for _, e := range file.Edges {
			// PyCG has no node for a class or a variable. The __init__ of a class has an edge of its own.
			if callee := g.Symbol(e.To); e.Kind == graph.Calls && callee.Exists() && callee.Decl().Kind.Callable() {
				s.got[edge{dottedName(caller(file, e)), dottedName(callee)}] = true
			}
		}
	}
	return nil
}

// caller returns the function or module whose run makes a call. The graph gives
// the calls in a decorator, a default or a variable's value to what they declare.
func caller(file *graph.File, e graph.Edge) graph.Symbol {
	return file.Symbol(file.Facts.Runner(file.Facts.StmtOf(e.Site)))
}

func dottedName(s graph.Symbol) string {
	if s.Index == facts.Module {
		return moduleName(s.Source.Path)
	}
	return dottedName(s.Holder()) + "." + s.Name()
}

func moduleName(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__"), "/", ".")
}

// inScope reports whether the graph has a node for both ends of an edge. It has
// none for a lambda, a builtin, or what another package declares.
func (s *snippet) inScope(e edge) bool {
	return s.declares(e.from) && s.declares(e.to)
}

func (s *snippet) declares(name string) bool {
	if strings.Contains(name, "<") {
		return false
	}
	for module := range s.modules {
		if strings.HasPrefix(name+".", module+".") {
			return true
		}
	}
	return false
}
