package store

import "fmt"

// workingSpace covers Badger's own files and others' writes during ours.
const workingSpace = 64 << 20

// requireSpace refuses a write that might not fit. Badger writes through
// memory maps, where a full disk is a fatal signal rather than an error.
func requireSpace(dir string, size int64) error {
	needed := uint64(size) + workingSpace
	if free, known := freeSpace(dir); known && free < needed {
		return fmt.Errorf("the disk of %s has %d MiB free, and %d MiB are needed", dir, free>>20, needed>>20)
	}
	return nil
}
