package golang

import (
	"bytes"
	"regexp"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// A handler that is written in place gets a declaration, as it would otherwise
// be one with the set-up code around it, and so with every other handler there.

// registration is the call that a handler is named after: the outermost that
// begins with a path, or else the innermost.
type registration struct {
	callee facts.ExprID
	first  syntax.Node // its first argument, if that may be a path
}

var unregistered = registration{first: syntax.None}

var (
	routePath = regexp.MustCompile("^[\"`]([A-Z]+ +)?/")
	// registrars take a path first, however it is written.
	registrars = lang.Words("GET POST PUT PATCH DELETE HEAD OPTIONS Get Post Put Patch Delete Head Options Any Handle HandleFunc")
	// serving matches the parameters of a handler or of middleware.
	serving = regexp.MustCompile(`^\(\s*(\w+\s+)?(http\.ResponseWriter\s*,\s*(\w+\s+)?\*http\.Request|\*gin\.Context|\*?echo\.Context|(http|echo)\.Handler(Func)?)\s*,?\s*\)$`)
)

// longestLabel bounds the text of a path in the name of a handler.
const longestLabel = 200

func (x *extractor) mayBePath(n syntax.Node) bool {
	switch text := x.Tree.Text(n); x.Tree.Kind(n) {
	case kString:
		return len(text) <= longestLabel && bytes.IndexByte(text, '/') > 0 && routePath.Match(text)
	case kIdentifier, kSelector, kBinary:
		return len(text) <= longestLabel && registrars[x.Name(x.NameOf(x.registration.callee))]
	}
	return false
}

// hasPath reports whether the registration begins with a path that is written out.
func (x *extractor) hasPath() bool { return x.Tree.Kind(x.registration.first) == kString }

// servesRequests reports whether a literal is a handler or middleware by its
// parameters. One that is returned is what the function around it stands for.
func (x *extractor) servesRequests(n syntax.Node) bool {
	return (x.function == nil || !x.function.returning) && serving.Match(x.Tree.Text(x.Tree.Child(n, fParameters)))
}

// handler declares a literal.
func (x *extractor) handler(n syntax.Node) facts.ExprID {
	name, label := "func", x.Tree.Text(x.registration.first)
	if word := x.NameOf(x.registration.callee); word != 0 {
		name = x.Name(word)
	}
	if x.hasPath() {
		label = label[1 : len(label)-1]
	}
	name += "(" + string(bytes.Join(bytes.Fields(label), []byte{' '})) + ")"
	d := facts.Decl{Kind: facts.Function, Flags: facts.Anonymous, Name: x.Word(name), Pos: x.Tree.Start(n), Span: x.Span(n)}
	var id facts.DeclID
	x.Nest(d.Span, func() { id = x.declareFunction(d, n) })
	return x.Mention(id)
}
