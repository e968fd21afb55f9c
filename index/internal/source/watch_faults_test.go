package source

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

func expectTrouble(t *testing.T, w Watching, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(w.Trouble, part) {
			t.Errorf("%q is not in the trouble of %+v", part, w)
		}
	}
}

func TestWatcherPollsPastItsShare(t *testing.T) {
	t.Parallel()
	limits := defaultWatchLimits()
	limits.budget, limits.poll = watchBudget{1, new(atomic.Int64)}, pollLimits{first: 10 * time.Millisecond, last: time.Minute}
	m := newMirror(newFolder(t).touch("x/a.py"), limits)
	m.await("polling", func() bool { return m.watcher.Watching().Polling })
	expectTrouble(t, m.watcher.Watching(), "share of the system's file watches, 1.", ConfigFile, cureLimit)
	expect(t, "sure", m.watcher.Sync(t.Context()), false)
	for _, step := range []func(){func() { m.touch("x/b.py") }, func() { m.write(files{"x/a.py": "edited"}) }, func() { m.remove("x/b.py") }} {
		step()
		m.watcher.Stir()
		m.catchUp("a change in a folder that is not watched")
	}
	m.must(m.watcher.Close())
	m.await("the share given back", func() bool { return limits.budget.spent.Load() == 0 })
}

func TestPollingStopsWhileTheUserIsAway(t *testing.T) {
	p := poller{limits: defaultWatchLimits().poll}
	for polls := 0; p.due(true) != nil; polls++ {
		if p.run(func() {}); polls > 10 {
			t.Fatal("it polls for ever")
		}
	}
	p.hasten()
	expect(t, "a poll is due after a keystroke", p.due(true) != nil, true)
	expect(t, "a poll is due with all watched", p.due(false) != nil, false)
}

// scarceWatches is a system with few watches left.
type scarceWatches struct{ left int }

func (s *scarceWatches) Add(string) error {
	if s.left == 0 {
		return syscall.ENOSPC
	}
	s.left--
	return nil
}

func (s *scarceWatches) Remove(string) error {
	s.left++
	return nil
}

func TestWatcherLeavesWatchesToOthersAtTheSystemsLimit(t *testing.T) {
	t.Parallel()
	system := &scarceWatches{left: 4}
	for cure, system := range map[string]folderWatcher{cureLimit: system, cureRefused: nil} {
		f := newFolder(t).touch("a/a.py", "b/b.py", "c/c.py", "d/d.py", "e/e.py")
		k := newTracker(f.open(), newWatchSet(system, watchBudget{100, new(atomic.Int64)}))
		listing, _ := (&mirror{folder: f, tree: k.tree}).readAll()
		k.judge(t.Context(), batch{listing: listing})
		expectTrouble(t, k.watching(), "the system", cure)
		expect(t, "polling, and exact", []bool{k.watching().Polling, k.watching().Exact}, []bool{true, false})

		f.write(files{"e/e.py": "edited"})
		expect(t, "a poll finds an edit", slices.Contains(k.poll(t.Context()).Paths, "e/e.py"), true)
		f.touch("e/new.py")
		expect(t, "a poll finds a new file", k.poll(t.Context()).Rescan, true)
	}
	expect(t, "watches left to others", system.left, 2)
}

func TestWatcherRecoversFromLostEvents(t *testing.T) {
	t.Parallel()
	m := newMirror(newFolder(t).repository("a.py", "x/b.py", "x/c.py"), patientLimits())
	m.settle()
	m.must(m.watcher.system.Remove(m.tree.abs("x")))
	m.write(files{"x/b.py": "edited", "x/y/d.py": "new"}).remove("x/c.py")
	m.watcher.system.Errors <- fsnotify.ErrEventOverflow
	m.expectCurrent("what was not heard of")
	m.write(files{"x/y/d.py": "edited"})
	m.expectCurrent("a later edit")
	expectTrouble(t, m.watcher.Watching(), "dropped file events", cureLost)
}

func TestWatcherNoticesThatItsRootWasReplaced(t *testing.T) {
	t.Parallel()
	outer := newFolder(t)
	m := newMirror(outer.in("above/root").touch("a.py"), patientLimits())
	m.settle()
	outer.rename("above", "elsewhere")
	m.touch("b.py")
	m.watcher.Sync(t.Context())
	m.await("the new root", func() bool { return m.texts["b.py"] != "" })
	expect(t, "files", m.texts, files{"b.py": "b.py"})
}

func TestSyncIsNotSureWithoutItsCookie(t *testing.T) {
	f := newFolder(t).touch("a.py")
	m := newMirror(f, patientLimits())
	m.settle()
	t.Setenv("TMPDIR", f.path("missing"))
	expect(t, "sure", m.watcher.Sync(t.Context()), false)
}

func TestWatcherHoldsItsBatchWhileGitWorks(t *testing.T) {
	t.Parallel()
	limits := defaultWatchLimits()
	limits.hold = holdLimits{forHead: time.Hour, silence: time.Hour, longest: time.Hour}
	limits.deadline = 0
	m := newMirror(newFolder(t).repository("a.py", "b.py", "c.py"), limits)
	m.settle()
	m.flush()
	m.git("branch", "other")
	m.settle()

	m.touch(".git/index.lock").write(files{"a.py": "switched"})
	for !m.watcher.Withhold([]string{"a.py"}) { // the first file may have come in a batch of its own
		m.write(files{"a.py": "switched"})
	}
	for _, step := range []func(){func() { m.write(files{"b.py": "switched"}) }, func() { m.remove(".git/index.lock") }} {
		step()
		time.Sleep(5 * limits.quiet)
	}
	m.await("nothing yet", func() bool { return m.texts["b.py"] == "b.py" })
	m.git("symbolic-ref", "HEAD", "refs/heads/other")
	m.catchUp("the whole switch")
	expect(t, "withheld afterwards", m.watcher.Withhold([]string{"c.py"}), false)
}

func TestAStaleLockDoesNotBlindTheWatcher(t *testing.T) {
	t.Parallel()
	limits := defaultWatchLimits()
	limits.hold.silence = 50 * time.Millisecond
	m := newMirror(newFolder(t).repository("a.py"), limits)
	m.flush()
	m.must(os.WriteFile(m.path(".git/index.lock"), nil, 0o644))
	for i := range 2 {
		m.write(files{"a.py": fmt.Sprint(i)})
		m.catchUp("an edit under the lock")
	}
}
