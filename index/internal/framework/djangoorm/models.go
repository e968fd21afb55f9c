package djangoorm

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// extensions are the libraries with models whose names do not begin with Django's.
var extensions = lang.Words("mptt model_utils polymorphic treebeard wagtail modelcluster safedelete parler taggit")

var otherBases = lang.Words(`AbstractUser AbstractBaseUser PermissionsMixin User Group AbstractBaseSession
	MP_Node NS_Node AL_Node Page Orderable`)

func isModelBase(library, name string) bool {
	return (strings.HasSuffix(name, "Model") || otherBases[name]) && (strings.HasPrefix(library, "django") || extensions[library])
}

// isModel reports whether v is a model of the workspace, or one of its rows.
// Where a base is not known, its fields may show that.
func isModel(e *link.Evaluator, v *link.Value) bool {
	unknown := false
	for _, base := range e.Lineage(v) {
		library, name := base.Origin()
		if isModelBase(library, name) {
			return true
		}
		unknown = unknown || base == nil || strings.HasSuffix(name, "Model") || strings.HasSuffix(name, "Base") || strings.HasSuffix(name, "Mixin")
	}
	return unknown && hasTagged(e, v, python.FieldTag, anyField)
}

func anyField(graph.Symbol) bool { return true }

// builtinUser is a row of the one model outside the workspace that is followed.
var builtinUser = link.ForeignOf("django.contrib.auth.models.User")

func isBuiltinUser(v *link.Value) bool {
	return (v.Is(link.External) || v.Is(link.Foreign)) && v.Text == builtinUser.Text
}

// rowOfModel returns a row of the model that v is, or nil.
func rowOfModel(e *link.Evaluator, v *link.Value) *link.Value {
	switch {
	case v.Is(link.External) && isBuiltinUser(v):
		return builtinUser
	case v.Is(link.Class) && isModel(e, v):
		return e.AsType(v)
	}
	return nil
}

func rowOfClass(class graph.Symbol) *link.Value {
	return &link.Value{Kind: link.Instance, Symbol: class}
}

var (
	modelMembers = lang.Words(`pk save asave save_base delete adelete refresh_from_db arefresh_from_db from_db clean clean_fields
		full_clean validate_unique validate_constraints get_constraints get_deferred_fields serializable_value check
		prepare_database_save date_error_message unique_error_message DoesNotExist MultipleObjectsReturned NotUpdated
		_meta _state _default_manager _base_manager _prefetched_objects_cache _get_pk_val _set_pk_val _is_pk_set _do_insert
		_do_update _save_table _save_parents _get_FIELD_display _get_unique_checks _perform_unique_checks _order
		get_next_in_order get_previous_in_order`)

	baseUserFields    = "password last_login "
	permissionsFields = "is_superuser groups user_permissions "
	userFields        = baseUserFields + permissionsFields + "username first_name last_name email is_staff is_active date_joined "

	baseUserMembers = `is_active is_anonymous is_authenticated get_username natural_key set_password check_password acheck_password
		set_unusable_password has_usable_password get_session_auth_hash get_session_auth_fallback_hash get_email_field_name
		normalize_username REQUIRED_FIELDS _password `
	permissionsMembers = `get_user_permissions aget_user_permissions get_group_permissions aget_group_permissions get_all_permissions
		aget_all_permissions has_perm ahas_perm has_perms ahas_perms has_module_perms ahas_module_perms `

	// baseFields and baseMembers are what Django's own models add to Model.
	baseFields = map[string]map[string]bool{
		"AbstractBaseUser": lang.Words(baseUserFields), "PermissionsMixin": lang.Words(permissionsFields), "AbstractUser": lang.Words(userFields),
	}
	baseMembers = map[string]map[string]bool{
		"Model": {}, "AbstractBaseUser": lang.Words(baseUserMembers), "PermissionsMixin": lang.Words(permissionsMembers),
		"AbstractUser": lang.Words(baseUserMembers + permissionsMembers +
			"get_full_name get_short_name email_user username_validator EMAIL_FIELD USERNAME_FIELD"),
	}
)

func supplies(base *link.Value, name string) (supplies, known bool) {
	class := nameOf(base)
	if class == "" {
		return false, false
	}
	special := strings.HasPrefix(name, "__")
	if own, known := baseMembers[class]; known {
		return special || modelMembers[name] || own[name] || baseFields[class][name], true
	}
	return special || isRowsMember(name), rowsClasses[class]
}

// hasTagged reports whether a model or one of its bases has a field with a tag, that matches.
func hasTagged(e *link.Evaluator, model *link.Value, tag func(class string) string, match func(graph.Symbol) bool) bool {
	return slices.ContainsFunc(e.Lineage(model), func(class *link.Value) bool {
		return class.Is(link.Class) && slices.ContainsFunc(e.Tagged(tag(class.Symbol.Name())), func(field *link.Value) bool {
			return field.Symbol.Parent() == class.Symbol && match(field.Symbol)
		})
	})
}

// hasAutomaticKey reports whether Django adds the field id.
func hasAutomaticKey(e *link.Evaluator, model *link.Value) bool {
	return !hasTagged(e, model, python.PrimaryKeyTag, anyField)
}

// hasAutomaticManager reports whether Django adds the manager objects.
func hasAutomaticManager(e *link.Evaluator, model *link.Value) bool {
	return !hasTagged(e, model, python.ManagerTag, func(field graph.Symbol) bool { return isRows(e, firstOf(valueOf(e, field))) }) ||
		e.Inherits(model, func(library, name string) bool { return library != "django" || name == "AbstractUser" })
}

// derived finds the members that Django adds to a model.
func derived(e *link.Evaluator, model *link.Value, name string) (link.Meaning, bool) {
	if strings.HasPrefix(name, "_") || !isModel(e, model) || modelMembers[name] {
		return link.Meaning{}, false
	}
	switch {
	case name == "objects":
		if !hasAutomaticManager(e, model) {
			return link.Meaning{}, false
		}
		return link.Meaning{Value: plainRows(asRow(e, model))}, true
	case name == "id":
		return link.Meaning{}, hasAutomaticKey(e, model)
	case isAnnotated(model, name):
		return link.Meaning{}, true
	}
	if m, found := keyColumn(e, model, name); found {
		return m, true
	}
	if rest, ok := strings.CutPrefix(name, "get_"); ok {
		for _, field := range []string{strings.TrimSuffix(rest, "_display"), strings.TrimPrefix(rest, "next_by_"), strings.TrimPrefix(rest, "previous_by_")} {
			if field == rest {
				continue
			}
			if m := e.Member(model, field); fieldOf(m) != nil {
				return link.Meaning{Decl: m.Decl}, true
			}
		}
	}
	return reverseAccessor(e, model, name)
}

// keyColumn finds author_id, which a foreign key author adds.
func keyColumn(e *link.Evaluator, model *link.Value, name string) (link.Meaning, bool) {
	if stem, ok := strings.CutSuffix(name, "_id"); ok && model.Symbol.Exists() {
		m := e.Member(model, stem)
		if traits := fieldOf(m); traits.kind() == foreignKey || traits.kind() == oneToOne {
			return link.Meaning{Decl: m.Decl}, true
		}
	}
	return link.Meaning{}, false
}

// queried finds what a query can name. Where that is a relation, its value is a row at the other end.
func queried(e *link.Evaluator, model *link.Value, name string) (link.Meaning, bool) {
	if isBuiltinUser(model) {
		return reverseQuery(e, model, name)
	}
	if !isModel(e, model) {
		return link.Meaning{}, false
	}
	m := e.Member(model, name)
	if traits := fieldOf(m); traits != nil {
		return link.Meaning{Decl: m.Decl, Value: traits.target()}, true
	}
	if name == "pk" || name == "id" && hasAutomaticKey(e, model) || isAnnotated(model, name) ||
		e.Inherits(model, func(_, base string) bool { return baseFields[base][name] }) {
		return link.Meaning{}, true
	}
	// It may be a kind of field that is not known as one.
	if m.Decl.Exists() && m.Decl.Name() == name && isDeclared(m.Decl) && isOpaque(e, firstOf(m.Value)) {
		return link.Meaning{Decl: m.Decl}, true
	}
	if key, found := keyColumn(e, model, name); found {
		return key, true
	}
	return reverseQuery(e, model, name)
}

// isOpaque reports whether v is unknown, or something of another library's.
func isOpaque(e *link.Evaluator, v *link.Value) bool {
	library, _ := v.Origin()
	return v == nil || v.Is(link.Foreign) && library != "builtins" ||
		v.Is(link.Instance) && slices.ContainsFunc(e.Lineage(v), func(base *link.Value) bool { return !base.Is(link.Class) })
}

func asRow(e *link.Evaluator, model *link.Value) *link.Value {
	if model.Is(link.Class) {
		return e.AsType(model)
	}
	return model
}

// modelsNamed returns the models of a name, whatever its case.
func modelsNamed(e *link.Evaluator, name string) []*link.Value {
	return slices.DeleteFunc(e.Tagged(python.ModelTag(name)), func(class *link.Value) bool { return !isModel(e, class) })
}

// registered returns a row of the model that "app.Model" names, or "Model" within an application.
func registered(e *link.Evaluator, from *graph.Source, reference string) *link.Value {
	label, name, qualified := strings.Cut(reference, ".")
	if strings.EqualFold(reference, "auth.User") {
		return builtinUser
	} else if !qualified {
		name = label
	}
	models := modelsNamed(e, name)
	if qualified {
		models = slices.DeleteFunc(models, func(model *link.Value) bool { return appLabel(e, model.Symbol) != label })
	} else if len(models) > 1 {
		app := appFolder(e, from)
		models = slices.DeleteFunc(models, func(model *link.Value) bool { return appFolder(e, model.Symbol.Source) != app })
	}
	if models = python.InProjectOf(e.Layout(), from.Path, models); len(models) != 1 {
		return nil
	}
	return e.AsType(models[0])
}

// userModel returns a row of the model that the settings name, if they agree.
func userModel(e *link.Evaluator) *link.Value {
	user := builtinUser
	for i, setting := range e.Tagged(python.UserModelTag) {
		s := setting.Symbol
		named := registered(e, s.Source, e.WrittenText(s.Source, e.Read(s).Assigned(s.Index)))
		if named == nil || i > 0 && named.Symbol != user.Symbol {
			return nil
		}
		user = named
	}
	return user
}

// appFolder returns that of the application which a file is in, or "".
func appFolder(e *link.Evaluator, source *graph.Source) string {
	layout := e.Layout()
	for folder := path.Dir(source.Path); folder != "."; folder = path.Dir(folder) {
		if path.Base(folder) == "models" {
			continue
		}
		if layout.HasFile(folder+"/apps.py") || layout.HasFile(folder+"/models.py") || layout.HasFolder(folder+"/models") {
			return folder
		}
	}
	return ""
}

// appLabel returns the label of a model's application, or "" if it cannot be known.
func appLabel(e *link.Evaluator, model graph.Symbol) string {
	if label, given := option(e, model, "app_label"); given {
		return label
	}
	folder := appFolder(e, model.Source)
	if folder == "" {
		return ""
	}
	if apps := e.Layout().Module(folder + "/apps.py"); apps != nil {
		e.Consult(apps.Symbol.Source)
		f := apps.Symbol.Source.Facts
		for _, b := range f.Bindings {
			if b.Scope != facts.Module && f.Name(b.Name) == "label" {
				return e.WrittenText(apps.Symbol.Source, f.Defs[b.Def].Value)
			}
		}
	}
	return path.Base(folder)
}

// option returns the text of a model's option, which is "" where it is computed. Only abstract is never inherited.
func option(e *link.Evaluator, model graph.Symbol, name string) (text string, given bool) {
	meta := e.Member(&link.Value{Kind: link.Class, Symbol: model}, "Meta").Value
	if !meta.Is(link.Class) {
		return "", false
	}
	s := e.Member(meta, name).Decl
	if !s.Exists() {
		return "", false
	}
	if owner := s.Parent().Parent(); owner != model && (name == "abstract" || !isAbstract(e, owner)) {
		return "", false
	}
	return e.WrittenText(s.Source, e.Read(s).Assigned(s.Index)), true
}

func isAbstract(e *link.Evaluator, model graph.Symbol) bool {
	text, _ := option(e, model, "abstract")
	return text == "True"
}
