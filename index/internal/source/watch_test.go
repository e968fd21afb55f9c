package source

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"
	"time"
)

// mirror keeps a copy of a folder from what a Watcher tells it, as an index does.
type mirror struct {
	folder
	watcher *Watcher

	mu      sync.Mutex
	tree    *Tree
	texts   files
	base    *Baseline
	changes []Change
}

func newMirror(f folder, limits watchLimits) *mirror { return newMirrorAround(f, limits, func() {}) }

// newMirrorAround lets something happen between the first listing and the watcher's set-up.
func newMirrorAround(f folder, limits watchLimits, meanwhile func()) *mirror {
	m := &mirror{folder: f, tree: f.open()}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.watcher = m.tree.watch(m.apply, limits)
	f.Cleanup(func() { f.must(m.watcher.Close()) })
	var listing *Listing
	listing, m.texts = m.readAll()
	m.base, _ = m.tree.Baseline(f.Context(), "")
	meanwhile()
	m.watcher.Follow(listing)
	return m
}

func (m *mirror) apply(change Change) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.changes = append(m.changes, change)
	for _, name := range change.Paths {
		_, listed := m.texts[name]
		if _, exists := m.tree.Stat(name); !exists {
			delete(m.texts, name)
		} else if listed || m.tree.Admits(m.Context(), name) {
			content, _ := m.tree.Read(name)
			m.texts[name] = string(content.Text)
		}
	}
	if change.Rescan {
		m.rescan()
	}
	if change.Git {
		m.base, _ = m.tree.Baseline(m.Context(), "")
	}
}

func (m *mirror) rescan() {
	var listing *Listing
	if listing, m.texts = m.readAll(); listing != nil {
		m.watcher.Follow(listing)
	}
}

func (m *mirror) readAll() (*Listing, files) {
	survey, err := m.tree.Survey(m.Context())
	if err != nil {
		return nil, nil
	}
	listing, _ := survey.List(m.Context())
	texts := files{}
	for _, entry := range listing.Entries {
		content, _ := m.tree.Read(entry.Path)
		texts[entry.Path] = string(content.Text)
	}
	return listing, texts
}

func (m *mirror) await(what string, done func() bool) {
	m.Helper()
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		m.mu.Lock()
		ok, state := done(), fmt.Sprint(m.texts)
		m.mu.Unlock()
		if ok {
			return
		}
		if time.Now().After(deadline) {
			m.Fatalf("never saw %s: %s", what, state)
		}
	}
}

// catchUp waits until the mirror equals the disk.
func (m *mirror) catchUp(what string) {
	m.Helper()
	_, texts := m.readAll()
	base, _ := m.tree.Baseline(m.Context(), "")
	m.await(fmt.Sprint(what, " ", texts), func() bool { return fmt.Sprint(m.texts) == fmt.Sprint(texts) && m.base.Same(base) })
}

// patientLimits end a batch only for Sync.
func patientLimits() watchLimits {
	limits := defaultWatchLimits()
	limits.quiet, limits.deadline = time.Hour, time.Hour
	return limits
}

// settle waits until the watcher is sure of itself.
func (m *mirror) settle() {
	m.Helper()
	for range 5 {
		if m.watcher.Sync(m.Context()) {
			return
		} else if !keepsOrder || m.watcher.Watching().Polling {
			m.Skip("there is no barrier on this system")
		}
	}
	m.Fatalf("the watcher is never sure: %+v", m.watcher.Watching())
}

// expectCurrent waits for nothing but the barrier.
func (m *mirror) expectCurrent(what string) {
	m.Helper()
	m.settle()
	m.mu.Lock()
	defer m.mu.Unlock()
	_, texts := m.readAll()
	base, _ := m.tree.Baseline(m.Context(), "")
	expect(m, what, m.texts, texts)
	expect(m, what+": the same baseline", m.base.Same(base), true)
}

// flush saves a.py until that is all that a batch says, so that no earlier
// event can stand in for a later one. It returns the changes since the last flush.
func (m *mirror) flush() (changes []Change) {
	m.Helper()
	for {
		text := fmt.Sprint(time.Now().UnixNano())
		m.write(files{"a.py": text})
		m.await("a save", func() bool {
			changes, m.changes = append(changes, m.changes...), nil
			return m.texts["a.py"] == text
		})
		if last := changes[len(changes)-1]; !last.Rescan && !last.Git {
			return changes
		}
	}
}

func TestWatcherKeepsUp(t *testing.T) {
	type steps = []func(f folder)
	edit := func(name string) func(folder) { return func(f folder) { f.write(files{name: "edited"}) } }
	run := func(args ...string) func(folder) { return func(f folder) { f.git(args...) } }
	commit := func(f folder) { f.commit() }
	start := func(t *testing.T) folder {
		return newFolder(t).write(files{".gitignore": "out/", "a.py": ""}).repository("pkg/b.py", "pkg/sub/c.py", "out/o.py")
	}
	for name, steps := range map[string]steps{
		"new file":       {edit("pkg/new é.py")},
		"new folders":    {func(f folder) { f.touch("x/y/z/1.py", "x/y/2.py") }, edit("x/y/z/1.py")},
		"empty folder":   {func(f folder) { f.in("x/y") }, edit("x/y/1.py")},
		"rename":         {func(f folder) { f.rename("pkg/b.py", "c.py") }, edit("c.py")},
		"folder renamed": {func(f folder) { f.rename("pkg", "lib") }, edit("lib/sub/c.py"), edit("pkg/sub/c.py")},
		"folder moved in and out": {
			func(f folder) { f.touch("../x/y/1.py").rename("../x", "x") }, edit("x/y/1.py"),
			func(f folder) { f.rename("x", "../x") },
		},
		"deletion":        {func(f folder) { f.remove("pkg/b.py") }, func(f folder) { f.remove("pkg") }},
		"folder replaced": {func(f folder) { f.remove("pkg"); f.touch("pkg/sub/d.py") }, edit("pkg/sub/d.py")},
		"ignore file": {
			func(f folder) { f.write(files{".gitignore": ""}) }, edit("out/o.py"),
			func(f folder) { f.write(files{"out/.gitignore": "o.py"}) },
		},
		"private ignore file": {edit("n.py"), func(f folder) { f.write(files{".git/info/exclude": "n.py"}) }},
		"new environment":     {edit("env/e.py"), edit("env/pyvenv.cfg")},
		"target of a link":    {func(f folder) { f.link("link.py", "pkg/b.py") }, edit("pkg/b.py"), func(f folder) { f.remove("pkg/b.py") }, edit("pkg/b.py")},
		"commits":             {commit, run("pack-refs", "--all"), commit, run("reset", "--soft", "HEAD~1")},
		"branch switch": {
			run("switch", "--create", "feature/x"),
			func(f folder) { f.touch("x/1.py").remove("pkg"); f.commit() },
			run("switch", "--force", "-"), edit("pkg/sub/c.py"),
		},
		"ignored file committed":      {func(f folder) { f.git("add", "--force", "out/o.py"); f.commit() }, edit("out/o.py")},
		"ignored file added":          {run("add", "--force", "out/o.py"), edit("out/o.py"), run("rm", "--force", "--cached", "out/o.py")},
		"link into an ignored folder": {func(f folder) { f.link("link.py", "out/o.py") }, func(f folder) { f.write(files{"out/o.py": "edited", "notes.txt": ""}) }},
		"environment undone":          {func(f folder) { f.touch("env/pyvenv.cfg", "env/e.py") }, func(f folder) { f.remove("env/pyvenv.cfg") }},
		"user's ignore file": {
			edit("n.py"), func(f folder) { f.git("config", "core.excludesFile", f.path("../ignores")) },
			func(f folder) { f.write(files{"../ignores": "n.py", "notes.txt": ""}) },
		},
		"nested repository": {func(f folder) { f.in("x").repository("1.py") }, func(f folder) { f.in("x").commit() }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := start(t)
			m := newMirror(f, defaultWatchLimits())
			for i, step := range steps {
				m.flush()
				step(f)
				m.catchUp(fmt.Sprint("step ", i+1))
			}
		})
		t.Run(name+", asked at once", func(t *testing.T) {
			t.Parallel()
			m := newMirror(start(t), patientLimits())
			for i, step := range steps {
				m.settle()
				step(m.folder)
				m.expectCurrent(fmt.Sprint("step ", i+1))
			}
		})
		t.Run(name+", before the watches are set up", func(t *testing.T) {
			t.Parallel()
			f := start(t)
			for _, step := range steps[:len(steps)-1] {
				step(f)
			}
			newMirrorAround(f, patientLimits(), func() { steps[len(steps)-1](f) }).expectCurrent("the last step")
		})
	}
}

func TestWatcherLayouts(t *testing.T) {
	for name, arrange := range map[string]func(f folder) folder{
		"outside git at first":     func(f folder) folder { return f.touch("a.py") },
		"root inside a repository": func(f folder) folder { return f.repository("api/a.py").in("api") },
		"root through a link":      func(f folder) folder { return f.repository("a.py").link("../link", f.dir).in("../link") },
		"linked work tree": func(f folder) folder {
			f.repository("a.py").git("worktree", "add", "../linked")
			return f.in("../linked")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := arrange(newFolder(t))
			m := newMirror(f, defaultWatchLimits())
			m.flush()
			f.touch("x/b.py")
			m.catchUp("a new folder")
			if !m.tree.InGit() {
				f.init()
			}
			for range 2 {
				m.flush()
				f.commit()
				m.catchUp("a commit")
			}
		})
	}
}

func TestWatcherNeedsNoRescan(t *testing.T) {
	t.Parallel()
	f := newFolder(t).write(files{".gitignore": "out/\n*_gen.py"}).repository("a.py", "b.py", "out/o.py")
	m := newMirror(f, defaultWatchLimits())
	m.flush()

	f.touch("out/o.py", "out/x/p.py", "c_gen.py", "notes.txt", "node_modules/m/i.js").git("status")
	f.write(files{".b.tmp": "atomic"}).rename(".b.tmp", "b.py")
	m.catchUp("an atomic save")
	for _, change := range m.flush() {
		change.Paths = slices.DeleteFunc(change.Paths, func(name string) bool { return name == "a.py" || name == "b.py" })
		expect(t, "change beside the saves", change, Change{})
	}
}

func TestWatcherReportsTheConfiguration(t *testing.T) {
	t.Parallel()
	m := newMirror(newFolder(t).touch("a.py"), defaultWatchLimits())
	m.touch(ConfigFile)
	m.await("the configuration", func() bool {
		return slices.ContainsFunc(m.changes, func(c Change) bool { return c.Config && c.Rescan })
	})
}

// Bursts do not wait for the watcher, so its batches end at arbitrary points.
func TestWatcherSurvivesBursts(t *testing.T) {
	t.Parallel()
	limits := defaultWatchLimits()
	limits.quiet = 0
	f := newFolder(t).touch("a.py")
	m := newMirror(f, limits)
	random := rand.New(rand.NewPCG(1, 2))
	dir := func() string { return []string{"x", "y", "x/x", "x/y", "y/x", "x/y/x"}[random.IntN(6)] }
	for burst := range 40 {
		for step := range 8 {
			switch name := fmt.Sprintf("%s/%d.py", dir(), random.IntN(2)); random.IntN(6) {
			case 0:
				f.remove(dir())
			case 1:
				f.remove(name)
			case 2:
				_ = os.Rename(f.path(dir()), f.path(dir())) // not every move is possible
			default:
				f.write(files{name: fmt.Sprint(burst, step)})
			}
		}
		if keepsOrder && burst%2 == 0 {
			m.expectCurrent(fmt.Sprint("burst ", burst))
		}
		m.catchUp(fmt.Sprint("burst ", burst))
	}
}
