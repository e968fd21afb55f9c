package source

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
)

// shareVariable replaces the number of watches that a process may take.
const shareVariable = "FAULTLINE_WATCHES"

// watchBudget is the share of the system's watches that the watchers of a process have between them.
type watchBudget struct {
	total int
	spent *atomic.Int64
}

var watchesTaken atomic.Int64

func processBudget() watchBudget {
	total, err := strconv.Atoi(os.Getenv(shareVariable))
	if err != nil {
		total = fairShare()
	}
	return watchBudget{total, &watchesTaken}
}

func (b watchBudget) take(cost int) bool {
	if int(b.spent.Add(int64(cost))) > b.total {
		b.refund(cost)
		return false
	}
	return true
}

func (b watchBudget) refund(cost int) { b.spent.Add(-int64(cost)) }

// folderWatcher is the system's part.
type folderWatcher interface {
	Add(dir string) error
	Remove(dir string) error
}

// shortfall is why not every change is heard of.
type shortfall int

const (
	none shortfall = iota
	remote
	rootGone
	// From here on, no more folders are taken.
	overBudget
	exhausted // the system has no more watches to give
	refused   // it gave us no watcher at all
)

// watchSet is the folders that the system watches for us, within a budget.
type watchSet struct {
	system folderWatcher  // nil if there is none
	costs  map[string]int // by absolute path
	budget watchBudget
	short  shortfall
}

func newWatchSet(system folderWatcher, budget watchBudget) *watchSet {
	s := &watchSet{system: system, costs: map[string]int{}, budget: budget}
	s.retry()
	return s
}

// retry forgets what went wrong.
func (s *watchSet) retry() {
	if s.short = none; s.system == nil {
		s.short = refused
	}
}

func (s *watchSet) fallShort(why shortfall) { s.short = max(s.short, why) }

func (s *watchSet) full() bool { return s.short >= overBudget }

func (s *watchSet) has(dir string) bool { return s.costs[dir] > 0 }

// add reports whether dir is now watched.
func (s *watchSet) add(dir string) bool {
	if !s.has(dir) && (s.full() || !s.start(dir)) {
		return false
	}
	if s.short == none && isRemote(dir) {
		s.fallShort(remote)
	}
	return true
}

func (s *watchSet) start(dir string) bool {
	cost := watchCost(dir)
	if !s.budget.take(cost) {
		s.fallShort(overBudget)
		return false
	}
	err := s.system.Add(dir)
	if err == nil {
		s.costs[dir] = cost
		return true
	}
	s.budget.refund(cost)
	// What is gone, unreadable or out of reach would not be found by a rescan either.
	if !isGone(err) && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.ENAMETOOLONG) && !errors.Is(err, syscall.ELOOP) {
		s.fallShort(exhausted)
		s.giveBack()
	}
	return false
}

// giveBack frees the deeper half of the watches, so that other programs do not go without.
func (s *watchSet) giveBack() {
	dirs := slices.SortedFunc(maps.Keys(s.costs), func(a, b string) int { return len(a) - len(b) })
	for _, dir := range dirs[(len(dirs)+1)/2:] {
		s.remove(dir)
	}
}

// drop forgets the given folders and all below them. The system follows a
// folder that is renamed, but would go on reporting it by its old name.
func (s *watchSet) drop(dirs map[string]bool) {
	if len(dirs) == 0 {
		return
	}
	s.keep(func(dir string) bool {
		for ; !dirs[dir]; dir = filepath.Dir(dir) {
			if dir == filepath.Dir(dir) {
				return true
			}
		}
		return false
	})
}

// keep forgets the folders that are not wanted.
func (s *watchSet) keep(wanted func(dir string) bool) {
	for dir := range s.costs {
		if !wanted(dir) {
			s.remove(dir)
		}
	}
}

func (s *watchSet) clear() { s.keep(func(string) bool { return false }) }

func (s *watchSet) remove(dir string) {
	_ = s.system.Remove(dir) // fails if the watch went with its folder
	s.budget.refund(s.costs[dir])
	delete(s.costs, dir)
}
