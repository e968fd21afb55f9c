//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory returns the most bytes that a process, or its largest child, had resident.
// Linux starts the count at our own peak, so this program must stay small.
func peakMemory(state *os.ProcessState) (bytes float64, known bool) {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak, true
	}
	return peak * 1024, true
}

// allocated returns the bytes that a file takes on disk.
func allocated(file os.FileInfo) int64 { return file.Sys().(*syscall.Stat_t).Blocks * 512 }
