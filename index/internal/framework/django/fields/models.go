package fields

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Column is a field of a model, as a form or a serializer would take it.
type Column struct {
	endpoint.Field
	ReadOnly, Primary bool
	// Blank is set if it may be left empty in a form.
	Blank bool
}

// Columns returns those of a model, with its implied key.
func Columns(r *describe.Reader, model *link.Value) (all []Column) {
	for _, decl := range r.Fields(model) {
		made := views.Assigned(decl)
		class, options := Class(r, made), Keywords(made)
		if class == "" {
			continue
		}
		column := Column{Field: endpoint.Field{Name: decl.Name(), Schema: Schema(r, made)}, Primary: options.Set("primary_key"), Blank: options.Set("blank")}
		column.Required = !options.Has("default") && !options.Has("db_default") && !column.Blank && !options.Set("null")
		column.ReadOnly = options("editable").Literal() == "False" || options.Set("auto_now") || options.Set("auto_now_add") || strings.HasSuffix(class, "AutoField")
		if class == "ForeignKey" || class == "OneToOneField" || class == "ManyToManyField" {
			column.Refers = target(r, decl, made)
			column.Schema = Key(r, column.Refers)
			if column.Schema.Nullable = options.Set("null"); class == "ManyToManyField" {
				column.Schema, column.ReadOnly = endpoint.Schema{Type: endpoint.Array, Items: new(column.Schema)}, options.Has("through")
			}
		}
		all = append(all, column)
	}
	if !model.Is(link.Class) || r.Inherits(model, func(library, name string) bool { return library == "django" && name == "AbstractUser" }) {
		all = append(userColumns(model), all...)
	}
	if !slices.ContainsFunc(all, func(c Column) bool { return c.Primary }) {
		all = slices.Insert(all, 0, Column{Field: endpoint.Field{Name: "id", Schema: endpoint.Schema{Type: endpoint.Integer}}, ReadOnly: true, Primary: true})
	}
	return all
}

// userColumns returns those that Django's own user has.
func userColumns(model *link.Value) []Column {
	if _, name := model.Origin(); name != "User" && !model.Is(link.Class) {
		return nil
	}
	text := func(name, format string, required bool) Column {
		return Column{Field: endpoint.Field{Name: name, Required: required, Schema: endpoint.Schema{Type: endpoint.String, Format: format}}, Blank: !required}
	}
	return []Column{text("password", "", true), text("username", "", true), text("first_name", "", false), text("last_name", "", false), text("email", "email", false)}
}

// target returns the model that a relation points to, or zero.
func target(r *describe.Reader, relation graph.Symbol, made views.Expr) graph.Key {
	if to := made.Argument(0, "to"); to.Source != nil && r.Eval(to.Source, to.ID).Is(link.Class) {
		return r.Eval(to.Source, to.ID).Symbol.Key()
	}
	for _, store := range r.Graph.Stores(relation.Key()) {
		return store.Refers
	}
	return 0
}

// Key returns the schema of the primary key of a model. It is an integer unless the model says otherwise.
func Key(r *describe.Reader, model graph.Key) endpoint.Schema {
	if class := r.Graph.Symbol(model); class.Exists() && class.Decl().Kind == facts.Class {
		for _, decl := range r.Fields(r.Evaluator.Declared(class)) {
			if made := views.Assigned(decl); Keywords(made).Set("primary_key") {
				return Schema(r, made)
			}
		}
	}
	return endpoint.Schema{Type: endpoint.Integer}
}

// ModelOf returns the first model that an expression names, such as that of a queryset, or nil.
func ModelOf(r *describe.Reader, x views.Expr) *link.Value {
	return FirstModel(r, views.Named(r.Evaluator, x))
}

// FirstModel returns the first of some values that is a model, or nil.
func FirstModel(r *describe.Reader, values []*link.Value) *link.Value {
	for _, v := range values {
		isModel := r.Inherits(v, func(library, name string) bool {
			return strings.HasSuffix(name, "Model") || library == "django" && strings.HasPrefix(name, "Abstract")
		})
		if library, name := v.Origin(); isModel || library == "django" && name == "User" {
			return v
		} else if library == "django" && name == "get_user_model" {
			return userModel(r)
		}
	}
	return nil
}

// userModel returns the project's own, or else Django's.
func userModel(r *describe.Reader) *link.Value {
	own := &link.Value{Kind: link.External, Text: "django.conf.settings"}
	app, name, custom := strings.Cut(replay.Text(r.Constants.Member(own, "AUTH_USER_MODEL")), ".")
	if !custom {
		return &link.Value{Kind: link.External, Text: "django.contrib.auth.models.User"}
	}
	for _, store := range r.Graph.AllStores() {
		if s := r.Graph.Symbol(store.Decl); store.Column == "" && s.Exists() && s.Name() == name && strings.Contains("/"+s.Source.Path, "/"+app+"/") {
			return r.Evaluator.Declared(s)
		}
	}
	return nil
}
