//go:build linux || darwin || freebsd

package store

import "syscall"

func freeSpace(dir string) (bytes uint64, known bool) {
	var disk syscall.Statfs_t
	err := syscall.Statfs(dir, &disk)
	//nolint:unconvert // the fields' types differ between systems
	return uint64(max(disk.Bavail, 0)) * uint64(disk.Bsize), err == nil && disk.Blocks > 0
}
