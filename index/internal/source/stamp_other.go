//go:build !linux && !darwin && !freebsd && !netbsd

package source

import (
	"io/fs"
	"time"
)

func lastChange(info fs.FileInfo) (changed time.Time, inode uint64) {
	return info.ModTime(), 0
}
