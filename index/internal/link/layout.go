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
	kinds map[string]pathKind
	// byStem lists, in order, the folders and files of each name, less its extension.
	byStem map[string][]string
	// files lists those that are directly in each folder, in order.
	files map[string][]string
	// answers has an entry for each path, each stem and each file's name.
	answers map[graph.Question]uint64
}

type pathKind uint8

const (
	isFile pathKind = iota + 1
	isFolder
)

func pathQuestion(p string) graph.Question    { return question(askPath, graph.ModuleKey(p)) }
func stemQuestion(stem string) graph.Question { return question(askStem, graph.ModuleKey(stem)) }
func nameQuestion(name string) graph.Question {
	return question(askStem, graph.ModuleKey(name).Child(""))
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func newLayout(paths []string) *layout {
	l := &layout{
		kinds: make(map[string]pathKind, 2*len(paths)), files: map[string][]string{}, byStem: map[string][]string{},
		answers: make(map[graph.Question]uint64, 3*len(paths)),
	}
	add := func(p, stem string, kind pathKind) {
		sum := fingerprint.String(p)
		l.kinds[p], l.byStem[stem] = kind, append(l.byStem[stem], p)
		l.answers[pathQuestion(p)] += sum + uint64(kind)
		l.answers[stemQuestion(stem)] += sum
	}
	for _, p := range paths {
		dir, name := split(p)
		add(p, stemOf(name), isFile)
		l.answers[nameQuestion(name)] += fingerprint.String(p)
		l.files[dir] = append(l.files[dir], p)
		for dir != "." && l.kinds[dir] == 0 {
			above, name := split(dir)
			add(dir, name, isFolder)
			dir = above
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

// split is path.Dir and path.Base for a clean path, at a fraction of the cost.
func split(p string) (dir, name string) {
	if i := strings.LastIndexByte(p, '/'); i >= 0 {
		return p[:i], p[i+1:]
	}
	return ".", p
}

// Layout lets a language look for modules. It notes what was looked for, found
// or not, so that a new file relinks exactly those whose imports it changes.
type Layout struct{ e *Evaluator }

// Look does a search that many imports share once. The key must be of a type that no other uses.
func Look[K comparable, V any](l Layout, key K, search func() V) V {
	return Settled(l.e, key, search)
}

func (l Layout) kind(p string) pathKind {
	l.e.ask(pathQuestion(p))
	return l.e.world.layout.kinds[p]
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

// FoldersWith returns those that have a file of some name.
func (l Layout) FoldersWith(file string) (folders []string) {
	l.e.ask(nameQuestion(file))
	for _, p := range l.e.world.layout.byStem[stemOf(file)] {
		if dir, name := split(p); name == file {
			folders = append(folders, dir)
		}
	}
	return folders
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
