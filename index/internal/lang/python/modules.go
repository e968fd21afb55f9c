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

func isPackage(l link.Layout, folder string) bool { return l.HasFile(join(folder, initFile)) }

func findSubmodule(l link.Layout, module *link.Value, name string) *link.Value {
	found := inFolder(l, module.Text, name)
	for _, part := range module.Args {
		found = joined(found, inFolder(l, part.Text, name))
	}
	return found
}

// joined returns the first real module, or else one namespace package of both folders.
func joined(a, b *link.Value) *link.Value {
	switch {
	case b == nil, a != nil && a.Symbol.Exists():
		return a
	case a == nil, b.Symbol.Exists():
		return b
	}
	return &link.Value{Kind: link.Module, Text: a.Text, Args: append(slices.Clip(a.Args), b)}
}

// inFolder tries what Python tries, in its order.
func inFolder(l link.Layout, folder, name string) *link.Value {
	if folder == "" {
		return nil
	}
	p := join(folder, name)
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
	var namespace *link.Value
	for _, root := range searchPath(l, from, top) {
		switch module := inFolder(l, root, top); {
		case module == nil || module.Symbol.Exists() && module.Symbol.Source.Path == from && module.Text == "":
		case module.Symbol.Exists():
			// Another project's package of the same name does not hide this one's own folder.
			if found := descend(l, namespace, rest); found != nil && !isWithin(from, root) {
				return found
			}
			return descend(l, module, rest)
		case !standardModules[top]:
			namespace = joined(namespace, module)
		}
	}
	if found := descend(l, namespace, rest); found != nil {
		return found
	}
	if top == l.RootName() && isPackage(l, ".") {
		return descend(l, packageAt(l, "."), rest)
	}
	return &link.Value{Kind: link.External, Text: dotted}
}

func descend(l link.Layout, module *link.Value, dotted string) *link.Value {
	if dotted == "" || module == nil {
		return module
	}
	search := func() *link.Value {
		found := module
		for name := range strings.SplitSeq(dotted, ".") {
			if found = findSubmodule(l, found, name); found == nil {
				break
			}
		}
		return found
	}
	if len(module.Args) > 0 {
		return search()
	}
	type below struct{ folder, dotted string }
	return link.Look(l, below{module.Text, dotted}, search)
}

// home is a folder that has a file or a folder of some name.
type home struct {
	root     string
	project  string // the folder above, if the root is src
	asFolder bool
}

func homesOf(l link.Layout, top string) []home {
	type named string
	return link.Look(l, named(top), func() (homes []home) {
		places := map[string]int{}
		for _, candidate := range l.Named(top) {
			root := path.Dir(candidate)
			if _, seen := places[root]; !seen {
				h := home{root: root, project: root}
				if path.Base(root) == "src" {
					h.project = path.Dir(root)
				}
				places[root], homes = len(homes), append(homes, h)
			}
			if path.Base(candidate) == top {
				homes[places[root]].asFolder = true
			}
		}
		return homes
	})
}

// searchPath returns the folders in which a file may find a top-level module:
// those around it, nearest first, and then another project that alone has it.
func searchPath(l link.Layout, from, top string) []string {
	var near, far []string
	var known map[string]bool
	isProject := func(folder string) bool {
		if known == nil {
			known = projects(l)
		}
		return known[folder]
	}
	standard := standardModules[top]
	for _, h := range homesOf(l, top) {
		switch {
		case isWithin(from, h.project):
			// Only at the top of a project does a file shadow the standard library on purpose.
			if inPackage := isPackage(l, h.root); !standard && !inPackage || (!standard || !inPackage) && isProject(h.project) {
				near = append(near, h.root)
			}
		case !standard && h.asFolder && isProject(h.project):
			far = append(far, h.root)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return sharedDepth(from, b) - sharedDepth(from, a) })
	// Several projects can add to one namespace, but not to one package.
	if len(far) == 1 || !slices.ContainsFunc(far, func(root string) bool { return isPackage(l, join(root, top)) }) {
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
	return folder == "." || len(file) > len(folder) && file[len(folder)] == '/' && file[:len(folder)] == folder
}

// projects returns the folders at the top of one.
func projects(l link.Layout) map[string]bool {
	type all struct{}
	return link.Look(l, all{}, func() map[string]bool {
		folders := map[string]bool{}
		for _, folder := range append(l.FoldersWith("setup.py"), ".") {
			folders[folder] = !isPackage(l, folder)
		}
		// Django is started from the folder of manage.py, even if that is a package too.
		for _, name := range append([]string{"manage.py"}, manifests...) {
			for _, folder := range l.FoldersWith(name) {
				folders[folder] = true
			}
		}
		return folders
	})
}

// InProjectOf narrows several classes of one name to those of a file's own project, as each project has its own registries.
func InProjectOf(l link.Layout, file string, classes []*link.Value) []*link.Value {
	if len(classes) < 2 {
		return classes
	}
	known := projects(l)
	projectOf := func(p string) string {
		for p = path.Dir(p); p != "." && !known[p]; {
			p = path.Dir(p)
		}
		return p
	}
	own := projectOf(file)
	return slices.DeleteFunc(classes, func(class *link.Value) bool { return projectOf(class.Symbol.Source.Path) != own })
}

// join is path.Join for a clean folder and a name, at a fraction of the cost.
func join(folder, name string) string {
	if folder == "." {
		return name
	}
	return folder + "/" + name
}
