package pytest

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework/mock"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/replay"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Asked returns the name of the fixture that a parameter of a test or a fixture asks
// for. It is "" where something else fills it: a default, a patch or parametrize.
func Asked(e *link.Evaluator, function graph.Symbol, parameter int) string {
	f, p := function.Source.Facts, function.Params()[parameter]
	if !p.Required() || !function.IsTest() && !e.Declared(function).Has(link.Fixture) {
		return ""
	}
	name, filled := f.Name(p.Name), 0
	if e.Receiver(function) != nil {
		filled++
	}
	for s := function; ; s = s.Parent() {
		for _, mark := range marksOf(s) {
			if mock.GivesArgument(e, s.Source, mark) {
				filled++
			} else if function.IsTest() && positionIn(e, s.Source, mark, name) >= 0 {
				return ""
			}
		}
		if s.Index == facts.Module {
			break
		}
	}
	if parameter < filled {
		return ""
	}
	return name
}

// positionIn returns which of the names of a parametrize mark a name is, or -1.
// One that is indirect is given to the fixture of that name, and not to the test.
func positionIn(e *link.Evaluator, source *graph.Source, mark facts.ExprID, name string) int {
	f := source.Facts
	if !isMark(e, source, mark, "parametrize") {
		return -1
	}
	if indirect := wordsOf(f, f.Argument(mark, 2, "indirect")); slices.Contains(indirect, "True") || slices.Contains(indirect, name) {
		return -1
	}
	return slices.Index(wordsOf(f, f.Argument(mark, 0, "argnames")), name)
}

// wordsOf reads names that are given as a list, or as one string with commas.
func wordsOf(f *facts.File, id facts.ExprID) (words []string) {
	for _, item := range f.Items(id) {
		words = append(words, strings.FieldsFunc(f.Literal(item), func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	return words
}

// marksOf returns the calls that decorate a declaration, and those in its pytestmark.
func marksOf(s graph.Symbol) (marks []facts.ExprID) {
	f := s.Source.Facts
	for _, id := range f.List(s.Decl().Decorators) {
		marks = append(marks, facts.ExprID(id))
	}
	if !s.Decl().Kind.Callable() {
		if b := f.Binding(s.Index, "pytestmark"); b != nil {
			marks = append(marks, f.Items(f.Defs[b.Def].Value)...)
		}
	}
	return slices.DeleteFunc(marks, func(id facts.ExprID) bool { return f.Exprs[id].Kind != facts.Call })
}

func isMark(e *link.Evaluator, source *graph.Source, call facts.ExprID, name string) bool {
	if f := source.Facts; f.Name(f.NameOf(call)) != name {
		return false
	}
	library, _ := e.DecoratorHead(source, call).Origin()
	return library == "pytest"
}

// Parametrized returns the value of a parameter in each run of a test, if a mark gives it any.
func Parametrized(p *replay.Program, test graph.Symbol, parameter int) (values []replay.Value) {
	f := test.Source.Facts
	for _, mark := range slices.Concat(marksOf(test), marksOf(test.Parent())) {
		position := positionIn(p.Evaluator, test.Source, mark, f.Name(test.Params()[parameter].Name))
		if position < 0 {
			continue
		}
		isRow := len(wordsOf(f, f.Argument(mark, 0, "argnames"))) > 1
		for _, v := range replay.Items(p.CallAt(test.Source, mark).Arg(1, "argvalues")) {
			if made := replay.Making(v); made != nil && made.Callee().Is(link.External) && made.Callee().Text == "pytest.param" {
				v = made.Arg(position, "")
			} else if row := replay.Items(v); isRow && position < len(row) {
				v = row[position]
			} else if isRow {
				v = nil
			}
			values = append(values, v)
		}
	}
	return values
}
