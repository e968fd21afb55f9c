package slice_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestFailingStatementHasGhostsAtAnyBudget(t *testing.T) {
	w := open(t, `-- a.py --
def f(x): pass
-- b.py --
import a, os
def g(name):
    text = ""
`+padding(4, "a")+`    text += name
`+padding(4, "b")+`    text += a.f(1) + os.sep
-- after/a.py --
def f(x, y): pass
`)
	least := w.needed(t, request("b.py:19", "", 1))
	expect(t, w.slice(t, request("b.py:19", "", least)).Text, "\ta, os = ...  # imported", "\t    text = ...  # line 3, pruned", "!line 11,")
}

func TestVastStatementIsCutToTheFailure(t *testing.T) {
	rows := strings.Repeat("        'a row of the table',\n", 60)
	w := open(t, "-- a.py --\ndef f(): pass\n-- b.py --\nfrom a import f\ndef g():\n    far = 1\n"+padding(4, "a")+
		"    return [\n"+rows+"        f(),\n"+rows+"        far,\n"+rows+"    ]\n-- after/a.py --\ndef f(x): pass\n")
	text := w.slice(t, request("b.py:72", "", 0)).Text
	if expect(t, text, "return [", "f(),", "\t    ]", "far = ", "a larger budget"); strings.Count(text, "a row") > 10 {
		t.Errorf("the statement is not cut:\n%s", text)
	}
	if text := w.slice(t, request("b.py:72", "", 4000)).Text; strings.Count(text, "a row") != 180 {
		t.Errorf("the statement is not whole:\n%s", text)
	}
}

func TestLongSignatureIsGivenByItsDifference(t *testing.T) {
	declare := func(middle string) string {
		return "def f(\n    first,\n" + middle + "    third,\n    fourth=4,\n): pass\n"
	}
	for middle, want := range map[string]string{
		"    other,\n":              "In place of line 3 it had:\n-\t    second,\n\n",
		"":                          "It also had:\n-\t    second,\n\n",
		"    second,\n    added,\n": "It was the same without line 4.\n\n",
	} {
		w := open(t, "-- a.py --\n"+declare("    second,\n")+"-- b.py --\nimport a\na.f(1, second=2, third=3)\n-- after/a.py --\n"+declare(middle))
		expect(t, w.slice(t, request("b.py:2", "", 0)).Text, want, "\t    fourth=4,")
	}
}

func TestLongCauseLeavesRoomForTheCaller(t *testing.T) {
	body := `    """Says what it does."""` + "\n" + strings.Repeat(padding(4, "unchanged"), 20)
	w := open(t, "-- a.py --\ndef old(x):\n"+body+"-- b.py --\nimport a\ndef g():\n"+padding(4, "a")+"    size = 2\n"+padding(4, "b")+
		"    a.old(size)\n-- after/a.py --\ndef new(x):\n"+body)
	expect(t, w.slice(t, request("b.py:18", "", 0)).Text, "Says what it does", "size = 2", "the rest of new", "!'unchanged'")
	expect(t, w.slice(t, request("b.py:18", "", 3000)).Text, "'unchanged'", "!the rest of")
}

func TestBrokenContractShowsBothSides(t *testing.T) {
	const store = "package shop\n\ntype disk struct{}\n\nfunc Open() Store { return disk{} }\n\nfunc (disk) Put(%s) {}\n"
	w := open(t, "-- go.mod --\nmodule shop\n-- api.go --\npackage shop\n\ntype Store interface {\n\tPut(key string)\n}\n\nfunc start() { Open() }\n"+
		"-- disk.go --\n"+fmt.Sprintf(store, "key string")+"-- after/disk.go --\n"+fmt.Sprintf(store, "key string, size int"))
	for _, target := range []string{"disk.go:5", ""} {
		expect(t, w.slice(t, request(target, "", 0)).Text, "no longer satisfies", "4\t\tPut(key string)\n", "!start()")
	}

	const child = "from base import Base\nclass Child(Base):\n    def run(self%s): pass\n"
	w = open(t, "-- base.py --\nclass Base:\n    def run(self): return 'base'\n-- child.py --\n"+fmt.Sprintf(child, "")+"-- after/child.py --\n"+fmt.Sprintf(child, ", fast"))
	expect(t, w.slice(t, request("child.py:3", "", 0)).Text, "no longer fits", "return 'base'")
}

func TestListedFindingIsLabelledWhereItShows(t *testing.T) {
	w := open(t, "-- a.py --\ndef f(): pass\n-- b.py --\nfrom a import f\ndef g():\n"+strings.Repeat("    f()\n", 5)+"-- after/a.py --\ndef f(x): pass\n")
	text := w.slice(t, request("", "", 0)).Text
	if expect(t, text, "3 more alike"); strings.Count(text, "[error: ") != strings.Count(text, "\t    f()") || strings.Count(text, "[error: ") < 3 {
		t.Errorf("a broken line looks sound:\n%s", text)
	}
}
