package peer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"
)

const (
	// MaxRequests is how many requests of one peer may be unanswered.
	MaxRequests = 1000
	// maxBacklog is how many bytes may wait for a peer that is not reading.
	maxBacklog = 32 << 20
	// portion is about how many bytes are written at once, and so cannot be overtaken.
	portion = 4 << 10
	// farewell is how long the last messages may take to be read.
	farewell = time.Second
)

var (
	// ErrTooMany refuses a request past MaxRequests.
	ErrTooMany = fmt.Errorf("%d requests are already waiting", MaxRequests)

	errDeaf = fmt.Errorf("the client has left %d MiB unread", maxBacklog>>20)
)

// Outbox is a writer that never waits, so that a peer which stops reading holds
// up nobody else. It is safe for concurrent use, and keeps each write whole.
type Outbox struct {
	out    io.Writer
	giveUp func()

	mu sync.Mutex
	// Each has whole messages, in order.
	urgent, backlog [][]byte
	size            int           // of both
	drained         chan struct{} // nil unless a goroutine is writing, which closes it
	err             error
}

// NewOutbox calls giveUp if out fails, or if too much is left unread.
func NewOutbox(out io.Writer, giveUp func()) *Outbox { return &Outbox{out: out, giveUp: giveUp} }

func (o *Outbox) Write(message []byte) (int, error) { return o.add(&o.backlog, message) }

// WriteFirst is for a message that may overtake those that are waiting.
func (o *Outbox) WriteFirst(message []byte) (int, error) { return o.add(&o.urgent, message) }

func (o *Outbox) add(queue *[][]byte, message []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.size > maxBacklog {
		slog.Error("ending", "error", errDeaf)
		o.fail(errDeaf)
	}
	if o.err != nil {
		return 0, o.err
	}
	*queue, o.size = append(*queue, bytes.Clone(message)), o.size+len(message)
	if o.drained == nil && len(message) > 0 {
		o.drained = make(chan struct{})
		go o.drain()
	}
	return len(message), nil
}

func (o *Outbox) fail(cause error) {
	o.err, o.urgent, o.backlog, o.size = errors.Join(o.err, cause), nil, nil, 0
	o.giveUp()
}

func (o *Outbox) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.size > 0 {
		messages := bytes.Join(o.urgent, nil)
		for o.urgent = nil; len(o.backlog) > 0 && len(messages) < portion; o.backlog = o.backlog[1:] {
			messages, o.backlog[0] = append(messages, o.backlog[0]...), nil
		}
		o.size -= len(messages)
		o.mu.Unlock()
		_, err := o.out.Write(messages)
		o.mu.Lock()
		if err != nil {
			o.fail(err)
		}
	}
	close(o.drained)
	o.drained = nil
}

// Wait returns once all has been written, or ctx ends.
func (o *Outbox) Wait(ctx context.Context) {
	o.mu.Lock()
	drained := o.drained
	o.mu.Unlock()
	if drained != nil {
		select {
		case <-drained:
		case <-ctx.Done():
		}
	}
}

// Close gives the peer a moment to read what is left. The writer stays its owner's.
func (o *Outbox) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	o.Wait(ctx)
	return nil
}
