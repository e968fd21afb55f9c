package djangoorm

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
)

// A manager or queryset is "rows": an instance of Django's class or of the workspace's
// subclass. Its first type argument is a row, whose text lists the names that were
// annotated. Within such a subclass the model is not known, and the argument is
// the receiver instead, which a call replaces with its own.
const (
	querySet      = "django.db.models.QuerySet"
	dictionarySet = "django.db.models.ValuesQuerySet"
	tupleSet      = "django.db.models.ValuesListQuerySet"
)

// options is the class of Model._meta. Its argument is a row.
const options = "django.db.models.options.Options"

var (
	rowsClasses = lang.Words(`QuerySet ValuesQuerySet ValuesListQuerySet Manager BaseManager RelatedManager ManyRelatedManager`)

	refiners = lang.Words(`all filter exclude order_by reverse distinct union intersection difference select_related prefetch_related
		extra defer only using select_for_update none complex_filter get_queryset _clone _chain`)
	// These have an asynchronous form too.
	singles = lang.Words("get first last earliest latest create")
	pairs   = lang.Words("get_or_create update_or_create")
	plurals = lang.Words("bulk_create iterator")
	actions = lang.Words("aggregate count exists contains update bulk_update delete in_bulk explain")

	otherRowsMembers = lang.Words(`annotate alias values values_list dates datetimes raw model query db ordered as_manager from_queryset
		db_manager name use_in_migrations auto_created contribute_to_class deconstruct check resolve_expression
		add aadd remove aremove clear aclear set aset through instance`)
)

// synchronous returns the method that a name is the asynchronous form of, or else the name.
func synchronous(name string) string {
	if rest, ok := strings.CutPrefix(name, "a"); ok && (singles[rest] || pairs[rest] || plurals[rest] || actions[rest]) {
		return rest
	}
	return name
}

func isRowsMember(name string) bool {
	name = synchronous(name)
	return refiners[name] || singles[name] || pairs[name] || plurals[name] || actions[name] || otherRowsMembers[name] || strings.HasPrefix(name, "_")
}

func isRowsClass(library, name string) bool {
	return (strings.HasPrefix(library, "django") || extensions[library]) &&
		(rowsClasses[name] || strings.HasSuffix(name, "QuerySet") || strings.HasSuffix(name, "UserManager") || name == "TreeManager")
}

func isRows(e *link.Evaluator, v *link.Value) bool {
	return v.Is(link.Foreign) && isRowsClass(v.Origin()) || v.Is(link.Instance) && e.Inherits(v, isRowsClass)
}

func isManager(e *link.Evaluator, v *link.Value) bool {
	return e.Inherits(v, func(_, name string) bool { return strings.HasSuffix(name, "Manager") })
}

func plainRows(row *link.Value) *link.Value { return link.ForeignOf(querySet, row) }

// rowsLike returns rows of the same class as others.
func rowsLike(rows, row *link.Value) *link.Value {
	return link.New(link.Value{Kind: rows.Kind, Symbol: rows.Symbol, Text: rows.Text, Args: []*link.Value{row}})
}

// relatedRows returns the manager at the end of a relation, which extends the model's default one.
func relatedRows(e *link.Evaluator, row *link.Value) *link.Value {
	if manager := firstOf(e.Member(link.ClassOf(row), "objects").Value); isRows(e, manager) {
		return rowsLike(manager, row).With(link.Loose)
	}
	return plainRows(row)
}

// carried returns what rows that are made from others take as their argument.
func carried(rows *link.Value) *link.Value {
	if rows.Arg(0) == nil && rows.Is(link.Instance) {
		return rows
	}
	return rows.Arg(0)
}

// modelOf returns a row of each model that rows may be of.
func modelOf(e *link.Evaluator, rows *link.Value) *link.Value {
	switch row := rows.Arg(0); {
	case row.Is(link.Tuple): // annotated while the model was not known
		return annotated(modelOf(e, plainRows(row.Arg(0))), row.Text)
	case isRows(e, row):
		return modelOf(e, row)
	case isBuiltinUser(row), row.Is(link.Instance) && isModel(e, row):
		return row
	case rows.Is(link.Instance):
		return served(e, rows)
	}
	return nil
}

// served returns a row of each model whose managers are of a class, or give its querysets.
func served(e *link.Evaluator, class *link.Value) *link.Value {
	extends := func(v *link.Value) bool {
		return slices.ContainsFunc(e.Lineage(v), func(base *link.Value) bool { return base.Is(link.Class) && base.Symbol == class.Symbol })
	}
	var rows []*link.Value
	for _, tagged := range e.Tagged(python.ManagersTag) {
		model := tagged.Symbol.Parent()
		if !isModel(e, rowOfClass(model)) {
			continue
		}
		for manager := range valueOf(e, tagged.Symbol).Alternatives {
			if extends(manager) || extends(ownQuerySet(e, manager)) {
				rows = append(rows, rowOfClass(model))
			}
		}
	}
	return link.UnionOf(rows...)
}

// ownQuerySet returns what a manager's get_queryset gives, if the workspace overrides it.
func ownQuerySet(e *link.Evaluator, manager *link.Value) *link.Value {
	if method := e.Member(manager, "get_queryset").Value; method.Is(link.Function) {
		if rows := firstOf(e.Result(method)); isRows(e, rows) {
			return rows
		}
	}
	return nil
}

// querySetOf returns the queryset that a method of rows works on.
func querySetOf(e *link.Evaluator, rows *link.Value) *link.Value {
	if !isManager(e, rows) {
		return rows
	}
	own := ownQuerySet(e, rows)
	switch {
	case own == nil && e.Inherits(rows, func(_, name string) bool { return strings.HasSuffix(name, "QuerySet") }):
		return rows // it was made by from_queryset
	case own == nil:
		return plainRows(carried(rows))
	}
	row := carried(rows)
	for step := own.Arg(0); step != nil; step = step.Arg(0) {
		if step.Is(link.Tuple) || step.Is(link.Instance) {
			row = annotated(row, step.Text)
		}
	}
	return rowsLike(own, row)
}

// annotated returns a row, or what stands for one, with more names.
func annotated(row *link.Value, names string) *link.Value {
	if names == "" {
		return row
	}
	return row.Map(func(row *link.Value) *link.Value {
		switch {
		case isBuiltinUser(row):
			return row
		case row.Is(link.Tuple), row.Is(link.Instance) && !row.Has(link.Self) && len(row.Args) == 0:
			more := *row
			for name := range strings.FieldsSeq(names) {
				if !isAnnotated(&more, name) {
					more.Text += " " + name
				}
			}
			return link.New(more)
		}
		return link.New(link.Value{Kind: link.Tuple, Text: names, Args: []*link.Value{row}})
	})
}

func isAnnotated(row *link.Value, name string) bool {
	return row.Text != "" && slices.Contains(strings.Fields(row.Text), name)
}

// addedNames returns those that a call annotates rows with.
func addedNames(c link.Call) (names string) {
	f := c.Source.Facts
	for _, id := range c.Args() {
		if f.Exprs[id].Kind == facts.Keyword {
			names += " " + f.Name(f.NameOf(facts.ExprID(id)))
		}
	}
	return names
}

// itemOf returns one of rows. That of a queryset which several models share is not known.
func itemOf(e *link.Evaluator, rows *link.Value) *link.Value {
	switch rows.Text {
	case dictionarySet:
		return link.MappingOf(nil, nil)
	case tupleSet:
		return nil
	}
	if row := modelOf(e, rows); !row.Is(link.Union) {
		return row
	}
	return nil
}

func element(e *link.Evaluator, v *link.Value) *link.Value {
	if isRows(e, v) {
		return itemOf(e, v)
	}
	return nil
}

func index(e *link.Evaluator, v *link.Value, _ string) *link.Value { return element(e, v) }

// combine gives the rows of either queryset, which have the class and annotations of the first.
func combine(e *link.Evaluator, left *link.Value) *link.Value {
	if isRows(e, left) {
		return left
	}
	return nil
}

func member(e *link.Evaluator, receiver *link.Value, name string) *link.Value {
	switch {
	case name == "model" && isRows(e, receiver):
		return link.ClassOf(itemOf(e, plainRows(carried(receiver))))
	case (name == "_default_manager" || name == "_base_manager") && isModel(e, receiver):
		return relatedRows(e, asRow(e, receiver))
	case name == "_meta" && isModel(e, receiver):
		return link.ForeignOf(options, asRow(e, receiver))
	case name == "user" && isRequest(receiver):
		return userModel(e)
	case !isBuiltinUser(receiver):
		return nil
	case name == "objects":
		return plainRows(builtinUser)
	case receiver.Is(link.Foreign) && !modelMembers[name] && !baseFields["AbstractUser"][name]:
		m, _ := reverseAccessor(e, receiver, name)
		return m.Value
	}
	return nil
}

func isRequest(v *link.Value) bool {
	library, name := v.Origin()
	return v.Is(link.Foreign) && (library == "django" && name == "HttpRequest" || library == "rest_framework" && name == "Request")
}

// annotatedType reads WithAnnotations[Model, ...] of django-stubs.
func annotatedType(e *link.Evaluator, form *link.Value, subscripts []*link.Value) (*link.Value, bool) {
	if library, name := form.Origin(); library == "django_stubs_ext" && name == "WithAnnotations" && len(subscripts) > 0 {
		row := e.AsType(subscripts[0])
		for _, names := range subscripts[1:] {
			for _, field := range e.Fields(names) {
				row = annotated(row, " "+field.Name())
			}
		}
		return row, true
	}
	return nil, false
}

// rowsAt returns the rows that an argument is, or those of the model that it is.
func rowsAt(e *link.Evaluator, v *link.Value) *link.Value {
	return v.Map(func(v *link.Value) *link.Value {
		if row := rowOfModel(e, v); row != nil {
			return querySetOf(e, relatedRows(e, row))
		} else if isRows(e, v) {
			return querySetOf(e, v)
		}
		return nil
	})
}

var shortcuts = lang.Words("get_object_or_404 aget_object_or_404 get_list_or_404 aget_list_or_404")

func isShortcut(callee *link.Value) bool {
	library, name := callee.Origin()
	return shortcuts[name] && (library == "django" || library == "rest_framework")
}

func call(c link.Call) *link.Value {
	e := c.Evaluator
	receiver, method := c.Method()
	switch {
	case c.Callee.Is(link.Tuple): // a manager and the queryset whose methods it was given
		return link.UnionOf(e.AsTypes(c.Callee.Args)...)
	case receiver == nil:
	case method == "as_manager" && receiver.Is(link.Class) && e.Inherits(receiver, isRowsClass):
		return e.AsType(receiver)
	case method == "from_queryset" && receiver.Is(link.Class) && isManager(e, receiver):
		return link.TupleOf(receiver, c.Value(0, "queryset_class"))
	case isRows(e, receiver):
		return callRows(c, receiver, synchronous(method))
	default:
		return callMirror(e, receiver, method)
	}
	switch name := nameOf(c.Callee); {
	case isShortcut(c.Callee):
		row := e.Element(rowsAt(e, c.Value(0, "klass")))
		if strings.Contains(c.Callee.Text, "get_list") {
			return link.Wrap(link.Collection, row)
		}
		return row
	case name == "from_queryset":
		if class := c.Value(0, "queryset_class"); class.Is(link.Class) {
			return class.With(link.Indirect)
		}
	case name == "get_user_model":
		if user := userModel(e); user != builtinUser {
			return link.ClassOf(user)
		}
		return &link.Value{Kind: link.External, Text: builtinUser.Text}
	case name == "get_model":
		// Only the registry that is imported has today's models. A migration is handed its own.
		reference := strings.TrimSuffix(c.Literal(0, "app_label")+"."+c.Literal(1, "model_name"), ".")
		if strings.Contains(reference, ".") && !link.IsMigration(c.Source) {
			return link.ClassOf(registered(e, c.Source, reference))
		}
	}
	return nil
}

func callRows(c link.Call, rows *link.Value, method string) *link.Value {
	e := c.Evaluator
	switch {
	case method == "db_manager":
		return rows
	case method == "get_queryset": // Django's own, which is reached past any override
		if isManager(e, rows) && !e.Inherits(rows, func(_, name string) bool { return strings.HasSuffix(name, "QuerySet") }) {
			return plainRows(carried(rows))
		}
		return rows
	}
	switch rows = querySetOf(e, rows); {
	case refiners[method]:
		return rows
	case method == "annotate", method == "alias":
		return rowsLike(rows, annotated(carried(rows), addedNames(c)))
	case method == "values":
		return link.ForeignOf(dictionarySet, annotated(carried(rows), addedNames(c)))
	case method == "values_list":
		return link.ForeignOf(tupleSet, carried(rows))
	case singles[method], method == "create_user", method == "create_superuser":
		return itemOf(e, rows)
	case pairs[method]:
		return link.TupleOf(itemOf(e, rows), e.Language().Boolean)
	case plurals[method], method == "raw":
		return link.Wrap(link.Collection, itemOf(e, rows))
	case method == "in_bulk":
		return link.MappingOf(nil, itemOf(e, rows))
	}
	return nil
}
