package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/graph"
)

// DoctorResult is the state of a workspace, with what would help.
type DoctorResult struct {
	Root     RootState     `json:"root"`
	Config   Trouble       `json:"config"`
	Baseline BaselineState `json:"baseline"`
	Cache    CacheState    `json:"cache"`
	Watcher  WatcherState  `json:"watcher"`
	Skipped  []Omission    `json:"skipped"`
	Calls    CallsState    `json:"calls"`
}

// Trouble is empty where all is well. There may be Advice without a Problem.
type Trouble struct {
	Problem string `json:"problem,omitempty"`
	Advice  string `json:"advice,omitempty"`
}

// RootState has a Problem if the root cannot be indexed.
type RootState struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
	Trouble
}

// BaselineState names what the pending change is measured from.
type BaselineState struct {
	Name string `json:"name"`
	Trouble
}

// CacheState is the cache as it was found.
type CacheState struct {
	Dir      string `json:"dir"`
	Health   string `json:"health"`
	Bytes    int64  `json:"bytes"`
	AllRoots int    `json:"all_roots"`
	AllBytes int64  `json:"all_bytes"`
	Trouble
}

// WatcherState is that of an editor's server, or without an Editor of a watcher that was started to see.
type WatcherState struct {
	Editor  string `json:"editor"`
	Watches int    `json:"watches"`
	Limit   int    `json:"limit"` // our share of the system's
	Polling bool   `json:"polling"`
	Trouble
}

// Omission is a file or a folder that was not read.
type Omission struct {
	Skipped
	Advice string `json:"advice"`
}

// Doctor examines the workspace, which should be one that watches. What is broken is a part of its result, not an error.
func (s *Service) Doctor(ctx context.Context, _ struct{}) (*DoctorResult, error) {
	w := s.Workspace
	checkup := w.Examine(ctx)
	r := &DoctorResult{Root: RootState{Path: w.Root()}, Cache: cacheState(checkup), Skipped: []Omission{}}

	snapshot, err := w.Snapshot(ctx)
	if err == nil {
		w.Refresh() // the next one waits for the watches to be set up
		snapshot, err = w.Snapshot(ctx)
	}
	if mistake := w.ConfigError(); mistake != nil {
		r.Config = Trouble{mistake.Error(), "Mend it. Until then other commands stop, and editors and this report go by the defaults."}
	}
	if err != nil {
		r.Root.Problem, r.Calls = err.Error(), CallsState{Folders: []FolderCalls{}, Causes: []Cause{}}
		return r, ctx.Err()
	}

	g := snapshot.Graph()
	r.Root, r.Baseline = rootState(w.Root(), g), s.baselineState(ctx, checkup)
	watching := w.Watching()
	r.Watcher = WatcherState{Watches: watching.Folders, Limit: watching.Budget, Polling: watching.Polling, Trouble: Trouble{Problem: watching.Trouble}}
	if watching.Polling && watching.Trouble == "" {
		r.Watcher.Advice = "Not all changes here give an event, as on a network drive, so they may show late. A local disk would help."
	}
	for _, folder := range checkup.Unreadable {
		r.Skipped = append(r.Skipped, omission(Skipped{File: folder.Folder + "/", Reason: "unreadable: " + folder.Reason}))
	}
	for _, skipped := range SkippedIn(g) {
		r.Skipped = append(r.Skipped, omission(skipped))
	}
	r.Calls = callsState(ctx, snapshot)
	return r, ctx.Err()
}

func rootState(root string, g *graph.Graph) RootState {
	state := RootState{Path: root}
	for _, file := range g.Files() {
		if file.IsCode() && file.Skipped == "" {
			state.Files++
		}
	}
	if top, err := index.FindRoot(root); state.Files == 0 {
		state.Advice = fmt.Sprintf("No Python, TypeScript, JavaScript or Go was read. Check the root, what git ignores, and include and exclude in %s.", index.ConfigFile)
	} else if err == nil && top != root {
		state.Advice = fmt.Sprintf("This is a part of the work tree %s. Callers outside it are not seen.", top)
	}
	return state
}

func (s *Service) baselineState(ctx context.Context, c *index.Checkup) BaselineState {
	state := BaselineState{Name: c.Baseline}
	if errors.Is(c.BaselineErr, index.ErrNoBaseline) {
		state.Trouble = Trouble{c.BaselineErr.Error(), "check needs the files in a git work tree. Without one, a server compares each file with the version that it first saw."}
		return state
	} else if c.BaselineErr != nil {
		state.Problem = c.BaselineErr.Error()
		return state
	}
	notes, err := s.Workspace.Vet(ctx, "")
	switch {
	case err != nil:
		state.Problem = err.Error()
	case len(notes) > 0:
		state.Problem = strings.Join(notes, "; ")
	case c.Baseline == "HEAD" || strings.HasPrefix(c.Baseline, "HEAD ("):
		state.Advice = fmt.Sprintf(`Findings go when their change is committed. To keep them for the whole branch, set base = "main" or the like in %s.`, index.ConfigFile)
	}
	return state
}

func cacheState(c *index.Checkup) CacheState {
	state := CacheState{Dir: c.CacheDir, Health: c.CacheHealth, Bytes: c.CacheBytes, AllRoots: c.AllCaches.Roots, AllBytes: c.AllCaches.Bytes}
	switch c.CacheHealth {
	case "unwritable":
		state.Trouble = Trouble{c.CacheErr.Error(), "Answers stay right, but each start parses again what is not cached. Set FAULTLINE_CACHE_DIR to a folder that you can write."}
	case "outdated":
		state.Advice = "Another version of Faultline wrote it, and it is rebuilt. If this comes back, an editor or agent runs another version than this command."
	case "damaged":
		state.Advice = "A writer was killed or its files were altered. It is rebuilt, and nothing is lost."
	case "busy":
		state.Advice = "Another process holds it. If that lasts, look for a faultline that is suspended."
	}
	return state
}

func omission(s Skipped) Omission {
	const exclude = "exclude it in " + index.ConfigFile
	advice := "What it holds is not seen. If it is generated or is not source, " + exclude + "; otherwise split it."
	switch {
	case s.Line > 0:
		advice = "Mend it: imports that depend on it may not be found."
	case strings.HasPrefix(s.Reason, "unreadable") && strings.Contains(s.Reason, "links"):
		advice = "Mend the link, or remove it."
	case strings.HasPrefix(s.Reason, "unreadable"):
		advice = "Make it readable, or " + exclude + "."
	case strings.Contains(s.Reason, "outside the root"):
		advice = "Choose a root that holds the link's target too, or " + exclude + "."
	case strings.HasPrefix(s.Reason, "binary"):
		advice = "If it is source, save it as UTF-8; otherwise " + exclude + "."
	case strings.HasPrefix(s.Reason, "not a regular file"):
		advice = "Remove it, or " + exclude + "."
	case strings.HasPrefix(s.Reason, "internal error"):
		advice = "This is a fault in Faultline: please report it."
	}
	return Omission{s, advice}
}
