package lsp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/graph"
)

// data says what the declaration is in the database, or does to it.
func (h *hover) data() string {
	var sentences []string
	say := func(opening, list string) {
		if list != "" {
			sentences = append(sentences, opening+" "+list+".")
		}
	}
	switch stores := h.view.graph.Stores(h.Key()); {
	case len(stores) > 0:
		noun := "Column"
		if stores[0].Column == "" {
			noun = "Table"
		}
		say(noun, enumerate(stores, hoverTables, func(s graph.Store) string { return h.code(s.String()) }))
		link := func(s graph.Symbol) string { return h.linkTo(s.QualifiedName(), s) }
		say("Read by", enumerate(h.accessors(graph.Reads), hoverCallers, link))
		say("Written by", enumerate(h.accessors(graph.Writes), hoverCallers, link))
	case h.Decl().Kind.Callable():
		tables := map[bool][]string{}
		for _, a := range dossier.Accesses(h.view.graph, h.Key()) {
			tables[a.Writes] = append(tables[a.Writes], a.Table)
		}
		say("Reads", enumerate(tables[false], hoverTables, h.code))
		say("Writes", enumerate(tables[true], hoverTables, h.code))
	}
	return strings.Join(sentences, " ")
}

// accessors returns what reads or writes a model or column, with tests last.
func (h *hover) accessors(kind graph.EdgeKind) []graph.Symbol {
	var code, tests []graph.Symbol
	keys := []graph.Key{h.Key()}
	for _, store := range h.view.graph.Stores(h.Key()) {
		keys = append(keys, store.Key())
	}
	for _, key := range keys {
		for _, use := range h.view.graph.Uses(key) {
			if use.Kind == kind && use.File.Kind == graph.Code {
				code = append(code, use.User())
			} else if use.Kind == kind {
				tests = append(tests, use.User())
			}
		}
	}
	slices.SortFunc(code, graph.Symbol.Compare)
	slices.SortFunc(tests, graph.Symbol.Compare)
	return slices.Compact(append(code, tests...))
}

// hoverOutline is the length past which a schema is shown only by its outer fields, and then by name.
const hoverOutline = 240

// dossier says how to call the first route that the declaration handles.
func (h *hover) dossier() []string {
	if len(h.handles) == 0 {
		return nil
	}
	d := h.view.folder.Dossiers(h.view.snapshot).Of(h.handles[0])
	brief := func(outline func(depth int) []string) (parts []string) {
		for depth := 2; depth >= 0 && (parts == nil || len(strings.Join(parts, "")) > hoverOutline); depth-- {
			parts = outline(depth)
		}
		for i, part := range parts {
			parts[i] = h.code(part)
		}
		return parts
	}
	var lines []string
	if parts := brief(func(depth int) []string { return dossier.Takes(d.Request, depth) }); len(parts) > 0 {
		lines = append(lines, "Takes "+strings.Join(parts, ", ")+".")
	}
	if d.Response != nil {
		lines = append(lines, "Gives "+brief(func(depth int) []string { return []string{dossier.Outline(d.Response, depth)} })[0]+".")
	}
	var needs []string
	for i, need := range d.Needs {
		needs = append(needs, fmt.Sprintf("%d. %s provides %s", i+1, h.code(need.Method+" "+need.Path), h.code(need.Provides)))
	}
	if len(needs) > 0 {
		lines = append(lines, "Call first:")
	}
	if len(lines) == 0 {
		return nil // its path says it all
	}
	paragraphs := []string{strings.Join(lines, "  \n"), strings.Join(needs, "\n")}
	if d.Example.Curl != "" {
		paragraphs = append(paragraphs, h.code(d.Example.Curl))
	}
	return paragraphs
}
