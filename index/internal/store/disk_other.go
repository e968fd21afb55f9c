//go:build !unix

package store

import "io/fs"

// diskOf need not tell disks apart where each has a name of its own at the start of a path.
func diskOf(fs.FileInfo) uint64 { return 1 }
