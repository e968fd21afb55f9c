package intent_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/faultline/faultline/impact"
	"github.com/faultline/faultline/internal/intent"
)

// hear returns what is said of some edits, each a file and its new text. What is proven has a "!".
func hear(t *testing.T, archive string, edits ...string) (said []string) {
	t.Helper()
	w := open(t, archive)
	before := w.read()
	for i := 0; i < len(edits); i += 2 {
		w.write(edits[i], edits[i+1])
	}
	now := w.read()
	report, err := impact.Compare(t.Context(), before.Snapshot, now.Snapshot)
	must(t, err)
	reasons, err := intent.Trial{Report: report, Then: before.Book, Present: now.Book}.Hear(t.Context())
	must(t, err)
	for _, r := range reasons {
		if r.Check != intent.Orphans {
			said = append(said, fmt.Sprintf("%s:%d %s%s", r.File, r.Line, r.Check, map[bool]string{true: "!"}[r.Proven]))
		}
	}
	return said
}

func TestRulesHoldInEachLanguage(t *testing.T) {
	const layers = `
-- .faultline.toml --
[[forbid]]
from = "core"
to = "web/**"
[[forbid]]
from = "core"
-- go.mod --
module shop
-- web/w.go --
package web
func Show() {}
type Page struct{}
-- web/w.ts --
export function show() {}
-- web/w.py --
def show(): ...
-- relay.py --
from web.w import show
-- core/old.py --
from web.w import show
def first():
    show()
`
	equal(t, "Go", hear(t, layers, "core/c.go", "package core\nimport \"shop/web\"\nfunc F() { web.Show() }\nvar P web.Page\n"), []string{"core/c.go:3 rule!", "core/c.go:4 rule!"})
	equal(t, "TypeScript", hear(t, layers, "core/c.ts", "import { show } from '../web/w'\nshow()\n"), []string{"core/c.ts:1 rule!", "core/c.ts:2 rule!"})
	for _, text := range []string{"import '../web/w'", "export * from '../web/w'", "export const w = require('../web/w')", "export const w = import('../web/w')"} {
		equal(t, text, hear(t, layers, "core/c.ts", text), []string{"core/c.ts:1 rule!"})
	}
	for _, text := range []string{"import web.w", "from web import w", "from web.w import *"} {
		equal(t, text, hear(t, layers, "core/c.py", text), []string{"core/c.py:1 rule!"})
	}
	equal(t, "through a relay", hear(t, layers, "core/c.py", "import relay\nrelay.show()\n"), []string{"core/c.py:2 rule!"})
	equal(t, "the other way", hear(t, layers, "web/v.py", "from core.old import first\nfirst()\n"), nil)
	equal(t, "an old breach, renamed", hear(t, layers, "core/old.py", "from web.w import show\n\ndef second():\n    show()\n"), nil)
	equal(t, "one more", hear(t, layers, "core/old.py", "from web.w import show\ndef first():\n    show()\n    show()\n"), []string{"core/old.py:4 rule!"})
}

func TestNewCodeMustBindAndNameWhatExists(t *testing.T) {
	const library = payments + `-- go.mod --
module shop
-- pay/pay.go --
package pay
func Charge(amount int) {}
-- pay.ts --
export function charge(amount: number) {}
-- old.py --
from pay import charge
def wrong():
    charge()
`
	equal(t, "Python", hear(t, library, "n.py", "import pay\npay.charge()\npay.absent()\nimport far\nfar.absent()\n"), []string{"n.py:2 new-call!", "n.py:3 new-call!"})
	equal(t, "Go", hear(t, library, "n.go", "package shop\nimport \"shop/pay\"\nfunc F() {\npay.Charge()\npay.Absent()\n}\n"), []string{"n.go:4 new-call!", "n.go:5 new-call!"})
	equal(t, "TypeScript", hear(t, library, "n.ts", "import { charge } from './pay'\nimport { absent } from './pay'\ncharge()\n"), []string{"n.ts:2 new-call!", "n.ts:3 new-call!"})
	equal(t, "an old mistake", hear(t, library, "old.py", "from pay import charge\ndef wrong():\n    print(1)\n    charge()\n"), nil)
}

func TestWhatMayBeRightIsNotFailed(t *testing.T) {
	const library = `
-- base.py --
class Plugin:
    def __secret(self): ...
    def run(self): ...
class Mail(Plugin):
    def send(self): ...
    def run(self, fast): ...
class Holder:
    @property
    def plugin(self) -> Plugin: ...
-- conf/__init__.py --
-- app/clouds/acme/__init__.py --
-- app/clouds/acme/keys.py --
-- types.d.ts --
declare namespace Runner { interface Chain {} }
`
	for text, want := range map[string][]string{
		"def f(p: Plugin): p.absent()":             {"n.py:2 new-call!"},
		"Plugin().run(); p = Plugin(); p.absent()": {"n.py:2 new-call!"},
		"absent()":                                                {"n.py:2 new-call!"},
		"def f(p: Plugin): p.send()":                              nil,
		"def f(p: Plugin): p._Plugin__secret()":                   nil,
		"def f(h: Holder): h.plugin.absent()":                     nil,
		"def f(p: Plugin): p.run(True)":                           {"n.py:2 new-call"},
		"try:\n    from conf import local\nexcept Exception: ...": {"n.py:3 new-call"},
	} {
		equal(t, text, hear(t, library, "n.py", "from base import Plugin, Holder\n"+text+"\n"), want)
	}
	equal(t, "a library of a folder's name", hear(t, library, "app/clouds/acme/n.py", "from acme import Client\nimport app.clouds.acme.keys\n"), nil)
	equal(t, "a global", hear(t, library, "n.ts", "new HostThing()\n"), []string{"n.ts:1 new-call"})
	equal(t, "a test runner's", hear(t, library, "n.test.ts", "beforeThat(() => {})\n"), nil)
	equal(t, "a page's", hear(t, library, "n.js", "$('a')\n"), nil)
}

func TestOnlyAnAcceptedContractBinds(t *testing.T) {
	const accepted = "\nfaultline-accepted: {'pay.py::spare': '()'}\n---\n"
	edited := strings.Replace(strings.TrimPrefix(payments, "\n-- pay.py --\n"), "spare()", "spare(x=1)", 1)
	for keys, want := range map[string][]string{
		"kind: decision}" + accepted:                   {"n.md:2 stale-note!"},
		"kind: learning}" + accepted:                   {"n.md:2 stale-note"},
		"kind: decision, status: proposed}" + accepted: {"n.md:2 stale-note"},
		"kind: decision}\n---\n":                       nil,
	} {
		equal(t, keys, hear(t, payments+"-- n.md --\n---\nfaultline: {covers: 'pay.py::spare', "+keys, "pay.py", edited), want)
	}

	const note = "---\nfaultline: {covers: 'pay.py::spare', kind: decision}" + accepted
	renamed := strings.Replace(edited, "spare(x=1)", "extra()", 1)
	equal(t, "renamed", hear(t, payments+"-- n.md --\n"+note, "pay.py", renamed), []string{"n.md:2 stale-note!"})
	equal(t, "and followed", hear(t, payments+"-- n.md --\n"+note, "pay.py", renamed, "n.md", strings.ReplaceAll(note, "spare", "extra")), nil)
}

func TestConventionsAreLearntFromEnoughNames(t *testing.T) {
	exported := "-- go.mod --\nmodule m\n-- old.go --\npackage m\n"
	for i := range 30 {
		exported += fmt.Sprintf("func DoIt%d() {}\n", i)
	}
	equal(t, "Go", hear(t, exported, "n.go", "package m\nfunc helper() {}\nfunc Do_It() {}\n"), []string{"n.go:3 naming"})

	for _, c := range []struct {
		pattern string
		count   int
		want    []string
	}{{"do_it%d", 30, []string{"n.py:1 naming"}}, {"doIt%d", 30, []string{"n.py:2 naming"}}, {"do_it%d", 5, nil}} {
		archive := "-- old.py --\n"
		for i := range c.count {
			archive += "def " + fmt.Sprintf(c.pattern, i) + "(): ...\n"
		}
		equal(t, c.pattern, hear(t, archive, "n.py", "def newOne(): ...\ndef new_two(): ...\ndef plain(): ...\n"), c.want)
	}
}
