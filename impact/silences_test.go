package impact_test

import (
	"strings"
	"testing"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/index"
)

func TestSilences(t *testing.T) {
	const reported, unexplained = "(reported)", "(lacks a reason)"
	const table = "from sqlalchemy import Column, text\nfrom sqlalchemy.orm import declarative_base\nclass Row(declarative_base()):\n  __tablename__ = 'rows'\n  id = Column()\n"
	for _, language := range []struct {
		lib, before, after, user, header, footer string
		// want gives, for each piece of code with one finding, the reason that silences it.
		want map[string]string
	}{
		{"lib.py", "def f(a=0): pass", "def f(b, c): pass", "user.py", "from lib import f\n", "", map[string]string{
			"f()": reported,
			"f()  # faultline: ignore é, on purpose":                        "é, on purpose",
			"f()  #faultline:ignore[missing-argument]: why":                 "why",
			"f()  # noqa  # faultline: ignore[x, missing-argument] -- why":  "why",
			"f()  # faultline: ignore[missing-await] why":                   reported,
			"f()  # faultline: ignored why":                                 reported,
			"f()  # faultline: ignore":                                      unexplained,
			"f()  # faultline: ignore[missing-argument] ":                   unexplained,
			"# faultline: ignore why\r\nf()":                                "why",
			"def g():\n  # faultline: ignore why\n  # noqa\n  f()":          "why",
			"# faultline: ignore why\n\nf()":                                reported,
			"x = 1  # faultline: ignore why\nf()":                           reported,
			"f('# faultline: ignore why')":                                  reported,
			"f(f'\\n{1} # faultline: ignore why')":                          reported,
			"x = '''\n# faultline: ignore why\n'''; f()":                    reported,
			"f('# faultline: ignore not this')  # faultline: ignore but it": "but it",
		}},
		{"lib.py", table + "  old = Column()", table, "user.py", "from sqlalchemy import text\n", "", map[string]string{
			"text('''\nSELECT old FROM rows''')":                          reported,
			"# faultline: ignore why\ntext('''\nSELECT old FROM rows''')": "why",
		}},
		{"lib.ts", "export function f(a?: any) {}", "export function f(b: any, c: any) {}", "user.tsx", "import { f } from './lib'\n", "", map[string]string{
			"f() // faultline: ignore why":                            "why",
			"/* faultline: ignore why */ f()":                         "why",
			"f() /* faultline: ignore */":                             unexplained,
			"const x = <p>\n{/* faultline: ignore why */}\n{f()}</p>": "why",
			"const x = <p>{f()} // faultline: ignore why\n</p>":       reported,
			"f(`\\n // faultline: ignore why`)":                       reported,
			"f('// faultline: ignore why')":                           reported,
		}},
		{"lib.go", "package p\nfunc f(...string) {}", "package p\nfunc f(b, c string) {}", "user.go", "package p\nfunc g() {\n", "\n}", map[string]string{
			"f() //faultline:ignore why":        "why",
			"\t// faultline: ignore why\n\tf()": "why",
			`f("\n // faultline: ignore why")`:  reported,
			"f(`// faultline: ignore why`)":     reported,
		}},
	} {
		t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
		w, err := index.Open(t.TempDir(), index.Options{Changed: func() {}})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = w.Close() })
		set := func(path, text string) *impact.Report {
			w.SetBuffer(path, []byte(text+"\n"))
			before, now, err := w.Compare(t.Context(), "")
			if err != nil {
				t.Fatal(err)
			}
			return compare(t, before, now)
		}
		set(language.lib, language.before)
		set(language.user, language.header+language.footer)
		set(language.lib, language.after)

		for code, want := range language.want {
			r := set(language.user, language.header+code+language.footer)
			got := reported
			switch {
			case len(r.Findings)+len(r.Silenced) != 1:
				got = strings.Join(findings(r), "; ")
			case len(r.Silenced) == 1:
				got = r.Silenced[0].Reason
			case strings.Contains(r.Findings[0].Message, "needs a reason"):
				got = unexplained
			}
			if got != want {
				t.Errorf("%q: got %q, want %q", code, got, want)
			}
		}
	}
}
