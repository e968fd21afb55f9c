package lsp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// A hover stands under that of the language's own server, so its lists are short.
const (
	hoverRoutes  = 5
	hoverCallers = 3
	hoverTables  = 5
)

func (s *server) hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	v, file, err := s.glance(ctx, params.TextDocument.URI)
	if errors.Is(err, errStale) {
		return nil, nil // some editors would show the error
	}
	if file == nil {
		return nil, err
	}
	symbol, span := v.symbolAt(file, params.Position)
	if !symbol.Exists() || symbol.Index == facts.Module {
		return nil, nil
	}
	h := hover{v.summarise(symbol)[0], s.client.markup()}
	paragraphs := h.paragraphs()
	if notes := h.notes(); notes != "" && len(paragraphs) == 0 {
		paragraphs = []string{h.strong("Faultline"), notes}
	} else if notes != "" {
		paragraphs = slices.Insert(paragraphs, 1, notes)
	}
	if len(paragraphs) == 0 {
		return nil, nil
	}
	return &protocol.Hover{Contents: h.content(paragraphs), Range: new(v.rangeOf(file.Source, span))}, nil
}

type hover struct {
	summary
	markup
}

// paragraphs returns none if the language's own server says it all.
func (h *hover) paragraphs() []string {
	harm := h.damage.describe()
	if runsUnnamed(h.Symbol) && harm == "" {
		return nil
	}
	data := h.data()
	// Who uses a variable or a field is one "find references" away.
	isCode := h.Decl().Kind.Callable() || h.Decl().Kind == facts.Class
	if harm == "" && data == "" && h.Routes == 0 && h.Entries <= len(h.starts) && (h.Users == 0 || !isCode) {
		return nil
	}

	headline := []string{h.strong("Faultline")}
	if harm != "" {
		headline = append(headline, h.strong(harm))
		if spread, _ := h.view.repairOf(h.change); len(spread.Clusters) > 0 {
			headline = append(headline, spread.Extent())
		}
	} else {
		for _, f := range h.counts() {
			headline = append(headline, f.text)
		}
	}
	var notes []string
	for _, note := range []string{data, h.startedBy(), h.callers(), h.unknown()} {
		if note != "" {
			notes = append(notes, note)
		}
	}
	// Two spaces end a line in Markdown, and are not seen in plain text.
	paragraphs := []string{strings.Join(headline, separator), h.routeList(), strings.Join(notes, "  \n")}
	paragraphs = append(paragraphs, h.dossier()...)
	return slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
}

func (h *hover) routeList() string {
	routes := h.routes()
	var lines []string
	for _, route := range shortened(routes, hoverRoutes) {
		line := "- " + h.linkTo(route.String(), h.view.graph.Symbol(route.Handler))
		if route.broken {
			line += " (broken)"
		}
		lines = append(lines, line)
	}
	if more := len(routes) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", more))
	}
	return strings.Join(lines, "\n")
}

func (h *hover) startedBy() string {
	if h.Entries <= len(h.starts) {
		return ""
	}
	return "Runs in " + enumerate(h.entryPoints(), hoverCallers, func(e entry) string { return h.code(e.label) }) + "."
}

// callers names some only where they can be clicked. Bare names would say little.
func (h *hover) callers() string {
	if h.markup != linkedMarkdown || h.Users == 0 || len(h.view.graph.Stores(h.Key())) > 0 {
		return ""
	}
	users := h.view.graph.Reach(1, h.Key()).Symbols()
	return "Used by " + enumerate(users, hoverCallers, func(r graph.Reached) string { return h.linkTo(r.QualifiedName(), r.Symbol) }) + "."
}

func (h *hover) unknown() string {
	if doubts := h.doubts(); len(doubts) > 0 {
		return "Not followed: " + strings.Join(doubts, ", ") + "."
	}
	return ""
}

func (h *hover) linkTo(text string, s graph.Symbol) string {
	if !s.Exists() {
		return h.code(text)
	}
	return h.link(text, h.view.linkToLine(s.Source.Path, s.Line()))
}

func (v *view) linkToLine(path string, line int) string {
	return fmt.Sprintf("%s#L%d", uriOf(filepath.Join(v.folder.root, filepath.FromSlash(path))), line)
}

// shortened returns the first items of a list. It never leaves out just one,
// as to say so would take the same room.
func shortened[T any](all []T, limit int) []T {
	if len(all) <= limit+1 {
		return all
	}
	return all[:limit]
}

// enumerate returns, say, "a, b and 3 more".
func enumerate[T any](all []T, limit int, show func(T) string) string {
	var names []string
	for _, item := range shortened(all, limit) {
		names = append(names, show(item))
	}
	list := strings.Join(names, ", ")
	if more := len(all) - len(names); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}
