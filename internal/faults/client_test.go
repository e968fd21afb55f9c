//go:build linux

package faults

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/faultline/faultline/internal/lsptest"
	"github.com/faultline/faultline/internal/peer"
)

// clog asks for a reply that is larger than a pipe, as a refusal repeats the name that it does not know.
func (w *wire) clog() error { return w.tryRequest(w.question(strings.Repeat("x", 1<<20))) }

func (w *wire) stopReading() {
	w.must(w.clog())
	for {
		// All that comes before the long reply is short.
		head, err := w.replies.Peek(w.replies.Size())
		if w.must(err); strings.HasSuffix(string(head), "xxxx") {
			return
		}
		w.receive()
	}
}

func TestNoServerOutlivesItsClient(t *testing.T) {
	t.Parallel()
	states := map[string]func(*wire){
		"while indexing": func(w *wire) {
			w.must(w.tryRequest(w.question("check")))
			w.eventually("git is run", func() bool { return w.has(".git/asked") })
		},
		"after it stopped reading": func(w *wire) {
			w.call(w.question("check"))
			w.stopReading()
			w.write("store.py", "def find(): ...\n")
			w.must(w.tryRequest(w.question("check")))
		},
	}
	ends := map[string]func(*wire){
		"dies":       func(w *wire) { w.must(w.parent.Process.Kill()); _, _ = w.parent.Process.Wait() },
		"hangs up":   func(w *wire) { w.in.Close() },
		"terminates": func(w *wire) { w.must(syscall.Kill(w.pid, syscall.SIGTERM)) },
	}
	for state, reach := range states {
		for end, leave := range ends {
			for _, protocol := range []string{"lsp", "mcp"} {
				t.Run(fmt.Sprint(protocol, " ", end, " ", state), func(t *testing.T) {
					t.Parallel()
					m := small(t)
					if state == "while indexing" {
						m = m.withEndlessListing()
					}
					w := m.wire(protocol)
					w.greet()
					reach(w)
					leave(w)
					w.expectEnd()
					if m.has(".git/asked") {
						var git int
						_, err := fmt.Sscan(m.read(".git/asked"), &git)
						m.must(err)
						m.eventually("git ends too", func() bool { return hasEnded(git) })
					}
				})
			}
		}
	}
}

// withEndlessListing has a git that never finishes listing files, and leaves its process id in .git/asked.
func (m machine) withEndlessListing() machine {
	git, err := exec.LookPath("git")
	m.must(err)
	m.write(".git/bin/git", `#!/bin/sh
case "$*" in *ls-files*) echo $$ >.git/$$ && mv .git/$$ .git/asked && exec sleep 600;; esac
exec "`+git+`" "$@"
`)
	m.must(os.Chmod(m.path(".git/bin/git"), 0o755))
	m.wrapper = []string{"env", "PATH=" + m.path(".git/bin") + ":" + os.Getenv("PATH")}
	return m
}

func TestAnEditorThatStopsReadingHoldsUpNobody(t *testing.T) {
	t.Parallel()
	w := small(t).wire("lsp")
	w.greet()
	w.call(w.question("check"))
	w.eventually("commands attach", func() bool { _, origin := w.run("routes"); return strings.Contains(origin, "read through") })
	w.stopReading()

	// With so many files, the server would report its progress.
	for i := range 60 {
		w.write(fmt.Sprintf("m%d.py", i), "import store\nstore.find(1)\n")
	}
	for i := range 100 {
		text := fmt.Sprintf("def find(key, tenant%d): ...\n", i)
		w.notify("textDocument/didOpen", object{"textDocument": object{"uri": lsptest.URI(w.path("store.py")), "text": text}})
	}
	w.eventually("a command sees the last edit", func() bool {
		findings, _ := w.run("check")
		return strings.Contains(findings, "tenant99") && strings.Contains(findings, "m59.py")
	})

	// Once it reads again it is brought up to date, without the versions in between.
	for published := 0; ; {
		message := w.receive()
		if strings.Contains(message, `/api.py","diagnostics"`) {
			if published++; published > 2 {
				t.Fatal("outdated diagnostics were kept")
			} else if strings.Contains(message, "tenant99") {
				return
			}
		}
	}
}

func TestUnreadRepliesAreBounded(t *testing.T) {
	t.Parallel()
	forBothProtocols(t, func(w *wire) {
		w.greet()
		for w.clog() == nil {
			w.expectMemoryUnder(400 << 20)
		}
		w.expectEnd()
		_ = w.parent.Wait() // for the last of the log
		w.contains(w.log.String(), "32 MiB unread")
	})
}

func TestWaitingRequestsAreBounded(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"lsp", "mcp"} {
		t.Run(protocol, func(t *testing.T) {
			w := small(t).withEndlessListing().wire(protocol)
			w.greet()
			for range peer.MaxRequests + 1 {
				w.must(w.tryRequest(w.question("overview")))
			}
			for !strings.Contains(w.receive(), peer.ErrTooMany.Error()) {
			}
			w.in.Close()
			w.expectEnd()
		})
	}
}

func TestAnIdleServerUsesNoCPU(t *testing.T) {
	t.Parallel()
	forBothProtocols(t, func(w *wire) {
		w.greet()
		w.call(w.question("check"))
		// Work that was put off, such as writing the cache, comes first.
		w.eventually("the cache is written", func() bool { return w.lastWrite() != time.Time{} })
		w.eventually("the server rests", func() bool {
			const span = 1500 * time.Millisecond
			before := w.cpuTime(w.pid)
			time.Sleep(span)
			used := w.cpuTime(w.pid) - before
			w.Logf("%v of CPU in %v", used, span)
			return used < span/500
		})
	})
}
