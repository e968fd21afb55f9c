package ops

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/graph"
)

// Runner is a program that runs tests.
type Runner string

// The runners for which there are arguments.
const (
	Pytest Runner = "pytest"
	Jest   Runner = "jest"
	Vitest Runner = "vitest"
	GoTest Runner = "go"
)

// Runners lists them.
var Runners = []Runner{Pytest, Jest, Vitest, GoTest}

// imported has the runner that a file of JavaScript is for if it imports a module.
var imported = map[string]Runner{
	"@jest/globals": Jest, "vitest": Vitest, "@playwright/test": "playwright", "node:test": "node", "bun:test": "bun", "ava": "ava",
}

func runnerOf(file *graph.File) Runner {
	switch {
	case file.Language == "python":
		return Pytest
	case file.Language == "go":
		return GoTest
	case strings.Contains("/"+file.Path, "/cypress/") || strings.Contains(path.Base(file.Path), ".cy."):
		return "cypress"
	}
	for _, i := range file.Facts.Imports {
		if runner := imported[file.Facts.Name(i.Module)]; runner != "" {
			return runner
		}
	}
	return ""
}

// finds reports whether a runner runs what is named as a test, when it is asked for tests.
func (r Runner) finds(file *graph.File, test graph.Symbol) bool {
	switch r {
	case Pytest:
		return test.Decl().Ordinal == 0 && isCollected(file, test.Parent())
	case GoTest:
		return !strings.HasPrefix(test.Name(), "Benchmark")
	}
	return true
}

// Runs reports whether a test is one for this runner.
func (r Runner) Runs(test Test) bool {
	return test.Runner == r || test.Runner == "" && (r == Jest || r == Vitest)
}

// Arguments returns those that make a runner run its share of some tests, and none if it has no share.
// Locate gives the path of a file or a folder as the runner will see it.
func (r Runner) Arguments(tests []Test, locate func(string) string) []string {
	var places, names []string
	for _, test := range tests {
		if !r.Runs(test) {
			continue
		}
		name := strings.TrimPrefix(test.ID, test.File+"::")
		switch file := asOperand(locate(test.File)); {
		case r == GoTest:
			places, names = append(places, asPackage(locate(path.Dir(test.File)))), append(names, name)
		case r == Pytest && !test.WholeFile:
			places = append(places, file+"::"+strings.ReplaceAll(name, ".", "::"))
		default: // in JavaScript a test's full name is known only when it runs
			places = append(places, file)
		}
	}
	switch places = slices.Compact(places); {
	case len(places) == 0:
		return nil
	case r == Jest:
		return append([]string{"--runTestsByPath"}, places...)
	case r == GoTest:
		slices.Sort(names)
		slices.Sort(places)
		return append([]string{"-run", "^(" + strings.Join(slices.Compact(names), "|") + ")$"}, slices.Compact(places)...)
	}
	return places
}

// asOperand keeps a path from being read as an option, or as a file of arguments.
func asOperand(file string) string {
	if strings.HasPrefix(file, "-") || strings.HasPrefix(file, "@") {
		return "./" + file
	}
	return file
}

// asPackage keeps a folder from being read as an import path.
func asPackage(folder string) string {
	if first, _, _ := strings.Cut(folder, "/"); first == "" || first == "." || first == ".." || strings.HasSuffix(first, ":") {
		return folder
	}
	return "./" + folder
}
