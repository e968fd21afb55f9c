package python

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
)

const initFile = "__init__.py"

func packageFolder(p string) string {
	if path.Base(p) == initFile {
		return path.Dir(p)
	}
	return ""
}

func isStandard(qualified string) bool {
	top, _, _ := strings.Cut(qualified, ".")
	return standardModules[top]
}

func isPackage(l link.Layout, folder string) bool { return l.HasFile(path.Join(folder, initFile)) }

// findSubmodule tries what Python tries, in its order.
func findSubmodule(l link.Layout, folder, name string) *link.Value {
	if folder == "" {
		return nil
	}
	p := path.Join(folder, name)
	if module := l.Module(p + "/" + initFile); module != nil {
		return module
	}
	if module := l.Module(p + ".py"); module != nil {
		return module
	}
	if l.HasFolder(p) {
		return &link.Value{Kind: link.Module, Text: p}
	}
	return nil
}

func packageAt(l link.Layout, folder string) *link.Value {
	if module := l.Module(path.Join(folder, initFile)); module != nil {
		return module
	}
	return &link.Value{Kind: link.Module, Text: folder}
}

func findModule(l link.Layout, from, spelling string) *link.Value {
	dotted := strings.TrimLeft(spelling, ".")
	if levels := len(spelling) - len(dotted); levels > 0 {
		folder := path.Join(path.Dir(from), strings.Repeat("../", levels-1))
		if strings.HasPrefix(folder, "..") {
			return &link.Value{Kind: link.External, Text: spelling} // above the root
		}
		return descend(l, packageAt(l, folder), dotted)
	}
	top, rest, _ := strings.Cut(dotted, ".")
	// A bare folder yields to a real module anywhere on the path, and that may be
	// an installed one. So it counts only if it has what is asked for.
	var inFolder *link.Value
	for _, root := range searchPath(l, from, top) {
		switch module := findSubmodule(l, root, top); {
		case module == nil || module.Symbol.Exists() && module.Symbol.Source.Path == from && module.Text == "":
		case module.Symbol.Exists():
			return descend(l, module, rest)
		case inFolder == nil && !standardModules[top]:
			inFolder = descend(l, module, rest)
		}
	}
	if inFolder == nil && top == l.RootName() && isPackage(l, ".") {
		return descend(l, packageAt(l, "."), rest)
	}
	if inFolder != nil {
		return inFolder
	}
	return &link.Value{Kind: link.External, Text: dotted}
}

func descend(l link.Layout, module *link.Value, dotted string) *link.Value {
	if dotted == "" {
		return module
	}
	for name := range strings.SplitSeq(dotted, ".") {
		if module = findSubmodule(l, module.Text, name); module == nil {
			return nil
		}
	}
	return module
}

// searchPath returns the folders in which a file may find a top-level module:
// those around it, nearest first, and then another project that alone has it.
func searchPath(l link.Layout, from, top string) []string {
	var near, far []string
	for _, candidate := range l.Named(top) {
		root := path.Dir(candidate)
		project := root
		if path.Base(root) == "src" {
			project = path.Dir(root)
		}
		switch {
		case slices.Contains(near, root) || slices.Contains(far, root):
		case isWithin(from, project):
			// Only at the top of a project does a file shadow the standard library on purpose.
			if isProject(l, project) || !standardModules[top] && !isPackage(l, root) {
				near = append(near, root)
			}
		case !standardModules[top] && isProject(l, project) && l.HasFolder(candidate):
			far = append(far, root)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return sharedDepth(from, b) - sharedDepth(from, a) })
	if len(far) == 1 {
		return append(near, far...)
	}
	return near
}

// sharedDepth orders the folders around a file by nearness.
func sharedDepth(file, folder string) int {
	if !isWithin(file, folder) {
		folder = path.Dir(folder) // the src folder beside it
	}
	if folder == "." {
		return 0
	}
	return len(folder)
}

func isWithin(file, folder string) bool {
	return folder == "." || strings.HasPrefix(file, folder+"/")
}

func isProject(l link.Layout, folder string) bool {
	has := func(name string) bool { return l.HasFile(path.Join(folder, name)) }
	if slices.ContainsFunc(manifests, has) {
		return true
	}
	return (folder == "." || has("setup.py") || has("manage.py")) && !isPackage(l, folder)
}
