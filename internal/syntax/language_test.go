package syntax

import "testing"

func TestNoNestingOfARealTreeIsImpossible(t *testing.T) {
	for language, text := range map[*Language]string{
		PythonLanguage():     "@d\nasync def f(a: int = 1, *b) -> list[int]:\n    with g() as (h, i):\n        return [f'{x!r}' for x in a if x not in b]\n",
		TypeScriptLanguage(): "export class A<T> extends B { @d() m({ a }: T, ...b): void { return a?.c ?? `${<T>b}` } }",
		TSXLanguage():        "const A = ({ a }) => <p b={a}>{a.map(async (x) => x)}</p>",
		GoLanguage():         "package p\n\nfunc (r *R[T]) f(a ...int) (err error) { for i := range a { defer g(T{b: i}) }; return }\n",
	} {
		tree, err := language.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		var nestings []Nesting
		for _, n := range tree.Nodes[1:] {
			if n.Named {
				nestings = append(nestings, Nesting{tree.Nodes[n.Parent].Symbol, n.Symbol, n.Role})
			}
		}
		// Only the one that is added at the end is refused.
		if i := language.Impossible(append(nestings, Nesting{Parent: language.Nodes["comment"]})); i != len(nestings) {
			t.Errorf("in %s, nesting %d of %d is impossible", language.Name, i, len(nestings))
		}
	}
}
