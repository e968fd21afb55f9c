package ops

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/graph"
)

// CallsState says where calls are unresolved, and why.
type CallsState struct {
	Tally
	Folders []FolderCalls `json:"folders"` // by their unresolved calls, most first
	Causes  []Cause       `json:"causes"`  // likewise
}

// Tally counts calls. Namesakes are the unresolved ones that bear the name of a function,
// method or class of the workspace, and so may be callers that an answer lacks.
type Tally struct {
	Calls      int     `json:"calls"`
	Unresolved int     `json:"unresolved"`
	Share      float64 `json:"share"`
	Namesakes  int     `json:"namesakes"`
}

// FolderCalls counts the calls under a folder, less those under another that is listed.
type FolderCalls struct {
	Folder string `json:"folder"`
	Tally
	Cause string `json:"cause,omitempty"` // the commonest
}

// Cause is one reason for which calls are unresolved.
type Cause struct {
	Cause      string    `json:"cause"`
	Unresolved int       `json:"unresolved"`
	Advice     string    `json:"advice"`
	Culprits   []Culprit `json:"culprits"`
}

// Culprit is a name behind many unresolved calls, at the first of its places.
type Culprit struct {
	Name       string `json:"name"`
	Unresolved int    `json:"unresolved"`
	File       string `json:"file"`
	Line       int    `json:"line"`
}

var cures = map[string]string{
	"untyped-parameter": "Annotate these parameters. Types are not inferred from callers, nor read from JSDoc or docstrings.",
	"untyped-result":    "Annotate what these functions return.",
	"untyped-variable":  "Annotate these variables and fields.",
	"vague-type":        "These have a type that names no class, such as Any or a bare dict, or one that is not followed. Name a class or an interface.",
	"library-value":     "These values come from libraries, which are not read. That matters only where one hands back an object of yours: annotate the variable that takes it.",
	"function-value":    "These call a function that is held in a parameter or a variable, or is written in place. No change is needed: where a function is passed, it counts as used.",
	"undeclared-name":   "No declaration of these is found: they are globals, or are added at run time, as by a plug-in or a mixin. If they are yours, declare or import them.",
	"import-not-found":  "These modules are not among the files that are read. If they are generated, ignored or excluded source, bring them in.",
	"computed-value":    "These are called on the result of an operator or on a literal, and seldom hide a caller. Where one does, put the value in an annotated variable.",
}

const (
	maxCulprits = 3
	// A folder with more than one part in so many of all calls is listed by its subfolders.
	folderParts = 4
)

// fileCalls is the calls of a file or of several.
type fileCalls struct {
	Tally
	causes map[string]int
}

func (c *fileCalls) add(other fileCalls) {
	c.Calls, c.Unresolved, c.Namesakes = c.Calls+other.Calls, c.Unresolved+other.Unresolved, c.Namesakes+other.Namesakes
	c.Share = float64(c.Unresolved) / float64(c.Calls)
	if c.causes == nil {
		c.causes = map[string]int{}
	}
	for cause, count := range other.causes {
		c.causes[cause] += count
	}
}

// callsState is incomplete if ctx ends.
func callsState(ctx context.Context, snapshot *index.Snapshot) CallsState {
	g, gapOf := snapshot.Graph(), snapshot.Gaps()
	declared := callableNames(g)
	var all fileCalls
	files, culprits := map[string]fileCalls{}, map[string]map[string]*Culprit{}
	for _, file := range g.Files() {
		f := file.Facts
		calls := fileCalls{Tally{Calls: countCalls(f), Unresolved: len(file.Unresolved)}, map[string]int{}}
		if !file.IsCode() || calls.Calls == 0 || ctx.Err() != nil {
			continue
		}
		for _, call := range file.Unresolved {
			if declared[f.Name(f.NameOf(call))] {
				calls.Namesakes++
			}
			gap := gapOf(file.Source, call)
			cause := string(gap.Kind)
			if calls.causes[cause]++; culprits[cause] == nil {
				culprits[cause] = map[string]*Culprit{}
			}
			if culprits[cause][gap.Name] == nil {
				culprits[cause][gap.Name] = &Culprit{Name: gap.Name, File: gap.Source.Path, Line: gap.Source.Facts.Layout.Line(gap.Pos)}
			}
			culprits[cause][gap.Name].Unresolved++
		}
		files[file.Path] = calls
		all.add(calls)
	}

	state := CallsState{all.Tally, byFolder(files, all.Calls), []Cause{}}
	for _, cause := range commonestFirst(all.causes) {
		state.Causes = append(state.Causes, Cause{cause, all.causes[cause], cures[cause], chief(culprits[cause])})
	}
	return state
}

func countCalls(f *facts.File) (calls int) {
	for id := range f.Exprs {
		if f.IsCall(facts.ExprID(id)) {
			calls++
		}
	}
	return calls
}

func callableNames(g *graph.Graph) map[string]bool {
	names := map[string]bool{}
	for _, file := range g.Files() {
		for i := range file.Facts.Decls {
			if d := &file.Facts.Decls[i]; d.Name != 0 && (d.Kind.Callable() || d.Kind == facts.Class) {
				names[file.Facts.Name(d.Name)] = true
			}
		}
	}
	return names
}

func commonestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}

func chief(byName map[string]*Culprit) []Culprit {
	culprits := []Culprit{}
	for name, culprit := range byName {
		if name != "" {
			culprits = append(culprits, *culprit)
		}
	}
	slices.SortFunc(culprits, func(a, b Culprit) int { return cmp.Or(b.Unresolved-a.Unresolved, strings.Compare(a.Name, b.Name)) })
	return culprits[:min(len(culprits), maxCulprits)]
}

// byFolder counts each file in the outermost folder around it that is small enough to tell something.
func byFolder(files map[string]fileCalls, total int) []FolderCalls {
	under := map[string]int{}
	for file, calls := range files {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			under[dir] += calls.Calls
		}
	}
	sums := map[string]fileCalls{}
	for file, calls := range files {
		folder := path.Dir(file)
		for dir := folder; dir != "." && under[dir]*folderParts <= total; dir = path.Dir(dir) {
			folder = dir
		}
		sum := sums[folder]
		sum.add(calls)
		sums[folder] = sum
	}
	folders := []FolderCalls{}
	for folder, sum := range sums {
		folders = append(folders, FolderCalls{folder, sum.Tally, cmp.Or(commonestFirst(sum.causes)...)})
	}
	slices.SortFunc(folders, func(a, b FolderCalls) int {
		return cmp.Or(b.Unresolved-a.Unresolved, strings.Compare(a.Folder, b.Folder))
	})
	return folders
}
