package index

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/record"
	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/index/internal/store"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

const (
	filePrefix    = "file/"    // then a path
	factsPrefix   = "facts/"   // then a language and a hash
	derivedPrefix = "derived/" // then a name
)

// cache keeps facts by content, and links by path. No failure of it is an
// error: the work is then done again.
type cache struct {
	store *store.Store // nil if there is nowhere to keep one

	// loaded is what the store had at the start, and no file has taken yet. It
	// is only read while files are, and only dropped in between.
	loaded  loaded
	loading sync.WaitGroup

	mu                 sync.Mutex
	state              *link.State             // to be written
	stamps             map[string]source.Stamp // of the files that were read since the last write
	timer              *time.Timer
	derived, unwritten map[string][]byte // by key

	writing sync.Mutex // guards all below
	files   map[string]written
	facts   map[string]bool
}

type loaded struct {
	files map[string]*record.File // by path
	facts map[string]*facts.File  // by key
}

// keepSpare drops all but the facts that no file of the first graph has. Only that can take links as they are.
func (l *loaded) keepSpare(g *graph.Graph) {
	taken := make(map[*facts.File]bool, len(g.Files()))
	for _, file := range g.Files() {
		taken[file.Facts] = true
	}
	spare := map[string]*facts.File{}
	for key, f := range l.facts {
		if !taken[f] {
			spare[key] = f
		}
	}
	l.files, l.facts = nil, spare
}

// written is what the store has for a path.
type written struct {
	links *graph.Links
	stamp source.Stamp
}

// CacheDir returns the folder in which all workspaces keep their caches.
func CacheDir() (string, error) { return store.Dir() }

func newCache(root string) *cache {
	dir, err := CacheDir()
	if err != nil {
		slog.Warn("working without a cache", "error", err)
		return cacheIn(nil)
	}
	return cacheIn(store.New(dir, root, Build()))
}

func cacheIn(s *store.Store) *cache {
	return &cache{store: s, derived: map[string][]byte{}, unwritten: map[string][]byte{}, stamps: map[string]source.Stamp{}, files: map[string]written{}, facts: map[string]bool{}}
}

// Build differs between any two builds of the program whose answers could.
func Build() string { return build() }

// It is worked out once, as the program's file may be replaced while it runs.
var build = sync.OnceValue(buildIdentity)

func buildIdentity() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasSuffix(info.Main.Version, "+dirty") {
		return info.Main.Version
	}
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return time.Now().String()
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

func factsKey(s *graph.Source) string {
	return factsPrefix + s.Language + "/" + string(s.Hash[:])
}

// startLoading reads the store while the files are being listed.
func (c *cache) startLoading(ctx context.Context) {
	if c.loading.Wait(); c.store == nil {
		return
	}
	c.loading.Go(func() {
		c.writing.Lock()
		defer c.writing.Unlock()
		c.loaded = loaded{map[string]*record.File{}, map[string]*facts.File{}}
		var mu sync.Mutex
		err := c.store.Load(ctx, func(key string, value []byte) {
			if path, isFile := strings.CutPrefix(key, filePrefix); strings.HasPrefix(key, derivedPrefix) {
				c.mu.Lock()
				defer c.mu.Unlock()
				c.derived[key] = bytes.Clone(value)
			} else if !isFile {
				f := record.DecodeFacts(value)
				mu.Lock()
				defer mu.Unlock()
				c.loaded.facts[key], c.facts[key] = f, f != nil
			} else if f := record.DecodeFile(value); f != nil {
				mu.Lock()
				defer mu.Unlock()
				c.loaded.files[path], c.files[path] = f, written{&f.Links, f.Stamp}
			}
		})
		if err != nil && ctx.Err() == nil {
			complain("cannot read the cache", err)
		}
	})
}

// complain says nothing of a cache that is busy, about which a user can do nothing.
func complain(what string, err error) {
	if !errors.Is(err, store.ErrBusy) {
		slog.Warn(what, "error", err)
	}
}

func (c *cache) file(path string) *record.File {
	c.loading.Wait()
	return c.loaded.files[path]
}

// restoreUnchanged fills in a job without reading the file, if its stamp is the stored one.
func (c *cache) restoreUnchanged(j *job) bool {
	stored := c.file(j.Path)
	if stored == nil || stored.Stamp != j.stamp || j.stamp == (source.Stamp{}) {
		return false
	}
	j.Source.Hash = stored.Hash
	// Whether errors are new depends on the text.
	return c.fill(j, stored) && len(j.Source.Facts.Errors) == 0
}

// restore fills in a job whose hash is known.
func (c *cache) restore(j *job) bool { return c.fill(j, c.file(j.Path)) }

func (c *cache) fill(j *job, stored *record.File) bool {
	j.Stored = nil
	f := c.loaded.facts[factsKey(j.Source)]
	if f == nil {
		return false
	}
	j.Source.SetFacts(f)
	if stored != nil && stored.Hash == j.Source.Hash {
		j.Stored, j.Digest = &stored.Links, stored.Digest
	}
	return true
}
