package store

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// format changes with the layout of the files or of a value.
const format = 1

const sealName = "seal.json"

// owner says whose database this is.
type owner struct {
	Format  int
	Version string
	Root    string
}

// seal describes a database as it was when last closed. Badger ends the whole
// process over a damaged table, so it is only given files that match their
// seal. There is no seal during a write, which is how a killed writer is known.
type seal struct {
	Owner  owner
	Writes int // since the database was created or rewritten
	Files  []sealedFile
}

type sealedFile struct {
	Name string
	Size int64
	Hash uint64
}

func (s *Store) sealFile() string { return filepath.Join(s.home, sealName) }

func (s *Store) readSeal() (last seal, err error) {
	text, err := os.ReadFile(s.sealFile())
	if err == nil {
		err = json.Unmarshal(text, &last)
	}
	return last, err
}

// checkSeal returns the seal, and whether it is ours and the files match it.
func (s *Store) checkSeal() (seal, bool) {
	last, err := s.readSeal()
	if err != nil || last.Owner != s.owner.asSaved() {
		return seal{}, false
	}
	files, err := describe(s.database())
	return last, err == nil && slices.Equal(files, last.Files)
}

// asSaved gives o as it comes back from JSON, which alters a root that is not UTF-8.
func (o owner) asSaved() owner {
	o.Root = string([]rune(o.Root))
	return o
}

func (s *Store) breakSeal() error {
	return os.RemoveAll(s.sealFile())
}

// writeSeal need not be atomic: a part of a seal is not valid JSON.
func (s *Store) writeSeal(writes int) error {
	files, err := describe(s.database())
	if err != nil {
		return err
	}
	text, err := json.Marshal(seal{Owner: s.owner, Writes: writes, Files: files})
	if err != nil {
		return err
	}
	return os.WriteFile(s.sealFile(), text, 0o600)
}

// describe hashes what Badger parses as it opens: everything but the older
// value logs. Those are the bulk, and their entries are checked one by one.
func describe(dir string) ([]sealedFile, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files := make([]sealedFile, len(entries))
	buffer := make([]byte, 64<<10)
	newestLogSeen := false
	for i, entry := range slices.Backward(entries) {
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		if !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a regular file", entry.Name())
		}
		files[i] = sealedFile{Name: entry.Name(), Size: info.Size()}
		isLog := strings.HasSuffix(entry.Name(), ".vlog")
		if isLog && newestLogSeen {
			continue
		}
		newestLogSeen = newestLogSeen || isLog
		if files[i].Hash, err = hashFile(filepath.Join(dir, entry.Name()), info.Size(), buffer); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func hashFile(name string, size int64, buffer []byte) (uint64, error) {
	file, err := os.Open(name)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	digest := xxh3.New()
	_, err = io.CopyBuffer(digest, io.LimitReader(file, size), buffer)
	return digest.Sum64(), err
}
