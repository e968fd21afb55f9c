// Package jest knows how the tests of Jest and Vitest replace modules and members by name.
package jest

import (
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules link what is mocked or spied on.
var Rules = framework.Rules{Link: link.Library{LinkCall: linkCall}}

var runners = []string{"globalThis.jest.", "@jest/globals.jest.", "globalThis.vi.", "vitest.vi.", "vitest.vitest."}

func linkCall(l *link.FileLinker, c link.Call) {
	if l.Source.Kind != graph.TestCode || !c.Callee.Is(link.External) {
		return
	}
	for _, runner := range runners {
		switch name, _ := strings.CutPrefix(c.Callee.Text, runner); name {
		case "spyOn", "replaceProperty":
			if site := c.Arg(1, ""); l.Source.Facts.Exprs[site].Kind == facts.String {
				l.UseAttribute(ownerOf(c), l.WordAt(site), true)
			}
		case "mock", "doMock", "unstable_mockModule":
			// Vitest does not look for a module that a factory replaces, nor Jest for a virtual one.
			linkModule(l, c.Arg(0, ""), c.Arg(1, "") == 0 || strings.HasSuffix(runner, "jest.") && c.Arg(2, "") == 0)
		case "requireActual", "importActual", "requireMock", "importMock":
			linkModule(l, c.Arg(0, ""), true)
		}
	}
}

// ownerOf returns the object that is spied on. A prototype has the members of an instance.
func ownerOf(c link.Call) *link.Value {
	f, id := c.Source.Facts, c.Arg(0, "")
	if x := &f.Exprs[id]; x.Kind == facts.Member && f.Name(f.NameOf(id)) == "prototype" {
		return c.AsType(c.Eval(c.Source, x.Operand()))
	}
	return c.Value(0, "").Map(func(v *link.Value) *link.Value { return v })
}

func linkModule(l *link.FileLinker, site facts.ExprID, fails bool) {
	if l.Source.Facts.Exprs[site].Kind != facts.String {
		return
	}
	if module := l.UseModule(l.WordAt(site), fails); module.Is(link.Module) {
		l.Edge(module.Symbol, site, graph.References, graph.Implicit)
	}
}
