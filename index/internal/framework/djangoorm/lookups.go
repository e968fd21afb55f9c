package djangoorm

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// query links names to the fields of a model, or of each that shares a queryset.
type query struct {
	*link.FileLinker
	model *link.Value
	kind  graph.EdgeKind
	// fails is set where Django is sure to refuse a name that it does not know.
	fails bool
}

func reading(l *link.FileLinker, model *link.Value) query { return query{l, model, graph.Reads, true} }

func (q query) writing() query {
	q.kind = graph.Writes
	return q
}

func (q query) unless(lenient bool) query {
	q.fails = q.fails && !lenient
	return q
}

// relationLookups may follow a relation in place of one of its fields.
var relationLookups = lang.Words("exact in gt gte lt lte isnull")

// path links "author__name__icontains", with any prefix of an order or a search.
func (q query) path(t text) {
	rest := strings.TrimLeft(t.value, "-^=@$")
	if rest == "" || strings.ContainsAny(rest, "?. ") {
		return
	}
	first, _, _ := strings.Cut(rest, "__")
	// A shared queryset may have methods that suit only one of its models.
	q = q.unless(q.model.Is(link.Union) && slices.ContainsFunc(q.model.Args, func(model *link.Value) bool {
		_, found := queried(q.Evaluator, model, first)
		return found
	}))
	for model := range q.model.Alternatives {
		if isAnnotated(model, rest) {
			continue
		}
		offset := len(t.value) - len(rest)
		for name := range strings.SplitSeq(rest, "__") {
			if model == nil || name == "" || name != first && relationLookups[name] {
				break
			}
			if name != first {
				q.UseModel(model.Symbol, t.site, graph.Reads, 0)
			}
			model = q.UseQueried(model, t.word(offset, name), q.kind, q.fails).Value
			offset += len(name) + len("__")
		}
	}
}

// attributes links a path of attributes, such as "author.name" or "book_set__tags".
func (q query) attributes(t text, separator string) {
	for model := range q.model.Alternatives {
		offset := 0
		for name := range strings.SplitSeq(t.value, separator) {
			if name == "" || !model.Is(link.Instance) || !isModel(q.Evaluator, model) {
				break
			}
			model = firstOf(q.attribute(model, t.word(offset, name)))
			if isRows(q.Evaluator, model) {
				model = modelOf(q.Evaluator, model)
			}
			offset += len(name) + len(separator)
		}
	}
}

// attribute links a name that a property would do for as well as a field, and returns its value.
func (q query) attribute(model *link.Value, w link.Word) *link.Value {
	if s := q.Member(model, w.Name).Decl; s.Exists() && s.Decl().Kind == facts.Field && !isDeclared(s) {
		return q.UseQueried(model, w, q.kind, q.fails).Value // only rows that ran some method have it
	}
	return q.UseWord(model, w, q.kind, q.fails).Value
}

// each calls link with each string that an expression is or lists.
func (q query) each(id facts.ExprID, link func(query, text)) {
	parts, sure := partsOf(q.FileLinker, id)
	for _, part := range parts {
		if key, _, ok := keyOf(q.FileLinker, part); ok {
			link(q.unless(!sure), key)
		}
		for _, t := range textsOf(q.FileLinker, part) {
			link(q.unless(!sure), t)
		}
	}
}

// keywords calls link with each keyword of a call, and each key of a dictionary that is spread there.
func (q query) keywords(call facts.ExprID, link func(q query, key text, value facts.ExprID)) {
	f := q.Source.Facts
	for _, arg := range f.Parts(&f.Exprs[call]) {
		if kind := f.Exprs[arg].Kind; kind == facts.Keyword || kind == facts.SpreadKeywords {
			q.entries(facts.ExprID(arg), link)
		}
	}
}

// entries calls link with a keyword, or with each key of a dictionary.
func (q query) entries(id facts.ExprID, link func(q query, key text, value facts.ExprID)) {
	if q.Source.Facts.Exprs[id].Kind == facts.Keyword {
		key, value, _ := keyOf(q.FileLinker, id)
		link(q, key, value)
		return
	}
	parts, sure := partsOf(q.FileLinker, id)
	for _, part := range parts {
		if key, value, ok := keyOf(q.FileLinker, part); ok {
			link(q.unless(!sure), key, value)
		}
	}
}

// positional calls link with the arguments of a call that have no keyword, from a position on.
func (q query) positional(call facts.ExprID, from int, link func(query, facts.ExprID)) {
	f := q.Source.Facts
	for i, arg := range f.Parts(&f.Exprs[call]) {
		if kind := f.Exprs[arg].Kind; i >= from && kind != facts.Keyword && kind != facts.SpreadKeywords {
			link(q, facts.ExprID(arg))
		}
	}
}

// condition links name__icontains=value.
func (q query) condition(key text, value facts.ExprID) {
	q.path(key)
	q.value(value)
}

// assignment links name=value where a row is made, whose properties can be set too.
func (q query) assignment(key text, value facts.ExprID) {
	if s := q.Member(q.model, key.value).Decl; s.Exists() && s.Decl().Kind == facts.Method {
		q.Edge(s, key.site, graph.Writes, 0)
	} else {
		q.writing().path(key)
	}
	q.value(value)
}

// field links an expression in which a string names a field.
func (q query) field(id facts.ExprID) { q.expression(id, true) }

// value links an expression in which a string is just that.
func (q query) value(id facts.ExprID) { q.expression(id, false) }

func (q query) expression(id facts.ExprID, stringsName bool) {
	f := q.Source.Facts
	if kind := f.Exprs[id].Kind; id == 0 || !stringsName && (kind == facts.Member || kind == facts.String) {
		return
	}
	parts, sure := partsOf(q.FileLinker, id)
	q, q.kind = q.unless(!sure), graph.Reads
	for _, part := range parts {
		if f.Exprs[part].Kind == facts.Call && part <= id {
			q.function(part)
		} else if stringsName {
			for _, t := range textsOf(q.FileLinker, part) {
				q.path(t)
			}
		}
	}
}

var (
	// literals take no fields, and variadic functions take one in each position. The others take one first.
	literals = lang.Words("Value RawSQL SearchQuery OuterRef KeyTransform KeyTextTransform Lexeme RowRange ValueRange")
	variadic = lang.Words(`Coalesce Concat Greatest Least NullIf Func SearchVector Replace StrIndex Mod Power Log ATan2 Case
		JSONArray Corr CovarPop Index UniqueConstraint`)
	fieldKeywords = lang.Words("then default expression order_by ordering partition_by fields include")
)

// functionName returns that of the expression which a call makes, or "".
func (q query) functionName(call facts.ExprID) string {
	callee := q.Eval(q.Source, q.Source.Facts.Exprs[call].Operand())
	if callee.Is(link.External) && (strings.HasPrefix(callee.Text, "django.db.models.") || strings.HasPrefix(callee.Text, "django.contrib.postgres.")) {
		return nameOf(callee)
	}
	return ""
}

// function links the arguments of Q, F, an aggregate and the like, or the outer references of a subquery.
func (q query) function(call facts.ExprID) {
	f := q.Source.Facts
	switch name := q.functionName(call); {
	case name == "":
		if method := f.Name(f.NameOf(call)); method == "asc" || method == "desc" {
			q.value(f.Exprs[f.Exprs[call].B].Operand())
		} else if isRows(q.Evaluator, firstOf(q.Eval(q.Source, call))) {
			q.subquery(call)
		}
	case literals[name], strings.HasSuffix(name, "Field"):
	case name == "Exists", strings.HasSuffix(name, "Subquery"):
		q.subquery(f.Argument(call, 0, "queryset"))
	case name == "Q", name == "When":
		q.positional(call, 0, query.value)
		q.keywords(call, func(q query, key text, value facts.ExprID) {
			if name == "When" && key.value == "then" {
				q.field(value)
			} else if name == "When" && key.value == "condition" {
				q.value(value)
			} else if !strings.HasPrefix(key.value, "_") {
				q.condition(key, value)
			}
		})
	default:
		for i, arg := range f.Parts(&f.Exprs[call]) {
			if x := &f.Exprs[arg]; x.Kind == facts.Keyword {
				keyword := f.Name(facts.NameID(x.A))
				q.expression(x.Operand(), name == "JSONObject" || fieldKeywords[keyword] && (keyword != "default" || name == "Case"))
			} else {
				q.expression(facts.ExprID(arg), i == 0 || variadic[name])
			}
		}
	}
}

// subquery links the uses of OuterRef in a queryset that stands within this one.
func (q query) subquery(id facts.ExprID) {
	f := q.Source.Facts
	// Those who build a queryset step by step pass through the same definitions many times.
	chain := gatherer{FileLinker: q.FileLinker}
	chain.gather(id)
	for i := 0; i < len(chain.parts); i++ {
		if call := &f.Exprs[chain.parts[i]]; call.Kind == facts.Call && f.Exprs[call.B].Kind == facts.Member {
			q.outerReferences(chain.parts[i])
			chain.gather(f.Exprs[call.B].Operand())
		}
	}
}

// outerReferences leaves out the subqueries among the arguments of a call, which refer to its own rows.
func (q query) outerReferences(call facts.ExprID) {
	f := q.Source.Facts
	for _, arg := range f.Parts(&f.Exprs[call]) {
		id := facts.ExprID(arg)
		if f.Exprs[id].Kind == facts.Keyword {
			id = f.Exprs[id].Operand()
		}
		parts, _ := partsOf(q.FileLinker, id)
		for _, part := range parts {
			if f.Exprs[part].Kind != facts.Call || part >= call {
				continue
			}
			switch name := q.functionName(part); {
			case name == "OuterRef":
				q.each(f.Argument(part, 0, "name"), query.path)
			case name != "" && name != "Exists" && !strings.HasSuffix(name, "Subquery"):
				q.outerReferences(part)
			}
		}
	}
}
