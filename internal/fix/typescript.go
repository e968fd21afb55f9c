package fix

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
	"github.com/faultline/faultline/internal/syntax"
)

// outputs gives the extension by which a source is imported where imports have one.
var outputs = map[string]string{".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}

func withoutExtension(file string) string {
	if extension := path.Ext(file); outputs[extension] != "" || slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs"}, extension) {
		return strings.TrimSuffix(strings.TrimSuffix(file, extension), ".d")
	}
	return file
}

// scriptSpellings keeps to the model: its alias or its being relative, and its extension or its lack of one.
func scriptSpellings(p *Planner, d *document, module graph.Symbol, model spelled) (spellings []string) {
	file := module.Source.Path
	// A relative path into another package would not survive its being published.
	near := p.now.manifest(d.Path, "package.json") == p.now.manifest(file, "package.json")
	for _, m := range append(p.models(d, model), spelled{spelling: "./"}) {
		for _, target := range endings(file, m) {
			if m.spelling[0] != '.' {
				alias, folder := aliasOf(m)
				if rest, within := strings.CutPrefix(target, folder); within {
					spellings = append(spellings, alias+rest)
				}
			} else if up, down := relative(d.Path, target); near || m == model {
				spellings = append(spellings, relativeSpelling(up, down))
			}
		}
	}
	return spellings
}

func relativeSpelling(up int, down string) string {
	if up == 0 {
		return strings.TrimSuffix("./"+down, "/")
	}
	return strings.TrimSuffix(strings.Repeat("../", up)+down, "/")
}

// endings returns the paths that may stand for a file, in the style of a model.
func endings(file string, model spelled) []string {
	stem, extension := withoutExtension(file), path.Ext(file)
	if withoutExtension(model.spelling) != model.spelling {
		if outputs[path.Ext(model.spelling)] == "" && outputs[extension] != "" {
			extension = outputs[extension]
		}
		return []string{stem + extension}
	}
	if path.Base(stem) == "index" && path.Base(model.spelling) != "index" {
		return []string{path.Dir(stem), stem}
	}
	return []string{stem}
}

// aliasOf returns the start of an import that is not relative, and the folder that this stands for.
func aliasOf(m spelled) (alias, folder string) {
	written, actual := strings.Split(withoutExtension(m.spelling), "/"), strings.Split(withoutExtension(m.path), "/")
	if actual[len(actual)-1] == "index" && written[len(written)-1] != "index" {
		actual = actual[:len(actual)-1]
	}
	for len(written) > 0 && len(actual) > 0 && written[len(written)-1] == actual[len(actual)-1] {
		written, actual = written[:len(written)-1], actual[:len(actual)-1]
	}
	return strings.Join(append(written, ""), "/"), strings.Join(append(actual, ""), "/")
}

func addScriptImport(d *document, spelling, name string, s graph.Symbol) (Edit, bool) {
	line := "import { " + name + " } from "
	if s.Decl().Form == facts.Interface && d.Language != "javascript" {
		line = "import type { " + name + " } from "
	}
	if last := d.lastImport(); last != syntax.None && d.tree.Child(last, fModule) != syntax.None {
		source := d.tree.Child(last, fModule)
		quote := d.textOf(source)[:1]
		if line += quote + spelling + quote; strings.HasSuffix(d.textOf(last), ";") {
			line += ";"
		}
		return d.lineAfter(last, line)
	}
	// Without an export either, it is a script or of CommonJS. What precedes the first statement may have to stay first.
	first := d.tree.NamedChild(syntax.Root, 0)
	return d.insert(0, line+`"`+spelling+`";`+"\n\n"),
		d.tree.ChildOfKind(syntax.Root, kExport) != syntax.None && !strings.ContainsAny(d.textOf(first)[:1], `#'"/`)
}
