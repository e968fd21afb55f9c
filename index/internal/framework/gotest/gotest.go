// Package gotest knows what "go test" runs for a test: its package's TestMain, and the methods of a testify suite.
package gotest

import (
	"strings"

	"github.com/faultline/faultline/index/internal/framework"
	"github.com/faultline/faultline/index/internal/lang/golang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// Rules link tests to what runs for them.
var Rules = framework.Rules{Link: link.Library{LinkCall: linkSuite, LinkFile: linkFile}}

func linkFile(l *link.FileLinker) {
	if l.Source.Kind != graph.TestCode {
		return
	}
	// A package and its external tests are one program.
	name := strings.TrimSuffix(l.Source.Facts.Name(l.Source.Facts.Package), "_test")
	l.Within(l.Source.Symbol(facts.Module), func() {
		for _, unit := range []string{name, name + "_test"} {
			l.Edge(l.Member(l.PackageBeside(l.Source, unit), "TestMain").Decl, 0, graph.RunsBefore, graph.Implicit)
		}
		for id, d := range l.Source.Facts.Decls {
			if s := l.Source.Symbol(facts.DeclID(id)); d.Flags&facts.Entry != 0 && s.Name() == "init" {
				l.Edge(s, 0, graph.RunsBefore, graph.Implicit)
			}
		}
	})
}

var hooks = strings.Fields("SetupSuite SetupTest SetupSubTest BeforeTest AfterTest TearDownSubTest TearDownTest TearDownSuite")

// linkSuite links a suite's hooks, and the tests that it has in the file that runs it or in the one that declares it.
func linkSuite(l *link.FileLinker, c link.Call) {
	if l.Source.Kind != graph.TestCode || golang.NameIn("github.com/stretchr/testify/suite", c.Callee) != "Run" {
		return
	}
	suite := c.Value(1, "")
	if !suite.Is(link.Instance) {
		return
	}
	for _, name := range hooks {
		l.Edge(l.Member(suite, name).Decl, c.Site, graph.Calls, graph.Implicit|graph.Unchecked)
	}
	for _, source := range []*graph.Source{l.Source, suite.Symbol.Source} {
		if source != l.Source {
			l.Consult(source)
		}
		for id, d := range source.Facts.Decls {
			if s := source.Symbol(facts.DeclID(id)); source.Facts.Name(d.Receiver) == suite.Symbol.Name() && strings.HasPrefix(s.Name(), "Test") {
				l.Edge(s, c.Site, graph.Calls, graph.Implicit|graph.Unchecked)
			}
		}
	}
}
