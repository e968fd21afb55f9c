package source

import (
	"context"
	"os"
	"path"
	"slices"

	"github.com/git-pkgs/gitignore"
)

const ignoreFile = ".gitignore"

// Admits reports whether List would include path if it existed on disk.
func (t *Tree) Admits(ctx context.Context, path string) bool {
	if !isLocal(path) || path == "." || !t.newFilter().file(path) {
		return false
	}
	for dir := range parents(path) {
		if info, err := os.Lstat(t.abs(dir)); err == nil && !info.IsDir() {
			return false // List does not follow links to folders
		}
		// A repository's files are listed only if the one around it lets us in.
		if dir != "." && t.isRepository(dir) && len(t.unignored(ctx, []string{dir}, true)) == 0 {
			return false
		}
	}
	return len(t.unignored(ctx, []string{path}, false)) > 0
}

// unignored returns the names, all files or all folders, that their nearest
// repository does not ignore. It runs git once for each repository.
func (t *Tree) unignored(ctx context.Context, names []string, areFolders bool) []string {
	owners := map[string]string{}
	groups := map[string][]string{}
	for _, name := range names {
		dir := parent(name)
		if _, known := owners[dir]; !known {
			owners[dir] = nearest(name, t.isRepository)
		}
		groups[owners[dir]] = append(groups[owners[dir]], name)
	}

	ignored := map[string]bool{}
	files := t.newIgnoreFiles()
	for repository, group := range groups {
		if repository != "" && t.askGit(ctx, repository, group, ignored) == nil {
			continue
		}
		for _, name := range group {
			ignored[name] = files.ignore(name, areFolders)
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return ignored[name] })
}

func (t *Tree) askGit(ctx context.Context, repository string, names []string, ignored map[string]bool) error {
	relative := make([]string, len(names))
	for i, name := range names {
		relative[i] = within(repository, name)
	}
	matches, err := git(t.abs(repository)).ignored(ctx, relative)
	for _, name := range matches {
		ignored[path.Join(repository, name)] = true
	}
	return err
}

// nearest returns the innermost folder around name that passes test, or "".
func nearest(name string, test func(dir string) bool) string {
	for dir := range parents(name) {
		if test(dir) {
			return dir
		}
	}
	return ""
}

// ignoreFiles applies the .gitignore files under the root where git cannot be
// asked. It reads each once, so it serves one pass.
type ignoreFiles struct {
	tree    *Tree
	matcher *gitignore.Matcher
	loaded  map[string]bool
}

func (t *Tree) newIgnoreFiles() ignoreFiles {
	return ignoreFiles{tree: t, matcher: gitignore.New(""), loaded: map[string]bool{}}
}

func (f ignoreFiles) ignore(name string, isFolder bool) bool {
	f.load(parent(name))
	return f.matcher.MatchPath(name, isFolder)
}

// load adds outer files before inner ones, as the last pattern wins.
func (f ignoreFiles) load(dir string) {
	if f.loaded[dir] {
		return
	}
	f.loaded[dir] = true
	scope := ""
	if dir != "." {
		f.load(parent(dir))
		scope = dir
	}
	if content, err := f.tree.Read(path.Join(dir, ignoreFile)); err == nil {
		f.matcher.AddPatterns(content.Text, scope)
	}
}
