//go:build darwin || freebsd || netbsd

package source

import (
	"io/fs"
	"syscall"
	"time"
)

func lastChange(info fs.FileInfo) (changed time.Time, inode uint64) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctimespec.Unix()), stat.Ino
	}
	return info.ModTime(), 0
}
