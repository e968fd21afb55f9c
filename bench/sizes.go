package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
)

// folderLimit is the most sources that a sample takes in one piece.
const folderLimit = 100

// sampled returns whole folders of a workspace, drawn with a fixed seed until they hold size sources, so
// that a larger sample holds the smaller. Each has all project files, and the sources that name the subject.
func (w *workspace) sampled(ctx context.Context, scratch string, size int) (*workspace, error) {
	_, subject, _ := strings.Cut(w.Subject, "::")
	taken := map[string]bool{}
	for _, file := range w.sources {
		text, err := os.ReadFile(w.origins[file])
		if err != nil {
			return nil, err
		}
		if bytes.Contains(text, []byte(subject)) {
			taken[file] = true
		}
	}
	folders := pieces(w.sources, folderLimit)
	for _, i := range rand.New(rand.NewPCG(4, 4)).Perm(len(folders)) {
		if len(taken) >= size {
			break
		}
		for _, file := range folders[i] {
			taken[file] = true
		}
	}
	// A folder without this file is not a package, and imports would resolve otherwise.
	for _, file := range slices.Collect(maps.Keys(taken)) {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			taken[dir+"/__init__.py"] = true
		}
	}

	origins := maps.Clone(w.origins)
	maps.DeleteFunc(origins, func(file, _ string) bool { return w.languageOf(file) != nil && !taken[file] })
	c := w.corpus
	c.Name = fmt.Sprintf("%s-%d", w.Name, size)
	return assemble(ctx, c, scratch, origins, verbatim)
}

// pieces groups files by the topmost folder that holds at most limit of them. Those directly in a larger folder stay together.
func pieces(files []string, limit int) (groups [][]string) {
	held := map[string]int{}
	for _, file := range files {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			held[dir]++
		}
	}
	byFolder := map[string][]string{}
	for _, file := range files {
		dir := path.Dir(file)
		for path.Dir(dir) != "." && held[path.Dir(dir)] <= limit {
			dir = path.Dir(dir)
		}
		byFolder[dir] = append(byFolder[dir], file)
	}
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		groups = append(groups, byFolder[dir])
	}
	return groups
}

// copied returns a workspace beside copies of itself. In the nth, the name of each repository is followed by n
// in all paths and text, so that it imports only itself, and a last comment makes every source new to a cache.
func (w *workspace) copied(ctx context.Context, scratch string, copies int) (*workspace, error) {
	origins, numbers, renamers := maps.Clone(w.origins), map[string]int{}, map[int]*strings.Replacer{}
	for n := 2; n <= copies; n++ {
		var names []string
		for _, r := range w.Parts {
			names = append(names, path.Base(r.Repo), fmt.Sprint(path.Base(r.Repo), n))
		}
		renamers[n] = strings.NewReplacer(names...)
		for file, origin := range w.origins {
			twin := renamers[n].Replace(file)
			origins[twin], numbers[twin] = origin, n
		}
	}
	c := w.corpus
	if copies > 1 {
		c.Name = fmt.Sprintf("%s-x%d", w.Name, copies)
	}
	return assemble(ctx, c, scratch, origins, func(file string, text []byte) []byte {
		n, isCopy := numbers[file]
		if !isCopy {
			return text
		}
		text = []byte(renamers[n].Replace(string(text)))
		if l := w.languageOf(file); l != nil {
			text = fmt.Appendf(text, "%s copy %d\n", l.Comment, n)
		}
		return text
	})
}
