package typescript

import (
	"bytes"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// element walks JSX. That of a component is a call of it, with its props as keywords.
func (x *extractor) element(n syntax.Node) facts.ExprID {
	t, tag := x.Tree, n
	if t.Kind(n) == kElement {
		tag = t.NamedChild(n, 0)
	}
	var component facts.ExprID
	if name := t.Child(tag, fName); t.Kind(name) == kMember || t.Kind(name) == kIdentifier && (t.Text(name)[0] < 'a' || t.Text(name)[0] > 'z') {
		component = x.withTypeArguments(x.expr(name), tag)
	}
	mark, hasChildren := len(x.Operands), false
	for c := range t.NamedChildren(tag) {
		if name := t.NamedChild(c, 0); t.Kind(c) == kAttribute {
			// React takes these two for itself.
			if value := x.expr(t.NamedChild(c, 1)); !x.Is(name, "key") && !x.Is(name, "ref") {
				x.Push(x.Named(facts.Keyword, name, x.name(name), value))
			}
		} else if t.Kind(c) == kWrapper {
			x.Push(x.Unary(facts.SpreadKeywords, c, x.expr(t.NamedChild(name, 0))))
		}
	}
	for c := range t.NamedChildren(n) {
		if hasChildren = hasChildren || c != tag && tag != n; c != tag && tag != n && t.Kind(c) != kText {
			x.expr(c)
		}
	}
	if component == 0 {
		x.Operands = x.Operands[:mark]
		return x.Leaf(facts.Opaque, n, 0)
	}
	if hasChildren {
		x.Push(x.AddExpr(facts.Expr{Kind: facts.Keyword, Pos: x.Exprs[component].Pos, A: int32(x.Word("children"))}))
	}
	id := x.PopCall(component, mark)
	x.Exprs[id].Flags |= facts.Fields
	return id
}

// wrappedComponent walks the function that memo or forwardRef is given, and keeps the type of its props.
func (x *extractor) wrappedComponent(n syntax.Node, g giver) facts.ExprID {
	lambda, props := x.typedCallback(n, g)
	if props == 0 {
		return lambda
	}
	return x.Operate(formComponent, n, lambda, props)
}

// hasDefaultProps reports whether the file may give defaults to the props of a function or constructor.
func (x *extractor) hasDefaultProps(function facts.DeclID) bool {
	if !x.mentionsDefaultProps {
		return false
	}
	name := x.Name(x.Decls[function].Name)
	return name == constructor || bytes.Contains(x.Tree.Source(), []byte(name+"."+defaultProps))
}
