package sqlalchemy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// table is where the rows of a model are kept.
type table struct {
	// name is "" for a model without one. One that cannot be worked out is
	// the name of the class in braces, which no SQL can match.
	name string
	// parent is the model that it extends, if that has a table too.
	parent *link.Value
}

func tableOf(e *link.Evaluator, model *link.Value) (t table) {
	lineage := e.Lineage(model)
	if len(lineage) == 0 || !canHaveTable(e, lineage[0]) {
		return t
	}
	var inherited string
	for _, base := range lineage[1:] {
		// Of two classes in a cycle, neither has the shorter lineage.
		if base.Is(link.Class) && len(e.Lineage(base)) < len(lineage) && canHaveTable(e, base) {
			if inherited = tableOf(e, base).name; inherited != "" {
				t.parent = base
				break
			}
		}
	}
	class := lineage[0].Symbol
	switch name, declared := declaredName(e, lineage); {
	case declared && name != "":
		t.name = name
	case e.Inherits(model, isSQLModel):
		t.name = strings.ToLower(class.Name())
	case !declared && e.Inherits(model, isFlasks) && (t.parent == nil || slices.ContainsFunc(columnsOf(e, model, t.parent), column.isPrimary)):
		t.name = strings.ToLower(wordBreak.ReplaceAllString(wordStart.ReplaceAllString(class.Name(), "${1}_$2"), "${1}_$2"))
	default:
		t.name = inherited
	}
	return t
}

var (
	wordStart = regexp.MustCompile(`([^_])([A-Z][a-z])`)
	wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

func isFlasks(library, name string) bool { return library == "flask_sqlalchemy" && name == "Model" }

func canHaveTable(e *link.Evaluator, class *link.Value) bool {
	if !isMapped(e, class) {
		return false
	}
	s := class.Symbol
	f := e.Read(s)
	if abstract := f.Binding(s.Index, "__abstract__"); abstract != nil && f.Literal(f.Defs[abstract.Def].Value) == "True" {
		return false
	}
	if e.Inherits(class, isSQLModel) {
		return f.Literal(f.ClassKeyword(s.Index, "table")) == "True"
	}
	// The class that starts a family of models has none.
	return slices.ContainsFunc(f.List(s.Decl().Bases), func(id int32) bool {
		base := e.Eval(s.Source, facts.ExprID(id))
		return base.Is(link.Tuple) || base == declarativeBase || nameOf(base) == "Model" || isMapped(e, base)
	})
}

// declaredName returns the name that a model or a mixin gives its table. It is "" where that is its parent's.
func declaredName(e *link.Evaluator, lineage []*link.Value) (name string, declared bool) {
	model := lineage[0].Symbol
	for i, class := range lineage {
		if !class.Is(link.Class) {
			continue
		}
		f, source := e.Read(class.Symbol), class.Symbol.Source
		if b := f.Binding(class.Symbol.Index, "__table__"); b != nil && i == 0 {
			if given := e.Eval(source, f.Defs[b.Def].Value); isTable(given) {
				return given.Arg(0).Text, true
			}
			return "{" + model.Name() + "}", true
		}
		b := f.Binding(class.Symbol.Index, "__tablename__")
		if b == nil || i > 0 && f.Decls[b.Decl].Kind != facts.Method && canHaveTable(e, class) {
			continue
		}
		given := declaration(e, source.Symbol(b.Decl))
		if f.Exprs[given].Kind == facts.Nothing {
			return "", true
		}
		if name = computed(e, source, given, model.Name()); name == "" {
			name = "{" + model.Name() + "}"
		}
		return name, true
	}
	return "", false
}

// declaration returns what a field is given, or what a declared attribute returns.
func declaration(e *link.Evaluator, s graph.Symbol) facts.ExprID {
	switch d := s.Decl(); {
	case d.Kind == facts.Field:
		return e.Read(s).Assigned(s.Index)
	case d.Kind != facts.Method || d.Decorators == 0:
	case e.Declared(s).Has(link.Property) && e.Declared(s).Has(link.ClassMethod):
		if returns := e.Read(s).List(d.Returns); len(returns) == 1 {
			return facts.ExprID(returns[0])
		}
	}
	return 0
}

// computed works out a string from the name of a class, or returns "".
func computed(e *link.Evaluator, source *graph.Source, id facts.ExprID, class string) string {
	f := source.Facts
	join := func(parts ...int32) (whole string) {
		for _, part := range parts {
			text := computed(e, source, facts.ExprID(part), class)
			if text == "" {
				return ""
			}
			whole += text
		}
		return whole
	}
	switch x, name := &f.Exprs[id], f.Name(f.NameOf(id)); {
	case x.Kind == facts.Member && name == "__name__":
		return class
	case x.Kind == facts.Add:
		return join(x.A, x.B)
	case x.Kind == facts.Template:
		return join(f.Parts(x)...)
	case x.Kind == facts.Call && name == "lower" && f.Exprs[x.B].Kind == facts.Member:
		return strings.ToLower(join(f.Exprs[x.B].B))
	case x.Kind == facts.Call && len(f.Parts(x)) == 1 && makesSnakeCase(e, e.Eval(source, x.Operand())):
		// Such functions differ over acronyms and digits.
		if given := join(f.Parts(x)...); plainWords.MatchString(given) {
			return strings.ToLower(wordBreak.ReplaceAllString(given, "${1}_$2"))
		}
	}
	return textAt(e, source, id)
}

var (
	plainWords  = regexp.MustCompile(`^([A-Z][a-z]+)+$`)
	replacement = regexp.MustCompile(`^(\\\d)?_(\\\d)?$`)
)

// makesSnakeCase reports whether a function does nothing but break a name at
// its capitals, with underscores, and put it in lower case.
func makesSnakeCase(e *link.Evaluator, function *link.Value) bool {
	if _, name := function.Origin(); !function.Is(link.Function) {
		return name == "underscore" || name == "to_snake" || name == "camel_to_snake_case"
	}
	f := e.Read(function.Symbol)
	var breaks, joins, lowers bool
	for id, end := f.ExprsUnder(function.Symbol.Decl().Stmt); id < end; id++ {
		switch kind, text := f.Exprs[id].Kind, f.Name(f.NameOf(id)); {
		case kind == facts.String && strings.Contains(text, "[A-Z]"):
			breaks = true
		case kind == facts.String && replacement.MatchString(text):
			joins = true
		case kind == facts.Call && text == "lower":
			lowers = true
		case kind == facts.String && f.Stmts[f.StmtOf(id)].Kind != facts.Doc,
			kind == facts.Call && text != "sub" && text != "split" && text != "join":
			return false
		}
	}
	return breaks && joins && lowers
}
