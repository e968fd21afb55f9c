//go:build linux

package faults

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

var rounds = flag.Int("rounds", 10, "how many questions each of a crowd of processes is asked")

var stamp = regexp.MustCompile(`tenant(\d+)`)

// Each version of a signature has its number in the name of a parameter, which a finding repeats.
// An answer is stale if that is lower than the number of the last write before the question.
func TestACrowdSharesARepository(t *testing.T) {
	t.Parallel()
	m := newMachine(t, examples())
	m.write("store.py", "def find(key): ...\n")
	m.write("api.py", "from store import find\nfind(1)\n")
	m.commit()
	var written atomic.Int64
	edit := func() {
		// All versions have one size.
		m.write("store.new", fmt.Sprintf("def find(key, tenant%06d): ...\n", written.Load()+1))
		m.must(os.Rename(m.path("store.new"), m.path("store.py")))
		written.Add(1)
	}
	edit()

	first, second, agent := m.editor(), m.editor(), m.wire("mcp")
	loner := m.wire("mcp", "--no-attach")
	agent.greet()
	loner.greet()
	command := func(args ...string) string {
		stdout, stderr := m.run(args...)
		if strings.Contains(stderr, "level=") {
			t.Errorf("%v complained: %s", args, stderr)
		}
		return stdout
	}
	askers := map[string]func() string{
		"the first editor":    func() string { return first.ask("check") },
		"the second editor":   func() string { return second.ask("check") },
		"an attached agent":   func() string { return agent.call(agent.question("check")) },
		"a detached agent":    func() string { return loner.call(loner.question("check")) },
		"an attached command": func() string { return command("check") },
		"a detached command":  func() string { return command("check", "--no-attach") },
	}

	// Each answer is followed by an edit, which comes in the midst of the other questions.
	var crowd sync.WaitGroup
	answered := make(chan struct{}, len(askers))
	for name, ask := range askers {
		crowd.Go(func() {
			for range *rounds {
				due := written.Load()
				answer, seen := ask(), 0
				if match := stamp.FindStringSubmatch(answer); match != nil {
					seen, _ = strconv.Atoi(match[1])
				}
				if int64(seen) < due {
					t.Errorf("%s was asked after version %d, and said: %.1000s", name, due, answer)
				}
				answered <- struct{}{}
			}
		})
	}
	go func() { crowd.Wait(); close(answered) }()
	for range answered {
		edit()
	}

	// Editors must also come up to date unasked.
	for _, e := range []editor{first, second} {
		e.must(e.WaitUntil(m.soon(), func() bool {
			return strings.Contains(fmt.Sprint(e.Diagnostics()["api.py"]), fmt.Sprintf("tenant%06d", written.Load()))
		}))
		e.quitQuietly()
	}
	for _, w := range []*wire{agent, loner} {
		w.in.Close()
		if err := w.parent.Wait(); err != nil || w.log.String() != "" {
			t.Errorf("an MCP server ended with %v: %s", err, w.log)
		}
	}
	m.expectNothingLeft()
	m.same("the graph", m.graph(), m.elsewhere().graph())
}
