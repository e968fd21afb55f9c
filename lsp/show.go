package lsp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"text/tabwriter"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// showSlice also returns the slice, for a client that has a better use for it.
func (s *server) showSlice(ctx context.Context, a argument) (any, error) {
	result, err := s.slice(ctx, a)
	if err != nil {
		return nil, err
	}
	return result, s.show(ctx, "slice.md", result.Text)
}

func (s *server) showImpact(ctx context.Context, a argument) (any, error) {
	v, subject, err := s.subject(ctx, a)
	if err != nil {
		return nil, err
	}
	target, err := v.folder.Resolve(v.graph, subject)
	if err != nil {
		return nil, err
	}
	return nil, s.show(ctx, "impact.txt", v.summarise(target.Symbol)[0].listing())
}

// listing names all that a lens counts, each at a path:line that editors can jump to.
func (s *summary) listing() string {
	place := func(symbol graph.Symbol) string {
		if !symbol.Exists() {
			return ""
		}
		return fmt.Sprintf("%s:%d", symbol.Source.Path, symbol.Line())
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	section := func(heading string, rows [][]string) {
		if len(rows) > 0 {
			fmt.Fprintf(table, "\n%s\n", heading)
		}
		for _, row := range rows {
			for _, cell := range row {
				fmt.Fprintf(table, "\t%s", oneLine(cell))
			}
			fmt.Fprintln(table)
		}
	}

	var findings, routes, users, tests [][]string
	if s.change != nil {
		for _, f := range s.change.Findings {
			findings = append(findings, []string{fmt.Sprintf("%s:%d", f.File.Path, f.Line()), f.Message})
		}
	}
	for _, route := range s.routes() {
		var notes []string
		for _, link := range route.chain {
			notes = append(notes, link.QualifiedName())
		}
		note := strings.Join(notes, " → ")
		if route.broken {
			note = strings.TrimSuffix("broken: "+note, ": ")
		}
		routes = append(routes, []string{place(s.view.graph.Symbol(route.Handler)), route.String(), note})
	}
	for _, r := range s.view.graph.Reach(0, s.Key()).Symbols() {
		row := []string{place(r.Symbol), r.QualifiedName()}
		if r.Depth == 1 {
			users = append(users, row)
		}
		if r.IsTest() {
			tests = append(tests, row)
		}
	}

	fmt.Fprintf(table, "%s  %s\n", oneLine(s.QualifiedName()), oneLine(place(s.Symbol)))
	section(s.damage.describe(), findings)
	section(words.Count(len(users), s.noun()), users)
	section(words.Count(len(routes), "route"), routes)
	section(words.Count(len(tests), "test"), tests)
	if doubts := s.doubts(); len(doubts) > 0 {
		fmt.Fprintf(table, "\nNot followed: %s.\n", strings.Join(doubts, ", "))
	} else if len(findings)+len(users)+len(routes) == 0 {
		fmt.Fprintf(table, "\nNo %ss.\n", s.noun())
	}
	table.Flush()
	return text.String()
}

// show opens a text in the editor, or else says where to find it.
func (s *server) show(ctx context.Context, name, text string) error {
	file, err := s.scratch.write(name, text)
	if err != nil {
		return err
	}
	var shown protocol.ShowDocumentResult
	if s.client.Capabilities.Window.ShowDocument.Support {
		_ = s.client.conn.Call(ctx, protocol.ServerWindowShowDocument, protocol.ShowDocumentParams{URI: uriOf(file), TakeFocus: new(true)}, &shown)
	}
	if !shown.Success && ctx.Err() == nil {
		s.client.tell(protocol.MessageTypeInfo, fmt.Sprintf("the result is in %s", file))
	}
	return ctx.Err()
}

// scratch holds the texts that were shown, outside the workspace, until the server ends.
type scratch struct {
	mu      sync.Mutex
	dir     string
	written int
	removed bool
}

// write gives each text a new file, as an editor would not read an open one again.
func (s *scratch) write(name, text string) (file string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.removed {
		return "", context.Canceled
	}
	if s.dir == "" {
		if s.dir, err = os.MkdirTemp("", serverName+"-"); err != nil {
			return "", err
		}
	}
	s.written++
	file = filepath.Join(s.dir, fmt.Sprintf("%d-%s", s.written, name))
	return file, os.WriteFile(file, []byte(text), 0o600)
}

func (s *scratch) remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.removed = true
	os.RemoveAll(s.dir)
}
