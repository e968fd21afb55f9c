//go:build linux

package faults

import (
	"bytes"
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/faultline/faultline/internal/lsptest"
	"github.com/faultline/faultline/internal/testenv"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // most of them wait more than they work
	m.Run()
}

var seed = flag.Uint64("seed", 1, "the seed of all that is random")

func seeded() *rand.Rand { return rand.New(rand.NewPCG(*seed, 0)) }

type object = lsptest.Object

// patience is a bound against hanging, for any one wait.
const patience = 2 * time.Minute

// machine is a repository, with a cache folder and a temporary folder that no other test has.
type machine struct {
	*testing.T
	root, cache, temp string
	wrapper           []string // the command that the program is run by, if any
}

// newMachine commits the files that git tracks in a folder to a new repository.
func newMachine(t *testing.T, source string) machine {
	t.Helper()
	m := machine{T: t, root: source}
	tracked := m.files()
	m.root = t.TempDir()
	for _, file := range tracked {
		if text, err := os.ReadFile(filepath.Join(source, file)); err == nil { // not a submodule
			m.write(file, string(text))
		}
	}
	m.git("init", "-q", "-b", "main")
	m.commit()
	return m.elsewhere()
}

func examples() string { return filepath.Join(testenv.Root(), "examples") }

// elsewhere has the same repository, and knows nothing of it.
func (m machine) elsewhere() machine {
	temp, err := os.MkdirTemp("", "") // the path of a socket must be short
	m.must(err)
	m.Cleanup(func() { _ = os.RemoveAll(temp) })
	m.cache, m.temp = m.TempDir(), temp
	return m
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) soon() context.Context {
	ctx, cancel := context.WithTimeout(m.Context(), patience)
	m.Cleanup(cancel)
	return ctx
}

func (m machine) eventually(what string, holds func() bool) {
	m.Helper()
	for ctx := m.soon(); !holds(); time.Sleep(5 * time.Millisecond) {
		if ctx.Err() != nil {
			m.Fatal("waited in vain until", what)
		}
	}
}

func (m machine) path(file string) string { return filepath.Join(m.root, file) }

func (m machine) read(file string) string {
	m.Helper()
	text, err := os.ReadFile(m.path(file))
	m.must(err)
	return string(text)
}

func (m machine) write(file, text string) {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(m.path(file)), 0o755))
	m.must(os.WriteFile(m.path(file), []byte(text), 0o644))
}

func (m machine) has(file string) bool {
	_, err := os.Stat(m.path(file))
	return err == nil
}

func (m machine) tryGit(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-C", m.root, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (m machine) git(args ...string) string {
	m.Helper()
	output, err := m.tryGit(args...)
	if err != nil {
		m.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return output
}

func (m machine) commit() {
	m.git("add", "-A")
	m.git("commit", "-q", "--allow-empty", "-m", "Work")
}

func (m machine) files() []string {
	return strings.FieldsFunc(m.git("ls-files", "-z"), func(r rune) bool { return r == 0 })
}

// log is what a process writes to its standard error.
type log struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *log) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(text)
}

func (l *log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// command prepares the program, which does not outlive the test.
func (m machine) command(args ...string) (*exec.Cmd, *log) {
	args = slices.Concat(m.wrapper, []string{testenv.InstrumentedBinary(m)}, args)
	cmd, stderr := exec.CommandContext(m.Context(), args[0], args[1:]...), new(log)
	cmd.Dir, cmd.Stderr = m.root, stderr
	cmd.Env = append(os.Environ(), "FAULTLINE_CACHE_DIR="+m.cache, "TMPDIR="+m.temp, "GORACE=atexit_sleep_ms=0")
	return cmd, stderr
}

// run returns the output of a command that could run, whatever its verdict.
func (m machine) run(args ...string) (stdout, stderr string) {
	m.Helper()
	cmd, log := m.command(args...)
	output, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		m.Fatalf("faultline %v: %v\n%s", args, err, log)
	}
	return string(output), log.String()
}

// graph returns every node and edge, as a command gets them from the cache and the disk.
func (m machine) graph() string {
	m.Helper()
	graph, _ := m.run("export", "--format", "jsonl")
	return graph
}

// same shows only the first difference, as answers are long.
func (m machine) same(what, got, want string) {
	m.Helper()
	if got == want {
		return
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	around := func(text string) string { return text[max(at-400, 0):min(at+400, len(text))] }
	m.Fatalf("%s differs from a clean index's:\n got: %s\nwant: %s", what, around(got), around(want))
}
