package lsp

import (
	"context"
	"fmt"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// list names what one number of a lens counts.
type list string

const (
	findingsList list = "findings"
	brokenList   list = "broken" // routes
	callersList  list = "callers"
	routesList   list = "routes"
	entriesList  list = "entry_points"
	testsList    list = "tests"
	codeList     list = "code"    // of a note
	unknownList  list = "unknown" // unresolved calls, and mentions in templates
)

// wholeImpact is what is listed where no list is named.
var wholeImpact = []list{findingsList, callersList, routesList, entriesList, testsList}

// entry is one item of a list.
type entry struct {
	file          *graph.Source
	span          facts.Span
	label, detail string
}

func entryAt(s graph.Symbol, label, detail string) entry {
	return entry{s.Source, s.Source.Facts.NameSpan(s.Index), label, detail}
}

func (s *summary) entries(which list) (entries []entry, err error) {
	g := s.view.graph
	switch which {
	case findingsList:
		if s.change != nil {
			for _, f := range s.change.Findings {
				entries = append(entries, entry{f.File.Source, f.Span(), f.Message, ""})
			}
		}
	case callersList:
		for _, use := range g.Dependents(s.Key()) {
			entries = append(entries, entry{use.File.Source, use.Span(), use.User().QualifiedName(), ""})
		}
	case routesList, brokenList:
		for _, route := range s.routes() {
			if handler := g.Symbol(route.Handler); handler.Exists() && (route.broken || which == routesList) {
				entries = append(entries, entryAt(handler, route.String(), route.describe()))
			}
		}
	case entriesList:
		entries = s.entryPoints()
	case testsList:
		for _, r := range g.Reach(0, s.Key()).Symbols() {
			if r.IsTest() {
				entries = append(entries, entryAt(r.Symbol, r.QualifiedName(), ""))
			}
		}
	case unknownList:
		entries = s.unknownUses()
	default:
		return nil, fmt.Errorf("there is no list %q", which)
	}
	return entries, nil
}

func (r reachedRoute) describe() string {
	if r.broken {
		return strings.TrimSuffix("broken: "+describeChain(r.chain), ": ")
	}
	return describeChain(r.chain)
}

func describeChain(chain []graph.Symbol) string {
	var names []string
	for _, link := range chain {
		names = append(names, link.QualifiedName())
	}
	return strings.Join(names, " → ")
}

func (s *summary) entryPoints() (entries []entry) {
	g := s.view.graph
	reach := g.Reach(0, s.Key())
	for _, point := range g.EntryPoints() {
		switch chain := reach.ChainOf(point.EntryPoint); {
		case chain == nil:
		case point.IsCallback():
			entries = append(entries, entry{point.File.Source, point.File.Facts.SpanOf(point.Site), point.String(), describeChain(chain)})
		default:
			entries = append(entries, entryAt(g.Symbol(point.Handler), point.String(), describeChain(chain)))
		}
	}
	return entries
}

func (s *summary) unknownUses() (entries []entry) {
	for _, file := range s.view.graph.Files() {
		label := "unresolved call"
		if file.Kind == graph.Template {
			label = "mention in a template"
		}
		for _, site := range file.Unresolved {
			if file.Facts.Name(file.Facts.NameOf(site)) == s.Name() {
				entries = append(entries, entry{file.Source, file.Facts.SpanOf(site), label, ""})
			}
		}
	}
	return entries
}

// listing is the lists that a command asks for.
type listing struct {
	view     *view
	id, name string
	place    string
	lists    []list
	entries  map[list][]entry
	// footnote says what is not followed, or that there is nothing to list.
	footnote string
}

func (s *server) listing(ctx context.Context, a argument) (*listing, error) {
	v, subject, err := s.subject(ctx, a)
	if err != nil {
		return nil, err
	}
	l := &listing{view: v, lists: wholeImpact, entries: map[list][]entry{}}
	n := v.folder.NoteNamed(v.graph, subject)
	if a.List != "" {
		l.lists = []list{a.List}
	} else if n != nil {
		l.lists = noteLists
	}
	if n != nil {
		l.id, l.name, l.place, l.entries = n.Path, n.Title, n.Path, v.listsOf(n)
		return l, nil
	}

	target, err := v.folder.Resolve(v.graph, subject)
	if err != nil {
		return nil, err
	}
	about, listed := v.summarise(target.Symbol)[0], 0
	l.id, l.name, l.place = about.ID(), about.QualifiedName(), fmt.Sprintf("%s:%d", about.Source.Path, about.Line())
	for _, which := range l.lists {
		if l.entries[which], err = about.entries(which); err != nil {
			return nil, err
		}
		listed += len(l.entries[which])
	}
	if doubts := about.doubts(); len(doubts) > 0 {
		l.footnote = "Not followed: " + strings.Join(doubts, ", ") + "."
	} else if listed == 0 && about.Users == 0 {
		l.footnote = "No " + about.noun() + "s."
	}
	return l, nil
}

type labelledLocation struct {
	protocol.Location
	Label  string `json:"label"`
	Detail string `json:"detail"`
}

// locations gives a client what a lens counts, to show in its own way.
func (s *server) locations(ctx context.Context, a argument) (any, error) {
	l, err := s.listing(ctx, a)
	if err != nil {
		return nil, err
	}
	locations := []labelledLocation{}
	for _, which := range l.lists {
		for _, e := range l.entries[which] {
			locations = append(locations, labelledLocation{l.view.location(e.file, e.span), e.label, e.detail})
		}
	}
	return map[string]any{"target": l.id, "locations": locations}, nil
}
