package pydantic

import (
	"slices"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

var (
	mappers    = lang.Words("sqlalchemy flask_sqlalchemy django tortoise peewee")
	operations = lang.Words("get post put patch delete api_route")
)

// isRow reports whether a class or instance is the model of a table.
func isRow(e *link.Evaluator, v *link.Value) bool {
	if e.Inherits(v, func(_, name string) bool { return name == "SQLModel" }) {
		return e.Read(v.Symbol).ClassKeyword(v.Symbol.Index, "table") != 0
	}
	return e.Inherits(v, func(library, _ string) bool { return mappers[library] })
}

// linkResponse links the rows that a handler returns to the schema of its response.
func linkResponse(l *link.FileLinker, handler graph.Symbol) {
	f, d := l.Source.Facts, handler.Decl()
	for _, id := range f.List(d.Decorators) {
		x, call := &f.Exprs[id], facts.ExprID(id)
		if x.Kind != facts.Call || f.Exprs[x.B].Kind != facts.Member || !operations[f.Name(f.NameOf(call))] {
			continue
		}
		schema := f.Argument(call, -1, "response_model")
		if class, _ := l.RouterClass(l.Eval(l.Source, f.Exprs[x.B].Operand())); schema == 0 && isFastAPIs(class) {
			schema = d.Type
		}
		for _, returned := range f.List(d.Returns) {
			mirrorAt(l, facts.ExprID(returned), l.Annotation(l.Source, schema))
		}
	}
}

func isFastAPIs(class string) bool {
	library, _ := link.ForeignOf(class).Origin()
	return library == "fastapi"
}

// mirrorAt links the rows in an expression to the schemas that are read from their attributes.
func mirrorAt(l *link.FileLinker, site facts.ExprID, schema *link.Value) {
	f := l.Source.Facts
	if schema == nil || site == 0 {
		return
	}
	for f.Exprs[site].Kind == facts.Await {
		site = f.Exprs[site].Operand()
	}
	if whole := soleInstance(schema); f.Exprs[site].Kind == facts.Dict && l.Inherits(whole, isModel) {
		for _, field := range fieldsOf(l.Evaluator, whole) {
			mirrorAt(l, f.Entry(site, field.Name()), l.Member(whole, field.Name()).Value)
		}
		return
	}
	m := mirror{FileLinker: l, site: site}
	m.read(schema, l.Eval(l.Source, site))
}

// mirror follows nested schemas along relationships, for one site.
type mirror struct {
	*link.FileLinker
	site  facts.ExprID
	depth int
	seen  [][2]graph.Symbol
}

func (m *mirror) read(schema, rows *link.Value) {
	if many := m.Element(schema.Map(collections)); many != nil {
		schema, rows = many, m.Element(rows)
	}
	if schema = soleInstance(schema); !m.Inherits(schema, isModel) {
		return
	}
	for row := range rows.Alternatives {
		pair := [2]graph.Symbol{schema.Symbol, row.Symbol}
		if row.Is(link.Instance) && pair[0] != pair[1] && isRow(m.Evaluator, row) && !slices.Contains(m.seen, pair) {
			m.seen = append(m.seen, pair)
			m.readRow(schema, row)
		}
	}
}

func collections(v *link.Value) *link.Value {
	if v.Is(link.Collection) {
		return v
	}
	return nil
}

func (m *mirror) readRow(schema, row *link.Value) {
	isNested := m.depth > 0
	m.depth++
	defer func() { m.depth-- }()
	strict := !reshapes(m.Evaluator, schema)
	// In Pydantic 1, what may be None may also be left out.
	isModern := m.Member(schema, "model_config").Decl.Exists()
	for _, field := range fieldsOf(m.Evaluator, schema) {
		w := link.Word{Name: field.Name(), Site: m.site, Via: field.Symbol}
		if field.alias != "" && !m.Member(row, w.Name).Decl.Exists() {
			w.Name = field.alias
		}
		fails := strict && !field.hasDefault && (isModern || !field.nullable)
		if !m.Member(row, w.Name).Decl.Exists() {
			// A warning is given where a schema is used itself, and not again for each that holds it.
			if fails = fails && !isAssigned(m.Source.Facts, w.Name); !fails && isNested {
				continue
			}
		}
		held := m.UseWord(row, w, graph.Reads, fails)
		m.read(m.Member(schema, field.Name()).Value, held.Value)
	}
}

// reshapes reports whether a schema has a validator that sees all of its input first.
func reshapes(e *link.Evaluator, schema *link.Value) bool {
	return slices.ContainsFunc(e.Lineage(schema), func(class *link.Value) bool {
		if !class.Is(link.Class) {
			return false
		}
		f := e.Read(class.Symbol)
		return slices.ContainsFunc(f.BindingsOf(class.Symbol.Index), func(b facts.Binding) bool {
			if f.Decls[b.Decl].Kind != facts.Method {
				return false
			}
			return makers[f.Name(b.Name)] || slices.ContainsFunc(f.List(f.Decls[b.Decl].Decorators), func(id int32) bool {
				name := f.Name(f.NameOf(facts.ExprID(id)))
				return f.Exprs[id].Kind == facts.Call && (name == "model_validator" && f.Literal(f.Argument(facts.ExprID(id), -1, "mode")) != "after" ||
					name == "root_validator" && f.Argument(facts.ExprID(id), -1, "pre") != 0)
			})
		})
	})
}

// isAssigned reports whether a file gives any object an attribute.
func isAssigned(f *facts.File, name string) bool {
	return slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		return x.Kind == facts.Member && x.Flags&facts.Stored != 0 && f.Name(facts.NameID(x.A)) == name
	})
}

// given returns the keys of a dictionary, or the fields of a schema, that a row is filled from.
func given(l *link.FileLinker, id facts.ExprID) (keys []Key) {
	schema := soleInstance(l.Eval(l.Source, id))
	if !l.Inherits(schema, isModel) {
		return Keys(l, id)
	}
	for _, field := range fieldsOf(l.Evaluator, schema) {
		keys = append(keys, Key{link.Word{Name: field.Name(), Site: id, Via: field.Symbol}, true})
	}
	return keys
}

// fill links the keys that a SQLModel's row is made from. It ignores those that it
// does not know, so one is proven to fail only if these are all, and leave a column without a value.
func fill(l *link.FileLinker, model *link.Value, keys []Key, all bool) {
	fields := fieldsOf(l.Evaluator, model)
	lacks := all && !reshapes(l.Evaluator, model) && slices.ContainsFunc(fields, func(field member) bool {
		return !field.hasDefault && !field.nullable && !field.refers && !isAssigned(l.Source.Facts, field.Name()) &&
			!slices.ContainsFunc(keys, func(key Key) bool { return key.Name == field.Name() || key.Name == field.alias })
	})
	for _, key := range keys {
		if !slices.ContainsFunc(fields, func(field member) bool { return field.alias == key.Name && field.Name() != key.Name }) {
			l.UseWord(model, key.Word, graph.Writes, lacks)
		}
	}
}

// isWhole reports whether Keys knows all the keys of an argument.
func isWhole(l *link.FileLinker, id facts.ExprID) bool {
	f := l.Source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Keyword:
		return true
	case facts.Pair:
		return f.Exprs[x.A].Kind == facts.String
	case facts.SpreadKeywords:
		return isWhole(l, x.Operand())
	case facts.Dict:
		return areWhole(l, f.Parts(x))
	case facts.Call:
		return f.Exprs[x.B].Kind == facts.Member && len(Keys(l, id)) > 0
	}
	return id == 0
}

func areWhole(l *link.FileLinker, parts []int32) bool {
	return !slices.ContainsFunc(parts, func(id int32) bool { return !isWhole(l, facts.ExprID(id)) })
}
