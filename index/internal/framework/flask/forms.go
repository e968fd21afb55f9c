package flask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/describe"
	"github.com/faultline/faultline/index/internal/framework/views"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/graph"
)

func isFormLibrary(library string) bool { return library == "flask_wtf" || library == "wtforms" }

// validated returns the form of WTForms that a call validates, or nil.
func validated(c link.Call) *link.Value {
	if form, name := c.Method(); (name == "validate" || name == "validate_on_submit") && form.Is(link.Instance) && views.Base(c.Evaluator, form, isFormLibrary) != "" {
		return form
	}
	return nil
}

// linkValidation links the methods that a form runs for its fields.
func linkValidation(l *link.FileLinker, c link.Call) {
	if form := validated(c); form != nil {
		for _, method := range views.Members(l.Evaluator, form, func(name string) bool { return strings.HasPrefix(name, "validate") }) {
			l.Edge(method, c.Site, graph.Calls, graph.Implicit|graph.Unchecked)
		}
	}
}

func describeForm(r *describe.Reader, call link.Call, c *endpoint.Contract) {
	form := validated(call)
	if form == nil || r.Route.Method == "GET" {
		return
	}
	c.Encoding = cmp.Or(c.Encoding, endpoint.Form)
	for _, decl := range r.Fields(form) {
		made := views.Assigned(decl)
		class := views.Base(r.Evaluator, views.Callee(r.Evaluator, made), isFormLibrary)
		if class == "" || class == "SubmitField" {
			continue
		}
		field := endpoint.Field{Name: decl.Name(), Schema: fieldSchemas[class]}
		if field.Schema.Type = cmp.Or(field.Schema.Type, endpoint.String); field.Schema.Type == endpoint.File {
			c.Encoding = endpoint.Multipart
		}
		if listed := made.Argument(1, "validators"); listed.Source != nil {
			constrain(r, listed, &field)
		}
		c.Take(endpoint.InBody, field)
	}
	if slices.ContainsFunc(r.Lineage(form), func(base *link.Value) bool {
		return base.Is(link.Foreign) && strings.HasSuffix(base.Text, ".FlaskForm")
	}) {
		c.Take(endpoint.InBody, endpoint.Field{Name: "csrf_token", Required: true, Schema: endpoint.Schema{Type: endpoint.String}})
	}
}

var fieldSchemas = map[string]endpoint.Schema{
	"IntegerField": {Type: endpoint.Integer}, "FloatField": {Type: endpoint.Number}, "DecimalField": {Type: endpoint.Number},
	"BooleanField": {Type: endpoint.Boolean}, "FileField": {Type: endpoint.File},
	"DateField": {Format: "date"}, "EmailField": {Format: "email"}, "URLField": {Format: "uri"},
}

func constrain(r *describe.Reader, validators views.Expr, field *endpoint.Field) {
	for _, call := range views.Items(r.Evaluator, validators) {
		f, schema := call.Source.Facts, &field.Schema
		switch views.Base(r.Evaluator, views.Callee(r.Evaluator, call), isFormLibrary) {
		case "DataRequired", "InputRequired", "FileRequired":
			field.Required = true
		case "Email":
			schema.Format = "email"
		case "URL":
			schema.Format = "uri"
		case "Length":
			schema.MinLength, schema.MaxLength = r.Length(call.Source, f.Argument(call.ID, 0, "min")), r.Length(call.Source, f.Argument(call.ID, 1, "max"))
		case "NumberRange":
			schema.Minimum, schema.Maximum = r.Number(call.Source, f.Argument(call.ID, 0, "min")), r.Number(call.Source, f.Argument(call.ID, 1, "max"))
		case "Regexp":
			schema.Pattern = r.Text(call.Source, f.Argument(call.ID, 0, "regex"))
		}
	}
}
