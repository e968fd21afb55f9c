package golang

import (
	"slices"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

func extracted(t *testing.T, text string) *facts.File {
	t.Helper()
	parser := syntax.NewParser()
	defer parser.Close()
	f, err := extract(parser, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestValidCodeIsReadWhole(t *testing.T) {
	for _, code := range []string{
		"type A[T any] = []T",
		"type (\n\tA[K comparable, V any] = map[K]V\n)",
		"type A[S ~[]E, E any] = func(S) E",
		"type A[\n\tT any,\n] = []T",
		"var A = new(1 + 2)",
		"var A = new(f(1))",
		"var A, b = new(\"a\"), new([]int)",
		"var A, b = new(true), new(map[int]int)",
		"var A = new([]int{1})",
		"var A = new(map[int]int{1: 1})",
		"var A = new(func() {})",
		"var A, b = new(-1), new([]func())",
		"var A = g[int](1)",
		"func A() { g[int](1); g[a.B, *C](1); go g[int](1); defer (g)() }",
		"func A() { for range 3 { <-c } }",
		"func A() { a: for { break a }; b: }",
		"func A(new, make int) { _ = new + make }",
		"func A() { new := f; new(1, 2) }",
		"func A(int, ...string) (_ int, _ error)",
		"func A() { nil, true, iota := 1, 2, 3 }",
		"func A[P *T,]() {}",
		"type A interface{ ~int | ~[]byte; m() }",
		"type A struct{ *b.C[int]; d, e int `f` }",
		"const (); var (); type (); const A = 0x1p-2",
		"var Ünï, A = '\\'', `\\`",
	} {
		text := "package p\n\n" + code + "\n\nfunc last() {}"
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			f := extracted(t, saved)
			if len(f.Errors) > 0 || f.Binding(facts.Module, "A") == nil || f.Binding(facts.Module, "last") == nil {
				t.Errorf("%q has the errors %v and %d names", saved, f.Errors, len(f.BindingsOf(facts.Module)))
			}
		}
	}
}

func TestWhatGoRefusesIsAnError(t *testing.T) {
	for _, code := range []string{
		"func f(a int, b) {}",
		"func f(a ...int, b int) {}",
		"func f(a, a int) {}",
		"func f() (a int, error) {}",
		"func f() { a.b }",
		"func f() {",
		"func (a) {}",
		"func () f() {}",
		"a := 1",
		"type A",
		"type\nfunc g() {}",
		"var a\nfunc g() {}",
		"const a =\nfunc g() {}",
		"var a = b.\nfunc g() {}",
		"type A struct {\n\tb []\n\tc int\n}",
		"type A struct {\n\tb,\n}",
	} {
		if len(extracted(t, "package p\n\n"+code+"\n").Errors) == 0 {
			t.Errorf("no error in %q", code)
		}
	}
}

func TestABrokenManifestHasOneMistakeAndKeepsTheRest(t *testing.T) {
	for _, mistake := range []string{"requir a v1.0.0", "require a", "require \"a", "replace b =>", "go one\nrequire"} {
		before := "module m\n\n"
		f, err := extractMod(nil, []byte(before+mistake+"\nreplace a => ./a\n"))
		if err != nil {
			t.Fatal(err)
		}
		line, _, _ := strings.Cut(mistake, "\n")
		onItsLine := facts.Span{Start: uint32(len(before)), End: uint32(len(before + line))}
		if len(f.Values(facts.Mistake)) != 1 || len(f.Errors) != 1 || !onItsLine.Contains(f.Errors[0].Start) {
			t.Errorf("%q has the mistakes %q at %v", mistake, f.Values(facts.Mistake), f.Errors)
		}
		if got := slices.Concat(f.Values("module"), f.Values("replace")); !slices.Equal(got, []string{"m", "a ./a"}) {
			t.Errorf("%q leaves %q", mistake, got)
		}
	}
}
