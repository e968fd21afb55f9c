package intent

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"
	"golang.org/x/text/unicode/norm"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Book is the notes and rules of one version of a workspace. It rests on none of
// the code, so a keystroke there leaves it as it is. What it says never changes.
type Book struct {
	// Notes has those that apply, by path.
	Notes    []*Note
	Rules    []Rule
	Mistakes []Mistake

	offers   *offers // which all books of a shelf share
	files    []*graph.File
	parsed   map[*graph.Source]*Note
	byPath   map[string]*Note
	byTarget map[string][]*Note   // by its key
	byGlob   map[string][]globbed // by its folder
	bySource map[string][]*Note   // those on a symbol, by its file. Routes and tables have none

	serves, servedBy, supersededBy map[*Note][]*Note
}

type globbed struct {
	Target
	note *Note
}

// Shelf keeps the last books, so that a note is read once. The zero Shelf is ready, and safe for concurrent use.
type Shelf struct {
	mu    sync.Mutex
	books [2]*Book // the present and its baseline
}

// Book returns that of a graph.
func (s *Shelf) Book(g *graph.Graph) *Book {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, book := range s.books {
		if book != nil && slices.Equal(book.files, g.Prose()) {
			s.books[0], s.books[i] = book, s.books[0]
			return book
		}
	}
	s.books = [2]*Book{newBook(g.Prose(), cmp.Or(s.books[0], new(Book))), s.books[0]}
	return s.books[0]
}

func newBook(files []*graph.File, earlier *Book) *Book {
	b := &Book{
		offers: cmp.Or(earlier.offers, new(offers)), files: files, parsed: map[*graph.Source]*Note{}, byPath: map[string]*Note{}, byTarget: map[string][]*Note{}, byGlob: map[string][]globbed{},
		bySource: map[string][]*Note{},
		serves:   map[*Note][]*Note{}, servedBy: map[*Note][]*Note{}, supersededBy: map[*Note][]*Note{},
	}
	for i, n := range iter.Map(files, func(file **graph.File) *Note { return earlier.read((*file).Source) }) {
		if b.parsed[files[i].Source] = n; files[i].Path == index.ConfigFile {
			b.readRules(files[i].Facts)
		} else if n != nil {
			b.byPath[norm.NFC.String(n.Path)], b.Mistakes = n, append(b.Mistakes, n.Mistakes...)
			if n.Kind != "" {
				b.Notes = append(b.Notes, n)
			}
		}
	}
	for _, n := range b.Notes {
		for _, served := range b.follow(n, n.serves) {
			b.serves[n], b.servedBy[served] = append(b.serves[n], served), append(b.servedBy[served], n)
		}
		// What nobody has accepted cannot take a note away.
		for _, old := range b.follow(n, n.supersedes) {
			if !n.Proposed {
				b.supersededBy[old] = append(b.supersededBy[old], n)
			}
		}
	}
	for _, n := range b.Notes {
		b.file(n)
	}
	slices.SortStableFunc(b.Mistakes, func(x, y Mistake) int { return cmp.Or(strings.Compare(x.File, y.File), x.Line-y.Line) })
	return b
}

func (b *Book) read(source *graph.Source) *Note {
	if n, known := b.parsed[source]; known {
		return n
	} else if texts := source.Facts.Values(facts.Note); texts != nil {
		return parseNote(source, texts[0])
	} else if texts := source.Facts.Values(facts.DecisionRecord); texts != nil {
		return parseRecord(source, texts[0])
	}
	return nil
}

// follow finds notes by their paths from the root, or else from the note that names them.
func (b *Book) follow(from *Note, references []reference) (notes []*Note) {
	for _, r := range references {
		switch n := cmp.Or(b.At(r.path), b.At(path.Join(path.Dir(from.Path), r.path))); {
		case n == nil:
			b.Mistakes = append(b.Mistakes, Mistake{from.Path, r.line, fmt.Sprintf("there is no note at %s", r.path)})
		case n == from:
			b.Mistakes = append(b.Mistakes, Mistake{from.Path, r.line, "a note cannot name itself"})
		case n.Kind != "" && !slices.Contains(notes, n):
			notes = append(notes, n)
		}
	}
	return notes
}

func (b *Book) file(n *Note) {
	if !b.Holds(n) {
		return
	}
	for _, t := range n.Covers {
		if t.form == globForm {
			b.byGlob[t.folder()] = append(b.byGlob[t.folder()], globbed{t, n})
		} else {
			b.byTarget[t.key] = append(b.byTarget[t.key], n)
		}
		if file, _, _ := strings.Cut(t.key, "::"); t.form == symbolForm {
			b.bySource[file] = append(b.bySource[file], n)
		} else if !t.IsPlace() {
			b.bySource[""] = append(b.bySource[""], n)
		}
	}
}

// At returns the note in a file, or nil. It may be too malformed to apply.
func (b *Book) At(file string) *Note {
	return b.byPath[norm.NFC.String(strings.TrimPrefix(path.Clean(file), "/"))]
}

// Holds reports whether no other note has taken the place of one.
func (b *Book) Holds(n *Note) bool { return len(b.supersededBy[n]) == 0 }

// SupersededBy returns the notes that have taken the place of one.
func (b *Book) SupersededBy(n *Note) []*Note { return b.supersededBy[n] }

// Serves returns those that a note names as such.
func (b *Book) Serves(n *Note) []*Note { return b.serves[n] }

// Upward returns some notes, and then all that they serve, however indirectly.
func (b *Book) Upward(notes ...*Note) []*Note { return b.closure(notes, b.serves) }

// Downward returns a note, and then all that serve it, however indirectly.
func (b *Book) Downward(n *Note) []*Note { return b.closure([]*Note{n}, b.servedBy) }

func (b *Book) closure(from []*Note, next map[*Note][]*Note) (all []*Note) {
	seen := map[*Note]bool{}
	add := func(n *Note) {
		if !seen[n] {
			seen[n], all = true, append(all, n)
		}
	}
	for _, n := range from {
		add(n)
	}
	for i := 0; i < len(all); i++ {
		for _, n := range next[all[i]] {
			if b.Holds(n) {
				add(n)
			}
		}
	}
	return all
}

// Covering returns the notes that cover a symbol, what it is in, its columns, or a route that it handles.
// The gravest kinds come first, and of each kind the nearest.
func (b *Book) Covering(g *graph.Graph, s graph.Symbol) []*Note {
	if len(b.Notes) == 0 || !s.Exists() {
		return nil
	}
	var routes []graph.Route
	for _, route := range g.Routes() {
		if route.Handler == s.Key() {
			routes = append(routes, route)
		}
	}
	return b.covering(g, s, routes)
}

// CoveringRoute is like Covering for one route of a handler, which may be outside the workspace.
func (b *Book) CoveringRoute(g *graph.Graph, route graph.Route) []*Note {
	return b.covering(g, g.Symbol(route.Handler), []graph.Route{route})
}

func (b *Book) covering(g *graph.Graph, s graph.Symbol, routes []graph.Route) (notes []*Note) {
	for _, route := range routes {
		notes = append(notes, b.byTarget[address(route.Method, route.Path)]...)
	}
	for ; s.Exists() && s.Index != facts.Module; s = s.Holder() {
		notes = append(notes, b.byTarget[norm.NFC.String(s.ID())]...)
		if receiver := s.Decl().Receiver; receiver != 0 {
			notes = append(notes, b.byTarget[norm.NFC.String(s.Source.Path+"::"+s.Source.Facts.Name(receiver))]...)
		}
		for _, store := range g.Stores(s.Key()) {
			notes = append(notes, b.byTarget[strings.ToLower(tablePrefix+store.String())]...)
		}
	}
	if s.Exists() {
		notes = append(notes, b.coveringFile(s.Source.Path)...)
	}
	notes = b.closure(notes, nil)
	slices.SortStableFunc(notes, func(x, y *Note) int { return x.rank() - y.rank() })
	return notes
}

func (b *Book) coveringFile(file string) (notes []*Note) {
	file = norm.NFC.String(file)
	for place := file; ; place = path.Dir(place) {
		notes = append(notes, b.byTarget[place]...)
		for _, glob := range b.byGlob[place] {
			if glob.matches(file) {
				notes = append(notes, glob.note)
			}
		}
		if place == "." {
			return notes
		}
	}
}
