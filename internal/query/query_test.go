package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/python"
	"pgregory.net/rapid"

	"github.com/faultline/faultline/internal/syntax"
)

const sample = `import os
import sys

# one
# two
@cached
def first(a, b=1, *rest) -> int:
    x = y = a + b
    print(a, "é", b, sep=x)
    if not a:
        return a == a
    return os.path.join(a, b)

class Box(Base, Other):
    # three
    def get(self):
        return [1, two, 3, 4]
    size = 0
    @property
    @cached
    def put(self, item):
        pass
    def bare(): pass
`

func parsed(t rapid.TB, language *syntax.Language, text string) *syntax.Concrete {
	tree, err := language.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func matchesOf(t *testing.T, tree *syntax.Concrete, text string) []Match {
	t.Helper()
	q, err := Compile(tree.Language, text)
	if err != nil {
		t.Fatal(err)
	}
	matches, err := q.Search(t.Context(), tree)
	if err != nil {
		t.Fatal(err)
	}
	return matches
}

func TestMatchesWhatTreeSitterDoes(t *testing.T) {
	tree := parsed(t, syntax.PythonLanguage(), sample)
	root, err := sitter.ParseCtx(t.Context(), []byte(sample), python.GetLanguage())
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		`(_) @a`,
		`(module) @a`,
		`(call function: (_) @a arguments: (argument_list (identifier) @b))`,
		`(call (argument_list . (_) @a))`,
		`(call (argument_list (_) @a .))`,
		`(argument_list (_) @a . (_) @b)`,
		`(argument_list (identifier) @a (identifier) @b)`,
		`(function_definition name: (_) @a !return_type)`,
		`(function_definition name: (_) @a return_type: (_)? @b)`,
		`(binary_operator operator: "+" @a)`,
		`(comparison_operator _ @a)`,
		`["def" "class" "return"] @a`,
		`(call function: [(identifier) @a (attribute attribute: (_) @b)])`,
		`(return_statement (expression) @a)`,
		`(list (primary_expression/integer) @a)`,
		`(comment)+ @a`,
		`((comment)+ @a . (decorated_definition) @b)`,
		`((import_statement) @a (class_definition) @b)`,
		`(decorated_definition (decorator)* @a definition: (_ name: (_) @b))`,
		`(parameters (identifier)? @a) @b`,
		`(list (integer) @a ("," (integer) @b)+)`,
		`(class_definition name: (_) @a body: (block (function_definition name: (_) @b)))`,
		"; both\n(integer) @a\n(string) @b @c",
	} {
		var got, want []string
		for _, m := range matchesOf(t, tree, text) {
			var captures []string
			for _, c := range m.Captures {
				captures = append(captures, fmt.Sprint(c.Name, tree.Nodes[c.Node].Start, tree.Nodes[c.Node].End))
			}
			got = append(got, strings.Join(captures, ","))
		}
		theirs, err := sitter.NewQuery([]byte(text), python.GetLanguage())
		if err != nil {
			t.Fatal(text, err)
		}
		cursor := sitter.NewQueryCursor()
		cursor.Exec(theirs, root)
		for m, ok := cursor.NextMatch(); ok; m, ok = cursor.NextMatch() {
			var captures []string
			for _, c := range m.Captures {
				captures = append(captures, fmt.Sprint(theirs.CaptureNameForId(c.Index), c.Node.StartByte(), c.Node.EndByte()))
			}
			want = append(want, strings.Join(captures, ","))
		}
		slices.Sort(got)
		slices.Sort(want)
		if diff := cmp.Diff(want, got); diff != "" || len(got) == 0 {
			t.Errorf("%s has %d matches:\n%s", text, len(got), diff)
		}
	}
}

func TestPredicates(t *testing.T) {
	tree := parsed(t, syntax.PythonLanguage(), sample)
	const function = `(function_definition name: (_) @match parameters: (_) @p) @f `
	for text, want := range map[string]string{
		function + `(#eq? @match "get")`:                                   "get",
		function + `(#not-eq? @match get) (#set! priority 1)`:              "first put bare",
		function + `(#match? @match "^\\w{3}$")`:                           "get put",
		function + `(#not-match? @match "t")`:                              "bare",
		function + `(#any-of? @match "put" "bare")`:                        "put bare",
		function + `(#not-any-of? @match "put" "bare")`:                    "first get",
		function + `(#mentions? @p "self")`:                                "get put",
		function + `(#mentions? @f "sel" "two")`:                           "get",
		function + `(#has-parent? @f decorated_definition)`:                "first put",
		function + `(#not-has-ancestor? @f class_definition)`:              "first",
		function + `(#has-descendant? @f call list)`:                       "first get",
		`((comparison_operator (_) @a (_) @b) (#eq? @a @b))`:               "a == a",
		`((_ (decorator)+ @d (_ name: (_) @match)) (#eq? @d "@cached"))`:   "first",
		`(_ (decorator)+ @d (_ name: (_) @match) (#any-eq? @d "@cached"))`: "first put",
		`(list (_) @_item)`:                                                "[1, two, 3, 4]",
		`(class_definition superclasses: (_ (identifier) @match))`:         "Base Other",
		`(import_statement)`:                                               "import os import sys",
	} {
		var got []string
		for _, m := range matchesOf(t, tree, text) {
			got = append(got, string(tree.TextOf(m.First)))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s matches %q, want %q", text, got, want)
		}
	}
}

func TestSyntaxErrorsCanBeFound(t *testing.T) {
	tree := parsed(t, syntax.GoLanguage(), "package p\n\nfunc f() { g(1 }\n\nfunc h() { ? }\n")
	for _, text := range []string{`(ERROR)`, `(MISSING ")")`, `(MISSING)`} {
		if len(matchesOf(t, tree, text)) == 0 {
			t.Errorf("%s matches nothing in %s", text, Outline(tree, syntax.Root))
		}
	}
}

func TestAnOutlineIsAPatternForItsNode(t *testing.T) {
	tree := parsed(t, syntax.PythonLanguage(), sample)
	for _, m := range matchesOf(t, tree, `(function_definition)`) {
		if outline := Outline(tree, m.First); !slices.ContainsFunc(matchesOf(t, tree, outline), func(found Match) bool { return found.First == m.First }) {
			t.Errorf("%s does not match its own node", outline)
		}
	}
}

func TestMistakesHaveAPositionAndACause(t *testing.T) {
	for text, want := range map[string]string{
		" ; nothing":                      "line 1, column 1 of the query: it has no pattern",
		"(call\r\n\t(atribute))":          "line 2, column 3 of the query: python has no type of node \"atribute\"\n   (atribute))\n    ^",
		`(call (string) @é fun: (_))`:     `column 19 of the query: python has no field "fun"`,
		`(call (identifier)`:              "column 1 of the query: this ( is never closed",
		`(call))`:                         "column 7 of the query: a pattern is missing before this bracket, or it closes nothing",
		`(call function:`:                 "a pattern is missing at the end",
		`(call "eval")`:                   `column 7 of the query: python has no keyword or operator "eval"`,
		`(call "(`:                        "column 7 of the query: this string is not closed",
		`print(x)`:                        "column 1 of the query: expected a pattern",
		`[]`:                              "hold no pattern",
		`(call) @`:                        "column 8 of the query: a name must follow @",
		`(call name: (identifier))`:       "column 7 of the query: in python, (call) never has a child (identifier) in the field name",
		`(call (_) (block))`:              "column 11 of the query: in python, (call) never has a child (block)",
		`(identifier (_))`:                "(identifier) never has a child",
		`(#eq? @a "b")`:                   "a predicate belongs after a pattern",
		`((call) @a (#is? @a "b"))`:       "column 14 of the query: there is no predicate #is?",
		`((call) @a (#eq? @b "b"))`:       "column 18 of the query: this pattern has no capture @b",
		`((call) @a (#eq? @a))`:           "takes a capture, and then",
		`((call) @a (#eq? @a "b" "c"))`:   "column 25 of the query: this argument is one too many",
		`((call) @a (#match? @a "(b"))`:   "column 24 of the query: error parsing regexp: missing closing )",
		`((call) @a (#has-parent? @a x))`: `column 29 of the query: python has no type of node "x"`,

		`((call) @a (#match? @a "(a{30}b{30}c{30}){30}"))`: "too large",
		strings.Repeat("(_ ", 1000):                        "nested at most 64 deep",
		strings.Repeat("(_)", MaxLength):                   "at most 16384 bytes",
	} {
		if _, err := Compile(syntax.PythonLanguage(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gives %v, want %s", text, err, want)
		}
	}
}

func TestASearchIsBounded(t *testing.T) {
	tree := parsed(t, syntax.PythonLanguage(), "x = ["+strings.Repeat("a,", 2000)+"]")
	q, err := Compile(tree.Language, `(list (_) @a (_) @b (_) @c (_) @d)`)
	if err != nil {
		t.Fatal(err)
	}
	if matches, err := q.Search(t.Context(), tree); !errors.Is(err, ErrTooCostly) || len(matches) == 0 {
		t.Errorf("%d matches and %v, want some and ErrTooCostly", len(matches), err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := q.Search(cancelled, tree); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search ends with %v", err)
	}
	for _, text := range []string{`(list (_ ","?)* @a)`, `(list ((_)? ","?)* @a)`, `(list ((identifier)* ","*)+ @a)`} {
		if _, err := Compile(tree.Language, text); err == nil && len(matchesOf(t, tree, text)) == 0 {
			t.Errorf("%s matches nothing", text)
		}
	}
}

func TestAnyQueryIsSearchedOrRefused(t *testing.T) {
	tree := parsed(t, syntax.PythonLanguage(), "f(a, [1, b]) # c\n")
	var pattern *rapid.Generator[string]
	pattern = rapid.Custom(func(t *rapid.T) string {
		form := rapid.SampledFrom([]string{"_", "(_)", `","`, "(identifier)", "(expression)", "(_ %s)", "(%s)", "[%s]", "(ERROR %s)"}).Draw(t, "form")
		if strings.Contains(form, "%s") {
			parts := rapid.SliceOfN(rapid.Deferred(func() *rapid.Generator[string] { return pattern }), 1, 2).Draw(t, "parts")
			form = fmt.Sprintf(form, strings.Join(parts, rapid.SampledFrom([]string{" ", " . "}).Draw(t, "gap")))
		}
		return form + rapid.SampledFrom([]string{"", "?", "*", "+", " @a", "* @match", "+ @_b", ` @a (#eq? @a @a)`}).Draw(t, "suffix")
	})
	rapid.Check(t, func(t *rapid.T) {
		text := pattern.Draw(t, "query")
		for _, text := range []string{text, text[:rapid.IntRange(0, len(text)).Draw(t, "cut")]} {
			q, err := Compile(tree.Language, text)
			if err != nil && !strings.HasPrefix(err.Error(), "line 1, column ") {
				t.Fatal(err)
			} else if err == nil {
				if _, err := q.Search(t.Context(), tree); err != nil && !errors.Is(err, ErrTooCostly) {
					t.Fatal(err)
				}
			}
		}
	})
}
