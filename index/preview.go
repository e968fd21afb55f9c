package index

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/faultline/faultline/index/internal/link"
	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// A preview reads what takes about a fifth of a second.
const (
	previewFiles = 150
	previewBytes = 600 << 10
)

// outline is what is known of a workspace before its files are read.
type outline struct {
	tree     *source.Tree
	entries  []source.Entry // sorted by path
	uncached int
}

// announce lets previews begin.
func (w *Workspace) announce(jobs []*job) {
	o := &outline{tree: w.tree}
	for _, j := range jobs {
		if j.onDisk || j.buffer != nil {
			o.entries = append(o.entries, source.Entry{Path: j.Path, Stamp: j.stamp})
		}
		if w.cache.file(j.Path) == nil {
			o.uncached++
		}
	}
	w.outline.Store(o)
	w.markOutlined()
}

// Preview stands in for the first snapshot, if that has at least so many files to parse. Its graph has
// a file with the given text and those nearest to it. All others are blank, so that imports still lead
// where they will, and it has no routes. It is nil if there is no call for one, or the file is not read.
func (w *Workspace) Preview(ctx context.Context, file string, text []byte, atLeast int) (*graph.Graph, error) {
	select {
	case <-w.outlined:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	o := w.outline.Load()
	if o == nil || o.uncached < atLeast {
		return nil, nil
	}
	at, listed := slices.BinarySearchFunc(o.entries, file, func(e source.Entry, path string) int { return strings.Compare(e.Path, path) })
	if !listed {
		return nil, nil
	}

	linker := newLinker(filepath.Base(w.root))
	linker.Routes = func(*link.SetUp) graph.Routing { return graph.Routing{} }
	scratch := &Workspace{tree: o.tree, cache: cacheIn(nil), state: linker.Empty()}
	first, end := o.nearest(at)
	blank, unlinked := facts.Blank(nil), new(graph.Links)
	var jobs []*job
	var changes []link.Change
	for i, entry := range o.entries {
		language, kind := classify(entry.Path)
		if first <= i && i < end || kind == graph.Manifest && strings.HasPrefix("./"+file, "./"+strings.TrimSuffix(entry.Path, path.Base(entry.Path))) {
			jobs = append(jobs, scratch.newJob(entry.Path, entry.Stamp, true, false))
			if content, err := source.NewContent(text); i == at && text != nil && err == nil {
				jobs[len(jobs)-1].content = &content
			}
			continue
		}
		s := &graph.Source{Path: entry.Path, Language: language.Name, Kind: kind}
		s.SetFacts(blank)
		changes = append(changes, link.Change{Path: entry.Path, Source: s, Stored: unlinked})
	}
	if _, err := scratch.read(ctx, jobs, false, nil); err != nil {
		return nil, err
	}
	for _, j := range jobs {
		changes = append(changes, j.Change)
	}
	state, err := scratch.state.Update(ctx, changes)
	if err != nil {
		return nil, err
	}
	return state.Graph, nil
}

// nearest returns the range of the entries that share most of their folders with one.
func (o *outline) nearest(at int) (first, end int) {
	shared := func(i int) (length int) {
		if i < 0 || i == len(o.entries) {
			return -1
		}
		a, b := o.entries[at].Path, o.entries[i].Path
		for length < min(len(a), len(b)) && a[length] == b[length] {
			length++
		}
		return strings.LastIndexByte(a[:length], '/') + 1
	}
	first, end = at, at+1
	for size := o.entries[at].Stamp.Size; end-first < min(previewFiles, len(o.entries)); {
		next := end
		if above, below := shared(first-1), shared(end); above > below || above == below && at-first < end-at {
			next = first - 1
		}
		if size += o.entries[next].Stamp.Size; size > previewBytes {
			break
		}
		first, end = min(first, next), max(end, next+1)
	}
	return first, end
}
