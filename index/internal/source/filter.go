package source

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// foreignFolders never hold a project's own code.
var foreignFolders = []string{
	".git", ".hg", ".jj", ".svn",
	"node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store",
	"site-packages", "dist-packages", "__pypackages__", "__pycache__", ".eggs", ".tox", ".nox",
}

// A folder that holds one of these was filled by a package manager. The name
// "vendor" proves nothing alone: a shop has vendors too.
var (
	environmentMarkers = []string{"pyvenv.cfg", "conda-meta"}
	vendorMarkers      = []string{"modules.txt", "autoload.php"}
)

func markersFor(dir string) []string {
	if path.Base(dir) == "vendor" {
		return slices.Concat(environmentMarkers, vendorMarkers)
	}
	return environmentMarkers
}

func isMarker(name string) bool {
	return slices.Contains(markersFor(parent(name)), path.Base(name))
}

func isMinified(name string) bool {
	ext := path.Ext(name)
	switch strings.ToLower(ext) {
	case ".js", ".mjs", ".cjs", ".css":
		stem := strings.ToLower(strings.TrimSuffix(name, ext))
		return strings.HasSuffix(stem, ".min") || strings.HasSuffix(stem, "-min")
	}
	return false
}

// globs match as in .gitignore: one without a slash matches at any depth, any
// other starts at the root, and one that matches a folder covers all within.
type globs []string

func newGlobs(patterns []string) globs {
	var g globs
	for _, pattern := range patterns {
		if pattern = strings.TrimSuffix(pattern, "/"); pattern == "" {
			continue
		}
		if pattern == "." {
			pattern = "**"
		} else if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(path.Clean(pattern), "/")
		g = append(g, pattern)
		if !strings.HasSuffix(pattern, "**") {
			g = append(g, pattern+"/**")
		}
	}
	return g
}

func (g globs) match(name string) bool {
	return slices.ContainsFunc(g, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// mayMatchIn reports whether a path under dir could match.
func (g globs) mayMatchIn(dir string) bool {
	return slices.ContainsFunc(g, func(glob string) bool {
		base, _ := doublestar.SplitPattern(glob)
		return base == "." || strings.HasPrefix(base+"/", dir+"/") || strings.HasPrefix(dir, base+"/")
	})
}

// rules judge a path by its spelling alone.
type rules struct {
	wanted           func(string) bool
	include, exclude globs
}

func newRules(config Config, o Options) rules {
	return rules{
		wanted:  o.Wanted,
		include: newGlobs(config.Include),
		exclude: newGlobs(slices.Concat(config.Exclude, o.Exclude)),
	}
}

func (r rules) file(name string) bool {
	return (r.wanted == nil || r.wanted(name)) && !isMinified(name) && path.Base(name) != ".git" &&
		(len(r.include) == 0 || r.include.match(name)) && !r.exclude.match(name)
}

func (r rules) folder(dir string) bool {
	return !slices.Contains(foreignFolders, path.Base(dir)) &&
		(len(r.include) == 0 || r.include.mayMatchIn(dir)) && !r.exclude.match(dir)
}

// filter applies everything but the ignore files. It remembers what it saw on
// disk, so it serves one pass.
type filter struct {
	tree    *Tree
	folders map[string]bool
}

// newFilter always admits the root, even if it is an environment: the user chose it.
func (t *Tree) newFilter() filter {
	return filter{tree: t, folders: map[string]bool{".": true}}
}

func (f filter) clone() filter { return filter{tree: f.tree, folders: maps.Clone(f.folders)} }

func (f filter) file(name string) bool {
	return f.tree.rules.file(name) && f.folder(parent(name))
}

func (f filter) folder(dir string) bool {
	admitted, known := f.folders[dir]
	if !known {
		admitted = f.folder(parent(dir)) && f.tree.rules.folder(dir) &&
			(f.tree.stage != nil || !slices.ContainsFunc(markersFor(dir), func(marker string) bool { return f.tree.exists(dir + "/" + marker) }))
		f.folders[dir] = admitted
	}
	return admitted
}
