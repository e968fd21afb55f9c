package typescript

import (
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

func (x *extractor) enum(whole, n syntax.Node) {
	t := x.Tree
	name, body := t.Child(n, fName), t.Child(n, fBody)
	d := facts.Decl{Kind: facts.Class, Form: facts.Enum, Name: x.name(name), Pos: x.namePos(name), Span: x.Span(whole)}
	id := x.Declare(d, x.upTo(whole, body), func(id facts.DeclID) {
		for c := range t.NamedChildren(body) {
			member, value := c, syntax.None
			if t.Kind(c) == kPair {
				member, value = t.Child(c, fName), t.Child(c, fValue)
			}
			def := x.valueDecl(facts.Field, member, x.Span(c), syntax.None, value)
			x.Bind(id, def.Name, x.addDef(def))
		}
	})
	x.Apart[whole] = true
	x.defineType(d.Name, x.DeclaredDef(id))
}

// namespace walks one that name may give several levels, such as A.B.
func (x *extractor) namespace(whole, n, name, body syntax.Node) {
	t := x.Tree
	var levels []syntax.Node
	for ; t.Kind(name) == kMember; name = t.Child(name, fObject) {
		levels = append(levels, t.Child(name, fProperty))
	}
	if name != syntax.None {
		x.namespaceLevel(whole, n, append(levels, name), body)
	}
}

func (x *extractor) namespaceLevel(whole, n syntax.Node, names []syntax.Node, body syntax.Node) {
	name, inner := names[len(names)-1], names[:len(names)-1]
	d := facts.Decl{Kind: facts.Class, Form: facts.Namespace, Name: x.name(name), Pos: x.namePos(name), Span: x.Span(whole)}
	id := x.Declare(d, x.upTo(whole, body), func(id facts.DeclID) {
		outer, exporting, ambientName := x.holder, x.exporting, x.ambientName
		if x.Tree.Kind(name) == kString {
			x.ambientName = x.Name(d.Name)
		} else if ambientName != "" {
			x.ambientName += "." + x.Name(d.Name)
		}
		// In what is only declared, everything is exported.
		x.holder, x.exporting = id, len(inner) > 0 || x.ambientName != ""
		x.scoped(func() {
			if len(inner) > 0 {
				x.namespaceLevel(whole, n, inner, body)
			} else {
				x.statements(body)
			}
		})
		x.holder, x.exporting, x.ambientName = outer, exporting, ambientName
		x.Decls[id].BodyHash = x.hash(body)
	})
	if x.Apart[whole] = true; x.Tree.Kind(name) != kString {
		x.defineType(d.Name, x.DeclaredDef(id))
	} else if x.isScript() { // in a module, it would only add to the real one
		x.Tags = append(x.Tags, facts.Tag{Name: x.Word(moduleTag(x.Name(d.Name))), Decl: id})
	}
}
