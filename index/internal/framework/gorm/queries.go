package gorm

import (
	"regexp"
	"slices"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// linker links the queries of one file.
type linker struct {
	*link.FileLinker
	models map[graph.Symbol]*model
	stored map[*model]bool
	// linked has the steps that a later one has led back to, with the subjects that they were linked for.
	linked map[facts.ExprID][]subject
}

// subject is what the names in a query belong to. Either part may be unknown.
type subject struct {
	model *model
	table string
}

// query is a chain with its subject.
type query struct {
	*linker
	subject
	// owner is the model whose association is the subject, or else the subject's.
	owner   *model
	aliases map[string]string
	runs    effect
}

func linkQueries(l *link.FileLinker) {
	f := l.Source.Facts
	var k *linker
	for i, x := range slices.Backward(f.Exprs) {
		id := facts.ExprID(i)
		if x.Kind != facts.Call || !f.IsCall(id) {
			continue
		}
		callee := l.Eval(l.Source, x.Operand())
		if callee.Is(link.Function) {
			linkHelper(l, link.Call{Evaluator: l.Evaluator, Source: l.Source, Site: id, Callee: callee})
		}
		if !callee.Is(link.Method) {
			continue
		}
		if s := stepAt(l.Evaluator, l.Source, id); s.name != "" {
			if k == nil {
				k = &linker{l, map[graph.Symbol]*model{}, map[*model]bool{}, map[facts.ExprID][]subject{}}
			}
			if k.linked[id] == nil || methods[s.name].runs != 0 {
				k.link(s)
			}
		}
	}
}

// modelOf returns nil for no class.
func (k *linker) modelOf(class graph.Symbol) *model {
	if k.models[class] == nil && class.Exists() {
		k.models[class] = readModel(k.Evaluator, &link.Value{Kind: link.Instance, Symbol: class})
	}
	return k.models[class]
}

// note stores a struct that only its use shows to be a model.
func (k *linker) note(m *model) {
	if m != nil && !k.stored[m] {
		if k.stored[m] = true; !m.isDeclared(k.Evaluator) {
			store(k.FileLinker, m)
		}
	}
}

func subjectOf(m *model) subject {
	if m == nil {
		return subject{}
	}
	return subject{m, m.table}
}

// link links the chain that ends with a step.
func (k *linker) link(last step) {
	ch := chainOf(last)
	q := k.queryOf(ch, last)
	if last.name == "AutoMigrate" || last.name == "CreateTable" {
		q.migrate(ch, last)
	}
	q.linkSteps(ch)
	if q.runs != 0 && q.model != nil && q.table == q.model.table {
		k.UseModel(q.model.value.Symbol, last.Site, q.access(), q.flags())
	}
}

func (q *query) linkSteps(ch *chain) {
	for _, s := range ch.steps {
		if s.Source != q.Source || slices.Contains(q.linked[s.Site], q.subject) {
			continue
		}
		q.linked[s.Site] = append(q.linked[s.Site], q.subject)
		if names := methods[s.name].names; names != nil {
			names(q, s)
		}
	}
}

func (k *linker) queryOf(ch *chain, last step) *query {
	q := &query{linker: k, runs: methods[last.name].runs, aliases: map[string]string{}}
	if last.name == "Save" && k.wasLoaded(last) {
		q.runs = writes
	}
	table, hasTable := only(ch, "Table", func(s step) string { return s.text(0) })
	class, hasModel := only(ch, "Model", step.class)
	certain := true
	if receiver, _ := last.Method(); receiver.Text == typedQuery && structOf(k.Evaluator, receiver.Arg(0)) != nil {
		class = receiver.Arg(0).Symbol
	} else if !hasModel && methods[last.name].rows && !ch.has("Raw") {
		class, certain = last.class(), !ch.handed || q.runs != reads
	}
	q.owner = k.modelOf(class)
	q.subject = subjectOf(q.owner)
	if hasTable {
		var alias string
		q.table, alias = tableAndAlias(table)
		q.aliases[alias] = q.table
	} else if certain {
		k.note(q.model)
	}
	if name, found := only(ch, "Association", func(s step) string { return s.text(0) }); found {
		q.subject = subjectOf(q.associated(q.owner, name))
	} else if last.name == "Related" {
		q.subject = subjectOf(k.modelOf(last.class()))
	}
	for _, s := range ch.steps {
		if s.name == "Joins" || s.name == "InnerJoins" {
			q.addAliases(s.text(0))
		}
	}
	return q
}

// wasLoaded reports whether the variable that a step saves is one that an earlier query filled.
func (k *linker) wasLoaded(save step) bool {
	f := k.Source.Facts
	saved := f.Exprs[save.Arg(0, "")]
	if saved.Kind != facts.Name || saved.Def() == 0 {
		return false
	}
	for id := f.Stmts[f.Defs[saved.Def()].Stmt].First; id < save.Site; id++ {
		if m := methods[f.Name(f.NameOf(id))]; f.IsCall(id) && m != nil && m.runs == reads {
			if filled := f.Exprs[f.Argument(id, 0, "")]; filled.Kind == facts.Name && filled.B == saved.B {
				return true
			}
		}
	}
	return false
}

var joined = regexp.MustCompile(`(?i)\bjoin\s+(\S+(?:\s+as)?\s+\S+)\s+(?:on|using)\b`)

func (q *query) addAliases(join string) {
	if target := q.associated(q.owner, join); target != nil {
		q.aliases[join] = target.table
	}
	for _, match := range joined.FindAllStringSubmatch(join, -1) {
		table, alias := tableAndAlias(match[1])
		q.aliases[alias] = table
	}
}

// associated returns the target of a model's association, or nil.
func (q *query) associated(m *model, name string) *model {
	if m != nil {
		if i := slices.IndexFunc(m.associations, func(a association) bool { return a.decl.Name() == name }); i >= 0 {
			return q.modelOf(m.associations[i].target.Symbol)
		}
	}
	return nil
}

// migrate stores the models that tables are made for.
func (q *query) migrate(ch *chain, s step) {
	source, args := q.Source, s.Args()
	if f := source.Facts; len(args) == 1 && f.Exprs[args[0]].Kind == facts.Spread {
		var list facts.ExprID
		source, list = q.Written(source, f.Exprs[args[0]].Operand())
		args = items(source.Facts, list)
	}
	for _, arg := range args {
		if v := structOf(q.Evaluator, q.Eval(source, facts.ExprID(arg))); v != nil && !ch.has("Table") {
			q.note(q.modelOf(v.Symbol))
		} else if v != nil {
			renamed := *q.modelOf(v.Symbol)
			renamed.table = q.table
			store(q.FileLinker, &renamed)
		}
	}
}

func (q *query) access() graph.EdgeKind {
	if q.runs > reads {
		return graph.Writes
	}
	return graph.Reads
}

func (q *query) flags() graph.EdgeFlags {
	if q.runs == creates {
		return graph.Creates
	}
	return 0
}
