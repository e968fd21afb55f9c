package python

import (
	"bytes"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/faultline/faultline/index/internal/lang/flow"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

func (x *extractor) imports(n syntax.Node) {
	t := x.Tree
	from := t.Child(n, fModule)
	for c := range t.NamedChildren(n) {
		name, alias := c, syntax.None
		if t.Kind(c) == kAliasedImport {
			name, alias = t.Child(c, fName), t.Child(c, fAlias)
		}
		switch {
		case t.Kind(c) == kWildcard && from != syntax.None:
			x.addImport(from, facts.Import{Module: x.moduleName(from), Wildcard: true})
			x.wildcards = append(x.wildcards, facts.StmtID(len(x.Stmts)-1))
			continue
		case c == from || t.Kind(name) != kDottedName:
			continue
		}
		imported := facts.Import{Module: x.moduleName(name), Head: alias == syntax.None}
		if from != syntax.None {
			imported = facts.Import{Module: x.moduleName(from), Member: x.name(name)}
			if t.NamedChild(name, 1) != syntax.None {
				x.ReportError(x.Span(name))
			}
		}
		if alias == syntax.None {
			alias = name + 1
		}
		x.Scopes.Define(x.Scopes.Variable(x.name(alias)), facts.Def{Kind: facts.Imported, Value: x.addImport(name, imported)})
	}
}

func (x *extractor) addImport(at syntax.Node, imported facts.Import) facts.ExprID {
	x.Imports = append(x.Imports, imported)
	return x.AddExpr(facts.Expr{Kind: facts.ImportOf, Pos: x.Tree.Start(at), A: int32(len(x.Imports) - 1)})
}

func (x *extractor) moduleName(n syntax.Node) facts.NameID {
	text := x.Tree.Text(n)
	if bytes.ContainsAny(text, " \t\n\\") {
		text = bytes.Join(bytes.FieldsFunc(text, func(r rune) bool { return r <= ' ' || r == '\\' }), nil)
	}
	return x.Intern(norm.NFKC.Bytes(text))
}

// notePublic follows a statement that sets or extends __all__.
func (x *extractor) notePublic(n syntax.Node) {
	t := x.Tree
	if x.Scopes.Kind() != flow.ModuleScope || !bytes.HasPrefix(t.Text(n), []byte("__all__")) {
		return
	}
	if t.Kind(n) == kCall {
		x.addPublic(t.NamedChild(n, 1))
	} else {
		x.addPublic(t.Child(n, fRight))
	}
}

func (x *extractor) addPublic(n syntax.Node) {
	x.HasPublic = true
	switch t := x.Tree; t.Kind(n) {
	case kString:
		x.Public = append(x.Public, x.name(t.ChildOfKind(n, kStringContent)))
	case kList, kTuple, kArguments, kWrapper, kBinary:
		for c := range t.NamedChildren(n) {
			x.addPublic(c)
		}
	default:
		x.publicUnknown = true
	}
}

func (x *extractor) finishExports() {
	if x.publicUnknown {
		x.Public, x.HasPublic = nil, false
	}
	for i := range x.Bindings {
		if b := &x.Bindings[i]; b.Scope == facts.Module {
			before, _ := slices.BinarySearch(x.wildcards, x.Defs[b.Def].Stmt)
			b.Wildcards = int32(before)
			if x.Decls[b.Decl].Kind == facts.Class {
				x.Tags = append(x.Tags, facts.Tag{Name: b.Name, Decl: b.Decl})
			}
			for _, decorator := range x.List(x.Decls[b.Decl].Decorators) {
				switch name := x.Name(x.NameOf(facts.ExprID(decorator))); name {
				case UserLoaderTag[1:], PasswordVerifierTag[1:], TokenVerifierTag[1:]:
					x.Tags = append(x.Tags, facts.Tag{Name: x.Word("@" + name), Decl: b.Decl})
				}
			}
			if x.Name(b.Name) == "__getattr__" {
				x.Decls[facts.Module].Flags |= facts.Dynamic
			}
		}
	}
	x.tagBackReferences()
}

// The tags of the functions that give an application its current user, after their decorators.
const (
	UserLoaderTag       = "@user_loader"
	PasswordVerifierTag = "@verify_password"
	TokenVerifierTag    = "@verify_token"
)

// BackReferenceTag returns the tag of the members that give another class an attribute, with options or without.
func BackReferenceTag(name string, hasOptions bool) string {
	if hasOptions {
		return backReference + "(" + name
	}
	return backReference + "=" + name
}

const backReference = "backref"

func (x *extractor) tagBackReferences() {
	keyword := x.Lookup([]byte(backReference))
	for id := 0; keyword != 0 && id < len(x.Exprs); id++ {
		if e := x.Exprs[id]; e.Kind == facts.Keyword && facts.NameID(e.A) == keyword {
			name, member := e.Operand(), x.File.Owner(facts.ExprID(id))
			hasOptions := x.Exprs[name].Kind == facts.Call
			if hasOptions {
				name = x.Argument(name, 0, "name")
			}
			if x.Decls[x.Decls[member].Parent].Kind == facts.Class && x.Exprs[name].Kind == facts.String {
				x.Tags = append(x.Tags, facts.Tag{Name: x.Word(BackReferenceTag(x.Literal(name), hasOptions)), Decl: member})
			}
		}
	}
}
