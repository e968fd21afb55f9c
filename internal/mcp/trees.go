package mcp

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
)

// maxOthers is how many other work trees stay in memory between questions.
const maxOthers = 3

// trees has a session for the root, and for the other work trees of its repository that were asked about.
type trees struct {
	options Options
	home    *session.Session

	mu     sync.Mutex
	others []*tree // the last used comes last
}

type tree struct {
	*session.Session
	users int
}

func openTrees(options Options) (t *trees, err error) {
	t = &trees{options: options}
	t.home, err = t.open(options.Root)
	return t, err
}

func (t *trees) open(root string) (*session.Session, error) {
	// Nothing is done until a question comes. Watching only spares that a listing of the files.
	workspace, err := index.Open(root, index.Options{Changed: func() {}})
	if err != nil {
		return nil, err
	}
	return &session.Session{Service: &ops.Service{Workspace: workspace}, Version: t.options.Version, Detached: t.options.Detached}, nil
}

// at returns the session of a work tree, which stays open until it is released.
func (t *trees) at(ctx context.Context, dir string) (_ *session.Session, release func(), err error) {
	root := t.home.Workspace.Root()
	if dir != "" {
		if root, err = t.home.Workspace.Counterpart(ctx, dir); err != nil {
			return nil, nil, err
		}
	}
	if root == t.home.Workspace.Root() {
		return t.home, func() {}, nil
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	other := new(tree)
	if i := slices.IndexFunc(t.others, func(o *tree) bool { return o.Workspace.Root() == root }); i >= 0 {
		other = t.others[i]
		t.others = slices.Delete(t.others, i, i+1)
	} else if other.Session, err = t.open(root); err != nil {
		return nil, nil, err
	}
	other.users++
	t.others = append(t.others, other)
	return other.Session, func() { t.release(other) }, nil
}

func (t *trees) release(other *tree) {
	t.mu.Lock()
	defer t.mu.Unlock()
	other.users--
	if i := slices.IndexFunc(t.others, func(o *tree) bool { return o.users == 0 }); i >= 0 && len(t.others) > maxOthers {
		if err := t.others[i].Workspace.Close(); err != nil {
			slog.Warn("closing a work tree", "error", err)
		}
		t.others = slices.Delete(t.others, i, i+1)
	}
}

func (t *trees) close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.home.Workspace.Close()
	for _, other := range t.others {
		err = errors.Join(err, other.Workspace.Close())
	}
	return err
}
