package source

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// ErrNoBaseline means that no file under the root is in a git work tree.
var ErrNoBaseline = errors.New("no baseline")

// Baseline is the files as they were where the work began. It is immutable.
type Baseline struct {
	// Ref and Commit are those of the root's repository. For repositories side
	// by side, Ref lists their distinct refs and Commit is empty.
	Ref, Commit string
	// Files has the blob id of each admitted file. An id equal to a Content's
	// Hash proves the same text. One that differs proves nothing until Read:
	// the blob may have been committed with CRLF or a byte-order mark.
	Files map[string]Hash

	tree *Tree
	// revisions is by the folder of each repository, and has the zero revision
	// for one that git refuses.
	revisions map[string]revision
	// longIDs has the ids that do not fit in a Hash, as in SHA-256 repositories.
	longIDs map[string]string
}

// Baseline finds the merge base of HEAD with ref. An empty ref means the
// configured base, else the remote's default branch, else HEAD.
//
// Each file has the baseline of its nearest work tree. Repositories below the
// root that lack ref use their own default.
func (t *Tree) Baseline(ctx context.Context, ref string) (*Baseline, error) {
	s, err := t.Survey(ctx)
	if err != nil {
		return nil, err
	}
	return s.Baseline(ctx, ref, nil)
}

// Baseline is Tree.Baseline for the repositories that the survey found. Files may have come and gone since.
// It takes from an earlier Baseline, if there is one, the repositories that have not moved.
func (s *Survey) Baseline(ctx context.Context, ref string, earlier *Baseline) (*Baseline, error) {
	t := s.tree
	if !t.hasGit {
		return nil, fmt.Errorf("%w: git is not installed", ErrNoBaseline)
	}
	if len(s.repositories) == 0 {
		return nil, fmt.Errorf("%w: %s is not in a git work tree, or is ignored by it", ErrNoBaseline, t.root)
	}
	revisions, err := t.revisions(ctx, s.repositories, t.baseRef(ref))
	if err != nil {
		return nil, err
	}
	return s.baselineAt(ctx, revisions, earlier)
}

func (s *Survey) baselineAt(ctx context.Context, revisions map[string]revision, earlier *Baseline) (*Baseline, error) {
	if earlier != nil && maps.Equal(earlier.revisions, revisions) {
		return earlier, nil
	}
	b := &Baseline{Files: make(map[string]Hash, len(s.files)), tree: s.tree, revisions: revisions, longIDs: map[string]string{}}
	b.Ref, b.Commit = summarize(revisions)
	lists, errs := inParallel(b.inherit(earlier), func(repository string) ([]treeEntry, error) { return b.filesIn(ctx, repository, s) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	for _, files := range lists {
		for _, e := range files {
			b.add(e)
		}
	}
	return b, nil
}

// inherit takes the files of the repositories that stand where they stood, and returns the others.
func (b *Baseline) inherit(earlier *Baseline) (moved []string) {
	all := slices.Sorted(maps.Keys(b.revisions))
	if earlier == nil || !slices.Equal(all, slices.Sorted(maps.Keys(earlier.revisions))) {
		return all
	}
	moved = slices.DeleteFunc(all, func(dir string) bool { return b.revisions[dir].commit == earlier.revisions[dir].commit })
	for name, hash := range earlier.Files {
		if !slices.Contains(moved, b.owner(name)) {
			b.Files[name] = hash
			if id, isLong := earlier.longIDs[name]; isLong {
				b.longIDs[name] = id
			}
		}
	}
	return moved
}

// baseRef fills in an empty ref. What is staged is measured from the commit that it will follow.
func (t *Tree) baseRef(ref string) string {
	if t.stage != nil {
		return cmp.Or(ref, "HEAD")
	}
	return cmp.Or(ref, t.config.Base)
}

// revisions fails if ref does not serve the root's repository, or serves none.
func (t *Tree) revisions(ctx context.Context, repositories []string, ref string) (map[string]revision, error) {
	found, errs := inParallel(repositories, func(repository string) (revision, error) {
		g := git(t.abs(repository))
		asked, err := g.revision(ctx, ref)
		if err == nil {
			return asked, nil
		}
		if own, ownErr := g.revision(ctx, ""); ownErr == nil {
			return own, err
		}
		return revision{}, err
	})
	if errs[0] != nil && (repositories[0] == "." || !slices.Contains(errs, nil)) {
		return nil, errs[0]
	}
	revisions := map[string]revision{}
	for i, repository := range repositories {
		revisions[repository] = found[i]
	}
	return revisions, ctx.Err()
}

func summarize(revisions map[string]revision) (ref, commit string) {
	if root, ok := revisions["."]; ok {
		return root.ref, root.commit
	}
	refs := map[string]bool{}
	for _, r := range revisions {
		refs[r.ref] = true
		if len(revisions) == 1 {
			commit = r.commit
		}
	}
	delete(refs, "")
	return strings.Join(slices.Sorted(maps.Keys(refs)), ", "), commit
}

// filesIn returns the admitted files of one repository's commit.
func (b *Baseline) filesIn(ctx context.Context, repository string, now *Survey) ([]treeEntry, error) {
	commit := b.revisions[repository].commit
	if commit == "" {
		return nil, nil
	}
	g := git(b.tree.abs(repository))
	entries, err := g.listTree(ctx, commit)
	if err != nil {
		return nil, err
	}
	for i := range entries {
		entries[i].name = join(repository, entries[i].name)
	}
	filter := now.filter.clone()
	admitted, err := admit(ctx, g, entries, func(name string) bool { return filter.file(name) && b.owner(name) == repository })
	hidden := now.hidden(ctx, admitted)
	return slices.DeleteFunc(admitted, func(e treeEntry) bool { return hidden[e.name] }), err
}

func (b *Baseline) add(e treeEntry) {
	var hash Hash
	id, _ := hex.DecodeString(e.id)
	if copy(hash[:], id) < len(id) {
		b.longIDs[e.name] = strings.Clone(e.id)
	}
	b.Files[e.name] = hash
}

// admit returns those of a commit's or an index's files that are wanted and are the project's own.
func admit(ctx context.Context, g git, entries []treeEntry, wanted func(name string) bool) ([]treeEntry, error) {
	installed := installedFolders(entries)
	admitted := slices.DeleteFunc(slices.Clone(entries), func(e treeEntry) bool {
		return !isLocal(e.name) || !wanted(e.name) || nearest(e.name, func(dir string) bool { return installed[dir] }) != ""
	})
	return followLinks(ctx, g, admitted, entries)
}

// hidden returns those of files that are missing from List without having been
// deleted: they are outside a sparse checkout, or are now untracked and ignored.
func (s *Survey) hidden(ctx context.Context, files []treeEntry) map[string]bool {
	if s.tree.stage != nil {
		return nil
	}
	hidden := map[string]bool{}
	var unlisted []string
	for _, e := range files {
		if _, listed := slices.BinarySearch(s.files, e.name); !listed {
			if _, onDisk := s.tree.Stat(e.name); onDisk {
				hidden[e.name], unlisted = true, append(unlisted, e.name)
			}
		} else if s.sparse[e.name] && !s.tree.exists(e.name) {
			hidden[e.name] = true
		}
	}
	for _, name := range s.tree.unignored(ctx, unlisted, false) {
		delete(hidden, name) // it came after the survey
	}
	return hidden
}

// installedFolders finds the environments that were committed. They may be
// gone from the disk, where the filter looks.
func installedFolders(entries []treeEntry) map[string]bool {
	folders := map[string]bool{}
	for _, e := range entries {
		for _, marker := range []string{e.name, parent(e.name)} {
			if parent(marker) != "." && isMarker(marker) {
				folders[parent(marker)] = true
			}
		}
	}
	return folders
}

// followLinks gives each symbolic link among files the blob that it leads to,
// as Read does on disk, and drops those that lead to none.
func followLinks(ctx context.Context, g git, files, all []treeEntry) ([]treeEntry, error) {
	isLink := func(e treeEntry) bool { return e.mode == linkMode }
	if !slices.ContainsFunc(files, isLink) {
		return files, nil
	}
	byName := make(map[string]treeEntry, len(all))
	var ids []string
	for _, e := range all {
		byName[e.name] = e
		if isLink(e) {
			ids = append(ids, e.id)
		}
	}
	targets, err := g.readBlobs(ctx, ids)
	if err != nil {
		return nil, err
	}
	const maxHops = 8
	for i, e := range files {
		for hops := 0; isLink(e) && hops < maxHops; hops++ {
			e = byName[path.Join(parent(e.name), string(targets[e.id].Text))]
		}
		files[i].mode, files[i].id = e.mode, e.id
	}
	return slices.DeleteFunc(files, func(e treeEntry) bool { return e.id == "" || isLink(e) }), nil
}

// owner returns the folder of the nearest repository around name, or "".
func (b *Baseline) owner(name string) string {
	return nearest(name, func(dir string) bool {
		_, ok := b.revisions[dir]
		return ok
	})
}

// Covers reports whether path is in a work tree. If it is, and Files lacks it,
// the file is new; if not, nothing is known of its past.
func (b *Baseline) Covers(path string) bool {
	return b.revisions[b.owner(path)] != revision{}
}

// Same reports whether both stand on the same commits. Either may be nil.
func (b *Baseline) Same(other *Baseline) bool {
	if b == nil || other == nil {
		return b == other
	}
	return maps.EqualFunc(b.revisions, other.revisions, func(x, y revision) bool { return x.commit == y.commit })
}

// Read returns the baseline's text of paths. It leaves out those that Files or
// the repository lacks, and those that NewContent refuses.
func (b *Baseline) Read(ctx context.Context, paths []string) (map[string]Content, error) {
	groups := map[string][]string{}
	for _, name := range paths {
		if _, ok := b.Files[name]; ok {
			groups[b.owner(name)] = append(groups[b.owner(name)], name)
		}
	}
	contents := make(map[string]Content, len(paths))
	for repository, names := range groups {
		ids := make([]string, len(names))
		for i, name := range names {
			ids[i] = cmp.Or(b.longIDs[name], b.Files[name].String())
		}
		blobs, err := git(b.tree.abs(repository)).readBlobs(ctx, ids)
		if err != nil {
			return nil, err
		}
		for i, name := range names {
			if content, ok := blobs[ids[i]]; ok {
				contents[name] = content
			}
		}
	}
	return contents, nil
}
