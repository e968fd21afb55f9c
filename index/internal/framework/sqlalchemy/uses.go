package sqlalchemy

import (
	"slices"

	"github.com/faultline/faultline/index/internal/framework/pydantic"
	"github.com/faultline/faultline/index/internal/framework/sql"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

func linkCall(l *link.FileLinker, c link.Call) {
	linkCriteria(l, c)
	switch receiver, name := c.Method(); {
	case c.Callee.Is(link.Class) && isMapped(l.Evaluator, c.Callee):
		linkConstructor(l, c)
	case isRows(receiver):
		linkRows(l, c, receiver, name)
	case isTable(receiver) && verbs[name]:
		useRows(l, c, receiver, name)
	case name == "":
		linkFunction(l, c, nameOf(c.Callee))
	case c.Callee == nil || nameOf(receiver) != "":
		linkSession(l, c, name)
	case name == "model_validate" || name == "from_orm":
		useRows(l, c, l.AsType(receiver), "insert")
	}
}

func linkFunction(l *link.FileLinker, c link.Call, name string) {
	switch name {
	case "select", "insert", "update", "delete":
		useRows(l, c, link.UnionOf(modelAt(c, 0), c.Value(0, "")), name)
	case "get_or_404":
		useRows(l, c, modelAt(c, 0), "select")
	case "Table":
		linkTable(l, c)
	case "ForeignKey":
		linkForeignKey(l, c.Arg(0, "column"))
	case "Field":
		linkForeignKey(l, c.Arg(-1, "foreign_key"))
	case "relationship", "Relationship":
		linkRelationship(l, c)
	case "association_proxy", "synonym":
		useOwn(l, c.Arg(0, ""), true)
	case "validates": // one of a name that is not there never runs
		for _, arg := range c.Args() {
			useOwn(l, facts.ExprID(arg), false)
		}
	}
}

// useOwn links a string to an attribute of the model that it is written in.
func useOwn(l *link.FileLinker, site facts.ExprID, fails bool) {
	f := l.Source.Facts
	if class := l.Source.Symbol(f.Decls[f.Owner(site)].Parent); f.Exprs[site].Kind == facts.String && class.Decl().Kind == facts.Class {
		l.UseMember(l.Declared(class), site, graph.References, fails && canHaveTable(l.Evaluator, l.Declared(class)))
	}
}

func linkSession(l *link.FileLinker, c link.Call, name string) {
	switch name {
	case "query", "get", "get_one":
		useRows(l, c, modelAt(c, 0), "select")
	case "delete":
		useRows(l, c, c.Value(0, "instance"), name)
	case "bulk_insert_mappings":
		useRows(l, c, modelAt(c, 0), "insert")
	case "bulk_update_mappings":
		useRows(l, c, modelAt(c, 0), "update")
	}
}

func linkConstructor(l *link.FileLinker, c link.Call) {
	model := c.Callee
	useRows(l, c, l.AsType(model), "insert")
	if l.Inherits(model, isSQLModel) {
		return // its keywords are Pydantic's
	}
	initialiser := l.Initialiser(model)
	var params []facts.Param
	if initialiser != nil {
		params = l.Params(initialiser.Symbol)
		if !slices.ContainsFunc(params, func(p facts.Param) bool { return p.Kind == facts.RestKeywords }) {
			return
		}
	}
	for _, key := range pydantic.Keywords(l, c) {
		if !slices.ContainsFunc(params, func(p facts.Param) bool { return initialiser.Symbol.Source.Facts.Name(p.Name) == key.Name }) {
			// The body of an initialiser is read only where it decides anything.
			_, found := queried(l.Evaluator, model, key.Name)
			l.UseQueried(model, key.Word, graph.Writes, key.Always && !found && (initialiser == nil || passesKeywordsOn(l, initialiser.Symbol)))
		}
	}
}

// passesKeywordsOn reports whether an initialiser does nothing with its other keywords but give them to its base.
func passesKeywordsOn(l *link.FileLinker, initialiser graph.Symbol) bool {
	f, params := l.Read(initialiser), initialiser.Params()
	mentions, passes := 0, false
	for id, end := f.ExprsUnder(initialiser.Decl().Stmt); id < end; id++ {
		switch x := &f.Exprs[id]; {
		case x.Kind == facts.Name && f.NameOf(id) == params[len(params)-1].Name:
			mentions++
		case x.Kind == facts.Call && f.Name(f.NameOf(id)) == "__init__":
			passes = passes || slices.ContainsFunc(f.Parts(x), func(arg int32) bool { return f.Exprs[arg].Kind == facts.SpreadKeywords })
		}
	}
	return passes && mentions == 1
}

func linkRows(l *link.FileLinker, c link.Call, selected *link.Value, name string) {
	entity := selected.Arg(1)
	if !entity.Is(link.Instance) && !isTable(entity) {
		return
	}
	switch name {
	case "filter_by":
		for _, key := range pydantic.Keywords(l, c) {
			useAttribute(l, entity, key, graph.Reads)
		}
		useRows(l, c, entity, "select")
	case "values":
		for _, key := range append(pydantic.Keywords(l, c), pydantic.Keys(l, c.Arg(0, ""))...) {
			useValue(l, selected, key)
		}
	case "update", "delete":
		for _, key := range pydantic.Keys(l, c.Arg(0, "values")) {
			useValue(l, selected, key)
		}
		useRows(l, c, entity, name)
	case "on_conflict_do_update", "on_conflict_do_nothing":
		linkUpsert(l, c, asTable(l, entity))
	case "filter", "where", "order_by", "group_by", "having":
		// After a join, a bare name may be of either table.
		if row := selected.Arg(0); row == nil || row.Symbol == entity.Symbol {
			linkTexts(l, c, entity)
		}
	}
}

func asTable(l *link.FileLinker, entity *link.Value) *link.Value {
	if isTable(entity) {
		return entity
	}
	return link.ForeignOf(coreTable, label(tableOf(l.Evaluator, entity).name))
}

func useAttribute(l *link.FileLinker, entity *link.Value, key pydantic.Key, kind graph.EdgeKind) {
	if !isTable(entity) {
		l.UseQueried(entity, key.Word, kind, key.Always)
	} else if key.Always {
		useKey(l, entity, key.Word, kind)
	}
}

// useValue links a key of INSERT or UPDATE. An INSERT also takes the name of a column.
func useValue(l *link.FileLinker, selected *link.Value, key pydantic.Key) {
	entity := selected.Arg(1)
	if selected.Text == insertion && !isTable(entity) && !l.Member(entity, key.Name).Decl.Exists() &&
		slices.ContainsFunc(columnsOf(l.Evaluator, entity, nil), func(c column) bool { return c.name == key.Name }) {
		entity = asTable(l, entity)
	}
	useAttribute(l, entity, key, graph.Writes)
}

func linkUpsert(l *link.FileLinker, c link.Call, t *link.Value) {
	for _, element := range l.Source.Facts.Items(c.Arg(-1, "index_elements")) {
		if l.Source.Facts.Exprs[element].Kind == facts.String {
			useKey(l, t, l.WordAt(element), graph.Reads)
		}
	}
	for _, key := range pydantic.Keys(l, c.Arg(-1, "set_")) {
		useAttribute(l, t, key, graph.Writes)
	}
}

// linkTexts links the SQL among the arguments of a clause: text("a > 1"), desc("a") or "a".
func linkTexts(l *link.FileLinker, c link.Call, entity *link.Value) {
	f := l.Source.Facts
	for _, arg := range c.Args() {
		site := facts.ExprID(arg)
		for f.Exprs[site].Kind == facts.Call {
			if name := nameOf(l.Eval(l.Source, f.Exprs[site].Operand())); name != "text" && name != "desc" && name != "asc" {
				break
			}
			site = f.Argument(site, 0, "")
		}
		if kind := f.Exprs[site].Kind; kind != facts.String && kind != facts.Template {
			continue
		}
		for _, w := range sql.Words(l, site) {
			if w.Qualifier != "" {
				l.UseColumn(w.Qualifier, w.Word, graph.Reads)
			} else if !isLabel(f, w.Name) {
				useKey(l, asTable(l, entity), w.Word, graph.Reads)
			}
		}
	}
}

// isLabel reports whether a file gives a name to an output of any query.
func isLabel(f *facts.File, name string) bool {
	for id := range facts.ExprID(len(f.Exprs)) {
		if f.Exprs[id].Kind == facts.Call && f.Name(f.NameOf(id)) == "label" && f.Literal(f.Argument(id, 0, "name")) == name {
			return true
		}
	}
	return false
}

// linkCriteria links the keywords of Model.relationship.any and has.
func linkCriteria(l *link.FileLinker, c link.Call) {
	f := l.Source.Facts
	method := &f.Exprs[f.Exprs[c.Site].B]
	if name := f.Name(f.NameOf(c.Site)); method.Kind != facts.Member || name != "any" && name != "has" {
		return
	}
	if related := &f.Exprs[method.B]; related.Kind == facts.Member && l.Eval(l.Source, related.Operand()).Is(link.Class) {
		target := l.Eval(l.Source, method.Operand())
		for model := range link.UnionOf(target, l.Element(target)).Alternatives {
			if model.Is(link.Instance) && isMapped(l.Evaluator, model) {
				l.UseKeywords(c, model, graph.Reads, true)
			}
		}
	}
}

// useRows says what a call does to the rows of a model or a Table, by the verb of its SQL.
func useRows(l *link.FileLinker, c link.Call, entities *link.Value, verb string) {
	kind, flags := graph.Writes, graph.EdgeFlags(0)
	switch verb {
	case "select":
		kind = graph.Reads
	case "insert":
		flags = graph.Creates
	}
	for entity := range entities.Alternatives {
		if isTable(entity) {
			l.UseTable(link.Word{Name: entity.Arg(0).Text, Site: c.Site}, kind, flags|graph.Implicit)
		} else if entity.Is(link.Instance) && isMapped(l.Evaluator, entity) && (!l.Inherits(entity, isSQLModel) || canHaveTable(l.Evaluator, entity)) {
			l.UseModel(entity.Symbol, c.Site, kind, flags)
		}
	}
}
