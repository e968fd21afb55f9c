package link

import (
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/fingerprint"
	"github.com/faultline/faultline/internal/graph"
)

// layout says which files and folders exist.
type layout struct {
	// byStem lists, in order, the folders and files of each name, less its extension.
	byStem map[string][]string
	// files lists those that are directly in each folder, in order.
	files map[string][]string
	// answers has an entry for each path and each stem.
	answers map[uint64]uint64
}

const (
	isFile = iota + 1
	isFolder
)

func pathQuestion(p string) uint64    { return question(askPath, graph.ModuleKey(p)) }
func stemQuestion(stem string) uint64 { return question(askStem, graph.ModuleKey(stem)) }

func newLayout(paths []string) *layout {
	l := &layout{files: map[string][]string{}, byStem: map[string][]string{}, answers: make(map[uint64]uint64, 2*len(paths))}
	add := func(p, stem string, kind uint64) {
		l.answers[pathQuestion(p)] = kind
		l.answers[stemQuestion(stem)] += fingerprint.String(p)
		l.byStem[stem] = append(l.byStem[stem], p)
	}
	for _, p := range paths {
		add(p, strings.TrimSuffix(path.Base(p), path.Ext(p)), isFile)
		l.files[path.Dir(p)] = append(l.files[path.Dir(p)], p)
		for dir := path.Dir(p); dir != "." && l.answers[pathQuestion(dir)] == 0; dir = path.Dir(dir) {
			add(dir, path.Base(dir), isFolder)
		}
	}
	for _, named := range l.byStem {
		slices.Sort(named)
	}
	for _, files := range l.files {
		slices.Sort(files)
	}
	return l
}

// Layout lets a language look for modules. It notes what was looked for, found
// or not, so that a new file relinks exactly those whose imports it changes.
type Layout struct{ e *Evaluator }

func (l Layout) kind(p string) uint64 {
	q := pathQuestion(p)
	l.e.ask(q)
	return l.e.world.layout.answers[q]
}

// HasFile reports whether the workspace has a file.
func (l Layout) HasFile(p string) bool { return l.kind(p) == isFile }

// HasFolder reports whether the workspace has any file below a folder.
func (l Layout) HasFolder(p string) bool { return p == "." || l.kind(p) == isFolder }

// Named returns the folders of a name, and the files that have it before their extension.
func (l Layout) Named(stem string) []string {
	l.e.ask(stemQuestion(stem))
	return l.e.world.layout.byStem[stem]
}

// RootName returns the name of the workspace's own folder.
func (l Layout) RootName() string { return l.e.world.RootName }

// Module returns the module in a file, or nil if there is no such file.
func (l Layout) Module(p string) *Value {
	if !l.HasFile(p) {
		return nil
	}
	if source := l.e.world.source(p); l.e.speaks(source) {
		return l.e.moduleOf(source)
	}
	return nil
}

// Manifest returns the facts of a manifest, of which only the settings may be
// read, or nil if there is none.
func (l Layout) Manifest(p string) *facts.File {
	if !l.HasFile(p) {
		return nil
	}
	l.e.ask(question(askShape, graph.ModuleKey(p)))
	return l.e.world.source(p).Facts
}

// Tagged returns the paths of the files that have a tag.
func (l Layout) Tagged(name string) (paths []string) {
	for _, s := range l.e.tagged(name) {
		paths = append(paths, s.Source.Path)
	}
	return paths
}

// Classes returns the classes that have a tag.
func (l Layout) Classes(tag string) []*Value { return l.e.Tagged(tag) }

// Layout returns the workspace's files and folders.
func (e *Evaluator) Layout() Layout { return Layout{e} }

// Language returns the rules of the language that is being evaluated.
func (e *Evaluator) Language() *Language { return e.language }

// speaks reports whether a file is code in the evaluator's language.
func (e *Evaluator) speaks(source *graph.Source) bool {
	return source.IsCode() && e.world.Languages[source.Language] == e.language
}
