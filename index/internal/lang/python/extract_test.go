package python

import (
	"testing"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

func extracted(t *testing.T, text string) *facts.File {
	t.Helper()
	parser := syntax.NewParser()
	defer parser.Close()
	f, err := extract(parser, []byte(text+"\n\ndef last(): pass\n"))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestWhatPythonRefusesIsAnError(t *testing.T) {
	for _, text := range []string{
		"def f(a, b: ): pass",
		"def f(a=1, b): pass",
		"def f(a, a): pass",
		"def f(*): pass",
		"def f(a: b: c): pass",
		"def f(def): pass",
		"def f():",
		"def f():\n    self.\n    g()",
		"def f():\n    a\n      b",
		"a, b: int = 1",
		"a = b: int",
		"f(a=1, b)",
		"f(**a, b)",
		"a = 'b\nc'",
		"from a import b.c",
		"if in.a: pass",
	} {
		if len(extracted(t, text).Errors) == 0 {
			t.Errorf("no error in %q", text)
		}
	}
}

func TestValidCodeIsReadWhole(t *testing.T) {
	for _, text := range []string{
		"a = t'{b}'",
		"class A[T = int, U: str = str]: pass",
		"type A[T: int] = list[T]",
		"def f():\n    a = (b.\nc)",
		"def f(a, /, *b, c, d=1, **e): f(a=1, *b, **e)",
		"a = 'b\\\nc'",
		"a = f'{\nb\n}'",
		"a: dict[str, b[1:2]] = {}",
		"type(a).b = 1",
		"match = print = 1",
		"with (a as b, c as d): pass",
		"try: pass\nexcept* A: pass",
		"a = b \\\n  + c",
	} {
		f := extracted(t, text)
		if len(f.Errors) > 0 || f.Binding(facts.Module, "last") == nil {
			t.Errorf("%q has errors at %v, or hides what follows", text, f.Errors)
		}
	}
}
