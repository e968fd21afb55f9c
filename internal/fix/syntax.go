package fix

import (
	"go/token"
	"strings"
	"sync"

	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// language is how one language writes imports.
type language struct {
	grammar func() *syntax.Grammar
	// spellings returns the ways in which a file might import a module, best first. Model is an import to take after, or none.
	spellings func(p *Planner, d *document, module graph.Symbol, model spelled) []string
	// addImport returns the edit that imports a name, or a package.
	addImport func(d *document, spelling, name string, s graph.Symbol) (Edit, bool)
	// refusesCycles is set where two modules cannot safely import each other.
	refusesCycles bool
}

// spelled is an import, and the file that it led to.
type spelled struct{ spelling, path string }

func languageOf(file *graph.Source) *language {
	switch file.Language {
	case "python":
		return &language{pythonGrammar, pythonSpellings, addPythonImport, true}
	case "typescript":
		return &language{typescriptGrammar, scriptSpellings, addScriptImport, false}
	case "tsx", "javascript":
		return &language{tsxGrammar, scriptSpellings, addScriptImport, false}
	case "go":
		return &language{goGrammar, goSpellings, addGoImport, true}
	}
	// The template of a component uses names too, and is not parsed.
	return nil
}

// isHidden reports whether the name of a declaration keeps a file from using it.
func isHidden(s graph.Symbol, from *graph.Source) bool {
	switch name := s.Name(); {
	case s.Source.Facts.Package != 0:
		return unitOf(s.Source) != unitOf(from) && !token.IsExported(name) || s.Source.Kind == graph.TestCode && from.Kind != graph.TestCode
	case s.Source.Language == "python":
		return strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__") // it is mangled by the class around each use
	default:
		return strings.HasPrefix(name, "#") && s.Source != from
	}
}

// The few kinds of node that edits depend on, in all languages.
const (
	kIdentifier = syntax.FirstKind + iota
	kShorthand
	kString
	kComment
	kImport     // a statement
	kExport     // a statement
	kSpecifier  // a name in one of those, with its alias
	kList       // of specifiers
	kPattern    // that takes an object apart
	kPair       // in a pattern
	kDefaulted  // in a pattern
	kDeclarator // of a variable
	kDefinition // of a function or class
	kOpeningTag
	kClosingTag
	kPackage
)

const (
	fName syntax.Field = 1 + iota
	fAlias
	fModule
)

var fields = map[string]syntax.Field{"name": fName, "alias": fAlias, "module_name": fModule, "path": fModule, "source": fModule}

var scriptNodes = map[string]syntax.Kind{
	"identifier": kIdentifier, "type_identifier": kIdentifier, "string": kString, "comment": kComment,
	"shorthand_property_identifier": kShorthand, "shorthand_property_identifier_pattern": kShorthand,
	"import_statement": kImport, "export_statement": kExport, "import_specifier": kSpecifier, "export_specifier": kSpecifier,
	"named_imports": kList, "export_clause": kList,
	"object_pattern": kPattern, "pair_pattern": kPair, "object_assignment_pattern": kDefaulted, "variable_declarator": kDeclarator,
	"function_declaration": kDefinition, "class_declaration": kDefinition,
	"jsx_opening_element": kOpeningTag, "jsx_self_closing_element": kOpeningTag, "jsx_closing_element": kClosingTag,
}

var (
	typescriptGrammar = grammar(syntax.TypeScript, scriptNodes)
	tsxGrammar        = grammar(syntax.TSX, scriptNodes)
	pythonGrammar     = grammar(syntax.Python, map[string]syntax.Kind{
		"identifier": kIdentifier, "string": kString, "comment": kComment, "aliased_import": kSpecifier,
		"import_statement": kImport, "import_from_statement": kImport, "future_import_statement": kImport,
		"function_definition": kDefinition, "class_definition": kDefinition, "decorated_definition": kDefinition,
	})
	goGrammar = grammar(syntax.Go, map[string]syntax.Kind{
		"identifier": kIdentifier, "package_identifier": kIdentifier, "comment": kComment, "package_clause": kPackage,
		"import_declaration": kImport, "import_spec_list": kList, "import_spec": kSpecifier,
		"interpreted_string_literal": kString, "raw_string_literal": kString,
	})
)

func grammar(of func(syntax.Vocabulary) *syntax.Grammar, nodes map[string]syntax.Kind) func() *syntax.Grammar {
	return sync.OnceValue(func() *syntax.Grammar { return of(syntax.Vocabulary{Nodes: nodes, Fields: fields}) })
}
