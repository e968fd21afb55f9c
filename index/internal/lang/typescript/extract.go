package typescript

import (
	"bytes"
	"errors"
	"sync"

	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// extractor walks one tree, in order of evaluation.
type extractor struct {
	walk.Walker

	function *function // the innermost, if any
	this     receiver
	// holder is the module or namespace that exports go to, and exporting is set
	// while a declaration that it exports is walked.
	holder    facts.DeclID
	exporting bool
	exports   []export
	commonJS  bool
	wholeName string // of the function that the module exports in place of itself

	mentionsDefaultProps bool
	mentionsDrizzle      bool
	columnsAt            syntax.Node // the object that the callback of a table gives
	// ambientName is the dotted name of the ambient namespace or module being walked.
	// It is "global" at the top of a file that is no module.
	ambientName string

	signatures []facts.DeclID // of the function that is being overloaded

	types  map[*flow.Variable]facts.DefID // the meanings of names that a value of the same name leaves alone
	makers map[facts.DeclID]maker
	givens []facts.ExprID // parameters of callbacks whose call is not yet made
}

// receiver is what "this" stands for.
type receiver struct {
	class      facts.DeclID // none if it is not known
	flags      facts.ExprFlags
	annotation facts.ExprID // of a parameter called this
	maker      facts.DeclID // the function at the top of the file that it belongs to
	exports    bool         // it is what a module of CommonJS exports
}

// dialect is one kind of file.
type dialect struct {
	grammar func() *syntax.Grammar
	flags   facts.Dialect
}

var extractors = sync.Pool{New: func() any { return new(extractor) }}

func (d dialect) extract(parser *syntax.Parser, text []byte) (*facts.File, error) {
	return d.extractWith(parser, text, text, nil)
}

// extractWith parses code, which has the same layout as text. Markup, if given,
// runs last, in the scope of the module.
func (d dialect) extractWith(parser *syntax.Parser, text, code []byte, markup func(*extractor)) (*facts.File, error) {
	tree, err := parser.Parse(d.grammar(), code)
	if errors.Is(err, syntax.ErrTooDeep) {
		code = maskLongUnions(code)
		tree, err = parser.Parse(d.grammar(), code)
	}
	if err == nil && tree.Damaged(syntax.Root) {
		if masked := maskMisparsed(tree); !bytes.Equal(masked, code) {
			tree, err = parser.Parse(d.grammar(), masked)
		}
	}
	if err != nil {
		return nil, err
	}

	x := extractors.Get().(*extractor)
	defer extractors.Put(x)
	*x = extractor{Walker: walk.Begin(&x.Walker, tree), types: map[*flow.Variable]facts.DefID{}, makers: map[facts.DeclID]maker{}}
	x.Start()
	x.Dialect, x.mentionsDefaultProps = d.flags, bytes.Contains(code, []byte(defaultProps))
	x.mentionsDrizzle = bytes.Contains(code, []byte(Drizzle))
	if d.flags&facts.Lenient == 0 && markup == nil && x.isScript() {
		x.ambientName = globalScope
	}
	x.statements(syntax.Root)
	if markup != nil {
		markup(x)
	}
	x.Scopes.Finish()
	x.finishExports()
	x.tagProviders()
	x.Decls[facts.Module].BodyHash = x.hash(syntax.Root)
	x.Silences = x.FindSilences(text, kString, kFragment, kTemplate, kText)
	x.Honour("@ts-expect-error", text, kFragment, kTemplate)
	x.Honour("@ts-ignore", text, kFragment, kTemplate)
	return x.End(text)
}

// name interns an identifier, or the text of a string that is used as one.
func (x *extractor) name(n syntax.Node) facts.NameID {
	if x.isPlainText(n) {
		n = x.Tree.NamedChild(n, 0)
	}
	return x.Intern(x.Tree.Text(n))
}

// isPlainText reports whether n is a string, or a template with nothing put in.
func (x *extractor) isPlainText(n syntax.Node) bool {
	return x.Tree.Kind(n) == kString || x.Tree.Kind(n) == kTemplate && !x.has(n, kSubstitution)
}

// namePos returns where the text of name begins.
func (x *extractor) namePos(n syntax.Node) uint32 {
	if x.isPlainText(n) {
		return x.Tree.Start(n) + 1
	}
	return x.Tree.Start(n)
}

func (x *extractor) unwrap(n syntax.Node) syntax.Node {
	for x.Tree.Kind(n) == kWrapper {
		n = x.Tree.NamedChild(n, 0)
	}
	return n
}

func (x *extractor) has(n syntax.Node, kind syntax.Kind) bool {
	return x.Tree.ChildOfKind(n, kind) != syntax.None
}

func (x *extractor) hash(n syntax.Node) uint64 {
	return x.Fingerprint(n, func(kind syntax.Kind) bool { return kind == tComma || kind == tPunctuation })
}

// upTo returns the span of n as far as the brace that opens its body.
func (x *extractor) upTo(n, body syntax.Node) facts.Span {
	span := x.Span(n)
	if body != syntax.None {
		if span.End = x.Tree.Start(body); x.Tree.Source()[span.End] == '{' {
			span.End++
		}
	}
	return span
}

// inside returns the span between the braces of a body.
func (x *extractor) inside(body syntax.Node) facts.Span {
	return facts.Span{Start: x.Tree.Start(body) + 1, End: max(x.Tree.Start(body)+1, x.Tree.End(body)-1)}
}

// define gives a variable a value, beside any type of the same name.
func (x *extractor) define(v *flow.Variable, def facts.Def) facts.DefID {
	id := x.Scopes.Define(v, def)
	if asType := x.types[v]; asType != 0 {
		x.Scopes.Add(v, asType)
	}
	x.noteExport(v, x.Defs[id].Name)
	x.noteGlobal(id)
	return id
}

// defineType gives a name a meaning that merges with any other that it has.
func (x *extractor) defineType(name facts.NameID, def facts.DefID) {
	v := x.Scopes.Declare(name)
	x.mergeInterface(x.Defs[x.types[v]].Decl, x.Defs[def].Decl)
	x.types[v] = def
	x.Scopes.Add(v, def)
	x.noteExport(v, name)
	x.noteGlobal(def)
	if decl := x.Defs[def].Decl; x.ambientName != "" && x.function == nil && x.Decls[decl].Kind == facts.Class {
		x.Tags = append(x.Tags, facts.Tag{Name: x.Word(AmbientTag(x.ambientName + "." + x.Name(name))), Decl: decl})
	}
}
