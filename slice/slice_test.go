package slice_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/slice"
)

var billing = `
-- rates.py --
CAP = 20

def charge(days, rate):
    """What a late loan costs."""
    fine = days * rate
    return min(fine, CAP)
-- closing.py --
import json
from rates import charge

def close(loans, today):
    base = 0.25
` + padding(4, "opening") + `    rate = base * 2
    extras = {}
` + padding(4, "middle") + `    for loan in loans:
        if loan.lost:
` + padding(12, "lost") + `        elif loan.stolen:
` + padding(12, "stolen") + `        else:
            fine = charge(
                today - loan.due,
                rate,
            )
` + padding(12, "between") + `            extras[loan.id] = fine
` + padding(4, "closing") + `    return json.dumps(extras)
-- report.py --
from closing import close

def daily(loans):
    return close(loans, 0)
`

const addedParameter = `-- after/rates.py --
CAP = 20

def charge(days, rate, branch):
    """What a late loan costs."""
    fine = days * rate * branch.factor
    return min(fine, CAP)
`

const chargeLine = "closing.py:40"

func TestSymbolFollowsTheData(t *testing.T) {
	text := open(t, billing).slice(t, request("charge", "", 0)).Text
	expect(t, text,
		"fine = days * rate", "CAP = 20",
		"def close(loans, today):", "for loan in loans:", "if loan.lost:", "elif loan.stolen:", "else:",
		"                rate,\n", "rate = base * 2", "extras[loan.id] = fine", "return json.dumps(extras)",
		"return close(loans, 0)",
		"!'opening'", "!'middle'", "!'lost'", "!'stolen'", "!'between'", "!'closing'")
}

func TestPrunedDefinitionsHaveGhosts(t *testing.T) {
	w := open(t, `-- a.py --
import os
LIMIT = 3
def f(x): return x
def g():
`+padding(4, "a")+`    import sys
    base = 1
`+padding(4, "b")+`    size = base + LIMIT + len(os.sep + sys.platform)
    f(size)
`)
	expect(t, w.slice(t, request("f", "", 0)).Text,
		"\t    base = ...  # line 13, pruned", "\t    sys = ...  # line 12, pruned",
		"\tLIMIT = ...  # line 2, pruned", "\tos = ...  # imported, pruned", "!size = ...")
}

func TestWhatFillsAnArgumentIsKept(t *testing.T) {
	w := open(t, `-- a.py --
def send(**fields): pass
def g(name):
    fields = {}
`+padding(4, "a")+`    fields["name"] = name
`+padding(4, "b")+`    send(**fields)
`)
	expect(t, w.slice(t, request("send", "", 0)).Text, `fields["name"] = name`, "!'a'", "!'b'")
}

func TestMarginsAndShortFunctions(t *testing.T) {
	w := open(t, `-- a.py --
def f(): pass
def long():
`+padding(4, "a")+`    f()
    print(
        "cut",
    )
`+padding(4, "b")+`def short():
`+padding(4, "c")+`    f()
    print(7)
    print(8)
`)
	// Eight of the eleven lines of short are kept anyway.
	expect(t, w.slice(t, request("f", "", 0)).Text, "8\t    print(5)", "9\t    print(6)", "!7\t    print(4)\n8", "!print(\n", "'c'", "!'a'")
}

func TestFinding(t *testing.T) {
	w := open(t, billing+addedParameter)
	result := w.slice(t, request(chargeLine, "", 0))
	expect(t, result.Text,
		chargeLine+`: error: call to charge lacks "branch"`, "-\tdef charge(days, rate):", "3\tdef charge(days, rate, branch):",
		"rate = base * 2", "!report.py")

	for _, subject := range []ops.Subject{{Target: "closing.py:42"}, {Cursor: &ops.Cursor{File: "closing.py", Line: 40, Column: 21}}} {
		if other := w.slice(t, ops.SliceRequest{Subject: subject}); other.Text != result.Text {
			t.Errorf("%+v gives another slice:\n%s", subject, other.Text)
		}
	}
	expect(t, w.slice(t, request("closing.py:5", "", 0)).Text, "closing.py::close, a function", "!error")
}

func TestSmallestBudgetIsNamedAndHoldsTheEssentials(t *testing.T) {
	w := open(t, billing+addedParameter)
	for _, target := range []string{chargeLine, ""} {
		needed := w.needed(t, request(target, "", 1))
		expect(t, w.slice(t, request(target, "", needed)).Text,
			"-\tdef charge(days, rate):", "3\tdef charge(days, rate, branch):", "fine = charge(", "rate = base * 2",
			"the rest of charge", "!print(")
		if again := w.needed(t, request(target, "", needed-1)); again != needed {
			t.Errorf("%q needs %d tokens, and then %d", target, needed, again)
		}
	}
}

func (w workspace) needed(t *testing.T, r ops.SliceRequest) int {
	t.Helper()
	_, err := w.Slice(t.Context(), r)
	small, ok := errors.AsType[*slice.BudgetError](err)
	if !ok {
		t.Fatalf("%+v: got %v, want a budget that is too small", r, err)
	}
	return small.Needed
}

func TestDefaultBudgetGrowsToHoldAFinding(t *testing.T) {
	call := "-- b.py --\nfrom a import f\nf(\n" + strings.Repeat("    'a rather long argument',\n", 100) + ")\n"
	w := open(t, "-- a.py --\ndef f(*words): pass\n"+call+"-- after/a.py --\ndef f(*words, sep): pass\n")
	if text := w.slice(t, request("b.py:2", "", 0)).Text; strings.Count(text, "long argument") != 100 {
		t.Errorf("the statement is not whole:\n%s", text)
	}
}

func TestPendingChange(t *testing.T) {
	expect(t, open(t, billing+addedParameter).slice(t, request("", "", 0)).Text,
		"1 change since", "[error: call to charge lacks \"branch\", which is now required]\n40\t",
		"charge no longer has:\n-\t    fine = days * rate\n", "branch.factor", "!'middle'")
}

func TestSoftChangeKeepsItsEditsLongest(t *testing.T) {
	body := strings.Repeat(padding(4, "same"), 20)
	w := open(t, "-- a.py --\ndef f():\n"+body+"    return 1\n-- b.py --\nimport a\nprint(a.f())\n-- after/a.py --\ndef f():\n"+body+"    return 2\n")
	result := w.slice(t, request("", "", 250))
	expect(t, result.Text, "f: body changed.\n", "return 2", "print(a.f())", "the rest of f")
	if !slices.Equal(result.Omitted, []string{"a.py::f"}) {
		t.Errorf("omitted %v", result.Omitted)
	}
}

func TestRemovedNames(t *testing.T) {
	w := open(t, `-- a.py --
import time
def old(x):
    return x
def now():
    return time.time()
-- b.py --
from a import old
old(1)
-- after/a.py --
def fresh(x, y):
    return x + y
def now():
    return time.time()
`)
	expect(t, w.slice(t, request("b.py:2", "", 0)).Text, "a.py::old: removed. It was:\n-\tdef old(x):", "from a import old", "def fresh(x, y):")
	expect(t, w.slice(t, request("a.py:4", "", 0)).Text, "time is no longer imported", "-\timport time")
}

func manyCallers(n int) (archive string) {
	for i := range n {
		archive += fmt.Sprintf("-- user%02d.py --\nfrom rates import charge\n\ndef use(days):\n    return charge(days, %d)\n", i, i)
	}
	return archive
}

func TestWhatIsDroppedIsNamed(t *testing.T) {
	w := open(t, billing+manyCallers(40)+addedParameter)
	result := w.slice(t, request("", "full", 900))
	shown := strings.Count(result.Text, "[error: ")
	expect(t, result.Text, "41 findings.", fmt.Sprintf("a larger budget adds: %d findings", 41-shown), fmt.Sprintf("\nuser%02d.py:4\n", shown-1))

	result = w.slice(t, request("charge", "", 700))
	for i := range 40 {
		file := fmt.Sprintf("user%02d.py", i)
		kept := slices.ContainsFunc(result.Files, func(f ops.SlicedFile) bool { return f.File == file })
		if omitted := slices.Contains(result.Omitted, file+"::use"); kept == omitted {
			t.Errorf("%s: kept is %v, and so is omitted", file, kept)
		}
	}
}

func TestModes(t *testing.T) {
	w := open(t, billing)
	expect(t, w.slice(t, request("charge", "full", 0)).Text, "'opening'", "'lost'", "'closing'")
	expect(t, w.slice(t, request("charge", "skeleton", 0)).Text, "What a late loan costs", "def close(", "!days * rate", "!fine = charge(")
	for _, r := range []ops.SliceRequest{request("charge", "tiny", 0), request("charge", "", -1)} {
		if _, err := w.Slice(t.Context(), r); err == nil {
			t.Errorf("%+v was accepted", r)
		}
	}
}

const service = `-- app.py --
from typing import Annotated
from fastapi import Depends, FastAPI
from pydantic import BaseModel
import store

app = FastAPI()

class ItemIn(BaseModel):
    name: str

def current_user(token: str):
    return token.lower()

User = Annotated[str, Depends(current_user)]

@app.middleware("http")
async def timing(request, call_next):
    return await call_next(request)

@app.post("/items")
def create(user: User, item: ItemIn):
    store.warm()
    return store.save(user, item.name)
-- store.py --
from sqlalchemy import Column, String
from sqlalchemy.orm import DeclarativeBase

class Base(DeclarativeBase): pass

class Item(Base):
    __tablename__ = "items"
    name = Column(String)

def warm():
    print("warming")


def save(owner, name):
    return Item(name=clean(name))

def clean(text):
    return text.strip()
`

func TestRoute(t *testing.T) {
	expect(t, open(t, service).slice(t, request("POST /items", "", 0)).Text,
		"POST /items, handled by app.py::create", "name: str", "User = Annotated", "token.lower()",
		"[runs before the handler]\n16\t@app.middleware", "[called by create]\n14\tdef save", "text.strip()", "name = Column(String)", "!warming")
}

func TestOtherKindsOfSymbol(t *testing.T) {
	w := open(t, service)
	for target, phrases := range map[string][]string{
		"Item.name":  {"a column with 1 user", "class Item(Base):", "name = Column(String)", "Item(name=clean(name))", "!warming"},
		"store.Item": {"a model", "__tablename__", "def save"},
		"User":       {"a variable", "def create("},
		"store.py":   {"a module", "warming", "store.warm()"},
		"create":     {"It handles POST /items.", "!Nothing"},
	} {
		expect(t, w.slice(t, request(target, "", 0)).Text, phrases...)
	}
}

func TestOverridesAndTheirCallers(t *testing.T) {
	w := open(t, `-- base.py --
class Shape:
    def area(self): return 0
-- square.py --
from base import Shape
class Square(Shape):
    def area(self): return 4
-- use.py --
from base import Shape
def total(shape: Shape):
    return shape.area()
`)
	expect(t, w.slice(t, request("Square.area", "", 0)).Text, "shape.area()")
	expect(t, w.slice(t, request("Shape.area", "", 0)).Text, "[overrides Shape.area]")
	expect(t, w.slice(t, request("total", "", 0)).Text, "1 override may run in its place")
}

func TestUnknownsAreAdmitted(t *testing.T) {
	w := open(t, `-- a.py --
class Machine:
    def on_start(self):
`+strings.Repeat(padding(8, "started"), 5)+`    def handle(self, event):
        return getattr(self, "on_" + event)()
-- b.py --
def run(anything):
    anything.handle("start")
`)
	expect(t, w.slice(t, request("handle", "", 0)).Text,
		"Dynamic dispatch hides what is called at a.py:39.", "1 unresolved call named handle", "'started'", "!Nothing")
	expect(t, w.slice(t, request("handle", "", 200)).Text, "Dynamic dispatch", "the rest of a.py", "!'started'")
	expect(t, w.slice(t, request("run", "", 0)).Text, "Nothing in the workspace uses it.")
}

func TestCodeStaysText(t *testing.T) {
	text := open(t, "-- a.py --\ndef f():\n    return '''\n````\n<|endoftext|>\n'''\n").slice(t, request("f", "", 0)).Text
	if !strings.HasPrefix(text, "`````\n") || !strings.HasSuffix(text, "\n`````\n") {
		t.Errorf("the fence is not longer than the code's:\n%s", text)
	}
	expect(t, text, "<|endoftext|>")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	source := "def café():\n\treturn '🙂'\n\ncafé()\n"
	plain := open(t, "-- a.py --\n"+source).slice(t, request("café", "", 0))
	saved := open(t, "-- a.py --\n\ufeff"+strings.ReplaceAll(source, "\n", "\r\n")).slice(t, request("café", "", 0))
	if plain.Text != saved.Text {
		t.Errorf("got\n%s\nwant\n%s", saved.Text, plain.Text)
	}
	if _, err := open(t, "-- empty.py --\n").Slice(t.Context(), request("empty.py", "", 0)); err != nil {
		t.Error(err)
	}
}

func TestHalfTypedBuffer(t *testing.T) {
	w := open(t, billing+addedParameter)
	w.slice(t, request("", "", 0))
	text, err := os.ReadFile(w.root + "/rates.py")
	if err != nil {
		t.Fatal(err)
	}
	for end := range len(text) {
		w.Workspace.SetBuffer("rates.py", text[:end])
		for _, target := range []string{"", "rates.py", chargeLine} {
			if _, err := w.Slice(t.Context(), request(target, "", 0)); err != nil {
				t.Fatalf("%q with %q: %v", target, text[:end], err)
			}
		}
	}
	w.Workspace.SetBuffer("rates.py", []byte("CAP = 20\n\ndef charge(days, rate, \n"))
	result, err := w.Slice(t.Context(), request("", "", 0))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, result.Text, "rates.py has a new syntax error.")
}

// For any subject, mode and budget: the budget holds, the text is what kept
// says, the least budget that is named works, and the bytes are the same again.
func TestEverySliceKeepsItsPromises(t *testing.T) {
	w := open(t, billing+service+manyCallers(12)+addedParameter)
	targets := []string{"", chargeLine, "user03.py:4", "charge", "close", "CAP", "closing.py", "closing.py:20", "POST /items", "Item.name", "store.Item", "closing.py:13-41,50"}
	modes := []string{"auto", "full", "skeleton"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		r := request(targets[random.IntN(len(targets))], modes[random.IntN(len(modes))], 1+random.IntN(1<<(6+random.IntN(6))))
		first, err := w.Slice(t.Context(), r)
		if small, ok := errors.AsType[*slice.BudgetError](err); ok {
			if small.Needed <= r.Budget {
				t.Fatalf("%+v: %v", r, err)
			}
			r.Budget = small.Needed
		}
		if second := w.slice(t, r); first != nil && first.Text != second.Text {
			t.Fatalf("%+v gave\n%s\nand then\n%s", r, first.Text, second.Text)
		}
	}
}
