package djangoorm

import (
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
)

// gatherer finds the parts that an expression may be made of, through the
// variables of its file and what is added to them.
type gatherer struct {
	*link.FileLinker
	seen []facts.DefID
	// pruned is set where a part may have been taken out again.
	pruned bool
	parts  []facts.ExprID
}

// partsOf returns the items of a list, the pairs of a dictionary or the operands
// of operators, at any depth, or else the expression itself. They are sure unless
// something is also removed from a variable on the way.
func partsOf(l *link.FileLinker, id facts.ExprID) (parts []facts.ExprID, sure bool) {
	g := gatherer{FileLinker: l}
	g.gather(id)
	return g.parts, !g.pruned
}

func (g *gatherer) gather(id facts.ExprID) {
	f := g.Source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.List, facts.Tuple, facts.Set, facts.Dict, facts.Either:
		for _, part := range f.Parts(x) {
			g.gather(facts.ExprID(part))
		}
	case facts.Add, facts.Union, facts.Otherwise, facts.Opaque:
		if id != 0 {
			g.gather(facts.ExprID(x.A))
			g.gather(x.Operand())
		}
	case facts.Spread, facts.SpreadKeywords, facts.Slice, facts.ListOf, facts.SetOf, facts.GeneratorOf:
		g.gather(x.Operand())
	case facts.Name:
		if def := &f.Defs[x.Def()]; def.Kind == facts.Imported {
			g.parts = append(g.parts, id)
		} else {
			g.gatherVariable(id)
		}
	case facts.Call:
		callee := &f.Exprs[x.B]
		switch name := f.Name(f.NameOf(id)); {
		case callee.Kind == facts.Name && callee.Def() == 0 && (name == "dict" || name == "list" || name == "tuple" || name == "set"):
			for _, arg := range f.Parts(x) {
				g.gather(facts.ExprID(arg))
			}
		case name == "reduce":
			g.gather(f.Argument(id, 1, ""))
		default:
			g.parts = append(g.parts, id)
		}
	default:
		g.parts = append(g.parts, id)
	}
}

func (g *gatherer) follow(id facts.DefID) {
	if id == 0 || slices.Contains(g.seen, id) {
		return
	}
	g.seen = append(g.seen, id)
	f := g.Source.Facts
	switch def := &f.Defs[id]; def.Kind {
	case facts.Assigned, facts.Reassigned:
		g.gather(def.Value)
	case facts.Merged:
		for _, each := range f.List(facts.ListID(def.Of)) {
			g.follow(facts.DefID(each))
		}
	case facts.Narrowed:
		g.follow(facts.DefID(def.Of))
	}
}

// gatherVariable also finds what is put into a list or dictionary between its definition and a use.
func (g *gatherer) gatherVariable(use facts.ExprID) {
	f := g.Source.Facts
	id := f.Exprs[use].Def()
	if id == 0 || slices.Contains(g.seen, id) {
		return
	}
	g.follow(id)
	def := &f.Defs[id]
	if v := g.Eval(g.Source, use); def.Decl != 0 || !v.Is(link.Collection) && !v.Is(link.Mapping) && !v.Is(link.Union) {
		return
	}
	isVariable := func(operand int32) bool {
		x := &f.Exprs[operand]
		return x.Kind == facts.Name && x.A == f.Exprs[use].A && slices.Contains(g.seen, x.Def())
	}
	first := def.Value
	if first == 0 {
		first, _ = f.ExprsOf(f.Decls[f.Runner(f.StmtOf(use))].Stmt)
	}
	for at := first; at < use; at++ {
		switch x := &f.Exprs[at]; {
		case x.Kind == facts.Assign && f.Exprs[x.A].Kind == facts.Index && isVariable(f.Exprs[x.A].B):
			g.parts = append(g.parts, facts.ExprID(x.A))
		case x.Kind == facts.Index && x.Flags&facts.Stored != 0 && isVariable(x.B) && f.Exprs[at+1].Kind != facts.Assign:
			g.pruned = true
		case x.Kind == facts.Call && f.Exprs[x.B].Kind == facts.Member && isVariable(f.Exprs[x.B].B):
			switch f.Name(f.NameOf(at)) {
			case "append", "extend", "add", "update":
				for _, arg := range f.Parts(x) {
					g.gather(facts.ExprID(arg))
				}
			case "pop", "remove", "discard", "clear":
				g.pruned = true
			}
		}
	}
}

// keyOf returns the name and the value of a keyword, of a pair, or of an item that is stored.
func keyOf(l *link.FileLinker, id facts.ExprID) (key text, value facts.ExprID, ok bool) {
	f := l.Source.Facts
	switch x := &f.Exprs[id]; {
	case x.Kind == facts.Keyword:
		return textAt(l, id), x.Operand(), true
	case x.Kind == facts.Pair && f.Exprs[x.A].Kind == facts.String:
		return textAt(l, facts.ExprID(x.A)), x.Operand(), true
	case x.Kind == facts.Index && x.Flags&facts.Stored != 0 && f.Exprs[x.A].Kind == facts.String:
		return textAt(l, facts.ExprID(x.A)), 0, true
	}
	return text{}, 0, false
}

// text is a string or a keyword that names fields.
type text struct {
	value string
	site  facts.ExprID
	// elsewhere is set where the site is only the name of a constant that has it.
	elsewhere bool
}

func textAt(l *link.FileLinker, site facts.ExprID) text {
	return text{value: l.WordAt(site).Name, site: site}
}

func (t text) word(offset int, name string) link.Word {
	if t.elsewhere || name == t.value {
		return link.Word{Name: name, Site: t.site}
	}
	return link.WordIn(t.site, offset, name)
}

// textsOf returns the string that an expression is, or those of the constant that it names.
func textsOf(l *link.FileLinker, id facts.ExprID) (texts []text) {
	switch l.Source.Facts.Exprs[id].Kind {
	case facts.String:
		return []text{textAt(l, id)}
	case facts.Name, facts.Member:
		if v := l.Eval(l.Source, id); v == nil || v.Kind != link.Collection && v.Kind != link.Tuple && v.Text != l.StringClass() {
			return nil
		}
	default:
		return nil
	}
	source, written := l.Written(l.Source, id)
	f, items := source.Facts, []int32{int32(written)}
	if x := &f.Exprs[written]; x.Kind == facts.List || x.Kind == facts.Tuple {
		items = f.Parts(x)
	}
	for _, item := range items {
		if f.Exprs[item].Kind == facts.String {
			texts = append(texts, text{value: f.Literal(facts.ExprID(item)), site: id, elsewhere: true})
		}
	}
	return texts
}
