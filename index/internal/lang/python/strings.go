package python

import (
	"bytes"
	"regexp"

	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

func (x *extractor) string(n syntax.Node) facts.ExprID {
	t, mark := x.Tree, len(x.Operands)
	if content := t.ChildOfKind(n, kStringContent); x.inType && content != syntax.None && x.isDocString(n) {
		return x.quotedType(content)
	}
	x.pushStringParts(n)
	if len(x.Operands) == mark+1 && x.Exprs[x.Operands[mark]].Kind == facts.String {
		only := x.Operands[mark]
		x.Operands = x.Operands[:mark]
		return only
	}
	return x.PopExpr(facts.Template, t.Start(n), mark)
}

func (x *extractor) pushStringParts(n syntax.Node) {
	t := x.Tree
	formatted := bytes.ContainsAny(t.Text(t.ChildOfKind(n, kStringStart)), "fF")
	for c := range t.NamedChildren(n) {
		switch text := t.Text(c); t.Kind(c) {
		case kString:
			x.pushStringParts(c)
		case kStringContent:
			if bytes.IndexByte(text, '\n') >= 0 {
				x.checkMultiline(n, text)
			}
			if !walk.Keeps(text) {
				x.Push(x.Leaf(facts.Opaque, c, 0))
				continue
			}
			if formatted && bytes.ContainsAny(text, "{}") {
				text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("{{"), []byte("{")), []byte("}}"), []byte("}"))
			}
			x.Push(x.Leaf(facts.String, c, x.Intern(text)))
		case kInterpolation:
			if t.NamedChild(c, 1) == syntax.None {
				x.Push(x.expr(t.NamedChild(c, 0)))
			} else { // converted or formatted
				x.Push(x.expr(c))
			}
		}
	}
}

var conversion = regexp.MustCompile(`%[sd]`)

// percentFormat reads a short format, such as that of a path, as a template.
func (x *extractor) percentFormat(n syntax.Node, format, values facts.ExprID) facts.ExprID {
	args, mark := []int32{int32(values)}, len(x.Operands)
	if x.Exprs[values].Kind == facts.Tuple {
		args = x.Parts(&x.Exprs[values])
	}
	pieces := conversion.Split(x.Literal(format), -1)
	if len(pieces) != len(args)+1 {
		return x.Listed(facts.Template, n, x.Leaf(facts.Opaque, n, 0))
	}
	pos := x.Exprs[format].Pos
	for i, piece := range pieces {
		if x.Push(x.AddExpr(facts.Expr{Kind: facts.String, Pos: pos, A: int32(x.Intern([]byte(piece)))})); i < len(args) {
			x.Push(facts.ExprID(args[i]))
		}
		pos += uint32(len(piece) + len("%s"))
	}
	return x.PopExpr(facts.Template, x.Tree.Start(n), mark)
}
