package typeorm

import (
	"slices"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/lang/typescript"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// role is what an argument is to a query.
type role uint8

const (
	other      role = iota
	options         // where, order, select and relations
	conditions      // attributes with what they must be
	changes         // attributes with what they become
	values          // the same, where only the compiler refuses those that the entity lacks
	extras          // the same, where nothing does
	names           // of attributes
)

// operation is what one method of a repository does.
type operation struct {
	access graph.EdgeKind
	flags  graph.EdgeFlags
	roles  []role
}

var operations = func() map[string]operation {
	all := map[string]operation{}
	add := func(methods string, access graph.EdgeKind, flags graph.EdgeFlags, roles ...role) {
		for method := range lang.Words(methods) {
			all[method] = operation{access, flags, roles}
		}
	}
	add("find findOne findOneOrFail findAndCount count exists exist", graph.Reads, 0, options, options)
	add("findByIds findOneById", graph.Reads, 0, other, options)
	add("findBy findOneBy findOneByOrFail findAndCountBy countBy existsBy", graph.Reads, 0, conditions)
	add("sum average minimum maximum", graph.Reads, 0, names, conditions)
	add("preload", graph.Reads, 0, values)
	add("create insert", graph.Writes, graph.Creates, values)
	add("upsert", graph.Writes, graph.Creates, values, names)
	add("save", graph.Writes, 0, extras)
	add("merge", graph.Writes, 0, other, values, values)
	add("update", graph.Writes, 0, conditions, changes)
	add("updateAll", graph.Writes, 0, changes)
	add("delete softDelete restore", graph.Writes, 0, conditions)
	add("increment decrement", graph.Writes, 0, conditions, names)
	add("remove softRemove recover clear deleteAll", graph.Writes, 0)
	return all
}()

func linkCall(l *link.FileLinker, c link.Call) {
	if c.Callee.Is(link.Class) && isEntity(l.Evaluator, c.Callee) {
		l.UseModel(c.Callee.Symbol, c.Site, graph.Writes, graph.Creates)
	} else if record := typescript.WrittenFor(c); record.Is(link.Instance) && isEntity(l.Evaluator, record) {
		l.UseKeywords(c, record, graph.References, true)
	}
	if typescript.IsAssign(c.Callee) {
		linkAssigned(l, c)
	}
	_, method := c.Method()
	op, operates := operations[method]
	if !operates {
		return
	}
	q, ok := queryOf(c)
	if !ok || !q.entity.Is(link.Instance) || q.from != nil && q.from.Text == builder {
		return
	}
	if receiver, _ := c.Method(); receiver.Is(link.Instance) && receiver.Symbol == q.entity.Symbol {
		op.roles = nil // a record's own methods take only settings
	} else if method == "save" && q.isNewRow() {
		op.flags = graph.Creates
	}
	l.UseModel(q.entity.Symbol, c.Site, op.access, op.flags)
	for position, role := range op.roles {
		switch arg := q.arg(position); role {
		case options:
			reader(l).options(q.entity, arg)
		case conditions:
			reader(l).keys(q.entity, arg)
		case values, changes, extras:
			walker{l: l, access: graph.Writes, fails: role != extras, strict: role == values, plain: role != changes}.keys(q.entity, arg)
		case names:
			walker{l: l, access: op.access, fails: true}.names(q.entity, arg)
		}
	}
}

// isNewRow reports whether what is saved is no entity yet, and has no key.
func (q query) isNewRow() bool {
	source, row := q.Written(q.Source, q.arg(0))
	if kind := source.Facts.Exprs[row].Kind; kind == facts.Dict || kind == facts.Object {
		return source.Facts.Entry(row, primaryOf(q.Evaluator, q.entity)) == 0 && !slices.ContainsFunc(spreadsOf(source.Facts, row), func(id facts.ExprID) bool {
			return isEntity(q.Evaluator, rowOf(q.Evaluator, q.Eval(source, id)))
		})
	}
	given := rowOf(q.Evaluator, q.Eval(source, row))
	return given != nil && !isEntity(q.Evaluator, given) && !q.Member(given, primaryOf(q.Evaluator, q.entity)).Decl.Exists()
}

var optionTypes = lang.Words("FindOneOptions FindManyOptions")

// linkDeclaredOptions links those that are written under an annotation, wherever they go from there.
func linkDeclaredOptions(l *link.FileLinker) {
	f := l.Source.Facts
	under := func(annotation facts.ExprID, written ...int32) {
		if x := &f.Exprs[annotation]; x.Kind == facts.Index && optionTypes[nameOf(l.Eval(l.Source, x.Operand()))] {
			for _, id := range written {
				reader(l).options(l.Annotation(l.Source, annotation).Arg(0), facts.ExprID(id))
			}
		}
	}
	for _, def := range f.Defs {
		under(def.Type, int32(def.Value))
	}
	for _, d := range f.Decls {
		under(d.Type, f.List(d.Returns)...)
	}
}

// linkAssigned links the fields that Object.assign copies into a row. One that is no column is lost without an error.
func linkAssigned(l *link.FileLinker, c link.Call) {
	row := rowOf(l.Evaluator, c.Value(0, ""))
	if row == nil || !isEntity(l.Evaluator, row) {
		return
	}
	for _, arg := range c.Args()[1:] {
		for _, field := range l.Fields(l.Eval(l.Source, facts.ExprID(arg))) {
			l.UseWord(row, link.Word{Name: field.Name(), Site: c.Site, Via: field}, graph.Writes, false)
		}
	}
}
