package python

import (
	"cmp"

	"github.com/faultline/faultline/internal/facts"
)

// A test gets fixtures from files that it never imports. These tags find the
// candidates by their spelling, and the framework's rules confirm them.

// AutouseTag is on each fixture that runs without being asked for.
const AutouseTag = "pytest autouse"

// FixtureTag returns the tag of the fixtures that are asked for by a name.
func FixtureTag(name string) string { return "pytest fixture " + name }

// FixtureName returns the name by which a fixture is asked for.
func FixtureName(f *facts.File, function facts.DeclID) string {
	var given string
	for _, decorator := range f.List(f.Decls[function].Decorators) {
		given = cmp.Or(given, fixtureOption(f, facts.ExprID(decorator), "name"))
	}
	return cmp.Or(given, f.Name(f.Decls[function].Name))
}

func isFixture(f *facts.File, decorator facts.ExprID) bool {
	name := f.Name(f.NameOf(decorator))
	return name == "fixture" || name == "yield_fixture"
}

func fixtureOption(f *facts.File, decorator facts.ExprID, keyword string) string {
	if f.Exprs[decorator].Kind != facts.Call || !isFixture(f, decorator) {
		return ""
	}
	return f.Literal(f.Argument(decorator, -1, keyword))
}

func (x *extractor) tagFixture(id facts.DeclID, decorator facts.ExprID) {
	if d := &x.Decls[id]; d.Kind.Callable() && x.function == nil && isFixture(&x.File, decorator) {
		d.Flags |= facts.Fixture
		x.tag(FixtureTag(cmp.Or(fixtureOption(&x.File, decorator, "name"), x.Name(d.Name))), id)
		if fixtureOption(&x.File, decorator, "autouse") == "True" {
			x.tag(AutouseTag, id)
		}
	}
}
