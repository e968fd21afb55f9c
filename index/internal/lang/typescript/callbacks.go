package typescript

import (
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// callback walks a function that belongs to the code that it is written in.
func (x *extractor) callback(n syntax.Node, g giver) facts.ExprID {
	if g.argument < 0 {
		if name := x.registeredAs(n); name != "" {
			return x.inline(n, name, 0, signature{})
		}
	}
	lambda, _ := x.typedCallback(n, g)
	return lambda
}

// typedCallback also returns the annotation of its first parameter.
func (x *extractor) typedCallback(n syntax.Node, g giver) (lambda, first facts.ExprID) {
	t := x.Tree
	defer x.notExporting()()
	defer x.enter(n, nil)()
	if own := t.Child(n, fName); own != syntax.None {
		x.local(own, facts.Def{})
	}
	start := len(x.Exprs)
	var params []facts.DefID
	x.typeParameters(t.Child(n, fTypeParameters))
	x.thisParameter(n)
	x.eachParameter(n, func(position int, p parameter) {
		def := facts.Def{Type: x.typeExpr(p.annotation)}
		if x.expr(p.fallback); def.Type == 0 && !p.rest {
			def.Value = x.given(g, p.whole, position)
		}
		if position == 0 {
			first = def.Type
		}
		if t.Kind(p.pattern) == kIdentifier {
			x.unpackParameter(p.pattern, def)
			params = append(params, facts.DefID(len(x.Defs)-1))
			return
		}
		params = append(params, x.AddDef(def))
		x.unpackParameter(p.pattern, facts.Def{Value: x.AddExpr(facts.Expr{Kind: facts.Name, Pos: t.Start(p.pattern), B: int32(params[position])})})
	})
	annotation, body := x.resultType(n, t.Child(n, fResult)), t.Child(n, fBody)
	var result facts.ExprID
	x.function.result = annotation
	if t.Kind(body) == kBlock {
		x.Nest(x.inside(body), func() { x.statements(body) })
		result = x.Listed(facts.Either, n, x.function.returns...)
	} else {
		result = x.keptAs(body, annotation)
	}
	if annotation != 0 {
		result = x.Operate(formAs, n, result, annotation)
	}
	if x.has(n, tAsync) {
		result = x.Operate(formPromise, n, result)
	}
	return x.Lambda(n, start, params, result), first
}

// hookWords are what some runners have as members of "test" that declare none.
var hookWords = lang.Words("beforeEach beforeAll afterEach afterAll")

// handler declares a callback that nothing else would stand for: one at the top
// of a file, a test, or one that serves requests. It returns none for others.
func (x *extractor) handler(call, n syntax.Node, position int) facts.ExprID {
	given := signature{argument: position + 1}
	if name := x.registeredAs(n); name != "" {
		return x.inline(n, name, 0, given)
	}
	verb, root := x.calleeWords(x.Tree.Child(call, fCallee))
	label := x.label(x.firstArgument(call))
	atTop := x.function == nil && x.Owner == facts.Module || x.function != nil && x.function.suite && label != "" && testWords[root]
	if verb == "" || !atTop && !strings.HasPrefix(label, "/") {
		return 0
	}
	var flags facts.DeclFlags
	switch {
	case !testWords[root], hookWords[verb]:
	case (root == "it" || root == "test") && verb != "describe":
		verb, flags = root, facts.Test
	default:
		verb, flags = root, facts.Suite
	}
	return x.inline(n, verb+"("+label+")", flags, given)
}

func (x *extractor) inline(n syntax.Node, name string, flags facts.DeclFlags, s signature) facts.ExprID {
	d := facts.Decl{Kind: facts.Function, Flags: flags | facts.Anonymous | facts.Retyped, Name: x.Word(name), Pos: x.Tree.Start(n), Span: x.Span(n)}
	var id facts.DeclID
	x.Nest(d.Span, func() { id = x.declareFunction(d, n, s) })
	return x.Mention(id)
}

func (x *extractor) firstArgument(call syntax.Node) syntax.Node {
	return x.Tree.NamedChild(x.Tree.Child(call, fArguments), 0)
}

// label returns the text of a string on one line, and "" for anything else.
func (x *extractor) label(n syntax.Node) string {
	if kind := x.Tree.Kind(n); kind != kString && kind != kTemplate {
		return ""
	}
	text := x.Tree.Text(n)
	label := strings.Join(strings.Fields(string(text[1:max(len(text)-1, 1)])), " ")
	if len(label) > 2*longestName {
		label = strings.ToValidUTF8(label[:2*longestName], "")
	}
	return label
}

// calleeWords returns the last and first names in a callee such as it.each(rows).
func (x *extractor) calleeWords(n syntax.Node) (last, first string) {
	for t := x.Tree; ; {
		switch n = x.unwrap(n); t.Kind(n) {
		case kIdentifier:
			if first = string(t.Text(n)); last == "" {
				last = first
			}
			return last, first
		case kMember:
			if last == "" {
				last = string(t.Text(t.Child(n, fProperty)))
			}
			n = t.Child(n, fObject)
		case kCall:
			n = t.Child(n, fCallee)
		default:
			return last, ""
		}
	}
}
