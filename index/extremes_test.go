package index

import (
	"fmt"
	"strings"
	"testing"
)

// rounds repeats a format, with the number of each round and of the one before.
func rounds(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("THIS", fmt.Sprint(i+1), "LAST", fmt.Sprint(i)).Replace(format))
	}
	return text.String()
}

func TestExtremeFilesAreRefusedWithAReason(t *testing.T) {
	var stairs strings.Builder
	for i := range 70 {
		stairs.WriteString(strings.Repeat("    ", i) + "if a:\n")
	}
	cases := map[string]struct{ text, reason string }{
		"deep/tsconfig.json": {strings.Repeat(`["]",/*]*/`, 100_000), "nested more than 200 levels deep"},
		"wide/tsconfig.json": {`{"include": [` + strings.Repeat(`"[[", [], // {{`+"\n", 1000) + "]}", ""},
		"stairs.py":          {stairs.String() + strings.Repeat("    ", 70) + "pass\n", "indented by more than 255 columns"},
		"aligned.py":         {"f(a,\n" + strings.Repeat(" ", 300) + "b)\n", ""},
		"handlers.py":        {"def f():\n try: v = 0\n" + rounds(7000, " except ETHIS: v = 1\n"), ""},
		"intricate.py":       {"try:\n" + strings.Repeat(" v = 1\n", 5000) + rounds(5000, "except ETHIS: pass\n"), "too intricate"},
		"nested.py":          {rounds(30, "def fLAST(): return fTHIS()"+strings.Repeat(".a", 1000)+"\n"), "nested more than 20000 deep"},
		"chain.go":           {"package a\nvar a = b" + strings.Repeat(".c()", 5000), "nested more than 2000 levels deep"},
	}
	files := map[string]string{}
	for path, c := range cases {
		files[path] = c.text
	}
	g := once(folder(t, files)).Graph()
	for path, c := range cases {
		if got := g.File(path).Skipped + g.File(path).Mistake; !strings.Contains(got, c.reason) || c.reason == "" && got != "" {
			t.Errorf("%s is refused for %q, want %q", path, got, c.reason)
		}
	}
}

// A call is resolved at the near end of a chain. At the far end it is unknown, and never proven to be missing.
func TestLongChainsEndInTheUnknown(t *testing.T) {
	const origin = "class C0:\n    def m(self): pass\n"
	wildcards := map[string]string{"a.py": origin, "m0.py": "from a import *\n", "use.py": "from m90 import C0 as A\nfrom m110 import C0 as B\nA().m()\nB().m()\n"}
	for i := range 110 {
		wildcards[fmt.Sprintf("m%d.py", i+1)] = fmt.Sprintf("from m%d import *\n", i)
	}
	for name, files := range map[string]map[string]string{
		"wildcards": wildcards,
		"bases":     {"a.py": origin + rounds(600, "class CTHIS(CLAST): pass\n"), "use.py": "\nimport a\na.C200().m()\na.C600().m()\n"},
		"mixins": {
			"a.py":   origin + rounds(300, "class CTHIS: pass\n") + "class A(" + rounds(200, "CTHIS, ") + "C0): pass\nclass B(" + rounds(300, "CTHIS, ") + "C0): pass\n",
			"use.py": "\nimport a\na.A().m()\na.B().m()\n",
		},
		"results": {"a.py": origin + "def f0(): return C0()\n" + rounds(600, "def fTHIS(): return fLAST()\n"), "use.py": "\nimport a\na.f200().m()\na.f600().m()\n"},
	} {
		t.Run(name, func(t *testing.T) {
			g := once(folder(t, files)).Graph()
			if got := fmt.Sprint(users(g, "a.py::C0.m")); got != "[use.py:3]" {
				t.Errorf("the calls are %s", got)
			}
			for _, miss := range g.File("use.py").Misses {
				if miss.Proven {
					t.Errorf("%+v is taken as proven", miss)
				}
			}
		})
	}
}
