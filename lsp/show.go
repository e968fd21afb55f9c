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

	"github.com/faultline/faultline/internal/scratch"
)

// showSlice also returns the slice, for a client that has a better use for it.
func (s *server) showSlice(ctx context.Context, a argument) (any, error) {
	result, err := s.slice(ctx, a)
	if err != nil {
		return nil, err
	}
	return result, s.show(ctx, "slice.md", result.Text)
}

// showImpact lists what a lens counts, each at a path:line that editors can jump to.
func (s *server) showImpact(ctx context.Context, a argument) (any, error) {
	l, err := s.listing(ctx, a)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s  %s\n", oneLine(l.name), oneLine(l.place))
	for _, which := range l.lists {
		if len(l.entries[which]) > 0 {
			fmt.Fprintf(table, "\n%s\n", headings[which])
		}
		for _, e := range l.entries[which] {
			row := fmt.Sprintf("\t%s:%d\t%s\t%s", oneLine(e.file.Path), e.file.Facts.Layout.Line(e.span.Start), oneLine(e.label), oneLine(e.detail))
			fmt.Fprintln(table, strings.TrimSuffix(row, "\t"))
		}
	}
	if l.footnote != "" {
		fmt.Fprintf(table, "\n%s\n", l.footnote)
	}
	table.Flush()
	return nil, s.show(ctx, "impact.txt", text.String())
}

var headings = map[list]string{
	findingsList: "Findings", brokenList: "Broken routes", callersList: "Uses", routesList: "Routes", entriesList: "Entry points",
	testsList: "Tests", unknownList: "Possible uses", codeList: "Code",
}

// show opens a text in the editor, or else says where to find it.
func (s *server) show(ctx context.Context, name, text string) error {
	file, err := s.shown.write(name, text)
	if err != nil {
		return err
	}
	var shown protocol.ShowDocumentResult
	// Helix does this without saying that it can, and others refuse it.
	_ = s.client.conn.Call(ctx, protocol.ServerWindowShowDocument, protocol.ShowDocumentParams{URI: uriOf(file), TakeFocus: new(true)}, &shown)
	if !shown.Success && ctx.Err() == nil {
		s.client.tell(protocol.MessageTypeInfo, fmt.Sprintf("the result is in %s", file))
	}
	return ctx.Err()
}

// shown holds the texts that were shown, outside the workspace, until the server ends.
type shown struct {
	mu      sync.Mutex
	folder  *scratch.Folder
	written int
	removed bool
}

// write gives each text a new file, as an editor would not read an open one again.
func (s *shown) write(name, text string) (file string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.removed {
		return "", context.Canceled
	}
	if s.folder == nil {
		if s.folder, err = scratch.New(); err != nil {
			return "", err
		}
	}
	s.written++
	file = filepath.Join(s.folder.Path, fmt.Sprintf("%d-%s", s.written, name))
	return file, os.WriteFile(file, []byte(text), 0o600)
}

func (s *shown) remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.removed = true; s.folder != nil {
		s.folder.Remove()
	}
}
