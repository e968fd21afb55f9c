package typescript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/faultline/faultline/index/internal/link"
)

const (
	packageFile = "package.json"
	pnpmFile    = "pnpm-workspace.yaml"
)

// findInPackages resolves a name by the imports of the nearest package.json, or as a package of the workspace.
func findInPackages(l link.Layout, folder, spelling string) *link.Value {
	if strings.HasPrefix(spelling, "#") {
		if home := nearestPackage(l, folder); home != "" {
			return findFirstBuilt(l, home, substitute(l.Manifest(path.Join(home, packageFile)).Values("imports"), spelling))
		}
		return nil
	}
	home, subpath := findPackage(l, folder, spelling)
	if home == "" {
		return nil
	}
	type entry struct{ home, subpath string }
	return link.Look(l, entry{home, subpath}, func() *link.Value { return findEntry(l, home, subpath) })
}

// findEntry finds what a package offers under a path.
func findEntry(l link.Layout, home, subpath string) *link.Value {
	if manifest := l.Manifest(path.Join(home, packageFile)); manifest != nil && manifest.Values("exports") != nil {
		return findFirstBuilt(l, home, substitute(manifest.Values("exports"), strings.TrimSuffix("./"+subpath, "/")))
	}
	if subpath == "" {
		return cmp.Or(findInFolder(l, home), findPath(l, path.Join(home, "src")))
	}
	return findBuilt(l, home, subpath)
}

// findInSvelteKit resolves $lib, whose alias is in a configuration that only a build writes.
func findInSvelteKit(l link.Layout, folder, spelling string) *link.Value {
	if alias, rest, _ := strings.Cut(spelling, "/"); alias == "$lib" {
		return findPath(l, path.Join(nearestPackage(l, folder), "src/lib", rest))
	}
	return nil
}

// Requires reports whether a folder has a package.json that depends on a package.
func Requires(l link.Layout, folder, name string) bool {
	manifest := l.Manifest(path.Join(folder, packageFile))
	return manifest != nil && slices.Contains(manifest.Values("requires"), name)
}

func nearestPackage(l link.Layout, from string) string {
	if p := nearestFile(l, from, packageFile); p != "" {
		return path.Dir(p)
	}
	return ""
}

// findPackage returns the folder of the package that a bare name begins with,
// and the rest of the name. The folder is "" unless the package is the
// importer's own, is linked by path, or shares a workspace with it.
func findPackage(l link.Layout, from, spelling string) (home, subpath string) {
	parts := strings.SplitN(spelling, "/", 3)
	length := 1
	if strings.HasPrefix(spelling, "@") {
		length = min(2, len(parts))
	}
	name, subpath := strings.Join(parts[:length], "/"), strings.Join(parts[length:], "/")
	named := l.Tagged(packageTag(name))
	if len(named) == 0 {
		return "", ""
	}
	own := nearestPackage(l, from)
	if own != "" {
		manifest := l.Manifest(path.Join(own, packageFile))
		if linked := substitute(manifest.Values("links"), name); len(linked) > 0 {
			return path.Join(own, linked[0]), subpath
		}
		if slices.Contains(named, path.Join(own, packageFile)) && manifest.Values("exports") != nil {
			return own, subpath
		}
	}
	return findInWorkspaces(l, from, name), subpath
}

// findInWorkspaces returns the folder of a package that the nearest workspace lists, or "".
func findInWorkspaces(l link.Layout, root, name string) string {
	type member struct{ root, name string }
	return link.Look(l, member{root, name}, func() string {
		for _, candidate := range l.Tagged(packageTag(name)) {
			if home := path.Dir(candidate); isWithin(home, root) && listsWorkspace(l, root, home) {
				return home
			}
		}
		if root == "." {
			return ""
		}
		return findInWorkspaces(l, path.Dir(root), name)
	})
}

func listsWorkspace(l link.Layout, root, home string) (listed bool) {
	relative := path.Clean(strings.TrimPrefix(home+"/", root+"/"))
	for _, name := range []string{packageFile, pnpmFile} {
		manifest := l.Manifest(path.Join(root, name))
		if manifest == nil {
			continue
		}
		for _, pattern := range manifest.Values("workspaces") {
			glob, negated := strings.CutPrefix(pattern, "!")
			if doublestar.MatchUnvalidated(path.Clean(glob), relative) {
				listed = !negated
			}
		}
	}
	return listed
}

func findFirstBuilt(l link.Layout, home string, targets []string) *link.Value {
	for _, target := range targets {
		if module := findBuilt(l, home, target); module != nil {
			return module
		}
	}
	return nil
}

var (
	outputExtension = regexp.MustCompile(`(\.d\.[cm]?ts|\.[cm]?js)$`)
	outputFolder    = regexp.MustCompile(`^(dist|build|lib|out|esm|cjs|types)(/(esm|cjs|es|types|src))?(/|$)`)
)

// findBuilt finds a file of a package, or the source that it is built from.
func findBuilt(l link.Layout, home, target string) *link.Value {
	target = path.Clean(target)
	stem := outputExtension.ReplaceAllString(target, "")
	var sources []string
	for _, name := range []string{"tsconfig.build.json", "tsconfig.json"} {
		c := loadConfig(l, path.Join(home, name))
		for _, out := range []string{c.declarationDir, c.outDir} {
			if rest, ok := strings.CutPrefix(path.Join(home, stem)+"/", out+"/"); ok && out != "" {
				sources = append(sources, path.Join(cmp.Or(c.rootDir, path.Join(home, "src")), rest), path.Join(home, rest))
			}
		}
	}
	if output := outputFolder.FindString(stem); output != "" {
		// Only declarations are put in a second folder called types. Code there is from a source folder of that name.
		if !strings.HasSuffix(target, "ts") && strings.HasSuffix(output, "/types/") {
			output = strings.TrimSuffix(output, "types/")
		}
		sources = append(sources, path.Join(home, "src", stem[len(output):]))
	}
	for _, source := range append(sources, path.Join(home, target)) {
		if module := cmp.Or(findFile(l, source), firstWith(l, path.Join(source, "index"), extensions)); module != nil {
			return module
		}
	}
	return nil
}
