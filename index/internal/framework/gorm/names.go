package gorm

import (
	"go/token"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/sql"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// items returns the parts of a literal.
func items(f *facts.File, id facts.ExprID) []int32 {
	if x := &f.Exprs[id]; x.Kind == facts.Call && x.Flags&facts.Fields != 0 {
		return f.Parts(x)
	}
	return nil
}

// written returns the expression of this file that an argument stands for, or none.
func (q *query) written(id facts.ExprID) facts.ExprID {
	if source, id := q.Written(q.Source, id); source == q.Source {
		return id
	}
	return 0
}

// word returns all of a string, which has no name if it is no constant of this file.
func (q *query) word(id facts.ExprID) link.Word {
	if id = q.written(id); q.Source.Facts.Exprs[id].Kind == facts.String {
		return link.WordIn(id, 0, q.Source.Facts.Literal(id))
	}
	return link.Word{}
}

// keys returns those of a map: the ones in its literal, and those that are stored in its variable before a call.
func (q *query) keys(arg facts.ExprID) (keys []facts.ExprID) {
	f := q.Source.Facts
	for _, item := range items(f, q.written(arg)) {
		if pair := &f.Exprs[item]; pair.Kind == facts.Pair {
			keys = append(keys, facts.ExprID(pair.A))
		}
	}
	if variable := &f.Exprs[arg]; variable.Kind == facts.Name && variable.Def() != 0 && f.Defs[variable.Def()].Decl == 0 {
		for _, x := range f.Exprs[min(f.Stmts[f.Defs[variable.Def()].Stmt].First, arg):arg] {
			if x.Kind == facts.Index && x.Flags&facts.Stored != 0 && f.Exprs[x.B].Kind == facts.Name && f.Exprs[x.B].B == variable.B {
				keys = append(keys, facts.ExprID(x.A))
			}
		}
	}
	return keys
}

func (q *query) linkFragment(id facts.ExprID, kind graph.EdgeKind) {
	f := q.Source.Facts
	if call := q.written(id); f.IsCall(call) && (f.Name(f.NameOf(call)) == "Sprintf" || f.Name(f.NameOf(call)) == "Expr") {
		id = f.Argument(call, 0, "")
	}
	if id == 0 {
		return
	}
	sql.LinkFragment(q.FileLinker, id, q.table, kind)
	if len(q.aliases) == 0 {
		return
	}
	for _, c := range sql.Words(q.FileLinker, id) {
		if table := q.aliases[c.Qualifier]; table != "" && table != c.Qualifier {
			q.UseColumn(table, c.Word, kind)
		}
	}
}

func isFieldName(name string) bool { return token.IsIdentifier(name) && token.IsExported(name) }

// linkName links a string that GORM first looks for among the fields, and else takes for SQL.
func (q *query) linkName(id facts.ExprID, kind graph.EdgeKind, fails bool) {
	w := q.word(id)
	if !isFieldName(w.Name) || q.model == nil {
		if fails {
			q.linkFragment(id, kind)
		}
		return
	}
	switch c := q.model.column(w.Name); {
	case c == nil || q.Member(q.model.value, w.Name).Decl.Exists():
		q.UseWord(q.model.value, w, kind, fails)
	case c.field == w.Name: // of a struct within the model
		q.UseColumn(q.table, link.Word{Name: c.name, Site: w.Site, Part: w.Part}, kind)
	case fails:
		q.UseColumn(q.table, w, kind)
	}
}

func (q *query) linkTable(s step) {
	w := q.word(s.Arg(0, ""))
	if table, _ := tableAndAlias(w.Name); table != "" {
		q.UseTable(link.WordIn(w.Site, strings.Index(w.Name, table), table), q.access(), q.flags())
	}
}

func (q *query) linkCondition(s step) { q.linkConditionAt(s, 0) }

func (q *query) linkInlineCondition(s step) { q.linkConditionAt(s, 1) }

func (q *query) linkConditionAt(s step, position int) {
	f, arg := q.Source.Facts, s.Arg(position, "")
	q.linkFragment(arg, graph.Reads)
	for _, key := range q.keys(arg) {
		q.linkFragment(key, graph.Reads)
	}
	// A group of conditions is a chain of its own, on the same table.
	for f.IsCall(arg) {
		inner := stepAt(q.Evaluator, q.Source, arg)
		if inner.name != "Where" && inner.name != "Or" && inner.name != "Not" {
			break
		}
		q.linkCondition(inner)
		arg = f.Exprs[f.Exprs[arg].B].Operand()
	}
}

func (q *query) linkOrder(s step) { q.linkFragment(s.Arg(0, ""), graph.Reads) }

// linkSelection knows that a name which is left out, or is listed for a write, is passed over if there is none such.
func (q *query) linkSelection(s step) {
	f, args := q.Source.Facts, s.Args()
	if listed := items(f, q.written(s.Arg(0, ""))); listed != nil {
		args = listed
	} else if s.name == "Pluck" || strings.ContainsAny(s.text(0), "?@") {
		args = args[:min(len(args), 1)]
	}
	for _, arg := range args {
		q.linkName(facts.ExprID(arg), q.access(), s.name != "Omit" && q.runs <= reads)
	}
}

func (q *query) linkAssignment(s step) {
	first := 0
	if receiver, _ := s.Method(); receiver.Text == typedQuery {
		first = 1 // after the context
	}
	names := q.keys(s.Arg(first, ""))
	if len(s.Args()) == first+2 && s.name != "CreateInBatches" {
		names = append(names, s.Arg(first, ""))
		q.linkExpression(s.Arg(first+1, ""))
	}
	for _, name := range names {
		q.linkName(name, graph.Writes, true)
	}
	for _, item := range items(q.Source.Facts, q.written(s.Arg(first, ""))) {
		if pair := &q.Source.Facts.Exprs[item]; pair.Kind == facts.Pair {
			q.linkExpression(pair.Operand())
		}
	}
}

// linkExpression links a value that is a call of gorm.Expr.
func (q *query) linkExpression(id facts.ExprID) {
	if f := q.Source.Facts; f.IsCall(id) && nameOf(q.Eval(q.Source, f.Exprs[id].Operand())) == "Expr" {
		q.linkFragment(id, graph.Reads)
	}
}

func (q *query) linkJoin(s step) {
	if name, _, _ := strings.Cut(s.text(0), "."); isFieldName(name) {
		q.linkAssociations(s.Arg(0, ""), true)
	} else {
		q.linkFragment(s.Arg(0, ""), graph.Reads)
	}
}

// linkPreload gives the conditions that follow a path to the model at its end.
func (q *query) linkPreload(s step) {
	target := q.linkAssociations(s.Arg(0, ""), true)
	if target == nil || s.Arg(1, "") == 0 {
		return
	}
	inner := &query{linker: q.linker, subject: subjectOf(target), owner: target, runs: reads}
	inner.linkInlineCondition(s)
	scope := &chain{Evaluator: q.Evaluator, seen: map[place]bool{}}
	scope.followScope(q.Source, s.Arg(1, ""))
	inner.linkSteps(scope)
}

// linkRelated proves no failure, as GORM goes on to look for a key by the names of the types.
func (q *query) linkRelated(s step) { q.linkAssociations(s.Arg(1, ""), false) }

// linkAssociations links a path such as "Orders.Items", and returns the model at its end.
func (q *query) linkAssociations(id facts.ExprID, fails bool) *model {
	w, m, offset := q.word(id), q.owner, 0
	for name := range strings.SplitSeq(w.Name, ".") {
		if m == nil || !isFieldName(name) {
			return nil
		}
		q.UseWord(m.value, link.WordIn(w.Site, offset, name), graph.Reads, fails)
		if m, offset = q.associated(m, name), offset+len(name)+1; m != nil {
			q.note(m)
			q.UseModel(m.value.Symbol, w.Site, graph.Reads, 0)
		}
	}
	return m
}
