package store

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const labelName = "root"

// label says whose cache a folder is. Unlike the seal it outlasts a killed
// writer, and as the folder is named by a hash of the root, it proves that the folder is ours.
type label struct {
	root    string
	disk    uint64 // that held the root; zero if it is not known
	written time.Time
}

func (s *Store) labelFile() string { return filepath.Join(s.home, labelName) }

func (s *Store) writeLabel() error {
	_, disk := locate(s.owner.Root)
	return os.WriteFile(s.labelFile(), fmt.Appendf(nil, "%d %s", disk, s.owner.Root), 0o600)
}

// readLabel falls back on the seal, and fails unless one of the two proves the folder to be a cache.
func (s *Store) readLabel() (l label, ours bool) {
	proves := func(root string) bool { return homeName(root) == filepath.Base(s.home) }
	const longest = 64 << 10
	if info, err := os.Lstat(s.labelFile()); err == nil && info.Mode().IsRegular() && info.Size() < longest {
		text, _ := os.ReadFile(s.labelFile())
		if disk, root, _ := strings.Cut(string(text), " "); proves(root) {
			l = label{root: root, written: info.ModTime()}
			l.disk, _ = strconv.ParseUint(disk, 10, 64)
			return l, true
		}
	}
	if info, err := os.Lstat(s.sealFile()); err == nil && info.Mode().IsRegular() {
		last, err := s.readSeal()
		return label{root: last.Owner.Root, written: info.ModTime()}, err == nil && proves(last.Owner.Root)
	}
	return label{}, false
}

var homeNames = regexp.MustCompile(`^[0-9a-f]{16}$`)

// labelled yields the caches under dir, which may hold the user's own files too.
func labelled(dir string) iter.Seq2[*Store, label] {
	return func(yield func(*Store, label) bool) {
		children, _ := os.ReadDir(dir) // there is none before the first write
		for _, child := range children {
			if !child.IsDir() || !homeNames.MatchString(child.Name()) {
				continue
			}
			s := &Store{home: filepath.Join(dir, child.Name()), patience: lockPatience}
			if l, ours := s.readLabel(); ours && !yield(s, l) {
				return
			}
		}
	}
}
