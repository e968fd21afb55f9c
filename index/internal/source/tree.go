// Package source knows which files a workspace has and what their bytes are,
// on disk and in git, and notices when they change.
//
// Paths are relative to the root, with forward slashes; the root itself is ".".
//
// Invariant: nothing outside the root is served, nothing is written, and a
// Tree remembers nothing of the disk but its configuration.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// Options narrows the files of a Tree.
type Options struct {
	// Wanted reports, from the path alone, whether a file is of a kind that is
	// read. Nil wants every file. It is called from several goroutines.
	Wanted func(path string) bool
	// Exclude adds globs to those of the configuration.
	Exclude []string
	// Terms, if they are set, stand in for those of the configuration.
	Terms *Terms
	// Staged takes the files, and the configuration, from git's index in place
	// of the disk. Such a Tree is for one listing, and cannot be watched.
	Staged bool
}

// Terms say which files are read, and what they are compared with.
type Terms struct {
	Include, Exclude []string
	Base             string
}

// Tree is the files under one root. It is safe for concurrent use.
type Tree struct {
	root     string // absolute, as the user names it
	realRoot string // with symbolic links resolved
	config   Config
	rules    rules
	limits   limits
	hasGit   bool   // whether the git program is installed
	outer    string // the top of a work tree above the root that the root is part of
	stage    *stage // nil unless it stands in for the disk
}

// Open reads the configuration at root. If that has a mistake, Open returns
// both a Tree with the default configuration and a *ConfigError.
func Open(root string, o Options) (*Tree, error) {
	root, realRoot, err := resolveFolder(root)
	if err != nil {
		return nil, err
	}
	t := &Tree{root: root, realRoot: realRoot, limits: defaultLimits}
	if _, err := exec.LookPath("git"); err == nil {
		t.hasGit = true
		t.outer = outerWorkTree(realRoot)
	}
	if o.Staged {
		if t.stage, err = t.openStage(context.Background()); err != nil {
			return nil, err
		}
	}
	t.config, err = t.readConfig()
	if o.Terms != nil {
		t.config.Include, t.config.Exclude, t.config.Base = o.Terms.Include, o.Terms.Exclude, o.Terms.Base
	}
	t.rules = newRules(t.config, o)
	return t, err
}

// FindRoot returns the top of the git work tree around dir, or else dir.
// The result is absolute.
func FindRoot(dir string) (string, error) {
	dir, realDir, err := resolveFolder(dir)
	if err != nil {
		return "", err
	}
	realTop := enclosingWorkTree(realDir)
	if realTop == "" {
		return dir, nil
	}
	// Keep the user's spelling where it leads to the same place.
	if top := enclosingWorkTree(dir); top != "" {
		if resolved, _ := filepath.EvalSymlinks(top); resolved == realTop {
			return top, nil
		}
	}
	return realTop, nil
}

// Root returns the absolute path of the root. Symbolic links in it are kept,
// as they are in the paths that an editor sends.
func (t *Tree) Root() string { return t.root }

// Config returns the configuration in force.
func (t *Tree) Config() Config { return t.config }

// InGit reports whether the root is part of a git work tree. Where it is not,
// folders below it may still be repositories, and have a Baseline.
func (t *Tree) InGit() bool { return t.isRepository(".") }

// isRepository reports whether git should be asked about dir afresh, rather
// than as a part of its parent.
func (t *Tree) isRepository(dir string) bool {
	return t.hasGit && (dir == "." && t.outer != "" || isWorkTree(t.abs(dir)))
}

func (t *Tree) abs(name string) string {
	return filepath.Join(t.realRoot, filepath.FromSlash(name))
}

// rel is the inverse of abs. It fails for a path outside the root.
func (t *Tree) rel(abs string) (string, bool) {
	name, err := filepath.Rel(t.realRoot, abs)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// Has reports whether anything is at a path under the root.
func (t *Tree) Has(name string) bool { return isLocal(name) && t.exists(name) }

func (t *Tree) exists(name string) bool {
	_, err := os.Lstat(t.abs(name))
	return err == nil
}

func resolveFolder(dir string) (abs, resolved string, err error) {
	if abs, err = filepath.Abs(dir); err != nil {
		return "", "", fmt.Errorf("cannot find folder %s: %w", dir, err)
	}
	info, err := os.Stat(abs)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(abs)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", "", fmt.Errorf("folder %s does not exist", abs)
	case err != nil:
		return "", "", fmt.Errorf("cannot open folder %s: %w", abs, cause(err))
	case !info.IsDir():
		return "", "", fmt.Errorf("%s is not a folder", abs)
	}
	return abs, resolved, nil
}

// outerWorkTree returns the work tree above root, unless it ignores root:
// git would then list no file, and every file would look new.
func outerWorkTree(root string) string {
	top := enclosingWorkTree(root)
	if top == "" || top == root {
		return ""
	}
	name, _ := filepath.Rel(top, root)
	if ignored, _ := git(top).ignored(context.Background(), []string{filepath.ToSlash(name)}); len(ignored) > 0 {
		return ""
	}
	return top
}

// isLocal reports whether name is a clean path that stays under the root.
func isLocal(name string) bool {
	return name == path.Clean(name) && filepath.IsLocal(filepath.FromSlash(name))
}

// parents yields the folders that hold name, from the nearest to the root.
func parents(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := name; dir != "."; {
			if dir = parent(dir); !yield(dir) {
				return
			}
		}
	}
}

// parent is path.Dir for a clean path, at a fraction of the cost.
func parent(name string) string {
	if i := strings.LastIndexByte(name, '/'); i >= 0 {
		return name[:i]
	}
	return "."
}

// within returns name relative to dir, which holds it.
func within(dir, name string) string {
	if dir == "." {
		return name
	}
	return name[len(dir)+1:]
}
