package djangoorm

import (
	"cmp"
	"strings"

	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// The kinds of field.
const (
	plainField = "Field"
	foreignKey = "ForeignKey"
	oneToOne   = "OneToOneField"
	manyToMany = "ManyToManyField"
	virtual    = "GenericRelation"
)

// traits is what the declaration of a field says. It is the part Of of the field's
// value: a tuple, with its kind for a text, of the other end and the names given to that.
type traits link.Value

// computed stands for a name that cannot be known.
const computed = "?"

func newTraits(kind string, target *link.Value, accessor, query string) *link.Value {
	names := []*link.Value{target, {Kind: link.Tuple, Text: accessor}, {Kind: link.Tuple, Text: query}}
	return link.New(link.Value{Kind: link.Tuple, Text: kind, Args: names})
}

// traitsOf returns those of the field that v is the value of, or nil.
func traitsOf(v *link.Value) *traits {
	if v = firstOf(v); (v.Is(link.Instance) || v.Is(link.Foreign)) && v.Of.Is(link.Tuple) {
		return (*traits)(v.Of)
	}
	return nil
}

// fieldOf returns the traits of a member that is a field, and not a property that passes one on.
func fieldOf(m link.Meaning) *traits {
	if !m.Decl.Exists() || !isDeclared(m.Decl) {
		return nil
	}
	return traitsOf(m.Value)
}

func (t *traits) kind() string {
	if t == nil {
		return ""
	}
	return t.Text
}

func (t *traits) target() *link.Value      { return t.Args[0] }
func (t *traits) relatedName() string      { return t.Args[1].Text }
func (t *traits) relatedQueryName() string { return t.Args[2].Text }

// firstOf returns what a class declares, without what its methods assign.
func firstOf(v *link.Value) *link.Value {
	if v.Is(link.Union) {
		return v.Args[0]
	}
	return v
}

func valueOf(e *link.Evaluator, field graph.Symbol) *link.Value {
	return e.Member(&link.Value{Kind: link.Class, Symbol: field.Parent()}, field.Name()).Value
}

// kindOf returns the kind of field that a class makes, or "".
func kindOf(e *link.Evaluator, class *link.Value) string {
	for _, base := range e.Lineage(class) {
		if !base.Is(link.Foreign) {
			continue
		}
		if kind := kindOf(e, base); kind != "" {
			return kind
		}
	}
	switch _, name := class.Origin(); {
	case name == "GenericForeignKey", name == virtual, name == "TaggableManager":
		return virtual
	case strings.HasSuffix(name, foreignKey), name == "ParentalKey":
		return foreignKey
	case strings.HasSuffix(name, oneToOne):
		return oneToOne
	case strings.HasSuffix(name, manyToMany):
		return manyToMany
	case strings.HasSuffix(name, plainField):
		return plainField
	}
	return ""
}

// fieldValue returns what a model's rows have under a field, or its manager.
func fieldValue(e *link.Evaluator, field graph.Symbol) *link.Value {
	f := field.Source.Facts
	if field.Parent().Decl().Bases == 0 {
		return nil
	}
	b := f.Binding(field.Decl().Parent, field.Name())
	if b == nil || f.Exprs[f.Defs[b.Def].Value].Kind != facts.Call || !isModel(e, e.Declared(field.Parent())) {
		return nil
	}
	made := f.Defs[b.Def].Value
	c := link.Call{Evaluator: e, Source: field.Source, Site: made, Callee: e.Eval(field.Source, f.Exprs[made].Operand())}
	kind := kindOf(e, c.Callee)
	if kind == "" {
		own := link.New(link.Value{Kind: link.Instance, Traits: link.Self, Symbol: field.Parent()})
		return e.Eval(field.Source, made).Map(func(manager *link.Value) *link.Value {
			if isRows(e, manager) {
				return rowsLike(manager, own)
			}
			return nil
		})
	}
	value := link.Value{Kind: link.Foreign, Text: "django.db.models." + kind}
	var target *link.Value
	if kind != plainField {
		target = targetOf(c, field.Parent())
	}
	if target != nil && (kind == foreignKey || kind == oneToOne) {
		value = *target
	} else if target != nil {
		value = *relatedRows(e, target)
	}
	name, queryName := python.RelatedNames(f, made)
	value.Of = newTraits(kind, target, givenName(c, name), givenName(c, queryName))
	return link.New(value)
}

// givenName returns the text of an argument, "" if there is none, or computed.
func givenName(c link.Call, id facts.ExprID) string {
	if id == 0 || c.Source.Facts.Exprs[id].Kind == facts.Nothing {
		return ""
	}
	return cmp.Or(c.WrittenText(c.Source, id), computed)
}

// targetOf returns a row of the model that a relation points to, or nil.
func targetOf(c link.Call, owner graph.Symbol) *link.Value {
	to := c.Arg(0, "to")
	if row := rowOfModel(c.Evaluator, c.Value(0, "to")); row != nil {
		return row
	}
	source, id := c.Written(c.Source, to)
	switch f := source.Facts; {
	case f.Literal(id) == "self":
		return rowOfClass(owner)
	case f.Name(f.NameOf(id)) == "AUTH_USER_MODEL":
		return userModel(c.Evaluator)
	case f.Exprs[id].Kind == facts.String:
		return registered(c.Evaluator, c.Source, f.Literal(id))
	}
	return nil
}
