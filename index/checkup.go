package index

import (
	"context"

	"github.com/faultline/faultline/index/internal/source"
	"github.com/faultline/faultline/index/internal/store"
)

// RefusalError says why none of a root is read: it is past a limit, or is no project.
type RefusalError = source.RefusalError

// Checkup is the state of what a workspace rests on.
type Checkup struct {
	// Baseline names the version in git, unless there is a BaselineErr.
	Baseline    string
	BaselineErr error
	// Unreadable has each Folder that could not be listed, with the Reason.
	Unreadable []source.Unreadable

	CacheDir   string
	CacheBytes int64
	AllCaches  CacheUsage
	// CacheHealth is empty, intact, outdated, damaged, busy, or with a CacheErr unwritable.
	CacheHealth string
	CacheErr    error
}

// Examine looks at git and the cache afresh. It reads no source, and so works where a snapshot fails.
func (w *Workspace) Examine(ctx context.Context) *Checkup {
	c := new(Checkup)
	c.BaselineErr = w.examineGit(ctx, c)
	health := store.Unwritable
	if c.CacheDir, c.CacheErr = CacheDir(); c.CacheErr == nil {
		c.AllCaches = store.Measure(c.CacheDir)
		c.CacheBytes, health, c.CacheErr = store.New(c.CacheDir, w.root, Build()).Examine(ctx)
	}
	c.CacheHealth = string(health)
	return c
}

func (w *Workspace) examineGit(ctx context.Context, c *Checkup) error {
	w.mu.Lock()
	options := w.options
	w.mu.Unlock()
	tree, _, err := openTree(w.root, options)
	if err != nil {
		return err
	}
	survey, err := tree.Survey(ctx)
	if err != nil {
		return err
	}
	c.Unreadable = survey.Unreadable()
	past, err := survey.Baseline(ctx, options.Base, nil)
	if err == nil {
		c.Baseline = baselineName(past)
	}
	return err
}
