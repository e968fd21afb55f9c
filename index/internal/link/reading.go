package link

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
)

// Rules need more of a model or a schema than its type: its options, its tags,
// the names in its strings. So a file also answers for all the text of each class
// and variable at its top, and for that of the shortest functions. A class's header
// and fields also answer apart, so that an edit of one column relinks only its users.

// shortBody is the number of statements up to which a function's body is part of that answer.
const shortBody = 2

func readingQuestion(unit graph.Symbol) graph.Question {
	return question(askParams, unit.Key().Child(""))
}

func headerQuestion(class graph.Symbol) graph.Question {
	return question(askShape, class.Key().Child(""))
}

// standsApart reports whether s is a field with a statement of its own, in a class at the top of a file.
func standsApart(s graph.Symbol) bool {
	d, class := s.Decl(), s.Parent().Decl()
	return d.Kind == facts.Field && s.Source.Facts.Stmts[d.Stmt].Owner == s.Index && class.Kind == facts.Class && class.Form == facts.Plain && class.Parent == facts.Module
}

func isShort(function graph.Symbol) bool {
	stmts, header := function.Source.Facts.Stmts, function.Decl().Stmt
	body := stmts[header+1 : stmts[header].After]
	return len(body) <= shortBody || len(body) == shortBody+1 && body[0].Kind == facts.Doc
}

// readingUnit returns the declaration that answers for the text of s, if any does.
func readingUnit(s graph.Symbol) (graph.Symbol, bool) {
	for ; s.Index != facts.Module; s = s.Parent() {
		d := s.Decl()
		if d.Kind.Callable() && !isShort(s) {
			break
		}
		if d.Parent == facts.Module || standsApart(s) {
			return s, true
		}
	}
	return s, false
}

// Read notes that the facts of a declaration and of its members are being read
// directly, and returns them. It costs least for a class, a variable or a short function.
func (e *Evaluator) Read(s graph.Symbol) *facts.File {
	if s.Source != e.own {
		if unit, ok := readingUnit(s); ok {
			e.ask(readingQuestion(unit))
		} else {
			e.Consult(s.Source)
		}
	}
	return s.Source.Facts
}

// ReadHeader is like Read, for the decorators and bases of a declaration alone.
func (e *Evaluator) ReadHeader(s graph.Symbol) *facts.File {
	if d := s.Decl(); d.Kind != facts.Class || d.Parent != facts.Module {
		return e.Read(s)
	}
	if s.Source != e.own {
		e.ask(headerQuestion(s))
	}
	return s.Source.Facts
}

// Params returns those of a function. Their names and kinds may be read.
func (e *Evaluator) Params(function graph.Symbol) []facts.Param {
	e.askAbout(askParams, function)
	return function.Params()
}

// readings works out the answers to Read.
func (l *FileLinker) readings() (answers []graph.Answer) {
	f := l.Source.Facts
	sums, units := make([]uint64, len(f.Decls)), make([]facts.DeclID, len(f.Decls))
	for id := 1; id < len(f.Decls); id++ {
		s, d := l.Source.Symbol(facts.DeclID(id)), &f.Decls[id]
		if unit, ok := readingUnit(s); ok {
			units[id] = unit.Index
			sums[unit.Index] = fingerprint.Mix(sums[unit.Index]+d.BodyHash, d.HeaderHash+3*d.TypeHash+uint64(d.Flags))
		}
		// A long method is still listed among the members.
		holder := max(units[id], units[d.Parent])
		sums[holder] = fingerprint.Mix(sums[holder]+d.HeaderHash, uint64(s.Key()))
	}
	headers := make([]uint64, len(f.Decls))
	for stmt := range f.Stmts {
		owner := f.Stmts[stmt].Owner
		for id, end := f.ExprsOf(facts.StmtID(stmt)); units[owner] != 0 && id < end; id++ {
			if m := l.linked[id]; f.Exprs[id].Kind == facts.Name {
				meaning := m.Value.sum() + uint64(m.Decl.Key())
				sums[units[owner]], headers[owner] = fingerprint.Mix(sums[units[owner]], meaning), fingerprint.Mix(headers[owner], meaning)
			}
		}
	}
	for id := len(f.Decls) - 1; id > 0; id-- {
		s := l.Source.Symbol(facts.DeclID(id))
		if units[id] != s.Index {
			continue
		}
		answers = append(answers, graph.Answer{Question: readingQuestion(s), Sum: sums[id]})
		if parent := s.Decl().Parent; parent != facts.Module {
			sums[parent] = fingerprint.Mix(sums[parent], sums[id])
		} else if s.Decl().Kind == facts.Class {
			answers = append(answers, graph.Answer{Question: headerQuestion(s), Sum: fingerprint.Mix(headers[id], s.Decl().HeaderHash)})
		}
	}
	return answers
}

// Fields returns those of a class or instance, inherited ones first, in the order
// in which they are declared. Their facts may be read.
func (e *Evaluator) Fields(v *Value) (fields []graph.Symbol) {
	for _, class := range slices.Backward(e.Lineage(v)) {
		if !class.Is(Class) {
			continue
		}
		var own []graph.Symbol
		for _, b := range e.Read(class.Symbol).BindingsOf(class.Symbol.Index) {
			if s := class.Symbol.Source.Symbol(b.Decl); s.Decl().Kind == facts.Field && b.Def != 0 {
				own = append(own, s)
			}
		}
		slices.SortFunc(own, graph.Symbol.Compare)
		for _, field := range own {
			if i := slices.IndexFunc(fields, func(s graph.Symbol) bool { return s.Name() == field.Name() }); i >= 0 {
				fields[i] = field
			} else {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// Written follows plain names to the expression that they stand for, in whatever
// file. The facts of the declaration around it may be read.
func (e *Evaluator) Written(source *graph.Source, id facts.ExprID) (*graph.Source, facts.ExprID) {
	const longestChain = 16
	for range longestChain {
		f := source.Facts
		x, next := &f.Exprs[id], facts.ExprID(0)
		if x.Kind == facts.Unpack && f.Exprs[x.B].Kind == facts.Tuple && x.A >= 0 && int(x.A) < len(f.Parts(&f.Exprs[x.B])) {
			id = facts.ExprID(f.Parts(&f.Exprs[x.B])[x.A])
			continue
		}
		if x.Kind != facts.Name && x.Kind != facts.Member {
			break
		}
		if x.Kind == facts.Name && x.Def() != 0 && f.Defs[x.Def()].Kind == facts.Assigned && f.Defs[x.Def()].Decl == 0 {
			next = f.Defs[x.Def()].Value
		} else if s := e.Resolve(source, id).Decl; s.Exists() && (s.Decl().Kind == facts.Variable || s.Decl().Kind == facts.Field) {
			if next = e.Read(s).Assigned(s.Index); next != 0 {
				source = s.Source
			}
		}
		if next == 0 {
			break
		}
		id = next
	}
	return source, id
}

// WrittenText returns the literal that an expression is or names, or "".
func (e *Evaluator) WrittenText(source *graph.Source, id facts.ExprID) string {
	source, id = e.Written(source, id)
	return source.Facts.Literal(id)
}

// DeclaredIn returns what a module of the workspace offers under a name.
func (e *Evaluator) DeclaredIn(module *Value, name string) (m Meaning, found bool) {
	if module.Is(Module) {
		m = e.Member(module, name)
	}
	return m, m.Decl.Exists()
}
