package python

import (
	"bytes"
	"regexp"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// maxConstant is the length past which a string is prose, not a name or a path.
const maxConstant = 200

func (x *extractor) string(n syntax.Node) facts.ExprID {
	t, mark := x.tree, len(x.operands)
	if content := t.ChildOfKind(n, kStringContent); x.inType && content != syntax.None && x.isDocString(n) {
		return x.quotedType(content)
	}
	x.pushStringParts(n)
	if len(x.operands) == mark+1 && x.Exprs[x.operands[mark]].Kind == facts.String {
		only := x.operands[mark]
		x.operands = x.operands[:mark]
		return only
	}
	return x.popExpr(facts.Template, t.Start(n), mark)
}

func (x *extractor) pushStringParts(n syntax.Node) {
	t := x.tree
	formatted := bytes.ContainsAny(t.Text(t.ChildOfKind(n, kStringStart)), "fF")
	for c := range t.NamedChildren(n) {
		switch text := t.Text(c); t.Kind(c) {
		case kString:
			x.pushStringParts(c)
		case kStringContent:
			if bytes.IndexByte(text, '\n') >= 0 {
				x.checkMultiline(n, text)
			}
			if len(text) > maxConstant {
				x.push(x.leaf(facts.Opaque, c, 0))
				continue
			}
			if formatted && bytes.ContainsAny(text, "{}") {
				text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("{{"), []byte("{")), []byte("}}"), []byte("}"))
			}
			x.push(x.leaf(facts.String, c, x.Intern(text)))
		case kInterpolation:
			if t.NamedChild(c, 1) == syntax.None {
				x.push(x.expr(t.NamedChild(c, 0)))
			} else { // converted or formatted
				x.push(x.expr(c))
			}
		}
	}
}

var conversion = regexp.MustCompile(`%[sd]`)

// percentFormat reads a short format, such as that of a path, as a template.
func (x *extractor) percentFormat(n syntax.Node, format, values facts.ExprID) facts.ExprID {
	args, mark := []int32{int32(values)}, len(x.operands)
	if x.Exprs[values].Kind == facts.Tuple {
		args = x.Parts(&x.Exprs[values])
	}
	pieces := conversion.Split(x.Literal(format), -1)
	if len(pieces) != len(args)+1 {
		return x.listed(facts.Template, n, x.leaf(facts.Opaque, n, 0))
	}
	for i, piece := range pieces {
		if x.push(x.leaf(facts.String, n, x.Intern([]byte(piece)))); i < len(args) {
			x.push(facts.ExprID(args[i]))
		}
	}
	return x.popExpr(facts.Template, x.tree.Start(n), mark)
}
