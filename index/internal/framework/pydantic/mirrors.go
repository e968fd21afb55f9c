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
		return e.ReadHeader(v.Symbol).ClassKeyword(v.Symbol.Index, "table") != 0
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
	m.add(schema, l.Eval(l.Source, site))
	for i, outermost := 0, len(m.pairs); i < len(m.pairs); i++ {
		m.link(m.pairs[i], i >= outermost)
	}
}

// mostSchemas bounds those that are followed from one site, nearest first.
const mostSchemas = 8

// mirror follows nested schemas along relationships, for one site.
type mirror struct {
	*link.FileLinker
	site  facts.ExprID
	pairs []pair
}

type pair struct{ schema, row *link.Value }

func (m *mirror) add(schema, rows *link.Value) {
	if many := m.Element(schema.Map(collections)); many != nil {
		schema, rows = many, m.Element(rows)
	}
	if schema = soleInstance(schema); !m.Inherits(schema, isModel) {
		return
	}
	for row := range rows.Alternatives {
		seen := slices.ContainsFunc(m.pairs, func(p pair) bool { return p.schema.Symbol == schema.Symbol && p.row.Symbol == row.Symbol })
		if row.Is(link.Instance) && row.Symbol != schema.Symbol && !seen && len(m.pairs) < mostSchemas && isRow(m.Evaluator, row) {
			m.pairs = append(m.pairs, pair{schema, row})
		}
	}
}

func collections(v *link.Value) *link.Value {
	if v.Is(link.Collection) {
		return v
	}
	return nil
}

func (m *mirror) link(p pair, isNested bool) {
	for _, field := range fieldsOf(m.Evaluator, p.schema) {
		w := link.Word{Name: field.Name(), Site: m.site, Via: field.Symbol}
		held := m.Member(p.row, w.Name)
		if field.alias != "" && !held.Decl.Exists() {
			w.Name, held = field.alias, m.Member(p.row, field.alias)
		}
		// A warning is given where a schema is used itself, and not again for each that holds it.
		if fails := !held.Decl.Exists() && m.needs(p.schema, field, w.Name); held.Decl.Exists() || fails || !isNested {
			m.UseWord(p.row, w, graph.Reads, fails)
		}
		if held.Value != nil && len(m.pairs) < mostSchemas {
			m.add(m.Member(p.schema, field.Name()).Value, held.Value)
		}
	}
}

// needs reports whether a schema refuses a row whose class lacks an attribute.
func (m *mirror) needs(schema *link.Value, field member, attribute string) bool {
	// In Pydantic 1, what may be None may also be left out.
	return !field.hasDefault && (!field.nullable || m.Member(schema, "model_config").Decl.Exists()) &&
		!reshapes(m.Evaluator, schema) && !isAssigned(m.Source.Facts, attribute)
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
