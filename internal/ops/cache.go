package ops

import (
	"context"

	"github.com/faultline/faultline/index"
)

// ClearResult is what was removed from the cache.
type ClearResult struct {
	Dir   string `json:"dir"`
	Roots int    `json:"roots"`
	Bytes int64  `json:"bytes"`
}

// ClearCache removes the cache of a root, or if that is empty of every root.
// Where it could remove only some, it returns both a result and an error.
func ClearCache(ctx context.Context, root string) (*ClearResult, error) {
	dir, err := index.CacheDir()
	if err != nil {
		return nil, err
	}
	freed, err := index.ClearCache(ctx, root)
	if err != nil && freed.Roots == 0 {
		return nil, err
	}
	return &ClearResult{dir, freed.Roots, freed.Bytes}, err
}
