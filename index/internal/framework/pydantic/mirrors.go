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

// reflection is a field of a schema, with what a row has for it.
type reflection struct {
	member
	attribute string
	held      link.Meaning
	fails     bool
	leadsOn   bool // it may hold other rows
}

func (m *mirror) link(p pair, isNested bool) {
	// Handlers mostly return the same few schemas.
	type pairing struct{ schema, row graph.Symbol }
	for _, r := range link.Shared(m.FileLinker, pairing{p.schema.Symbol, p.row.Symbol}, func() []reflection { return reflect(m.Evaluator, p) }) {
		r.fails = r.fails && !isAssigned(m.Source.Facts, r.attribute)
		// A warning is given where a schema is used itself, and not again for each that holds it.
		if r.held.Decl.Exists() || r.fails || !isNested {
			m.UseWord(p.row, link.Word{Name: r.attribute, Site: m.site, Via: r.Symbol}, graph.Reads, r.fails)
		}
		if r.leadsOn && len(m.pairs) < mostSchemas {
			m.add(m.Member(p.schema, r.Name()).Value, r.held.Value)
		}
	}
}

func reflect(e *link.Evaluator, p pair) (all []reflection) {
	schema, row := &link.Value{Kind: link.Instance, Symbol: p.schema.Symbol}, &link.Value{Kind: link.Instance, Symbol: p.row.Symbol}
	for _, field := range fieldsOf(e, schema) {
		r := reflection{member: field, attribute: field.Name(), held: e.Member(row, field.Name())}
		if field.alias != "" && !r.held.Decl.Exists() {
			r.attribute, r.held = field.alias, e.Member(row, field.alias)
		}
		r.fails = !r.held.Decl.Exists() && needs(e, schema, field)
		r.leadsOn = r.held.Value != nil && !r.held.Value.Is(link.Foreign) || e.Element(r.held.Value) != nil
		all = append(all, r)
	}
	return all
}

// needs reports whether a schema refuses a row whose class lacks the attribute for a field.
func needs(e *link.Evaluator, schema *link.Value, field member) bool {
	// In Pydantic 1, what may be None may also be left out.
	return !field.hasDefault && (!field.nullable || e.Member(schema, "model_config").Decl.Exists()) && !reshapes(e, schema)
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
