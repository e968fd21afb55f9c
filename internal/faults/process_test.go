//go:build linux

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// memoryOf returns a size in KiB, or zero once the process has ended. "VmRSS" is
// what is resident, that of C included, and "VmHWM" is the most that ever was.
func memoryOf(pid int, name string) (size int) {
	status, _ := os.ReadFile(fmt.Sprint("/proc/", pid, "/status"))
	_, rest, _ := strings.Cut(string(status), "\n"+name+":")
	_, _ = fmt.Sscan(rest, &size)
	return size
}

// cpuTime is exact, where the times of a whole process are counted in ticks.
func (m machine) cpuTime(pid int) (total time.Duration) {
	threads, err := filepath.Glob(fmt.Sprint("/proc/", pid, "/task/*/schedstat"))
	m.must(err)
	for _, thread := range threads {
		var ran int64
		if text, err := os.ReadFile(thread); err == nil { // or it has ended
			_, err = fmt.Sscan(string(text), &ran)
			m.must(err)
		}
		total += time.Duration(ran)
	}
	return total
}

// hasEnded is also true of a process that nobody has waited for yet.
func hasEnded(pid int) bool {
	status, err := os.ReadFile(fmt.Sprint("/proc/", pid, "/status"))
	return err != nil || strings.Contains(string(status), "\nState:\tZ")
}
