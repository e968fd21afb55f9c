package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"
)

// indexVariable names the index in a hook, which "git commit -a" makes apart from the usual one.
const indexVariable = "GIT_INDEX_FILE"

var errNotInGit = errors.New("binary, too large, or not in this clone")

// stage is git's index, standing in for the disk.
type stage struct {
	entries []treeEntry

	mu    sync.RWMutex
	ids   map[string]string  // of the files that were listed
	blobs map[string]Content // by id, of those that the disk has otherwise
}

func (t *Tree) openStage(ctx context.Context) (*stage, error) {
	if !t.InGit() {
		return nil, fmt.Errorf("nothing is staged: %s is not in a git repository", t.root)
	}
	g := git(t.realRoot)
	if name := os.Getenv(indexVariable); name != "" {
		// Git would take it for an empty index, in which nothing is broken.
		if !filepath.IsAbs(name) {
			name = filepath.Join(enclosingWorkTree(t.realRoot), name)
		}
		if _, err := os.Stat(name); err != nil {
			return nil, fmt.Errorf("%s names %s, which cannot be read: unset it to check the usual index", indexVariable, name)
		}
	}
	entries, err := g.listIndex(ctx)
	if err != nil {
		return nil, err
	}
	s := &stage{entries: entries, ids: map[string]string{}, blobs: map[string]Content{}}
	config := slices.DeleteFunc(slices.Clone(entries), func(e treeEntry) bool { return e.name != ConfigFile })
	if config, err = followLinks(ctx, g, config, entries); err != nil {
		return nil, err
	}
	return s, s.load(ctx, g, config, config)
}

// listIndex returns the files under git's folder that a commit would have.
// Unlike ls-files, it leaves out those that are only intended to be added.
func (g git) listIndex(ctx context.Context) ([]treeEntry, error) {
	nothing, err := g.run(ctx, "hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return nil, err
	}
	out, err := g.onIndex(ctx, "diff-index", "--cached", "--raw", "-z", "--relative", "--ita-invisible-in-index", "--diff-filter=A", nothing)
	var entries []treeEntry
	for pair := range slices.Chunk(slices.Collect(records(out)), 2) { // ":mode mode id id status", "name"
		if header := strings.Fields(pair[0]); header[1] != submoduleMode {
			entries = append(entries, treeEntry{mode: header[1], id: header[3], name: pair[1]})
		}
	}
	return entries, err
}

// load notes files, and fetches from git those of them that are to be.
func (s *stage) load(ctx context.Context, g git, files, fetched []treeEntry) error {
	ids := make([]string, len(fetched))
	for i, e := range fetched {
		ids[i] = e.id
	}
	blobs, err := g.readBlobs(ctx, ids)
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.blobs, blobs)
	for _, e := range files {
		s.ids[e.name] = e.id
	}
	return err
}

// listStaged gives a file the disk's stamp where the disk has the same text, so that the cache serves both.
func (t *Tree) listStaged(ctx context.Context) ([]Entry, error) {
	g := git(t.realRoot)
	files, err := admit(ctx, g, t.stage.entries, t.newFilter().file)
	if err != nil {
		return nil, err
	}
	stamps := iter.Map(files, func(e *treeEntry) Stamp {
		onDisk, _ := t.Stat(e.name)
		if content, err := t.readDisk(e.name); err != nil || content.Hash.String() != e.id {
			return Stamp{}
		}
		return onDisk.Stamp
	})
	entries := make([]Entry, len(files))
	var differing []treeEntry
	for i, e := range files {
		if entries[i] = (Entry{strings.Clone(e.name), stamps[i]}); stamps[i] == (Stamp{}) {
			differing = append(differing, e)
		}
	}
	return entries, t.stage.load(ctx, g, files, differing)
}

func (t *Tree) readStaged(name string) (Content, error) {
	t.stage.mu.RLock()
	defer t.stage.mu.RUnlock()
	id, listed := t.stage.ids[name]
	if !listed {
		return Content{}, fs.ErrNotExist
	}
	if content, ok := t.stage.blobs[id]; ok {
		return content, nil
	}
	if content, err := t.readDisk(name); err == nil && content.Hash.String() == id {
		return content, nil
	}
	return Content{}, errNotInGit
}

// has reports whether a file is staged as this blob. A nil stage has none.
func (s *stage) has(name, id string) bool {
	if s == nil {
		return false
	}
	i, found := slices.BinarySearchFunc(s.entries, name, func(e treeEntry, name string) int { return strings.Compare(e.name, name) })
	return found && s.entries[i].id == id
}
