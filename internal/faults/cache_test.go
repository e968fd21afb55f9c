//go:build linux

package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

var kills = flag.Int("kills", 16, "how many times to kill a server")

// inCache returns the files of that name in the cache of the one root.
func (m machine) inCache(name string) []string {
	files, err := filepath.Glob(filepath.Join(m.cache, "*", name))
	m.must(err)
	return files
}

// lastWrite is zero while there is no seal, as during a write.
func (m machine) lastWrite() time.Time {
	for _, seal := range m.inCache("seal.json") {
		if info, err := os.Stat(seal); err == nil && info.Size() > 0 {
			return info.ModTime()
		}
	}
	return time.Time{}
}

func (m machine) isMidWrite() bool { return len(m.inCache("badger")) > 0 && m.lastWrite().IsZero() }

// versions are states of a work tree, each with the graph that a clean index gives.
type versions struct {
	machine
	graphs  []string
	present int
}

func newVersions(t *testing.T) *versions {
	v := &versions{machine: newMachine(t, examples())}
	for i, name := range []string{"", "price_cents", "post"} {
		v.git("checkout", "-qb", fmt.Sprint("version", i), "main")
		// In every other file, so that links change in files that do not.
		for n, file := range strings.Fields(v.git("grep", "-l", name)) {
			if name != "" && n%2 == 0 {
				v.write(file, strings.ReplaceAll(v.read(file), name, name+"2"))
			}
		}
		v.commit()
		v.graphs, v.present = append(v.graphs, v.elsewhere().graph()), i
	}
	if v.graphs[0] == v.graphs[1] || v.graphs[0] == v.graphs[2] {
		t.Fatal("the versions are alike")
	}
	return v
}

func (v *versions) change(random *rand.Rand) {
	v.present = (v.present + 1 + random.IntN(len(v.graphs)-1)) % len(v.graphs)
	v.git("checkout", "-q", fmt.Sprint("version", v.present))
}

func (v *versions) expectCleanGraph(after string) {
	v.Helper()
	v.same("the graph after "+after, v.graph(), v.graphs[v.present])
}

func TestKilledServers(t *testing.T) {
	t.Parallel()
	v, random := newVersions(t), seeded()

	// The points are spread over the time that each phase takes, which a miss corrects.
	var indexing, writing time.Duration
	// live kills a server at a share of a phase. At 1 the phase runs to its end.
	live := func(whileIndexing, whileWriting float64) (indexed bool) {
		e, began := v.editor(), time.Now()
		defer e.Kill()
		if whileIndexing < 1 {
			answered := make(chan error, 1)
			go func() { answered <- e.Command(v.Context(), "faultline.routes", nil, nil) }()
			time.Sleep(time.Duration(whileIndexing * float64(indexing)))
			e.Kill()
			return <-answered == nil
		}
		e.settle()
		indexing = time.Since(began)
		last := v.lastWrite()
		e.must(e.Notify(v.Context(), "exit", nil)) // at which it writes the cache
		for v.lastWrite().Equal(last) && !v.isMidWrite() && !hasEnded(e.Pid()) {
			time.Sleep(50 * time.Microsecond)
		}
		if began = time.Now(); whileWriting < 1 {
			time.Sleep(time.Duration(whileWriting * float64(writing)))
		} else {
			v.eventually("the cache is written", func() bool { return !v.isMidWrite() })
			writing = time.Since(began)
		}
		return true
	}
	live(1, 1)

	landed := map[string]int{}
	for i := 0; i < *kills || landed["inside a write"] < *kills/4; i++ {
		if i == 10**kills {
			t.Fatalf("too few kills landed inside a write: %v", landed)
		}
		if v.change(random); random.IntN(4) == 0 {
			v.must(os.RemoveAll(filepath.Dir(v.inCache("badger")[0])))
		}
		whileIndexing := 1.0
		if i%2 == 0 {
			whileIndexing = random.Float64()
		}
		point := "after the work"
		if indexed := live(whileIndexing, random.Float64()); v.isMidWrite() {
			point, writing = "inside a write", writing+writing/16
		} else if !indexed {
			point = "while indexing"
		} else if whileIndexing == 1 {
			writing -= writing / 3
		}
		landed[point]++
		v.expectCleanGraph(fmt.Sprint("kill ", i, ", ", point))
	}
	t.Log("the kills landed:", landed)

	e := v.editor()
	e.settle()
	e.quitQuietly()
	v.expectNothingLeft()
	if notices, _ := filepath.Glob(filepath.Join(v.cache, "editors", "*", "*")); len(notices) > 0 {
		t.Errorf("the cache still has %v", notices)
	}
}

func TestSpoiltCacheFiles(t *testing.T) {
	t.Parallel()
	v, random := newVersions(t), seeded()
	v.expectCleanGraph("nothing")
	damages := []func(text []byte, at int) []byte{
		func(text []byte, at int) []byte { return text[:at] },
		func(text []byte, at int) []byte { text[at] ^= 1 << random.IntN(8); return text },
		func(text []byte, at int) []byte { clear(text[at:min(at+4096, len(text))]); return text },
	}
	// The oldest log has most of the values, and is the one file that is not hashed as a whole.
	for _, name := range []string{"seal.json", "badger/MANIFEST", "badger/*.sst", "badger/*.vlog", "badger/*.vlog"} {
		for kind, damage := range damages {
			v.change(random)
			v.run("index")
			file := v.inCache(name)[0]
			text, err := os.ReadFile(file)
			v.must(err)
			at := random.IntN(len(text))
			v.must(os.WriteFile(file, damage(text, at), 0o600))
			v.expectCleanGraph(fmt.Sprintf("damage %d to byte %d of %s", kind, at, file))
		}
	}
	summary, _ := v.run("index")
	v.contains(summary, " 0 parsed")
}

func TestACacheThatIsHeld(t *testing.T) {
	t.Parallel()
	m := small(t)
	m.graph()
	lock := flock.New(m.inCache("lock")[0])
	m.must(lock.Lock())
	defer lock.Close()
	m.write("store.py", "def search(key): ...\n")
	graph, complaint := m.run("export", "--format", "jsonl")
	if m.same("the graph", graph, m.elsewhere().graph()); complaint != "" {
		t.Error(complaint)
	}
}

// A file system of its own is the one way to refuse root, and to be full.
func TestACacheThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	unshare := []string{"unshare", "--map-root-user", "--mount"}
	if output, err := exec.Command(unshare[0], append(unshare[1:], "mount", "-t", "tmpfs", "none", t.TempDir())...).CombinedOutput(); err != nil {
		t.Skipf("cannot mount a file system: %v: %s", err, output)
	}
	v, random := newVersions(t), seeded()
	v.expectCleanGraph("nothing")
	v.change(random)
	want := v.elsewhere().editor().ask("routes")

	const copied = `cd "$FAULTLINE_CACHE_DIR" && mount -t tmpfs -o size=4m none "$PWD" && cp -r . "$PWD" && cd "$OLDPWD"`
	for name, spoil := range map[string]string{
		"read-only": `mount -o remount,ro,bind "$FAULTLINE_CACHE_DIR"`,
		"full":      `! cat /dev/zero >"$FAULTLINE_CACHE_DIR/filler" 2>&-`,
	} {
		v.wrapper = append(unshare, "sh", "-c", copied+" && "+spoil+` && exec "$@"`, "sh")
		v.expectCleanGraph("the cache became " + name)
		e := v.editor()
		v.same("the routes with a cache that is "+name, e.ask("routes"), want)
		v.contains(e.quit(), "cannot write the cache")
		v.expectNothingLeft()
	}
}
