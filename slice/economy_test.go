package slice_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestDataFlowsBackOnlyInALoop(t *testing.T) {
	w := open(t, `-- a.py --
def f(): pass
def g(items):
    seen = []
`+padding(4, "a")+`    print("before", seen)
`+padding(4, "b")+`    for item in items:
`+padding(8, "c")+`        print("again", seen)
`+padding(8, "d")+`        seen.append(f())
`)
	expect(t, w.slice(t, request("f", "", 0)).Text, `"again"`, `!"before"`)
}

func TestGhostsThatSayNothingAreLeftOut(t *testing.T) {
	w := open(t, `-- a.py --
def g(items):
    last = None
`+padding(4, "a")+`    for item in items:
        step = "a definition that is too long for a gap of one line to be bridged"
        print(last, step)
`+padding(8, "b")+`        last = item
`)
	expect(t, w.slice(t, request("a.py:12", "custom", 0)).Text, "last = ...  # line 2,", "step = ...", "!line 20,")
	w = open(t, "-- a.py --\ndef f(): pass\ndef g():\n    step = 'a definition that is too long for a gap of one line to be bridged'\n    if step:\n        f()\n")
	expect(t, w.slice(t, request("f", "", 0)).Text, "!step = ...")
}

func TestRunsEndWithTheirBrackets(t *testing.T) {
	w := open(t, "-- a.ts --\nexport interface Item {\n  id: number;\n\n  // shown\n  name: string;\n}\n"+strings.Repeat("export const other = 1;\n", 3)+
		"-- b.ts --\nimport { Item } from './a';\nexport function f(item: Item) {}\n")
	expect(t, w.slice(t, request("f", "", 0)).Text, "2\t  id: number;\n3\t\n4\t  // shown\n5\t  name: string;\n6\t}\n[lines 7-9 pruned]")
}

func TestReasonOutlivesAPrunedDecorator(t *testing.T) {
	w := open(t, "-- a.py --\ndef f(): pass\n-- b.py --\nfrom a import f\n@route(\n"+strings.Repeat("    'a rather long argument',\n", 20)+")\ndef g():\n    f()\n")
	expect(t, w.slice(t, request("f", "", 180)).Text, "[calls f]\n24\tdef g():")
}

func TestMethodsDeclaredApartAreMembers(t *testing.T) {
	w := open(t, `-- go.mod --
module shop
-- cart.go --
package shop

type Cart struct{ items int }

func Fresh() Cart { return Cart{} }
-- total.go --
package shop

func (c *Cart) Total() int {
	defer func() {
		c.items = 0
	}()
	return c.items
}
`)
	expect(t, w.slice(t, request("Cart", "", 0)).Text, "a type with 1 user.", "return c.items", "![uses Cart]\n3\tfunc (c")
	expect(t, w.slice(t, request("Cart.Total", "", 0)).Text, "!Dynamic dispatch")
}

func TestClassShowsWhatItsMethodsCall(t *testing.T) {
	w := open(t, `-- base.py --
class Client:
    def get(self, path): return path
`+padding(4, "a")+`    def unused(self): pass
-- github.py --
from base import Client
class GitHub(Client):
    def releases(self, repo): return self.get(repo)
`)
	expect(t, w.slice(t, request("GitHub", "", 0)).Text, "[called by GitHub.releases]\n2\t    def get(", "!unused")
}

func TestCalleesComeBeforeACrowdOfUsers(t *testing.T) {
	w := open(t, "-- rates.py --\nfrom money import rounded\ndef charge(days, rate): return rounded(days * rate)\n-- money.py --\ndef rounded(amount): pass\n"+manyCallers(40))
	expect(t, w.slice(t, request("charge", "", 700)).Text, "def rounded(amount)", "users")
}

func TestFarCallersAreExamples(t *testing.T) {
	w := open(t, "-- rates.py --\ndef base(): return 1\ndef charge(days, rate): return base()\n"+manyCallers(12))
	expect(t, w.slice(t, request("base", "", 0)).Text, "user01.py", "!user02.py", "[10 more call rates.py::charge]")
}

func TestRouteSpendsOnItsOwnCallees(t *testing.T) {
	work := func(name string) string {
		return fmt.Sprintf("def %s(x):\n%s    return '%s ends'\n", name, strings.Repeat("    x = x + 1\n", 25), name)
	}
	w := open(t, `-- app.py --
from fastapi import FastAPI
from work import shared, own
app = FastAPI()
@app.get("/a")
def handle(x):
    shared(x)
    return own(x)
def others(): return shared(1), shared(2), shared(3)
-- work.py --
`+work("shared")+work("own"))
	text := w.slice(t, request("GET /a", "", 560)).Text
	if expect(t, text, "'own ends'", "def shared(x)", "!'shared ends'"); strings.Count(text, "x + 1") > 27 {
		t.Errorf("the shared callee is shown in part:\n%s", text)
	}
}

func TestReadersInBulkAreListed(t *testing.T) {
	routes := ""
	for i := range 6 {
		routes += fmt.Sprintf("@app.get('/%d', response_model=ItemIn)\ndef read%d():\n%s    return store.Item()\n", i, i, padding(4, "a"))
	}
	w := open(t, strings.Replace(service, "-- store.py --", routes+"-- store.py --", 1))
	result := w.slice(t, request("Item.name", "", 0))
	expect(t, result.Text, "def read1(", "!def read2(", "[4 more alike, each a target to slice: reads name, without naming it]\napp.py::read2, read3, read4, read5")
}

func TestFirstOfACrowdShowsItsUseOfTheResult(t *testing.T) {
	first := "-- first.py --\nfrom rates import charge\ndef first():\n    fine = charge(1, 2)\n" + padding(4, "a") + "    print('owes', fine)\n"
	w := open(t, "-- rates.py --\ndef charge(days, rate): pass\n"+first+manyCallers(40))
	expect(t, w.slice(t, request("charge", "", 700)).Text, "'owes'", "users")
}

func TestAFileIsListedApartFromItsNames(t *testing.T) {
	arguments := strings.Repeat("    'a rather long argument',\n", 20)
	w := open(t, "-- a.py --\ndef f(*words): pass\n-- b.py --\nfrom a import f\nf(\n"+arguments+")\ndef g(): f(\n"+arguments+")\n")
	expect(t, w.slice(t, request("f", "", 120)).Text, "\nb.py\nb.py::g\n")
}
