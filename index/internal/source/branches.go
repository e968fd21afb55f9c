package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Touched returns every file under the root that differs from the baseline on disk, whether it is indexed or not.
func (b *Baseline) Touched(ctx context.Context) (paths []string, err error) {
	for repository, r := range b.revisions {
		g := git(b.tree.abs(repository))
		queries := [][]string{{"ls-files", "-z", "--others", "--exclude-standard"}, {"ls-files", "-z"}}
		if r == (revision{}) {
			continue
		} else if r.commit != "" {
			queries[1] = []string{"diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "--relative", r.commit, "--"}
		}
		for _, query := range queries {
			out, err := g.run(ctx, query...)
			if err != nil {
				return nil, err
			}
			for name := range records(out) {
				if !strings.HasSuffix(name, "/") { // a repository within
					paths = append(paths, join(repository, name))
				}
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// Meeting is two branches and their merge.
type Meeting struct {
	Base *Baseline // where they parted
	// These have the admitted files that differ from Base. The content of one that is gone is nil.
	First, Second, Merged map[string]*Content
	// Clashes has the files that git cannot merge. Merged is then nil.
	Clashes []string
}

// Meet merges two branches of the root's repository as git would.
func (s *Survey) Meet(ctx context.Context, first, second string) (*Meeting, error) {
	if !s.tree.InGit() {
		return nil, fmt.Errorf("%w: %s is not in a git work tree", ErrNoBaseline, s.tree.root)
	}
	g := git(s.tree.realRoot)
	var tips [2]string
	for i, ref := range []string{first, second} {
		var err error
		if tips[i], err = g.commit(ctx, ref); err != nil || strings.HasPrefix(tips[i], "^") {
			return nil, fmt.Errorf("%q is not a branch, tag or commit of %s: %s", ref, g, g.cureUnknown(ctx, ref))
		}
	}
	base, err := g.run(ctx, "merge-base", tips[0], tips[1])
	if err != nil {
		return nil, fmt.Errorf("%q and %q share no history that this clone has", first, second)
	}
	m := new(Meeting)
	if m.Base, err = s.baselineAt(ctx, map[string]revision{".": {ref: "their merge base", commit: base}}, nil); err != nil {
		return nil, err
	}

	scratch, err := os.MkdirTemp("", "faultline-merge")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	prefix, err := g.lendObjects(ctx, git(scratch))
	if err != nil {
		return nil, err
	}
	merged, clashes, err := git(scratch).merge(ctx, tips[0], tips[1])
	if err != nil {
		return nil, err
	}
	m.Clashes = clashes
	for version, into := range map[*string]*map[string]*Content{&tips[0]: &m.First, &tips[1]: &m.Second, &merged: &m.Merged} {
		if *version != "" && err == nil {
			*into, err = git(scratch).changes(ctx, base, *version, prefix, s.filter.clone())
		}
	}
	return m, err
}

// lendObjects makes a new repository that reads this one's objects, so that a merge writes nothing
// here and runs no driver that is named here. It returns the path from the top to this folder.
func (g git) lendObjects(ctx context.Context, to git) (prefix string, err error) {
	out, err := g.run(ctx, "rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow", "--show-prefix")
	if err != nil {
		return "", err
	}
	answers := append(strings.Split(out, "\n"), "")
	if _, err := to.run(ctx, "init", "--quiet", "--template=", "--object-format="+answers[0]); err != nil {
		return "", err
	}
	own := filepath.Join(string(to), ".git")
	if shallow, missing := os.ReadFile(answers[2]); missing == nil {
		err = os.WriteFile(filepath.Join(own, "shallow"), shallow, 0o600)
	}
	return answers[3], errors.Join(err, os.WriteFile(filepath.Join(own, "objects", "info", "alternates"), []byte(answers[1]+"\n"), 0o600))
}

// merge returns the merged tree, or else the files that clash.
func (g git) merge(ctx context.Context, first, second string) (tree string, clashes []string, err error) {
	cmd := g.command(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", first, second)
	out, err := cmd.Output()
	switch parts := slices.Collect(records(string(out))); {
	case err == nil:
		return parts[0], nil, nil
	case cmd.ProcessState.ExitCode() == 1 && len(parts) > 1:
		return "", parts[1:], nil
	}
	return "", nil, fmt.Errorf("git cannot try the merge, for which it must be of version 2.38 or later: %w", err)
}

func (g git) changes(ctx context.Context, from, to, prefix string, admitted filter) (map[string]*Content, error) {
	out, err := g.run(ctx, "diff-tree", "-r", "-z", "--no-renames", from, to)
	if err != nil {
		return nil, err
	}
	ids := map[string]string{}
	var wanted []string
	for pair := range slices.Chunk(slices.Collect(records(out)), 2) { // ":mode mode id id status", then a path
		if name, inside := strings.CutPrefix(pair[1], prefix); inside && admitted.file(name) {
			if fields := strings.Fields(pair[0]); strings.HasPrefix(fields[1], "100") {
				ids[name], wanted = fields[3], append(wanted, fields[3])
			} else {
				ids[name] = ""
			}
		}
	}
	blobs, err := g.readBlobs(ctx, wanted)
	changes := make(map[string]*Content, len(ids))
	for name, id := range ids {
		if content, readable := blobs[id]; readable {
			changes[name] = &content
		} else if id == "" {
			changes[name] = nil
		}
	}
	return changes, err
}
