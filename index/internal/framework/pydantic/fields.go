package pydantic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// member is a field of a model, as those who fill it or dump it see it.
type member struct {
	graph.Symbol
	alias string
	// hasDefault is also set where it is read under a name that is not known.
	hasDefault bool
	nullable   bool
	excluded   bool // from dumps
	refers     bool // it is a foreign key, which a relationship may fill in
}

// IsField reports whether a member of a model is one of its fields, which a relationship is not.
func IsField(e *link.Evaluator, s graph.Symbol) bool {
	d := s.Decl()
	if d.Kind != facts.Field || d.Type == 0 || strings.HasPrefix(s.Name(), "_") || s.Name() == "model_config" {
		return false
	}
	made, _ := CallAt(e, s.Source, e.Read(s).Assigned(s.Index))
	_, maker := made.Callee.Origin()
	form, _ := subscripts(e, s.Source, d.Type)
	return form != "ClassVar" && maker != "Relationship"
}

func fieldsOf(e *link.Evaluator, model *link.Value) (fields []member) {
	for _, s := range e.Fields(model) {
		if !IsField(e, s) {
			continue
		}
		assigned := s.Source.Facts.Assigned(s.Index)
		m := member{Symbol: s, hasDefault: assigned != 0 && s.Source.Facts.Exprs[assigned].Kind != facts.Ellipsis}
		held := e.Annotation(s.Source, s.Decl().Type)
		m.nullable = held == nil || slices.ContainsFunc(slices.Collect(held.Alternatives), func(v *link.Value) bool { return v.Is(link.Nothing) })
		if made, _ := CallAt(e, s.Source, assigned); isFieldCall(made) {
			m.hasDefault = false
			m.read(made)
		}
		for _, made := range Unwrap(e, s.Source, s.Decl().Type).Metadata {
			if isFieldCall(made) {
				m.read(made)
			}
		}
		fields = append(fields, m)
	}
	return fields
}

func isFieldCall(c link.Call) bool {
	library, name := c.Callee.Origin()
	return libraries[library] && name == "Field"
}

func (m *member) read(field link.Call) {
	byDefault, alias := field.Arg(0, "default"), cmp.Or(field.Arg(-1, "validation_alias"), field.Arg(-1, "alias"))
	m.alias = cmp.Or(field.Source.Facts.Literal(alias), m.alias)
	m.excluded = m.excluded || field.Arg(-1, "exclude") != 0
	m.hasDefault = m.hasDefault || byDefault != 0 && field.Source.Facts.Exprs[byDefault].Kind != facts.Ellipsis || alias != 0 && m.alias == ""
	m.refers = m.refers || field.Arg(-1, "foreign_key") != 0
	// The database may fill in a column.
	for _, option := range [...]string{"default_factory", "primary_key", "sa_column", "sa_column_kwargs", "nullable"} {
		m.hasDefault = m.hasDefault || field.Arg(-1, option) != 0
	}
}

// soleInstance returns the one instance that v is unless it is None, or nil.
func soleInstance(v *link.Value) *link.Value {
	if v = v.Map(func(v *link.Value) *link.Value { return v }); v.Is(link.Instance) {
		return v
	}
	return nil
}
