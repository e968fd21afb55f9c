// Package typescript reads TypeScript and JavaScript, with their project files
// and the scripts of Vue and Svelte components.
package typescript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/lang"
	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// The names that the extractor and the rules share.
const (
	constructor       = "constructor"
	callSignature     = "()"
	implementsKeyword = "implements"
	defaultExport     = "default"
	defaultProps      = "defaultProps"
	staticPrefix      = "static "
	instancePrefix    = "instance "
	wholeExport       = "="

	formAs           = "as"
	formAlias        = "type="
	formArgument     = "argument of"
	formComponent    = "component of"
	formDelete       = "delete"
	formExpected     = "written for"
	formFailed       = "if not guard"
	formGuard        = "is"
	formItem         = "item of"
	formHas          = "in"
	formPassed       = "if guard"
	formFunction     = "=>"
	formIntersection = "&"
	formLookup       = "[key]"
	formPromise      = "async"
	formResult       = "result of"
	formSatisfies    = "satisfies"
	formTuple        = "[,]"
	formTypeOf       = "typeof"
	formUnion        = "|"
)

var dialectOf = map[string]string{
	".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "tsx",
	".js": "javascript", ".jsx": "javascript", ".mjs": "javascript", ".cjs": "javascript",
	".vue": "component", ".svelte": "component",
}

var (
	testFolders = []string{"test", "tests", "__tests__", "__mocks__", "e2e", "cypress"}
	testWords   = lang.Words("describe context suite it test")
	// A configuration may have any name where a package's whole job is to hold some.
	configPath = regexp.MustCompile(`(^|/)[jt]sconfig[^/]*\.json$|\.tsconfig\.json$|(tsconfigs?|typescript-config|config-typescript)/[^/]+\.json$|(^|/)packages/configs?/base\.json$`)
)

// Languages returns each kind of file, with the rules of some frameworks.
func Languages(frameworks ...link.Library) []lang.Language {
	rules := newRules(frameworks)
	code := func(name string) lang.Language {
		return lang.Language{Name: name, Rules: rules, Classify: func(p string) (graph.SourceKind, bool) {
			if dialectOf[path.Ext(p)] != name {
				return 0, false
			} else if isTestPath(p) {
				return graph.TestCode, true
			}
			return graph.Code, true
		}}
	}
	plain, tsx, javascript, component := code("typescript"), code("tsx"), code("javascript"), code("component")
	plain.Extract, tsx.Extract = dialect{grammar: plainGrammar}.extract, dialect{grammar: tsxGrammar}.extract
	javascript.Extract, component.Extract = dialect{tsxGrammar, facts.Lenient}.extract, extractComponent
	return []lang.Language{
		plain, tsx, javascript, component,
		{Name: "npm", Classify: lang.Manifests(packageFile), Extract: fromJSON(readPackage)},
		{Name: "pnpm", Classify: lang.Manifests(pnpmFile), Extract: extractPnpmWorkspace},
		{Name: "tsconfig", Extract: fromJSON(readConfig), Classify: func(p string) (graph.SourceKind, bool) {
			return graph.Manifest, strings.HasSuffix(p, ".json") && strings.Contains(p, "config") && configPath.MatchString(p)
		}},
	}
}

func newRules(frameworks []link.Library) *link.Language {
	return &link.Language{
		Module:   findModule,
		Standard: isStandard,
		Builtin:  func(name string) *link.Value { return globals[name] },
		Global:   findGlobal,
		Private: func(name string) bool {
			return name == defaultExport || name == wholeExport || strings.Contains(name, ".")
		},
		Universal:  func(name string) bool { return universalMembers[name] },
		Unbound:    link.InBuiltins,
		FixedTypes: true, Promises: true, WholeRest: true, Structural: true,
		String: str, Number: number, Boolean: boolean,
		Protocol: link.Protocol{
			Construct: constructor, Call: callSignature, Implements: implementsKeyword, Whole: wholeExport, Default: defaultExport,
			Iterate: [2]string{"[Symbol.iterator]", "[Symbol.asyncIterator]"},
		},
		Visits:    lang.Words("map flatMap forEach filter find findLast findIndex findLastIndex some every sort toSorted"),
		Libraries: append(frameworks, react, standardLibrary),
	}
}

// isTestPath is asked about every file at each start, which a pattern is too slow for.
func isTestPath(p string) bool {
	folder, name := path.Split(p)
	for part := range strings.SplitSeq(folder, "/") {
		if slices.Contains(testFolders, part) {
			return true
		}
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), "-d")
	mark := strings.LastIndexAny(stem, ".-")
	return mark >= 0 && slices.Contains([]string{"test", "spec", "cy"}, stem[mark+1:])
}
