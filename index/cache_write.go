package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/record"
	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/index/internal/store"
	"github.com/faultline/faultline/internal/graph"
)

const (
	// pause is how long the typing must rest before the cache is written.
	pause = 2 * time.Second
	// maxSpare is how many versions are kept that no file has, for an undo or
	// a switch of branch to find.
	maxSpare = 500
)

// remember notes an update. If live is set it is written after a pause, and
// otherwise by flush.
func (c *cache) remember(state *link.State, jobs []*job, live bool) {
	c.loading.Wait()
	if c.loaded.files != nil {
		c.loaded.keepSpare(state.Graph)
	}
	if c.store == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state = state
	for _, j := range jobs {
		if j.unread {
			continue
		}
		// The disk's stamp does not vouch for the text of a buffer.
		if c.stamps[j.Path] = j.stamp; j.buffer != nil {
			c.stamps[j.Path] = source.Stamp{}
		}
	}
	if c.timer != nil {
		c.timer.Reset(pause)
	} else if live {
		c.timer = time.AfterFunc(pause, c.flush)
	}
}

// close writes what is due. What cannot be written now is not tried again.
func (c *cache) close() {
	c.mu.Lock()
	if c.timer != nil {
		c.timer.Stop()
		c.timer = nil
	}
	c.mu.Unlock()
	c.flush()
}

// flush writes what the store does not have yet.
func (c *cache) flush() {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	state, stamps, derived := c.state, c.stamps, c.unwritten
	c.state, c.stamps, c.unwritten = nil, map[string]source.Stamp{}, map[string][]byte{}
	c.mu.Unlock()
	if c.store == nil {
		return
	}
	var d difference
	if state != nil {
		d = c.difference(state.Graph, stamps)
	}
	batch := d.batch(state)
	maps.Copy(batch.Put, derived)
	if err := c.store.Write(context.Background(), batch); err != nil {
		complain("cannot write the cache", err)
		c.mu.Lock()
		defer c.mu.Unlock()
		maps.DeleteFunc(stamps, func(path string, _ source.Stamp) bool { return state.Graph.File(path) == nil })
		maps.Copy(stamps, c.stamps)
		c.state, c.stamps = cmp.Or(c.state, state), stamps
		return
	}
	for _, key := range d.spare {
		delete(c.facts, key)
	}
	for key := range d.facts {
		c.facts[key] = true
	}
	for _, path := range d.gone {
		delete(c.files, path)
	}
	for _, file := range d.files {
		c.files[file.Path] = written{file.Links, file.stamp}
	}
}

// difference is what would bring the store up to date.
type difference struct {
	files []stamped
	facts map[string]*graph.Source // by key
	gone  []string                 // paths
	spare []string                 // keys
}

type stamped struct {
	*graph.File
	stamp source.Stamp
}

func isCached(file *graph.File) bool { return file != nil && file.Skipped == "" && !file.Unparsed }

func (c *cache) difference(g *graph.Graph, stamps map[string]source.Stamp) difference {
	d := difference{facts: map[string]*graph.Source{}}
	kept := 0
	for _, file := range g.Files() {
		if !isCached(file) {
			continue
		}
		old, had := c.files[file.Path]
		if had {
			kept++
		}
		stamp, wasRead := stamps[file.Path]
		if !wasRead {
			stamp = old.stamp
		} else if key := factsKey(file.Source); !c.facts[key] {
			d.facts[key] = file.Source
		}
		// Entangled links are made anew at each start, so only their stamp matters.
		if old.stamp != stamp || old.links != file.Links && (!had || !file.Entangled || !old.links.Entangled || stamp == source.Stamp{}) {
			d.files = append(d.files, stamped{file, stamp})
		}
	}
	if kept < len(c.files) {
		for path := range c.files {
			if !isCached(g.File(path)) {
				d.gone = append(d.gone, path)
			}
		}
	}
	if len(d.facts) > 0 || len(d.gone) > 0 {
		d.spare = c.tooManySpare(g)
	}
	return d
}

func (c *cache) tooManySpare(g *graph.Graph) (keys []string) {
	spare := maps.Clone(c.facts)
	for _, file := range g.Files() {
		delete(spare, factsKey(file.Source))
	}
	if len(spare) <= maxSpare {
		return nil
	}
	return slices.Collect(maps.Keys(spare))
}

func (d difference) batch(state *link.State) store.Batch {
	b := store.Batch{Put: make(map[string][]byte, len(d.files)+len(d.facts)), Delete: slices.Clone(d.spare)}
	for _, path := range d.gone {
		b.Delete = append(b.Delete, filePrefix+path)
	}
	keys := slices.Collect(maps.Keys(d.facts))
	for i, value := range iter.Map(keys, func(key *string) []byte { return record.EncodeFacts(d.facts[*key].Facts) }) {
		b.Put[keys[i]] = value
	}
	if len(d.files) == 0 {
		return b
	}
	answers := state.Answers()
	for i, value := range iter.Map(d.files, func(f *stamped) []byte {
		return record.EncodeFile(&record.File{Stamp: f.stamp, Hash: f.Hash, Links: *f.Links, Digest: answers.Digest(f.Links)})
	}) {
		b.Put[filePrefix+d.files[i].Path] = value
	}
	return b
}
