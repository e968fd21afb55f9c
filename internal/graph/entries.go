package graph

import (
	"slices"

	"github.com/faultline/faultline/internal/facts"
)

// EntryKind says what starts an entry point.
type EntryKind uint8

// The kinds of entry point.
const (
	Job     EntryKind = iota // a schedule
	Task                     // a message on a queue
	Command                  // someone at a command line
)

func (k EntryKind) String() string { return [...]string{"job", "task", "command"}[k] }

// EntryPoint is a way into the code other than a route.
type EntryPoint struct {
	Kind            EntryKind
	Name, Framework string
	// Handler stands for it. Of a callback, that is the declaration that it is written in.
	Handler Key
	// Runs has the handler, or else all that its callback uses.
	Runs []Key
	// Site is the call that registers it, if one does.
	Site facts.ExprID
}

func (e EntryPoint) String() string { return e.Kind.String() + " " + e.Name }

// IsCallback reports whether the entry point is only a part of its handler.
func (e EntryPoint) IsCallback() bool { return !slices.Contains(e.Runs, e.Handler) }

// Registered is an entry point with the file that registers it.
type Registered struct {
	EntryPoint
	File *File
}

// EntryPoints returns all of them, by the file that registers each.
func (g *Graph) EntryPoints() []Registered { return g.entries }

func (g *Graph) altersEntries(edit Edit) bool {
	had := func(path string) bool { return g.File(path) != nil && len(g.File(path).Entries) > 0 }
	return slices.ContainsFunc(edit.Remove, had) || slices.ContainsFunc(edit.Put, func(f *File) bool { return len(f.Entries) > 0 || had(f.Path) })
}

// entriesOf lists a task once, however many places put it on a queue.
func entriesOf(files []*File) (all []Registered) {
	type identity struct {
		kind    EntryKind
		name    string
		handler Key
	}
	listed := map[identity]bool{}
	for _, file := range files {
		for _, e := range file.Entries {
			if id := (identity{e.Kind, e.Name, e.Handler}); !listed[id] || e.IsCallback() {
				listed[id], all = true, append(all, Registered{e, file})
			}
		}
	}
	return all
}

// ChainOf returns a shortest chain from what an entry point runs down to an origin, or nil.
func (r *Reach) ChainOf(entry EntryPoint) []Symbol {
	// A change of the code around a callback may be in it. What else that code uses is not.
	if id := r.graph.ids.get(entry.Handler); r.steps.get(id).distance == 1 {
		return r.chain(id)
	}
	return r.chain(r.nearest(0, entry.Runs))
}
