package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc/iter"
)

// List returns the files that are on disk and admitted, sorted by path.
func (t *Tree) List(ctx context.Context) ([]Entry, error) {
	s, err := t.Survey(ctx)
	if err != nil {
		return nil, err
	}
	l, err := s.List(ctx)
	if err != nil {
		return nil, err
	}
	return l.Entries, nil
}

// Survey is one pass over the root: through git in each repository, and by
// walking between them. It is most of the cost of both Tree.List and
// Tree.Baseline, so a caller that needs both should ask one Survey.
// It is safe for concurrent use.
type Survey struct {
	tree    *Tree
	began   time.Time
	filter  filter
	ignores ignoreFiles
	walked  *atomic.Int64

	files        []string // sorted; git also lists those that were deleted
	folders      []string // with a file of any kind that is not ignored; some come twice
	repositories []string // outer before inner
	unreadable   []Unreadable
	sparse       map[string]bool // the files that git does not expect on disk
}

func (t *Tree) newSurvey(walked *atomic.Int64) *Survey {
	return &Survey{tree: t, began: time.Now(), filter: t.newFilter(), ignores: t.newIgnoreFiles(), walked: walked, sparse: map[string]bool{}}
}

// Survey finds which files and repositories there are now.
func (t *Tree) Survey(ctx context.Context) (*Survey, error) {
	s := t.newSurvey(new(atomic.Int64))
	if t.stage != nil {
		s.repositories = []string{"."} // those within have indexes of their own
		return s, nil
	}
	if err := t.checkRoot(); err != nil {
		return nil, err
	}
	if err := s.visit(ctx, "."); err != nil {
		return nil, err
	}
	// Each round lists the repositories that the one before found.
	for done := 0; done < len(s.repositories); {
		round := s.repositories[done:]
		done = len(s.repositories)
		parts, errs := inParallel(round, func(dir string) (*Survey, error) {
			part := t.newSurvey(s.walked)
			return part, part.listRepository(ctx, dir)
		})
		for i, part := range parts {
			if errs[i] != nil {
				return nil, errs[i]
			}
			s.merge(part)
		}
	}
	slices.Sort(s.files)
	s.files = slices.Compact(s.files) // a conflict lists a file once for each side
	if err := t.checkCount(len(s.files)); err != nil {
		return nil, err
	}
	return s, nil
}

// inParallel is for work that mostly waits for git.
func inParallel[T any](repositories []string, work func(dir string) (T, error)) ([]T, []error) {
	results, errs := make([]T, len(repositories)), make([]error, len(repositories))
	iter.Iterator[string]{MaxGoroutines: 8}.ForEachIdx(repositories, func(i int, dir *string) { results[i], errs[i] = work(*dir) })
	return results, errs
}

func (s *Survey) merge(part *Survey) {
	s.files = append(s.files, part.files...)
	s.folders = append(s.folders, part.folders...)
	s.repositories = append(s.repositories, part.repositories...)
	s.unreadable = append(s.unreadable, part.unreadable...)
	maps.Copy(s.sparse, part.sparse)
	maps.Copy(s.filter.folders, part.filter.folders)
}

// Listing is the files of a Survey that are on disk.
type Listing struct {
	Entries []Entry // sorted by path
	survey  *Survey
}

// List is Tree.List for the files that the survey found.
func (s *Survey) List(ctx context.Context) (*Listing, error) {
	if s.tree.stage != nil {
		entries, err := s.tree.listStaged(ctx)
		return &Listing{entries, s}, cmp.Or(err, s.tree.checkSize(entries))
	}
	entries := iter.Map(s.files, func(name *string) Entry {
		entry, _ := s.tree.Stat(*name)
		return entry
	})
	entries = slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Path == "" })
	return &Listing{entries, s}, s.tree.checkSize(entries)
}

// unignoredFolders lacks only those that are empty, or that hold nothing but what is ignored.
func (s *Survey) unignoredFolders() map[string]bool {
	known := make(map[string]bool, len(s.folders))
	for _, dir := range s.folders {
		for ; !known[dir]; dir = parent(dir) {
			known[dir] = true
		}
	}
	return known
}

// visit leaves a repository for a later round.
func (s *Survey) visit(ctx context.Context, dir string) error {
	if !s.tree.isRepository(dir) {
		return s.walk(ctx, dir)
	}
	s.repositories = append(s.repositories, dir)
	return nil
}

func (s *Survey) listRepository(ctx context.Context, dir string) error {
	args := []string{"ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard"}
	for _, name := range foreignFolders {
		args = append(args, "--exclude="+name+"/") // spares git the walk
	}
	listing, err := s.runListing(ctx, dir, args)
	if _, refused := errors.AsType[*RefusalError](err); refused {
		return err
	} else if err != nil {
		// The files of a repository that git refuses can still be read, and
		// Baseline reports the refusal.
		return s.walk(ctx, dir)
	}
	s.addListing(dir, listing)
	return nil
}

// addListing reads records of the forms "? path" and "tag mode id stage\tpath".
func (s *Survey) addListing(dir, listing string) {
	for record := range records(listing) {
		tag, name, _ := strings.Cut(record, " ")
		name, nested := strings.CutSuffix(name, "/")
		if tag != "?" {
			nested = strings.HasPrefix(name, submoduleMode)
			_, name, _ = strings.Cut(name, "\t")
		}
		if name == "." || !isLocal(name) {
			continue
		}
		name = join(dir, name)
		if last := len(s.folders) - 1; last < 0 || s.folders[last] != parent(name) {
			s.folders = append(s.folders, parent(name))
		}
		switch {
		case nested:
			if s.filter.folder(name) && s.tree.isRepository(name) && !slices.Contains(s.repositories, name) {
				s.repositories = append(s.repositories, name)
			}
		case s.filter.file(name):
			s.files = append(s.files, name)
			if tag == "S" {
				s.sparse[name] = true
			}
		}
	}
}

// join is path.Join for clean paths. It copies, or one path would keep all of git's output alive.
func join(dir, name string) string {
	if dir == "." {
		return strings.Clone(name)
	}
	return dir + "/" + name
}

func (s *Survey) walk(ctx context.Context, dir string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	children, err := os.ReadDir(s.tree.abs(dir))
	if err != nil && dir == "." {
		return fmt.Errorf("cannot list folder %s: %w", s.tree.root, cause(err))
	} else if err != nil && !isGone(err) {
		s.passOver(dir, cause(err).Error())
	}
	if err := cmp.Or(s.tree.checkWalked(s.walked.Add(int64(len(children)))), s.tree.checkCount(len(s.files))); err != nil {
		return err
	}
	s.folders = append(s.folders, dir)
	for _, child := range children {
		name := join(dir, child.Name())
		switch {
		case !child.IsDir():
			if s.filter.file(name) && !s.ignores.ignore(name, false) {
				s.files = append(s.files, name)
			}
		case s.filter.folder(name) && !s.ignores.ignore(name, true):
			if err := s.visit(ctx, name); err != nil {
				return err
			}
		}
	}
	return nil
}
