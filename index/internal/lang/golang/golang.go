// Package golang reads Go: its trees to facts, go.mod and go.work, and its
// rules for packages and the standard library.
package golang

import (
	"go/token"
	"path"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/graph"
)

// The names that the extractor and the rules share.
const (
	formAlias      = "type="
	formArithmetic = "arithmetic"
	formAs         = ".(type)"
	formChannel    = "chan"
	formElement    = "element of"
	formFunc       = "func"
	formKey        = "key of"
	formMap        = "map"
	formRange      = "range"
	formResults    = "(results)"
	formSlice      = "[]"
	formTypeParam  = "type parameter of"
)

// Languages returns Go with the rules of some frameworks, and the files of its modules.
func Languages(frameworks ...link.Library) []lang.Language {
	rules := &link.Language{
		Module:     findPackage,
		Standard:   isStandard,
		Builtin:    func(name string) *link.Value { return builtins[name] },
		Private:    func(name string) bool { return !token.IsExported(name) },
		Universal:  func(string) bool { return false },
		Usual:      isUsual,
		Unbound:    link.InPackage,
		FixedTypes: true, Embedding: true,
		String: str, Number: number, Boolean: boolean,
		Protocol:  link.Protocol{Range: formRange},
		Libraries: append(frameworks, standardLibrary),
	}
	return []lang.Language{
		{Name: "go", Classify: classify, Extract: extract, Rules: rules},
		{Name: "go.mod", Classify: lang.Manifests(modFile), Extract: extractMod},
		{Name: "go.work", Classify: lang.Manifests(workFile), Extract: extractWork},
	}
}

// classify leaves out what the go command does.
func classify(p string) (graph.SourceKind, bool) {
	name := path.Base(p)
	switch {
	case !strings.HasSuffix(name, ".go") || name[0] == '_' || name[0] == '.' || strings.Contains("/"+p, "/testdata/"):
		return 0, false
	case strings.HasSuffix(name, "_test.go"):
		return graph.TestCode, true
	}
	return graph.Code, true
}

// isStandard goes by the rule that only other paths have a dot in their first part.
func isStandard(qualified string) bool {
	first, _, _ := strings.Cut(qualified, "/")
	name, _, _ := strings.Cut(first, ".")
	return standardPackages[name] && (first == name || !strings.Contains(qualified, "/"))
}

var standardPackages = lang.Words(`archive bufio builtin bytes cmp compress container context crypto database debug embed encoding errors
	expvar flag fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp runtime slices sort strconv
	strings structs sync syscall testing text time unicode unique unsafe weak C`)
