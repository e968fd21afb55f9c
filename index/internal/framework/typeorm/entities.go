package typeorm

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

var (
	entityDecorators = lang.Words("Entity ViewEntity ChildEntity")
	columnDecorators = lang.Words(`Column PrimaryColumn PrimaryGeneratedColumn CreateDateColumn UpdateDateColumn DeleteDateColumn
		VersionColumn ViewColumn ObjectIdColumn TreeLevelColumn`)
	relationDecorators = lang.Words("ManyToOne OneToOne OneToMany ManyToMany TreeParent TreeChildren")
	joinDecorators     = lang.Words("JoinColumn")
)

// maxEmbedding bounds classes that are embedded in one another.
const maxEmbedding = 4

func isEntity(e *link.Evaluator, v *link.Value) bool {
	return e.Inherits(v, func(library, name string) bool { return library == "typeorm" && entityDecorators[name] })
}

// rowOf returns the instance that v is, lists or promises, or nil.
func rowOf(e *link.Evaluator, v *link.Value) *link.Value {
	v = link.Awaited(v).Map(func(v *link.Value) *link.Value {
		if v.Is(link.Collection) || v.Is(link.Tuple) {
			return e.Element(v)
		}
		return v
	})
	if v.Is(link.Instance) {
		return v
	}
	return nil
}

// decorator is a call of one of TypeORM's. The zero decorator has no name and no arguments.
type decorator struct {
	link.Call
	name string
}

func decoratorOf(e *link.Evaluator, s graph.Symbol, names map[string]bool) decorator {
	f := e.ReadHeader(s)
	for _, id := range f.List(s.Decl().Decorators) {
		// A function of the workspace may stand for the one whose result it returns.
		if name := nameOf(e.Eval(s.Source, facts.ExprID(id))); names[name] && f.Exprs[id].Kind == facts.Call {
			return decorator{link.Call{Evaluator: e, Source: s.Source, Site: facts.ExprID(id)}, name}
		}
	}
	return decorator{}
}

// option returns the expression of one, in whichever argument has it, and where that stands.
func (d decorator) option(key string) (*graph.Source, facts.ExprID) {
	if d.name == "" {
		return nil, 0
	}
	for _, arg := range d.Args() {
		source, options := d.Written(d.Source, facts.ExprID(arg))
		if value := source.Facts.Entry(options, key); value != 0 {
			return source, value
		}
	}
	return nil, 0
}

// text returns an option, or a default if it is absent. It is empty if it is not known.
func (d decorator) text(key, byDefault string) string {
	if source, id := d.option(key); id != 0 {
		return textOf(d.Evaluator, source, id)
	}
	return byDefault
}

func (d decorator) says(key, literal string) bool {
	source, id := d.option(key)
	return id != 0 && source.Facts.Literal(id) == literal
}

// target returns an instance of the class that the first argument gives, as in () => User.
func (d decorator) target() *link.Value {
	if d.name == "" || !d.Value(0, "").Is(link.Lambda) && !d.Value(0, "").Is(link.Function) {
		return nil
	}
	return rowOf(d.Evaluator, d.AsType(d.Result(d.Value(0, ""))))
}

// inner returns the class of a relation or of an embedded field, or nil.
func inner(e *link.Evaluator, field graph.Symbol) *link.Value {
	if !field.Exists() {
		return nil
	}
	relation := decoratorOf(e, field, relationDecorators)
	if relation.name == "" {
		return decoratorOf(e, field, columnDecorators).target()
	}
	return cmp.Or(relation.target(), rowOf(e, e.Annotation(field.Source, field.Decl().Type)))
}

var (
	endOfCapitals = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	startOfWord   = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

// tableOf returns the name of an entity's table, or "" if it has none or that is not known.
func tableOf(e *link.Evaluator, entity *link.Value) string {
	for _, class := range e.Lineage(entity) {
		if !class.Is(link.Class) {
			continue
		}
		d := decoratorOf(e, class.Symbol, entityDecorators)
		if d.name == "ChildEntity" || d.name == "" && class.Symbol != entity.Symbol {
			continue
		}
		if d.name == "" {
			break
		}
		if source, first := e.Written(d.Source, d.Arg(0, "")); first != 0 && source.Facts.Exprs[first].Kind != facts.Dict && source.Facts.Exprs[first].Kind != facts.Object {
			return textOf(e, source, first)
		}
		return d.text("name", strings.ToLower(startOfWord.ReplaceAllString(endOfCapitals.ReplaceAllString(class.Symbol.Name(), "${1}_$2"), "${1}_$2")))
	}
	return ""
}

func capitalised(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// columnsOf returns those of a class, as TypeORM names them unless it is given another strategy.
func columnsOf(e *link.Evaluator, class *link.Value, depth int) (columns []graph.Store) {
	for _, field := range e.Fields(class) {
		if field.Decl().Decorators == 0 {
			continue
		}
		column := decoratorOf(e, field, columnDecorators)
		switch embedded := column.target(); {
		case embedded != nil && depth < maxEmbedding:
			for _, part := range columnsOf(e, embedded, depth+1) {
				if prefix := column.text("prefix", field.Name()); prefix != "" {
					part.Column = prefix + capitalised(strings.ToLower(part.Column))
				} else if !column.says("prefix", "false") && !column.says("prefix", "") {
					continue
				}
				columns = append(columns, part)
			}
		case column.name != "":
			primary := strings.HasPrefix(column.name, "Primary") || column.name == "ObjectIdColumn" || column.says("primary", "true")
			columns = append(columns, graph.Store{Column: column.text("name", field.Name()), Decl: field.Key(), Primary: primary})
		}
		columns = append(columns, joinColumns(e, field)...)
	}
	// A foreign key may be declared twice: as a relation, and as a plain column.
	for i, column := range columns {
		for _, other := range columns {
			if other.Column == column.Column && other.Refers != 0 {
				columns[i].Refers = other.Refers
			}
		}
	}
	return slices.DeleteFunc(columns, func(s graph.Store) bool { return s.Column == "" })
}

// joinColumns returns those that a relation keeps in its own table.
func joinColumns(e *link.Evaluator, field graph.Symbol) (columns []graph.Store) {
	relation, join := decoratorOf(e, field, relationDecorators), decoratorOf(e, field, joinDecorators)
	if relation.name != "ManyToOne" && relation.name != "TreeParent" && (relation.name != "OneToOne" || join.name == "") {
		return nil
	}
	column, referenced := graph.Store{Decl: field.Key()}, "id"
	if target := inner(e, field); target != nil {
		column.Refers, referenced = target.Symbol.Key(), primaryOf(e, target)
	}
	if join.name != "" {
		f := join.Source.Facts
		if list := &f.Exprs[join.Arg(0, "")]; list.Kind == facts.Tuple {
			for _, item := range f.Parts(list) {
				column.Column = textOf(e, join.Source, f.Entry(facts.ExprID(item), "name"))
				columns = append(columns, column)
			}
			return columns
		}
	}
	if referenced = join.text("referencedColumnName", referenced); referenced != "" {
		column.Column = field.Name() + capitalised(referenced)
	}
	column.Column = join.text("name", column.Column)
	return []graph.Store{column}
}

// primaryOf returns the name of the first attribute of an entity's key, or "".
func primaryOf(e *link.Evaluator, entity *link.Value) string {
	for _, field := range e.Fields(entity) {
		if d := decoratorOf(e, field, columnDecorators); strings.HasPrefix(d.name, "Primary") || d.says("primary", "true") {
			return field.Name()
		}
	}
	return ""
}

var constraintDecorators = lang.Words("Index Unique")

func linkDecl(l *link.FileLinker, s graph.Symbol) {
	if s.Decl().Kind != facts.Class || s.Decl().Decorators == 0 || !isEntity(l.Evaluator, l.Declared(s)) {
		return
	}
	entity := l.AsType(l.Declared(s))
	if table := tableOf(l.Evaluator, entity); table != "" {
		l.Store(graph.Store{Table: table, Decl: s.Key()})
		for _, column := range columnsOf(l.Evaluator, entity, 0) {
			column.Table = table
			l.Store(column)
		}
	}
	f := l.Source.Facts
	for _, id := range f.List(s.Decl().Decorators) {
		if f.Exprs[id].Kind != facts.Call || !constraintDecorators[nameOf(l.DecoratorHead(l.Source, facts.ExprID(id)))] {
			continue
		}
		for _, arg := range f.Parts(&f.Exprs[id]) {
			if f.Exprs[arg].Kind == facts.Tuple || f.Exprs[arg].Kind == facts.List {
				reader(l).names(entity, facts.ExprID(arg))
			}
		}
	}
}

// queried finds an attribute that a query can name. A field without a decorator is none of TypeORM's.
func queried(e *link.Evaluator, entity *link.Value, name string) (link.Meaning, bool) {
	if !isEntity(e, entity) {
		return link.Meaning{}, false
	}
	m := e.Member(entity, name)
	for _, class := range e.Lineage(entity) {
		if own := e.Own(class, name); own.Exists() && e.ReadHeader(own).Decls[own.Index].Decorators != 0 {
			return m, true
		}
	}
	return link.Meaning{}, false
}

// linkChoice links row[flag ? "this" : "that"].
func linkChoice(l *link.FileLinker, index *facts.Expr) {
	row := l.Eval(l.Source, index.Operand()).Map(func(v *link.Value) *link.Value { return v })
	if row.Is(link.Instance) && isEntity(l.Evaluator, row) {
		w := walker{l: l, access: graph.Reads, fails: true, plain: true}
		if index.Flags&facts.Stored != 0 {
			w.access = graph.Writes
		}
		w.names(row, facts.ExprID(index.A))
	}
}

// inverseSide types the parameter of the function that names the other end of a relation.
func inverseSide(c link.Call, argument int) *link.Value {
	if name := nameOf(c.Callee); argument == 1 && relationDecorators[name] {
		return decorator{c, name}.target()
	}
	return nil
}

// linkMember makes the use of a field a use of the entity that it is reached
// through, since a base's column belongs to many tables.
func linkMember(l *link.FileLinker, site facts.ExprID, receiver *link.Value, field graph.Symbol) {
	if field.Decl().Kind != facts.Field || !isEntity(l.Evaluator, receiver) {
		return
	}
	kind := graph.Reads
	if l.Source.Facts.Exprs[site].Flags&facts.Stored != 0 {
		kind = graph.Writes
	}
	l.UseModel(receiver.Symbol, site, kind, 0)
}
