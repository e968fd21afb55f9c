package typescript

import (
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// Ambient declarations belong to no module. They are found by their tags.

const globalScope = "global"

// AmbientTag returns the tag of a class, interface or namespace such as
// "global.Express.Request", or "express-session.SessionData" for one that is added to a package.
func AmbientTag(name string) string { return "declare:" + name }

func globalTag(name string) string { return "declare name:" + name }

func moduleTag(name string) string { return "declare module:" + name }

// ProviderTag returns the tag of the declarations that write { provide: token }, as containers of dependencies ask.
func ProviderTag(token string) string { return "provide:" + token }

func (x *extractor) tagProviders() {
	if x.Lookup([]byte("provide")) == 0 {
		return
	}
	for id := range facts.ExprID(len(x.Exprs)) {
		token := facts.ExprID(0)
		if e := x.Exprs[id]; e.Kind == facts.Pair && x.Literal(facts.ExprID(e.A)) == "provide" {
			token = e.Operand()
		} else if e.Kind == facts.Object {
			for _, b := range x.Bindings {
				if b.Scope == facts.DeclID(e.A) && x.Name(b.Name) == "provide" {
					token = x.Defs[b.Def].Value
				}
			}
		}
		if name := x.NameOf(token); name != 0 {
			x.Tags = append(x.Tags, facts.Tag{Name: x.Word(ProviderTag(x.Name(name))), Decl: x.File.Owner(id)})
		}
	}
}

// isScript reports whether a file neither imports nor exports.
func (x *extractor) isScript() bool {
	return !x.has(syntax.Root, kImport) && !x.has(syntax.Root, kExport)
}

func (x *extractor) ambient(whole, n syntax.Node) {
	inner, outer := x.Tree.NamedChild(n, 0), x.ambientName
	if x.Tree.Kind(inner) != kBlock {
		x.statement(whole, inner)
		return
	}
	holder := x.holder
	x.ambientName, x.holder = globalScope, noHolder
	x.statement(inner, inner)
	x.ambientName, x.holder = outer, holder
}

// noHolder is where the exports of a global block go.
const noHolder = -1

// findGlobal returns the ambient class of a name, if there is just one. Of any
// other global of the workspace it is only known that it exists.
func findGlobal(e *link.Evaluator, name string) *link.Value {
	if classes := e.Tagged(AmbientTag(globalScope + "." + name)); len(classes) == 1 {
		return classes[0]
	}
	if len(e.Tagged(globalTag(name))) > 0 {
		return &link.Value{Kind: link.Unknown}
	}
	return nil
}

// noteGlobal tags a name if it is being declared for all files.
func (x *extractor) noteGlobal(def facts.DefID) {
	if d := x.Defs[def]; x.ambientName == globalScope && x.function == nil && d.Decl != 0 {
		x.Tags = append(x.Tags, facts.Tag{Name: x.Word(globalTag(x.Name(d.Name))), Decl: d.Decl})
	}
}
