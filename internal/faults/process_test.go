//go:build linux

package faults

import (
	"fmt"
	"os"
	"strings"
)

// measure returns a number of a process or a thread, such as "VmRSS" in KiB.
func (m machine) measure(process any, name string) (value int) {
	m.Helper()
	status, err := os.ReadFile(fmt.Sprint("/proc/", process, "/status"))
	m.must(err)
	_, rest, _ := strings.Cut(string(status), "\n"+name+":")
	_, err = fmt.Sscan(rest, &value)
	m.must(err)
	return value
}
