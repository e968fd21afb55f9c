package pytest

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang/python"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

const conftestFile = "conftest.py"

// Find returns the fixture that a name means to a test, a fixture or a suite, or nil.
// A fixture that asks for its own name gets the one that it overrides.
func Find(e *link.Evaluator, asker graph.Symbol, name string) *link.Value {
	for fixture := range visible(e, asker, name) {
		if fixture.Symbol != asker {
			return fixture
		}
	}
	return nil
}

// visible yields the fixtures of a name that can be seen from a declaration, nearest first.
func visible(e *link.Evaluator, from graph.Symbol, name string) iter.Seq[*link.Value] {
	return func(yield func(*link.Value) bool) {
		candidates := e.TaggedDeclarations(python.FixtureTag(name))
		each := func(fixtures []*link.Value) bool {
			return !slices.ContainsFunc(fixtures, func(v *link.Value) bool { return !yield(v) })
		}
		for s := from; s.Index != facts.Module; s = s.Parent() {
			if s.Decl().Kind == facts.Class && !each(within(e, &link.Value{Kind: link.Instance, Symbol: s}, candidates)) {
				return
			}
		}
		if len(candidates) > 0 && each(within(e, e.ModuleOf(from.Source), candidates)) {
			type inFolder struct{ folder, name string }
			each(link.Settled(e, inFolder{folderOf(from.Source), name}, func() []*link.Value { return shared(e, from.Source, name, candidates) }))
		}
	}
}

// within returns those of some fixtures that a module or an instance has, as its own or not.
func within(e *link.Evaluator, scope *link.Value, candidates []graph.Symbol) (fixtures []*link.Value) {
	var name string
	var member *link.Value
	for _, candidate := range candidates {
		if (candidate.Decl().Kind == facts.Method) != scope.Is(link.Instance) {
			continue
		}
		if name != candidate.Name() {
			name, member = candidate.Name(), e.Member(scope, candidate.Name()).Value
		}
		for v := range member.Alternatives {
			if v.Has(link.Fixture) && v.Symbol == candidate {
				fixtures = append(fixtures, v)
			}
		}
	}
	return fixtures
}

// shared returns those of some fixtures that the conftest files and their plug-ins give a file.
func shared(e *link.Evaluator, source *graph.Source, name string, candidates []graph.Symbol) (fixtures []*link.Value) {
	all := conftests(e, source)
	for _, conftest := range all {
		fixtures = append(fixtures, within(e, conftest, candidates)...)
	}
	type inPlugins struct {
		conftest *graph.Source
		name     string
	}
	for _, conftest := range all {
		plugged := link.Settled(e, inPlugins{conftest.Symbol.Source, name}, func() []*link.Value { return pluggedIn(e, conftest, candidates) })
		fixtures = append(fixtures, plugged...)
	}
	return fixtures
}

// conftests returns the modules of that name in the folders around a file, nearest first.
func conftests(e *link.Evaluator, source *graph.Source) []*link.Value {
	type around string
	return link.Settled(e, around(folderOf(source)), func() (modules []*link.Value) {
		for folder := source.Path; folder != "."; {
			folder = path.Dir(folder)
			if module := e.Layout().Module(path.Join(folder, conftestFile)); module != nil {
				modules = append(modules, module)
			}
		}
		return modules
	})
}

func folderOf(source *graph.Source) string {
	folder, _ := path.Split(source.Path)
	return folder
}

// pluggedIn returns those of some fixtures that the modules in pytest_plugins have. A later one overrides.
func pluggedIn(e *link.Evaluator, conftest *link.Value, candidates []graph.Symbol) (fixtures []*link.Value) {
	list := e.Member(conftest, "pytest_plugins").Decl
	if !list.Exists() {
		return nil
	}
	f := e.Read(list)
	search := func(worth func(plugin, file string) bool) {
		for _, id := range slices.Backward(f.Items(f.Assigned(list.Index))) {
			plugin := f.Literal(id)
			if plugin != "" && slices.ContainsFunc(candidates, func(s graph.Symbol) bool { return worth(plugin, s.Source.Path) }) {
				fixtures = append(fixtures, within(e, e.Import(list.Source, plugin), candidates)...)
			}
		}
	}
	// Each look is a question that every test then has to keep, so the plug-ins that a fixture is part of come first.
	if search(isPartOf); fixtures == nil {
		search(func(_, file string) bool { return !isTestModule(file) && path.Base(file) != conftestFile })
	}
	return fixtures
}

func isPartOf(plugin, file string) bool {
	for name := range strings.SplitSeq(plugin, ".") {
		if !strings.Contains(file, name) {
			return false
		}
	}
	return true
}

// nameOf returns the name by which a fixture of any file is asked for.
func nameOf(e *link.Evaluator, fixture graph.Symbol) string {
	type named graph.Symbol
	return link.Settled(e, named(fixture), func() string {
		if slices.Contains(e.TaggedDeclarations(python.FixtureTag(fixture.Name())), fixture) {
			return fixture.Name()
		}
		return python.FixtureName(e.Read(fixture), fixture.Index)
	})
}
