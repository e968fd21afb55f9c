package store

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/dgraph-io/badger/v4"
)

// transactionSize bounds the copies of values that wait for a commit.
const transactionSize = 512 << 10

// writer changes a database in small transactions and bounded sittings.
type writer struct {
	dir     string
	db      *badger.DB // nil once a sitting has failed to begin
	txn     *badger.Txn
	buffer  []byte // the values of txn
	written int    // in this sitting
	release func() // ends the sitting's keepFolder
}

func openWriter(dir string) (*writer, error) {
	w := &writer{dir: dir}
	if err := w.beginSitting(); err != nil {
		return nil, err
	}
	return w, nil
}

// createWriter wipes whatever is at dir.
func createWriter(dir string) (*writer, error) {
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	return openWriter(dir)
}

func (w *writer) beginSitting() error {
	db, err := open(w.dir, false)
	if err != nil {
		return err
	}
	w.db, w.txn, w.written = db, db.NewTransaction(true), 0
	w.release = keepFolder(w.dir)
	return nil
}

// keepFolder puts dir back if the user clears the cache before release is
// called. Badger would retry for ever to write a table there.
func keepFolder(dir string) (release func()) {
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(time.Second / 2):
				_ = os.MkdirAll(dir, 0o700)
			}
		}
	}()
	return func() { done <- struct{}{} }
}

func (w *writer) endSitting() error {
	defer w.release()
	w.txn.Discard()
	db := w.db
	w.db = nil
	return db.Close()
}

func (w *writer) apply(ctx context.Context, b Batch) error {
	for _, key := range b.Delete {
		if err := w.delete(key); err != nil {
			return err
		}
	}
	// In the order of the keys, a scan reads each value log from end to end.
	for _, key := range slices.Sorted(maps.Keys(b.Put)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.put(key, b.Put[key]); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) delete(key string) error {
	return w.change(func() error { return w.txn.Delete([]byte(key)) })
}

func (w *writer) put(key string, value []byte) error {
	if len(value) > maxValueSize {
		return w.delete(key) // or an older value would stand in for it
	}
	if err := w.makeRoom(); err != nil {
		return err
	}
	w.written += len(value)
	return w.change(func() error {
		start := len(w.buffer)
		w.buffer = appendChecked(w.buffer, key, value)
		return w.txn.Set([]byte(key), w.buffer[start:])
	})
}

func (w *writer) makeRoom() error {
	if w.written >= sittingSize {
		if err := errors.Join(w.commit(), w.endSitting()); err != nil {
			return err
		}
		return w.beginSitting()
	}
	if len(w.buffer) >= transactionSize {
		return w.commit()
	}
	return nil
}

// change runs edit, in a new transaction if the present one is full.
func (w *writer) change(edit func() error) error {
	if err := edit(); !errors.Is(err, badger.ErrTxnTooBig) {
		return err
	}
	if err := w.commit(); err != nil {
		return err
	}
	return edit()
}

func (w *writer) commit() error {
	err := w.txn.Commit()
	w.txn, w.buffer = w.db.NewTransaction(true), w.buffer[:0]
	return err
}

// finish commits and closes, and returns the size of the entries that are live.
func (w *writer) finish() (live int64, err error) {
	if w.db == nil {
		return 0, badger.ErrDBClosed
	}
	err = w.commit()
	items := w.txn.NewIterator(badger.IteratorOptions{})
	for items.Rewind(); items.Valid(); items.Next() {
		live += items.Item().EstimatedSize() + entryOverhead
	}
	items.Close()
	return live, errors.Join(err, w.endSitting())
}
