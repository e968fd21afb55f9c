package typescript

import (
	"path"
	"strings"

	"github.com/faultline/faultline/index/internal/lang/prisma"
	"github.com/faultline/faultline/index/internal/link"
)

func findModule(l link.Layout, from, spelling string) *link.Value {
	if spelling == "" {
		return l.Module(from)
	}
	if query := strings.IndexByte(spelling, '?'); query > 0 {
		return &link.Value{Kind: link.External, Text: spelling} // a bundler makes something else of it
	}
	folder := path.Dir(from)
	if spelling == "." || spelling == ".." || strings.HasPrefix(spelling, "./") || strings.HasPrefix(spelling, "../") {
		if strings.HasSuffix(spelling, "/") || strings.HasSuffix(spelling, ".") {
			return findInFolder(l, path.Join(folder, spelling))
		}
		if module := findPath(l, path.Join(folder, spelling)); module != nil {
			return module
		}
		return governing(l, from).findInRoots(l, path.Join(folder, spelling))
	}
	if builtin, ok := strings.CutPrefix(spelling, "node:"); ok {
		return &link.Value{Kind: link.External, Text: builtin}
	}
	if module := prisma.Find(l, from, spelling); module != nil {
		return module
	}
	if module := governing(l, from).find(l, spelling); module != nil {
		return module
	}
	if module := findInPackages(l, folder, spelling); module != nil {
		return module
	}
	if module := findInSvelteKit(l, folder, spelling); module != nil {
		return module
	}
	if declared := l.Classes(moduleTag(spelling)); len(declared) == 1 {
		return declared[0]
	}
	return &link.Value{Kind: link.External, Text: spelling}
}

var (
	extensions = []string{".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue"}
	// sourcesOf lists what a name with the extension of some output may mean.
	sourcesOf = map[string][]string{
		".js":  {".ts", ".tsx", ".js", ".jsx", ".d.ts"},
		".jsx": {".tsx", ".jsx"},
		".mjs": {".mts", ".mjs", ".d.mts"},
		".cjs": {".cts", ".cjs", ".d.cts"},
	}
)

func findPath(l link.Layout, p string) *link.Value {
	if module := findFile(l, p); module != nil {
		return module
	}
	return findInFolder(l, p)
}

func findFile(l link.Layout, p string) *link.Value {
	if schema := prisma.FindGenerated(l, p); schema != nil {
		return schema
	}
	extension := path.Ext(p)
	if sources := sourcesOf[extension]; sources != nil {
		if module := firstWith(l, strings.TrimSuffix(p, extension), sources); module != nil {
			return module
		}
	} else if _, isCode := dialectOf[extension]; isCode {
		if module := l.Module(p); module != nil {
			return module
		}
	}
	return firstWith(l, p, extensions)
}

func firstWith(l link.Layout, stem string, extensions []string) *link.Value {
	for _, extension := range extensions {
		if module := l.Module(stem + extension); module != nil {
			return module
		}
	}
	return nil
}

func findInFolder(l link.Layout, folder string) *link.Value {
	if !l.HasFolder(folder) {
		return nil
	}
	if manifest := l.Manifest(path.Join(folder, packageFile)); manifest != nil {
		for _, main := range manifest.Values("main") {
			if module := findBuilt(l, folder, main); module != nil {
				return module
			}
		}
	}
	return firstWith(l, path.Join(folder, "index"), extensions)
}

// substitute returns the targets of the pattern that fits a name best: the
// same one, or else that with the most before its star.
func substitute(table []string, name string) (targets []string) {
	best := -1
	for _, entry := range table {
		pattern, target, _ := strings.Cut(entry, arrow)
		prefix, suffix, starred := strings.Cut(pattern, "*")
		fit := len(prefix)
		switch {
		case pattern == name:
			fit = len(name) + 1
		case starred && len(name) >= len(prefix)+len(suffix) && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix):
			target = strings.ReplaceAll(target, "*", name[len(prefix):len(name)-len(suffix)])
		default:
			continue
		}
		if fit > best {
			best, targets = fit, nil
		}
		if fit == best {
			targets = append(targets, target)
		}
	}
	return targets
}

func isWithin(p, folder string) bool {
	return folder == "." || p == folder || strings.HasPrefix(p, folder+"/")
}
