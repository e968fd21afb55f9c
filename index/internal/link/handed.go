package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
)

// A function whose parameter has no type says nothing of the rows that it is handed.
// So the columns and methods that it uses are linked at each call that hands it one, or
// a list or query of them. A file answers for what its functions do with such parameters.

// longestHandover is the number of functions and callbacks through which a row is followed.
const longestHandover = 4

func handoverQuestion(function graph.Symbol) graph.Question {
	return question(askParams, function.Key().Child("."))
}

// IsRow reports whether v is an instance of a model.
func (e *Evaluator) IsRow(v *Value) bool {
	return v.Is(Instance) && slices.ContainsFunc(e.language.Libraries, func(library Library) bool {
		return library.IsModel != nil && library.IsModel(e, v)
	})
}

// RowOf stands for a row of what a parameter without a type is handed. For any other value it is nil.
func RowOf(parameter *Value) *Value {
	if !parameter.Is(TypeVar) || !parameter.Symbol.Exists() || parameter.Of != nil {
		return nil
	}
	return New(Value{Kind: TypeVar, Symbol: parameter.Symbol, Text: parameter.Text + rowMark})
}

const rowMark = "[]"

// drawnRow returns the RowOf that a local variable holds, or nil.
func (e *Evaluator) drawnRow(source *graph.Source, id facts.DefID) *Value {
	d := &source.Facts.Defs[id]
	if d.Kind != facts.Assigned || d.Value == 0 || d.Decl != 0 {
		return nil
	}
	if x := &source.Facts.Exprs[d.Value]; x.Kind == facts.Element {
		if row := RowOf(e.Eval(source, x.Operand())); row != nil {
			return row
		}
	}
	if v := e.def(source, id).Value; v.Is(TypeVar) && strings.HasSuffix(v.Text, rowMark) {
		return v
	}
	return nil
}

// handover is a row on its way through code that does not know its type.
type handover struct {
	*FileLinker
	function graph.Symbol // whose code is being read
	def      facts.DefID  // that holds the row; none where the code knows its own values
	row      *Value       // or a list or query of rows
	site     facts.ExprID // of the call that left the file's own code, if one did
	depth    int
}

func (l *FileLinker) linkHandover(call facts.ExprID) {
	if l.Source.Kind == graph.Code && !l.language.Embedding {
		handover{FileLinker: l, function: l.Source.Symbol(l.owner)}.call(call)
	}
}

// value returns what an expression holds, if that follows from the row.
func (h handover) value(id facts.ExprID) *Value {
	f := h.function.Source.Facts
	switch x := &f.Exprs[id]; {
	case h.def == 0:
		return h.Eval(h.Source, id)
	case x.Kind == facts.Name && unnarrowed(f, x.Def()) == h.def:
		return h.row
	case x.Kind == facts.Name && !h.IsRow(h.row):
		source := h.function.Source
		if drawn := h.drawnRow(source, unnarrowed(f, x.Def())); drawn != nil && drawn.equal(RowOf(h.FileLinker.def(source, h.def).Value)) {
			return h.Element(h.row)
		}
	case x.Kind == facts.Member:
		if row := h.rowAt(x.Operand()); row != nil {
			return h.Member(row, f.Name(facts.NameID(x.A))).Value
		}
	}
	return nil
}

func (h handover) rowAt(id facts.ExprID) *Value {
	v := h.value(id)
	if v.Is(Union) {
		v = v.Map(func(v *Value) *Value { return v })
	}
	if !h.IsRow(v) {
		return nil
	}
	return v
}

// rowsAt is like rowAt, and also gives a list or query of rows.
func (h handover) rowsAt(id facts.ExprID) *Value {
	if v := h.value(id); (v.Is(Collection) || v.Is(Foreign)) && h.IsRow(h.Element(v)) {
		return v
	}
	return h.rowAt(id)
}

// unnarrowed goes back past the tests that only say what a value is not.
func unnarrowed(f *facts.File, id facts.DefID) facts.DefID {
	for f.Defs[id].Kind == facts.Narrowed && f.Defs[id].Type == 0 {
		id = facts.DefID(f.Defs[id].Of)
	}
	return id
}

func (h handover) call(id facts.ExprID) {
	source := h.function.Source
	f := source.Facts
	x := &f.Exprs[id]
	if h.depth == longestHandover || x.Kind != facts.Call {
		return
	}
	for position, part := range f.Parts(x) {
		arg, keyword := facts.ExprID(part), ""
		switch given := &f.Exprs[arg]; given.Kind {
		case facts.Spread:
			return
		case facts.Lambda:
			if position == 0 && f.Exprs[x.B].Kind == facts.Member {
				h.callback(&f.Exprs[x.B], arg)
			}
			continue
		case facts.Keyword:
			arg, keyword = given.Operand(), f.Name(facts.NameID(given.A))
		}
		callee := h.Eval(source, x.Operand())
		if !callee.Is(Function) || callee.Has(Indirect) || callee.Has(Unchecked) {
			continue
		}
		if row := h.rowsAt(arg); row != nil {
			next := h
			next.site = cmp.Or(h.site, id)
			next.enter(callee, position, keyword, row)
		}
	}
}

func (h handover) enter(callee *Value, position int, keyword string, row *Value) {
	s := callee.Symbol
	if s.Source != h.own {
		h.ask(handoverQuestion(s))
	}
	if callee.Has(Bound) && h.language.ExplicitReceiver {
		position++
	}
	for i, p := range s.Params() {
		takes := keyword == "" && i == position && p.Positional() || p.Keyword() && keyword != "" && s.Source.Facts.Name(p.Name) == keyword
		if takes && h.isUntyped(s.Source, p.Def) {
			h.function, h.def, h.row = s, p.Def, row
			h.read(s.Source.Facts.ExprsUnder(s.Decl().Stmt))
		}
	}
}

// callback follows the rows of a list into a function whose annotation hides them.
func (h handover) callback(method *facts.Expr, lambda facts.ExprID) {
	source := h.function.Source
	first, params := source.Facts.Callback(lambda)
	if len(params) == 0 || !h.isUntyped(source, facts.DefID(params[0])) {
		return
	}
	rows := h.value(method.Operand()).Map(func(v *Value) *Value { return v })
	if rows.Is(Collection) && h.IsRow(rows.Of) && h.language.Visits[source.Facts.Name(facts.NameID(method.A))] {
		h.def, h.row = facts.DefID(params[0]), rows.Of
		h.read(first, lambda)
	}
}

// isUntyped reports whether a parameter could hold a row without saying so.
func (e *Evaluator) isUntyped(source *graph.Source, id facts.DefID) bool {
	switch d := &source.Facts.Defs[id]; {
	case d.Kind == facts.Parameter:
		return e.def(source, id).Value.Is(TypeVar)
	case d.Kind == facts.Assigned && d.Type != 0 && d.Value == 0 && d.Decl == 0: // that of a callback
		return !e.IsRow(e.def(source, id).Value)
	}
	return false
}

func (h handover) read(first, end facts.ExprID) {
	f := h.function.Source.Facts
	h.depth++
	for id := first; id < end; id++ {
		x := &f.Exprs[id]
		if h.call(id); x.Kind != facts.Member {
			continue
		}
		row := h.rowAt(x.Operand())
		if row == nil {
			continue
		}
		switch w := (Word{Name: f.Name(facts.NameID(x.A)), Site: cmp.Or(h.site, id), Via: h.function}); {
		case x.Flags&facts.Called != 0:
			h.Edge(h.Member(row, w.Name).Decl, w.Site, graph.Calls, graph.Implicit|graph.Unchecked)
		case x.Flags&facts.Stored != 0:
			h.UseWord(row, w, graph.Writes, false)
		default:
			h.UseWord(row, w, graph.Reads, false)
		}
	}
}

// handovers works out the answers about what functions do with their untyped parameters.
func (l *FileLinker) handovers() (answers []graph.Answer) {
	if l.language.Embedding {
		return nil
	}
	f := l.Source.Facts
	sums := make([]uint64, len(f.Decls))
	for stmt := range f.Stmts {
		sum := &sums[f.Stmts[stmt].Owner]
		for id, end := f.ExprsOf(facts.StmtID(stmt)); id < end; id++ {
			if use := l.untypedUse(id); use != 0 {
				*sum = fingerprint.Mix(*sum, use)
			}
		}
	}
	for id := len(f.Decls) - 1; id > 0; id-- {
		if d := &f.Decls[id]; sums[id] != 0 {
			sums[d.Parent] = fingerprint.Mix(sums[d.Parent], sums[id])
			if d.Kind.Callable() {
				answers = append(answers, graph.Answer{Question: handoverQuestion(l.Source.Symbol(facts.DeclID(id))), Sum: sums[id]})
			}
		}
	}
	return answers
}

// untypedUse is a fingerprint of a member of an untyped parameter or of its rows, or of a call that is given one. Otherwise it is zero.
func (l *FileLinker) untypedUse(id facts.ExprID) (sum uint64) {
	f := l.Source.Facts
	switch x := &f.Exprs[id]; x.Kind {
	case facts.Member:
		return l.untypedPath(id)
	case facts.Call:
		for position, arg := range f.Parts(x) {
			if path := l.untypedPath(facts.ExprID(arg)); path != 0 {
				sum = fingerprint.Mix(sum+path+uint64(position), l.Eval(l.Source, x.Operand()).sum())
			}
		}
	}
	return sum
}

func (l *FileLinker) untypedPath(id facts.ExprID) uint64 {
	f := l.Source.Facts
	x, sum := &f.Exprs[id], uint64(0)
	switch x.Kind {
	case facts.Member, facts.Keyword:
		sum = l.untypedPath(x.Operand())
	case facts.Name:
		if def := unnarrowed(f, x.Def()); l.isUntyped(l.Source, def) {
			sum = uint64(f.Defs[def].Of) + 1
		} else if drawn := l.drawnRow(l.Source, def); drawn != nil {
			position := slices.IndexFunc(drawn.Symbol.Params(), func(p facts.Param) bool {
				return drawn.Symbol.Source.Facts.Name(p.Name)+rowMark == drawn.Text
			})
			sum = fingerprint.String(drawn.Text) + uint64(position)
		}
	}
	if sum == 0 {
		return 0
	}
	return fingerprint.Mix(sum+uint64(x.Flags)<<16, fingerprint.String(f.Name(facts.NameID(x.A))))
}
