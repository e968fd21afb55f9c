package source

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// Counterpart returns the folder that stands, in the work tree that dir names, where root stands in
// its own. Git is asked only in root: nothing is known of dir until that has listed it.
func Counterpart(ctx context.Context, root, dir string) (string, error) {
	_, realRoot, err := resolveFolder(root)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(root, dir)
	}
	wanted, _ := filepath.EvalSymlinks(dir) // one that is not there matches none
	top := enclosingWorkTree(realRoot)
	if wanted == realRoot {
		return root, nil
	} else if top == "" {
		return "", fmt.Errorf("only %s is served, as it is in no git repository", root)
	}
	listing, err := git(realRoot).run(ctx, "worktree", "list", "--porcelain")
	if err != nil {
		return "", err
	}
	within, _ := filepath.Rel(top, realRoot)
	var known []string
	for line := range strings.Lines(listing) {
		name, isTree := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "worktree ")
		other, err := filepath.EvalSymlinks(filepath.FromSlash(name))
		if !isTree || err != nil || !isWorkTree(other) {
			continue
		}
		switch folder := filepath.Join(other, within); {
		case wanted != other && wanted != folder:
			known = append(known, folder)
		case other == top:
			return root, nil
		default:
			return folder, nil
		}
	}
	return "", fmt.Errorf("%s is no work tree of this repository. Name one of:\n  %s", dir, strings.Join(known, "\n  "))
}
