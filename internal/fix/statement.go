package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// statement is the imports that share one mention of a module.
type statement struct {
	*document
	module facts.Span // without quotes
	items  []*item
}

// item is one import of a statement, and what is to become of it.
type item struct {
	site facts.ExprID
	// node is its place in a list of names. A default or a whole module has none.
	node syntax.Node

	to       address
	upstream *plan
	found    bool

	text  string // in place of the node's
	uses  map[facts.ExprID][]Edit
	binds string
}

func (d *document) statementOf(site facts.ExprID) *statement {
	s := &statement{document: d, module: d.moduleSpan(site)}
	for i, x := range d.Facts.Exprs {
		if id := facts.ExprID(i); x.Kind == facts.ImportOf && d.addressOf(id).spelling == d.addressOf(site).spelling && d.moduleSpan(id) == s.module {
			s.items = append(s.items, &item{site: id, node: d.listed(id)})
		}
	}
	return s
}

// moduleSpan returns where the module of an import is written, or the zero span.
func (d *document) moduleSpan(site facts.ExprID) facts.Span {
	n := d.nodeAt(d.Facts.Exprs[site].Pos)
	if d.isPython() {
		if statement := d.around(n, kImport); statement != syntax.None && d.tree.Child(statement, fModule) != syntax.None {
			return d.span(d.tree.Child(statement, fModule))
		}
		return d.span(d.parents[n])
	}
	for ; n > syntax.Root; n = d.parents[n] {
		for text := range d.within(n, kString) {
			if d.textAt(d.content(text)) == d.addressOf(site).spelling {
				return d.content(text)
			}
		}
	}
	return facts.Span{}
}

// listed returns the node of an import in its list of names, or None.
func (d *document) listed(site facts.ExprID) syntax.Node {
	if d.addressOf(site).member == "" {
		return syntax.None
	}
	n := d.nodeAt(d.Facts.Exprs[site].Pos)
	if d.isPython() {
		n = d.parents[n] // even one name is a dotted one
	}
	switch parent := d.parents[n]; d.tree.Kind(parent) {
	case kSpecifier, kPair:
		return parent
	case kPattern, kImport:
		return n
	}
	return syntax.None
}

// rewrite returns the plan of each import of a statement that can be mended.
func (p *Planner) rewrite(s *statement) map[facts.ExprID]*plan {
	from := s.addressOf(s.items[0].site).spelling
	for _, it := range s.items {
		if it.found = it.found && p.respell(s, it); !it.found {
			it.text, it.uses, it.binds = "", nil, ""
		}
	}
	moves := slices.ContainsFunc(s.items, func(it *item) bool { return it.to.spelling != from })
	shared := &plan{uses: map[facts.ExprID][]Edit{}}
	if moves {
		if shared.edits = s.regroup(); shared.edits == nil {
			return nil
		}
		for _, it := range s.items {
			shared.include(it)
		}
	}
	plans := map[facts.ExprID]*plan{}
	for _, it := range s.items {
		if !it.found {
			continue
		}
		own := *shared
		if !moves {
			own = plan{edits: s.inPlace(it), uses: map[facts.ExprID][]Edit{}}
			own.include(it)
		}
		own.title, own.binds = s.title(it), it.binds
		plans[it.site] = &own
	}
	return plans
}

func (p *plan) include(it *item) {
	if it.upstream != nil {
		p.edits = append(p.edits, it.upstream.edits...)
	}
	for site, edits := range it.uses {
		p.uses[site] = edits
	}
}

func (s *statement) title(it *item) string {
	switch from := s.addressOf(it.site); {
	case it.to == from && it.upstream != nil:
		return it.upstream.title + ", where it is passed on"
	case it.to.spelling == from.spelling:
		return changeTitle(from.member, it.to.member)
	case it.to.member == "" || it.to.member == "default":
		return changeTitle(from.spelling, it.to.spelling)
	}
	return "Import " + it.to.member + " from " + it.to.spelling
}

// respell decides how an item is written, and what its uses become. Where the new name
// would clash, the old one stays as an alias.
func (p *Planner) respell(s *statement, it *item) bool {
	old, name := s.addressOf(it.site).member, it.to.member
	switch {
	case old == "":
		return p.respellModule(s, it)
	case old == name:
		return true
	case it.node == syntax.None: // such as require("./text").slug
		it.uses = map[facts.ExprID][]Edit{it.site: s.spellKey(s.Facts.SpanOf(it.site), name)}
		return s.textAt(s.Facts.SpanOf(it.site)) == old
	}
	at, whole := s.Facts.SpanOf(it.site), s.span(it.node)
	before, after := s.between(whole.Start, at.Start), s.between(min(at.End, whole.End), whole.End)
	if it.text = before + name + after; s.textAt(at) != old {
		return false
	}
	if after != "" {
		if strings.TrimSpace(after) == "as "+name {
			it.text = before + name
		}
		return true
	}
	if s.around(it.node, kExport) != syntax.None && s.tree.Kind(it.node) == kSpecifier {
		if s.Facts.Binding(facts.Module, name) == nil {
			it.uses = map[facts.ExprID][]Edit{}
		}
	} else {
		it.uses = s.rebind(it.site, name)
	}
	switch {
	case it.uses != nil && s.claim(name, it.to):
		it.binds = name
	case s.tree.Kind(it.node) == kShorthand:
		it.text, it.uses = it.text+": "+old, nil
	default:
		it.text, it.uses = it.text+" as "+old, nil
	}
	return true
}

// respellModule sees to the uses of a module that goes by its own name.
func (p *Planner) respellModule(s *statement, it *item) bool {
	switch imported := s.Facts.Imports[s.Facts.Exprs[it.site].A]; {
	case imported.Head:
		return s.respellDotted(it)
	case imported.Unnamed:
		p.respellPackage(s, it)
	}
	return true
}

func (s *statement) inPlace(it *item) []Edit {
	if it.text == "" {
		return nil
	}
	return []Edit{s.replace(s.span(it.node), it.text)}
}

// regroup returns the edits that leave one statement for each module that the items now come from, or nil.
func (s *statement) regroup() (edits []Edit) {
	from := s.addressOf(s.items[0].site).spelling
	rank := func(it *item) int { return 2*count(it.node == syntax.None) + count(it.to.spelling == from) }
	home := slices.MaxFunc(s.items, func(a, b *item) int { return cmp.Compare(rank(a), rank(b)) }).to.spelling
	if s.module == (facts.Span{}) {
		return nil
	} else if home != from {
		edits = append(edits, s.replace(s.module, home))
	}
	var listed, leaving []*item
	for _, it := range s.items {
		if it.node != syntax.None {
			listed = append(listed, it)
		}
		if it.to.spelling == home {
			edits = append(edits, s.inPlace(it)...)
		} else if leaving = append(leaving, it); it.node == syntax.None {
			return nil
		}
	}
	if leaving == nil {
		return edits
	}
	copies, copied := s.copyFor(listed, leaving)
	if !copied {
		return nil
	}
	return slices.Concat(edits, s.takeOut(listed, leaving), []Edit{copies})
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// takeOut returns the edits that remove some items from their list, with their commas.
func (s *statement) takeOut(listed, leaving []*item) (edits []Edit) {
	last := len(listed) - 1
	kept := last
	for kept >= 0 && slices.Contains(leaving, listed[kept]) {
		kept--
	}
	if kept < 0 { // only a default is left
		list := s.parents[listed[0].node]
		return []Edit{s.replace(facts.Span{Start: s.tree.End(s.parents[list] + 1), End: s.tree.End(list)}, "")}
	}
	for i, it := range listed[:kept] {
		if slices.Contains(leaving, it) {
			edits = append(edits, s.replace(facts.Span{Start: s.tree.Start(it.node), End: s.tree.Start(listed[i+1].node)}, ""))
		}
	}
	if kept < last {
		edits = append(edits, s.replace(facts.Span{Start: s.tree.End(listed[kept].node), End: s.tree.End(listed[last].node)}, ""))
	}
	return edits
}

// copyFor returns the edit that adds, in the style of the statement, another for each module that some items leave for.
func (s *statement) copyFor(listed, leaving []*item) (Edit, bool) {
	list := s.parents[listed[0].node]
	node := s.around(list, kImport, kExport, kDeclarator)
	if s.tree.Kind(node) == kDeclarator {
		node = s.parents[node]
	}
	if node == syntax.None || s.tree.ChildOfKind(list, kComment) != syntax.None || s.tree.Kind(list) == kPattern && !s.isPlainRequire(node, listed) {
		return Edit{}, false
	}
	whole, indent, alone := s.lines(node)
	var text strings.Builder
	for done := map[string]bool{}; len(leaving) > 0; leaving = leaving[1:] {
		spelling := leaving[0].to.spelling
		if done[spelling] {
			continue
		}
		done[spelling] = true
		var names []string
		for _, it := range leaving {
			if it.to.spelling == spelling {
				names = append(names, cmp.Or(it.text, s.textOf(it.node)))
			}
		}
		text.WriteString(indent + s.copy(node, list, spelling, strings.Join(names, ", ")) + "\n")
	}
	return s.insert(whole.End, text.String()), alone
}

// isPlainRequire reports whether a declaration does nothing but take some names from a module.
func (s *statement) isPlainRequire(declaration syntax.Node, listed []*item) bool {
	return s.tree.NamedChild(declaration, 1) == syntax.None && s.tree.NamedChild(s.parents[listed[0].node], len(listed)) == syntax.None
}

func (s *statement) copy(node, list syntax.Node, spelling, names string) string {
	if s.isPython() {
		return "from " + spelling + " import " + names
	}
	lead := s.tree.Start(list)
	if s.tree.Kind(node) == kImport {
		lead = s.tree.Start(s.parents[list]) // without a default
	}
	return s.between(s.tree.Start(node), lead) + "{ " + names + " }" + s.between(s.tree.End(list), s.module.Start) + spelling + s.between(s.module.End, s.tree.End(node))
}

// dropImport returns the edit that removes an import of a whole module, if it has its lines to itself.
func (d *document) dropImport(site facts.ExprID) []Edit {
	n := d.around(d.nodeAt(d.Facts.Exprs[site].Pos), kSpecifier, kImport)
	if n == syntax.None || len(d.statementOf(site).items) > 1 {
		return nil
	}
	if d.tree.Kind(d.parents[n]) == kImport {
		n = d.parents[n]
	}
	if whole, _, alone := d.lines(n); alone {
		return []Edit{d.replace(whole, "")}
	}
	return nil
}
