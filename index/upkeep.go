package index

import (
	"context"

	"github.com/faultline/faultline/index/internal/store"
)

// CacheUsage is a number of Roots, and the Bytes that their caches take.
type CacheUsage = store.Usage

// ClearCache removes the cache of a root, or if that is empty of every root. Other processes
// may be using them. What it returns was freed even if it fails.
func ClearCache(ctx context.Context, root string) (CacheUsage, error) {
	dir, err := CacheDir()
	switch {
	case err != nil:
		return CacheUsage{}, err
	case root == "":
		return store.ClearAll(ctx, dir)
	}
	return store.New(dir, root, Build()).Clear(ctx)
}

// SweepCache removes the caches of roots that have been deleted.
func SweepCache(ctx context.Context) {
	if dir, err := CacheDir(); err == nil {
		store.Sweep(ctx, dir)
	}
}
