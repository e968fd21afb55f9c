package prisma

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/faultline/faultline/index/internal/lang/walk"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/syntax"
)

// extractor turns the blocks of one file into facts.
type extractor struct {
	walk.Walker
	defs map[string]facts.DefID // of the models, types and enums
}

func extract(_ *syntax.Parser, text []byte) (*facts.File, error) {
	x := extractor{defs: map[string]facts.DefID{}}
	x.Reset()
	blocks, errors := parse(string(text))
	x.Errors = errors
	x.tag(fileTag)
	x.exportClient()
	for _, b := range blocks {
		if !b.isSettings() {
			x.defs[b.name.text] = x.AddDef(facts.Def{Kind: facts.Declared, Name: x.Word(b.name.text)})
		}
	}
	for _, b := range blocks {
		if b.isSettings() {
			x.settings(b)
		} else {
			x.class(b)
		}
	}
	x.Silences = walk.FindSilences(&x.Builder, text, func(at uint32) bool {
		return bytes.Count(text[bytes.LastIndexByte(text[:at], '\n')+1:at], []byte{'"'})%2 == 1
	})
	return x.Finish(text), nil
}

func (b block) isSettings() bool {
	return b.keyword.text == "generator" || b.keyword.text == "datasource"
}

func (x *extractor) tag(name string) { x.Tags = append(x.Tags, facts.Tag{Name: x.Word(name)}) }

// exportClient binds the names that every client has, and takes in those of the schema's other files.
func (x *extractor) exportClient() {
	x.addImport(0, facts.Import{Module: x.Word(nextFile), Wildcard: true})
	schema := x.addImport(0, facts.Import{Module: x.Word(wholeSchema)})
	export := func(name string, value facts.ExprID) {
		x.export(name, x.AddDef(facts.Def{Name: x.Word(name), Value: value}))
	}
	export("PrismaClient", x.call(x.leaf(facts.Form, 0, ClientForm), schema))
	export("Prisma", x.call(x.leaf(facts.Form, 0, NamespaceForm), schema))
	export("$Enums", schema)
	export("default", schema)
}

func (x *extractor) export(name string, def facts.DefID) {
	x.Bindings = append(x.Bindings, facts.Binding{Name: x.Word(name), Decl: x.Defs[def].Decl, Def: def, Wildcards: 1})
}

func (x *extractor) settings(b block) {
	var provider, output term
	for _, l := range b.lines {
		module := &x.Decls[facts.Module]
		module.BodyHash = fingerprint.Mix(module.BodyHash+l.typeSum, fingerprint.String(l.name.text))
		switch l.name.text {
		case "provider":
			provider = l.value
		case "output":
			output = l.value
		}
	}
	switch name := provider.unquoted(); {
	case b.keyword.text == "datasource":
		x.tag(sourceTag)
	case name != "prisma-client-js" && name != "prisma-client":
	case output.kind == end:
		x.tag(defaultTag)
	default:
		x.tag(outputTag)
		x.Set(outputSetting, output.unquoted())
	}
}

func (x *extractor) class(b block) {
	d := facts.Decl{Kind: facts.Class, Form: facts.Interface, Name: x.Word(b.name.text), Pos: b.name.Start, Span: b.span}
	if b.keyword.text == "enum" {
		d.Form = facts.Enum
	}
	def := x.defs[b.name.text]
	x.Declare(d, b.header, func(id facts.DeclID) {
		x.Defs[def].Decl, x.Defs[def].Stmt = id, x.Decls[id].Stmt
		m := model{extractor: x, block: b, id: id}
		m.members()
	})
	x.export(b.name.text, def)
	if b.keyword.text == "model" || b.keyword.text == "view" {
		initial, size := utf8.DecodeRuneInString(b.name.text)
		x.export(Delegate(string(unicode.ToLower(initial))+b.name.text[size:]), def)
	}
}

// scalars gives the type that TypeScript sees. Nothing is known of the others.
var scalars = map[string]string{
	"String": "string", "Boolean": "boolean", "Int": "int", "BigInt": "bigint", "Float": "number",
	"DateTime": "datetime", "Decimal": "decimal", "Bytes": "bytes", "Json": "any", "Unsupported": "any",
}

// typeName adds a use of a scalar, or of a model, type or enum in any file of the schema.
func (x *extractor) typeName(t term) facts.ExprID {
	if scalar, ok := scalars[t.text]; ok {
		return x.leaf(facts.Form, t.Start, scalar)
	}
	def := x.defs[t.text]
	if def == 0 {
		imported := x.addImport(t.Start, facts.Import{Module: x.Word(wholeSchema), Member: x.Word(t.text)})
		def = x.AddDef(facts.Def{Kind: facts.Alias, Name: x.Word(t.text), Value: imported})
	}
	return x.AddExpr(facts.Expr{Kind: facts.Name, Flags: facts.InType, Pos: t.Start, A: int32(x.Word(t.text)), B: int32(def)})
}

func (x *extractor) leaf(kind facts.ExprKind, pos uint32, name string) facts.ExprID {
	return x.AddExpr(facts.Expr{Kind: kind, Pos: pos, A: int32(x.Word(name))})
}

func (x *extractor) list(kind facts.ExprKind, pos uint32, parts ...facts.ExprID) facts.ExprID {
	return x.AddExpr(facts.Expr{Kind: kind, Pos: pos, A: int32(facts.AddList(&x.Builder, parts))})
}

func (x *extractor) call(callee facts.ExprID, args ...facts.ExprID) facts.ExprID {
	id := x.list(facts.Call, x.Exprs[callee].Pos, args...)
	x.Exprs[id].B = int32(callee)
	return id
}

// compose adds one of TypeScript's generic types.
func (x *extractor) compose(generic string, types ...facts.ExprID) facts.ExprID {
	pos := x.Exprs[types[0]].Pos
	form, args := x.leaf(facts.Form, pos, generic), x.list(facts.Tuple, pos, types...)
	return x.AddExpr(facts.Expr{Kind: facts.Index, Flags: facts.InType, Pos: pos, A: int32(args), B: int32(form)})
}

func (x *extractor) addImport(pos uint32, imported facts.Import) facts.ExprID {
	x.Imports = append(x.Imports, imported)
	return x.AddExpr(facts.Expr{Kind: facts.ImportOf, Pos: pos, A: int32(len(x.Imports) - 1)})
}
