// Package python reads Python: its trees to facts, and its rules for imports,
// types and the standard library.
package python

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// Languages returns Python with the rules of some frameworks, and the files that mark its projects.
func Languages(frameworks ...link.Library) []lang.Language {
	// Only that they exist matters.
	blank := func(*syntax.Parser, []byte) (*facts.File, error) { return facts.Blank(nil), nil }
	return []lang.Language{
		{Name: "python", Classify: classify, Extract: extract, Rules: rules(frameworks)},
		{Name: "python-project", Classify: lang.Manifests(manifests...), Extract: blank},
	}
}

func rules(frameworks []link.Library) *link.Language {
	return &link.Language{
		Module:    findModule,
		Submodule: findSubmodule,
		Folder:    packageFolder,
		Standard:  isStandard,
		Builtin:   func(name string) *link.Value { return builtins[name] },
		Private:   func(name string) bool { return strings.HasPrefix(name, "_") },
		Universal: func(name string) bool { return universalMembers[name] },
		Implied:   implied,
		Unbound:   link.InModule, ExplicitReceiver: true,
		String:  str,
		Number:  number,
		Boolean: boolean,
		Protocol: link.Protocol{
			Allocate: "__new__", Add: "__add__",
			Construct: "__init__", Call: "__call__", Index: "__getitem__", Describe: "__get__", Fallback: "__getattr__", Super: "super",
			Enter:   [2]string{"__enter__", "__aenter__"},
			Exit:    [2]string{"__exit__", "__aexit__"},
			Iterate: [2]string{"__iter__", "__aiter__"},
			Next:    [2]string{"__next__", "__anext__"},
		},
		// What a name suggests is the last resort.
		Libraries: slices.Concat([]link.Library{standardLibrary}, frameworks, []link.Library{{Call: constructExternal}}),
	}
}

var standardLibrary = link.Library{
	Call:      callStandard,
	Member:    standardMember,
	Element:   standardElement,
	Index:     standardIndex,
	Type:      typingForm,
	Field:     enumMember,
	Decorator: standardDecorator,
	Supplies:  standardBase,
	LinkCall:  linkStandardCall,
	LinkIndex: linkKey,
	LinkDecl:  linkRecord,
}

var manifests = []string{"pyproject.toml", "setup.cfg", "requirements.txt", "Pipfile"}

func classify(p string) (graph.SourceKind, bool) {
	name := path.Base(p)
	stem, isCode := strings.CutSuffix(name, ".py")
	if !isCode {
		return 0, false
	}
	inTests := strings.Contains("/"+p, "/tests/") || strings.Contains("/"+p, "/test/")
	if inTests || stem == "conftest" || stem == "tests" || strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") {
		return graph.TestCode, true
	}
	return graph.Code, true
}

func implied(method string) link.Traits {
	switch method {
	case "__init_subclass__", "__class_getitem__":
		return link.ClassMethod
	case "__new__":
		return link.ClassMethod | link.Static
	}
	return 0
}
