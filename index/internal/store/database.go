package store

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/sourcegraph/conc/iter"
	"github.com/zeebo/xxh3"
)

const (
	// sittingSize is how much is read or written before Badger is reopened.
	// It maps its files, and each page that it touches stays in our memory
	// until it is closed.
	sittingSize = 16 << 20

	maxValueSize  = 15 << 20 // a value must fit in one value log
	checksumSize  = 8
	entryOverhead = 128 // at most what an entry takes on disk beside its key and value
)

func open(dir string, readOnly bool) (*badger.DB, error) {
	return badger.Open(badger.DefaultOptions(dir).
		WithReadOnly(readOnly).
		WithBypassLockGuard(true). // ours covers it, and Badger's has no shared mode on Windows
		WithMemTableSize(2 << 20).
		WithNumMemtables(2).
		// With the values in the logs, the tables are small enough to hash at
		// every open.
		WithValueThreshold(64).
		WithValueLogFileSize(16 << 20).
		// Badger then checks an entry before it trusts the lengths in it.
		WithVerifyValueChecksum(true).
		// No sitting lasts long enough to compact: rewrite does that job.
		WithNumCompactors(0).
		WithNumLevelZeroTablesStall(math.MaxInt32).
		WithCompression(options.None).
		WithBlockCacheSize(0).
		WithDetectConflicts(false).
		WithMetricsEnabled(false).
		WithLogger(nil))
}

// checksum covers the key too, so that no value can turn up under another.
func checksum(key string, value []byte) uint64 {
	return xxh3.HashSeed(value, xxh3.HashString(key))
}

func appendChecked(stored []byte, key string, value []byte) []byte {
	return append(binary.LittleEndian.AppendUint64(stored, checksum(key, value)), value...)
}

func checked(key string, stored []byte) (value []byte, intact bool) {
	if len(stored) < checksumSize {
		return nil, false
	}
	value = stored[checksumSize:]
	return value, binary.LittleEndian.Uint64(stored) == checksum(key, value)
}

// scan visits the intact entries, from as many goroutines as it has readers.
// One reader takes them in order. A value is valid only during its visit.
func scan(ctx context.Context, dir string, readers int, visit func(key string, value []byte) error) error {
	for from := []byte{}; from != nil; {
		db, err := open(dir, true)
		if err != nil {
			return err
		}
		var claimed atomic.Int64
		ends, err := iter.Mapper[struct{}, []byte]{MaxGoroutines: readers}.MapErr(make([]struct{}, readers), func(*struct{}) ([]byte, error) {
			return scanSitting(ctx, db, from, &claimed, visit)
		})
		if err := errors.Join(err, db.Close()); err != nil {
			return err
		}
		from = ends[0]
	}
	return nil
}

// scanSitting visits the entries that no other reader has claimed. It returns the key to go on from, or nil at the end.
func scanSitting(ctx context.Context, db *badger.DB, from []byte, claimed *atomic.Int64, visit func(string, []byte) error) ([]byte, error) {
	txn := db.NewTransaction(false)
	defer txn.Discard()
	items := txn.NewIterator(badger.IteratorOptions{})
	defer items.Close()
	var passed, size int64
	for items.Seek(from); items.Valid(); items.Next() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		item := items.Item()
		if size >= sittingSize {
			return item.KeyCopy(nil), nil
		}
		passed, size = passed+1, size+item.EstimatedSize()
		if !claimed.CompareAndSwap(passed-1, passed) {
			continue
		}
		key := string(item.Key())
		err := item.Value(func(stored []byte) error {
			if value, intact := checked(key, stored); intact {
				return visit(key, value)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}
