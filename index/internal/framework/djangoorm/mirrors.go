package djangoorm

import (
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// A mirror is a class that names a model and lists its fields.
type mirror uint8

const (
	none mirror = iota
	serializer
	form
	filterSet
	view
	admin
)

func mirrorOfBase(base *link.Value) mirror {
	switch library, name := base.Origin(); {
	case strings.HasPrefix(library, "rest_framework") && strings.HasSuffix(name, "ModelSerializer"):
		return serializer
	case library == "django" && name == "ModelForm", library == "django" && (name == "UserCreationForm" || name == "UserChangeForm"),
		library == "ninja" && name == "ModelSchema":
		return form
	case library == "django_filters" && name == "FilterSet":
		return filterSet
	case library == "rest_framework" && (strings.HasSuffix(name, "View") || strings.HasSuffix(name, "ViewSet")),
		library == "django" && strings.HasSuffix(name, "View"):
		return view
	case library == "django" && (strings.HasSuffix(name, "Admin") || strings.HasSuffix(name, "Inline")):
		return admin
	}
	return none
}

func mirrorOf(e *link.Evaluator, class *link.Value) mirror {
	for _, base := range e.Lineage(class) {
		if !base.Is(link.Foreign) {
			continue
		}
		if kind := mirrorOfBase(base); kind != none {
			return kind
		}
	}
	return none
}

// mirrored returns the rows that a mirror is about, or nil.
func mirrored(e *link.Evaluator, class *link.Value, kind mirror) *link.Value {
	switch kind {
	case view:
		if rows := firstOf(rowsAt(e, e.Member(class, "queryset").Value)); rows != nil {
			return rows
		}
	case admin:
		f := e.Read(class.Symbol)
		for _, id := range f.List(class.Symbol.Decl().Decorators) {
			if call := facts.ExprID(id); f.Exprs[id].Kind == facts.Call && f.Name(f.NameOf(call)) == "register" {
				return rowsAt(e, e.Eval(class.Symbol.Source, f.Argument(call, 0, "")))
			}
		}
	default:
		class = e.Member(class, "Meta").Value
	}
	return firstOf(rowsAt(e, e.Member(class, "model").Value))
}

// callMirror types the methods of a mirror that give rows.
func callMirror(e *link.Evaluator, receiver *link.Value, method string) *link.Value {
	if method != "get_queryset" && method != "get_object" && method != "save" || !receiver.Is(link.Instance) {
		return nil
	}
	kind := mirrorOf(e, receiver)
	if kind == none || (method == "save") != (kind == serializer || kind == form) {
		return nil
	}
	rows := mirrored(e, receiver, kind)
	if method == "get_queryset" {
		return rows
	}
	return e.Element(rows)
}

func linkMirrorSave(l *link.FileLinker, c link.Call, receiver *link.Value) {
	if row := callMirror(l.Evaluator, receiver, "save"); row != nil {
		q := reading(l, row)
		q.use(c.Site, graph.Writes, 0)
		// They are added to the data, which the serializer's own methods may do anything with.
		if mirrorOf(l.Evaluator, receiver) == serializer {
			q.unless(l.Member(receiver, "create").Decl.Exists()).keywords(c.Site, query.assignment)
		}
	}
}

var (
	viewLists  = lang.Words("ordering ordering_fields search_fields filterset_fields filter_fields lookup_field slug_field date_field fields")
	adminLists = lang.Words(`list_display list_display_links list_filter list_editable list_select_related search_fields ordering
		sortable_by date_hierarchy fields exclude readonly_fields raw_id_fields autocomplete_fields filter_horizontal
		filter_vertical radio_fields prepopulated_fields fk_name`)
	// In these a method or property will do.
	adminDisplays = lang.Words("list_display list_display_links sortable_by fields readonly_fields fieldsets add_fieldsets")
)

func linkMirror(l *link.FileLinker, class *link.Value) {
	kind := mirrorOf(l.Evaluator, class)
	if kind == none {
		return
	}
	rows := mirrored(l.Evaluator, class, kind)
	if rows == nil && kind == admin {
		rows = administered(l, class.Symbol)
	} else if rows == nil && kind == view {
		rows = ownQuerySet(l.Evaluator, l.AsType(class))
	}
	model := modelOf(l.Evaluator, rows)
	if !model.Is(link.Instance) {
		return
	}
	m := mirroring{reading(l, model), class, kind}
	l.PartOf(class.Symbol, model.Symbol)
	m.members(class.Symbol, m.linkMember)
	if meta := l.Source.Facts.Binding(class.Symbol.Index, "Meta"); meta != nil && meta.Decl != 0 {
		m.members(l.Source.Symbol(meta.Decl), m.linkOption)
	}
}

// administered returns the rows that an admin class is registered for by a call in its file.
func administered(l *link.FileLinker, class graph.Symbol) *link.Value {
	f := l.Source.Facts
	for id := range f.Exprs {
		call := facts.ExprID(id)
		if f.Exprs[id].Kind != facts.Call || f.Name(f.NameOf(call)) != "register" {
			continue
		}
		if l.Resolve(l.Source, f.Argument(call, 1, "admin_class")).Decl == class {
			return rowsAt(l.Evaluator, l.Eval(l.Source, f.Argument(call, 0, "")))
		}
	}
	return nil
}

type mirroring struct {
	query
	class *link.Value
	kind  mirror
}

// members links the fields of a class. The mirror depends on those that name columns.
func (m mirroring) members(class graph.Symbol, link func(name string, value facts.ExprID) (used bool)) {
	f := m.Source.Facts
	for _, b := range f.BindingsOf(class.Index) {
		if field := m.Source.Symbol(b.Decl); isDeclared(field) {
			m.Within(field, func() {
				if link(field.Name(), f.Defs[b.Def].Value) {
					m.PartOf(m.class.Symbol, field)
				}
			})
		}
	}
}

// declares reports whether the mirror has a member of its own for a name.
func (m mirroring) declares(name string) bool { return m.Member(m.class, name).Decl.Exists() }

// annotates reports whether a view or admin has a queryset of its own, which may have more names.
func (m mirroring) annotates(t text) bool {
	rows := ownQuerySet(m.Evaluator, m.AsType(m.class))
	model := modelOf(m.Evaluator, rows)
	return model != nil && isAnnotated(model, strings.TrimLeft(t.value, "-^=@$"))
}

func (m mirroring) linkMember(name string, value facts.ExprID) (used bool) {
	f := m.Source.Facts
	path := func(q query, t text) {
		switch {
		case t.value == "__all__", m.annotates(t):
		case m.kind != admin || !adminDisplays[name]:
			q.path(t)
		case m.declares(t.value), m.Member(m.Member(m.class, "form").Value, t.value).Decl.Exists():
		default:
			q.attributes(t, "__")
		}
	}
	switch {
	case m.kind == view && viewLists[name], m.kind == admin && adminLists[name]:
		m.unless(name == "exclude").each(value, path)
	case m.kind == admin && adminDisplays[name]:
		m.entries(value, func(q query, key text, fields facts.ExprID) {
			if key.value == "fields" {
				q.each(fields, path)
			}
		})
	case f.Exprs[value].Kind != facts.Call:
		return false
	case m.kind == serializer:
		m.linkDeclared(name, value)
	case m.kind == filterSet && f.Argument(value, -1, "method") == 0:
		m.each(f.Argument(value, -1, "field_name"), query.path)
	default:
		return false
	}
	return true
}

// linkDeclared links a field that a serializer declares to the attribute that it reads.
// The rows that it is given may be annotated, and one that is not required is left out.
func (m mirroring) linkDeclared(name string, call facts.ExprID) {
	f := m.Source.Facts
	made := m.Eval(m.Source, call)
	library, class := made.Origin()
	isField := library == "rest_framework" || m.Inherits(made, func(library, _ string) bool { return library == "rest_framework" })
	if !isField || class == "SerializerMethodField" || class == "HyperlinkedIdentityField" {
		return
	}
	q := m.unless(true)
	if source := f.Argument(call, -1, "source"); source == 0 {
		q.attributes(text{value: name, site: call, elsewhere: true}, ".")
	} else {
		q.each(source, func(q query, t text) { q.attributes(t, ".") })
	}
}

func (m mirroring) linkOption(name string, value facts.ExprID) (used bool) {
	f := m.Source.Facts
	listed := func(q query, t text) {
		switch {
		case t.value == "__all__", m.declares(t.value), m.hasSource(t.value):
		case m.kind == serializer:
			q.attributes(t, ".")
		default:
			q.path(t)
		}
	}
	switch name {
	case "fields":
		m.each(value, listed)
	case "exclude":
		// Only a serializer refuses to exclude what is not there.
		m.unless(m.kind != serializer).each(value, listed)
	case "read_only_fields", "extra_kwargs", "widgets", "labels", "help_texts", "error_messages", "field_classes":
		m.unless(true).each(value, listed)
	default:
		return false
	}
	if name == "exclude" || f.Literal(value) == "__all__" {
		m.dependOnAll(name, value)
	}
	return true
}

// hasSource reports whether a serializer's extra_kwargs take a field from another attribute.
func (m mirroring) hasSource(name string) bool {
	extra := m.Member(m.Member(m.class, "Meta").Value, "extra_kwargs").Decl
	if !extra.Exists() {
		return false
	}
	f := m.Read(extra)
	return f.Entry(f.Entry(f.Assigned(extra.Index), name), "source") != 0
}

// dependOnAll ties a mirror to each field of its model, but for those that it excludes.
func (m mirroring) dependOnAll(option string, value facts.ExprID) {
	excluded := map[string]bool{}
	if option == "exclude" {
		m.each(value, func(_ query, t text) { excluded[t.value] = true })
	}
	for _, field := range m.Fields(m.model) {
		if !excluded[field.Name()] && traitsOf(valueOf(m.Evaluator, field)) != nil {
			m.PartOf(m.class.Symbol, field)
		}
	}
}
