package source

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/globs"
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

// rules judge a path by its spelling alone.
type rules struct {
	wanted           func(string) bool
	include, exclude globs.Set
}

func newRules(config Config, o Options) rules {
	return rules{
		wanted:  o.Wanted,
		include: globs.New(config.Include...),
		exclude: globs.New(slices.Concat(config.Exclude, o.Exclude)...),
	}
}

func (r rules) file(name string) bool {
	return (r.wanted == nil || r.wanted(name)) && !isMinified(name) && path.Base(name) != ".git" &&
		(name == ConfigFile || (len(r.include) == 0 || r.include.Match(name)) && !r.exclude.Match(name))
}

func (r rules) folder(dir string) bool {
	return !slices.Contains(foreignFolders, path.Base(dir)) &&
		(len(r.include) == 0 || r.include.MayMatchIn(dir)) && !r.exclude.Match(dir)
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
