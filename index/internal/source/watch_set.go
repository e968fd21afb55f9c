package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// watchSet is the folders that the system watches for us, within a budget.
type watchSet struct {
	system     *fsnotify.Watcher
	costs      map[string]int // by absolute path
	budget     int
	incomplete bool // a folder was turned away
}

func newWatchSet(system *fsnotify.Watcher, budget int) *watchSet {
	return &watchSet{system: system, costs: map[string]int{}, budget: budget, incomplete: system == nil}
}

func (s *watchSet) has(dir string) bool { return s.costs[dir] > 0 }

// add reports whether dir is now watched.
func (s *watchSet) add(dir string) bool {
	if s.has(dir) || s.system == nil {
		return s.has(dir)
	}
	cost := watchCost(dir)
	if cost > s.budget {
		s.incomplete = true
		return false
	}
	if err := s.system.Add(dir); err != nil {
		// What is gone or unreadable would not be found by a rescan either.
		s.incomplete = s.incomplete || !isGone(err) && !errors.Is(err, fs.ErrPermission)
		return false
	}
	s.costs[dir] = cost
	s.budget -= cost
	return true
}

// drop forgets the given folders and all below them. The system follows a
// folder that is renamed, but would go on reporting it by its old name.
func (s *watchSet) drop(dirs map[string]bool) {
	if len(dirs) == 0 {
		return
	}
	for dir := range s.costs {
		for above := dir; ; above = filepath.Dir(above) {
			if dirs[above] {
				s.remove(dir)
				break
			}
			if above == filepath.Dir(above) {
				break
			}
		}
	}
}

func (s *watchSet) remove(dir string) {
	_ = s.system.Remove(dir) // fails if the watch went with its folder
	s.budget += s.costs[dir]
	delete(s.costs, dir)
}

// clear forgets every folder.
func (s *watchSet) clear() {
	for dir := range s.costs {
		s.remove(dir)
	}
	s.incomplete = s.system == nil
}

// watchCost counts a folder's files too where the system is kqueue, which
// holds a descriptor for each. Those are scarcer than watches.
func watchCost(dir string) int {
	if runtime.GOOS != "darwin" && !strings.HasSuffix(runtime.GOOS, "bsd") {
		return 1
	}
	children, _ := os.ReadDir(dir)
	return 2 * (1 + len(children))
}
