package python

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
)

// A Django model gets members from declarations that it never imports. These tags
// find the candidates by their spelling, and the framework's rules confirm them.
const (
	// ManagersTag is on each field that may hold a manager.
	ManagersTag = "django managers"
	// UserModelTag is on the setting that names the model of users.
	UserModelTag = "django user model"
	// ComputedRelatedTag is on each field whose related name is a pattern, or is not spelled out.
	ComputedRelatedTag = "django related"
)

// ModelTag returns the tag of the subclasses that have a name, whatever its case.
func ModelTag(name string) string { return "django model " + strings.ToLower(name) }

// RelatedTag returns the tag of the fields that give another model a name.
func RelatedTag(name string) string { return "django related " + name }

// ManagerTag returns the tag of the fields that may hold a manager, in the classes of a name.
func ManagerTag(class string) string { return "django manager of " + class }

// PrimaryKeyTag returns the tag of the fields that may be the primary key, in the classes of a name.
func PrimaryKeyTag(class string) string { return "django key of " + class }

// FieldTag returns the tag of the first field of Django's, in the classes of a name.
func FieldTag(class string) string { return "django field of " + class }

// RelatedNames returns the arguments related_name and related_query_name of the call that makes a field.
func RelatedNames(f *facts.File, call facts.ExprID) (name, queryName facts.ExprID) {
	first, second := -1, -1
	if maker := f.Name(f.NameOf(call)); maker == "ManyToManyField" {
		first, second = 1, 2
	} else if maker == "ForeignKey" {
		first, second = 2, 3
	}
	return f.Argument(call, first, "related_name"), f.Argument(call, second, "related_query_name")
}

func (x *extractor) tag(name string, id facts.DeclID) {
	x.Tags = append(x.Tags, facts.Tag{Name: x.Word(name), Decl: id})
}

func (x *extractor) tagModels() {
	usesDjango := slices.ContainsFunc(x.Imports, func(i facts.Import) bool { return strings.HasPrefix(x.Name(i.Module), "django.db") })
	var tagged facts.DeclID
	for _, b := range x.Bindings {
		d, value := &x.Decls[b.Decl], x.Defs[b.Def].Value
		switch name := x.Name(b.Name); {
		case d.Kind == facts.Class && d.Bases != 0 && b.Scope == facts.Module:
			x.tag(ModelTag(name), b.Decl)
		case d.Kind == facts.Variable && name == "AUTH_USER_MODEL":
			x.tag(UserModelTag, b.Decl)
		case d.Kind == facts.Field && name == "default_related_name":
			x.tagRelated(b.Decl, value)
		case d.Kind == facts.Field && x.Exprs[value].Kind == facts.Call && x.Decls[b.Scope].Bases != 0:
			x.tagField(b.Decl, value)
			if usesDjango && tagged != b.Scope && x.isOfModels(x.Exprs[value].Operand()) {
				tagged = b.Scope
				x.tag(FieldTag(x.Name(x.Decls[b.Scope].Name)), b.Decl)
			}
		}
	}
}

// isOfModels reports whether a callee is spelled like models.CharField.
func (x *extractor) isOfModels(callee facts.ExprID) bool {
	name := x.Name(x.NameOf(callee))
	return x.Exprs[callee].Kind == facts.Member && x.Name(x.NameOf(x.Exprs[callee].Operand())) == "models" &&
		(strings.HasSuffix(name, "Field") || name == "ForeignKey")
}

func (x *extractor) tagField(field facts.DeclID, call facts.ExprID) {
	d := &x.Decls[field]
	class := x.Name(x.Decls[d.Parent].Name)
	maker := x.Name(x.NameOf(call))
	if maker == "" || maker == "as_manager" || strings.HasSuffix(maker, "Manager") || x.Name(d.Name) == "objects" {
		x.tag(ManagersTag, field)
		x.tag(ManagerTag(class), field)
	}
	if x.Literal(x.Argument(call, -1, "primary_key")) == "True" {
		x.tag(PrimaryKeyTag(class), field)
	}
	name, queryName := RelatedNames(&x.File, call)
	x.tagRelated(field, name)
	x.tagRelated(field, queryName)
}

func (x *extractor) tagRelated(field facts.DeclID, value facts.ExprID) {
	switch name := x.Literal(value); {
	case value == 0, strings.HasSuffix(name, "+"), x.Exprs[value].Kind == facts.Nothing:
	case name == "", strings.Contains(name, "%"):
		x.tag(ComputedRelatedTag, field)
	default:
		x.tag(RelatedTag(name), field)
	}
}
