package fields

import (
	"slices"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
)

// Mirror is a form or a serializer, which may take its fields from a model.
type Mirror struct {
	*describe.Reader
	Class *link.Value
}

// Meta returns an option of the mirror, or none.
func (m Mirror) Meta(name string) views.Expr {
	return views.Assigned(m.Member(m.Member(m.Class, "Meta").Value, name).Decl)
}

// Model returns the one that it mirrors, or nil.
func (m Mirror) Model() *link.Value { return ModelOf(m.Reader, m.Meta("model")) }

// Names returns the strings that an option lists.
func Names(r *describe.Reader, list views.Expr) (names []string) {
	if list.Source == nil {
		return nil
	}
	for _, item := range replay.Items(r.Constants.At(list.Source, list.ID)) {
		if name, ok := item.(string); ok {
			names = append(names, name)
		}
	}
	return names
}

// Selected returns the names that some options pick among a mirror's own fields and its model's columns.
func Selected(r *describe.Reader, listed, excluded views.Expr, declared []string, columns []Column) []string {
	if listed.Source != nil && listed.Literal() != "__all__" {
		return Names(r, listed)
	}
	var names []string
	for _, column := range columns {
		if !slices.Contains(declared, column.Name) {
			names = append(names, column.Name)
		}
	}
	left := Names(r, excluded)
	return slices.DeleteFunc(append(names, declared...), func(name string) bool { return slices.Contains(left, name) })
}

// Find returns the column of a name, or of "pk".
func Find(columns []Column, name string) (Column, bool) {
	if i := slices.IndexFunc(columns, func(c Column) bool { return c.Name == name || name == "pk" && c.Primary }); i >= 0 {
		return columns[i], true
	}
	return Column{Field: endpoint.Field{Name: name, Schema: describe.Unknown}}, false
}
