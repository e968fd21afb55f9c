// Package pytest knows what pytest and unittest run for a test: its fixtures and its set-up methods.
package pytest

import (
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules link tests to what runs for them, and give their parameters the values of fixtures.
var Rules = framework.Rules{Link: link.Library{Decorator: decorator, Injected: injected, LinkDecl: linkDecl, LinkFile: linkModule}}

// decorator knows that marks leave a function as it is.
func decorator(_ *link.Evaluator, head *link.Value) (link.Traits, bool) {
	library, name := head.Origin()
	if (library == "pytest" || library == "pytest_asyncio") && strings.HasSuffix(name, "fixture") {
		return link.Fixture, true
	}
	return 0, library == "pytest"
}

// plugins has the fixtures that are not the workspace's, and whose methods other rules know.
var plugins = map[string]*link.Value{
	"monkeypatch": link.ForeignOf("pytest.MonkeyPatch"),
	"rf":          link.ForeignOf("django.test.RequestFactory"),
	"mocker":      link.ForeignOf("pytest_mock.MockerFixture"),
}

func injected(e *link.Evaluator, function graph.Symbol, parameter int) *link.Value {
	name := Asked(e, function, parameter)
	if name == "" {
		return nil
	}
	fixture := Find(e, function, name)
	if fixture == nil {
		return plugins[name]
	}
	given := e.Result(fixture)
	if given.Is(link.Awaitable) || given.Is(link.Collection) && fixture.Has(link.Yields) {
		return given.Of
	}
	return given
}

func linkDecl(l *link.FileLinker, s graph.Symbol) {
	switch d := s.Decl(); {
	case d.Kind == facts.Class && l.Source.Kind == graph.TestCode:
		linkClass(l, s)
	case s.IsTest():
		linkParameters(l, s)
		linkMarks(l, s)
	case d.Flags&facts.Fixture != 0:
		linkParameters(l, s)
		if outer := Find(l.Evaluator, s, python.FixtureName(l.Source.Facts, s.Index)); outer != nil && d.Kind == facts.Function {
			l.Edge(outer.Symbol, 0, graph.Overrides, 0)
		}
	}
}

func linkParameters(l *link.FileLinker, function graph.Symbol) {
	for i := range function.Params() {
		name, flags := Asked(l.Evaluator, function, i), graph.Implicit
		// A fixture may be given what the test that asks for it has in place of the one found here.
		if function.IsTest() || name == function.Name() {
			flags |= graph.Exact
		}
		if fixture := Find(l.Evaluator, function, name); fixture != nil {
			l.Edge(fixture.Symbol, 0, graph.RunsBefore, flags)
		}
	}
}

// linkMarks links the fixtures that the marks of a test, a class or a module name.
func linkMarks(l *link.FileLinker, s graph.Symbol) {
	f := l.Source.Facts
	for _, mark := range marksOf(s) {
		if !isMark(l.Evaluator, l.Source, mark, "usefixtures") {
			continue
		}
		for _, arg := range f.Parts(&f.Exprs[mark]) {
			if fixture := Find(l.Evaluator, s, f.Literal(facts.ExprID(arg))); fixture != nil {
				l.Edge(fixture.Symbol, facts.ExprID(arg), graph.RunsBefore, graph.Implicit|graph.Exact)
			}
		}
	}
}

var (
	classHooks = strings.Fields(`setUp tearDown setUpClass tearDownClass setUpTestData asyncSetUp asyncTearDown
		setup_method teardown_method setup_class teardown_class`)
	moduleHooks = strings.Fields("setUpModule tearDownModule setup_module teardown_module setup_function teardown_function")
)

func linkClass(l *link.FileLinker, s graph.Symbol) {
	class := l.Declared(s)
	isCase := l.Inherits(class, func(_, name string) bool { return strings.HasSuffix(name, "TestCase") })
	if isCase || strings.HasPrefix(s.Name(), "Test") && l.Initialiser(class) == nil {
		l.Role(s, graph.Collected, "")
		// Its tests may all be inherited.
		l.Edge(s.Parent(), 0, graph.RunsBefore, graph.Implicit)
	} else if !s.IsSuite() {
		return
	}
	for _, name := range classHooks {
		l.Edge(l.Member(class, name).Decl, 0, graph.RunsBefore, graph.Implicit|graph.Exact)
	}
	linkMarks(l, s)
	linkAutouse(l, s, func(fixture graph.Symbol) bool { return fixture.Decl().Kind == facts.Method })
}

func linkModule(l *link.FileLinker) {
	if l.Source.Kind != graph.TestCode {
		return
	}
	module := l.Source.Symbol(facts.Module)
	l.Within(module, func() {
		for _, conftest := range conftests(l.Evaluator, l.Source) {
			if conftest.Symbol != module {
				l.Edge(conftest.Symbol, 0, graph.RunsBefore, graph.Implicit)
				break // it has an edge to the next
			}
		}
		if !isTestModule(l.Source.Path) {
			return
		}
		l.Role(module, graph.Collected, "")
		for _, name := range moduleHooks {
			if b := l.Source.Facts.Binding(facts.Module, name); b != nil {
				l.Edge(l.Member(l.ModuleOf(l.Source), name).Decl, 0, graph.RunsBefore, graph.Implicit)
			}
		}
		linkMarks(l, module)
		linkAutouse(l, module, func(fixture graph.Symbol) bool { return fixture.Decl().Kind == facts.Function })
	})
}

// isTestModule takes the names that pytest, unittest and Django look for by default.
func isTestModule(path string) bool {
	stem := strings.TrimSuffix(path[strings.LastIndexByte(path, '/')+1:], ".py")
	return strings.HasPrefix(stem, "test") || strings.HasSuffix(stem, "_test") || strings.HasSuffix(stem, "_tests")
}

// linkAutouse links, for each such fixture that a suite sees, the nearest one of its name.
func linkAutouse(l *link.FileLinker, suite graph.Symbol, wanted func(graph.Symbol) bool) {
	byName := map[string][]*link.Value{}
	for _, fixture := range l.TaggedDeclarations(python.AutouseTag) {
		// That of another test module would have to be imported, and most are not.
		if !wanted(fixture) || fixture.Decl().Kind == facts.Function && isTestModule(fixture.Source.Path) && l.Source.Facts.Binding(facts.Module, fixture.Name()) == nil {
			continue
		}
		name := nameOf(l.Evaluator, fixture)
		seen, known := byName[name]
		if !known {
			seen = slices.Collect(visible(l.Evaluator, suite, name))
			byName[name] = seen
		}
		if slices.ContainsFunc(seen, func(v *link.Value) bool { return v.Symbol == fixture }) {
			l.Edge(seen[0].Symbol, 0, graph.RunsBefore, graph.Implicit|graph.Exact)
		}
	}
}
