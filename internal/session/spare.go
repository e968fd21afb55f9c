package session

import (
	"context"
	"slices"
	"sync/atomic"
	"time"
	"weak"

	"github.com/faultline/faultline/internal/ops"
)

// spareLife bounds the time for which a fork keeps an old graph in memory.
const spareLife = time.Minute

// fork is an editor's workspace with the disk in place of some buffers.
type fork struct {
	*ops.Service
	updates   uint64 // of the editor's workspace
	overtaken []string
}

func (f *fork) close() {
	if f != nil {
		_ = f.Workspace.Close() // a fork has nothing to write
	}
}

// spare keeps the last fork, as an agent that has written an open file asks several questions about it.
type spare struct{ kept atomic.Pointer[fork] }

// borrow returns a fork that no one else has until it is given back.
func (s *spare) borrow(ctx context.Context, of *ops.Service, overtaken []string) (*fork, error) {
	updates, kept := of.Workspace.Updates(), s.kept.Swap(nil)
	if kept != nil && kept.updates == updates && slices.Equal(kept.overtaken, overtaken) {
		return new(*kept), nil // a copy, which the last timer does not know
	}
	kept.close()
	service, err := of.Fork(ctx)
	if err != nil {
		return nil, err
	}
	for _, path := range overtaken {
		service.Workspace.CloseBuffer(path)
	}
	return &fork{service, updates, overtaken}, nil
}

func (s *spare) giveBack(f *fork) {
	s.kept.Swap(f).close()
	given := weak.Make(f)
	time.AfterFunc(spareLife, func() {
		if f := given.Value(); f != nil && s.kept.CompareAndSwap(f, nil) {
			f.close()
		}
	})
}

func (s *spare) close() { s.kept.Swap(nil).close() }
