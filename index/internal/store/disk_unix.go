//go:build unix

package store

import (
	"io/fs"
	"syscall"
)

// diskOf numbers the file system that holds a file, from 1.
func diskOf(info fs.FileInfo) uint64 {
	return uint64(info.Sys().(*syscall.Stat_t).Dev) + 1 //nolint:unconvert // its type differs between systems
}
