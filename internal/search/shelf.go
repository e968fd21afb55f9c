package search

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/words"
)

// shelf is the index of one file, or of the routes. An edit replaces only its own.
type shelf struct {
	documents []document
	postings  []posting // by term
	// sieve has a bit for each term, which spares most searches of the postings.
	sieve [sieveBits / 64]uint64
}

const sieveBits = 2048

// document is one thing that can be found.
type document struct {
	key  graph.Key
	kind Kind
	// name is that of a route, a table or a column.
	name string
	// words counts those of its own name.
	words  int
	weight float32 // how likely one of its kind is to be meant
}

type posting struct {
	term     term
	document int32
	// frequency is the sum over fields, each weighted and set against its usual length, as in BM25F.
	frequency float32
	inName    bool
}

// field is a source of words, with how much they count and how many are usual.
type field struct{ weight, usual float32 }

var (
	nameField     = field{4, 3}
	ownerField    = field{1.5, 2}
	pathField     = field{1, 4}
	commentField  = field{1, 10}
	mentionsField = field{0.25, 30} // the names in a body
)

const (
	// lengthShare is BM25's b.
	lengthShare = 0.5
	// maxComment is in bytes. What follows is mostly about parameters.
	maxComment = 400
)

// shelver fills a shelf.
type shelver struct {
	*vocabulary
	shelf
	pending map[term]posting
	split   map[string][]term
}

func (v *vocabulary) newShelver() *shelver {
	return &shelver{vocabulary: v, pending: map[term]posting{}, split: map[string][]term{}}
}

func (s *shelver) terms(text string) []term {
	all, known := s.split[text]
	if !known {
		for _, word := range words.Split(text) {
			if !fillers[word] {
				all = append(all, s.learn(word))
			}
		}
		s.split[text] = all
	}
	return all
}

func (s *shelver) fill(f field, terms []term) {
	each := f.weight / (1 - lengthShare + lengthShare*float32(len(terms))/f.usual)
	for _, t := range terms {
		p := s.pending[t]
		p.frequency, p.inName = p.frequency+each, p.inName || f == nameField
		s.pending[t] = p
	}
}

func (s *shelver) shelve(d document, name string) {
	s.fill(nameField, s.terms(name))
	for t, p := range s.pending {
		p.term, p.document = t, int32(len(s.documents))
		s.postings = append(s.postings, p)
	}
	d.words = len(s.terms(name))
	s.documents = append(s.documents, d)
	clear(s.pending)
}

func (s *shelver) done() *shelf {
	slices.SortFunc(s.postings, func(a, b posting) int {
		return cmp.Or(cmp.Compare(a.term, b.term), cmp.Compare(a.document, b.document))
	})
	for _, p := range s.postings {
		s.sieve[p.term%sieveBits/64] |= 1 << (p.term % 64)
	}
	return &shelf{slices.Clone(s.documents), slices.Clone(s.postings), s.sieve}
}

// shelveFile takes a text that is empty if it could not be read.
func (v *vocabulary) shelveFile(file *graph.File, text string) *shelf {
	s, f := v.newShelver(), file.Facts
	place := s.terms(strings.TrimSuffix(file.Path, path.Ext(file.Path)))
	for id := range file.Keys {
		symbol := file.Symbol(facts.DeclID(id))
		d, name := symbol.Decl(), symbol.Name()
		if d.Transparent() || d.Flags&(facts.Local|facts.Overload|facts.Accessor) != 0 || d.Flags&facts.Anonymous != 0 && !symbol.IsTest() {
			continue
		}
		if s.fill(pathField, place); symbol.Index == facts.Module {
			name = strings.TrimSuffix(path.Base(name), path.Ext(name))
		} else if qualified := symbol.QualifiedName(); len(qualified) > len(name) {
			s.fill(ownerField, s.terms(strings.TrimSuffix(qualified, name)))
		}
		if text != "" {
			span := f.Documentation(symbol.Index, text)
			s.fill(commentField, s.terms(text[span.Start:min(span.End, span.Start+maxComment)]))
		}
		if d.Kind.Callable() && file.Kind == graph.Code {
			s.fill(mentionsField, s.mentions(f, d.Stmt))
		}
		doc := describe(file, symbol)
		if doc.name != "" {
			s.fill(ownerField, s.terms(doc.name))
		}
		s.shelve(doc, name)
	}
	return s.done()
}

// mentions returns each term of the names under a statement once.
func (s *shelver) mentions(f *facts.File, header facts.StmtID) (all []term) {
	first, end := f.ExprsUnder(header)
	for _, x := range f.Exprs[first:end] {
		if x.Kind == facts.Name || x.Kind == facts.Member {
			all = append(all, s.terms(f.Name(facts.NameID(x.A)))...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

var (
	declaredKinds = map[facts.DeclKind]Kind{
		facts.ModuleDecl: File, facts.Class: Class, facts.Function: Function, facts.Method: Method, facts.Variable: Variable, facts.Field: Field,
	}
	likelihoods = map[Kind]float32{File: 0.6, Class: 0.85, Variable: 0.7, Field: 0.6, Column: 0.8}
)

func describe(file *graph.File, s graph.Symbol) document {
	d := document{key: s.Key(), kind: declaredKinds[s.Decl().Kind]}
	if at := slices.IndexFunc(file.Stores, func(store graph.Store) bool { return store.Decl == d.key }); at >= 0 {
		if d.kind, d.name = Column, file.Stores[at].String(); file.Stores[at].Column == "" {
			d.kind = Table
		}
	}
	d.weight = cmp.Or(likelihoods[d.kind], 1)
	if file.Kind == graph.TestCode {
		if d.weight /= 2; s.IsTest() {
			d.kind = Test
		}
	} else if s.Parent().Decl().Form == facts.Interface {
		d.weight *= 0.8 // what implements it says more
	}
	return d
}

func (v *vocabulary) shelveRoutes(g *graph.Graph) *shelf {
	s := v.newShelver()
	for _, route := range g.Routes() {
		if handler := g.Symbol(route.Handler); handler.Exists() {
			s.fill(ownerField, s.terms(handler.QualifiedName()))
			s.shelve(document{key: route.Handler, kind: Route, name: route.String(), weight: 1}, route.String())
		}
	}
	return s.done()
}
