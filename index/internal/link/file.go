package link

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
)

// FileLinker turns the facts of one file after another into links.
type FileLinker struct {
	*Evaluator
	Source      *graph.Source
	links       graph.Links
	definitions []facts.DefID // the first of each declaration, once one is needed
	remembered  map[any]any
	owner       facts.DeclID // of what is being linked
}

func (l *FileLinker) link(source *graph.Source) *graph.Links {
	f := source.Facts
	l.Source, l.own, l.guard = source, source, l.clock
	if l.keeps {
		l.owned = append(l.owned, source)
	}
	l.ownMemo.reset(f)
	l.remembered, l.definitions, l.ownMembers = map[any]any{}, nil, map[memberKey]foundMember{}
	l.linked = zeroed(l.linked, len(f.Exprs))
	l.links = graph.Links{Edges: l.links.Edges[:0], Misses: l.links.Misses[:0], Unresolved: l.links.Unresolved[:0]}

	for stmt := range f.Stmts {
		l.owner = f.Stmts[stmt].Owner
		for id, end := f.ExprsOf(facts.StmtID(stmt)); id < end; id++ {
			l.linkExpr(id)
		}
	}
	for id := 1; id < len(f.Decls); id++ {
		l.owner = facts.DeclID(id)
		l.linkDecl(source.Symbol(l.owner))
	}
	l.owner = anyOwner
	for _, library := range l.language.Libraries {
		if library.LinkFile != nil {
			library.LinkFile(l)
		}
	}

	links := l.links
	links.Edges, links.Misses, links.Unresolved = exactly(links.Edges), exactly(links.Misses), exactly(links.Unresolved)
	slices.Sort(links.SetUp)
	links.SetUp = slices.Compact(links.SetUp)
	links.Sum = sumOf(&links)
	links.Answers = sorted(slices.Concat(l.answers(source), l.readings(), l.handovers()))
	links.Asked = l.takeQuestions()
	links.Entangled = slices.ContainsFunc(links.Asked, func(q graph.Question) bool { return topicOf(q) == askWhole })
	return &links
}

// exactly copies scratch space that is about to be reused.
func exactly[T any](s []T) []T { return append([]T(nil), s...) }

func sumOf(links *graph.Links) (sum uint64) {
	for _, e := range links.Edges {
		sum = fingerprint.Mix(sum+uint64(e.Site)<<24+uint64(e.Arguments)<<16+uint64(e.Kind)<<8+uint64(e.Flags), uint64(e.To))
	}
	for _, m := range links.Misses {
		sum = fingerprint.Mix(sum+uint64(m.Site), uint64(m.Owner))
		if m.Proven {
			sum++
		}
		if m.Name != "" {
			sum += fingerprint.String(m.Name)
		}
	}
	for _, s := range links.Stores {
		sum = fingerprint.Mix(sum+uint64(s.Decl), uint64(s.Key()))
	}
	return sum
}

// Edge adds an edge from the declaration being linked.
func (l *FileLinker) Edge(to graph.Symbol, site facts.ExprID, kind graph.EdgeKind, flags graph.EdgeFlags) {
	if to.Exists() {
		l.add(graph.Edge{To: to.Key(), Site: site, Kind: kind, Flags: flags})
	}
}

func (l *FileLinker) add(edge graph.Edge) {
	if edge.From = l.owner; l.owner == anyOwner {
		edge.From = l.Source.Facts.Owner(edge.Site)
	}
	// The alternatives of a union often agree.
	const telling = graph.Exact | graph.Creates
	for _, e := range slices.Backward(l.links.Edges) {
		if e.Site != edge.Site || e.From != edge.From {
			break
		} else if e.To == edge.To && e.Kind == edge.Kind && e.Part == edge.Part && (e.Flags^edge.Flags)&telling&^(edge.Flags&graph.Exact) == 0 {
			return
		}
	}
	l.links.Edges = append(l.links.Edges, edge)
}

// Loosen says that something adds to the arguments of the call that is being linked.
func (l *FileLinker) Loosen(site facts.ExprID) {
	for i := len(l.links.Edges) - 1; i >= 0 && l.links.Edges[i].Site == site; i-- {
		l.links.Edges[i].Flags |= graph.Loose
	}
}

// anyOwner is the owner while the rules look at a whole file.
const anyOwner facts.DeclID = -1

// PartOf says that all who use whole, a declaration of this file, depend on part.
func (l *FileLinker) PartOf(whole, part graph.Symbol) {
	l.Within(whole, func() { l.Edge(part, 0, graph.References, graph.Implicit) })
}

// Within makes s, a declaration of this file, the user of all that link adds.
func (l *FileLinker) Within(s graph.Symbol, link func()) {
	owner := l.owner
	l.owner = s.Index
	link()
	l.owner = owner
}

// Role says what a declaration of this file is to a framework.
func (l *FileLinker) Role(s graph.Symbol, kind graph.RoleKind, name string) {
	l.links.Roles = append(l.links.Roles, graph.Role{Decl: s.Index, Kind: kind, Name: name})
}

func (l *FileLinker) miss(owner graph.Key, site facts.ExprID, proven bool) {
	l.links.Misses = append(l.links.Misses, graph.Miss{Owner: owner, Site: site, Proven: proven})
}

func (l *FileLinker) linkDecl(s graph.Symbol) {
	l.linkDecorators(s)
	l.linkRouter(s)
	l.linkSuite(s)
	switch d := s.Decl(); {
	case d.Flags&facts.Accessor != 0:
		// Those who assign to a property name its getter, and run this.
		if b := l.binding(s.Parent(), s.Name()); b != nil && b.Decl != 0 {
			l.PartOf(s.Source.Symbol(b.Decl), s)
		}
	case d.Kind == facts.Method || d.Kind == facts.Field:
		l.linkOverrides(s)
		// Whoever is handed all of a literal may use any part of it.
		if s.Parent().Decl().Form == facts.Literal {
			l.PartOf(s.Holder(), s)
		}
	case d.Flags&facts.Entry != 0:
		l.Role(s, graph.Entry, "")
	}
	for _, library := range l.language.Libraries {
		if library.LinkDecl != nil {
			library.LinkDecl(l, s)
		}
	}
}

// Variable returns the value of a variable or field of this file, and the
// expression that is assigned to it if there is just one.
func (l *FileLinker) Variable(s graph.Symbol) (*Value, facts.ExprID) {
	f := l.Source.Facts
	if b := f.Binding(s.Decl().Parent, s.Name()); b != nil && (b.Decl == s.Index || b.Decl == 0) {
		return l.bound(l.Source, b).Value, f.Defs[b.Def].Value
	}
	// It is not exported, or only under another name.
	if l.definitions == nil {
		l.definitions = make([]facts.DefID, len(f.Decls))
		for id := range slices.Backward(f.Defs) {
			l.definitions[f.Defs[id].Decl] = facts.DefID(id)
		}
	}
	def := l.definitions[s.Index]
	return l.def(l.Source, def).Value, f.Defs[def].Value
}
