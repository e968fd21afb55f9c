package prisma

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
)

// model walks the lines of a model, a view, a type or an enum. Attributes become
// decorators, each a call of a form with the attribute's name.
type model struct {
	*extractor
	block
	id          facts.DeclID
	foreignKeys map[string]bool
}

// Attribute returns the call that stands for an attribute of a model or field, such as "@map", or none.
func Attribute(f *facts.File, decl facts.DeclID, name string) facts.ExprID {
	for _, id := range f.List(f.Decls[decl].Decorators) {
		if f.Name(facts.NameID(f.Exprs[f.Exprs[id].B].A)) == name {
			return facts.ExprID(id)
		}
	}
	return 0
}

func (m *model) members() {
	m.foreignKeys = m.relationFields()
	for _, l := range m.lines {
		switch {
		case l.name.kind == word:
			m.field(l)
		case l.keyName() != "":
			m.compoundKey(l)
		default:
			m.Open(facts.Simple, l.span)
			// An index is a detail: a change to its columns does not reach all who use the model.
			m.decorate(m.id, l, facts.Exported)
		}
	}
}

func (m *model) field(l line) {
	d := facts.Decl{Name: m.Word(l.name.text), Pos: l.name.Start, TypeHash: l.typeSum}
	if m.mayBeLeftOut(l) {
		d.Flags = facts.Optional
	}
	m.declare(d, l, func() facts.ExprID {
		if m.keyword.text == "enum" {
			return m.leaf(facts.Form, l.name.Start, "string")
		}
		declared := m.typeName(l.value)
		if m.Exprs[declared].Kind == facts.Name {
			declared = m.compose("Partial", declared) // a query may select only some of its fields
		}
		if l.list {
			return m.compose("Array", declared)
		} else if l.optional {
			return m.compose("|", declared, m.leaf(facts.Nothing, l.value.Start, ""))
		}
		return declared
	})
}

// mayBeLeftOut reports whether a new row can do without a field. A relation and its key stand in for each other.
func (m *model) mayBeLeftOut(l line) bool {
	supplies := func(a term) bool {
		return a.text == "default" || a.text == "updatedAt" || a.text == "relation" || a.text == "ignore"
	}
	return l.optional || l.list || m.keyword.text == "enum" || slices.ContainsFunc(l.attributes, supplies) || m.foreignKeys[l.name.text]
}

func (b block) relationFields() map[string]bool {
	names := map[string]bool{}
	for _, l := range b.lines {
		for _, a := range l.attributes {
			if a.text == "relation" {
				for _, key := range a.argument("fields", false).parts {
					names[key.text] = true
				}
			}
		}
	}
	return names
}

// keyName returns the name by which queries give a key of several fields, if the line declares one.
func (l line) keyName() string {
	key := l.attributes[0]
	var names []string
	for _, field := range key.argument("fields", true).parts {
		names = append(names, field.text)
	}
	if key.text != "id" && key.text != "unique" || len(names) < 2 {
		return ""
	}
	return cmp.Or(key.argument("name", false).unquoted(), strings.Join(names, "_"))
}

// compoundKey declares a field without a column, whose parts are the model's own.
func (m *model) compoundKey(l line) {
	d := facts.Decl{Name: m.Word(l.keyName()), Pos: l.span.Start, Flags: facts.Optional | facts.Anonymous}
	id := m.declare(d, l, func() facts.ExprID { return m.compose("Partial", m.receiver(l.span.Start)) })
	m.Decls[id].HeaderHash = fingerprint.String(l.attributes[0].text) // its fields are in its name
}

func (m *model) declare(d facts.Decl, l line, annotation func() facts.ExprID) facts.DeclID {
	d.Kind, d.Span = facts.Field, l.span
	return m.Declare(d, l.span, func(id facts.DeclID) {
		declared := annotation()
		m.Decls[id].Type = declared
		m.decorate(id, l, 0)
		m.Bind(m.id, d.Name, m.AddDef(facts.Def{Name: d.Name, Decl: id, Type: declared}))
	})
}

// receiver adds the model itself, without a use of its name.
func (m *model) receiver(pos uint32) facts.ExprID {
	return m.AddExpr(facts.Expr{Kind: facts.This, Flags: facts.OfClass, Pos: pos, A: int32(m.id)})
}

// decorate adds the attributes of a line to a declaration. The fields that they name get some flags.
func (m *model) decorate(id facts.DeclID, l line, flags facts.ExprFlags) {
	all := slices.Clone(m.List(m.Decls[id].Decorators))
	for _, a := range l.attributes {
		callee, mark := m.leaf(facts.Form, a.Start, "@"+a.text), len(m.Operands)
		for _, arg := range a.parts {
			value := m.argument(l, a, arg, flags)
			if arg.label != "" {
				value = m.AddExpr(facts.Expr{Kind: facts.Keyword, Pos: arg.Start, A: int32(m.Word(arg.label)), B: int32(value)})
			}
			m.Push(value)
		}
		all = append(all, int32(m.PopCall(callee, mark)))
	}
	mark := len(m.Operands)
	for _, call := range all {
		m.Push(facts.ExprID(call))
	}
	d := &m.Decls[id]
	d.Decorators = m.PopList(mark)
	d.HeaderHash += l.attributesSum
}

func (m *model) argument(l line, attribute, arg term, flags facts.ExprFlags) facts.ExprID {
	_, isScalar := scalars[l.value.text]
	var owner facts.ExprID
	switch {
	case arg.kind == quoted:
		return m.leaf(facts.String, arg.Start+1, arg.unquoted())
	case arg.isList() && arg.label == "references", attribute.text == "default" && !isScalar && arg.parts == nil:
		owner = m.typeName(l.value)
	case arg.label == "fields", arg.label == "" && l.name.kind != word:
		owner = m.receiver(arg.Start)
	default:
		return m.leaf(facts.Opaque, arg.Start, "")
	}
	names, mark := arg.parts, len(m.Operands)
	if !arg.isList() {
		names = []term{arg}
	}
	for _, name := range names {
		head, _, _ := strings.Cut(name.text, ".")
		m.Push(m.AddExpr(facts.Expr{Kind: facts.Member, Flags: flags, Pos: name.Start, A: int32(m.Word(head)), B: int32(owner)}))
	}
	return m.PopExpr(facts.List, arg.Start, mark)
}
