package index

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/record"
	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/index/internal/store"
	"github.com/faultline/faultline/internal/graph"
)

const (
	filePrefix  = "file/"  // then a path
	factsPrefix = "facts/" // then a language and a hash

	// pause is how long the typing must rest before the cache is written.
	pause = 2 * time.Second
	// maxSpare is how many versions are kept that no file has, for an undo or
	// a switch of branch to find.
	maxSpare = 500
)

// cache keeps facts by content, and links by path. No failure of it is an
// error: the work is then done again.
type cache struct {
	store *store.Store // nil if there is nowhere to keep one

	// loaded is what the store had at the start. It is only read while files
	// are, and only dropped in between.
	loaded  map[string][]byte
	loading sync.WaitGroup

	mu      sync.Mutex
	state   *link.State             // to be written
	stamps  map[string]source.Stamp // of the files that were read since the last write
	timer   *time.Timer
	adopted map[string]written // what an update took from the store unchanged

	writing sync.Mutex // guards all below
	files   map[string]written
	facts   map[string]bool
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
	return &cache{store: s, stamps: map[string]source.Stamp{}, adopted: map[string]written{}, files: map[string]written{}, facts: map[string]bool{}}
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
		c.loaded = map[string][]byte{}
		err := c.store.Load(ctx, func(key string, value []byte) {
			c.loaded[key] = value
			if path, isFile := strings.CutPrefix(key, filePrefix); isFile {
				c.files[path] = written{}
			} else {
				c.facts[key] = true
			}
		})
		if err != nil && ctx.Err() == nil {
			slog.Warn("cannot read the cache", "error", err)
		}
	})
}

func (c *cache) file(path string) *record.File {
	c.loading.Wait()
	return record.DecodeFile(c.loaded[filePrefix+path])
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
	f := record.DecodeFacts(c.loaded[factsKey(j.Source)])
	if f == nil {
		return false
	}
	j.Source.SetFacts(f)
	if stored != nil && stored.Hash == j.Source.Hash {
		j.Stored, j.Digest = &stored.Links, stored.Digest
		c.mu.Lock()
		defer c.mu.Unlock()
		c.adopted[j.Path] = written{j.Stored, stored.Stamp}
	}
	return true
}

// remember notes an update. If live is set it is written after a pause, and
// otherwise by flush.
func (c *cache) remember(state *link.State, jobs []*job, live bool) {
	c.loading.Wait()
	for _, j := range jobs {
		if delete(c.loaded, filePrefix+j.Path); j.Source != nil {
			delete(c.loaded, factsKey(j.Source))
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state = state
	for _, j := range jobs {
		// The disk's stamp does not vouch for the text of a buffer.
		if c.stamps[j.Path] = j.stamp; j.buffer != nil {
			c.stamps[j.Path] = source.Stamp{}
		}
	}
	if c.timer != nil {
		c.timer.Reset(pause)
	} else if live && c.store != nil {
		c.timer = time.AfterFunc(pause, c.flush)
	}
}

// flush writes what the store does not have yet.
func (c *cache) flush() {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	state, stamps := c.state, maps.Clone(c.stamps)
	maps.Copy(c.files, c.adopted)
	clear(c.adopted)
	c.state = nil
	c.mu.Unlock()
	if state == nil || c.store == nil {
		return
	}
	batch, files, facts := c.difference(state, stamps)
	if len(batch.Put) == 0 && len(batch.Delete) == 0 {
		return
	}
	if err := c.store.Write(context.Background(), batch); err != nil {
		slog.Warn("cannot write the cache", "error", err)
		return
	}
	c.files, c.facts = files, facts
}

// difference returns the batch that brings the store up to state, and what it then holds.
func (c *cache) difference(state *link.State, stamps map[string]source.Stamp) (store.Batch, map[string]written, map[string]bool) {
	batch := store.Batch{Put: map[string][]byte{}}
	files, facts := map[string]written{}, map[string]bool{}
	answers := sync.OnceValue(state.Answers)
	for _, file := range state.Graph.Files() {
		if file.Skipped != "" || file.Unparsed {
			continue
		}
		key, now := factsKey(file.Source), written{file.Links, stamps[file.Path]}
		if !c.facts[key] && !facts[key] {
			batch.Put[key] = record.EncodeFacts(file.Facts)
		}
		// Entangled links are made anew at each start, so only their stamp matters.
		if old := c.files[file.Path]; old != now && (!file.Entangled || old.links == nil || !old.links.Entangled || old.stamp != now.stamp || now.stamp == source.Stamp{}) {
			stored := record.File{Stamp: now.stamp, Hash: file.Hash, Links: *file.Links, Digest: answers().Digest(file.Links)}
			batch.Put[filePrefix+file.Path] = record.EncodeFile(&stored)
		}
		files[file.Path], facts[key] = now, true
	}
	for path := range c.files {
		if _, kept := files[path]; !kept {
			batch.Delete = append(batch.Delete, filePrefix+path)
		}
	}
	var spare []string
	for key := range c.facts {
		if !facts[key] {
			spare = append(spare, key)
		}
	}
	if len(spare) > maxSpare {
		batch.Delete = append(batch.Delete, spare...)
	} else {
		maps.Copy(facts, c.facts)
	}
	return batch, files, facts
}
